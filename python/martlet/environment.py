"""Episodes over `martlet env serve`, singly or in batches."""

from __future__ import annotations

import itertools
import json
import os
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from . import _json
from ._channel import Channel
from ._command import StrPath, absolute, flags
from .errors import error_in
from .results import record

Arguments = Mapping[str, Any] | str | None
Action = tuple[str, Arguments] | str
"""A tool and its arguments, or a model's whole reply with a tool call in it."""

_decode = json.JSONDecoder().decode


@dataclass(frozen=True)
class Task:
    """A task, without its gold."""

    id: str
    question: str
    split: str | None
    tags: list[str]
    difficulty: str | None


@dataclass(frozen=True)
class LeftOut:
    """A case that is no task, since its gold fails, is empty or cuts through a tie."""

    id: str
    code: str
    message: str


class Receipt(NamedTuple):
    """How an episode was graded."""

    exact_match: bool
    matched_rows: int
    invalid_queries: int
    reward: float
    gold_rows: int | None
    turns: int
    ended_by: str
    verdict: str
    variants_checked: int
    invalid_actions: int  # malformed ones, other than queries


class Step(NamedTuple):
    observation: str
    reward: float  # 0 until the last step, which carries all of it
    done: bool
    receipt: Receipt | None  # with the last step
    turn: int
    invalid: bool  # the action was malformed, or its query was refused or failed


class Episode:
    """One try at a task, from `Environment.reset`. It lives in the process that opened it."""

    __slots__ = ("_environment", "id", "last", "prompt", "task")

    def __init__(self, environment: Environment, reply: Mapping[str, Any]) -> None:
        self._environment = environment
        self.id: str = reply["episode"]
        self.task: str = reply["task"]
        self.prompt: str = reply["observation"]  # the user's message
        self.last = Step(self.prompt, 0.0, False, None, 0, False)

    @property
    def observation(self) -> str:
        return self.last.observation

    @property
    def done(self) -> bool:
        return self.last.done

    @property
    def reward(self) -> float:
        return self.last.reward

    @property
    def receipt(self) -> Receipt | None:
        return self.last.receipt

    def step(self, tool: str, arguments: Arguments = None, /, **named: Any) -> Step:
        """Calls a tool, with keywords, a mapping, or the JSON text that a model wrote."""
        if named and arguments is not None:
            raise TypeError("give the arguments as keywords or as one value, not both")
        return self._play((tool, named if arguments is None else arguments))

    def reply(self, text: str) -> Step:
        """Plays the first tool call in a model's whole reply. A reply with none uses a turn."""
        return self._play(text)

    def finish(self) -> Receipt:
        """The receipt, after letting any turns that are left run out: for a model that stopped without submitting."""
        while self.last.receipt is None:
            self.reply("")
        return self.last.receipt

    def close(self) -> None:
        """Gives it up, as dropping the last reference does. The program hears of it with the next request."""
        if not self.last.done:
            self.last = self.last._replace(done=True)
            self._environment._abandoned.append(self.id)

    __del__ = close

    def _play(self, action: Action) -> Step:
        [reply] = self._environment._exchange([_step_request(self, action)])
        if reply.get("error"):
            raise error_in(reply)
        self.last = _step_in(reply)
        return self.last

    def __reduce__(self) -> NoReturn:
        raise TypeError("an episode lives in the process that opened it; pickle the Environment, and reset there")

    def __repr__(self) -> str:
        return f"<Episode of {self.task}, turn {self.last.turn}{', done' if self.done else ''}>"


class Environment:
    """Any number of open episodes on the tasks of one suite. It may be shared between threads, forked or pickled.

    Every keyword is a flag of `martlet env serve`, as `turn_penalty=0.1` is `--turn-penalty 0.1`, and has its default.
    """

    def __init__(
        self,
        tasks: StrPath,
        *,
        mart: StrPath | None = None,
        source: StrPath | None = None,
        split: str | Sequence[str] | None = None,
        tag: str | Sequence[str] | None = None,
        max_turns: int | None = None,
        variants: int | None = None,
        seed: int | None = None,
        **options: object,
    ) -> None:
        # The program looks in the working folder first, and this may be another by the time that it restarts.
        mart = "mart.yaml" if mart is None and os.path.exists("mart.yaml") else mart
        words = flags(mart=absolute(mart), source=absolute(source), split=split, tag=tag)
        words += flags(max_turns=max_turns, variants=variants, seed=seed, attr=options.pop("attrs", None), **options)
        self._channel = Channel(["env", "serve", str(absolute(tasks)), *words], keeps_state=True)
        self._abandoned: deque[str] = deque()
        self._numbers = itertools.count()
        info = self._channel.info()
        self.system: str = info["system"]  # the system prompt
        self.tools: list[dict[str, Any]] = info["tools"]  # in the form of OpenAI's API and of chat templates
        self.max_turns: int = info["max_turns"]

    @cached_property
    def _listing(self) -> dict[str, Any]:
        return _checked(self._exchange(['{"op":"tasks"}']))[0]

    @cached_property
    def tasks(self) -> list[Task]:
        """The first use runs every gold query."""
        return [record(Task, task) for task in self._listing["tasks"]]

    @cached_property
    def left_out(self) -> list[LeftOut]:
        return [record(LeftOut, case) for case in self._listing["left_out"]]

    def reset(self, task: Task | str | None = None, *, seed: int | None = None) -> Episode:
        """Opens an episode. With no task, the seed picks one."""
        return self.reset_many((task,), seed=seed)[0]

    def reset_many(self, tasks: Iterable[Task | str | None], *, seed: int | None = None) -> list[Episode]:
        """Opens an episode for each task, in one round trip. They get `seed`, `seed + 1` and so on."""
        if isinstance(tasks, str):
            raise TypeError("reset_many takes a list of tasks; reset takes one")
        requests = []
        for index, task in enumerate(tasks):
            request: dict[str, Any] = {"op": "reset", "episode": f"e{next(self._numbers)}"}
            if task is not None:
                request["task"] = task.id if isinstance(task, Task) else task
            if seed is not None:
                request["seed"] = seed + index
            requests.append(_json.encode(request))
        replies = self._exchange(requests)
        episodes = [Episode(self, reply) for reply in replies if not reply.get("error")]
        _checked(replies)
        return episodes

    def step_many(self, episodes: Sequence[Episode], actions: Sequence[Action]) -> list[Step]:
        """Plays an action in each episode, in one round trip and in parallel.

        If one cannot be played, as in an episode that is done, the others still are: see each episode's `last`.
        """
        if len(episodes) != len(actions):
            raise ValueError(f"there are {len(episodes)} episodes and {len(actions)} actions")
        if any(episode._environment is not self for episode in episodes):
            raise ValueError("an episode belongs to another environment")
        replies = self._exchange(list(map(_step_request, episodes, actions)))
        steps = []
        for episode, reply in zip(episodes, replies, strict=True):
            if not reply.get("error"):
                episode.last = _step_in(reply)
                steps.append(episode.last)
        if len(steps) < len(replies):
            _checked(replies)
        return steps

    @property
    def pid(self) -> int | None:
        """The program's process id, while it runs."""
        return self._channel.pid

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Environment:  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("_abandoned", "_numbers")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _abandoned=deque(), _numbers=itertools.count())

    def _exchange(self, requests: list[str]) -> list[dict[str, Any]]:
        closes = []
        try:
            while self._abandoned:
                closes.append(_json.encode({"op": "close", "episode": self._abandoned.popleft()}))
        except IndexError:  # another thread took the last
            pass
        lines = closes + requests
        if not lines:
            return []
        # A model may write half of a surrogate pair, which must not end a training run.
        replies = self._channel.exchange(("\n".join(lines) + "\n").encode(errors="replace"), len(lines))
        decoded: list[dict[str, Any]] = _decode("[" + replies[:-1].decode().replace("\n", ",") + "]")
        return decoded[len(closes) :]


def _checked(replies: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for reply in replies:
        if reply.get("error"):
            raise error_in(reply)
    return replies


def _step_request(episode: Episode, action: Action) -> str:
    start = f'{{"op":"step","episode":"{episode.id}",'
    if isinstance(action, str):
        return f'{start}"text":{_json.encode(action)}}}'
    tool, arguments = action
    if not isinstance(arguments, str):
        # As text, arguments that the program cannot read cost a turn, and do not spoil the line.
        arguments = _json.encode({} if arguments is None else arguments)
    return f'{start}"tool":{_json.encode(tool)},"arguments":{_json.encode(arguments)}}}'


def _step_in(reply: Mapping[str, Any]) -> Step:
    reward, graded = float(reply["reward"]), reply["receipt"]
    receipt = Receipt._make(map({**graded, "reward": reward}.get, Receipt._fields)) if graded else None
    return Step(reply["observation"], reward, reply["done"], receipt, reply["turn"], reply["invalid"])
