"""The questions that the reader's weights are fitted on, each with a test of rows."""

import hashlib
import itertools
import json
import re
import sqlite3
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from composed import composed_questions

ROOT = Path(__file__).resolve().parent.parent
Rows = list[list[Any]]


@dataclass
class Example:
    source: str
    group: str  # questions of one group are never both fitted on and tested on
    mart: Path
    question: str
    golds: list[Rows | str]  # any of them is right; none, if no answer is
    caller: dict[str, Any] = field(default_factory=dict)
    extra_columns: int = 2
    sqlite: Path | None = None  # where SQL can run without Martlet


def cell(value: Any) -> str:
    """A year and its first day are one value."""
    try:
        return f"{float(value):.6g}"
    except (TypeError, ValueError):
        return re.sub(r"(-01-01)?([ T]00:00:00)?$", "", str(value).strip())


def columns_of(rows: Rows) -> list[list[str]]:
    return [[cell(value) for value in column] for column in zip(*rows, strict=True)]


def matches(rows: Rows, gold: Rows, extra_columns: int) -> bool:
    """Whether some of the answer's columns hold the gold's set of rows."""
    if not rows or not gold:
        return not rows and not gold
    ours, theirs = columns_of(rows), columns_of(gold)
    if not 0 <= len(ours) - len(theirs) <= extra_columns:
        return False
    places = [[mine for mine in ours if set(mine) == set(column)] for column in theirs]
    wanted = set(zip(*theirs, strict=True))
    return any(set(zip(*pick, strict=True)) == wanted for pick in itertools.islice(itertools.product(*places), 100))


def is_held_out(database: str, all_databases: list[str]) -> bool:
    by_hash = sorted(all_databases, key=lambda name: hashlib.sha256(name.encode()).hexdigest())
    return database in by_hash[: len(by_hash) // 5]


def drafted(program: Path, source: Path, mart: Path, today: str | None = None) -> Path:
    if not mart.exists():
        mart.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([program, "init", source, "-o", mart], capture_output=True, check=True)
        mart.write_text(mart.read_text() + "limits: {rows: 100000}\n" + (f"today: {today}\n" if today else ""))
    return mart


def sound_rows(database: sqlite3.Connection, sql: str) -> Rows | None:
    """A gold query's rows, unless it fails, finds nothing or cuts through a tie."""
    try:
        rows = database.execute(sql).fetchall()
        ranking, _, limit = sql.rpartition(" LIMIT ")
        if " ORDER BY " in ranking and limit.isdigit():
            first, last = (database.execute(f"{ranking}, 1 {way} LIMIT {limit}").fetchall() for way in ("ASC", "DESC"))
            if set(first) != set(last):
                return None
    except sqlite3.Error:
        return None
    return [list(row) for row in rows] if any(value for row in rows for value in row) else None


def spider(program: Path, folder: Path, work: Path) -> Iterator[Example]:
    questions = [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()]
    names = sorted({question["db"] for question in questions})
    for name in names:
        if is_held_out(name, names):
            continue
        source = folder / f"database/{name}.sqlite"
        mart = drafted(program, source, work / f"{name}.yaml")
        database = sqlite3.connect(f"file:{source}?mode=ro", uri=True)
        for question in questions:
            if question["db"] == name and (rows := sound_rows(database, question["sql"])):
                yield Example("spider", name, mart, question["question"], [rows], sqlite=source)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def suite(source: str, path: Path, mart: Path, extra_columns: int) -> Iterator[Example]:
    for line in path.read_text().splitlines():
        case = json.loads(line)
        expect = case["expect"]
        if case.get("split") == "holdout" or "refuse" in expect:
            continue
        golds = [expect["rows"]] if "rows" in expect else as_list(expect.get("sql", []))
        caller = {key: case[key] for key in ("role", "tenant", "attrs") if key in case}
        if "tenant" in caller:
            caller["tenant"] = str(caller["tenant"])
        yield Example(source, path.parent.name, mart, case["question"], golds, caller, extra_columns)


def example_mart(program: Path, name: str, work: Path) -> Path:
    if not (work / name).exists():
        subprocess.run([program, "example", name, "--out", work / name], capture_output=True, check=True)
    return work / name / "mart.yaml"


def folders(program: Path, root: Path, work: Path) -> Iterator[Example]:
    """Each folder has a suite. It is about an example, a script's database, or data with or without a mart file."""
    for path in sorted(root.rglob("suite.jsonl")):
        first = json.loads(path.read_text().splitlines()[0])
        mart = path.parent / "mart.yaml"
        if "example" in first:
            mart = example_mart(program, first["example"], work)
        elif (path.parent / "data.sql").exists():
            mart = scripted(program, path.parent, work / path.parent.name, first.get("today"))
        elif not mart.exists():
            mart = drafted(
                program, path.parent / "data", work / root.name / f"{path.parent.name}.yaml", first.get("today")
            )
        yield from suite(root.name, path, mart, 2)


def case_file(path: Path, mart: Path) -> Iterator[Example]:
    """The tests' own format: questions after ">", then the SQL that they must all match, or the way to decline them."""
    for block in path.read_text().split("\n== ")[1:]:
        questions: list[str] = []
        for line in block.splitlines()[1:] if "\n-- role" not in block else []:
            if line.startswith("> "):
                questions.append(line[2:])
                continue
            golds: list[Rows | str] = [line] if line.startswith("SELECT") else []
            questions = [] if line == "refuse write_request" else questions
            yield from (Example("cases", path.parent.name, mart, question, golds, {}, 0) for question in questions)
            questions = []


def scripted(program: Path, folder: Path, out: Path, today: str | None = None) -> Path:
    """The mart over the database that a folder's data.sql makes: the folder's own, or else that of `init`."""
    if not out.exists():
        out.mkdir()
        (out / "data.sql").write_text(
            (ROOT / "fit/questions/macros.sql").read_text() + (folder / "data.sql").read_text()
        )
        subprocess.run([program.with_name("readings"), "--load", out / "data.sql", out / "data.duckdb"], check=True)
    if not (folder / "mart.yaml").exists():
        return drafted(program, out / "data.duckdb", out / "mart.yaml", today)
    (out / "mart.yaml").write_text((folder / "mart.yaml").read_text().replace("data.sql", "data.duckdb"))
    return out / "mart.yaml"


def all_examples(program: Path, corpus: Path, work: Path) -> Iterator[Example]:
    yield from spider(program, corpus / "spider-train", work)
    for name in ("chinook", "banking-study"):
        yield from suite(name, corpus / name / "suite.jsonl", corpus / name / "mart.yaml", 0)
    for name in ("misreadings", "real-files"):
        yield from folders(program, corpus / name, work)
    for path in sorted(ROOT.glob("examples/*/suite.jsonl")):
        yield from suite("examples", path, example_mart(program, path.parent.name, work), 0)
    for name in ("shop", "cafes", "ledger"):
        mart, tasks = example_mart(program, name, work), work / name / "tasks.jsonl"
        if not tasks.exists():
            command = [program, "env", "generate", "--mart", mart, "--count", "120", "--seed", "7", "-o", tasks]
            subprocess.run([str(part) for part in command], capture_output=True, check=True)
        yield from suite("tasks", tasks, mart, 0)
    yield from folders(program, ROOT / "fit/questions", work)
    for path in sorted(ROOT.glob("tests/*/*/questions.txt")):
        yield from case_file(path, scripted(program, path.parent, work / path.parent.name))
    for question, form in composed_questions():
        yield Example("composed", "clinic", work / "clinic/mart.yaml", question, [form], {}, 0)
