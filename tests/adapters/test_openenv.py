"""OpenEnv's own server on loopback, and its own clients."""

import asyncio
import socket
import threading

import httpx
import pytest
import uvicorn
from openenv import GenericEnvClient

import martlet
from martlet.adapters.openenv import MartletAction, MartletClient, create_app


@pytest.fixture(scope="module")
def url(suite):
    with martlet.Environment(suite) as environment, socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(environment), log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


def test_the_typed_client_plays_an_episode(url, january_sql):
    with MartletClient(base_url=url).sync() as client:
        first = client.reset(task="january", episode_id="mine").observation
        assert "January 2026" in first.text and first.system and first.tools
        assert client.step(MartletAction(text="Let me think.")).observation.invalid
        last = client.step(MartletAction(tool="submit_sql", arguments={"sql": january_sql}))
        assert (last.reward, last.done, last.observation.receipt["exact_match"]) == (1, True, True)
        assert (client.state().episode_id, client.state().step_count) == ("mine", 2)


def test_sessions_of_the_generic_client_are_apart(url):
    async def play(index):
        async with GenericEnvClient(base_url=url) as client:
            await client.reset(split="eval", index=index % 2)
            return (await client.step({"tool": "refuse", "arguments": {"reason": "access_denied"}})).reward

    async def together():
        return await asyncio.gather(*map(play, range(8)))

    assert asyncio.run(together()) == [0, 1] * 4


def test_a_seed_picks_a_task_and_a_bad_call_is_named(url):
    with MartletClient(base_url=url).sync() as client:
        with pytest.raises(RuntimeError, match="reset first"):
            client.step(MartletAction(tool="list_tables"))
        with pytest.raises(RuntimeError, match="march"):
            client.reset(task="march")
        picked = [client.reset(seed=seed % 10, split="train").observation.task for seed in range(20)]
    assert picked[:10] == picked[10:] and set(picked) == {"january", "february"}


def test_tasks_are_listed_without_their_gold(url):
    with httpx.Client(base_url=url, trust_env=False) as http:
        assert [split["name"] for split in http.get("/martlet/splits").json()] == ["eval", "train"]
        listed = http.post("/martlet/tasks", json={"split": "train"})
        assert "february" in listed.text and "SELECT" not in listed.text
        assert http.post("/martlet/task", json={"split": "train", "index": 2}).status_code == 400
        assert "tool" in http.get("/schema").json()["action"]["properties"]
