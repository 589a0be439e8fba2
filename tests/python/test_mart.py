"""Questions, SQL and typed results."""

import datetime
import math
import pickle
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import martlet
from martlet import Mart


@pytest.fixture(scope="module")
def mart(folder):
    with Mart(folder, tenant=1) as opened:
        yield opened


def test_decimals_are_exact(mart):
    result = mart.query("SELECT sum(price) AS total FROM sales")
    assert result.to_dicts() == [{"total": Decimal("12345678901234568.19")}]


@pytest.mark.parametrize(
    ("sql", "name", "value"),
    [
        ("1", "integer", 1),
        ("CAST('123456789012345678901234567890' AS HUGEINT)", "decimal", Decimal(123456789012345678901234567890)),
        ("CAST(2 AS DECIMAL(9, 2))", "decimal", Decimal("2.00")),
        ("CAST(2 AS DOUBLE)", "float", 2.0),
        ("CAST(0.1 AS DOUBLE)", "float", 0.1),
        ("CAST('-inf' AS DOUBLE)", "float", -math.inf),
        ("'Infinity'", "text", "Infinity"),
        ("'2026-02-07'", "text", "2026-02-07"),
        ("'a\u2028\n😀'", "text", "a\u2028\n😀"),
        ("DATE '2026-02-07'", "date", datetime.date(2026, 2, 7)),
        ("DATE '12000-01-01'", "text", "12000-01-01"),
        ("TIMESTAMP '2026-02-07 01:02:03.5'", "timestamp", datetime.datetime.fromisoformat("2026-02-07 01:02:03.500")),
        (
            "CAST('2026-02-07 12:00:00+00' AS TIMESTAMPTZ)",
            "timestamp",
            datetime.datetime.fromisoformat("2026-02-07 05:00-07:00"),
        ),
        ("true", "boolean", True),
        ("NULL", "null", None),
        ("[1.5, 2.5]", "nested", [Decimal("1.5"), Decimal("2.5")]),
    ],
)
def test_a_cell_has_the_type_that_the_database_gave(mart, sql, name, value):
    result = mart.query(f"SELECT {sql}")
    assert (result.types, repr(result.rows)) == ([name], repr([(value,)]))


def test_a_frame_keeps_types_nulls_and_repeated_names(mart):
    sql = "SELECT nullif(id, 1) + 9007199254740991 AS n, price AS n, sold_on, item, id > 1 FROM sales ORDER BY id"
    result = mart.query(sql, max_rows=2)
    frame = result.to_pandas()
    assert list(frame.columns[:2]) == ["n", "n"]
    assert frame.iloc[:, 0].isna().tolist() == [True, False]
    assert frame.iloc[1].tolist() == [9007199254740993, Decimal("0.20"), datetime.date(2026, 2, 6), "tea", True]
    assert result.truncated and frame.attrs["truncated"]
    with pytest.raises(ValueError, match="share a name"):
        result.to_dicts()


def test_a_frame_of_no_rows_has_its_columns(mart):
    frame = mart.query("SELECT id, item FROM sales WHERE id < 0").to_pandas()
    assert (list(frame.columns), len(frame)) == (["id", "item"], 0)


def test_an_answer_has_rows_and_a_trace(mart):
    answer = mart.ask("revenue in January 2026")
    assert answer.answered and list(answer) == [(Decimal("0.10"),)]
    assert "guard" in [step.step for step in answer.trace]
    assert all(isinstance(step.ms, (int, float)) for step in answer.trace)
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_a_question_back_does_not_pass_for_no_rows(mart):
    answer = mart.ask("revenue")
    assert (answer.outcome, answer.missing) == ("clarify", ["time_window"])
    with pytest.raises(martlet.NotAnswered, match="clarify"):
        answer.to_pandas()
    assert mart.ask("January 2026", after=answer).rows == [(Decimal("0.10"),)]


def test_check_gives_a_verdict_and_query_raises(mart):
    verdict = mart.check("SELECT prise FROM sales")
    assert not verdict
    assert (verdict.reason, verdict.suggestions, verdict.column) == ("unknown_column", ["price"], 8)
    with pytest.raises(martlet.Refused, match="prise") as raised:
        mart.query("SELECT prise FROM sales")
    assert pickle.loads(pickle.dumps(raised.value)).verdict == verdict


def test_strict_holds_for_one_call(mart):
    sql = "SELECT id FROM sales WHERE item = 'tee'"
    assert mart.check(sql, strict=True).reason == "finding"
    assert [(found.code, found.suggestions[0]) for found in mart.query(sql).findings] == [("unknown_value", "tea")]


def test_a_query_that_fails_raises(mart):
    with pytest.raises(martlet.QueryFailed, match="tea"):
        mart.query("SELECT CAST(item AS INTEGER) FROM sales WHERE id = 1")


def test_another_caller_inherits_nothing(mart):
    assert mart.as_caller(tenant=2).query("SELECT item FROM sales").rows == [("bun",)]
    assert mart.as_caller(role="clerk", tenant=1).ask("revenue last month").reason == "access_denied"
    assert mart.as_caller().check("SELECT id FROM sales").reason == "access_denied"
    assert mart.query("SELECT count(*) FROM sales").rows == [(3,)]


def test_attributes_and_approval(mart):
    buyer = mart.as_caller(role="buyer", tenant=1, attrs={"item": "café"})
    assert buyer.check("SELECT note FROM sales").reason == "approval_required"
    assert buyer.query("SELECT note FROM sales", approve=True).rows == [("2026-02-07",)]
    assert buyer.ask("number of sales by note").reason == "approval_required"
    assert buyer.ask("number of sales by note", approve=True).rows == [("2026-02-07", 1)]


def test_docs_are_the_callers(mart):
    assert "revenue" in mart.docs() and "revenue" not in mart.docs("bare")
    assert "price" not in mart.as_caller(role="clerk", tenant=1).docs()
    with pytest.raises(martlet.Refused, match="tenant"):
        mart.as_caller().docs()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda mart: mart.ask(" "), "empty"),
        (lambda mart: mart.query(None), 'no "sql"'),
        (lambda mart: mart.query(7), '"sql" must be a string'),
        (lambda mart: mart.query("SELECT '\ud800'"), "Unicode"),
        (lambda mart: mart.query("SELECT 1" + " " * (17 << 20)), "16 MB"),
        (lambda mart: mart.query("SELECT 1", max_rows=0), "max_rows"),
        (lambda mart: mart.check("SELECT 1", strict="no"), "true or false"),
        (lambda mart: mart.docs("most"), "bare, values or full"),
    ],
)
def test_a_bad_call_is_named_and_the_next_one_works(mart, call, message):
    with pytest.raises(martlet.BadInput, match=message):
        call(mart)
    assert mart.query("SELECT 1").rows == [(1,)]


def test_a_bad_file_role_or_option_is_raised_on_opening(folder, tmp_path):
    (tmp_path / "mart.yaml").write_text("martlet: 1\nsource: x.csv\ntabels: {}\n")
    with pytest.raises(martlet.BadInput, match=r'mart.yaml:3: unknown key "tabels"'):
        Mart(tmp_path)
    with pytest.raises(martlet.BadInput, match="clerk"):
        Mart(folder, role="clerck")
    with pytest.raises(martlet.BadInput, match="--tennant"):
        Mart(folder, tennant=1)


def test_a_message_that_may_quote_a_hidden_row_is_only_logged(tmp_path, caplog):
    (tmp_path / "notes.csv").write_text("id,code\n1,1\n2,x-4111\n")
    rules = 'roles: {clerk: {rows: {notes: "CAST(code AS INTEGER) = 1"}}}'
    (tmp_path / "mart.yaml").write_text(f"martlet: 1\nsource: notes.csv\ntables: {{notes: {{}}}}\n{rules}\n")
    with Mart(tmp_path, role="clerk") as mart, pytest.raises(martlet.MartletError, match="withheld") as raised:
        mart.query("SELECT id FROM notes")
    assert "x-4111" not in str(raised.value)
    assert "x-4111" in caplog.text


def test_a_model_is_asked_and_a_rejected_key_raises(folder, monkeypatch, caplog):
    class Rejecting(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_error(401)

    asked = []
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    with HTTPServer(("127.0.0.1", 0), Rejecting) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        model = {"engine": "agent", "model": "openai:mine", "base_url": f"http://127.0.0.1:{server.server_port}/v1"}
        with Mart(folder, tenant=1, **model) as mart, pytest.raises(martlet.BadInput, match="OPENAI_API_KEY"):
            mart.ask("how is trade?", hint="trade means revenue")
    assert "trade means revenue" in asked[0]
    assert "OPENAI_API_KEY" in caplog.text
