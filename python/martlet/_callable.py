"""Lets `martlet eval` put its questions to a Python callable, through a socket in a private folder."""

from __future__ import annotations

import contextlib
import shlex
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _command, _json
from .results import Answer, Table, record

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    """One question for an engine. It never holds the gold."""

    id: str
    question: str
    arm: str
    run: int
    mart: str
    dialect: str
    level: str
    documentation: str = field(repr=False)
    role: str | None = None
    tenant: str | None = None
    attrs: dict[str, str] = field(default_factory=dict)
    hint: str | None = None
    model: str | None = None


Engine = Callable[[Request], str | Table | Mapping[str, Any]]
"""Gives SQL, what `Mart.ask` or `Mart.query` gave, or a response such as `{"kind": "refusal", "reason": …}`."""


def engine_flag(engine: Engine, name: str | None) -> str:
    """The callable's name is part of it, so that one's unfinished run is not resumed by another."""
    own = getattr(engine, "__name__", type(engine).__name__).strip("<>")
    relay = shlex.join([sys.executable, "-I", "-S", str(Path(__file__).with_name("_relay.py")), own])
    return f"{name or own}=cmd:{relay}"


def run_with(engine: Engine, arguments: Sequence[str], jobs: int) -> dict[str, Any]:
    """With one job the callable runs in the calling thread, where Ctrl-C and a debugger reach it."""
    with contextlib.ExitStack() as stack:
        address = str(Path(stack.enter_context(tempfile.TemporaryDirectory()), "relay"))
        listener = stack.enter_context(socket.create_server(address, family=socket.AF_UNIX, backlog=jobs))
        listener.settimeout(_POLL_SECONDS)
        pool = stack.enter_context(ThreadPoolExecutor(jobs)) if jobs > 1 else None

        def serve(process: subprocess.Popen[bytes]) -> None:
            while process.poll() is None:
                try:
                    connection = listener.accept()[0]
                except TimeoutError:
                    continue
                if pool:
                    pool.submit(_answer, engine, connection)
                else:
                    # Kept open through a Ctrl-C until the program has stopped, or the case would count as failed.
                    unanswered[:] = [connection]
                    _answer(engine, connection)

        unanswered: list[socket.socket] = []
        try:
            return _command.run(arguments, {"MARTLET_RELAY": address}, serve)
        finally:
            for connection in unanswered:
                connection.close()


def _answer(engine: Engine, connection: socket.socket) -> None:
    connection.settimeout(None)
    with connection.makefile("rb") as requests:
        line = requests.readline()
    try:
        reply = _json.encode(_response(engine(record(Request, _json.decode(line)))))
    except Exception as error:  # noqa: BLE001 - whatever it is, it fails one case and not the run
        _command.log.warning("the engine raised, and fails this case", exc_info=True)
        reply = _json.encode({"outcome": "failed", "message": f"{type(error).__name__}: {error}"})
    with connection, contextlib.suppress(ConnectionError):  # the program has stopped waiting
        connection.sendall(reply.encode(errors="replace") + b"\n")


def _response(given: object) -> Mapping[str, Any]:
    if isinstance(given, str):
        return {"kind": "sql", "sql": given}
    if isinstance(given, Answer):
        return {**given.raw, "rows": given.rows}
    if isinstance(given, Table):
        return {"outcome": "answered", "columns": given.columns, "rows": given.rows, "truncated": given.truncated}
    if isinstance(given, Mapping):
        return given
    raise TypeError(f"an engine gives SQL, an Answer, a QueryResult or a dict, not {type(given).__name__}")
