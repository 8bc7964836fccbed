import subprocess

import pytest

from harness import Shorty


@pytest.fixture
def shorty(tmp_path):
    instance = Shorty(tmp_path / "home")
    yield instance
    instance.stop_servers()


@pytest.fixture
def server(shorty):
    return shorty.serve()


@pytest.fixture(params=["database", "server"])
def cli(request, shorty, tmp_path):
    """The CLI on a database, then as an admin through a server; both must behave alike."""
    if request.param == "database":
        yield shorty
        return
    token = shorty.token("tester", "--admin")
    running = shorty.serve("--base-url", "http://localhost:8080", "--rate-limit", "0")
    remote = Shorty(tmp_path / "client", SHORTY_SERVER=running.url, SHORTY_TOKEN=token)
    yield remote
    assert not remote.db.exists()


@pytest.fixture
def small_disk(tmp_path):
    """A real file system of 6 MiB."""
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", folder]).returncode != 0:
        pytest.skip("this user may not mount a file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
