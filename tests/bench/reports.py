#!/usr/bin/env python3
"""Times `stats` across links against `sqlite3` summing the same rows of counts.

Each link has ten rows. Every answer is compared with that of a plain query.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from ids import BINARY, print_table

TODAY = int(time.time()) // 86400
MONTH = ["--days", "30", "--to", time.strftime("%Y-%m-%d", time.gmtime(TODAY * 86400))]
# For each kind of traffic: how many days its rows cover, and the visits in a row.
TRAFFIC = {"One month, a few links popular": (30, "1 + 100000 / (1 + id * 7919 % @links)"),
           "One month, all links alike": (30, "1 + noise % 20"),
           "One year, a few links popular": (360, "1 + 100000 / (1 + id * 7919 % @links)"),
           "One year, all links alike": (360, "1 + noise % 20")}
ADD_LINKS = """
INSERT INTO links (id, generated_key, target_hash, user_id, created_at, redirect_status,
                   forward_query, forward_path, disabled, target, deleted_at)
  SELECT value, printf('%08x', value), value, 1, 0, 302, 0, 0, 0,
         printf('https://example.com/%010d/%.69c', value, 'x'), iif(value % 1000 = 1, 1, NULL)
  FROM generate_series(1, @links);
INSERT INTO link_tags SELECT 'campaign', id FROM links WHERE id % 5000 = 0;"""
SET_COUNTS = """
DELETE FROM visit_counts; DELETE FROM visit_totals; DELETE FROM day_totals;
INSERT INTO visit_counts
  SELECT id, @today - @days + 1 + turn * @days / 10 + noise / 20 % (@days / 10), 'news.example',
         'Firefox', 'Linux', '', 0, {visits}
  FROM (SELECT l.value AS id, t.value AS turn,
               (l.value * 10 + t.value) * (l.value + 40503) % 1000003 AS noise
        FROM generate_series(1, @links) l CROSS JOIN generate_series(0, 9) t);
INSERT INTO visit_totals
  SELECT link_id, sum(visits), 0, max(day), sum(visits) FROM visit_counts GROUP BY link_id;
INSERT INTO day_totals SELECT day, 0, sum(visits), 0 FROM visit_counts GROUP BY day;"""
IN_MONTH = f"FROM visit_counts WHERE day > {TODAY - 30} AND link_id % 1000 != 1"


def output_of(*command):
    return subprocess.check_output(command, text=True)


def fill(database, script, **values):
    output_of("sqlite3", "-bail", database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF",
              *(f".parameter set @{name} {value}" for name, value in values.items()), script,
              "PRAGMA journal_mode = WAL")


def processor_seconds(command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command} failed"
    return usage.ru_utime + usage.ru_stime


def verify(database, stats):
    report = json.loads(output_of(*stats, "--json"))
    assert report["visits"] == int(output_of("sqlite3", database, f"SELECT sum(visits) {IN_MONTH}"))
    assert [f"{row['name']}|{row['visits']}" for row in report["rows"]] == output_of(
        "sqlite3", database, f"SELECT printf('%08x', link_id), sum(visits) {IN_MONTH} "
        "GROUP BY link_id ORDER BY 2 DESC, link_id LIMIT 10").split()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "reports.db"
        shorty = [BINARY, "--config", os.devnull, "--log-level", "warn", "--db", database]
        output_of(*shorty, "create", "https://example.com/")
        fill(database, ADD_LINKS, links=arguments.links)
        stats = [*shorty, "stats", *MONTH]
        commands = {"`sqlite3`": ["sqlite3", database, "SELECT sum(visits) FROM visit_counts"],
                    "Totals and days": [*stats, "--by", "day"], "With the top links": stats,
                    "A tag of 1 link in 5,000": [*stats, "--tag", "campaign"],
                    "By referrer": [*stats, "--by", "referrer"]}

        def measure(name, days, visits):
            fill(database, SET_COUNTS.format(visits=visits), links=arguments.links, days=days,
                 today=TODAY)
            verify(database, stats)
            rounds = [list(map(processor_seconds, commands.values()))
                      for _ in range(arguments.rounds)]
            baseline, *others = map(statistics.median, zip(*rounds))
            return [name, f"{baseline:.2f} s", *(f"{seconds / baseline:.3f}" for seconds in others)]

        print_table("Processor time of a month's report, as a share of sqlite3's",
                    ["Traffic", *commands],
                    [measure(name, *kind) for name, kind in TRAFFIC.items()])


if __name__ == "__main__":
    main()
