"""Questions and SQL, for one caller of one mart."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, Literal

from . import _json
from ._channel import Channel
from ._command import Attributes, StrPath, absolute, flags
from .errors import BadInput, Refused, error_in
from .results import Answer, QueryResult, Verdict, result_in, rows_in


class Mart:
    """An open mart. It may be shared between threads, which take turns, and may be forked or pickled.

    `path` is a mart file or its folder. Any further keyword is a flag of `martlet batch`, as `no_sandbox=True` is
    `--no-sandbox`.
    """

    def __init__(
        self,
        path: StrPath = "mart.yaml",
        *,
        role: str | None = None,
        tenant: str | int | None = None,
        attrs: Attributes | None = None,
        source: StrPath | None = None,
        engine: str | None = None,
        model: str | None = None,
        base_url: str | None = None,
        **options: object,
    ) -> None:
        words = flags(mart=absolute(path), source=absolute(source), engine=engine, model=model, base_url=base_url)
        self._channel = Channel(["batch", *words, *flags(**options)], keeps_state=False)
        self._caller = {"role": role, "tenant": tenant, "attrs": dict(attrs or {})}
        try:
            info = self._call("info")
        except BaseException:
            self.close()
            raise
        self.name: str = info["name"]
        self.dialect: str = info["dialect"]

    def as_caller(
        self, *, role: str | None = None, tenant: str | int | None = None, attrs: Attributes | None = None
    ) -> Mart:
        """The same mart for another caller, who inherits nothing. Both use one process, which closing either ends."""
        other = copy.copy(self)
        other._caller = {"role": role, "tenant": tenant, "attrs": dict(attrs or {})}
        return other

    def ask(
        self,
        question: str | None = None,
        *,
        form: Mapping[str, Any] | str | None = None,
        after: Answer | None = None,
        hint: str | None = None,
        approve: bool = False,
    ) -> Answer:
        """Answers, asks back or refuses: see the answer's `outcome`.

        With `after`, the question may be a reply to that question back, or follow it up, as "by month" does. `hint` is
        knowledge for a model. In place of a question, `form` takes an answer's `form`, edited or not, or a form's text.
        """
        previous = after.question if after else None
        reply = self._call("ask", question=question, form=form, previous=previous, hint=hint, approve=approve)
        return result_in(Answer, reply)

    def query(
        self,
        sql: str,
        *,
        question: str | None = None,
        strict: bool = False,
        max_rows: int | None = None,
        approve: bool = False,
    ) -> QueryResult:
        """Runs SQL through the guard. Raises Refused, or QueryFailed, where there are no rows to give.

        `question` informs the meaning checks, and `strict` refuses SQL that has a finding. `approve` says that a
        person has agreed to reading what the role lists under `approve`.
        """
        reply = self._call("query", sql=sql, question=question, strict=strict, max_rows=max_rows, approve=approve)
        return rows_in(reply)

    def check(self, sql: str, *, question: str | None = None, strict: bool = False, approve: bool = False) -> Verdict:
        """Runs the guard and the meaning checks, and not the query."""
        return result_in(Verdict, self._call("check", sql=sql, question=question, strict=strict, approve=approve))

    def docs(
        self,
        level: Literal["bare", "values", "full"] = "full",
        *,
        question: str | None = None,
        budget: int | None = None,
    ) -> str:
        """What an agent is told, as Markdown: only what bears on `question`, and within `budget` tokens."""
        reply = self._call("docs", level=level, question=question, budget=budget)
        if "text" not in reply:
            raise Refused(reply["message"], reply["reason"])
        return str(reply["text"])

    @property
    def pid(self) -> int | None:
        """The program's process id, while it runs."""
        return self._channel.pid

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Mart:  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        caller = "".join(f" {key}={value!r}" for key, value in self._caller.items() if value not in (None, {}))
        return f"<Mart {self.name}{caller}>"

    def _call(self, op: str, **request: object) -> dict[str, Any]:
        try:
            line = (_json.encode({"op": op, **request, **self._caller}) + "\n").encode()
        except UnicodeEncodeError as error:
            raise BadInput(f"the text is not valid Unicode: {error.reason}") from None
        reply = _json.decode(self._channel.exchange(line), exact=True)
        if reply.get("error"):
            raise error_in({**reply, "error": self._channel.with_cause(reply["error"])})
        return reply
