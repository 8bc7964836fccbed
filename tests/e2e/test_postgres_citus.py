"""What only Citus has: `distribute`, and where the work is done."""

import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

from harness import BROWSER, ROOT, Shorty, query, wait_for
from on_citus import *  # noqa: F401, F403
from on_postgres import TAKE_A_SNAPSHOT, holding, node, serve_as_admin
from released import as_released
from services import Postgres, output_of

URL = "https://example.com/"


def links_on_each_worker(database):
    return [count for (count,) in query(
        database, "SELECT sum(result::int) FROM run_command_on_placements('links', "
                  "'SELECT count(*) FROM %s') GROUP BY nodeport")]


def fixture_file(tmp_path):
    source = Shorty(tmp_path / "source", SHORTY_DB="old.db")
    shutil.copyfile(ROOT / "tests/fixtures/schema-2.db", source.home / "old.db")
    source.ok("create", "-", stdin=f"{URL}\n" * 300)
    return source


def test_distribute_says_what_is_missing_and_makes_nothing(citus, shared_database, tmp_path):
    assert "Citus coordinator" in Shorty(tmp_path).fails(2, "distribute")
    with Postgres() as plain:
        shorty = node(tmp_path, plain.new_database())
        assert "shared_preload_libraries" in shorty.fails(5, "distribute")
    on_worker = shared_database.url_on(citus.workers[0].port)
    assert "is a worker" in shorty.fails(5, "distribute", "--db", on_worker)
    shorty = node(tmp_path, citus.coordinator.new_database())
    assert "CREATE EXTENSION citus" in shorty.fails(5, "distribute")
    query(shorty.db, "CREATE EXTENSION citus")
    assert "citus_set_coordinator_host" in shorty.fails(5, "distribute")
    query(shorty.db, f"SELECT citus_set_coordinator_host('127.0.0.1', {citus.coordinator.port})")
    assert "citus_add_node" in shorty.fails(5, "distribute")
    citus.add_worker(citus.workers[0], shorty.db)
    assert "OWNER TO" in shorty.fails(5, "distribute")
    assert "--shard-count" in shorty.fails(2, "distribute", "--shard-count", "0")
    assert not shorty.db.exists()


def test_a_full_database_is_spread_once_beside_a_running_server(database, tmp_path):
    shorty = node(tmp_path / "home", database)
    fixture_file(tmp_path).ok("copy", "--to", database.url)
    server = serve_as_admin(shorty)
    before = shorty.ok("export")
    assert shorty.json("distribute", "--shard-count", "6") == {
        "shards": 6, "workers": 2, "changed": True}
    assert shorty.ok("distribute").endswith("was already distributed; shards: 6, workers: 2")
    assert "has 6 shards" in shorty.fails(3, "distribute", "--shard-count", "8")
    assert shorty.ok("export") == before
    assert [count > 50 for count in links_on_each_worker(database)] == [True, True]
    assert query(database, "SELECT pg_relation_size('links')") == [(0,)]

    key = server.post("/create", {"longURL": URL}).json["key"]
    assert server.get(f"/api/v1/links/{key}").json["longURL"] == URL
    assert server.get("/" + key, headers=BROWSER).location == URL
    assert server.stop() == 0
    assert shorty.json("show", key)["visits"] == 1
    assert shorty.ok("check").startswith("ok")


def test_the_releases_database_is_spread_once_its_upgrade_has_indexed_it(database, tmp_path):
    shorty = node(tmp_path / "home", database)
    key = as_released(shorty).create(URL)
    with holding(database, TAKE_A_SNAPSHOT):
        assert "still indexing" in shorty.run("distribute").stderr
    wait_for(lambda: shorty.run("distribute").returncode == 0, "the index")
    assert shorty.ok("resolve", key) == URL


def test_a_file_is_copied_onto_shards_and_their_dump_restores_without_citus(shorty, tmp_path):
    source = fixture_file(tmp_path)
    source.ok("copy", "--to", shorty.db.url)
    output_of("pg_dump", "--format=custom", "--schema=shorty", "--extension=pg_trgm",
              f"--file={tmp_path}/dump", shorty.db.url)
    with Postgres() as plain:
        restored = node(tmp_path / "restored", plain.new_database())
        output_of("pg_restore", "--exit-on-error", "--dbname", restored.db.url, tmp_path / "dump")
        for command in ("export", "check"):
            assert shorty.ok(command) == restored.ok(command) == source.ok(command)


def test_a_replica_is_refused(shorty):
    error = shorty.fails(2, "serve", "--listen", "127.0.0.1:0", "--read-db", shorty.db.url)
    assert "--read-db cannot be used with Citus" in error


def test_a_visit_is_one_query_on_one_shard(shorty, citus):
    key = shorty.create(URL)
    shorty.create(URL, "--alias", "Docs", "--forward-path")
    shorty.create(URL, "--alias", "docs/faq")
    shorty.ok("domain", "add", "go.example", "--fallback")
    role = f"ALTER ROLE shorty IN DATABASE {shorty.db.name}"
    citus.coordinator.sql(f"{role} SET session_preload_libraries = auto_explain; "
                          f"{role} SET auto_explain.log_min_duration = 0")
    log = citus.coordinator.folder / "log"
    try:
        server = shorty.serve("--role", "redirect", "--cache-mb", "0")
        # PostgreSQL plans a prepared statement in another way from its sixth run on.
        for path, status in 4 * [(key, 302), ("missing", 404), ("DOCS", 302), ("docs/faq", 302),
                                 ("docs/a/b", 302), ("missing/a", 404)]:
            for host in ("localhost", "go.example"):
                start = log.stat().st_size
                assert server.get("/" + path, headers={"Host": host}).status == status
                plans = log.read_bytes()[start:].decode().split("Query Text:")[1:]
                # Visit counts are written meanwhile, through these two tables.
                plans = [plan for plan in plans if not re.search("visit_batches|two_phase_", plan)]
                assert [count for plan in plans
                        for count in re.findall(r"Task Count: (\d+)", plan)] == ["1"], path
    finally:
        citus.coordinator.sql(f"{role} RESET ALL")


def test_workers_write_visit_counts_side_by_side(shorty, citus):
    keys = [url.rpartition("/")[2] for url in shorty.lines("create", "-", stdin=f"{URL}\n" * 60)]
    server = serve_as_admin(shorty)
    # Each worker stops at its first row of counts, so both get there only if neither waits.
    gate = """
        CREATE TABLE public.gate AS SELECT 1 AS closed;
        CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
          WHILE EXISTS (SELECT FROM public.gate) LOOP PERFORM pg_sleep(0.01); END LOOP;
          RETURN NEW;
        END $$;"""
    shards = query(shorty.db, "SELECT nodeport, shard_name FROM citus_shards "
                              "WHERE table_name = 'visit_counts'::regclass")

    def on_workers(sql_for):
        return [worker.sql("SET citus.enable_ddl_propagation = off; " + sql_for(worker),
                           shorty.db.name) for worker in citus.workers]

    on_workers(lambda worker: gate + "".join(
        f"CREATE TRIGGER gate BEFORE INSERT ON {shard} FOR EACH ROW EXECUTE FUNCTION public.wait();"
        for port, shard in shards if port == worker.port))
    try:
        for key in keys:
            assert server.get("/" + key, headers=BROWSER).status == 302
        waiting = "SELECT DISTINCT 'yes' FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        wait_for(lambda: on_workers(lambda _: waiting) == ["yes", "yes"], "both to be writing")
    finally:
        on_workers(lambda _: "DELETE FROM public.gate")
    wait_for(lambda: query(shorty.db, "SELECT sum(visits) FROM visit_counts") == [(60,)], "counts")
    assert shorty.ok("check") == "ok: 60 links"


def test_check_and_export_see_one_moment_of_all_workers(shorty):
    shorty.ok("create", "-", "--tag", "a", stdin=f"{URL}\n" * 20)
    is_over = threading.Event()

    def rename():
        while not is_over.is_set():
            shorty.ok("tag", "rename", "a", "b")
            shorty.ok("tag", "rename", "b", "a")

    with ThreadPoolExecutor() as pool:
        writer, seen = pool.submit(rename), []
        try:
            while min(map(seen.count, "ab")) < 3 and not writer.done():
                assert shorty.ok("check") == "ok: 20 links"
                (tag,) = {link["tags"][0] for link in shorty.json_lines("export")}
                seen.append(tag)
        finally:
            is_over.set()
        writer.result()


def test_check_finds_damage_across_shards(shorty):
    lost, moved, _ = (shorty.create(URL, "--alias", name) for name in ("lost", "moved", "sound"))
    query(shorty.db, f"DELETE FROM links WHERE alias = '{lost}'")
    query(shorty.db, f"UPDATE links SET alias = 'other', user_id = 99 WHERE alias = '{moved}'")
    result = shorty.run("check")
    assert (result.returncode, re.sub(r"\d+", "N", result.stdout).splitlines()) == (5, [
        "the link 'other' cannot be reached by its key 'other'",
        "the key 'lost' leads to no link",
        "the key 'moved' leads to a link that does not list it",
        "the event at position 'N' is for a link or a revision that is missing",
        "the owner of the link 'other' is missing"])
