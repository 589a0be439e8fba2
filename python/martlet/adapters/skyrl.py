"""For SkyRL-gym: `register(tasks=…)`, and rows whose `env_class` is "martlet" and whose `task` is a task's id."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping
from typing import Any

import skyrl_gym
from omegaconf import OmegaConf
from skyrl_gym.envs.base_text_env import BaseTextEnv, BaseTextEnvStepOutput

from ..environment import Environment, Episode, Task
from ..errors import BadInput
from ._shared import metrics_of, shared_environment

Messages = list[dict[str, str]]

# SkyRL passes text alone, so the tools and the form of a call go in the system message.
_HOW_TO_CALL = 'Call one tool in each reply, as <tool_call>{"name": "…", "arguments": {…}}</tool_call>. The tools are:'


def register(name: str = "martlet", **settings: Any) -> None:
    """Call it in each process that makes environments. `settings` are the keywords of `Environment`."""
    skyrl_gym.register(name, entry_point=f"{__name__}:MartletEnv", kwargs={"settings": settings})


def dataset(
    environment: Environment, tasks: Iterable[Task] | None = None, name: str = "martlet"
) -> list[dict[str, Any]]:
    """A row for each task, in the form that SkyRL's trainer reads from Parquet or JSON."""
    chosen = environment.tasks if tasks is None else tasks
    return [
        {"prompt": _opening(environment, environment.reset(task)), "env_class": name, "task": task.id}
        for task in chosen
    ]


class MartletEnv(BaseTextEnv):
    """One episode. Settings come from `env_config`, else from `register`; the trainer's `max_turns` wins if lower."""

    def __init__(
        self,
        env_config: Any = None,
        extras: Mapping[str, Any] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        extras = extras or {}
        if "task" not in extras:
            raise BadInput("`extras` needs a `task`; martlet.adapters.skyrl.dataset makes rows that have one")
        merged = {**(settings or {}), **_plain(env_config)}
        if limits := [limit for limit in (merged.get("max_turns"), extras.get("max_turns")) if limit]:
            merged["max_turns"] = min(limits)
        self._environment = shared_environment(merged)
        self.max_turns = self._environment.max_turns
        self.episode = self._environment.reset(extras["task"])

    def init(self, prompt: Messages) -> tuple[Messages, dict[str, Any]]:
        """The row's own prompt, if it has one, which lets a dataset word things its own way."""
        return prompt or _opening(self._environment, self.episode), {"task": self.episode.task}

    def step(self, action: str) -> BaseTextEnvStepOutput:
        step = self.episode.reply(action)
        self.turns = step.turn
        return BaseTextEnvStepOutput(
            observations=[] if step.done else [{"role": "user", "content": step.observation}],
            reward=step.reward,
            done=step.done,
            metadata={"invalid": step.invalid, **(step.receipt._asdict() if step.receipt else {})},
        )

    def get_metrics(self) -> dict[str, float]:
        """An episode that the trainer cut short counts as one that ran out of turns."""
        return metrics_of(self.episode.finish())

    def close(self) -> None:
        self.episode.finish()


def _opening(environment: Environment, episode: Episode) -> Messages:
    tools = [json.dumps(tool["function"], ensure_ascii=False) for tool in environment.tools]
    system = "\n".join([environment.system, "", _HOW_TO_CALL, *tools])
    return [{"role": "system", "content": system}, {"role": "user", "content": episode.prompt}]


def _plain(config: Any) -> dict[str, Any]:
    if dataclasses.is_dataclass(config) and not isinstance(config, type):
        config = dataclasses.asdict(config)
    elif OmegaConf.is_config(config):
        config = OmegaConf.to_container(config, resolve=True)
    return {key: value for key, value in (config or {}).items() if value is not None}
