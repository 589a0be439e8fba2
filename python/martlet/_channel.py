"""One long-lived run of the program, which writes a line for each line that it reads, in order."""

from __future__ import annotations

import os
import re
import select
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Sequence
from typing import Any

from . import _command, _json
from .errors import ProgramError, error_in

PROTOCOL = 1
_CHUNK_BYTES = 1 << 16
_LOG_ID = re.compile(r"\(log id (F-[0-9a-f]+)\)")
_WITHHELD = "The database's message is withheld"  # it may quote another tenant's row, so only the logger gets it


class _Child:
    """The process and its pipes. It is no part of a Channel's identity, and is replaced when it dies."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.errors = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - closed by stop
        try:
            self.process = _command.start(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.errors)
        except BaseException:
            self.errors.close()
            raise
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        os.set_blocking(self.input.fileno(), False)
        self.in_step = True  # every line sent has been replied to, and the reply read
        self._logged_bytes = 0

    def exchange(self, lines: bytes, count: int) -> bytes:
        self.in_step = False
        chunks = self._send(lines)
        for chunk in chunks:
            count -= chunk.count(b"\n")
        while count > 0:
            chunks.append(self._read())
            count -= chunks[-1].count(b"\n")
        self.in_step = True
        return b"".join(chunks)

    def log_notices(self) -> None:
        """Passes on the whole lines that the program has added to standard error: reloads, and failures' causes."""
        descriptor = self.errors.fileno()
        if unread := os.fstat(descriptor).st_size - self._logged_bytes:
            lines, newline, _ = os.pread(descriptor, unread, self._logged_bytes).rpartition(b"\n")
            self._logged_bytes += len(lines + newline)
            for notice in lines.decode(errors="replace").splitlines():
                _command.log.warning("%s", notice)

    def catch_up(self) -> None:
        """Ends any half-written line, and drops all that comes before the reply to a marked request."""
        mark = os.urandom(16).hex().encode()
        seen = b"".join(self._send(b'\n{"op":"info","id":"%s"}\n' % mark))
        while mark not in seen:
            seen = seen[-len(mark) :] + self._read()
        while not seen.endswith(b"\n"):
            seen = self._read()
        self.in_step = True

    def _send(self, lines: bytes) -> list[bytes]:
        """Reads while it writes, since the program stops reading once its own pipe is full."""
        unsent = self._write(memoryview(lines))
        chunks: list[bytes] = []
        if unsent:
            events = select.poll()
            events.register(self.input, select.POLLOUT)
            events.register(self.output, select.POLLIN)
            while unsent:
                if self.output.fileno() in dict(events.poll()):
                    chunks.append(self._read())
                unsent = self._write(unsent)
        return chunks

    def _write(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[self.input.write(unsent) or 0 :]
        except BrokenPipeError:
            return unsent[:0]  # reading will tell why

    def _read(self) -> bytes:
        if chunk := os.read(self.output.fileno(), _CHUNK_BYTES):
            return chunk
        raise _command.failure(_command.end(self.process, interrupt=False), _command.last_words(self.errors))

    def stop(self) -> None:
        self.input.close()
        # A forked process may still hold the pipe open, so the end of input alone is not enough.
        _command.end(self.process, interrupt=True)
        self.output.close()
        self.errors.close()

    def disown(self) -> None:
        """In a forked process: lets go of the pipes, and leaves the program to the parent."""
        self.process.returncode = 0
        for stream in (self.input, self.output, self.errors):
            stream.close()


class Channel:
    """May be shared between threads. A forked or unpickled one starts a program of its own when first used.

    After an interrupted call, a program that `keeps_state` is brought back in step. Any other is stopped, which
    cancels its query.
    """

    def __init__(self, arguments: Sequence[str], *, keeps_state: bool) -> None:
        self._arguments = list(arguments)
        self._keeps_state = keeps_state
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._finalizer: weakref.finalize[[], Channel] | None = None
        self._closed = False
        self._info: dict[str, Any] = {}
        _channels.add(self)

    def __getstate__(self) -> tuple[list[str], bool]:
        return self._arguments, self._keeps_state

    def __setstate__(self, state: tuple[list[str], bool]) -> None:
        Channel.__init__(self, state[0], keeps_state=state[1])

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.process.pid if child else None

    def info(self) -> dict[str, Any]:
        """The program's reply to `info`. A bad file or option is raised here."""
        with self._lock:
            self._ready()
            return self._info

    def exchange(self, lines: bytes, count: int = 1) -> bytes:
        """Sends `count` whole lines, and gives as many."""
        with self._lock:
            child = self._ready()
            try:
                replies = child.exchange(lines, count)
            except BaseException:
                if not self._keeps_state:
                    self._stop()
                raise
            child.log_notices()
            return replies

    def with_cause(self, message: str) -> str:
        """`message`, followed by the cause that the program logged under its log id, if it has one."""
        if _WITHHELD in message:
            return message
        log_id = _LOG_ID.search(message)
        with self._lock:
            said = _command.last_words(self._child.errors) if log_id and self._child else ""
        cause = re.search(rf"^failure {log_id[1]}: (.*)", said, re.MULTILINE) if log_id else None
        return f"{message}: {cause[1]}" if cause else message

    def close(self) -> None:
        """Waits for a call that another thread is making."""
        with self._lock:
            self._closed = True
            self._stop()

    def _ready(self) -> _Child:
        child = self._child
        if child is None or child.process.poll() is not None:
            return self._start()
        if not child.in_step:
            child.catch_up()
        return child

    def _start(self) -> _Child:
        if self._closed:
            raise ProgramError("it has been closed")
        self._stop()
        child = self._child = _Child(self._arguments)
        self._finalizer = weakref.finalize(self, child.stop)  # also at exit
        try:
            self._info = _greet(child)
        except BaseException:
            self._stop()
            raise
        return child

    def _stop(self) -> None:
        self._child = None
        if self._finalizer:
            self._finalizer()

    def _after_fork(self) -> None:
        self._lock = threading.Lock()
        if self._finalizer:
            self._finalizer.detach()
        if self._child:
            self._child.disown()
        self._child = None


def _greet(child: _Child) -> dict[str, Any]:
    info = _json.decode(child.exchange(b'{"op":"info"}\n', 1))
    if info.get("error"):
        raise error_in(info)
    if info.get("protocol") != PROTOCOL:
        raise ProgramError(f"the program speaks protocol {info.get('protocol')}, and this package {PROTOCOL}")
    child.log_notices()
    return info


def _after_fork() -> None:
    for channel in list(_channels):
        channel._after_fork()


_channels: weakref.WeakSet[Channel] = weakref.WeakSet()
os.register_at_fork(after_in_child=_after_fork)
