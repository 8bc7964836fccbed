"""Nodes on PostgreSQL while it, or a replica, is away or behind."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness import BROWSER, free_port, freeze, query, shifted_clock, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import holding, lookups, node, serve_as_admin
from services import PASSWORD, Postgres

OLD, NEW = "https://example.com/", "https://example.com/new"


@pytest.fixture
def standby(postgres, database):
    with Postgres(postgres) as running:
        yield running


def catch_up(standby, postgres):
    position = postgres.sql("SELECT pg_current_wal_flush_lsn()")
    wait_for(lambda: standby.sql(f"SELECT pg_last_wal_replay_lsn() >= '{position}'") == "t",
             "the standby to catch up")


def create(server, **options):
    return server.post("/create", {"longURL": OLD}, **options)


def waiting_on(postgres, event):
    return postgres.sql(f"SELECT pid FROM pg_stat_activity WHERE wait_event = '{event}'").split()


@contextmanager
def stopped(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


@contextmanager
def without_the_standby(postgres):
    postgres.set("synchronous_standby_names", "absent")
    try:
        yield
    finally:
        postgres.set("synchronous_standby_names", "")


@pytest.mark.parametrize("fault", [stopped, Postgres.frozen])
def test_while_the_database_is_away_only_cached_links_work(shorty, postgres, fault):
    cached, cold = shorty.create(), shorty.create()
    server = serve_as_admin(shorty)
    empty = serve_as_admin(shorty, "--role", "redirect")
    assert server.get("/" + cached, headers=BROWSER).status == 302
    wait_for(lambda: shorty.json("show", cached)["visits"] == 1, "the first count")
    with fault(postgres):
        assert [server.get("/" + cached, headers=BROWSER).status for _ in range(5)] == [302] * 5
        for path in ("/" + cold, "/absent", "/api/v1/links", "/readyz", "/readyz?role=create"):
            assert server.get(path).status == 503, path
        assert create(server).status == 503
        assert server.get("/readyz?role=redirect").status == 200
        assert server.get("/healthz").status == 200
        assert empty.get("/readyz").status == 503
    wait_for(lambda: create(server).status == 200, "creates to resume")
    assert server.get("/" + cold).status == 302
    wait_for(lambda: shorty.json("show", cached)["visits"] == 6, "the counts that waited")
    assert PASSWORD not in server.log_with("is back")


def test_a_server_does_not_start_without_its_primary(shorty):
    url = shorty.db.url_on(free_port())
    assert "cannot reach" in shorty.run("serve", "--listen", "127.0.0.1:0", "--db", url).stderr


def test_closed_idle_connections_cost_no_request(shorty, postgres, server):
    assert create(server).status == 200
    postgres.sql("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                 "WHERE usename = 'shorty' AND state = 'idle'")
    assert server.get("/" + create(server).json["key"]).status == 302


def test_a_lagging_replica_gives_no_404_and_no_old_value(shorty, postgres, standby):
    kept, edited, deleted = shorty.create(), shorty.create(), shorty.create()
    options = ["--cache-mb", "0", "--read-db", shorty.db.url_on(free_port()),
               "--read-db", shorty.db.url_on(standby.port)]
    server = serve_as_admin(shorty, *options)

    def all_come_from_the_replica():
        before = lookups(server)
        assert [server.get("/" + key).location for key in (kept, edited, deleted)] == [OLD] * 3
        return lookups(server) == {**before, "replica": before["replica"] + 3}

    wait_for(all_come_from_the_replica, "the standby to be believed")

    standby.sql("SELECT pg_wal_replay_pause()")
    wait_for(lambda: standby.sql("SELECT pg_get_wal_replay_pause_state()") == "paused", "a pause")
    fresh = shorty.create()
    assert server.get("/" + fresh).location == OLD
    shorty.ok("delete", deleted)
    server.request("PATCH", f"/api/v1/links/{edited}", {"longURL": NEW})
    for each in (server, serve_as_admin(shorty, *options)):
        assert (each.get("/" + edited).location, each.get("/" + deleted).status) == (NEW, 404)
    with stopped(postgres):
        assert server.get("/" + kept).location == OLD
        assert server.get("/readyz?role=redirect").status == 200
        for key in (fresh, edited, deleted, "absent", kept + "."):
            assert server.get("/" + key).status == 503, key


def test_a_replica_that_is_ahead_of_the_synchronous_standby_is_not_believed(
        shorty, postgres, standby):
    edited = shorty.create()
    server = serve_as_admin(shorty, "--role", "redirect", "--cache-mb", "0",
                            "--read-db", shorty.db.url_on(standby.port))
    with ThreadPoolExecutor() as pool:
        with without_the_standby(postgres):
            edit = pool.submit(shorty.ok, "edit", edited, "--url", NEW, "--alias", "name")
            wait_for(lambda: waiting_on(postgres, "SyncRep"), "the commit")
            catch_up(standby, postgres)
            assert standby.sql("SELECT target FROM links", shorty.db.name) == NEW
            assert (server.get("/" + edited).location, server.get("/name").status) == (OLD, 404)
        edit.result()
    wait_for(lambda: server.get("/name").location == NEW and lookups(server)["replica"] > 0,
             "the replica to be believed")


def test_another_database_is_not_taken_for_a_replica(shorty, postgres, tmp_path):
    other = node(tmp_path / "other", postgres.new_database())
    other.create(NEW, "--alias", "name")
    shorty.create(OLD, "--alias", "name")
    two_hosts = other.db.url_on(free_port(), postgres.port)
    server = serve_as_admin(shorty, env={"SHORTY_READ_DB": two_hosts})
    assert server.get("/name").location == OLD
    assert server.log_with("not a replica").count("is not a replica of --db") == 1


def test_a_node_follows_a_promotion(shorty, postgres, standby):
    server = serve_as_admin(shorty, "--db", shorty.db.url_on(standby.port, postgres.port))
    key = create(server).json["key"]
    catch_up(standby, postgres)
    with stopped(postgres):
        assert create(server).status == 503
        standby.sql("SELECT pg_promote()")
        wait_for(lambda: create(server).status == 200, "creates to resume")
        assert server.get("/" + key).location == OLD
        assert server.stop() == 0


def test_a_commit_whose_wait_is_cancelled_is_not_acknowledged(shorty, postgres):
    assert shorty.ok("gen-id", "--scheme", "ticket") == "1"
    with without_the_standby(postgres), ThreadPoolExecutor() as pool:
        error = pool.submit(shorty.fails, 5, "gen-id", "--scheme", "ticket")
        (pid,) = wait_for(lambda: waiting_on(postgres, "SyncRep"), "the commit")
        postgres.sql(f"SELECT pg_cancel_backend({pid})")
        assert "may or may not be saved" in error.result()
    assert shorty.ok("gen-id", "--scheme", "ticket") == "3"


def test_without_a_standby_creates_fail_and_leave_no_crowd_behind(shorty, postgres):
    key = shorty.create()
    server = serve_as_admin(shorty)
    with without_the_standby(postgres):
        assert create(server).status == 503
        wait_for(lambda: server.get("/readyz").status == 503, "the node to be unready")
        wait_for(lambda: "waiting for a standby" in create(server).text, "the cause")
        assert len(waiting_on(postgres, "SyncRep")) <= 4
        assert server.get("/" + key).status == 302
    wait_for(lambda: create(server).status == 200, "creates to resume")
    assert server.get("/readyz").status == 200


def test_visits_whose_commit_was_cut_off_are_not_counted_twice(shorty, postgres):
    key = shorty.create()
    server = serve_as_admin(shorty, "--role", "redirect")
    with without_the_standby(postgres):
        server.get("/" + key, headers=BROWSER)
        (pid,) = wait_for(lambda: waiting_on(postgres, "SyncRep"), "the commit")
        postgres.sql(f"SELECT pg_cancel_backend({pid})")
    assert server.stop() == 0
    assert shorty.json("show", key)["visits"] == 1


def test_no_id_repeats_when_the_database_s_clock_steps_back(tmp_path):
    with Postgres() as postgres:
        shorty = node(tmp_path, postgres.new_database())
        server = serve_as_admin(shorty)
        assert server.post("/api/v1/ids").status == 200
        postgres.stop()
        postgres.start(env=shifted_clock("-1h"))
        wait_for(lambda: "clock is" in server.post("/api/v1/ids").text, "the refusal")
        assert [server.post("/api/v1/ids").status for _ in range(5)] == [503] * 5
        shorty.ok("accept-clock")
        assert server.post("/api/v1/ids").status == 200
        shorty.stop_servers()


def test_a_node_makes_do_with_the_connections_that_it_has(shorty, postgres):
    key = shorty.create()
    server = serve_as_admin(shorty, "--role", "redirect", "--cache-mb", "0")
    postgres.sql(f"ALTER DATABASE {shorty.db.name} CONNECTION LIMIT 0")
    with ThreadPoolExecutor(16) as pool:
        paths = ["/" + key, *(f"/absent{n}" for n in range(15))] * 20
        assert [*pool.map(lambda path: server.get(path).status, paths)] == [302, *[404] * 15] * 20
    server.log_with("too many connections")


def test_slow_reads_leave_lookups_their_connections(shorty, postgres, server):
    key = shorty.create()
    with ThreadPoolExecutor(20) as pool, holding(shorty.db, "LOCK shorty.visit_totals"):
        path = f"/yourls-api.php?action=db-stats&signature={server.usual_token}"
        slow = [pool.submit(server.get, path) for _ in range(20)]
        wait_for(lambda: len(waiting_on(postgres, "relation")) >= 4, "the slow reads")
        assert server.get("/" + key).status == 302
        assert not any(call.done() for call in slow)


def test_a_frozen_node_does_not_keep_its_lock(shorty, postgres, server):
    with ThreadPoolExecutor() as pool:
        with holding(shorty.db, "LOCK shorty.redirects IN SHARE MODE"):
            reply = pool.submit(server.post, "/create", {"longURL": OLD, "alias": "name"})
            wait_for(lambda: waiting_on(postgres, "relation"), "the create to wait")
            freeze(server.process)
        try:
            shorty.create(NEW, "--alias", "name")
        finally:
            server.process.send_signal(signal.SIGCONT)
        assert reply.result().status == 503
    assert server.get("/name").location == NEW


def test_visitors_who_miss_together_make_one_query(shorty, postgres, server):
    key = shorty.create()
    misses = "shorty_cache_misses_total 40\n"
    with ThreadPoolExecutor(40) as pool:
        with holding(shorty.db, "LOCK shorty.redirects"):
            replies = [pool.submit(server.get, "/" + key) for _ in range(40)]
            wait_for(lambda: misses in server.get("/metrics").text, "all to arrive")
        assert [reply.result().status for reply in replies] == [302] * 40
    assert lookups(server)["primary"] == 1


def test_nodes_race_for_an_alias_and_an_idempotency_key(shorty):
    servers = [serve_as_admin(shorty) for _ in range(3)]

    def race(round_number):
        alias = ["name", "NAME", "Name"]
        named = pool.map(lambda n: servers[n].post(
            "/create", {"longURL": OLD, "alias": f"{alias[n]}{round_number}"}).status, range(3))
        assert sorted(named) == [200, 409, 409]
        once = {"Idempotency-Key": str(round_number)}
        replies = [*pool.map(lambda server: create(server, headers=once), servers)]
        assert [reply.status for reply in replies] == [200] * 3
        assert len({reply.json["key"] for reply in replies}) == 1

    with ThreadPoolExecutor() as pool:
        for round_number in range(25):
            race(round_number)
    assert shorty.ok("check") == "ok: 50 links"
    assert len(query(shorty.db, "SELECT slot FROM leases")) == 3
