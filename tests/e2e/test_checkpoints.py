"""No commit can start the log over while a checkpoint runs, which SQLite before 3.51.3 misses.

The locks are bytes of the -shm file, as sqlite.org/walformat.html lists them."""

import re
import sqlite3
import subprocess
from contextlib import closing

from harness import BINARY, wait_for

WRITE, CHECKPOINT, FILE_READER = 120, 121, 123
LOG_READERS = range(124, 128)
LOCK = re.compile(r"fcntl\(\d+<.*?(-shm)?>, F_SETLK, \{l_type=F_(\w+), l_whence=SEEK_SET, "
                  r"l_start=(\d+), l_len=(\d+)\}\) = (-?\d)")
ALL_READERS_OF_THE_FILE = 0x40000002


def traced_import(shorty, megabytes, *strace_options):
    """One commit of that size."""
    rows = "".join(f"k{n},https://example.com/{'x' * 25_000}\n" for n in range(megabytes * 40))
    (shorty.home / "links.csv").write_text("key,url\n" + rows)
    return subprocess.Popen(
        ["strace", "-f", "-y", "-s0", "-o", "trace", "-e", "trace=fcntl,pwrite64,fsync,fdatasync",
         "-P", shorty.db, "-P", f"{shorty.db}-shm", *strace_options,
         BINARY, "import", "--strict", "links.csv"], cwd=shorty.home, env=shorty.env)


def protections(shorty):
    """For each page copied into the file, what has kept the log from starting over since its
    checkpoint first looked at it."""
    held, alone, throughout, denied, found = {}, False, set(), False, []
    for line in (shorty.home / "trace").read_text().splitlines():
        if re.search(r"pwrite64\(\d+<.*\.db>", line):
            found.append("alone" if alone else "none" if not throughout else
                         "write lock" if WRITE in throughout else
                         "reader, without the write lock" if denied else "reader")
        if not (lock := LOCK.search(line)):
            continue
        on_index, kind, start, length, result = lock.groups()
        start, length = int(start), int(length)
        if result != "0":
            denied = denied or (start == WRITE and CHECKPOINT in held)
        elif not on_index:
            if start in (0, ALL_READERS_OF_THE_FILE):
                alone = kind == "WRLCK"
        elif kind == "UNLCK":
            for byte in range(start, start + length):
                held.pop(byte, None)
                throughout.discard(byte)
        else:
            # A checkpoint has read the index by the time that it locks any reader's byte.
            if start == CHECKPOINT:
                throughout, denied, looked = set(), False, False
            elif kind == "WRLCK" and start >= FILE_READER and CHECKPOINT in held and not looked:
                looked = True
                throughout = {byte for byte, how in held.items()
                              if byte == WRITE or (byte in LOG_READERS and how == "RDLCK")}
            held.update(dict.fromkeys(range(start, start + length), kind))
    return set(found)


def test_a_checkpoint_after_a_commit_holds_a_reader(shorty):
    shorty.create()
    assert traced_import(shorty, 20).wait() == 0
    assert protections(shorty) - {"alone"} == {"reader"}


def test_the_checkpoint_of_closing_is_alone(shorty):
    shorty.create()
    assert traced_import(shorty, 1).wait() == 0
    assert protections(shorty) == {"alone"}


def test_a_checkpoint_that_is_denied_the_write_lock_holds_a_reader(shorty):
    shorty.create()
    size = shorty.db.stat().st_size
    with closing(sqlite3.connect(shorty.db, isolation_level=None, timeout=60)) as rival:
        rival.executescript("PRAGMA wal_autocheckpoint = 0; PRAGMA synchronous = OFF")
        # The first checkpoint lingers at its end. The log is so long that a second follows.
        importer = traced_import(shorty, 52, "-e", "inject=fsync,fdatasync:delay_exit=2s:when=1")
        wait_for(lambda: shorty.db.stat().st_size > size, "the first checkpoint")
        rival.executescript("CREATE TABLE more (pages); BEGIN IMMEDIATE")
        wait_for(lambda: rival_was_outwaited(shorty), "the second checkpoint")
        rival.execute("ROLLBACK")
        assert importer.wait() == 0
    assert protections(shorty) == {"reader", "reader, without the write lock"}


def rival_was_outwaited(shorty):
    return (shorty.home / "trace").read_text().count(
        f"F_UNLCK, l_whence=SEEK_SET, l_start={CHECKPOINT}, l_len=1") >= 2
