"""Makes tasks from a mart, with `martlet env generate`."""

from __future__ import annotations

from pathlib import Path

from . import _command
from ._command import StrPath, absolute, flags


def generate_tasks(mart: StrPath, out: StrPath, *, count: int, seed: int | None = None, **options: object) -> Path:
    """Writes `count` verified tasks to `out`, and gives its path. Any further keyword is a flag of the command."""
    path = Path(str(absolute(out)))
    words = flags(mart=absolute(mart), count=count, seed=seed, attr=options.pop("attrs", None), **options)
    _command.run(["env", "generate", "--json", "-o", str(path), *words])
    return path
