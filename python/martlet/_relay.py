"""The `cmd:` engine that stands in for a Python callable. It hands each line to the process that holds the callable."""

import os
import socket
import sys

if __name__ == "__main__":
    for request in sys.stdin.buffer:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(os.environ["MARTLET_RELAY"])
            connection.sendall(request)
            with connection.makefile("rb") as replies:
                sys.stdout.buffer.write(replies.readline())
            sys.stdout.buffer.flush()
