"""Fits the reader's weights and its thresholds, and writes src/english/data/weights.tsv.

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
from model import KINDS, Question, Reading, Weights, confidence, fit_confidence, fit_ranking, ranked
from process import Process

WEIGHTS = ROOT / "src/english/data/weights.tsv"
FOLDS = 4
# Spider has most of the questions, and none of them is worded as in a business chat. What the tests ask for counts most.
SOURCE_WEIGHTS = {"spider": 1, "composed": 1.5, "tasks": 1.5, "cases": 8, "examples": 8, "misreadings": 5}
# For each kind of mart, the questions that set its threshold, and the share of their answers that may differ from the
# gold. Some of the gold is faulty, and some questions can be read in two ways.
MOST_DIFFERING = {"drafted": ("spider", 0.08), "one table": ("questions", 0.055), "written": ("questions", 0.05)}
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
            golds = [
                (self.rows(example, gold, gold=True) or []) if isinstance(gold, str) else gold for gold in example.golds
            ]
            example.golds = list(golds)
            right = rows is not None and any(matches(rows, gold, example.extra_columns) for gold in golds)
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
                    reply["kind"],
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


def write_weights(rank: dict[str, Weights], sure: Weights, thresholds: dict[str, float]) -> None:
    lines = [
        f"# Written by `make fit`. Columns: weights in ranking ({', '.join(KINDS)}), in confidence, and the feature."
    ]
    rank = {kind: {**rank[kind], "threshold||": thresholds[kind]} for kind in KINDS}
    for name in sorted(rank[KINDS[0]].keys() | sure.keys()):
        weights = [rank[kind].get(name, 0) for kind in KINDS]
        if max(map(abs, weights)) >= 0.03 or abs(sure.get(name, 0)) >= 0.01:
            lines.append("\t".join([*(f"{weight:.2f}" for weight in weights), f"{sure.get(name, 0):.3f}", name]))
    WEIGHTS.write_text("\n".join(lines) + "\n")


def threshold_for(kind: str, verdicts: list[tuple[float, bool]]) -> float:
    """Prints the curve of right against differing, and gives the lowest threshold at which few enough differ."""
    curve = {}
    for threshold in (step / 100 for step in range(30, 100)):
        answers = [right for how_sure, right in verdicts if how_sure >= threshold]
        curve[threshold] = sum(answers) / len(verdicts), answers.count(False) / max(1, len(answers))
    points = (f"{t}: {curve[t][0]:.1%}, {curve[t][1]:.1%};" for t in (0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95))
    print(f"{kind}, of {len(verdicts)}: threshold, right, differing:", *points)
    return min(threshold for threshold, (_, differing) in curve.items() if differing <= MOST_DIFFERING[kind][1])


def fit(examples: list[Example], questions: list[Question], replies: list[Any], details: Path) -> None:
    folds = [fold_of(example) for example in examples]
    held = [fit_ranking([q for q, f in zip(questions, folds, strict=True) if f != fold]) for fold in range(FOLDS)]
    rankings = [ranked(question, held[fold]) for question, fold in zip(questions, folds, strict=True)]
    sure = [fit_confidence([r for r, f in zip(rankings, folds, strict=True) if f != fold]) for fold in range(FOLDS)]
    confidences = [confidence(ranking, sure[fold]) for ranking, fold in zip(rankings, folds, strict=True)]
    verdicts = defaultdict(list)
    for example, ranking, how_sure, reply in zip(examples, rankings, confidences, replies, strict=True):
        verdicts[reply["kind"], example.source].append((how_sure, bool(ranking and ranking[0][1].right)))
    thresholds = {kind: threshold_for(kind, verdicts[kind, MOST_DIFFERING[kind][0]]) for kind in KINDS}
    for (kind, source), results in verdicts.items():
        answers = [right for how_sure, right in results if how_sure >= thresholds[kind]]
        print(
            f"{source:14}{kind:10} of {len(results):4}: best {sum(right for _, right in results) / len(results):.1%};",
            f"at {thresholds[kind]}: {sum(answers)} right, {answers.count(False)} differ",
        )
    write_weights(fit_ranking(questions), fit_confidence(rankings), thresholds)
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
            verdict = {"confidence": how_sure, "answered": how_sure >= thresholds[reply["kind"]]}
            print(json.dumps({**about, **reply, **verdict, "readings": readings}), file=file)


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
