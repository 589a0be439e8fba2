"""For OpenEnv: `create_app(env)` is the server, and `MartletClient` its typed client."""

from __future__ import annotations

import functools
import random
from dataclasses import asdict
from typing import Any

from openenv.core import EnvClient, env_server
from openenv.core.client_types import StepResult
from openenv.core.env_server.types import Action, EnvironmentMetadata, Observation, State
from pydantic import Field

from ..environment import Environment, Episode, Task
from ..errors import BadInput


class MartletAction(Action):
    """A tool call; or, with no `tool`, a model's whole reply as `text`."""

    tool: str | None = None
    arguments: dict[str, Any] | str = Field(default_factory=dict)
    text: str = ""


class MartletObservation(Observation):
    text: str
    task: str
    turn: int = 0
    invalid: bool = False
    receipt: dict[str, Any] | None = None
    system: str | None = Field(default=None, description="The system prompt, after a reset")
    tools: list[dict[str, Any]] | None = Field(default=None, description="The tools' schemas, after a reset")


class MartletEnvironment(env_server.Environment[MartletAction, MartletObservation, State]):
    """One session. Sessions share the Environment, and so one program."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, environment: Environment) -> None:
        super().__init__()
        self._environment = environment
        self._episode: Episode | None = None
        self._episode_id: str | None = None

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        task: str | None = None,
        split: str | None = None,
        index: int | None = None,
    ) -> MartletObservation:
        """Starts the `task` of that id, or the one at `index` in `split`; else one that the seed, or chance, picks."""
        if task is None:
            tasks = self._tasks(split)
            task = (random.Random(seed).choice(tasks) if index is None else _at(tasks, index)).id
        episode = self._episode = self._environment.reset(task, seed=seed)
        self._episode_id = episode_id or episode.id
        return MartletObservation(
            text=episode.prompt, task=task, system=self._environment.system, tools=self._environment.tools
        )

    def step(self, action: MartletAction, timeout_s: float | None = None) -> MartletObservation:
        """`timeout_s` is passed over: a query has the mart's own time limit."""
        episode = self._episode
        if episode is None:
            raise BadInput("no episode is open; reset first, in the same WebSocket session")
        step = episode.reply(action.text) if action.tool is None else episode.step(action.tool, action.arguments)
        return MartletObservation(
            text=step.observation,
            task=episode.task,
            turn=step.turn,
            invalid=step.invalid,
            receipt=step.receipt._asdict() if step.receipt else None,
            reward=step.reward,
            done=step.done,
        )

    @property
    def state(self) -> State:
        return State(episode_id=self._episode_id, step_count=self._episode.last.turn if self._episode else 0)

    def close(self) -> None:
        self._episode = None

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="martlet", description="Answer a question with SQL, ask back, or refuse.")

    def list_splits(self) -> list[str]:
        return sorted({_split_of(task) for task in self._environment.tasks})

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        return self.get_task_range(split)

    def num_tasks(self, split: str) -> int:
        return len(self._tasks(split))

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        return asdict(_at(self._tasks(split), index))

    def get_task_range(self, split: str, start: int | None = None, stop: int | None = None) -> list[dict[str, Any]]:
        return [asdict(task) for task in self._tasks(split)[start:stop]]

    def _tasks(self, split: str | None) -> list[Task]:
        tasks = [task for task in self._environment.tasks if split in (None, _split_of(task))]
        if not tasks:
            raise IndexError(f"there are no tasks in the split {split!r}; the splits are {self.list_splits()}")
        return tasks


class MartletClient(EnvClient[MartletAction, MartletObservation, State]):
    def _step_payload(self, action: MartletAction) -> dict[str, Any]:
        return dict(action.model_dump())

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[MartletObservation]:
        outcome = {"reward": payload.get("reward"), "done": payload.get("done", False)}
        return StepResult(observation=MartletObservation(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> State:
        return State(**payload)


def create_app(environment: Environment, max_sessions: int = 1024) -> Any:
    """The FastAPI application, for uvicorn. It has no authentication of its own."""
    factory = functools.partial(MartletEnvironment, environment)
    return env_server.create_app(
        factory, MartletAction, MartletObservation, env_name="martlet", max_concurrent_envs=max_sessions
    )


def _split_of(task: Task) -> str:
    return task.split or "train"


def _at(tasks: list[Task], index: int) -> Task:
    if not 0 <= index < len(tasks):
        raise IndexError(f"there is no task {index}; the split has {len(tasks)}")
    return tasks[index]
