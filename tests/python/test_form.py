"""Forms: through the client, against their published schema and grammar, and on questions that people wrote."""

import importlib.util
import json
import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from jsonschema import Draft202012Validator

import martlet
from martlet import Mart

ROOT = Path(__file__).parents[2]
GYMS = ROOT / "tests/tools/gyms"


def case_bodies() -> list[list[str]]:
    cases = (ROOT / "tests/query/forms.txt").read_text(encoding="utf-8").split("\n== ")[1:]
    return [case.split("\n-- ")[0].splitlines()[1:] for case in cases]


@pytest.fixture(scope="module")
def gym(folder: Path) -> Iterator[Mart]:
    with Mart(GYMS, tenant=1) as opened:
        yield opened


@pytest.fixture(scope="module")
def schema() -> Draft202012Validator:
    published = json.loads((ROOT / "docs/question.schema.json").read_text())
    Draft202012Validator.check_schema(published)
    return Draft202012Validator(published)


def test_an_answers_form_is_edited_and_asked_again(gym: Mart) -> None:
    answer = gym.ask("takings last month")
    assert answer.form == {"metrics": ["takings"], "period": "2026-02"}
    assert gym.ask(form=answer.form).rows == answer.rows == [(1200,)]
    by_plan = gym.ask(form={**answer.form, "groups": ["members.plan"]})
    assert by_plan.rows == gym.ask(by_plan.question).rows == [("yearly", 1200)]


def test_an_amount_in_a_form_stays_exact(gym: Mart) -> None:
    form = gym.ask(form="takings where fee > money(12345678901234567.89)").form
    assert form is not None
    assert form["filters"][0]["value"] == {"op": "money", "value": Decimal("12345678901234567.89")}
    assert gym.ask(form=form).form == form


@pytest.mark.parametrize("form", ["hours", "spend", "turnover by month", "members.discount by plan"])
def test_each_option_of_a_forms_question_back_leads_on(gym: Mart, form: str) -> None:
    asked = gym.ask(form=form)
    assert asked.outcome == "clarify"
    assert asked.options
    assert gym.ask(asked.options[0], after=asked).answered


def test_a_mistake_is_a_refusal_with_its_place(gym: Mart) -> None:
    answer = gym.ask(form="takings by plam")
    assert (answer.outcome, answer.reason, answer.form) == ("refused", "invalid_form", None)
    assert answer.message.endswith('did you mean "members.plan"? (line 1, column 12)')
    with pytest.raises(martlet.BadInput, match="not both"):
        gym.ask("takings", form="takings")


def test_forms_fit_the_published_schema(gym: Mart, schema: Draft202012Validator) -> None:
    for written, *_ in case_bodies():
        form = gym.ask(form=written).form
        assert form is not None, written
        schema.validate(form)


@pytest.mark.parametrize(
    "form",
    [
        {"metric": ["takings"]},
        {"metrics": [{"op": "total", "of": "fee"}]},
        {"metrics": [{"op": "percentile", "of": "fee"}]},
        {"metrics": ["takings"], "filters": [{"field": "fee", "op": ">"}]},
        {"metrics": ["takings"], "combine": [{"op": "sum", "of": "fee"}]},
    ],
)
def test_what_the_schema_rejects_is_refused(gym: Mart, schema: Draft202012Validator, form: dict[str, Any]) -> None:
    assert not schema.is_valid(form)
    assert gym.ask(form=form).reason == "invalid_form"


def fits_grammar(text: str) -> bool:
    """Matches by the published GBNF. Each matcher gives the places at which it may end."""
    source = re.sub(r"(?m)^#.*", "", (ROOT / "docs/question.gbnf").read_text())
    _, *parts = re.split(r"(?m)^([a-z]+) ::=", source)
    rules = dict(zip(parts[::2], parts[1::2], strict=True))
    Matcher = Callable[[int], set[int]]

    def choice(tokens: list[str]) -> Matcher:
        sequences: list[list[Matcher]] = [[]]
        while tokens and (token := tokens.pop(0)) != ")":
            if token == "|":
                sequences.append([])
            elif token in "?*+":
                sequences[-1].append(repeated(sequences[-1].pop(), token))
            else:
                sequences[-1].append(choice(tokens) if token == "(" else single(token))
        return cache(lambda at: set().union(*(in_turn(sequence, at) for sequence in sequences)))

    def in_turn(sequence: list[Matcher], at: int) -> set[int]:
        places = {at}
        for matcher in sequence:
            places = set().union(*map(matcher, places))
        return places

    def repeated(matcher: Matcher, sign: str) -> Matcher:
        def ends(at: int) -> set[int]:
            found = newest = matcher(at)
            while sign != "?" and (newest := set().union(*map(matcher, newest)) - found):
                found = found | newest
            return found if sign == "+" else found | {at}

        return ends

    def single(token: str) -> Matcher:
        if token.isalpha():
            return lambda at: rule(token)(at)
        pattern = re.compile(token if token[0] == "[" else re.escape(json.loads(token)))
        return lambda at: {found.end()} if (found := pattern.match(text, at)) else set()

    @cache
    def rule(name: str) -> Matcher:
        return choice(re.findall(r'"(?:\\.|[^"])*"|\[[^\]]*\]|[a-z]+|\S', rules[name]))

    return len(text) in rule("root")(0)


def test_forms_are_printed_in_the_published_grammar() -> None:
    assert [written for written, *_ in case_bodies() if not fits_grammar(written)] == []
    assert not any(map(fits_grammar, ["takings by", "list members by plan", "total(fee)", "takings where fee >"]))


@pytest.mark.skipif("MARTLET_CORPUS" not in os.environ, reason="MARTLET_CORPUS is not set")
def test_forms_say_what_people_ask(folder: Path, tmp_path: Path) -> None:
    corpus = Path(os.environ["MARTLET_CORPUS"])
    spec = importlib.util.spec_from_file_location("scoring", corpus.parent / "scripts/score_questions.py")
    assert spec and spec.loader
    scoring = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scoring)
    lines = Path(__file__).with_name("spider_forms.txt").read_text().splitlines()[1:]
    forms = dict(line.split(" ", 1) for line in lines)
    by_database = defaultdict(list)
    for question in map(json.loads, (corpus / "spider-train/questions.jsonl").read_text().splitlines()):
        if question["id"] in forms:
            by_database[question["db"]].append(question)
    right, others = 0, []
    for name, questions in by_database.items():
        source = corpus / f"spider-train/database/{name}.sqlite"
        database = sqlite3.connect(f"file:{source}?mode=ro", uri=True)
        with Mart(scoring.drafted(os.environ["MARTLET_PROGRAM"], source, tmp_path / f"{name}.yaml")) as mart:
            for question in questions:
                answer = mart.ask(form=forms[question["id"]])
                if scoring.holds(answer.rows, scoring.gold_rows(database, question["sql"])):
                    right += 1
                else:
                    others.append(f"{question['id']} {name}: {forms[question['id']]}\n  {answer.message}")
        database.close()
    print(f"{right} of {len(forms)} forms give the gold's rows", *others, sep="\n")
    assert right >= 190
