"""Measures what a link costs in PostgreSQL and Redis, and how many creates the primary takes.

With --shards, each cost is given for the coordinator, and for all workers together.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager

from client import Client
from history import target
from meter import processor_us
from postgres_group import program_folder
from processes import wait_for
from state import HOST
from trial import create_in_bulk, running_cluster
from workload import visit_each

NODES = [(role, "--rate-limit", "0") for role in ("redirect", "redirect", "create", "create")]
CONNECTIONS = 64


def row(measure, result):
    print(f"| {measure} | {result} |", flush=True)


class Sizing:
    def __init__(self, cluster):
        self._cluster = cluster
        self._primary = cluster.postgres.with_role("primary")
        self._workers = [group.with_role("primary") for group in cluster.workers.groups()]
        self._numbers = itertools.count(100_000_000)
        self._visits = 0

    def links(self, count):
        with self._cost("WAL, a link of `create -`", self._wal_bytes, "bytes") as units:
            keys = create_in_bulk(self._cluster, range(count))
            units.append(count)
        for part, label in (("table", "in tables"), ("indexes", "in indexes")):
            sizes = self._on_each(
                lambda server: self._size(server, part, "links", "redirects", "events"))
            self._row(f"PostgreSQL, a link, {label}", [size / count for size in sizes], "bytes")
        return keys

    def visits(self, keys):
        """Visits each link once, and then again from the caches."""
        memory, entries = self._redis_use()
        with self._processor_time("a visit that no cache answers, with a row to itself") as units:
            self._visit_and_wait_for_counts(keys)
            units.append(len(keys))
        for table, meaning in (("visit_totals", "a link that has been visited"),
                               ("visit_counts", "a row of a day's visit counts")):
            rows = self._value(f"SELECT count(*) FROM shorty.{table}")
            size = sum(self._on_each(lambda server: self._size(server, "total_relation", table)))
            row(f"PostgreSQL, {meaning}", f"{size / rows:.0f} bytes")
        memory_after, entries_after = self._redis_use()
        row("Redis, a cached link", f"{(memory_after - memory) / (entries_after - entries):.0f} "
            f"bytes, over {entries_after - entries:,} entries")
        with self._processor_time("a cached visit that has a row to itself") as units:
            self._visit_and_wait_for_counts(keys)
            units.append(len(keys))

    def wal_after_checkpoint(self, count=100):
        """In a large database, nearly every create is the first to touch its index pages."""
        # Or autovacuum's own writes would be counted.
        self._value("VACUUM ANALYZE")
        self._on_each(lambda server: self._value("CHECKPOINT", server) or 0)
        with self._cost("WAL, a lone `POST /create` just after a checkpoint", self._wal_bytes,
                        "bytes") as units:
            units.append(self._create(1, lambda made: made < count))

    def most_creates(self, seconds):
        with (self._cost("WAL, a create at full load", self._wal_bytes, "bytes") as wal_units,
              self._processor_time("a create at full load") as units):
            started = time.monotonic()
            made = self._create(CONNECTIONS, lambda _: time.monotonic() < started + seconds)
            rate = made / (time.monotonic() - started)
            units.append(made)
            wal_units.append(made)
        baseline = self._pgbench_rate(seconds)
        row(f"`POST /create` on {CONNECTIONS} connections",
            f"{rate:,.0f}/s, {rate / baseline:.2f} of pgbench's {baseline:,.0f}/s")

    def _on_each(self, measure):
        """On the primary, and then on all workers together if there are any."""
        return [sum(map(measure, servers)) for servers in ([self._primary], self._workers)
                if servers]

    def _row(self, measure, values, unit):
        places = [" on the coordinator", " on the workers"] if self._workers else [""]
        row(measure, ", ".join(f"{value:,.0f} {unit}{place}"
                               for value, place in zip(values, places)))

    @contextmanager
    def _cost(self, measure, meter, unit):
        """Gives a list, to which the caller adds how many things it did."""
        before, units = self._on_each(meter), []
        yield units
        self._row(measure, [(now - then) / sum(units)
                            for now, then in zip(self._on_each(meter), before)], unit)

    def _processor_time(self, work):
        return self._cost(f"The primary's processor time, {work}", self._processor_us, "µs")

    def _visit_and_wait_for_counts(self, keys):
        visit_each(Client(self._cluster.state.port("haproxy")), keys, CONNECTIONS)
        self._visits += len(keys)
        wait_for(lambda: self._value("SELECT coalesce(sum(visits + bots), 0) "
                                     "FROM shorty.visit_totals") == self._visits,
                 "the visits to be written")

    def _create(self, connections, wants_more):
        """Keeps so many creates under way, and gives how many were made."""
        def send():
            body = json.dumps({"longURL": target(next(self._numbers))})
            client.send(f"POST /create HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}"
                        f"\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode(),
                        lambda status, *_: statuses.append(status))

        client, token = Client(self._cluster.state.port("haproxy")), self._cluster.nodes.token()
        statuses, sent = [], 0
        while wants_more(len(statuses)):
            for _ in range(connections - sent + len(statuses)):
                send()
                sent += 1
            client.poll(1)
        client.finish()
        assert set(statuses) == {200}, f"creates were answered with {set(statuses)}"
        return len(statuses)

    def _pgbench_rate(self, seconds):
        """Commits of one row each, with one index, on the same primary."""
        state = self._cluster.state
        self._value("CREATE TABLE public.baseline (id bigserial PRIMARY KEY, target text)")
        output = subprocess.run(
            [program_folder() / "pgbench", "-n", "-M", "prepared", "-c", str(CONNECTIONS),
             "-T", str(seconds), "-f", "-", "-h", HOST, "-p", str(state.port(self._primary.name)),
             "-U", "postgres", "shorty"],
            input=f"INSERT INTO public.baseline (target) VALUES ('{target(0)}')", text=True,
            env={**os.environ, "PGPASSWORD": state.password("superuser")}, check=True,
            stdout=subprocess.PIPE).stdout
        return float(re.search(r"tps = ([\d.]+)", output)[1])

    def _value(self, sql, server=None):
        rows = self._cluster.postgres.query(server or self._primary, sql, "shorty")
        return int(rows[0][0]) if rows else None

    def _size(self, server, part, *tables):
        """A shard is a table with a number after its name, which Citus hides from a list."""
        return self._value(
            "SET citus.override_table_visibility = off; "
            f"SELECT coalesce(sum(pg_{part}_size(oid)), 0) FROM pg_class WHERE relkind = 'r' AND "
            f"relnamespace = 'shorty'::regnamespace "
            f"AND relname ~ '^({'|'.join(tables)})(_[0-9]+)?$'",
            server)

    def _wal_bytes(self, server):
        return self._value("SELECT pg_current_wal_insert_lsn() - '0/0'", server)

    def _processor_us(self, server):
        return processor_us(self._cluster.postgres.postmaster(server))

    def _redis_use(self):
        """Bytes and entries, on the replica, which has no clients' buffers to count."""
        redis = self._cluster.redis
        (replica,) = (server for server in redis.servers if server is not redis.primary())
        use = redis.call(replica, "MEMORY", "STATS")
        return use["total.allocated"] - use["replication.backlog"], use["keys.count"]


def main():
    parser = argparse.ArgumentParser(prog="tests/cluster/run sizing", description=__doc__)
    parser.add_argument("--links", type=int, default=300_000, help="to make (%(default)s)")
    parser.add_argument("--seconds", type=int, default=10, help="of full load (%(default)s)")
    parser.add_argument("--shards", metavar="N", help="measure on Citus, with N workers")
    options = parser.parse_args()
    if options.links < 6000 or options.seconds < 1:
        parser.error("it takes at least 6000 links and 1 second")
    with running_cluster(NODES, ["--shards", options.shards] if options.shards else []) as cluster:
        sizing = Sizing(cluster)
        print("| Measure | Result |\n|---|---|")
        sizing.visits(sizing.links(options.links)[::6])
        sizing.wal_after_checkpoint()
        sizing.most_creates(options.seconds)


if __name__ == "__main__":
    main()
