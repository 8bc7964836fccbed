"""An import whose messages nobody reads keeps no other writer waiting."""

import json
import os
import pty
import select
import subprocess
import termios
from contextlib import contextmanager

import pytest

from harness import PATIENCE_S, query, wait_for

PAGE = "https://example.com/page"
# Their messages fill a pipe many times.
ROWS = 3000


@contextmanager
def importing(shorty, text, *flags, **streams):
    file = shorty.home / "links.csv"
    file.write_text(text)
    with shorty.start("import", file, *flags, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until_readable(stream):
    assert select.select([stream], [], [], PATIENCE_S)[0]


def stored(shorty):
    return query(shorty.db, "SELECT count(*) FROM links")[0][0]


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_unread_warnings(shorty, flags):
    shorty.create(PAGE)
    rows = "key,url,password\n" + "".join(f"k{i},{PAGE},secret\n" for i in range(ROWS))
    with importing(shorty, rows, *flags, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        wait_until_readable(process.stderr)
        wait_for(lambda: stored(shorty) > 1, "a commit")
        shorty.create(PAGE)
        assert process.poll() is None
        summary, warnings = process.communicate(timeout=PATIENCE_S)
    assert summary.decode() == f"{ROWS} imported, 0 unchanged, 0 rejected\n"
    assert [line.split(": ")[2] for line in warnings.decode().splitlines()] == [
        f"line {i + 2}" for i in range(ROWS)]


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_unread_rejections(shorty, flags):
    shorty.create(PAGE, "--alias", "taken")
    rows = "key,url\n" + f"taken,{PAGE}/other\n" * ROWS
    with importing(shorty, rows, "--json", *flags, stdout=subprocess.PIPE,
                   stderr=subprocess.DEVNULL) as process:
        wait_until_readable(process.stdout)
        shorty.create(PAGE)
        assert process.poll() is None
        *errors, summary = map(json.loads, process.communicate(timeout=PATIENCE_S)[0].splitlines())
    assert (process.returncode, summary["rejected"]) == (3, ROWS)
    assert [(error["line"], error["code"]) for error in errors] == [
        (i + 2, "conflict") for i in range(ROWS)]
    assert "'taken' is taken" in errors[-1]["detail"]


def test_a_terminal_that_is_paused_under_the_progress_bar(shorty):
    count = 17_000
    shorty.create(PAGE)
    rows = "key,url\n" + "".join(f"k{i},{PAGE}\n" for i in range(count))
    ours, theirs = pty.openpty()
    with importing(shorty, rows, "--strict", stdout=subprocess.DEVNULL, stderr=theirs) as process:
        # The bar is wiped when the file has been checked and the writing starts.
        screen = b""
        while b"\r\x1b[K" not in screen:
            wait_until_readable(ours)
            screen += os.read(ours, 4096)
        termios.tcflow(theirs, termios.TCOOFF)
        wait_for(lambda: stored(shorty) == count + 1, "the commit")
        termios.tcflow(theirs, termios.TCOON)
        assert process.wait(PATIENCE_S) == 0
    os.close(ours)
    os.close(theirs)
