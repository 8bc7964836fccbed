"""The database file under contention and faults."""

import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import fill_disk, query, wait_for

URL = "https://example.com/"


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_only_a_write_creates_the_database_and_for_its_owner_alone(shorty):
    assert shorty.ok("list") == shorty.ok("user", "list") == shorty.ok("token", "list") == ""
    for args in [("resolve", "a"), ("show", "a"), ("delete", "a"), ("edit", "a", "--disable"),
                 ("token", "create", "a")]:
        shorty.fails(1, *args)
    shorty.fails(2, "create", "nonsense")
    assert list(shorty.home.iterdir()) == []
    assert str(shorty.db) in shorty.run("create", URL).stderr
    assert stat.S_IMODE(shorty.db.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", [":memory:", "file:a.db?mode=memory", "a b/100%#.db"])
def test_any_name_is_a_file(shorty, name):
    key = shorty.create(URL, "--db", name)
    assert shorty.ok("resolve", key, "--db", name) == URL
    assert (shorty.home / name).is_file()


def test_parallel_creates_of_one_alias_give_one_success(shorty):
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(
            lambda n: shorty.run("create", f"{URL}{n}", "--alias", "one"), range(20)))
    codes = [result.returncode for result in results]
    assert sorted(codes) == [0] + [3] * 19
    assert shorty.ok("resolve", "one") == f"{URL}{codes.index(0)}"


def test_parallel_writers_all_succeed(shorty):
    with ThreadPoolExecutor(12) as pool:
        batches = pool.map(lambda n: shorty.lines("create", "-", stdin=f"{URL}{n}\n" * 200),
                           range(12))
        reused = pool.map(lambda _: shorty.create(URL, "--reuse"), range(12))
        assert len({short for batch in batches for short in batch}) == 2400
        assert len(set(reused)) == 1
    assert len({link["id"] for link in shorty.json_lines("list")}) == 2401


def test_a_single_create_takes_one_counter_value(shorty):
    shorty.create()
    query(shorty.db, "UPDATE counters SET taken = 1000000000")
    shorty.create()
    assert query(shorty.db, "SELECT taken FROM counters WHERE name = 'keys'") == [(1_000_000_001,)]


def test_a_key_that_an_alias_holds_is_skipped(shorty):
    shorty.create()
    query(shorty.db, "UPDATE counters SET taken = 1000000000")
    key = shorty.create()
    shorty.ok("delete", key)
    shorty.create("https://example.org/", "--alias", key)
    query(shorty.db, "UPDATE counters SET taken = 1000000000")
    assert shorty.ok("resolve", shorty.create(URL)) == URL
    assert shorty.ok("resolve", key) == "https://example.org/"


def make_foreign(shorty, journal):
    with closing(sqlite3.connect(shorty.db)) as other:
        other.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE links (url)")


def make_newer(shorty):
    shorty.create()
    query(shorty.db, "PRAGMA user_version = 99")


@pytest.mark.parametrize("prepare, cause", [
    (lambda shorty: shorty.db.write_text("x"), "not a shorty database"),
    (lambda shorty: shorty.db.write_text("notes\n" * 1000), "not a shorty database"),
    (lambda shorty: make_foreign(shorty, "DELETE"), "not a shorty database"),
    (lambda shorty: make_foreign(shorty, "WAL"), "not a shorty database"),
    (make_newer, "newer shorty"),
])
def test_an_unusable_file_is_named_and_left_untouched(shorty, prepare, cause):
    shorty.db.parent.mkdir(parents=True)
    prepare(shorty)
    before = snapshot(shorty.db.parent)
    for args in [("create", URL), ("list",), ("gen-id",), ("serve", "--listen", "127.0.0.1:0")]:
        assert cause in shorty.fails(5, *args)
    assert snapshot(shorty.db.parent) == before


def test_a_folder_and_a_damaged_file_are_named(shorty):
    assert "folder" in shorty.fails(5, "list", "--db", ".")
    shorty.create()
    content = shorty.db.read_bytes()
    shorty.db.write_bytes(content[:len(content) // 2])
    assert "damaged" in shorty.fails(5, "list")


def test_a_read_only_file_still_resolves_and_redirects(shorty):
    key = shorty.create(URL)
    shorty.db.chmod(0o400)
    before = snapshot(shorty.db.parent)
    for args in [("create", URL), ("delete", key), ("gen-id",)]:
        assert "read-only" in shorty.fails(5, *args)
    assert shorty.ok("resolve", key) == URL
    server = shorty.serve()
    assert server.get(f"/{key}").location == URL
    assert "read-only" in server.post("/create", {"longURL": URL}).json["detail"]
    assert server.stop() == 0
    assert snapshot(shorty.db.parent) == before


def test_a_server_follows_a_file_that_becomes_writable(shorty):
    old = shorty.create(URL)
    shorty.db.chmod(0o400)
    server = shorty.serve()
    assert server.get(f"/{old}").status == 302
    shorty.db.chmod(0o600)
    new = server.post("/create", {"longURL": URL}).json["key"]
    assert server.get(f"/{new}").status == 302
    shorty.ok("delete", old)
    wait_for(lambda: server.get(f"/{old}").status == 404, "the delete")
    shorty.token("dana")
    assert server.get("/metrics").status == 401


def test_a_full_disk_is_named_and_loses_nothing(shorty, small_disk):
    shorty.env["SHORTY_DB"] = str(small_disk / "shorty.db")
    stream = shorty.run("create", "-", stdin=f"{URL}{'x' * 2000}\n" * 5000)
    stored = stream.stdout.split()
    assert stream.returncode == 5 and 0 < len(stored) < 5000
    assert "the disk is full" in stream.stderr
    assert len(shorty.lines("resolve", "-", stdin="\n".join(stored))) == len(stored)
    assert query(small_disk / "shorty.db", "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_still_resolves_and_lets_a_server_start(small_disk, shorty):
    shorty.env["SHORTY_DB"] = str(small_disk / "shorty.db")
    key = shorty.create(URL)
    filler = fill_disk(small_disk)
    assert "the disk is full" in shorty.fails(5, "create", URL)
    assert "the disk is full" in shorty.fails(5, "create", URL, "--db", small_disk / "new.db")
    assert shorty.ok("resolve", key) == URL
    server = shorty.serve()
    assert server.get(f"/{key}").location == URL
    filler.unlink()
    assert server.post("/create", {"longURL": URL}).status == 200
    assert len(shorty.lines("list")) == 2


def test_a_server_started_on_a_full_disk_answers_many_at_once(small_disk, shorty):
    shorty.env["SHORTY_DB"] = str(small_disk / "shorty.db")
    key = shorty.create(URL)
    filler = fill_disk(small_disk)
    server = shorty.serve("--cache-mb", "0", "--threads", "4")

    def use(n):
        if n % 50 == 0:
            assert shorty.json("backup", f"copy-{n}.db")["links"] == 1
            assert "the disk is full" in server.post("/create", {"longURL": URL}).json["detail"]
        assert server.get(f"/{key}").location == URL
        assert server.get("/healthz").status == 200

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(use, range(200)))
    assert "another process" not in server.log()
    filler.unlink()
    assert server.post("/create", {"longURL": URL}).status == 200
