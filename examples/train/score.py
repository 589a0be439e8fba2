"""Plays the eval split with one stage's model, greedily, and writes trajectories for `martlet env report`."""

import json
import time
from dataclasses import dataclass, field
from typing import Any

import torch
from recipe import parser, recipe_of
from trl.chat_template_utils import parse_response

from martlet import Action, Environment, Episode, Task


@dataclass
class Play:
    task: Task
    episode: Episode
    messages: list[dict[str, Any]]
    steps: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Player:
    model: Any
    tokenizer: Any
    environment: Environment
    max_new_tokens: int

    def play(self, tasks: list[Task]) -> list[Play]:
        system = {"role": "system", "content": self.environment.system}
        plays = [
            Play(task, episode, [system, {"role": "user", "content": episode.prompt}])
            for task, episode in zip(tasks, self.environment.reset_many(tasks), strict=True)
        ]
        while going := [play for play in plays if not play.episode.done]:
            actions = self._write(going)
            steps = self.environment.step_many([play.episode for play in going], actions)
            for play, action, step in zip(going, actions, steps, strict=True):
                play.messages.append(
                    {"role": "user" if isinstance(action, str) else "tool", "content": step.observation}
                )
                play.steps[-1].update(observation=step.observation, invalid=step.invalid)
        return plays

    def _write(self, plays: list[Play]) -> list[Action]:
        """Adds the model's next reply to each. The batch's time is shared out evenly."""
        prompts = self.tokenizer.apply_chat_template(
            [play.messages for play in plays],
            tools=self.environment.tools,
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        ).to(self.model.device)
        start = time.perf_counter()
        written = self.model.generate(**prompts, max_new_tokens=self.max_new_tokens, do_sample=False)
        each_ms = round((time.perf_counter() - start) * 1000 / len(plays))
        width = prompts["input_ids"].shape[1]
        return [
            self._record(play, row[width - length : width], row[width:], each_ms)
            for play, row, length in zip(
                plays, written.tolist(), prompts["attention_mask"].sum(1).tolist(), strict=True
            )
        ]

    def _record(self, play: Play, prompt: list[int], reply: list[int], model_ms: int) -> Action:
        if self.tokenizer.eos_token_id in reply:
            reply = reply[: reply.index(self.tokenizer.eos_token_id) + 1]
        message = parse_response(self.tokenizer, reply, prefix=prompt, tools=self.environment.tools)
        step = {
            "text": message["content"],
            "model_ms": model_ms,
            "tokens": {"input": len(prompt), "output": len(reply)},
        }
        play.messages.append(message)
        play.steps.append(step)
        if not message.get("tool_calls"):
            return str(message["content"])
        del message["tool_calls"][1:]  # one call a turn
        call = message["tool_calls"][0]["function"]
        step.update(tool=call["name"], arguments=call["arguments"])
        return call["name"], call["arguments"]


def trajectory(method: str, seed: int, play: Play) -> dict[str, Any]:
    """`id` and `passed` let `martlet compare` read the same file."""
    receipt = play.episode.finish()
    task = {"task": play.task.id, "question": play.task.question, "difficulty": play.task.difficulty}
    outcome = {"id": play.task.id, "passed": receipt.exact_match, "receipt": receipt._asdict()}
    run = {"version": 1, "method": method, "seed": seed, "run": seed}
    return {**run, **task, "prompt": play.episode.prompt, "steps": play.steps, **outcome}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("stage", choices=["base", "sft", "grpo"])
    options.add_argument("--split", default="eval")
    arguments = options.parse_args()
    recipe = recipe_of(arguments)
    model, tokenizer = recipe.load(arguments.stage)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    size = recipe.settings["score"]["batch"]
    with recipe.environment(arguments.split) as environment:
        player = Player(model, tokenizer, environment, recipe.settings["score"]["max_new_tokens"])
        tasks = environment.tasks
        plays = [play for start in range(0, len(tasks), size) for play in player.play(tasks[start : start + size])]
        lines = [trajectory(arguments.stage, recipe.seed, play) for play in plays]
    path = recipe.results / f"{arguments.stage}-{arguments.split}.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    print(f"{arguments.stage}: {sum(line['passed'] for line in lines)} of {len(lines)}, in {path}")


if __name__ == "__main__":
    main()
