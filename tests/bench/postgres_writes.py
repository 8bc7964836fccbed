#!/usr/bin/env python3
"""Compares this shorty's rates of writing links to PostgreSQL with those of another, such as the
last release. Both use one server, which flushes every commit. It needs wrk."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import Cost, cost_of, on, report, write_lines, write_rows
from contenders import HERE, SHORTY, listening, report_of, target

sys.path.insert(0, str(HERE.parent / "e2e"))
from services import Postgres  # noqa: E402


def of_a_thousand(cost, links):
    return Cost(cost.wall * 1000 / links, cost.cpu * 1000 / links, cost.megabytes)


class Contender:
    """A program with a new database. Each part gives the cost of 1,000 links."""

    def __init__(self, binary, postgres, folder, options):
        self.binary, self.folder, self.options = binary, folder, options
        self.url = postgres.new_database().url
        self.output_of("user", "add", "bench", "--admin")

    def command(self, *args):
        return on(self.url, self.binary, *args)

    def output_of(self, *args):
        return subprocess.check_output(self.command(*args), text=True).strip()

    def cost_of_adding(self, *args, source):
        cost = cost_of(self.command(*args), self.folder / "output", source)
        assert self.output_of("check") == f"ok: {self.options.links} links"
        return of_a_thousand(cost, self.options.links)

    def posts(self):
        token = self.output_of("token", "create", "bench")
        with listening(lambda port: self.command("serve", "--listen", f"127.0.0.1:{port}",
                                                 "--rate-limit", "0", "--drain", "0"),
                       tls=False) as server:
            load = report_of(subprocess.Popen(
                ["wrk", "-t1", "-c64", f"-d{self.options.seconds}s", "-s", HERE / "load.lua",
                 "-H", f"Authorization: Bearer {token}", server.url, "--", "create"],
                stdout=subprocess.PIPE))
            assert load["refused"] + load["errors"] == 0, load
            cost = Cost(load["requests"] / load["rate"], server.cpu_s(), server.memory_mb())
        return of_a_thousand(cost, load["requests"])

    def stream(self):
        urls = write_lines(self.folder / "urls", map(target, range(self.options.links)))
        return self.cost_of_adding("create", "-", source=urls)

    def rows(self):
        rows = write_rows(self.folder / "rows.csv", self.options.links)
        return self.cost_of_adding("import", rows, "--timezone", "UTC", source=rows)


PARTS = {"POST /create": Contender.posts, "create -": Contender.stream, "import": Contender.rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="BINARY", required=True, help="the other shorty")
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--links", type=int, default=15_000, help="for each command")
    parser.add_argument("--seconds", type=int, default=4, help="of each load of requests")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    programs = {"shorty": SHORTY, "other": options.against}
    with Postgres(settings=["fsync=on"]) as postgres, tempfile.TemporaryDirectory() as folder:
        for title in options.only or PARTS:
            costs = {name: [] for name in programs}
            for _ in range(options.rounds):
                for name, binary in programs.items():
                    contender = Contender(binary, postgres, Path(folder), options)
                    costs[name].append(PARTS[title](contender))
            report(f"{title}, 1,000 links", costs, as_rate=True)


if __name__ == "__main__":
    main()
