"""What only PostgreSQL has: URLs, its schema, its clock, `copy`."""

import re
import shutil
import subprocess
import time

import pytest

from harness import BROWSER, ROOT, Shorty, free_port, query, shifted_clock, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import node, serve_as_admin
from services import PASSWORD, output_of

TABLES = ["users", "tokens", "sessions", "links", "redirects", "link_tags", "events", "link_log",
          "domains", "retired_keys", "user_groups", "group_members", "day_totals",
          "visit_totals", "visit_counts", "counters", "spans", "properties", "idempotent_requests"]


def assert_same_rows(file, database, may_be_empty=()):
    for table in TABLES:
        columns = ", ".join(row[1] for row in query(file, f"PRAGMA table_info({table})"))
        rows = [sorted(query(db, f"SELECT {columns} FROM {table}"), key=repr)
                for db in (file, database)]
        assert (rows[0] or table in may_be_empty) and rows[0] == rows[1], table
    secrets = [query(db, "SELECT secret FROM id_state") for db in (file, database)]
    assert secrets[0] == secrets[1]


def test_reading_creates_nothing(shorty):
    assert shorty.ok("list") == ""
    shorty.fails(1, "resolve", "abc")
    shorty.fails(1, "delete", "abc")
    assert "no database" in shorty.fails(5, "check")
    assert not shorty.db.exists()


def test_processes_that_start_together_make_one_schema(shorty):
    runs = [shorty.start("create", f"https://example.com/{n}", stdout=subprocess.PIPE)
            for n in range(12)]
    assert len({run.communicate()[0] for run in runs}) == 12
    assert [run.returncode for run in runs] == [0] * 12
    assert shorty.ok("check") == "ok: 12 links"


def test_other_tables_are_left_alone_and_a_foreign_or_newer_schema_is_refused(shorty):
    query(shorty.db, "CREATE TABLE public.links AS VALUES (7)")
    shorty.create()
    assert query(shorty.db, "SELECT * FROM public.links") == [(7,)]
    query(shorty.db, "UPDATE shorty_schema SET version = 99")
    assert "version 99, from a newer shorty" in shorty.fails(5, "create", "example.com")
    query(shorty.db, "DROP TABLE shorty_schema")
    assert "is not shorty's" in shorty.fails(5, "create", "example.com")
    assert query(shorty.db, "SELECT count(*) FROM links") == [(1,)]


def test_a_database_that_cannot_be_used_is_named_without_its_password(shorty, postgres):
    ascii_only = postgres.new_database("ENCODING 'SQL_ASCII' TEMPLATE template0")
    url = shorty.db.url
    for code, cause, bad in [
        (5, "Connection refused", shorty.db.url_on(free_port())),
        (5, "password authentication failed", url.replace(PASSWORD, PASSWORD + "x")),
        (5, "does not exist", url + "x"),
        (5, "ENCODING 'UTF8'", ascii_only.url),
        (2, "libpq's parameters", url + "?colour=red"),
        (2, "percent-encode", url.replace(PASSWORD, "a/" + PASSWORD)),
        (2, "percent-encode", url.replace(PASSWORD, "%zz" + PASSWORD)),
    ]:
        error = shorty.fails(code, "list", "--db", bad)
        assert cause in error and PASSWORD not in error
    assert PASSWORD not in shorty.fails(2, "copy", url)


def test_any_host_of_a_url_may_be_down(shorty):
    key = shorty.create()
    url = shorty.db.url_on(free_port(), shorty.db.server.port)
    assert shorty.ok("resolve", key, "--db", url) == "https://example.com/"


def test_text_that_postgresql_cannot_hold_is_only_a_miss(shorty, server):
    for bad in ("%00", "%FF", "a%00b"):
        assert server.get(f"/{bad}").status == 404
        assert server.get(f"/api/v1/links/{bad}").status == 404
        for kind in ("tokens", "users"):
            assert server.request("DELETE", f"/api/v1/{kind}/{bad}").status in (400, 404)
    for field in ({"title": "a\0b"}, {"tags": ["a\0b"]}, {"userId": "a\0b"}):
        assert server.post("/create", {"longURL": "https://example.com", **field}).status == 400
    assert server.post("/api/v1/ids", {"scheme": "ticket", "name": "a\0b"}).status == 400
    key = shorty.create()
    server.get("/" + key, headers={**BROWSER, "Referer": b"https://\xff\xfe.example/"})
    assert server.stop() == 0
    assert shorty.json("show", key)["visits"] == 1


def test_there_is_no_local_mode(shorty):
    server = shorty.serve("--auth", "local")
    assert server.get("/api/v1/links").status == 401
    assert "since the store is not SQLite" in server.log()


@pytest.mark.parametrize("offset", ["-1h", "+1h", "-3s"])
def test_ids_and_leases_go_by_the_database_s_clock(shorty, offset):
    holder = serve_as_admin(shorty)
    held = shorty.json("decode-id", holder.post("/api/v1/ids").json["ids"][0])["machine"]
    before_ms = time.time() * 1000
    ids = [shorty.ok("gen-id", env=env) for env in ({}, shifted_clock(offset), {})]
    decoded = [shorty.json("decode-id", one) for one in ids]
    assert ids == sorted(set(ids))
    assert all(before_ms - 200 <= one["timestamp"] <= time.time() * 1000 for one in decoded)
    assert held not in [one["machine"] for one in decoded]


def test_a_member_s_list_reads_no_one_else_s_links(shorty):
    key = shorty.create("example.com", "--user", "few")
    shorty.ok("create", "-", stdin="example.com\n" * 3000)
    query(shorty.db, "ANALYZE")

    def rows_read():
        return query(shorty.db, "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_user_tables "
                                "WHERE relname = 'links'")[0][0]

    assert shorty.json("list", "--user", "few")["key"] == key
    assert wait_for(rows_read, "PostgreSQL's statistics") < 10


def test_check_finds_damage(shorty):
    key = shorty.create("https://example.com", "--tag", "a")
    shorty.ok("edit", key, "--alias", "Name")
    assert shorty.ok("check") == "ok: 1 link"
    query(shorty.db, f"DELETE FROM redirects WHERE key = '{key}'; "
                     "INSERT INTO link_tags VALUES (1, 'stray')")
    result = shorty.run("check")
    assert (result.returncode, result.stdout.splitlines()) == (5, [
        f"the link 'Name' cannot be reached by its key '{key}'",
        "the tag 'stray' is indexed for a link that does not have it"])
    query(shorty.db, "DROP INDEX links_by_user")
    assert shorty.run("check").stdout == "the index links_by_user is missing\n"


def test_backup_points_to_pg_dump_and_its_dump_restores(shorty, postgres, tmp_path):
    key = shorty.create("https://example.com/", "--title", "Zürich")
    advice = re.search("'(pg_dump .*) --file=FILE URL'", shorty.fails(2, "backup", "copy.db"))[1]
    dump = tmp_path / "dump"
    output_of(*advice.split(), f"--file={dump}", shorty.db.url)
    restored = node(tmp_path / "restored", postgres.new_database())
    output_of("pg_restore", "--exit-on-error", "--dbname", restored.db.url, dump)
    assert restored.ok("list", "--search", "ZÜR").startswith(key)
    assert restored.create() != key
    assert restored.ok("check") == "ok: 2 links"


def test_copy_moves_everything(shorty, tmp_path):
    source = Shorty(tmp_path / "source")
    token = source.token("dana", "--admin")
    source.lines("create", "-", stdin="".join(
        f"https://example.com/{n}/{'x' * 500}\n" for n in range(3000)))
    key = source.create("https://example.com/ü", "--title", 'a "b" \\ 😀', "--tag", "t",
                        "--expires", "9d", "--password-stdin", stdin="secret\n")
    source.ok("edit", key, "--alias", "Größe")
    source.ok("delete", source.create())
    source.ok("group", "add", "docs")
    source.ok("group", "join", "docs", "dana")
    assert source.ok("gen-id", "--scheme", "ticket", "-n", "2") == "1\n2"
    server = source.serve("--base-url", "https://sho.example")
    visited = server.post("/create", {"longURL": "https://example.com/v"}, token=token,
                          headers={"Idempotency-Key": "once"}).json["key"]
    server.get("/" + visited, headers=BROWSER)
    server.post("/api/v1/session", token=token)
    assert server.stop() == 0

    result = source.run("copy", "--to", shorty.db.url, "--json")
    assert (result.stdout, result.stderr) == ('{"links":3003,"users":2}\n', "")
    assert_same_rows(source.db, shorty.db)
    assert shorty.ok("export") == source.ok("export")
    assert shorty.ok("check") == "ok: 3002 links"
    assert shorty.ok("gen-id", "--scheme", "ticket") == "3"
    shorty.ok("user", "add", "newcomer")
    assert shorty.json("group", "add", "newcomers")["name"] == "newcomers"
    assert shorty.serve().get("/api/v1/users", token=token).status == 200
    fresh = [set(each.lines("create", "-", stdin="example.com\n" * 2000))
             for each in (source, shorty)]
    assert not fresh[0] & fresh[1]


def test_every_released_schema_opens_with_all_of_its_rows(shorty, postgres, tmp_path):
    shorty.create()
    ((current,),) = query(shorty.db, "SELECT version FROM shorty_schema")
    for version in range(1, current + 1):
        dump = ROOT / f"tests/fixtures/postgresql-{version}.sql"
        old = node(tmp_path / f"old-{version}", postgres.new_database())
        output_of("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", dump, old.db.url)
        assert query(old.db, "SELECT version FROM shorty_schema") == [(version,)]
        twin = Shorty(tmp_path / f"twin-{version}", SHORTY_DB="twin.db")
        source = re.search(r"schema-\d+\.db", dump.read_text())[0]
        shutil.copyfile(dump.with_name(source), twin.home / "twin.db")
        for command in ("export", "check", "user list", "token list"):
            assert old.ok("--json", *command.split()) == twin.ok("--json", *command.split())
        assert_same_rows(twin.home / "twin.db", old.db, may_be_empty=TABLES if version == 1 else [])
        old.create()


def test_copy_refuses_what_would_lose_data(shorty, postgres, tmp_path):
    source = Shorty(tmp_path / "source")
    assert "no database" in source.fails(5, "copy", "--to", shorty.db.url)
    source.create()
    assert "--to" in source.fails(2, "copy")
    assert "postgresql://" in source.fails(2, "copy", "--to", "other.db")
    assert "reads a SQLite file" in shorty.fails(2, "copy", "--to", shorty.db.url)
    key = shorty.create()
    assert "is in use" in source.fails(3, "copy", "--to", shorty.db.url)
    assert shorty.ok("list").startswith(key)

    empty = postgres.new_database()
    query(source.db, "INSERT INTO properties VALUES ('bad', 'a' || char(0) || 'b')")
    source.fails(5, "copy", "--to", empty.url)
    assert query(empty, "SELECT count(*) FROM links") == [(0,)]
    query(source.db, "DELETE FROM properties WHERE name = 'bad'")
    source.serve()
    wait_for(lambda: query(source.db, "SELECT * FROM leases"), "the server's lease")
    assert "a server seems to be using" in source.run("copy", "--to", empty.url).stderr
    assert query(empty, "SELECT count(*) FROM links") == [(1,)]
    source.stop_servers()
