"""The database's files are deleted, moved, replaced or truncated while in use."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import PATIENCE_S, query, wait_for

URL = "https://example.com/"


def replace(file):
    shutil.copy(file, f"{file}.new")
    os.rename(f"{file}.new", file)


FAULTS = {
    "deleted": os.unlink,
    "moved": lambda file: os.rename(file, f"{file}.moved"),
    "replaced": replace,
    "truncated": lambda file: os.truncate(file, 0),
    "halved": lambda file: os.truncate(file, os.path.getsize(file) // 2),
}
every_loss = pytest.mark.parametrize("suffix, fault", [
    (suffix, fault) for suffix in ("", "-wal", "-shm") for fault in FAULTS])


def names_the_loss(text, shorty, suffix, fault):
    word = "truncated" if fault == "halved" else fault
    return any(f"{shorty.db.name}{suffix}' was" in line and word in line
               for line in text.splitlines())


def create(server):
    return server.post("/create", {"longURL": URL})


def keys_in(shorty, *args):
    return {link["key"] for link in shorty.json_lines("list", *args)}


@every_loss
def test_a_server_acknowledges_no_write_and_says_why(shorty, suffix, fault):
    shorty.create()
    server = shorty.serve()
    assert create(server).status == 200
    FAULTS[fault](f"{shorty.db}{suffix}")
    try:
        assert [create(server).status for _ in range(3)] == [503] * 3
        assert server.get("/readyz").status == 503
        assert server.get("/healthz").status == 200
    except ConnectionError:
        # A thread read the mapped index before any had looked at the file.
        assert suffix == "-shm" and fault in ("truncated", "halved")
        assert server.process.wait(PATIENCE_S) == 5
    wait_for(lambda: names_the_loss(server.log(), shorty, suffix, fault), "the loss in the log")


@every_loss
def test_a_bulk_create_acknowledges_no_more(shorty, suffix, fault):
    shorty.create()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with shorty.start("create", "-", text=True, **pipes) as bulk:
        print(URL, file=bulk.stdin, flush=True)
        assert bulk.stdout.readline()
        FAULTS[fault](f"{shorty.db}{suffix}")
        out, err = bulk.communicate(f"{URL}\n" * 10, timeout=PATIENCE_S)
    assert (bulk.returncode, out.strip()) == (5, "")
    assert names_the_loss(err, shorty, suffix, fault), err


@pytest.mark.parametrize("suffix, fault", [("", "deleted"), ("-wal", "truncated")])
def test_an_import_fails(shorty, suffix, fault):
    shorty.create()
    log = Path(f"{shorty.db}-wal")
    rows = "".join(f"k{n},{URL}{'x' * 25_000}\n" for n in range(1600))
    (shorty.home / "links.csv").write_text("key,url\n" + rows)
    with shorty.start("import", "links.csv", text=True, stderr=subprocess.PIPE) as importer:
        wait_for(lambda: log.exists() and log.stat().st_size > 100_000, "the first rows")
        FAULTS[fault](f"{shorty.db}{suffix}")
        _, err = importer.communicate(timeout=PATIENCE_S)
    assert importer.returncode == 5 and names_the_loss(err, shorty, suffix, fault), err


@pytest.mark.parametrize("suffixes", [["-wal"], ["-shm"], ["-wal", "-shm"]])
def test_links_outlive_their_deleted_log_and_no_second_log_is_begun(shorty, suffixes):
    server = shorty.serve()
    keys = {create(server).json["key"] for _ in range(5)}
    for suffix in suffixes:
        os.unlink(f"{shorty.db}{suffix}")
    assert "stop it first" in shorty.fails(5, "create", URL)
    assert create(server).status == 503
    server.stop(signal.SIGKILL)
    assert keys_in(shorty) == keys
    shorty.ok("check")


def test_a_moved_file_gets_the_links_of_its_log(shorty):
    server = shorty.serve()
    keys = {create(server).json["key"] for _ in range(5)}
    shorty.db.rename(shorty.home / "moved.db")
    assert server.stop() == 0
    assert keys_in(shorty, "--db", "moved.db") == keys


@pytest.mark.parametrize("put", [os.rename, shutil.copyfile])
def test_a_backup_put_in_its_place_is_not_mixed_with_the_old_log(shorty, put):
    kept = shorty.create()
    shorty.ok("backup", "copy.db")
    content = (shorty.home / "copy.db").read_bytes()
    server = shorty.serve()
    assert create(server).status == 200
    put(shorty.home / "copy.db", shorty.db)
    server.log_with(".orphaned-")
    assert server.stop() == 0
    assert shorty.db.read_bytes() == content and keys_in(shorty) == {kept}


def test_closing_leaves_new_files_alone(shorty, tmp_path):
    old = shorty.serve()
    assert create(old).status == 200
    shorty.db.parent.rename(tmp_path / "away")
    new = shorty.serve()
    key = create(new).json["key"]
    new.stop(signal.SIGKILL)
    before = {file: file.read_bytes() for file in shorty.db.parent.iterdir()}
    assert old.stop() == 0
    assert {file: file.read_bytes() for file in shorty.db.parent.iterdir()} == before
    assert keys_in(shorty) == {key}


def test_an_index_truncated_under_readers_is_explained_and_loses_nothing(shorty):
    server = shorty.serve()
    key = create(server).json["key"]
    os.truncate(f"{shorty.db}-shm", 0)
    try:
        assert server.get("/missing").status == 503
        # Another thread may have been about to read the index.
        assert server.stop() in (0, 5)
    except ConnectionError:
        assert server.process.wait(PATIENCE_S) == 5
    wait_for(lambda: names_the_loss(server.log(), shorty, "-shm", "truncated"), "the log")
    assert keys_in(shorty) == {key}


def test_a_file_cut_under_lookups_gives_no_wrong_answer_and_is_explained(shorty):
    keys = [link["key"] for link in shorty.json_lines("create", "-", stdin=f"{URL}\n" * 3000)]
    server = shorty.serve("--cache-mb", "0")
    assert server.get("/" + keys[0]).location == URL
    FAULTS["halved"](shorty.db)
    try:
        replies = [server.get("/" + key) for key in keys[::-10]]
        assert {(reply.status, reply.location) for reply in replies} <= {(302, URL), (503, None)}
        assert server.get("/readyz").status == 503
    except ConnectionError:
        # A lookup read the mapped file before any thread had looked at its size.
        assert server.process.wait(PATIENCE_S) == 5
    wait_for(lambda: "was truncated" in server.log(), "the loss in the log")


def test_files_that_sqlite_itself_shrinks_are_no_loss(shorty):
    shorty.create()
    query(shorty.db, "CREATE TABLE ballast AS SELECT zeroblob(1000000)")
    server = shorty.serve()
    size = shorty.db.stat().st_size
    for sql in ("DROP TABLE ballast", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
        query(shorty.db, sql)
        assert create(server).status == 200
    assert shorty.db.stat().st_size < size and server.get("/readyz").status == 200
