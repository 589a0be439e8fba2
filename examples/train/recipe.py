"""What the three stages share: the settings, the model, the environment and the training curve."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback
from trl.chat_template_utils import add_response_schema

from martlet import Environment

# How to read back the calls that short.jinja writes.
SHORT_RESPONSES = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "tool_calls": {
            "open_pattern": r"(?P<name>[a-z_]+) (?=\{)",
            "close_pattern": r"<\|im_end\|>",
            "repeats": True,
            "content": "json",
            "transform": {"type": "function", "function": {"name": "{name}", "arguments": "{content}"}},
        },
        "content": {"close_pattern": r"<\|im_end\|>", "content": "text"},
    },
}


@dataclass(frozen=True)
class Recipe:
    settings: dict[str, Any]
    folder: Path  # holds the mart and the tasks, and takes all that is written
    seed: int

    @property
    def results(self) -> Path:
        path = self.folder / f"seed-{self.seed}"
        path.mkdir(exist_ok=True)
        return path

    def environment(self, split: str) -> Environment:
        return Environment(self.folder / "tasks.jsonl", mart=self.folder, split=split, **self.settings["environment"])

    def load(self, stage: str) -> tuple[Any, Any]:
        """The model and the tokenizer as they are after "base", "sft" or "grpo"."""
        tokenizer = AutoTokenizer.from_pretrained(self.settings["model"], padding_side="left")
        if self.settings["short_template"]:
            tokenizer.chat_template = Path(__file__).with_name("short.jinja").read_text()
            tokenizer.response_template = SHORT_RESPONSES
        else:
            add_response_schema(tokenizer)
        source = self.settings["model"] if stage == "base" else self.results / stage
        return AutoModelForCausalLM.from_pretrained(source, dtype=self.settings["dtype"]), tokenizer

    def arguments(self, stage: str) -> dict[str, Any]:
        """For SFTConfig or GRPOConfig. Nothing is reported to any service."""
        own = {"output_dir": str(self.results / stage), "report_to": "none", "seed": self.seed}
        return {**own, **self.settings["training"], **self.settings[stage]}

    def train(self, stage: str, trainer: Any) -> None:
        """Goes on from the last checkpoint, if there is one."""
        trainer.add_callback(Curve(stage, self.results / f"{stage}-curve.jsonl"))
        trainer.train(resume_from_checkpoint=any((self.results / stage).glob("checkpoint-*")))
        trainer.save_model()


class Curve(TrainerCallback):
    """Keeps a file in the form that `martlet env report --curve` reads."""

    def __init__(self, method: str, path: Path) -> None:
        self.method, self.path = method, path

    def on_log(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            series = "reward" if self.method == "grpo" else "loss"
            points = [(entry["step"], round(entry[series], 4)) for entry in state.log_history if series in entry]
            lines = [{"version": 1, "method": self.method, "step": step, series: value} for step, value in points]
            self.path.write_text("".join(json.dumps(line) + "\n" for line in lines))


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("settings", type=Path, help="cpu.yaml, or a file like it")
    arguments.add_argument("folder", type=Path, help="the folder that prepare.py filled")
    arguments.add_argument("--seed", type=int, default=1, help="each has a folder of its own inside that one")
    return arguments


def recipe_of(arguments: argparse.Namespace) -> Recipe:
    return Recipe(yaml.safe_load(arguments.settings.read_text()), arguments.folder, arguments.seed)
