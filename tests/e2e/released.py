"""The last release's own program, for tests of upgrading from it."""

import os
import subprocess

import pytest

from harness import ROOT, Shorty

RELEASE = "7b2989700a3dcf4727c544c054a74fca294c95df"


def released_binary():
    if binary := os.environ.get("SHORTY_RELEASED_BINARY"):
        return binary
    if subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=ROOT).returncode != 0:
        pytest.skip("this needs a Git checkout with the release in its history")
    return subprocess.run([ROOT / "tests/build-release", "--unoptimised"], check=True, text=True,
                          stdout=subprocess.PIPE).stdout.strip()


def as_released(shorty):
    """The release, on the same database and home folder."""
    old = Shorty(shorty.home, **shorty.env, SHORTY_CONFIG=os.devnull)
    old.binary, old.db, old.servers = released_binary(), shorty.db, shorty.servers
    return old
