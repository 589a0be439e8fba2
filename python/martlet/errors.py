"""What goes wrong, in the program's own words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import Answer, Verdict


class MartletError(Exception):
    """The base of all the errors here."""


class BadInput(MartletError, ValueError):
    """A bad file, option or request, such as an unknown role or task."""


class QueryFailed(MartletError):
    """The database or the model failed."""


class LimitReached(QueryFailed):
    """A query met the mart's limit of time, memory or size."""


class ProgramError(MartletError):
    """The program was not found, died, or was closed. One that died is started again by the next call."""


class Refused(MartletError):
    """The guard refused. `reason` is its code, and `verdict` holds the rest where there was SQL."""

    def __init__(self, message: str, reason: str = "", verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.verdict = verdict


class NotAnswered(MartletError):
    """Rows were wanted of an answer that is a question back, a refusal or a failure."""

    def __init__(self, message: str, answer: Answer | None = None) -> None:
        super().__init__(message)
        self.answer = answer


def error_in(reply: Mapping[str, Any]) -> MartletError:
    """The exception for a reply that has an `error`."""
    kinds = {"bad_input": BadInput, "limit": LimitReached}
    return kinds.get(reply.get("kind", "bad_input"), QueryFailed)(reply["error"])
