"""What the adapters have in common."""

from __future__ import annotations

import json
import threading
from collections.abc import Mapping
from typing import Any

from ..environment import Environment, Receipt
from ..errors import BadInput

_lock = threading.Lock()
_environments: dict[str, Environment] = {}


def shared_environment(settings: Mapping[str, Any]) -> Environment:
    """One Environment for all who give the same keywords, since these libraries build an object for each episode."""
    if not settings.get("tasks"):
        raise BadInput("the settings of a Martlet environment need `tasks`, the path of a suite")
    key = json.dumps(dict(settings), sort_keys=True, default=str)
    with _lock:
        if key not in _environments:
            _environments[key] = Environment(**settings)
        return _environments[key]


def metrics_of(receipt: Receipt) -> dict[str, float]:
    """The figures that are worth a trainer's chart."""
    return {
        "exact_match": float(receipt.exact_match),
        "turns": float(receipt.turns),
        "invalid_queries": float(receipt.invalid_queries),
    }
