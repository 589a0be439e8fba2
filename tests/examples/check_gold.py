"""Holds the gold SQL of an example's suite against the same answers, worked out in plain Python.

Usage: check_gold.py PROGRAM EXAMPLE. It generates the example at its default size and seed, prints each case that
differs, and exits 1 if there is one.
"""

import json
import math
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from expected import cafes, ledger, saas, shop
from expected.rows import Answer, Rows

EXAMPLES = {"shop": shop, "cafes": cafes, "ledger": ledger, "saas": saas}


def run_queries(program: str, mart: str, role: str, queries: list[str]) -> list[dict[str, Any]]:
    command = [program, "query", "--batch", "--mart", mart, "--role", role, "--max-rows", "1000000"]
    requests = "".join(json.dumps({"sql": sql}) + "\n" for sql in queries)
    output = subprocess.run(command, input=requests, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    replies = [json.loads(line, parse_float=Decimal) for line in output.splitlines()]
    for sql, reply in zip(queries, replies, strict=True):
        if not reply["allowed"] or reply["error"] or reply["truncated"]:
            sys.exit(f"{sql}\n{reply['message'] or reply['error'] or 'has too many rows'}")
    return replies


def table_of(reply: dict[str, Any]) -> Rows:
    return Rows(SimpleNamespace(**dict(zip(reply["columns"], row, strict=True))) for row in reply["rows"])


def same_value(gold: Any, worked: Any) -> bool:
    """Counts and amounts are exact. Only ratios, which are floats here, may be rounded differently."""
    return math.isclose(gold, worked, rel_tol=1e-9) if isinstance(worked, float) else bool(gold == worked)


def same_rows(gold: Answer, worked: Answer, ordered: bool) -> bool:
    if not ordered:
        gold, worked = sorted(gold), sorted(worked)
    return len(gold) == len(worked) and all(
        len(left) == len(right) and all(map(same_value, left, right)) for left, right in zip(gold, worked, strict=True)
    )


def main(program: str, name: str) -> int:
    example = EXAMPLES[name]
    suite = Path(__file__).parents[2] / "examples" / name / "suite.jsonl"
    cases = [json.loads(line) for line in suite.read_text(encoding="utf-8").splitlines()]
    golds = {case["id"]: case["expect"] for case in cases if "sql" in case["expect"]}
    with tempfile.TemporaryDirectory() as mart:
        subprocess.run([program, "example", name, "--out", mart], stdout=subprocess.DEVNULL, check=True)
        tables = run_queries(program, mart, example.ROLE, [f"SELECT * FROM {table}" for table in example.TABLES])
        replies = run_queries(program, mart, example.ROLE, [gold["sql"] for gold in golds.values()])
    worked = example.answers(*map(table_of, tables))

    faults = [f"{case}: is in only one of the suite and the calculation" for case in golds.keys() ^ worked.keys()]
    for (case, gold), reply in zip(golds.items(), replies, strict=True):
        if not reply["rows"]:
            faults.append(f"{case}: the gold is empty")
        elif case in worked and not same_rows(reply["rows"], worked[case], gold["ordered"]):
            faults.append(f"{case}: the gold gives {reply['rows']}, and the calculation {worked[case]}")
    print("\n".join(faults) or f"{name}: all {len(golds)} gold queries agree")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
