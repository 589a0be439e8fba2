"""Scores an engine on a suite, with `martlet eval`."""

from __future__ import annotations

import contextlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _callable, _command
from ._callable import Engine
from ._command import StrPath, absolute, flags
from .results import record

if TYPE_CHECKING:
    import pandas

_A_DAY = 86_400


@dataclass(frozen=True)
class Attempt:
    """One case, as one arm did on one run."""

    id: str
    arm: str
    run: int
    passed: bool
    verdict: str
    causes: list[str]
    detail: str | None
    sql: str | None
    split: str | None
    tags: list[str]
    ms: float | None


@dataclass(frozen=True)
class Arm:
    name: str
    attempts: int
    passed: int
    exact_match: float
    interval: tuple[float, float]  # Wilson's, at 95%
    wrong_answers: int
    verdicts: dict[str, int]


@dataclass(frozen=True)
class Evaluation:
    arms: list[Arm]
    gates_met: bool  # true where none was set
    report: Path | None  # report.html, if a folder was named
    results: list[Attempt] = field(repr=False)
    summary: dict[str, Any] = field(repr=False)  # all of summary.json

    @property
    def exact_match(self) -> float:
        """The share that passed, where there is one arm."""
        if len(self.arms) != 1:
            raise ValueError(f"there are {len(self.arms)} arms; read each one's figure from `arms`")
        return self.arms[0].exact_match

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each attempt."""
        import pandas

        return pandas.DataFrame(self.results)


def evaluate(
    suite: StrPath,
    engine: str | Sequence[str] | Engine = "auto",
    *,
    mart: StrPath | None = None,
    out: StrPath | None = None,
    name: str | None = None,
    jobs: int | None = None,
    **options: object,
) -> Evaluation:
    """Scores what `--engine` takes, or a callable that is given a Request.

    A callable is asked one question at a time, in this thread, unless `jobs` says otherwise; if it raises, that case
    fails. `name` names its arm. Without `out`, no files are kept. Any further keyword is a flag of `martlet eval`, as
    `min_pass=0.9` is `--min-pass 0.9`.
    """
    with contextlib.ExitStack() as stack:
        folder = Path(str(absolute(out)) if out else stack.enter_context(tempfile.TemporaryDirectory()))
        words = ["eval", str(absolute(suite)), "--json"]
        words += flags(mart=absolute(mart), out=folder, attr=options.pop("attrs", None))
        if callable(engine):
            # A callable cannot be stopped, so the next case would pay for a slow one.
            options = {"timeout": _A_DAY, **options, "engine": _callable.engine_flag(engine, name), "jobs": jobs or 1}
            summary = _callable.run_with(engine, words + flags(**options), jobs or 1)
        else:
            named = f"{name}={engine}" if name and isinstance(engine, str) else engine
            summary = _command.run(words + flags(engine=named, jobs=jobs, **options))
        if options.get("rescore"):
            folder = max(folder.glob("rescore-*"), key=lambda path: int(path.name.removeprefix("rescore-")))
        with (folder / "results.jsonl").open("rb") as lines:
            results = [record(Attempt, json.loads(line)) for line in lines]
    return Evaluation(
        arms=[record(Arm, arm, interval=tuple(arm["interval"])) for arm in summary["arms"]],
        gates_met=all(gate["met"] for gate in summary["gates"]),
        report=folder / "report.html" if out else None,
        results=results,
        summary=summary,
    )
