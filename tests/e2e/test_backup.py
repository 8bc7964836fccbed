import shutil
import signal
import subprocess

import pytest

from harness import fill_disk, query, shifted_clock, wait_for

PAGE = "https://example.com/page"


def create_many(shorty, count, **options):
    urls = "".join(f"{PAGE}/{i}\n" for i in range(count))
    return {url.rpartition("/")[2] for url in shorty.lines("create", "-", stdin=urls, **options)}


def restore(shorty, backup):
    """The steps of shorty-migrate(7)."""
    for file in shorty.db.parent.glob("shorty.db*"):
        file.unlink()
    shutil.copy(shorty.home / backup, shorty.db)
    shorty.ok("check")


def test_a_backup_of_a_busy_database_is_whole_and_stands_alone(shorty):
    key = shorty.create(PAGE)
    folder = shorty.home / "backups"
    folder.mkdir()
    with subprocess.Popen(["yes", PAGE], stdout=subprocess.PIPE) as urls, shorty.start(
            "create", "-", "--tag", "t", stdin=urls.stdout, stdout=subprocess.DEVNULL) as writer:
        try:
            wait_for(lambda: query(shorty.db, "SELECT count(*) > 1 FROM links")[0][0], "a write")
            summary = shorty.json("backup", folder / "copy.db")
        finally:
            writer.kill()
            urls.kill()
    copy = folder / "copy.db"
    content = copy.read_bytes()
    assert (len(content), copy.stat().st_mode & 0o777) == (summary["bytes"], 0o600)
    assert shorty.json("--db", copy, "check") == {
        "ok": True, "links": summary["links"], "problems": []}
    assert shorty.ok("--db", copy, "resolve", key) == PAGE
    assert query(copy, "PRAGMA journal_mode") == [("delete",)]
    assert list(folder.iterdir()) == [copy] and copy.read_bytes() == content


def test_a_backup_replaces_only_a_backup(shorty):
    assert "no database" in shorty.fails(5, "backup", "copy.db")
    shorty.create()
    shorty.ok("backup", "copy.db")
    shorty.create()
    assert shorty.json("backup", "copy.db")["links"] == 2
    shorty.ok("--db", "live.db", "create", PAGE)
    (shorty.home / "notes").write_text("mine")
    for name in ("live.db", "notes"):
        assert "not a backup" in shorty.fails(3, "backup", name)
    assert (shorty.home / "notes").read_text() == "mine"
    (shorty.home / "gone.db-wal").write_text("stale")
    assert "gone.db-wal" in shorty.fails(3, "backup", "gone.db")
    assert "the database itself" in shorty.fails(2, "backup", shorty.db)
    assert "folder" in shorty.fails(2, "backup", ".")
    assert "No such file" in shorty.fails(5, "backup", "missing/copy.db")
    assert "--db" in shorty.fails(2, "--server", "http://localhost:1", "backup", "copy.db")


def test_a_full_disk_leaves_the_earlier_backup_and_nothing_else(shorty, small_disk):
    shorty.create()
    copy = small_disk / "copy.db"
    shorty.ok("backup", copy)
    shorty.ok("create", "-", stdin=f"{PAGE}/{'x' * 30_000}\n" * 250)
    assert "disk is full" in shorty.fails(5, "backup", copy)
    assert list(small_disk.iterdir()) == [copy]
    assert shorty.json("--db", copy, "check")["links"] == 1


@pytest.mark.parametrize("crashed", [False, True])
def test_a_full_disk_can_be_backed_up_to_one_with_room(small_disk, shorty, crashed):
    shorty.env["SHORTY_DB"] = str(small_disk / "shorty.db")
    server = shorty.serve()
    key = server.post("/create", {"longURL": PAGE}).json["key"]
    server.stop(signal.SIGKILL if crashed else signal.SIGTERM)
    (small_disk / "shorty.db-shm").unlink(missing_ok=True)
    fill_disk(small_disk)
    assert shorty.json("backup", "copy.db")["links"] == shorty.json("check")["links"] == 1
    assert shorty.ok("--db", "copy.db", "resolve", key) == PAGE


def test_check_names_the_engine_without_making_a_database(shorty):
    assert shorty.ok("check", "--engine") == "none" and not shorty.db.exists()
    shorty.create()
    assert shorty.ok("check", "--engine") == "sqlite"
    assert shorty.json("check", "--engine") == {"engine": "sqlite"}


def test_check_names_postgresql_without_connecting(shorty, tmp_path):
    result = shorty.run("check", "--engine", "--db", f"postgresql://me:secret@/db?host={tmp_path}")
    if "without libpq" in result.stderr:
        pytest.skip("this build has no PostgreSQL")
    assert (result.returncode, result.stdout, result.stderr) == (0, "postgresql\n", "")


def test_a_restore_rewinds_tickets_and_revocations_but_not_keys(shorty):
    token = shorty.token("dana")
    kept = shorty.create()
    shorty.ok("backup", "copy.db")
    lost = create_many(shorty, 20)
    ticket = shorty.ok("gen-id", "--scheme", "ticket")
    shorty.ok("token", "revoke", shorty.json("token", "list")["id"])

    restore(shorty, "copy.db")
    assert [link["key"] for link in shorty.json_lines("list")] == [kept]
    assert not lost & create_many(shorty, 2000)
    assert shorty.ok("gen-id", "--scheme", "ticket") == ticket
    assert shorty.serve().get("/api/v1/links", token=token).status == 200


def test_a_restore_right_after_a_bulk_run_repeats_no_key(shorty):
    shorty.create()
    shorty.ok("backup", "copy.db")
    shutil.copy(shorty.db, shorty.home / "plain.db")
    # Far more keys than the floor rises by meanwhile, without the time that links would take.
    query(shorty.db, "UPDATE counters SET taken = taken + 6000000 WHERE name = 'keys'")
    shorty.create()
    ((issued,),) = query(shorty.db, "SELECT taken FROM counters WHERE name = 'keys'")

    def counter_after_restoring(file, wait):
        restore(shorty, file)
        shorty.create(env=shifted_clock(wait))
        return query(shorty.db, "SELECT taken FROM counters WHERE name = 'keys'")[0][0]

    assert counter_after_restoring("copy.db", "+0") > issued
    # A copy that shorty did not make needs a second for each 10,000 keys.
    assert counter_after_restoring("plain.db", "+600") > issued


@pytest.mark.parametrize("damage, problem", [
    ("DELETE FROM redirects WHERE key = 'docs'", "'docs' cannot be reached by its key"),
    ("UPDATE redirects SET stem = 1", "'docs' cannot be reached by its key"),
    ("UPDATE redirects SET record = record || 'x'", "differs from the redirect"),
    ("UPDATE links SET domain_id = 5", "the domain of the link 'docs' is missing"),
    ("UPDATE events SET revision = 2", "a revision that is missing"),
    ("INSERT INTO redirects SELECT 1, 0, 0, 'x', id, 1, 0, '' FROM links",
     "'x' leads to a link that does not"),
    ("DELETE FROM links", "'docs' leads to no link"),
    ("DELETE FROM link_tags", "cannot be found by its tag 'team'"),
    ("UPDATE links SET tags = NULL", "'team' is indexed for a link that does not"),
    ("UPDATE links SET target = 'https://other.example/'", "does not match its checksum"),
    ("UPDATE links SET password_hash = 'x'", "malformed password hash"),
    ("UPDATE links SET redirect_status = 200", "no redirect"),
    ("DELETE FROM users", "the owner of the link 'docs' is missing"),
    ("INSERT INTO visit_totals VALUES (7, 1, 0, 0, 0)", "missing link with the ID '7'"),
    ("DELETE FROM id_state", "the secret that keys are generated with"),
    ("UPDATE target_slices SET last_id = (SELECT id FROM links)", "cannot be found by its target"),
    ("DROP INDEX links_by_user", "the index links_by_user is missing"),
])
def test_check_says_what_is_wrong(shorty, damage, problem):
    shorty.create(PAGE, "--alias", "docs", "--tag", "team")
    query(shorty.db, damage)
    result = shorty.run("check")
    assert result.returncode == 5 and problem in result.stdout and "damaged" in result.stderr


def test_check_finds_damaged_files(shorty):
    assert "no database" in shorty.fails(5, "check")
    create_many(shorty, 500)
    shorty.ok("backup", "good.db")
    good = (shorty.home / "good.db").read_bytes()
    for content, problem in [(good[:len(good) // 2], "cut short"),
                             (good[:-8192] + b"\xff" * 8192, "damaged pages"),
                             (b"text" * 1000, "not a shorty database")]:
        (shorty.home / "bad.db").write_bytes(content)
        result = shorty.run("--db", "bad.db", "check")
        assert result.returncode == 5 and problem in result.stdout + result.stderr
        shorty.fails(5, "--db", "bad.db", "backup", "good.db")
        assert (shorty.home / "good.db").read_bytes() == good
