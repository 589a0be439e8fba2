"""The life of the program behind a Mart."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import martlet
from interrupts import ENDLESS_SQL, soon
from martlet import Mart


@pytest.fixture
def mart(folder):
    with Mart(folder, tenant=1) as opened:
        yield opened


def echo(mart, number):
    return mart.query(f"SELECT {number}").rows[0][0]


def runs(pid):
    return Path(f"/proc/{pid}").exists()


def python(*arguments):
    variables = {**os.environ, "PYTHONPATH": str(Path(martlet.__file__).parent.parent)}
    command = [sys.executable, "-X", "dev", *arguments]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


def test_threads_share_one_process_and_get_their_own_replies(mart):
    pid = mart.pid
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda number: echo(mart, number), range(200))) == list(range(200))
    assert mart.pid == pid


def test_a_forked_process_starts_its_own_program(mart):
    def in_child():
        assert echo(mart, 1) == 1 and mart.pid != pid
        mart.close()

    pid = mart.pid
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()
    assert (child.exitcode, echo(mart, 2), mart.pid) == (0, 2, pid)


def test_a_pickled_mart_keeps_its_caller_and_its_file(folder, monkeypatch):
    monkeypatch.chdir(folder)
    with Mart(tenant=2) as mart:
        saved = pickle.dumps(mart)
    monkeypatch.chdir("/")
    with pickle.loads(saved) as copy:
        assert copy.query("SELECT item FROM sales").rows == [("bun",)]


def test_a_program_that_died_between_calls_is_started_again(mart):
    os.kill(mart.pid, signal.SIGKILL)
    os.waitid(os.P_PID, mart.pid, os.WEXITED | os.WNOWAIT)
    assert echo(mart, 1) == 1


def test_a_program_that_dies_in_a_call_fails_that_call_alone(mart):
    with soon(lambda *_: os.kill(mart.pid, signal.SIGKILL)), pytest.raises(martlet.ProgramError, match="signal 9"):
        mart.query(ENDLESS_SQL)
    assert echo(mart, 1) == 1


def test_ctrl_c_cancels_the_query(mart):
    pid = mart.pid
    with pytest.raises(KeyboardInterrupt), soon():
        mart.query(ENDLESS_SQL)
    assert not runs(pid)
    assert echo(mart, 1) == 1


def test_a_limit_has_its_own_error(folder, tmp_path):
    (tmp_path / "mart.yaml").write_text((folder / "mart.yaml").read_text().replace("seconds: 30", "seconds: 0.05"))
    with Mart(tmp_path, source=folder / "sales.csv", tenant=1) as mart, pytest.raises(martlet.LimitReached):
        mart.query(ENDLESS_SQL)


def test_closing_or_dropping_it_ends_the_program(folder):
    with Mart(folder) as mart:
        pid = mart.pid
    assert not runs(pid)
    with pytest.raises(martlet.ProgramError, match="closed"):
        echo(mart, 1)
    pid = Mart(folder).pid
    assert not runs(pid)


def test_exit_ends_the_program_quietly(folder):
    done = python("-c", "import martlet, sys; mart = martlet.Mart(sys.argv[1]); print(mart.pid)", folder)
    assert done.stderr == "" and not runs(int(done.stdout))


def test_the_module_becomes_the_program(folder):
    assert martlet.__version__ in python("-m", "martlet", "--version").stdout
    assert python("-m", "martlet", "check", "--mart", folder, "DROP TABLE sales").returncode == 1


def test_a_missing_program_is_named(folder, monkeypatch):
    monkeypatch.setenv("MARTLET_PROGRAM", str(folder / "nothing"))
    with pytest.raises(martlet.ProgramError, match="MARTLET_PROGRAM"):
        Mart(folder)
