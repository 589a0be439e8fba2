"""Driven as SkyRL's generator drives an environment: make, init, step until done, metrics, close."""

import json

import pytest
import skyrl_gym
from omegaconf import OmegaConf

import martlet
from martlet.adapters import skyrl


def call(name, **arguments):
    return f"<think>Next.</think><tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


@pytest.fixture(scope="module")
def rows(suite):
    skyrl.register(tasks=suite, max_turns=4)
    with martlet.Environment(suite, max_turns=4) as environment:
        return {row["task"]: row for row in json.loads(json.dumps(skyrl.dataset(environment)))}


def make(row, config=None, **extras):
    return skyrl_gym.make(row["env_class"], env_config=config or {}, extras={**row, **extras})


def test_an_episode_is_played_and_rewarded(rows, january_sql):
    env = make(rows["january"])
    (system, user), _ = env.init(rows["january"]["prompt"])
    assert "submit_sql" in system["content"] and "January 2026" in user["content"]
    assert env.init([])[0] == [system, user]
    looked = env.step(call("describe_table", table="sales"))
    assert not looked["done"] and "sold_on" in looked["observations"][0]["content"]
    last = env.step(call("submit_sql", sql=january_sql))
    assert (last["reward"], last["done"], last["observations"], last["metadata"]["verdict"]) == (1, True, [], "correct")
    env.close()
    assert env.get_metrics() == {"exact_match": 1, "turns": 2, "invalid_queries": 0}


def test_the_trainers_turn_limit_and_config_hold(rows):
    env = make(rows["january"], OmegaConf.create({"invalid_penalty": 0.25, "split": ["train"]}), max_turns=2)
    first, second = env.step("Let me think."), env.step("Still thinking.")
    assert (first["metadata"]["invalid"], first["done"], second["done"], second["reward"]) == (True, False, True, -0.5)


def test_episodes_share_a_program_and_their_metrics_add_up(rows):
    refused, cut_short = make(rows["denied"]), make(rows["vague"])
    refused.step(call("refuse", reason="access_denied"))
    assert refused._environment is cut_short._environment
    assert refused.aggregate_metrics([refused.get_metrics(), cut_short.get_metrics()])["exact_match"] == 0.5


def test_a_row_without_a_task_is_named(rows):
    with pytest.raises(martlet.BadInput, match="task"):
        skyrl_gym.make("martlet", env_config={}, extras={})
