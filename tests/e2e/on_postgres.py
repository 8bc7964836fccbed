"""Fixtures that put the `shorty` of a test file on PostgreSQL. Import them all."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from harness import Server, Shorty
from services import Postgres, program

# PostgreSQL finishes an index that it builds beside writers only once all older snapshots are gone.
TAKE_A_SNAPSHOT = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1"

__all__ = ["postgres", "database", "shorty", "server"]


def node(home, database, **env):
    instance = Shorty(home, SHORTY_DB=database.url, SHORTY_DRAIN="0", **env)
    instance.db = database
    return instance


def serve_as_admin(shorty, *args, **options):
    """There is no local mode here, so every request carries a token in its place."""
    if "local" not in shorty.tokens:
        shorty.tokens["local"] = shorty.token("local", "--admin")
    running = Server(shorty, "--rate-limit", "0", *args, **options)
    running.usual_token = shorty.tokens["local"]
    return running


def lookups(server):
    """How many each source has answered."""
    found = re.findall(r'shorty_lookups_total\{source="(\w+)"\} (\d+)', server.get("/metrics").text)
    return {source: int(count) for source, count in found}


@contextmanager
def holding(database, statement):
    """Another client's open transaction."""
    with subprocess.Popen([program("psql"), "-XAtq", database.url], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as client:
        print(f"BEGIN; {statement};\n\\echo held", file=client.stdin, flush=True)
        assert "held\n" in iter(client.stdout.readline, "")
        yield


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def shorty(tmp_path, database):
    instance = node(tmp_path / "home", database)
    yield instance
    instance.stop_servers()


@pytest.fixture
def server(shorty):
    return serve_as_admin(shorty)
