"""Finds the program, writes its command lines, and runs the commands that end by themselves."""

from __future__ import annotations

import contextlib
import logging
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from . import _json
from .errors import BadInput, MartletError, ProgramError, QueryFailed

StrPath = str | os.PathLike[str]
Attributes = Mapping[str, str | int]

PARTING_SECONDS = 5  # the program gives itself three after an interrupt
_LAST_WORDS_BYTES = 8000

log = logging.getLogger("martlet")


def program_path() -> Path:
    """$MARTLET_PROGRAM, else the program inside the package, else the one built in this checkout."""
    if named := os.environ.get("MARTLET_PROGRAM"):
        if not os.path.isfile(named) or not os.access(named, os.X_OK):
            raise ProgramError(f"MARTLET_PROGRAM is {named!r}, which is not a program")
        return Path(named).absolute()
    package = Path(__file__).resolve().parent
    inside = package / "_program/bin/martlet"
    for path in (inside, package.parent.parent / "build/bin/martlet"):
        if path.is_file():
            return path
    raise ProgramError(f"there is no program at {inside}; in a checkout run `make build`, or set MARTLET_PROGRAM")


def absolute(path: StrPath | None) -> str | None:
    """A path that still holds after a change of folder, as a restart needs. An address is left as it is."""
    if path is None:
        return None
    text = os.fspath(path)
    return text if not text or "://" in text or text.startswith("${") else str(Path(text).expanduser().absolute())


def flags(**options: object) -> list[str]:
    """Flags for keywords: `max_turns=5` is `--max-turns=5`, True is a switch, and a list or a mapping repeats."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{key}={item}" for key, item in value.items()]
        for item in value if isinstance(value, (list, tuple, set, frozenset)) else [value]:
            if item is True:
                words.append(flag)
            elif item is not None and item is not False:
                text = absolute(item) if isinstance(item, os.PathLike) else str(item)
                words += [f"{flag}={text}"] if text else [flag, ""]
    return words


def start(arguments: Sequence[str], **streams: Any) -> subprocess.Popen[bytes]:
    """Starts the program in a session of its own, so that a terminal's Ctrl-C reaches Python alone."""
    path = program_path()
    try:
        return subprocess.Popen([path, *arguments], bufsize=0, start_new_session=True, **streams)
    except OSError as error:
        raise ProgramError(f"cannot start {path}: {error.strerror}") from error


def end(process: subprocess.Popen[bytes], *, interrupt: bool) -> int:
    """Waits for the program to go, after an interrupt if it is busy, and kills one that stays."""
    if interrupt:
        process.send_signal(signal.SIGINT)
    with contextlib.suppress(subprocess.TimeoutExpired):
        return process.wait(PARTING_SECONDS)
    process.kill()
    return process.wait()


def last_words(errors: IO[bytes]) -> str:
    size = os.fstat(errors.fileno()).st_size
    return (
        os.pread(errors.fileno(), _LAST_WORDS_BYTES, max(0, size - _LAST_WORDS_BYTES)).decode(errors="replace").strip()
    )


def failure(status: int, said: str) -> MartletError:
    """The exception for an exit status, with what the program wrote to standard error."""
    message = said.rpartition("\nmartlet: ")[2].removeprefix("martlet: ")
    if status in (2, 3) and message:
        return BadInput(message) if status == 2 else QueryFailed(message)
    how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
    return ProgramError(f"the program {how}" + (f": {message}" if message else ""))


def run(
    arguments: Sequence[str],
    environment: Mapping[str, str] | None = None,
    meanwhile: Callable[[subprocess.Popen[bytes]], None] | None = None,
) -> dict[str, Any]:
    """Runs a command to its end and gives the JSON that it printed. Status 1, as for a gate not met, is no error."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        variables = {**os.environ, **(environment or {})}
        process = start(arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=variables)
        try:
            if meanwhile:
                meanwhile(process)
            status = process.wait()
        except BaseException:
            end(process, interrupt=True)
            raise
        output.seek(0)
        printed, said = output.read(), last_words(errors)
    if status not in (0, 1) or not printed:
        raise failure(status, said)
    for line in said.splitlines():
        log.info("%s", line)
    return _json.decode(printed)
