"""The shared cache and the range service, on a Redis Cluster of three primaries with replicas."""

import itertools
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from harness import free_port, freeze, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import lookups, serve_as_admin
from services import PASSWORD, Redis

# The permissions that the manual names, and no others.
USER = ["shorty", "on", ">" + PASSWORD, "~shorty:*", "+get", "+set", "+asking", "+eval", "+info",
        "+hmget", "+hincrby", "+hset"]


class RedisCluster:
    def __init__(self, servers):
        self.servers = servers
        self.ids = {server: server.call("CLUSTER", "MYID") for server in servers}
        first = servers[0]
        for server in servers:
            server.call("ACL", "SETUSER", *USER)
        for server, (low, high) in zip(servers, [(0, 5460), (5461, 10922), (10923, 16383)]):
            server.call("CLUSTER", "ADDSLOTSRANGE", low, high)
        for epoch, server in enumerate(servers, 1):
            server.call("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for one, other in itertools.combinations(servers, 2):
            one.call("CLUSTER", "MEET", "127.0.0.1", other.port, other.options[-1])
        self.replica_of = dict(zip(servers[:3], servers[3:]))
        for primary, replica in self.replica_of.items():
            wait_for(lambda: replica.call("CLUSTER", "REPLICATE", self.ids[primary]) == "OK",
                     "the servers to meet")
        for server in servers:
            wait_for(lambda: self._knows_the_cluster(server), "the cluster")
        # The first address is dead, and the second is all that a node is told.
        self.url = (f"redis+cluster://shorty:{PASSWORD}@127.0.0.1:{free_port()},"
                    f"127.0.0.1:{first.port}")

    def _knows_the_cluster(self, server):
        """Its state is "ok" seconds before it has heard of every slot and every replica."""
        return ({"cluster_state:ok", "cluster_slots_ok:16384"}
                <= set(server.call("CLUSTER", "INFO").split())
                and server.call("CLUSTER", "NODES").count("slave") == len(self.replica_of))

    def holder(self, pattern):
        """The primary that has a key like this, and the key."""
        def search():
            return next(((server, key) for server in self.replica_of
                         if (key := server.call("KEYS", pattern))), None)
        return wait_for(search, f"a key like {pattern}")

    def errors(self, code):
        return sum(int(count) for server in self.replica_of for count in re.findall(
            rf"errorstat_{code}:count=(\d+)", server.call("INFO", "errorstats")))

    @contextmanager
    def moving(self, source, key, target):
        """Inside, the key has moved, but its slot has not."""
        slot = source.call("CLUSTER", "KEYSLOT", key)
        assert target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", self.ids[source]) == "OK"
        assert source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", self.ids[target]) == "OK"
        keys = source.call("CLUSTER", "GETKEYSINSLOT", slot, 100).split()
        assert source.call("MIGRATE", "127.0.0.1", target.port, "", 0, 60_000, "AUTH", PASSWORD,
                           "KEYS", *keys) == "OK"
        yield
        for server in dict.fromkeys([target, source, *self.replica_of]):
            assert server.call("CLUSTER", "SETSLOT", slot, "NODE", self.ids[target]) == "OK"
        # Until all know its new epoch, the next move could be given the same one.
        epoch = re.search(r"cluster_my_epoch:(\d+)", target.call("CLUSTER", "INFO"))[1]
        for server in self.replica_of:
            wait_for(lambda: int(re.search(r"cluster_current_epoch:(\d+)", server.call(
                "CLUSTER", "INFO"))[1]) >= int(epoch), "the move to be known")


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        # However slow this machine is, none is taken for dead until a test shortens the timeout.
        yield RedisCluster([stack.enter_context(Redis(
            tmp_path, "--cluster-enabled", "yes", "--cluster-node-timeout", "120000",
            "--cluster-replica-validity-factor", "0", "--cluster-require-full-coverage", "no",
            "--cluster-port", free_port())) for _ in range(6)])


def serve(shorty, url):
    return serve_as_admin(shorty, "--redis", url, "--cache-mb", "0", "--counter", "redis",
                          "--range-size", "5")


def wait_until_shared(server, keys):
    def all_are_shared():
        before = lookups(server)["redis"]
        assert {server.get("/" + key).status for key in keys} == {302}
        return lookups(server)["redis"] - before >= len(keys)
    wait_for(all_are_shared, "Redis to answer for every link")


def test_a_node_learns_where_each_key_is(shorty, cluster):
    # Braces make a hash tag, which decides the slot.
    keys = [f"key{number}" for number in range(30)] + ["a{b}c", "d{}e", "f{g"]
    shorty.ok("import", "-", stdin="key,url\n" + "".join(f"{key},example.com\n" for key in keys))
    server = serve(shorty, cluster.url)
    wait_until_shared(server, keys)
    assert all(int(primary.call("DBSIZE")) for primary in cluster.replica_of)
    moved = cluster.errors("MOVED")
    wait_until_shared(server, keys)
    assert moved > 0 and cluster.errors("NOPERM") == 0
    assert cluster.errors("MOVED") == moved or "does not answer" in server.log()
    assert PASSWORD not in server.log()

    through_a_replica = serve(shorty, cluster.servers[3].url.replace("redis:", "redis+cluster:"))
    wait_until_shared(through_a_replica, keys)
    mistaken = serve(shorty, cluster.servers[0].url)
    assert {mistaken.get("/" + key).status for key in keys} == {302}
    mistaken.log_with("start its URL with redis+cluster://")


class Load:
    """Each node issues IDs, and edits a link whose old target the other keeps putting in Redis."""

    def __init__(self, servers, keys):
        self.issued = []
        self.rounds = [0] * len(servers)
        self._servers, self._keys = servers, keys
        self._stopping = threading.Event()
        self._pool = ThreadPoolExecutor()
        self._runs = [self._pool.submit(self._run, place) for place in range(len(servers))]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._pool.shutdown()
        for run in self._runs:
            run.result()

    def go_on(self, rounds=5):
        goal = max(self.rounds) + rounds
        wait_for(lambda: min(self.rounds) >= goal or any(run.done() for run in self._runs), "load")
        assert not [run.result() for run in self._runs if run.done()]

    def _run(self, place):
        server, key = self._servers[place], self._keys[place]
        while not self._stopping.is_set():
            self.issued += server.post("/api/v1/ids", {"scheme": "random", "count": 4}).json["ids"]
            assert {server.get("/" + each).status for each in self._keys} == {302}
            target = f"https://example.com/{self.rounds[place]}"
            reply = server.request("PATCH", "/api/v1/links/" + key, {"longURL": target})
            assert reply.status == 200
            assert server.get("/" + key).location == target
            self.rounds[place] += 1


def test_resharding_and_failover_repeat_no_range_and_serve_no_old_target(shorty, cluster):
    *edited, kept = keys = [shorty.create() for _ in range(3)]
    servers = [serve(shorty, cluster.url) for _ in edited]
    watcher = serve(shorty, cluster.url)

    def wait_for_ranges(server, block):
        def taken():
            return server.call("HGET", block, "taken")
        seen = set()
        wait_for(lambda: seen.add(taken()) or len(seen) > 3, "ranges from Redis")

    with Load(servers, edited) as load:
        wait_until_shared(watcher, [kept])
        for pattern in ("*:block:random:default", *(f"*:link:{key}" for key in keys)):
            home, name = cluster.holder(pattern)
            away = next(server for server in cluster.replica_of if server is not home)
            for source, target in [(home, away), (away, home)][:2 if "block" in name else 1]:
                asked = cluster.errors("ASK")
                with cluster.moving(source, name, target):
                    wait_until_shared(watcher, [kept])
                    wait_for(lambda: cluster.errors("ASK") > asked, "a call to be redirected")
                    load.go_on()
                load.go_on()

        # The replica that takes over lacks the last ranges that were given out.
        old, block = cluster.holder("*:block:random:default")
        heir = cluster.replica_of[old]
        wait_for_ranges(old, block)
        wait_for(lambda: old.call("WAIT", 1, 100) == "1" and heir.call("KEYS", block), "a copy")
        freeze(heir.process)
        old.call("CLIENT", "KILL", "TYPE", "replica")
        wait_for_ranges(old, block)
        old.stop()
        heir.process.send_signal(signal.SIGCONT)
        load.go_on()
        living = [server for server in cluster.servers if server is not old]
        for server in living:
            server.call("CONFIG", "SET", "cluster-node-timeout", "2000")
        wait_for(lambda: heir.call("ROLE").startswith("master"), "the failover")
        for server in living:
            server.call("CONFIG", "SET", "cluster-node-timeout", "120000")
        wait_for_ranges(heir, block)
        load.go_on(20)
    for server in servers:
        wait_until_shared(server, keys)
    assert len(set(load.issued)) == len(load.issued)
