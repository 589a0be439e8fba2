"""Questions and SQL, through a running `martlet serve`."""

from __future__ import annotations

import http.client
import os
import urllib.parse
from collections.abc import Mapping
from typing import Any, Literal

from . import _json
from .errors import BadInput, LimitReached, MartletError, ProgramError, QueryFailed, Refused
from .results import Answer, QueryResult, Verdict, result_in, rows_in


class RemoteMart:
    """A server's mart, for the caller that the token names. It holds no connection, so threads may share it."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self._url = urllib.parse.urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise BadInput(f"a server's address starts with http:// or https://, and {url!r} does not")
        self._token, self._timeout = token.strip() if token else None, timeout
        mart = self._call("GET", "me")["mart"]
        self.name: str = mart["name"]
        self.dialect: str = mart["dialect"]

    def ask(
        self, question: str | None = None, *, form: Mapping[str, Any] | str | None = None, after: Answer | None = None
    ) -> Answer:
        """As Mart.ask. One that waits for approval is answered if it is asked again after the yes."""
        context = {"conversation": after.raw.get("conversation"), "previous": after.question} if after else {}
        return result_in(Answer, self._call("POST", "ask", {"question": question, "form": form, **context}))

    def query(
        self, sql: str, *, question: str | None = None, strict: bool = False, max_rows: int | None = None
    ) -> QueryResult:
        """As Mart.query."""
        reply = self._call("POST", "query", {"sql": sql, "question": question, "strict": strict, "max_rows": max_rows})
        return rows_in(reply)

    def check(self, sql: str, *, question: str | None = None, strict: bool = False) -> Verdict:
        """As Mart.check."""
        return result_in(Verdict, self._call("POST", "check", {"sql": sql, "question": question, "strict": strict}))

    def docs(
        self,
        level: Literal["bare", "values", "full"] = "full",
        *,
        question: str | None = None,
        budget: int | None = None,
    ) -> str:
        """As Mart.docs."""
        given = {"level": level, "question": question, "budget": budget}
        query = urllib.parse.urlencode({key: value for key, value in given.items() if value is not None})
        return self._send("GET", f"docs?{query}", None, "text/markdown").decode()

    def __enter__(self) -> RemoteMart:  # noqa: PYI034 - Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __repr__(self) -> str:
        return f"<RemoteMart {self.name} at {self._url.hostname}>"

    def _call(self, method: str, route: str, body: Mapping[str, object] | None = None) -> dict[str, Any]:
        reply = self._send(method, route, body, "application/json")
        try:
            return _json.decode(reply, exact=True)
        except ValueError:
            raise ProgramError(f"{self._url.hostname} did not answer as a Martlet server") from None

    def _send(self, method: str, route: str, body: Mapping[str, object] | None, accept: str) -> bytes:
        """No redirect is followed, so the token goes to this server alone."""
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        connection = kind(self._url.hostname or "", self._url.port, timeout=self._timeout)
        headers = {"Accept": accept, "Content-Type": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        try:
            content = None if body is None else _json.encode(body).encode()
            connection.request(method, f"{self._url.path.rstrip('/')}/v1/{route}", content, headers)
            response = connection.getresponse()
            reply = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise ProgramError(f"cannot reach {self._url.hostname}: {error}") from None
        except ValueError:
            raise BadInput("the token or the text holds characters that cannot be sent") from None
        finally:
            connection.close()
        if response.status != 200:
            raise _error_for(response.status, reply)
        return reply


def _error_for(status: int, reply: bytes) -> MartletError:
    try:
        message = str(_json.decode(reply)["error"])
    except (ValueError, KeyError, TypeError):
        message = f"the server answered with status {status}"
    if status in (401, 403):
        return Refused(message, "access_denied")
    return (LimitReached if status == 429 else BadInput if 400 <= status < 500 else QueryFailed)(message)


def connect(url: str, token: str | None = None, *, timeout: float = 180) -> RemoteMart:
    """`token` is one from `martlet token add` or a JWT; $MARTLET_TOKEN by default."""
    return RemoteMart(url, token or os.environ.get("MARTLET_TOKEN"), timeout)
