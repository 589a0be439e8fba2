"""Turns the JSON of rows into Python values, by the types that the program gives for its columns."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Row = tuple[Any, ...]


def _float(cell: int | Decimal | str) -> float | int:
    number = float(cell)
    # SQLite lets one column hold both floats and integers that no float can.
    return cell if isinstance(cell, int) and number != cell else number


def _or_text(parse: Callable[[str], object]) -> Callable[[str], object]:
    def convert(cell: str) -> object:
        try:
            return parse(cell)
        except ValueError:  # Python has no year before 1 or after 9999
            return cell

    return convert


_CONVERTERS: dict[str, Callable[[Any], object]] = {
    "decimal": Decimal,
    "float": _float,
    "date": _or_text(datetime.date.fromisoformat),
    "timestamp": _or_text(datetime.datetime.fromisoformat),
}


def typed_rows(rows: list[list[Any]], types: Sequence[str]) -> list[Row]:
    for index, name in enumerate(types):
        if convert := _CONVERTERS.get(name):
            for row in rows:
                if row[index] is not None:
                    row[index] = convert(row[index])
    return [tuple(row) for row in rows]


def _series(cells: list[Any], type_name: str) -> pandas.Series[Any]:
    import pandas

    present = [cell for cell in cells if cell is not None]
    has_nulls = len(present) < len(cells)
    if type_name == "integer":  # pandas would make floats of integers with a null among them
        return pandas.Series(cells, dtype="Int64" if has_nulls else "int64")
    if type_name == "boolean":
        return pandas.Series(cells, dtype="boolean" if has_nulls else "bool")
    if type_name == "float" and all(isinstance(cell, float) for cell in present):
        return pandas.Series(cells, dtype="float64")
    if type_name == "timestamp" and len({getattr(cell, "tzinfo", None) for cell in present}) > 1:
        return pandas.Series(cells, dtype=object)  # a pandas column has one offset, and a summer brings another
    return pandas.Series(cells, dtype=None if type_name in ("text", "timestamp") else object)


def data_frame(columns: Sequence[str], types: Sequence[str], rows: Sequence[Row]) -> pandas.DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas() needs pandas: pip install pandas") from error
    # By position, since two columns may share a name.
    frame = pandas.DataFrame({index: _series([row[index] for row in rows], name) for index, name in enumerate(types)})
    frame.columns = pandas.Index(columns)
    return frame
