"""Joining, picking and grouping rows, with no database."""

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter, itemgetter
from types import SimpleNamespace
from typing import Any

Row = SimpleNamespace
Answer = list[list[Any]]
Measure = Callable[["Rows"], Any]


class Rows(list[Row]):
    def join(self, name: str, parents: "Rows") -> "Rows":
        """Adds the columns of the parent that NAME_id points to, and calls its name NAME. A row's own columns win."""
        columns = {parent.id: vars(parent) | {name: getattr(parent, "name", None)} for parent in parents}
        return Rows(SimpleNamespace(**columns.get(getattr(row, f"{name}_id"), {}) | vars(row)) for row in self)

    def add(self, **columns: Callable[[Row], Any]) -> "Rows":
        for name, compute in columns.items():
            for row in self:
                setattr(row, name, compute(row))
        return self

    def keep(self, test: Callable[[Row], Any]) -> "Rows":
        return Rows(filter(test, self))

    def where(self, column: str, *values: Any) -> "Rows":
        return Rows(row for row in self if getattr(row, column) in values)

    def without(self, column: str, *values: Any) -> "Rows":
        return Rows(row for row in self if getattr(row, column) not in values)

    def during(self, first: str, last: str = "") -> "Rows":
        """The rows whose `day` is in a run of years, months or days, both ends included: "2024-07", "2024-09"."""
        last = last or first
        return Rows(row for row in self if row.day and first <= row.day and row.day[: len(last)] <= last)

    def values(self, column: str) -> list[Any]:
        return [value for value in map(attrgetter(column), self) if value is not None]

    def show(self, columns: str) -> Answer:
        return [[getattr(row, column) for column in columns.split()] for row in self]

    def overall(self, *measures: Measure) -> Answer:
        return [[measure(self) for measure in measures]]

    def by(self, columns: str, *measures: Measure) -> Answer:
        groups: dict[tuple[Any, ...], Rows] = defaultdict(Rows)
        for key, row in zip(self.show(columns), self, strict=True):
            groups[tuple(key)].append(row)
        return [[*key, *(measure(rows) for measure in measures)] for key, rows in groups.items()]


def total(column: str) -> Measure:
    return lambda rows: sum(rows.values(column))


def distinct(column: str) -> Measure:
    return lambda rows: len(set(rows.values(column)))


def ratio(above: Measure, below: Measure) -> Measure:
    return lambda rows: float(above(rows) / below(rows))


def mean(column: str) -> Measure:
    return ratio(total(column), lambda rows: len(rows.values(column)))


def share(measure: Measure, column: str, *values: Any) -> Measure:
    return ratio(lambda rows: measure(rows.where(column, *values)), measure)


def within(measure: Measure, first: str, last: str = "") -> Measure:
    return lambda rows: measure(rows.during(first, last))


def top(count: int, answer: Answer, lowest: bool = False) -> Answer:
    """Ranks by the last column, and fails if the cut falls in a tie."""
    ranked = sorted(answer, key=itemgetter(-1), reverse=not lowest)
    if len(ranked) > count and ranked[count - 1][-1] == ranked[count][-1]:
        raise ValueError(f"a ranking cuts between {ranked[count - 1]} and {ranked[count]}")
    return ranked[:count]
