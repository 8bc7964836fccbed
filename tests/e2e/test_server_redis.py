"""The shared cache and the range service, on a real Redis that loses what it is given."""

import re
from urllib.parse import quote

import pytest

from harness import BROWSER, free_port, freeze, query, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import lookups, node, serve_as_admin
from services import PASSWORD, Postgres, Redis, output_of

OLD, NEW = "https://example.com/", "https://example.com/new"


@pytest.fixture
def redis(tmp_path):
    with Redis(tmp_path) as running:
        yield running


def serve(shorty, url, *args):
    return serve_as_admin(shorty, "--redis", url, "--cache-mb", "0", *args)


def entry_of(redis, key):
    return redis.call("KEYS", f"shorty:*:link:{key}")


def is_shared(server, key):
    before = lookups(server)["redis"]
    assert server.get("/" + key).status == 302
    return lookups(server)["redis"] > before


def test_nodes_share_entries_that_live_until_the_link_expires(shorty, redis):
    first, second = serve(shorty, redis.url), serve(shorty, redis.url)
    lasting = shorty.create(OLD, "--status", "308", "--forward-query", "--forward-path")
    brief = shorty.create(OLD, "--expires", "1h")
    for server in (first, second):
        reply = server.get(f"/{lasting}/a?b=c", headers=BROWSER)
        assert (reply.status, reply.location) == (308, OLD + "a?b=c")
        assert server.get("/" + brief).status == 302
    assert lookups(second) == {"redis": 2, "replica": 0, "primary": 0}
    assert 86_000 < int(redis.call("TTL", entry_of(redis, lasting + "/"))) <= 86_400
    assert 3_400 < int(redis.call("TTL", entry_of(redis, brief))) <= 3_600
    wait_for(lambda: shorty.json("show", lasting)["visits"] == 2, "both nodes' counts")


@pytest.mark.parametrize("key", ["docs", "team/dócs"])
def test_an_edit_is_shared_before_any_visit_in_case_the_primary_is_lost(shorty, redis, key):
    shorty.create(OLD, "--alias", key)
    editor, other = serve(shorty, redis.url), serve(shorty, redis.url)
    assert editor.request("PATCH", "/api/v1/links/" + quote(key, safe=""),
                          {"longURL": NEW}).status == 200
    assert other.get("/" + quote(key)).location == NEW
    assert lookups(other) == {"redis": 1, "replica": 0, "primary": 0}


def test_no_protected_or_dead_link_is_shared(shorty, redis):
    server = serve(shorty, redis.url)
    for flags in (["--max-visits", "9"], ["--password-stdin"], ["--starts", "1d"]):
        server.get("/" + shorty.create(OLD, *flags, stdin="secret\n"), headers=BROWSER)
    server.get("/absent")
    assert redis.call("DBSIZE") == "0"


def test_a_redis_that_was_away_cannot_bring_back_an_old_value(shorty, redis):
    edited, deleted, kept = shorty.create(), shorty.create(), shorty.create()
    server = serve(shorty, redis.url)
    for key in (edited, deleted, kept):
        server.get("/" + key)
    redis.call("SAVE")
    redis.stop()
    shorty.ok("edit", edited, "--url", NEW)
    shorty.ok("delete", deleted)
    wait_for(lambda: server.get("/" + deleted).status == 404, "the delete to show")
    server.request("PATCH", "/api/v1/links/" + shorty.create(), {"title": "reads the log"})
    redis.start()
    assert OLD in redis.call("GET", entry_of(redis, deleted))
    for each in (server, serve(shorty, redis.url)):
        wait_for(lambda: is_shared(each, kept), "Redis to be used again")
        assert (each.get("/" + edited).location, each.get("/" + deleted).status) == (NEW, 404)
    assert PASSWORD not in server.log()


def test_an_entry_that_shorty_did_not_write_is_ignored(shorty, redis):
    key = shorty.create()
    server = serve(shorty, redis.url)
    server.get("/" + key)
    name = entry_of(redis, key)
    good = redis.call("GET", name)
    for bad in ("", "junk", good + "\r\nSet-Cookie: a=b", good + "\nr200", good + "\n?"):
        redis.call("SET", name, bad)
        assert not is_shared(server, key)
        assert redis.call("GET", name) == good


def test_a_restored_dump_does_not_inherit_entries(shorty, redis):
    key = shorty.create()
    dump = output_of("pg_dump", shorty.db.url)
    shorty.ok("edit", key, "--url", NEW)
    assert serve(shorty, redis.url).get("/" + key).location == NEW
    shorty.stop_servers()
    query(shorty.db, "DROP SCHEMA shorty CASCADE")
    output_of("psql", "-X", shorty.db.url, input=dump)
    shorty.tokens.clear()
    assert serve(shorty, redis.url).get("/" + key).location == OLD


def test_a_full_redis_still_answers_and_is_logged_once(shorty, redis):
    held, others = shorty.create(), [shorty.create() for _ in range(5)]
    server = serve(shorty, redis.url)
    server.get("/" + held)
    redis.call("CONFIG", "SET", "maxmemory", "1")
    for key in others:
        assert not is_shared(server, key) and is_shared(server, held)
    assert server.log_with("Redis").count("Redis") == 1


def test_databases_that_share_a_redis_do_not_share_links(shorty, postgres, redis, tmp_path):
    other = node(tmp_path / "other", postgres.new_database())
    for each, target in ((shorty, OLD), (other, NEW)):
        each.create(target, "--alias", "name")
        assert serve(each, redis.url + "/3").get("/name").location == target
    other.stop_servers()
    assert redis.call("-n", "3", "DBSIZE") == "2"


def test_a_redis_that_hangs_or_refuses_costs_speed_only(shorty, redis):
    key = shorty.create()
    refused = serve(shorty, redis.url.replace(PASSWORD, PASSWORD + "x"), "--counter", "redis")
    server = serve(shorty, redis.url, "--counter", "redis", "--range-size", "2")
    for each in (server, refused):
        each.get("/" + key)
    freeze(redis.process)
    for each, cause in ((server, "does not answer"), (refused, "refuses the user or the password")):
        assert {each.get("/" + key).status for _ in range(200)} == {302}
        assert each.post("/create", {"longURL": OLD}).status == 200
        assert each.log_with(cause).count(cause) == 1 and PASSWORD not in each.log()


def test_no_range_is_handed_out_twice_whatever_redis_forgets(shorty, redis, tmp_path):
    with Redis(tmp_path, "--replicaof", "127.0.0.1", redis.port) as replica:
        options = ["--counter", "redis", "--range-size", "5"]
        servers = [serve(shorty, redis.url, *options) for _ in range(2)]
        issued = []

        def issue_through(source):
            def taken():
                for server in servers:
                    reply = server.post("/api/v1/ids", {"scheme": "random", "count": 4})
                    issued.extend(reply.json["ids"])
                name = source.call("KEYS", "shorty:*:block:random:default")
                return int(name and source.call("HGET", name, "taken") or 0)
            first = taken()
            wait_for(lambda: abs(taken() - first) >= 50, "ranges from Redis")

        issue_through(redis)
        reserved = query(shorty.db, "SELECT taken FROM counters")
        issue_through(redis)
        assert query(shorty.db, "SELECT taken FROM counters") == reserved

        wait_for(lambda: replica.call("DBSIZE") == "1", "the replica to have the block")
        replica.call("REPLICAOF", "NO", "ONE")
        issue_through(redis)
        servers.append(serve(shorty, replica.url, *options))
        issue_through(replica)

        redis.call("SAVE")
        issue_through(redis)
        redis.stop()
        redis.start()
        issue_through(redis)
        redis.call("FLUSHALL")
        issue_through(redis)
        assert len(set(issued)) == len(issued)


def test_a_node_that_starts_without_the_primary_uses_only_unchanged_entries(
        shorty, postgres, redis):
    kept, deleted = shorty.create(), shorty.create()
    first = serve(shorty, redis.url)
    wait_for(lambda: is_shared(first, kept) and is_shared(first, deleted), "two entries")
    assert first.stop() == 0
    shorty.ok("delete", deleted)
    # Only Redis can have given this target.
    name = entry_of(redis, kept)
    redis.call("SET", name, redis.call("GET", name).replace(OLD, NEW))
    with Postgres(postgres) as standby:
        wait_for(lambda: standby.sql("SELECT pg_last_wal_receive_lsn()"), "the standby to stream")
        postgres.stop()
        try:
            server = shorty.serve("--role", "redirect", "--redis", redis.url, "--cache-mb", "0",
                                  "--read-db", shorty.db.url_on(standby.port))
            wait_for(lambda: server.get("/" + kept).location == NEW, "the entry to be used")
            assert server.get("/" + deleted).status == 503
        finally:
            postgres.start()


def as_user(redis, *rules):
    assert redis.call("ACL", "SETUSER", "limited", "on", ">" + PASSWORD, *rules) == "OK"
    return redis.url.replace("//", "//limited")


def test_a_user_without_dangerous_commands_has_the_cache_and_is_told_the_rest(shorty, redis):
    key = shorty.create()
    server = serve(shorty, as_user(redis, "~*", "+@all", "-@dangerous"), "--counter", "redis",
                   "--range-size", "1")
    advice = re.search(r"has the permissions (.*)", server.log_with("permissions"))[1].split()
    wait_for(lambda: is_shared(server, key), "the cache")
    assert server.post("/create", {"longURL": OLD}).status == 200
    assert not redis.call("KEYS", "*:block:*") and server.log().count("permissions") == 1

    as_user(redis, "resetkeys", "-@all", *advice)
    wait_for(lambda: server.post("/create", {"longURL": OLD}).status == 200 and (
        block := redis.call("KEYS", "*:block:*")) and redis.call("HGET", block, "taken") != "0",
        "ranges from Redis")


def test_the_permissions_of_the_cache_are_named_at_the_start(shorty, redis):
    key = shorty.create()
    server = serve(shorty, as_user(redis, "~*", "+get"))
    advice = re.search(r"needs the permissions (.*?),", server.log_with("permissions"))[1].split()
    as_user(redis, "resetkeys", "-@all", *advice)
    wait_for(lambda: is_shared(server, key), "the cache")


def test_a_replica_is_known_for_one_without_any_permission(shorty, redis):
    redis.call("REPLICAOF", "127.0.0.1", free_port())
    serve(shorty, as_user(redis, "~*", "+get", "+set")).log_with("it is a replica")


def test_a_node_follows_the_sentinels(shorty, redis, tmp_path):
    key = shorty.create()
    with Redis(tmp_path, "--replicaof", "127.0.0.1", redis.port) as replica:
        wait_for(lambda: "state=online" in redis.call("INFO", "replication"), "the replica")
        with Redis(tmp_path, watching=redis) as dead, Redis(tmp_path, watching=redis) as sentinel:
            dead.stop()
            server = serve(shorty, f"redis+sentinel://:{PASSWORD}@127.0.0.1:{dead.port},"
                           f"127.0.0.1:{sentinel.port}/links?sentinel-password={PASSWORD}")
            wait_for(lambda: is_shared(server, key), "the first primary")
            wait_for(lambda: sentinel.call("SENTINEL", "FAILOVER", "links") == "OK", "a failover")
            wait_for(lambda: replica.call("ROLE").startswith("master"), "the promotion")
            redis.stop()
            wait_for(lambda: is_shared(server, key), "the second primary")


def test_a_malformed_url_is_refused_without_being_repeated(shorty):
    for url in ("localhost:6379", "rediss://:hunter2@localhost", "redis://:a/hunter2@localhost",
                "redis://:hunter2@localhost:99999", "redis://a,b", "redis://localhost/x",
                "redis+sentinel://:hunter2@localhost", "redis://localhost?password=hunter2",
                "redis+cluster://:hunter2@", "redis+cluster://:hunter2@a,b/1"):
        error = shorty.fails(2, "serve", "--listen", "127.0.0.1:0", "--redis", url)
        assert "--redis" in error and "hunter2" not in error
