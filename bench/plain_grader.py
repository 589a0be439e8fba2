"""The grader's peer: a loop over sqlite3 that compares each Spider prediction with its gold, as multisets."""

import json
import sqlite3
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any


class Databases:
    """Keeps each database open, and counts the time spent in queries."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.connections: dict[str, sqlite3.Connection] = {}
        self.seconds = 0.0

    def rows(self, name: str, sql: str) -> list[Any] | None:
        if name not in self.connections:
            address = (self.folder / f"{name}.sqlite").resolve().as_uri()
            self.connections[name] = sqlite3.connect(f"{address}?mode=ro", uri=True)
            self.connections[name].text_factory = bytes
            # Spider writes strings in double quotes, which some builds of SQLite do not take by default.
            self.connections[name].setconfig(sqlite3.SQLITE_DBCONFIG_DQS_DML, True)
        started = time.perf_counter()
        try:
            return self.connections[name].execute(sql).fetchall()
        except sqlite3.Error:
            return None
        finally:
            self.seconds += time.perf_counter() - started


def main(spider: Path) -> None:
    started = time.perf_counter()
    databases = Databases(spider / "database")
    passed = {}
    for line in (spider / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        gold = databases.rows(case["db"], case["sql"])
        for arm, sql in case["predictions"].items():
            rows = databases.rows(case["db"], sql)
            passed[f"{case['id']} {arm}"] = gold is not None and rows is not None and Counter(gold) == Counter(rows)
    seconds = time.perf_counter() - started
    print(json.dumps({"ms": 1000 * seconds, "query_ms": 1000 * databases.seconds, "passed": passed}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
