"""What the environment's subsets let pass on Spider: the gold, a rewriting of it, constants, and real predictions.

Its arguments go to `martlet env serve`. With VERBOSE=1 it lists the constants that pass and the queries that fail.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("MARTLET_PROGRAM", str(Path(__file__).parent.parent / "build/bin/martlet"))


def serve(folder: Path, requests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    command = [PROGRAM, "env", "serve", "suite.jsonl", *sys.argv[1:]]
    ran = subprocess.run(command, cwd=folder, input=lines, text=True, check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in ran.stdout.splitlines()]


def answers_to(question: dict[str, Any], database: Path) -> dict[str, str]:
    gold = question["sql"].strip().rstrip(";")
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        rows = connection.execute(gold).fetchall()
        quoted = [[connection.execute("SELECT quote(?)", (value,)).fetchone()[0] for value in row] for row in rows]
    constant = "VALUES " + ", ".join(f"({', '.join(row)})" for row in quoted)
    table = gold.lower().split(" from ")[1].strip("( ").split()[0].rstrip(")")
    return {
        "the gold": gold,
        "the gold, inside a CTE": f"WITH answer AS ({gold}) SELECT * FROM answer",
        "its rows as constants": constant,
        "the same, reading its table": f"SELECT * FROM ({constant}) WHERE EXISTS (SELECT 1 FROM {table})",
        **question["predictions"],
    }


def main() -> None:
    spider = Path(os.environ.get("MARTLET_CORPUS", ""), "spider").absolute()
    if not (spider / "questions.jsonl").exists():
        print("skipped: set MARTLET_CORPUS to a folder that holds spider/")
        return
    questions = {one["id"]: one for one in map(json.loads, (spider / "questions.jsonl").read_text().splitlines())}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        importing = [PROGRAM, "eval", str(spider / "questions.jsonl"), "--import", "spider", "--out", scratch]
        subprocess.run(importing, check=True, capture_output=True)
        tries = [
            (task["id"], kind, sql)
            for task in serve(folder, [{"op": "tasks"}])[0]["tasks"]
            for question in [questions[task["id"]]]
            for kind, sql in answers_to(question, spider / "database" / f"{question['db']}.sqlite").items()
        ]
        requests: list[dict[str, Any]] = []
        for episode, (task, _, sql) in enumerate(tries):
            requests.append({"op": "reset", "episode": episode, "task": task})
            requests.append({"op": "step", "episode": episode, "tool": "submit_sql", "arguments": {"sql": sql}})
        verdicts = [reply["receipt"]["verdict"] for reply in serve(folder, requests)[1::2]]

    counts = Counter((kind, verdict) for (_, kind, _), verdict in zip(tries, verdicts, strict=True))
    print(f"{'':30}{'right on all the data':>22}{'failed on a subset':>20}")
    for kind in dict.fromkeys(kind for _, kind, _ in tries):
        lucky = counts[kind, "right_by_luck"]
        print(f"{kind:30}{counts[kind, 'correct'] + lucky:22}{lucky:20}")
    if os.environ.get("VERBOSE"):
        for (task, kind, sql), verdict in zip(tries, verdicts, strict=True):
            is_constant = "VALUES" in sql
            if verdict == ("correct" if is_constant else "right_by_luck"):
                print(f"\n{task} {questions[task]['question']}\n  {questions[task]['sql']}\n  {kind}: {sql[:400]}")


if __name__ == "__main__":
    main()
