"""Scoring built-in engines and callables."""

import threading

import pytest

import martlet
from martlet import evaluate


def verdicts(evaluation):
    return {attempt.id: attempt.verdict for attempt in evaluation.results}


def test_the_rules_are_scored_and_reported(suite, tmp_path):
    done = evaluate(suite, "rules", out=tmp_path / "run", min_pass=1)
    assert (done.exact_match, done.gates_met, done.arms[0].attempts) == (1, True, 4)
    assert done.arms[0].interval == pytest.approx((0.51, 1), abs=0.01)
    assert done.report.is_file()
    assert done.to_pandas()["id"].tolist() == ["january", "february", "vague", "denied"]


def test_a_rescoring_gives_its_own_results(suite, folder, tmp_path):
    changed = tmp_path / "suite.jsonl"
    changed.write_text(suite.read_text())
    evaluate(changed, mart=folder, out=tmp_path / "run", split="eval")
    changed.write_text(suite.read_text().replace("time_window", "currency"))
    again = evaluate(changed, mart=folder, out=tmp_path / "run", split="eval", rescore=True)
    assert verdicts(again) == {"vague": "wrong_clarification", "denied": "correct"}


def test_a_callable_runs_in_this_thread_and_fails_only_its_own_case(suite, january_sql):
    threads = set()

    def mine(request):
        threads.add(threading.current_thread())
        assert "sales" in request.documentation and request.tenant == "1"
        if request.id == "denied":
            raise RuntimeError("out of credit")
        return {"kind": "clarification", "missing": ["time_window"]} if request.id == "vague" else january_sql

    done = evaluate(suite, mine, min_pass=0.9)
    assert verdicts(done) == {"january": "correct", "february": "wrong_answer", "vague": "correct", "denied": "error"}
    assert "RuntimeError: out of credit" in done.results[3].detail
    assert (done.arms[0].name, done.gates_met, done.report) == ("mine", False, None)
    assert threads == {threading.current_thread()}


def test_a_callable_may_give_answers_whose_decimals_stay_exact(folder, suite):
    def through_a_mart(request):
        return mart.as_caller(role=request.role, tenant=request.tenant).ask(request.question)

    with martlet.Mart(folder) as mart:
        done = evaluate(suite, through_a_mart, name="own", jobs=3, runs=2)
    assert (done.arms[0].name, done.arms[0].passed) == ("own", 8)


def test_an_interrupted_run_resumes_where_it_stopped(suite, tmp_path, january_sql):
    asked = []

    def mine(request):
        asked.append(request.id)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return january_sql

    with pytest.raises(KeyboardInterrupt):
        evaluate(suite, mine, out=tmp_path, split="train")
    assert evaluate(suite, mine, out=tmp_path, split="train").exact_match == 0.5
    assert asked == ["january", "february", "february"]


def test_a_bad_suite_or_reply_is_named(suite):
    with pytest.raises(martlet.BadInput, match="nothing.jsonl"):
        evaluate(suite.with_name("nothing.jsonl"), lambda request: "SELECT 1")
    assert "not int" in evaluate(suite, lambda request: 7, split="train").results[0].detail
