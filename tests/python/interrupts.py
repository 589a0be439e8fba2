"""A query that does not end, and a way to do something while it runs."""

import contextlib
import signal

ENDLESS_SQL = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@contextlib.contextmanager
def soon(handler=signal.default_int_handler):
    """Runs a signal handler in this thread a moment from now; by default, that of Ctrl-C."""
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
