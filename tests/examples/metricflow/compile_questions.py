"""Compiles questions.yaml with MetricFlow, for DuckDB.

Usage: compile_questions.py [ROUNDS]. It prints a JSON list: each question's `form` and `sql`, and `compile_ms`, the
median time of ROUNDS compilations by an engine that has already loaded the models.
"""

import json
import statistics
import sys
import time
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import yaml
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
from metricflow.protocols.sql_client import SqlEngine
from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
from metricflow_semantic_interfaces.parsing.dir_to_model import parse_yaml_files_to_validation_ready_semantic_manifest
from metricflow_semantic_interfaces.parsing.objects import YamlConfigFile
from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

HERE = Path(__file__).parent


def make_engine() -> MetricFlowEngine:
    path = HERE / "semantic_models.yaml"
    models = YamlConfigFile(filepath=str(path), contents=path.read_text(encoding="utf-8"))
    manifest = parse_yaml_files_to_validation_ready_semantic_manifest([models]).semantic_manifest
    # Explaining a query asks nothing of the client but its dialect.
    client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
    return MetricFlowEngine(SemanticManifestLookup(manifest), client)


def compiled(engine: MetricFlowEngine, question: dict[str, Any], rounds: int) -> dict[str, Any]:
    asked = question["request"]
    request = MetricFlowQueryRequest.create(
        metric_names=[asked["metric"]],
        group_by_names=asked["by"],
        order_by_names=asked["by"],
        time_constraint_start=datetime.fromisoformat(str(asked["start"])),
        time_constraint_end=datetime.fromisoformat(str(asked["end"])),
    )
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        sql = engine.explain(request).sql_statement.without_descriptions.sql
        times.append((time.perf_counter() - start) * 1000)
    return {"form": question["form"], "sql": sql, "compile_ms": statistics.median(times)}


def main(rounds: int) -> None:
    engine = make_engine()
    questions = yaml.safe_load((HERE / "questions.yaml").read_text(encoding="utf-8"))
    json.dump([compiled(engine, question, rounds) for question in questions], sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
