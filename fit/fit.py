"""Fits the reader's weights and its threshold, and writes src/english/data/weights.tsv.

    fit.py BUILD CORPUS [ROUNDS]

Each round reads every question with the last round's weights, runs its readings, and fits again. The figures that it
prints come from weights that never saw the database that they are tested on.
"""

import itertools
import json
import pickle
import sqlite3
import sys
import zlib
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from examples import ROOT, Example, Rows, all_examples, columns_of, matches
from model import Question, Reading, Weights, confidence, fit_confidence, fit_ranking, ranked
from process import Process

WEIGHTS = ROOT / "src/english/data/weights.tsv"
FOLDS = 4
# Spider has most of the questions, and none of them is worded as in a business chat. What the tests ask for counts most.
SOURCE_WEIGHTS = {"spider": 1, "composed": 1.5, "tasks": 1.5, "cases": 5, "examples": 5, "misreadings": 5}
MOST_DIFFERING = 0.088  # of the answers to Spider's questions, some of whose gold is faulty
Outcome = tuple[bool, frozenset[int] | None, int, bool]


class Judge:
    """Runs readings, and remembers how each came out."""

    def __init__(self, reader: Process, memory: Path) -> None:
        self.reader, self.memory = reader, memory
        self.outcomes: dict[tuple[str, str, int], Outcome] = (
            pickle.loads(memory.read_bytes()) if memory.exists() else {}
        )
        self.databases: dict[Path, sqlite3.Connection] = {}

    def rows(self, example: Example, sql: str, gold: bool = False) -> Rows | None:
        if example.sqlite:
            if example.sqlite not in self.databases:
                self.databases = {example.sqlite: sqlite3.connect(f"file:{example.sqlite}?mode=ro", uri=True)}
            steps = iter(range(300))
            self.databases[example.sqlite].set_progress_handler(lambda: next(steps, None) is None, 10_000)
            try:
                return self.databases[example.sqlite].execute(sql).fetchall()
            except sqlite3.Error as error:
                if "function" not in str(error):
                    return None
        request = {"mart": str(example.mart), "caller": example.caller, "sql": sql, "gold": gold}
        rows: Rows | None = self.reader.ask(request).get("rows")
        return rows

    def outcome(self, example: Example, sql: str) -> Outcome:
        key = (example.group, example.question, zlib.crc32((sql + str(example.caller)).encode()))
        if key not in self.outcomes:
            rows = self.rows(example, sql) if sql else None
            example.golds = [
                (self.rows(example, gold, gold=True) or []) if isinstance(gold, str) else gold for gold in example.golds
            ]
            right = rows is not None and any(matches(rows, list(gold), example.extra_columns) for gold in example.golds)
            columns = columns_of(rows or [])
            hashes = frozenset(zlib.crc32("\0".join(sorted(set(column))).encode()) for column in columns)
            empty = not any(value for row in rows or [] for value in row)
            self.outcomes[key] = right, None if rows is None else hashes, len(set(zip(*columns, strict=True))), empty
        return self.outcomes[key]


def read_mart(build: Path, examples: list[Example]) -> tuple[list[Question], list[Any]]:
    reader = Process(build / "bin/readings", WEIGHTS)
    judge = Judge(reader, build / f"fit/{examples[0].source}-{zlib.crc32(examples[0].question.encode())}.pickle")
    questions, replies = [], []
    for example in examples:
        reply = reader.ask({"mart": str(example.mart), "caller": example.caller, "question": example.question})
        weight = SOURCE_WEIGHTS.get(example.source, 2.5)
        questions.append(
            [
                Reading(
                    Counter(r["features"].split("\t")),
                    r["cost"],
                    r["barred"],
                    *judge.outcome(example, r["sql"]),
                    r["sql"],
                    r["outline"],
                    weight,
                )
                for r in reply.pop("readings")
            ]
        )
        replies.append(reply)
    reader.close()
    judge.memory.write_bytes(pickle.dumps(judge.outcomes))
    return questions, replies


def read_all(build: Path, examples: list[Example]) -> tuple[list[Question], list[Any]]:
    runs = [list(run) for _, run in itertools.groupby(examples, lambda one: (one.source, one.mart))]
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(read_mart, itertools.repeat(build), runs))
    return [one for questions, _ in results for one in questions], [one for _, replies in results for one in replies]


def fold_of(example: Example) -> int:
    by_mart = example.source in ("spider", "questions")
    return zlib.crc32((example.group if by_mart else example.question).encode()) % FOLDS


def write_weights(rank: Weights, sure: Weights, threshold: float) -> None:
    lines = [
        "# Written by `make fit`. Each line: a feature's weight in ranking, its weight in confidence, and its name."
    ]
    sure = {**sure, "confidence|threshold|": threshold}
    for name in sorted(rank.keys() | sure.keys()):
        if abs(rank.get(name, 0)) >= 0.02 or abs(sure.get(name, 0)) >= 0.01:
            lines.append(f"{rank.get(name, 0):.2f}\t{sure.get(name, 0):.3f}\t{name}")
    WEIGHTS.write_text("\n".join(lines) + "\n")


def fit(examples: list[Example], questions: list[Question], replies: list[Any], details: Path) -> None:
    folds = [fold_of(example) for example in examples]
    held = [fit_ranking([q for q, f in zip(questions, folds, strict=True) if f != fold]) for fold in range(FOLDS)]
    rankings = [ranked(question, held[fold]) for question, fold in zip(questions, folds, strict=True)]
    sure = [fit_confidence([r for r, f in zip(rankings, folds, strict=True) if f != fold]) for fold in range(FOLDS)]
    confidences = [confidence(ranking, sure[fold]) for ranking, fold in zip(rankings, folds, strict=True)]
    by_source = defaultdict(list)
    for example, ranking, how_sure in zip(examples, rankings, confidences, strict=True):
        by_source[example.source].append((how_sure, [reading.right for _, reading in ranking], bool(example.golds)))

    def tally(source: str, threshold: float) -> tuple[int, int]:
        verdicts = [rights[0] for how_sure, rights, _ in by_source[source] if how_sure >= threshold]
        return sum(verdicts), len(verdicts) - sum(verdicts)

    curve = {step / 100: tally("spider", step / 100) for step in range(30, 100)}
    threshold = min(t for t, (right, other) in curve.items() if other <= MOST_DIFFERING * (right + other))
    total = len(by_source["spider"])
    print(
        "threshold, right, differing:",
        *(f"{t}: {r / total:.1%}, {o / max(1, r + o):.1%};" for t, (r, o) in list(curve.items())[::10]),
    )
    for source, results in by_source.items():
        answerable = [rights for _, rights, has_gold in results if has_gold]
        first, three, ever = (sum(any(rights[:n]) for rights in answerable) / len(answerable) for n in (1, 3, 99))
        right, other = tally(source, threshold)
        print(
            f"{source:14} of {len(answerable):4}: best {first:.1%}, top three {three:.1%}, any {ever:.1%}; at {threshold}: {right} right, {other} differ"
        )
    write_weights(fit_ranking(questions), fit_confidence(rankings), threshold)
    with details.open("w") as file:
        for example, ranking, how_sure, reply in zip(examples, rankings, confidences, replies, strict=True):
            readings = [
                {"score": score, "right": r.right, "barred": r.barred, "sql": r.sql, "outline": r.outline}
                for score, r in ranking
            ]
            about = {
                "source": example.source,
                "group": example.group,
                "question": example.question,
                "answerable": bool(example.golds),
            }
            print(
                json.dumps(
                    {**about, **reply, "confidence": how_sure, "answered": how_sure >= threshold, "readings": readings}
                ),
                file=file,
            )


def main(build: Path, corpus: Path, rounds: int) -> None:
    work = build / "fit"
    work.mkdir(exist_ok=True)
    examples = list(all_examples(build / "bin/martlet", corpus, work))
    for _ in range(rounds):
        fit(examples, *read_all(build, examples), work / "details.jsonl")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), int(sys.argv[3]) if len(sys.argv) == 4 else 2)
