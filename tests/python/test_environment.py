"""Episodes, singly and in batches."""

import json
import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

import martlet
from interrupts import ENDLESS_SQL, soon
from martlet import Environment


@pytest.fixture(scope="module")
def environment(suite):
    with Environment(suite, max_turns=3, variants=0) as opened:
        yield opened


def select(text):
    return "run_sql", {"sql": f"SELECT '{text}' AS echo"}


def test_tasks_and_tools_are_listed(environment, suite):
    assert environment.tasks[0] == martlet.Task(
        "january", "revenue in January 2026", "train", ["difficulty:easy"], "easy"
    )
    assert (len(environment.tasks), environment.left_out, environment.max_turns) == (4, [], 3)
    assert "submit_sql" in [tool["function"]["name"] for tool in environment.tools]
    with Environment(suite, split="eval") as part:
        assert [task.id for task in part.tasks] == ["vague", "denied"]


def test_an_episode_ends_with_its_receipt(environment, january_sql):
    episode = environment.reset("january")
    assert "January 2026" in episode.prompt
    assert "sold_on" in episode.step("describe_table", table="sales").observation
    assert episode.step("run_sql", '{"sql": "SELECT prise FROM sales"}').invalid
    step = episode.step("submit_sql", {"sql": january_sql})
    assert (step.done, step.reward, episode.reward) == (True, 1, 1)
    assert step.receipt[:4] == (True, 1, 1, 1) and step.receipt.ended_by == "submit_sql"
    with pytest.raises(martlet.BadInput, match=episode.id):
        episode.step("list_tables")


def test_a_models_reply_is_played(environment):
    call = json.dumps({"name": "clarify", "arguments": {"missing": ["time_window"]}})
    assert environment.reset("vague").reply(f"Which period? <tool_call>{call}</tool_call>").reward == 1


def test_a_submitted_decimal_stays_exact(tmp_path, folder):
    case = '{"id": "a", "tenant": 1, "question": "?", "expect": {"rows": [[12345678901234567.89]], "tolerance": 0}}'
    (tmp_path / "tasks.jsonl").write_text(case)
    with Environment(tmp_path / "tasks.jsonl", mart=folder) as environment:
        actions = [("submit_answer", {"rows": [(Decimal(f"12345678901234567.{end}"),)]}) for end in (89, 88)]
        assert [step.reward for step in environment.step_many(environment.reset_many(["a"] * 2), actions)] == [1, 0]


@pytest.mark.parametrize(
    "action",
    [
        "no call \ud83d",
        ("dance", None),
        (None, None),
        ("run_sql", {"sql": float("nan")}),
        ("run_sql", "{"),
        ("run_sql", ["SELECT 1"]),
        ("run_sql", {"sql": json.loads("[" * 600 + "]" * 600)}),
        ("submit_answer", {"rows": 10**400}),
    ],
)
def test_a_malformed_action_is_an_observation(environment, action):
    [step] = environment.step_many([environment.reset("january")], [action])
    assert step.invalid and not step.done and step.observation


def test_finishing_runs_out_the_turns(environment):
    receipt = environment.reset("january").finish()
    assert (receipt.verdict, receipt.turns, receipt.reward) == ("out_of_turns", 3, 0)


def test_a_seed_picks_the_same_tasks(environment):
    picked = [episode.task for episode in environment.reset_many([None] * 20, seed=5)]
    assert picked == [environment.reset(seed=5 + index).task for index in range(20)]
    assert len(set(picked)) > 1


def test_a_batch_far_larger_than_the_pipes_keeps_its_order(environment):
    episodes = environment.reset_many(["january"] * 12_000)
    steps = environment.step_many(episodes, [(f"tool_{index}", {"padding": "x" * 100}) for index in range(12_000)])
    assert all(f'"tool_{index}"' in step.observation for index, step in enumerate(steps))
    assert environment.step_many([], []) == []


def test_one_bad_member_of_a_batch_loses_no_other(environment):
    closed, live = environment.reset_many(["january", "denied"])
    closed.close()
    with pytest.raises(martlet.BadInput, match=closed.id):
        environment.step_many([closed, live], [("refuse", {"reason": "access_denied"})] * 2)
    assert live.reward == 1
    with pytest.raises(martlet.BadInput, match="march"):
        environment.reset_many(["january", "march"])


def test_a_dropped_episode_is_freed(environment):
    name = environment.reset("january").id
    stale = martlet.Episode(environment, {"episode": name, "task": "january", "observation": ""})
    with pytest.raises(martlet.BadInput, match=name):
        stale.step("list_tables")


def test_threads_get_their_own_replies(environment):
    with ThreadPoolExecutor(8) as pool:
        steps = pool.map(lambda index: environment.reset("january").step(*select(f"n{index}n")), range(100))
        assert all(f"n{index}n" in step.observation for index, step in enumerate(steps))


def test_ctrl_c_keeps_the_open_episodes_in_step(folder, suite, tmp_path):
    (tmp_path / "mart.yaml").write_text((folder / "mart.yaml").read_text().replace("seconds: 30", "seconds: 0.6"))
    with Environment(suite, mart=tmp_path, source=folder / "sales.csv", variants=0) as environment:
        kept, *others = environment.reset_many(["january"] * 15_000)
        actions = [("run_sql", {"sql": ENDLESS_SQL})] + [("list_tables", None)] * (len(others) - 1)
        with pytest.raises(KeyboardInterrupt), soon():
            environment.step_many(others, actions)
        assert "in step" in kept.step(*select("in step")).observation


def test_a_copy_or_a_fork_plays_its_own_episodes(environment):
    def in_child():
        assert environment.reset("denied").step("refuse", reason="access_denied").reward == 1

    episode = environment.reset("january")
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()
    with pickle.loads(pickle.dumps(environment)) as copy:
        assert copy.reset("january").finish().turns == 3
        with pytest.raises(ValueError, match="another environment"):
            copy.step_many([episode], ["hello"])
    assert (child.exitcode, episode.step("list_tables").turn) == (0, 1)


def test_a_restart_loses_the_open_episodes_and_no_more(suite):
    with Environment(suite, variants=0) as environment:
        lost = environment.reset("january")
        os.kill(environment.pid, signal.SIGKILL)
        os.waitid(os.P_PID, environment.pid, os.WEXITED | os.WNOWAIT)
        fresh = environment.reset("january")
        with pytest.raises(martlet.BadInput, match=lost.id):
            lost.step("list_tables")
        assert fresh.step("list_tables").turn == 1


def test_generated_tasks_can_be_played(folder, tmp_path):
    path = martlet.generate_tasks(folder, tmp_path / "tasks.jsonl", count=5, seed=3, tenant=1)
    gold = {case["id"]: case["expect"] for case in map(json.loads, path.read_text().splitlines())}
    with Environment(path, mart=folder) as environment:
        assert [task.id for task in environment.tasks] == list(gold) and len(gold) == 5
        name = next(name for name, expect in gold.items() if "sql" in expect)
        assert environment.reset(name).step("submit_sql", sql=gold[name]["sql"]).reward == 1
    with pytest.raises(martlet.BadInput, match="--count"):
        martlet.generate_tasks(folder, tmp_path / "none.jsonl", count=0)
