"""The README's first two commands, in a fresh clone whose path has a space."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT


def git(*args, **options):
    return subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.com",
                           "-c", "commit.gpgsign=false", *args], check=True, **options)


def test_a_clone_runs_both_commands(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("ccache"):
        pytest.skip("this needs a Git checkout, and ccache to be quick")
    # The working tree, so that the test sees what is about to be committed.
    origin, clone = tmp_path / "origin.git", tmp_path / "my projects/shorty"
    git("init", "-q", "--bare", origin)
    for step in (["add", "-A"], ["commit", "-qm", "Snapshot"]):
        git("--git-dir", origin, "--work-tree", ROOT, *step, cwd=ROOT)
    git("clone", "-q", origin.as_uri(), clone)

    # With the flags of tests/run, every object is in the compiler cache already.
    (tmp_path / "flags.cmake").write_text('set(SHORTY_WERROR ON CACHE BOOL "")')
    env = {name: value for name, value in os.environ.items() if not name.startswith("SHORTY_")}
    env |= {"CMAKE_TOOLCHAIN_FILE": str(tmp_path / "flags.cmake"), "SHORTY_CONFIG": os.devnull,
            "XDG_DATA_HOME": str(tmp_path / "data"), "npm_config_prefer_offline": "true"}
    # Python sets this where there is no locale, and ccache would take it for another build.
    if b"LC_CTYPE=" not in Path("/proc/self/environ").read_bytes():
        env.pop("LC_CTYPE", None)

    def run(command):
        return subprocess.run(command, shell=True, cwd=clone, env=env, check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    block = re.search(r"```sh\n(.*?)```", (clone / "README.md").read_text(), re.S)[1]
    create, test = [line.partition("#")[0] for line in block.splitlines()]
    assert re.fullmatch(r"http://localhost:8080/\w{8}\n", run(create))
    assert "0 tests failed out of 3" in run(
        test + r"-R '^(e2e\.completion|browser\.ids|package\.daily_backup)$'")
    assert git("status", "--porcelain", cwd=clone, capture_output=True).stdout == b""
