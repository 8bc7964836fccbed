"""Measures what a link costs in PostgreSQL and Redis, and how many creates the primary takes."""

import argparse
import itertools
import json
import os
import re
import subprocess
import time
from contextlib import suppress

import psutil

from client import Client
from history import succeeded, target
from postgres_group import program_folder
from processes import wait_for
from state import HOST
from trial import create_in_bulk, running_cluster
from workload import Workload

NODES = [(role, "--rate-limit", "0") for role in ("redirect", "redirect", "create", "create")]
CONNECTIONS = 64


def row(measure, result):
    print(f"| {measure} | {result} |", flush=True)


class Sizing:
    def __init__(self, cluster):
        self._cluster = cluster
        self._primary = cluster.postgres.with_role("primary")
        self._numbers = itertools.count(100_000_000)
        self._visits = 0

    def links(self, count):
        wal = self._wal_bytes()
        keys = create_in_bulk(self._cluster, range(count))
        wal = self._wal_bytes() - wal
        tables, indexes = (self._size(part, "links", "redirects", "events") / count
                           for part in ("table", "indexes"))
        row("PostgreSQL, a link",
            f"{tables + indexes:.0f} bytes: {tables:.0f} in tables, {indexes:.0f} in indexes")
        row("WAL, a link of `create -`", f"{wal / count:.0f} bytes")
        return keys

    def visits(self, keys):
        """Visits each link once, and then again from the caches."""
        memory, entries = self._redis_use()
        self._visit_each(keys)
        for table, meaning in (("visit_totals", "a link that has been visited"),
                               ("visit_counts", "a row of a day's visit counts")):
            rows = self._value(f"SELECT count(*) FROM shorty.{table}")
            row(f"PostgreSQL, {meaning}", f"{self._size('total_relation', table) / rows:.0f} bytes")
        memory_after, entries_after = self._redis_use()
        row("Redis, a cached link", f"{(memory_after - memory) / (entries_after - entries):.0f} "
            f"bytes, over {entries_after - entries:,} entries")
        busy_s = self._primary_processor_s()
        self._visit_each(keys)
        row("The primary's processor time, a visit that has a row to itself",
            f"{1e6 * (self._primary_processor_s() - busy_s) / len(keys):.0f} µs")

    def wal_after_checkpoint(self, count=100):
        """In a large database, nearly every create is the first to touch its index pages."""
        # Or autovacuum's own writes would be counted.
        self._value("VACUUM ANALYZE")
        self._value("CHECKPOINT")
        wal = self._wal_bytes()
        made = self._create(1, lambda made: made < count)
        row("WAL, a lone `POST /create` just after a checkpoint",
            f"{(self._wal_bytes() - wal) / made:.0f} bytes")

    def most_creates(self, seconds):
        wal, busy_s, started = self._wal_bytes(), self._primary_processor_s(), time.monotonic()
        made = self._create(CONNECTIONS, lambda _: time.monotonic() < started + seconds)
        rate = made / (time.monotonic() - started)
        row("The primary's processor time, a create at full load",
            f"{1e6 * (self._primary_processor_s() - busy_s) / made:.0f} µs")
        row("WAL, a create at full load", f"{(self._wal_bytes() - wal) / made:.0f} bytes")
        baseline = self._pgbench_rate(seconds)
        row(f"`POST /create` on {CONNECTIONS} connections",
            f"{rate:,.0f}/s, {rate / baseline:.2f} of pgbench's {baseline:,.0f}/s")

    def _visit_each(self, keys):
        client = Client(self._cluster.state.port("haproxy"))
        workload = Workload(client, "", self._numbers)
        for sent, key in enumerate(keys):
            while sent - len(workload.history) >= CONNECTIONS:
                client.poll(1)
            workload.visit(0, key)
        client.finish()
        assert all(map(succeeded, workload.history)), "a visit failed"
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

    def _value(self, sql):
        rows = self._cluster.postgres.query(self._primary, sql, "shorty")
        return int(rows[0][0]) if rows else None

    def _size(self, part, *tables):
        return sum(self._value(f"SELECT pg_{part}_size('shorty.{table}')") for table in tables)

    def _wal_bytes(self):
        return self._value("SELECT pg_current_wal_insert_lsn() - '0/0'")

    def _primary_processor_s(self):
        postmaster = self._cluster.postgres.postmaster(self._primary)
        # The first four times are its own and those of its children that have ended.
        total = sum(postmaster.cpu_times()[:4])
        for child in postmaster.children():
            with suppress(psutil.NoSuchProcess):
                total += sum(child.cpu_times()[:2])
        return total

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
    options = parser.parse_args()
    if options.links < 6000 or options.seconds < 1:
        parser.error("it takes at least 6000 links and 1 second")
    with running_cluster(NODES) as cluster:
        sizing = Sizing(cluster)
        print("| Measure | Result |\n|---|---|")
        sizing.visits(sizing.links(options.links)[::6])
        sizing.wal_after_checkpoint()
        sizing.most_creates(options.seconds)


if __name__ == "__main__":
    main()
