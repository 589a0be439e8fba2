"""The client of a running server gives what the local one does."""

import subprocess
from decimal import Decimal

import pytest

import martlet


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    flags = ["--mart", str(folder), "--store", str(tmp_path_factory.mktemp("store") / "store")]
    token = subprocess.check_output([martlet.program_path(), "token", "add", "--tenant", "1", *flags], text=True)
    with subprocess.Popen([martlet.program_path(), "serve", "--port", "0", *flags], stdout=subprocess.PIPE) as process:
        yield process.stdout.readline().decode().strip(), token
        process.terminate()


def test_it_asks_follows_up_and_keeps_every_digit(server, folder):
    with martlet.connect(*server) as remote, martlet.Mart(folder, tenant=1) as local:
        first = remote.ask("revenue")
        answer = remote.ask("last month", after=first)
        assert (first.outcome, answer.rows) == ("clarify", [(Decimal("12345678901234568.09"),)])
        assert remote.ask(form=answer.form).rows == answer.rows
        assert (
            remote.query("SELECT * FROM sales ORDER BY id").rows == local.query("SELECT * FROM sales ORDER BY id").rows
        )
        assert (remote.name, remote.docs()) == (local.name, local.docs())


def test_its_errors_are_the_packages_own(server):
    with pytest.raises(martlet.Refused, match="unknown, revoked or expired"):
        martlet.connect(server[0], "mlt_wrong")
    with pytest.raises(martlet.BadInput, match="http://"):
        martlet.connect("localhost:8080")
    remote = martlet.connect(*server)
    with pytest.raises(martlet.Refused):
        remote.query("DROP TABLE sales")
    with pytest.raises(martlet.QueryFailed):
        remote.query("SELECT CAST(item AS INTEGER) FROM sales")
    assert not remote.check("SELECT nothing FROM sales").allowed
