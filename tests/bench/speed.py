"""Measures shorty against nginx and sqlite3 in the same run, and prints medians as ratios."""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from contenders import (ON_SERVER_CORE, SHORTY, make_certificate, nginx, on_database, report_of,
                        shorty, target)
from databases import (FIVE_RULES, copy_database, drop_from_page_cache, links, popular_links,
                       remove_database, timed)

QUICK_PARTS = ["popular", "spread", "unknown", "tls", "rules", "creates"]
PARTS = [*QUICK_PARTS, "connections", "large", "cold", "stream"]


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.programs = {"shorty": SHORTY} | ({"other": options.against} if options.against else {})
        self.samples = defaultdict(list)

    def links(self, binary=SHORTY):
        return links(self.folder, self.options.links, binary)

    def scratch(self, name, database):
        """A copy, so that no part meets the counts or links of another."""
        return copy_database(database, self.folder / f"scratch-{name}.db")

    def measure(self, name, contender, *load, warm_up=False):
        with contender as server:
            if warm_up:
                report_of(server.start_load(self.options.seconds, *load))
            self.samples[name].append(server.load_and_stop(self.options.seconds, *load))

    def median(self, name, figure):
        return median(sample[figure] for sample in self.samples[name])

    def report(self, name, *baselines):
        errors = sum(sample["errors"] for sample in self.samples[name])
        peak_mb = max(sample["memory"] for sample in self.samples[name])
        print(f"{name:36} {self.median(name, 'rate'):7,.0f}/s  {self.median(name, 'cpu'):5.1f} us  "
              f"p50 {self.median(name, 'p50'):.1f} p99 {self.median(name, 'p99'):.1f} ms  "
              f"{self.median(name, 'idle'):.0f} to {peak_mb:.0f} MB  {errors} errors", flush=True)
        for baseline in baselines:
            pairs = list(zip(self.samples[name], self.samples[baseline]))
            ratios = {figure: [ours[figure] / theirs[figure] for ours, theirs in pairs]
                      for figure in ("cpu", "rate", "p99")}
            print(f"  against {baseline:26}", *(
                f"{figure} {median(each):.2f} ({min(each):.2f} to {max(each):.2f}) "
                for figure, each in ratios.items()), flush=True)

    def compare(self, part, load, tls=False, connection="keep-alive"):
        """nginx answers its constant 302 to the same visits, or else to popular ones."""
        keys = self.links()[1]
        visits = (load if load == "spread" else "popular", keys, connection)
        databases = {name: self.scratch(name, self.links(binary)[0])
                     for name, binary in self.programs.items()}
        if load == "create" and not self.options.quick:
            # A new index is packed full, so at first each create splits a page.
            for name, binary in self.programs.items():
                self.measure("warm-up", shorty(databases[name], binary), load)
        for _ in range(self.options.rounds):
            self.measure(f"{part}, nginx", nginx(self.folder, tls), *visits)
            for name, binary in self.programs.items():
                self.measure(f"{part}, {name}", shorty(databases[name], binary, tls), load, keys,
                             connection)
        baselines = [f"{part}, {name}" for name in ("nginx", *self.programs) if name != "shorty"]
        for baseline in baselines:
            self.report(baseline)
        self.report(f"{part}, shorty", *baselines)

    def popular(self):
        self.compare("popular", "popular")

    def spread(self):
        self.compare("spread", "spread")

    def unknown(self):
        self.compare("unknown", "unknown")

    def tls(self):
        self.compare("tls", "popular", tls=True)

    def connections(self):
        self.compare("new connections", "popular", connection="close")

    def creates(self):
        self.compare("creates", "create")

    def take_turns(self, contenders, warm_up=False):
        """The second of two named pairs of a database and its keys, against the first."""
        copies = {name: self.scratch(name, database) for name, (database, _) in contenders.items()}
        for _ in range(self.options.rounds):
            for name, (_, keys) in contenders.items():
                self.measure(name, shorty(copies[name]), "popular", keys, "keep-alive",
                             warm_up=warm_up)
        first, second = contenders
        self.report(first)
        self.report(second, first)

    def rules(self):
        """From the cache, which a first load fills."""
        self.take_turns({"no rules": popular_links(self.folder, []),
                         "five rules": popular_links(self.folder, FIVE_RULES)}, warm_up=True)

    def large(self):
        self.take_turns({"small": self.links(), "large": links(self.folder, self.options.large)})

    def cold(self):
        """One connection visits one cached link, while others visit links on the disk."""
        one_key, seconds = self.folder / "one.keys", self.options.seconds
        for name, binary in self.programs.items():
            database, keys = self.scratch(name, self.links(binary)[0]), self.links()[1]
            one_key.write_text(keys.read_text()[:9])
            rounds = []
            for _ in range(self.options.rounds):
                drop_from_page_cache(database)
                with shorty(database, binary, warm=False) as server:
                    uncached = server.start_load(seconds, "spread", keys, "keep-alive")
                    cached = server.start_load(seconds, "spread", one_key, "keep-alive",
                                               connections=1)
                    rounds.append({**report_of(cached), "uncached": report_of(uncached)["rate"]})
            print(f"{'cached beside a cold disk, ' + name:36}", *(
                f"{figure} {median(each[figure] for each in rounds):.1f} ms "
                for figure in ("p50", "p99", "max")),
                f"uncached {median(each['uncached'] for each in rounds):,.0f}/s", flush=True)

    def stream(self):
        count, scratch = self.options.links, self.folder / "scratch.db"
        urls, rows = self.folder / "urls", self.folder / "rows.tsv"
        urls.write_text("".join(target(number) + "\n" for number in range(count)))
        with self.links()[1].open() as keys, rows.open("w") as file:
            file.writelines(f"{key[:8]}\t{target(number)}\n" for number, key in enumerate(keys))
        commands = {"sqlite3": [*ON_SERVER_CORE, "sqlite3", "-tabs", scratch,
                                "CREATE TABLE links (key TEXT UNIQUE, url TEXT)",
                                f".import '{rows}' links"]}
        commands |= {name: on_database(scratch, "create", "-", binary=binary)
                     for name, binary in self.programs.items()}
        seconds, sizes = defaultdict(list), {}
        for _ in range(self.options.rounds):
            for name, command in commands.items():
                remove_database(scratch)
                with urls.open() as lines:
                    seconds[name].append(timed(command, stdin=lines, stdout=subprocess.DEVNULL))
                sizes[name] = scratch.stat().st_size / count
        for name in commands:
            ratio = median(theirs / ours for ours, theirs in zip(seconds[name], seconds["sqlite3"]))
            print(f"{'create -, ' + name:36} {count / median(seconds[name]):7,.0f}/s  "
                  f"{ratio:.2f} of sqlite3's rate  {sizes[name]:.0f} bytes a link", flush=True)
        if "other" in seconds:
            ratios = [theirs / ours for ours, theirs in zip(seconds["shorty"], seconds["other"])]
            print(f"  {'against create -, other':34} rate {median(ratios):.2f} "
                  f"({min(ratios):.2f} to {max(ratios):.2f})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--quick", action="store_true", help="fewer and shorter loads: 3 minutes")
    parser.add_argument("--against", metavar="BINARY", help="another shorty to compare with")
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--large", type=int, default=10_000_000, help="links in the large database")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--seconds", type=int, help="of each load")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the databases between runs")
    options = parser.parse_args()
    options.rounds = options.rounds or (2 if options.quick and options.against else 3)
    options.seconds = options.seconds or (2 if options.quick else 7)
    # Not /tmp, which may be in memory and would make every commit free.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        make_certificate(folder)
        bench = Bench(options, folder)
        for part in options.only or (QUICK_PARTS if options.quick else PARTS):
            getattr(bench, part)()


if __name__ == "__main__":
    main()
