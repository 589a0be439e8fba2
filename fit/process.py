"""A program that answers a line of JSON with a line of JSON."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


class Process:
    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, request: dict[str, Any]) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline() or sys.exit(f"{self.process.args!r} stopped at {request}"))

    def close(self) -> None:
        self.process.communicate()
