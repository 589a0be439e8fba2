"""Generates the mart and its tasks, and has the scripted expert play some for fine-tuning."""

import subprocess
from pathlib import Path

from recipe import parser, recipe_of

from martlet import generate_tasks, program_path


def martlet(*words: object) -> None:
    subprocess.run([program_path(), *map(str, words)], check=True)


def flags_for(settings: dict[str, object]) -> list[str]:
    values = [(name, value if isinstance(value, list) else [value]) for name, value in settings.items()]
    return [f"--{name.replace('_', '-')}={one}" for name, some in values for one in some]


def main() -> None:
    recipe = recipe_of(parser(__doc__).parse_args())
    folder, data = recipe.folder, recipe.settings["data"]
    martlet("example", "shop", "--size", data["orders"], "--out", folder)

    def generate(name: str, split: str) -> Path:
        return generate_tasks(folder, folder / f"{name}.jsonl", count=data[name], split=split, **data["generate"])

    (folder / "tasks.jsonl").write_text(generate("train", "train").read_text() + generate("eval", "eval").read_text())
    shown = generate("demonstrations", "train")  # the first of the training tasks
    settings = {**recipe.settings["environment"], **recipe.settings.get("expert", {})}
    martlet("env", "rollout", shown, "--player", "expert", *flags_for(settings), "-o", folder / "expert.jsonl")
    martlet("env", "export", folder / "expert.jsonl", "-o", folder / "expert-chats.jsonl")


if __name__ == "__main__":
    main()
