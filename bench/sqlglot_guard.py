"""The guard's peer: what a sqlglot script does to scope a query. Prints milliseconds for each query of a job file."""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import sqlglot
import sqlglot.parser
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import traverse_scope
from sqlglot.schema import MappingSchema

ROUNDS = 3


def guard(sql: str, dialect: str, schema: MappingSchema) -> str:
    tree = qualify(
        sqlglot.parse_one(sql, dialect=dialect), dialect=dialect, schema=schema, validate_qualify_columns=False
    )
    tables = [source for scope in traverse_scope(tree) for source in scope.sources.values()]
    for table in tables:
        if isinstance(table, exp.Table) and table.parent is not None:
            mine = exp.column("owned_by").eq(exp.Literal.string("mine"))
            rows = exp.Select(expressions=[exp.Star()]).from_(exp.Table(this=table.this.copy()), copy=False)
            table.replace(rows.where(mine, copy=False).subquery(table.alias_or_name, copy=False))
    return str(tree.sql(dialect=dialect, copy=False))


def milliseconds(sql: str, dialect: str, schema: MappingSchema) -> float | None:
    """The median time, or None where sqlglot refuses the query."""
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        try:
            guard(sql, dialect, schema)
        except sqlglot.errors.SqlglotError:
            return None
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def main() -> None:
    if not str(sqlglot.parser.__file__).endswith(".so"):
        sys.exit("sqlglot's compiled extension is not in use")
    job: dict[str, Any] = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    dialect = job["dialect"]
    schemas = {name: MappingSchema(tables, dialect=dialect) for name, tables in job["schemas"].items()}
    print(json.dumps([milliseconds(query["sql"], dialect, schemas[query["db"]]) for query in job["queries"]]))


if __name__ == "__main__":
    main()
