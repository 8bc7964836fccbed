"""Upgrading from the last release, whose own program writes each database here."""

import os
import re
import shutil
import signal
import subprocess

import pytest

from harness import BROWSER, Shorty, fill_disk, query, wait_for
from on_postgres import TAKE_A_SNAPSHOT, holding, node, postgres  # noqa: F401
from released import as_released
from test_fixtures import assert_says

URL = "https://example.com/"


@pytest.fixture(params=["sqlite", "postgresql"])
def new(request, tmp_path):
    if request.param == "sqlite":
        instance = Shorty(tmp_path / "home")
    else:
        instance = node(tmp_path / "home", request.getfixturevalue("postgres").new_database())
    yield instance
    instance.stop_servers()


def version_of(database):
    on_file = isinstance(database, os.PathLike)
    ((version,),) = query(database,
                          "PRAGMA user_version" if on_file else "SELECT version FROM shorty_schema")
    return version


def import_links(old, count):
    old.ok("import", "-", stdin="key,url\n" + "".join(f"k{n},{URL}{n}\n" for n in range(count)))


def fill(old):
    """Returns an admin's token, and the cookie of a sign-in with it."""
    token = old.token("boss", "--admin")
    old.create(URL + "docs", "--alias", "Docs", "--tag", "a", "--title", "Ünï", "--user", "dana")
    old.ok("edit", old.create(URL + "renamed"), "--alias", "first")
    old.ok("edit", "first", "--alias", "second")
    old.create(URL + "locked", "--alias", "locked", "--password-stdin", stdin="sesame")
    old.ok("delete", old.create(URL + "deleted"))
    server = old.serve()
    for headers in (BROWSER, {**BROWSER, "Referer": "https://news.example/"},
                    {"User-Agent": "Googlebot/2.1"}):
        assert server.get("/Docs", headers=headers).status == 302
    cookie = server.post("/api/v1/session", token=token).headers["Set-Cookie"].partition(";")[0]
    assert server.stop() == 0
    return token, cookie


def test_all_that_the_release_stored_is_there(new):
    old = as_released(new)
    token, cookie = fill(old)
    questions = [["export"], ["user", "list"], ["token", "list"], ["stats", "Docs"], ["check"]]
    answers = [old.json_lines(*question) for question in questions]
    tickets = old.lines("gen-id", "--scheme", "ticket", "-n", "2")
    secret = query(new.db, "SELECT secret FROM id_state")

    assert "upgrad" in new.run("list").stderr
    assert version_of(new.db) == 2
    for question, answer in zip(questions, answers):
        assert_says(new.json_lines(*question), answer)
    assert query(new.db, "SELECT secret FROM id_state") == secret
    assert int(new.ok("gen-id", "--scheme", "ticket")) == int(tickets[-1]) + 1
    server = new.serve()
    assert server.get("/docs").location == URL + "docs"
    assert server.get("/first").location == URL + "renamed"
    assert server.post("/locked", "password=sesame").location == URL + "locked"
    assert server.get("/api/v1/users", token=token).status == 200
    assert server.get("/api/v1/session", headers={"Cookie": cookie}).json["userId"] == "boss"
    new.ok("edit", "Docs", "--url", URL + "edited")
    new.ok("undo", "Docs")
    assert new.ok("resolve", "Docs") == URL + "docs"
    assert new.run("list").stderr == ""
    assert "newer shorty" in old.fails(5, "list")


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_the_exports_of_the_release_import(shorty, tmp_path, form):
    old = as_released(Shorty(tmp_path / "old"))
    fill(old)
    shorty.ok("import", "-", stdin=old.ok("export", "--format", form))
    assert shorty.ok("resolve", "first") == URL + "renamed"
    again = as_released(Shorty(tmp_path / "again"))
    again.ok("import", "-", stdin=old.ok("export", "--format", form))
    assert_says(shorty.json_lines("export"), again.json_lines("export"))


def test_a_released_server_that_still_runs_can_write_nothing(new):
    old = as_released(new)
    token = old.token("boss", "--admin")
    old.create(URL, "--alias", "docs")
    old.create(URL, "--alias", "once", "--max-visits", "5")
    server = old.serve()
    server.usual_token = token
    assert server.request("PATCH", "/api/v1/links/docs", {"title": "Before"}).status == 200
    new.ok("edit", "docs", "--template", URL + "{path}")
    stored = new.ok("export")

    for method, path, body in [("PATCH", "/api/v1/links/docs", {"title": "After"}),
                               ("DELETE", "/api/v1/links/docs", None), ("GET", "/once", None),
                               ("POST", "/create", {"longURL": URL}),
                               ("POST", "/api/v1/users", {"name": "eve"})]:
        assert server.request(method, path, body).status == 503, path
    server.get("/docs", headers=BROWSER)
    server.stop()
    assert new.ok("export") == stored
    assert new.json("check")["ok"]


def test_a_running_server_stops_writing_to_a_newer_schema(new):
    token = new.token("boss", "--admin")
    server = new.serve()
    server.usual_token = token
    key = server.post("/create", {"longURL": URL}).json["key"]
    on_file = isinstance(new.db, os.PathLike)
    query(new.db, "PRAGMA user_version = 3" if on_file else "UPDATE shorty_schema SET version = 3")

    assert server.post("/create", {"longURL": URL}).status == 503
    assert server.request("DELETE", f"/api/v1/links/{key}").status == 503
    assert server.get("/readyz").status == 503
    assert server.get(f"/{key}", headers=BROWSER).location == URL
    server.log_with("from a newer shorty")
    server.stop()
    assert query(new.db, "SELECT count(*) FROM links WHERE deleted_at IS NULL") == [(1,)]
    assert query(new.db, "SELECT count(*) FROM visit_totals") == [(0,)]


def test_a_killed_upgrade_changes_nothing(new):
    old = as_released(new)
    import_links(old, 30_000)
    with new.start("resolve", "k1", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as upgrade:
        progress = next(line for line in upgrade.stderr if b" links" in line)
        upgrade.send_signal(signal.SIGKILL)
    assert b"10000 of 30000 links" in progress
    assert version_of(new.db) == 1
    old.create(URL + "between", "--alias", "between")

    assert new.ok("resolve", "between") == URL + "between"
    assert query(new.db, "SELECT count(*) FROM redirects WHERE is_alias = 1") == [(30_001,)]


def test_processes_that_start_together_upgrade_once(new):
    import_links(as_released(new), 2000)
    starts = [new.start("create", URL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
              for _ in range(4)]
    logs = b"".join(start.communicate()[1] for start in starts)
    assert [start.returncode for start in starts] == [0] * 4, logs
    assert logs.count(b"from schema 1 to 2") == 1
    assert new.json("check") == {"ok": True, "links": 2004, "problems": []}


def test_postgresql_indexes_searches_after_the_upgrade(postgres, tmp_path):  # noqa: F811
    new = node(tmp_path / "home", postgres.new_database())
    import_links(as_released(new), 1500)
    is_valid = "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('links_by_text')"

    with holding(new.db, TAKE_A_SNAPSHOT):
        assert "goes on indexing" in new.run("resolve", "k1").stderr
        new.create(URL + "meanwhile")
        assert len(new.lines("list", "--search", "com/99")) == 11
        assert query(new.db, is_valid) == [(False,)]
    wait_for(lambda: query(new.db, is_valid) == [(True,)], "the index, with no shorty running")

    # As a restart of PostgreSQL would have left it.
    query(new.db, "UPDATE pg_index SET indisvalid = false "
                  "WHERE indexrelid = 'links_by_text'::regclass; SELECT index_searches()")
    assert query(new.db, is_valid) == [(True,)]


def test_the_kept_copy_takes_the_release_back(shorty):
    old = as_released(shorty)
    fill(old)
    links = old.ok("export")
    left_by_a_kill = shorty.db.with_name("shorty.db.schema-1.partial-abcdef")
    left_by_a_kill.write_text("half a copy")

    upgrade = shorty.run("--log-level", "warn", "create", URL)
    kept = re.search(r"is kept in '(.*)'", upgrade.stderr)[1]
    assert not left_by_a_kill.exists()
    assert old.ok("--db", kept, "export") == links
    assert old.ok("--db", kept, "create", URL) != upgrade.stdout.strip()


@pytest.mark.parametrize("room", [0.3, 1.2], ids=["not for the copy", "only for the copy"])
def test_a_full_disk_changes_nothing_and_reading_goes_on(shorty, small_disk, room):
    shorty.db = small_disk / "shorty.db"
    shorty.env["SHORTY_DB"] = str(shorty.db)
    old = as_released(shorty)
    import_links(old, 5000)
    spare = small_disk / "spare"
    spare.write_bytes(b"x" * int(shorty.db.stat().st_size * room))
    filler = fill_disk(small_disk)
    assert shorty.ok("resolve", "k7") == URL + "7"
    spare.unlink()

    refusal = shorty.run("create", URL)
    assert refusal.returncode == 5
    assert re.search("changed nothing: .*disk is full", refusal.stderr)
    assert shorty.ok("resolve", "k7") == URL + "7"
    assert old.ok("check") == "ok: 5000 links"
    assert not list(small_disk.glob("*schema-1*"))
    filler.unlink()
    shorty.create()
    assert shorty.ok("check") == "ok: 5001 links"


@pytest.mark.parametrize("kind", ["backup", "read-only"])
def test_a_backup_or_a_read_only_file_is_read_unchanged(shorty, postgres, kind):  # noqa: F811
    old = as_released(shorty)
    fill(old)
    file = shorty.home / "old/shorty.db"
    file.parent.mkdir()
    if kind == "backup":
        old.ok("backup", file)
    else:
        shutil.copyfile(shorty.db, file).chmod(0o400)
    before = file.read_bytes()
    shorty.env["SHORTY_DB"] = str(file)

    assert_says(shorty.json_lines("export"), old.json_lines("export"))
    assert shorty.ok("resolve", "DOCS") == URL + "docs"
    assert shorty.ok("check") == "ok: 3 links"
    assert shorty.json("backup", shorty.home / "again.db")["links"] == 3
    assert shorty.json("copy", "--to", postgres.new_database().url)["links"] == 3
    if kind == "read-only":
        assert shorty.serve().get("/first").location == URL + "renamed"
        assert "read-only" in shorty.fails(5, "create", URL)
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def test_a_restored_backup_is_upgraded_by_a_write(shorty):
    old = as_released(shorty)
    fill(old)
    old.ok("backup", "restored.db")
    shorty.env["SHORTY_DB"] = "restored.db"
    follower = shorty.start("events", "--follow", stdout=subprocess.PIPE)
    try:
        key = shorty.create()
        assert key.encode() in follower.stdout.readline()
    finally:
        follower.kill()
        follower.communicate()
    wait_for(lambda: version_of(shorty.home / "restored.db") == 2, "the upgrade")
    assert shorty.ok("check") == "ok: 4 links"


@pytest.mark.parametrize("damage, complaint", [
    ("DELETE FROM link_keys WHERE key = 'first'", "'second' cannot be reached"),
    ("UPDATE link_keys SET link_id = 1 WHERE key = 'Docs'", "'Docs' leads to no link"),
    ("DELETE FROM link_tags", "cannot be found by its tag"),
    ("DROP INDEX links_by_target", "links_by_target is missing")])
def test_check_finds_damage_in_schema_1_and_upgrades_nothing(shorty, damage, complaint):
    fill(as_released(shorty))
    assert shorty.ok("check") == "ok: 3 links"
    query(shorty.db, damage)
    result = shorty.run("check")
    assert (result.returncode, complaint in result.stdout) == (5, True), result.stdout
    assert version_of(shorty.db) == 1
