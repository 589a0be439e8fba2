"""`python -m martlet` and the `martlet` script: this process becomes the program."""

import os
import signal
import sys

from ._command import program_path
from .errors import ProgramError


def main() -> None:
    try:
        path = str(program_path())
        # Python ignores these two, and an ignored signal stays so across exec.
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        # The program repeats its name in the commands that it suggests.
        name = path if sys.argv[0].endswith(".py") else sys.argv[0]
        os.execv(path, [name, *sys.argv[1:]])
    except (ProgramError, OSError) as error:
        print(f"martlet: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
