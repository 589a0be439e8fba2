"""The same scripted Spider episodes through Martlet's Python API and through SkyRL-gym's SQL environment."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import skyrl_gym
from skyrl_gym.envs.sql.env import Text2SQLEnvConfig

from martlet import Environment, program_path

ROUNDS = 3
BATCH = 256
OPEN_EPISODES = 1000
MAX_TURNS = 5


@dataclass(frozen=True)
class Script:
    """Tries one system's prediction, then another's, and submits the second."""

    task: str
    database: str
    gold: str
    tries: tuple[str, str]

    def actions(self) -> list[tuple[str, dict[str, str]]]:
        return [*(("run_sql", {"sql": sql}) for sql in self.tries), ("submit_sql", {"sql": self.tries[-1]})]


Player = Callable[[Sequence[Script]], list[float]]


def prepare(spider: Path, folder: Path) -> list[Script]:
    """Writes Martlet's suite and marts, and links the databases where SkyRL-gym looks for them."""
    questions = [json.loads(line) for line in (spider / "questions.jsonl").read_text().splitlines()]
    entries = [{"db_id": one["db"], "question": one["question"], "query": one["sql"]} for one in questions]
    (folder / "dev.json").write_text(json.dumps(entries))
    for database in (spider / "database").glob("*.sqlite"):
        link = folder / "spider/database" / database.stem / database.name
        link.parent.mkdir(parents=True)
        link.symlink_to(database)
    command = [str(program_path()), "eval", "dev.json", "--import", "spider", "--out", "."]
    subprocess.run([*command, "--databases", spider / "database"], cwd=folder, check=True, capture_output=True)
    ids = [json.loads(line)["id"] for line in (folder / "suite.jsonl").read_text().splitlines()]
    return [
        Script(task, one["db"], one["sql"], (one["predictions"]["graphix"], one["predictions"]["dail_gpt4"]))
        for task, one in zip(ids, questions, strict=True)
    ]


def peer_episode(folder: Path, script: Script) -> float:
    extras = {"db_id": script.database, "reward_spec": {"ground_truth": script.gold}, "data": "spider"}
    env = skyrl_gym.make("text2sql", env_config=Text2SQLEnvConfig(str(folder)), extras=extras)
    env.init([])
    for sql in script.tries:
        env.step(f"<think>Try it.</think><sql>{sql}</sql>")
    last = env.step(f"<think>Done.</think><solution>{script.tries[-1]}</solution>")
    env.close()
    return float(last["reward"])


def peer_singly(folder: Path, scripts: Sequence[Script]) -> list[float]:
    return [peer_episode(folder, script) for script in scripts]


def peer_in_threads(folder: Path, scripts: Sequence[Script]) -> list[float]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(partial(peer_episode, folder), scripts))


def singly(environment: Environment, scripts: Sequence[Script]) -> list[float]:
    rewards = []
    for script in scripts:
        episode = environment.reset(script.task)
        for tool, arguments in script.actions():
            episode.step(tool, arguments)
        rewards.append(episode.reward)
    return rewards


def batched(environment: Environment, scripts: Sequence[Script]) -> list[float]:
    rewards = []
    for start in range(0, len(scripts), BATCH):
        batch = scripts[start : start + BATCH]
        episodes = environment.reset_many(script.task for script in batch)
        for actions in zip(*(script.actions() for script in batch), strict=True):
            environment.step_many(episodes, actions)
        rewards += [episode.reward for episode in episodes]
    return rewards


def race(players: dict[str, Player], scripts: Sequence[Script]) -> None:
    """The players take turns, so that a change in the machine's load falls on all. The first two are the peer."""
    seconds: dict[str, list[float]] = {name: [] for name in players}
    rewards = {}
    for _ in range(1 + ROUNDS):
        for name, player in players.items():
            start = time.perf_counter()
            rewards[name] = player(scripts)
            seconds[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    peer = min(list(medians.values())[:2])
    print(f"{'':36}{'first pass':>12}{'episodes/s':>12}{'times as fast':>15}{'rewarded':>10}{'same reward':>13}")
    for name, median in medians.items():
        same = sum(a == b for a, b in zip(rewards[name], next(iter(rewards.values())), strict=True))
        figures = f"{seconds[name][0]:10.2f} s{len(scripts) / median:12,.0f}{peer / median:15.1f}"
        print(f"{name:36}{figures}{rewards[name].count(1):10}{same:13}")


def family(pid: int) -> list[int]:
    """A process and all that descend from it."""
    parents = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            parents[int(path.parent.name)] = int(path.read_text().rpartition(")")[2].split()[1])
        except OSError:  # it has just ended
            continue
    members = [pid]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


def megabytes() -> float:
    """Proportional set size of this process and Martlet's, so that a shared page counts once."""
    lines = [line for pid in family(os.getpid()) for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def measure_memory(suite: Path, scripts: Sequence[Script]) -> None:
    chosen = [scripts[index % len(scripts)] for index in range(OPEN_EPISODES)]
    before = megabytes()
    with Environment(suite, max_turns=MAX_TURNS) as environment:
        started = megabytes()
        episodes = environment.reset_many(script.task for script in chosen)
        environment.step_many(episodes, [script.actions()[0] for script in chosen])
        opened, processes = megabytes(), len(family(os.getpid())) - 1
        episodes += environment.reset_many(script.task for script in chosen)
        environment.step_many(episodes[OPEN_EPISODES:], [script.actions()[0] for script in chosen])
        print(f"starting the environment adds {started - before:.1f} MB")
        print(
            f"{OPEN_EPISODES:,} open episodes, with their databases, add {opened - started:.1f} MB ({processes} processes)"
        )
        print(f"{OPEN_EPISODES:,} more add {megabytes() - opened:.1f} MB")


def main() -> None:
    spider = Path(os.environ.get("MARTLET_CORPUS", ""), "spider").absolute()
    if not (spider / "questions.jsonl").exists():
        print("skipped: set MARTLET_CORPUS to a folder that holds spider/")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        everything = prepare(spider, folder)
        suite = folder / "suite.jsonl"
        start = time.perf_counter()
        with Environment(suite, max_turns=MAX_TURNS) as listing:
            kept = {task.id for task in listing.tasks}
        scripts = [script for script in everything if script.task in kept]
        print(f"{len(scripts)} of {len(everything)} questions are tasks, listed in {time.perf_counter() - start:.2f} s")
        measure_memory(suite, scripts)
        with (
            Environment(suite, max_turns=MAX_TURNS, variants=0) as plain,
            Environment(suite, max_turns=MAX_TURNS) as full,
        ):
            players: dict[str, Player] = {
                "SkyRL-gym, singly": partial(peer_singly, folder),
                "SkyRL-gym, a thread for each core": partial(peer_in_threads, folder),
                "Martlet, singly": partial(singly, plain),
                "Martlet, batched": partial(batched, plain),
                "Martlet with variants, singly": partial(singly, full),
                "Martlet with variants, batched": partial(batched, full),
            }
            race(players, scripts)


if __name__ == "__main__":
    main()
