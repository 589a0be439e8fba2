"""JSON whose decimals stay exact in both directions."""

from __future__ import annotations

import datetime
import json
import math
import numbers
import uuid
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

_plain = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")).encode


def encode(value: object) -> str:
    try:
        return _plain(value)
    except (TypeError, ValueError):
        return _exact(value)


def _exact(value: Any) -> str:
    if value is None or isinstance(value, (str, int)):
        return _plain(value)
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else f'"{value}"'
    if isinstance(value, float):
        return _plain(value) if math.isfinite(value) else f'"{Decimal(value)}"'
    if isinstance(value, numbers.Number) and hasattr(value, "item"):  # NumPy's
        return _exact(value.item())
    if isinstance(value, (datetime.date, datetime.time)):
        return _plain(value.isoformat())
    if isinstance(value, uuid.UUID):
        return f'"{value}"'
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_plain(str(key))}:{_exact(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(_exact, value)) + "]"
    if hasattr(value, "tolist"):
        return _exact(value.tolist())
    raise TypeError(f"a value of type {type(value).__name__} cannot be sent to Martlet")


def decode(line: bytes, *, exact: bool = False) -> dict[str, Any]:
    """With `exact`, a number with a fraction is a Decimal."""
    value: dict[str, Any] = json.loads(line, parse_float=Decimal) if exact else json.loads(line)
    return value


def with_floats(value: Any) -> Any:
    """For the parts of an exactly decoded reply that are no data, such as timings."""
    if isinstance(value, dict):
        return {key: with_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_floats(item) for item in value]
    return float(value) if isinstance(value, Decimal) else value
