"""For verifiers, which finds a plugin by a top-level name: `vf-eval martlet-verifiers --env.taskset.tasks FILE`."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openai
import verifiers.v1 as vf
from pydantic import Field

from martlet import Environment, Episode, Receipt
from martlet.adapters._shared import metrics_of, shared_environment

__all__ = ["MartletEnv", "MartletHarness", "MartletTaskset"]


class MartletConfig(vf.TasksetConfig):
    tasks: Path | None = None
    """The suite."""
    mart: Path | None = None
    """The mart file; by default, the one beside the suite."""
    split: str | None = None
    """Only the tasks of this split."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Further keywords of `martlet.Environment`, such as `max_turns`."""


class MartletData(vf.TaskData):
    settings: dict[str, Any]  # lets any worker open the same environment


class MartletTask(vf.Task[MartletData]):
    @vf.reward
    async def martlet(self, trace: vf.Trace) -> float:
        return _receipt(trace).reward

    @vf.metric
    async def figures(self, trace: vf.Trace) -> dict[str, float]:
        return metrics_of(_receipt(trace))


class MartletTaskset(vf.Taskset[MartletTask, MartletConfig]):
    def load(self) -> Iterator[MartletTask]:
        paths = {"tasks": self.config.tasks, "mart": self.config.mart}
        settings = {"split": self.config.split, **self.config.options}
        settings |= {name: str(path.absolute()) for name, path in paths.items() if path}
        environment = shared_environment(settings)
        for task in environment.tasks:
            prompt = environment.reset(task).prompt
            data = MartletData(id=task.id, prompt=prompt, system_prompt=environment.system, settings=settings)
            yield MartletTask(data, self.config.task)


class MartletHarness(vf.Harness[vf.HarnessConfig]):
    """The tool loop, in this process. Martlet confines the queries itself, so a rollout needs no container."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: MartletData,
    ) -> vf.ProgramResult:
        environment = await asyncio.to_thread(shared_environment, data.settings)
        episode = await asyncio.to_thread(environment.reset, data.id)
        messages = [{"role": "system", "content": data.system_prompt}, {"role": "user", "content": data.prompt}]
        try:
            async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None, max_retries=0) as client:
                await _play(client, ctx.model, environment, episode, messages)
        except openai.APIStatusError:
            if trace.stop_condition is None:  # otherwise verifiers has refused a turn, at one of its own limits
                raise
        finally:
            trace.info["receipt"] = (await asyncio.to_thread(episode.finish))._asdict()
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class MartletEnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class MartletEnv(vf.Env[MartletEnvConfig]):
    """One agent, which runs here and not in verifiers' default, a hosted sandbox."""

    async def run(self, task: MartletTask, agents: vf.Agents) -> None:
        await agents.agent.run(task)


async def _play(
    client: openai.AsyncOpenAI, model: str, environment: Environment, episode: Episode, messages: list[Any]
) -> None:
    while not episode.done:
        completion = await client.chat.completions.create(model=model, messages=messages, tools=environment.tools)
        message = completion.choices[0].message
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            step = await asyncio.to_thread(episode.reply, message.content or "")
            messages.append({"role": "user", "content": step.observation})
        for call in message.tool_calls or []:
            if not episode.done:
                step = await asyncio.to_thread(episode.step, call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": step.observation})


def _receipt(trace: vf.Trace) -> Receipt:
    if "receipt" not in trace.info:
        raise ValueError("Martlet's tasks are played by its own harness; leave --env.agent.harness.id unset")
    return Receipt(**trace.info["receipt"])
