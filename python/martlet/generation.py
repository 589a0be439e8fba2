"""Makes tasks from a mart, with `martlet env generate`."""

from __future__ import annotations

import warnings
from pathlib import Path

from . import _command
from ._command import StrPath, absolute, flags


def generate_tasks(mart: StrPath, out: StrPath, *, count: int, seed: int | None = None, **options: object) -> Path:
    """Writes `count` verified tasks to `out`, and gives its path. It warns if the mart yields fewer.

    Any further keyword is a flag of the command, as `difficulty="easy"` is `--difficulty easy`.
    """
    path = Path(str(absolute(out)))
    words = flags(mart=absolute(mart), count=count, seed=seed, attr=options.pop("attrs", None), **options)
    made = _command.run(["env", "generate", "--json", "-o", str(path), *words])
    if made["shortfall"]:
        warnings.warn(f"found only {made['tasks']} of {count} tasks: {made['shortfall']}", stacklevel=2)
    return path
