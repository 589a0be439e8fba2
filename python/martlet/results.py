"""What `Mart` gives back. Each keeps the program's whole reply in `raw`, but for its rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ._cells import Row, data_frame, typed_rows
from ._json import with_floats
from .errors import NotAnswered, QueryFailed, Refused

if TYPE_CHECKING:
    import pandas
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def record(kind: type[Record], reply: Mapping[str, Any], **given: Any) -> Record:
    """Fills a dataclass from the keys of the same names. Keys that a later program adds are passed over."""
    return kind(**{item.name: reply[item.name] for item in fields(kind) if item.name in reply} | given)


@dataclass(frozen=True)
class Finding:
    """A sign that a query which runs may mean the wrong thing."""

    code: str
    message: str
    suggestions: list[str]
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Citation:
    id: str
    document: str
    heading: str
    text: str


@dataclass(frozen=True)
class TraceStep:
    actor: Literal["human", "model", "code"]
    step: str
    ms: float
    detail: dict[str, Any]


@dataclass(frozen=True)
class Verdict:
    """What the guard says of some SQL. It is true if the SQL is allowed."""

    allowed: bool
    reason: str | None
    message: str | None
    suggestions: list[str]
    line: int | None
    column: int | None
    findings: list[Finding]
    sql: str | None = field(repr=False)  # the text that runs
    checks: list[Check] = field(repr=False)
    raw: dict[str, Any] = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.allowed


@dataclass(frozen=True)
class Table:
    """Rows whose cells are int, Decimal, float, str, bool, date, datetime, list, dict or None."""

    columns: list[str]
    rows: list[Row]
    truncated: bool  # the query had more rows than these
    types: list[str] = field(repr=False)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows())

    def to_dicts(self) -> list[dict[str, Any]]:
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"two columns share a name, so one would be lost: {self.columns}")
        return [dict(zip(self.columns, row, strict=True)) for row in self._rows()]

    def to_pandas(self) -> pandas.DataFrame:
        """Decimals stay Decimals, and integers stay integers beside nulls. `attrs["truncated"]` tells of a cut."""
        frame = data_frame(self.columns, self.types, self._rows())
        frame.attrs["truncated"] = self.truncated
        return frame

    def _rows(self) -> list[Row]:
        return self.rows


@dataclass(frozen=True)
class QueryResult(Table):
    findings: list[Finding]
    sql: str = field(repr=False)  # the text that ran
    checks: list[Check] = field(repr=False)
    raw: dict[str, Any] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Answer(Table):
    """An answer, a question back, a refusal or a failure. Only the first has rows to iterate or convert."""

    outcome: Literal["answered", "clarify", "refused", "failed"]
    message: str
    reason: str | None  # of a refusal
    missing: list[str]  # of a question back
    options: list[str]
    findings: list[Finding]
    notes: list[str]  # what to know so as not to be misled by the rows
    form: dict[str, Any] | None = field(repr=False)  # the question as it was understood, which `ask` also takes
    question: str = field(repr=False)  # the whole question that was understood
    engine: str = field(repr=False)  # "rules" or "agent"
    sql: str | None = field(repr=False)
    reading: list[str] = field(repr=False)  # how the question was read
    citations: list[Citation] = field(repr=False)
    trace: list[TraceStep] = field(repr=False)
    cost: dict[str, Any] | None = field(repr=False)
    raw: dict[str, Any] = field(repr=False, compare=False)

    @property
    def answered(self) -> bool:
        return self.outcome == "answered"

    def _rows(self) -> list[Row]:
        # An empty frame would pass for "there were none".
        if not self.answered:
            raise NotAnswered(f"{self.outcome}: {self.message}", self)
        return self.rows


def result_in(kind: type[Record], reply: dict[str, Any]) -> Record:
    """A Verdict, QueryResult or Answer, from an exactly decoded reply."""
    rows = typed_rows(reply.pop("rows", []), reply.get("types", []))
    raw = with_floats(reply)
    parts: dict[str, Any] = {"findings": Finding, "checks": Check, "citations": Citation, "trace": TraceStep}
    lists = {key: [record(part, item) for item in raw.get(key, [])] for key, part in parts.items()}
    return record(kind, {**raw, **lists, "rows": rows, "form": reply.get("form"), "raw": raw})


def rows_in(reply: dict[str, Any]) -> QueryResult:
    """Of a query. Raises Refused, or QueryFailed, where the reply has no rows to give."""
    if not reply["allowed"]:
        raise Refused(reply["message"], reply["reason"], result_in(Verdict, reply))
    if reply.get("error"):
        raise QueryFailed(reply["error"])
    return result_in(QueryResult, reply)
