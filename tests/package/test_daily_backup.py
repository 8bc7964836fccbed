"""The script behind the backup timer."""

import subprocess
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Shorty

OLD = [f"shorty-2020-01-0{day}.db" for day in range(1, 6)]


@pytest.fixture
def shorty(tmp_path):
    instance = Shorty(tmp_path / "home")
    instance.env["PATH"] = f"{Path(BINARY).parent}:{instance.env['PATH']}"
    return instance


@pytest.fixture
def folder(tmp_path):
    """With five old backups."""
    path = tmp_path / "daily backups"
    path.mkdir()
    for name in OLD:
        (path / name).touch()
    return path


def back_up(shorty, folder, keep="3", **env):
    return subprocess.run([ROOT / "packaging/debian/daily-backup", folder, keep], text=True,
                          env={**shorty.env, **env}, capture_output=True)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_it_keeps_the_newest_and_the_admins_own_files(shorty, folder):
    key = shorty.create("https://example.com/")
    for name in ("shorty-mine.db", f"{OLD[0]}.partial-abcdef"):
        (folder / name).touch()
    for _ in range(2):
        assert back_up(shorty, folder).returncode == 0
        *old, today, mine = names(folder)
        assert (old, mine) == (OLD[-2:], "shorty-mine.db")
    assert shorty.ok("--db", folder / today, "resolve", key) == "https://example.com/"


def test_todays_survives_backups_from_a_clock_that_was_ahead(shorty, tmp_path):
    shorty.create()
    (tmp_path / "b").mkdir()
    (tmp_path / "b/shorty-2999-01-01.db").touch()
    assert back_up(shorty, tmp_path / "b", "1").returncode == 0
    (left,) = names(tmp_path / "b")
    assert shorty.json("--db", tmp_path / "b" / left, "check")["links"] == 1


def test_a_lost_or_damaged_database_fails_and_removes_nothing(shorty, folder):
    assert back_up(shorty, folder).returncode == 1
    shorty.db.parent.mkdir(parents=True)
    shorty.db.write_text("not a database" * 100)
    assert back_up(shorty, folder).returncode == 1
    assert names(folder) == OLD


def test_no_database_yet_is_no_failure(shorty, tmp_path):
    result = back_up(shorty, tmp_path)
    assert result.returncode == 0 and "nothing to back up yet" in result.stderr


def test_postgresql_is_left_to_pg_dump(shorty, folder, tmp_path):
    result = back_up(shorty, folder, SHORTY_DB=f"postgresql:///shorty?host={tmp_path}")
    if "without libpq" in result.stderr:
        pytest.skip("this build has no PostgreSQL")
    assert result.returncode == 0 and "nothing was backed up" in result.stderr
    assert names(folder) == OLD


def test_a_failure_that_mentions_pg_dump_is_still_a_failure(shorty, tmp_path):
    shorty.create()
    assert back_up(shorty, tmp_path / "no pg_dump folder").returncode == 1


@pytest.mark.parametrize("keep", ["0", "", "x", "-1"])
def test_a_bad_number_removes_nothing(shorty, folder, keep):
    shorty.create()
    assert back_up(shorty, folder, keep).returncode == 2
    assert names(folder) == OLD
