"""For TRL's GRPOTrainer: `train_dataset=dataset(env), environment_factory=environment_factory(env)`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from ..environment import Environment, Episode, Task

if TYPE_CHECKING:
    import datasets

EPISODE_OVER = "The episode is over."
_HINTS: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


def dataset(environment: Environment, tasks: Iterable[Task] | None = None) -> datasets.Dataset:
    """A row for each task. TRL fills the empty user message from `reset`."""
    import datasets

    prompt = [{"role": "system", "content": environment.system}, {"role": "user", "content": ""}]
    chosen = environment.tasks if tasks is None else tasks
    return datasets.Dataset.from_list([{"prompt": prompt, "task": task.id} for task in chosen])


def environment_factory(environment: Environment) -> type[Rollout]:
    """A class with a method for each of the environment's tools. All its instances share one program."""
    methods = {tool["function"]["name"]: _method(tool["function"]) for tool in environment.tools}
    return type("Martlet", (Rollout,), {"_environment": environment, **methods})


class Rollout:
    """One of a batch's episodes. TRL takes any other public method for a tool.

    A reward function of your own gets these as `environments`, and may read `episode.finish()`.
    """

    _environment: Environment
    episode: Episode

    def reset(self, task: str | None = None, seed: int | None = None, **_columns: object) -> str:
        if task is None and seed is None:
            raise ValueError("a row of the dataset needs a `task`; martlet.adapters.trl.dataset makes such rows")
        self.episode = self._environment.reset(task, seed=seed)
        return self.episode.prompt

    def get_reward(self) -> float:
        return self.episode.finish().reward


def _method(tool: Mapping[str, Any]) -> Callable[..., str]:
    """TRL reads a tool's schema from a signature and a docstring, so these are made from the program's own."""

    def call(self: Rollout, /, **arguments: Any) -> str:
        # TRL lets the model go on after it has submitted.
        return EPISODE_OVER if self.episode.done else self.episode.step(tool["name"], arguments).observation

    properties = tool["parameters"].get("properties", {})
    required = tool["parameters"].get("required", [])
    parameter = inspect.Parameter
    hints = {name: _hint(schema) for name, schema in properties.items()}
    keywords = [
        parameter(name, parameter.KEYWORD_ONLY, annotation=hint, default=parameter.empty if name in required else None)
        for name, hint in hints.items()
    ]
    described = "".join(f"\n    {name}: {schema.get('description', name)}" for name, schema in properties.items())
    call.__name__ = tool["name"]
    call.__doc__ = tool["description"] + (f"\n\nArgs:{described}" if described else "")
    call.__annotations__ = hints
    vars(call)["__signature__"] = inspect.Signature([parameter("self", parameter.POSITIONAL_ONLY), *keywords])
    return call


def _hint(schema: Mapping[str, Any]) -> Any:
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if schema.get("type") == "array":
        return list.__class_getitem__(_hint(schema.get("items", {})))
    return _HINTS.get(str(schema.get("type")), Any)
