"""Measures how fast a node's visit counts are written, on one PostgreSQL and on Citus in turns."""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import psycopg2

from citus import Citus
from client import Client
from harness import Shorty, wait_for
from history import target
from meter import processor_us
from on_postgres import node
from workload import BROWSER, visit_each

CONNECTIONS = 16
# kLockSpace and WriteScope::visits.
VISITS_LOCK = f"{0x53485254}, 2"


class Contender:
    def __init__(self, database, servers, shorty):
        self._servers = [psutil.Process(server.process.pid) for server in servers]
        self._node = shorty.serve("--role", "redirect", "--rate-limit", "0")
        self._session = psycopg2.connect(database.url)
        self._session.autocommit = True
        self.rates, self.costs = [], []

    def close(self):
        self._session.close()
        self._node.stop()

    def run_round(self, keys):
        """Holds the writes back until each link has a new row of counts waiting in the node."""
        self._value(f"SELECT pg_advisory_lock({VISITS_LOCK})")
        goal = self._written() + len(keys)
        visit_each(Client(self._node.port), keys, CONNECTIONS,
                   BROWSER.replace(b"news.example", b"round%d.example" % len(self.rates)))
        # An earlier attempt to write has only some of the visits, and must first time out.
        last_visit = self._value("SELECT now() + interval '0.3 s'")
        wait_for(lambda: self._value(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND "
            f"wait_event = 'advisory' AND xact_start > '{last_visit}'"), "the node to try again")
        before, started = list(map(processor_us, self._servers)), time.monotonic()
        self._value(f"SELECT pg_advisory_unlock({VISITS_LOCK})")
        wait_for(lambda: time.sleep(0.02) or self._written() == goal, "the counts")
        self.rates.append(len(keys) / (time.monotonic() - started))
        self.costs.append([(processor_us(server) - then) / len(keys)
                           for server, then in zip(self._servers, before)])

    def _written(self):
        return self._value("SELECT coalesce(sum(visits), 0) FROM shorty.day_totals")

    def _value(self, sql):
        with self._session.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchone()[0]


def spread(values, form):
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def report(plain, sharded):
    rows = {
        "Rows a second, on one server": spread(plain.rates, ",.0f"),
        "Rows a second, on Citus": spread(sharded.rates, ",.0f"),
        "Their ratio": spread([new / old for new, old in zip(sharded.rates, plain.rates)], ".2f"),
        "µs a row, on one server": spread([cost[0] for cost in plain.costs], ".0f"),
        "µs a row, on the coordinator": spread([cost[0] for cost in sharded.costs], ".0f"),
        "µs a row, on all workers": spread([sum(cost[1:]) for cost in sharded.costs], ".0f")}
    print("| Visit counts | Median (range) |\n|---|---|")
    for measure, result in rows.items():
        print(f"| {measure} | {result} |")


def main():
    parser = argparse.ArgumentParser(prog="tests/cluster/run visit_rate", description=__doc__)
    parser.add_argument("--links", type=int, default=40_000, help="to visit (%(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="for each (%(default)s)")
    parser.add_argument("--workers", type=int, default=2, help="of Citus (%(default)s)")
    parser.add_argument("--shard-count", type=int, default=32, help="of Citus (%(default)s)")
    options = parser.parse_args()
    if min(vars(options).values()) < 1 or options.links > 100_000:
        parser.error("every number must be at least 1, and a node holds back 100000 links at most")
    load_before = os.getloadavg()[0]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        citus = stack.enter_context(Citus(options.workers))
        source = Shorty(folder / "source")
        targets = "".join(f"{target(number)}\n" for number in range(options.links))
        keys = [url.rpartition("/")[2] for url in source.lines("create", "-", stdin=targets)]

        def contender(database, workers):
            source.ok("copy", "--to", database.url)
            shorty = node(folder / database.name, database)
            if workers:
                shorty.ok("distribute", "--shard-count", str(options.shard_count))
            made = Contender(database, [citus.coordinator, *workers], shorty)
            return stack.enter_context(closing(made))

        contenders = [contender(citus.coordinator.new_database(), []),
                      contender(citus.new_database(), citus.workers)]
        for each in contenders * options.rounds:
            each.run_round(keys)
        report(*contenders)
    print(f"\nLoad average before the run: {load_before:.1f}, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main()
