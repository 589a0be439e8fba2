"""Fine-tunes the base model on the expert's episodes."""

import json
from typing import Any

from datasets import Dataset
from recipe import parser, recipe_of
from trl import SFTConfig, SFTTrainer

ENDINGS_TAUGHT = 4  # one episode in this many


def with_ending(episode: dict[str, Any], taught: bool) -> dict[str, Any]:
    """GRPOTrainer asks for another reply after the last tool's, so some examples show that it should be empty."""
    messages = episode["messages"]
    if taught:
        messages += [{"role": "tool", "content": "Submitted."}, {"role": "assistant", "content": ""}]
    return {"messages": messages, "tools": episode["tools"]}


def main() -> None:
    recipe = recipe_of(parser(__doc__).parse_args())
    lines = (recipe.folder / "expert-chats.jsonl").read_text().splitlines()
    episodes = [with_ending(json.loads(line), index % ENDINGS_TAUGHT == 0) for index, line in enumerate(lines)]
    model, tokenizer = recipe.load("base")
    trainer = SFTTrainer(
        model,
        SFTConfig(assistant_only_loss=True, **recipe.arguments("sft")),
        train_dataset=Dataset.from_list(episodes, on_mixed_types="use_json"),
        processing_class=tokenizer,
    )
    recipe.train("sft", trainer)


if __name__ == "__main__":
    main()
