"""For the tests of the Python package and its adapters: a small mart with tenants and roles, and a suite on it."""

import json
from collections.abc import Iterator
from pathlib import Path

import pytest

SALES = """id,shop,item,price,sold_on,note
1,1,tea,0.10,2026-01-05,first
2,1,tea,0.20,2026-02-06,
3,1,café,12345678901234567.89,2026-02-07,2026-02-07
4,2,bun,4.00,2026-02-08,other shop
"""

MART = """martlet: 1
name: stall
source: sales.csv
today: 2026-03-15
timezone: America/Denver
limits: {seconds: 30}
tables:
  sales:
    key: id
    time: sold_on
    tenant: shop
    columns:
      item: {values: [tea, café, bun]}
metrics:
  revenue: {table: sales, sql: sum(price), requires: [time_window]}
default_role: owner
roles:
  owner: {}
  clerk: {deny: [sales.price]}
  buyer: {rows: {sales: "item = :item"}, approve: [sales.note]}
"""

CASES = [
    {
        "id": "january",
        "question": "revenue in January 2026",
        "split": "train",
        "tags": ["difficulty:easy"],
        "expect": {"sql": "SELECT sum(price) FROM sales WHERE shop = 1 AND sold_on < '2026-02-01'"},
    },
    {
        "id": "february",
        "question": "revenue last month",
        "split": "train",
        "expect": {"sql": "SELECT sum(price) FROM sales WHERE shop = 1 AND sold_on >= '2026-02-01'"},
    },
    {"id": "vague", "question": "revenue", "split": "eval", "expect": {"clarify": ["time_window"]}},
    {
        "id": "denied",
        "question": "revenue last month",
        "split": "eval",
        "role": "clerk",
        "expect": {"refuse": ["access_denied"]},
    },
]


@pytest.fixture(scope="session")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    path = tmp_path_factory.mktemp("a stall's café")
    (path / "sales.csv").write_text(SALES, encoding="utf-8")
    (path / "mart.yaml").write_text(MART, encoding="utf-8")
    (path / "suite.jsonl").write_text("".join(json.dumps({"tenant": 1, **case}) + "\n" for case in CASES))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARTLET_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("MARTLET_MODEL", raising=False)
        yield path


@pytest.fixture(scope="session")
def suite(folder: Path) -> Path:
    return folder / "suite.jsonl"


@pytest.fixture(scope="session")
def january_sql() -> str:
    """A right answer to the task `january`, in other words than the gold's."""
    return "SELECT sum(price) FROM sales WHERE sold_on < DATE '2026-02-01'"
