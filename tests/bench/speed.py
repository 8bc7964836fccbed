"""Measures shorty against nginx and sqlite3 in the same run, and prints medians as ratios."""

import argparse
import json
import shlex
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from contenders import HERE, ON_SERVER_CORE, nginx, on_database, shorty, target


def timed(command, **options):
    started = time.monotonic()
    subprocess.run(command, check=True, **options)
    return time.monotonic() - started


def remove_database(path):
    for file in path.parent.glob(path.name + "*"):
        file.unlink()


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.samples = defaultdict(list)

    def urls(self, count):
        path = self.folder / f"{count}.urls"
        if not path.exists():
            with path.open("w") as file:
                file.writelines(target(number) + "\n" for number in range(count))
        return path

    def links(self, count):
        """A database of that many links, and the file of their keys."""
        database, keys = self.folder / f"{count}.db", self.folder / f"{count}.keys"
        if not keys.exists():
            print(f"Creating {count:,} links", flush=True)
            remove_database(database)
            with self.urls(count).open() as urls:
                made = subprocess.run(on_database(database, "create", "-"), stdin=urls, check=True,
                                      stdout=subprocess.PIPE).stdout
            keys.write_bytes(made.replace(b"http://localhost:8080/", b""))
        return database, keys

    def grown_links(self, count):
        database, keys = self.folder / f"grown-{count}.db", self.folder / f"grown-{count}.keys"
        if not keys.exists():
            print(f"Growing a database to {count:,} links", flush=True)
            remove_database(database)
            for command in [on_database(database, "create", target(0)),
                            ["sqlite3", "-bail", database, f".parameter set @count {count}",
                             f".read '{HERE / 'grow.sql'}'"], ["sync", database]]:
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            keys.write_bytes(subprocess.check_output(
                ["sqlite3", database, "SELECT generated_key FROM links"]))
        return database, keys

    def scratch_copy(self, database):
        copy = self.folder / "scratch.db"
        remove_database(copy)
        shutil.copy(database, copy)
        subprocess.run(["sync", copy], check=True)
        return copy

    def median(self, name, figure="rate"):
        return median(sample[figure] for sample in self.samples[name])

    def report(self, name, baseline=None):
        ratios = [ours["rate"] / theirs["rate"]
                  for ours, theirs in zip(self.samples[name], self.samples[baseline])]
        ratio = (f"{median(ratios):.2f} x {baseline} ({min(ratios):.2f} to {max(ratios):.2f})"
                 if ratios else "")
        errors = sum(sample["errors"] for sample in self.samples[name])
        peak_mb = max(sample["memory"] for sample in self.samples[name])
        print(f"{name:34} {self.median(name):8,.0f}/s  p95 {self.median(name, 'p95'):5.1f} ms  "
              f"p99 {self.median(name, 'p99'):5.1f} ms  {errors} errors  "
              f"{self.median(name, 'cpu'):5.1f} us CPU  {peak_mb:3.0f} MB  {ratio}", flush=True)

    def measure(self, name, contender, *load):
        with contender as server:
            self.samples[name].append({"idle": server.memory_mb(),
                                       **server.load(self.options.seconds, *load)})

    def redirects(self):
        small, keys = self.links(self.options.links)
        large, large_keys = self.grown_links(self.options.large)
        for _ in range(self.options.rounds):
            self.measure("nginx", nginx(self.folder), "redirect", keys, "keep-alive")
            self.measure("redirects", shorty(small), "redirect", keys, "keep-alive")
            self.measure("redirects, large", shorty(large), "redirect", large_keys, "keep-alive")
            self.measure("nginx, new connections", nginx(self.folder), "redirect", keys, "close")
            self.measure("redirects, new connections", shorty(small), "redirect", keys, "close")
        self.report("nginx")
        self.report("redirects", "nginx")
        self.report("redirects, large", "redirects")
        self.report("nginx, new connections")
        self.report("redirects, new connections", "nginx, new connections")
        print(f"{'idle memory':34} {self.median('redirects, large', 'idle'):.1f} MB")

    def creates(self):
        database, keys = self.links(self.options.links)
        copy, seconds = self.scratch_copy(database), self.options.seconds
        redirects = ("redirect", keys, "keep-alive")
        for _ in range(self.options.rounds):
            self.measure("nginx redirects", nginx(self.folder), *redirects)
            self.measure("creates", shorty(copy), "create")
            with shorty(copy) as server, server.start_load(seconds + 1, "create") as creates:
                self.samples["redirects during creates"].append(server.load(seconds, *redirects))
                assert json.loads(creates.communicate()[0].splitlines()[-1])["errors"] == 0
            with self.urls(self.options.links).open() as urls, subprocess.Popen(
                on_database(copy, "create", "-"), stdin=urls, stdout=subprocess.DEVNULL
            ) as bulk:
                self.measure("redirects during a bulk write", shorty(copy), *redirects)
                assert bulk.poll() is None, "the bulk write ended before the measurement"
                bulk.terminate()
        self.report("creates", "nginx redirects")
        self.report("redirects during creates")
        self.report("redirects during a bulk write")

    def resolve(self):
        database, keys = self.links(self.options.links)
        key, report = keys.read_text()[:8], self.folder / "resolve.json"
        ours = on_database(database, "resolve", key)[len(ON_SERVER_CORE):]
        theirs = ["sqlite3", str(database), "SELECT target FROM links WHERE id = "
                  f"(SELECT link_id FROM link_keys WHERE key = '{key}')"]
        subprocess.run([*ON_SERVER_CORE, "hyperfine", "-N", "--warmup=20", "--runs=200",
                        "--export-json", report, shlex.join(ours), shlex.join(theirs)],
                       check=True, capture_output=True)
        ours_s, theirs_s = (run["median"] for run in json.loads(report.read_text())["results"])
        print(f"{'resolve':34} {ours_s * 1000:.1f} ms, {ours_s / theirs_s:.1f} x sqlite3's "
              f"{theirs_s * 1000:.1f} ms")

    def stream(self):
        count, scratch = self.options.links, self.folder / "scratch.db"
        rows = self.folder / "rows.tsv"
        with self.links(count)[1].open() as keys, rows.open("w") as file:
            file.writelines(f"{key[:8]}\t{target(number)}\n" for number, key in enumerate(keys))
        ours_s, theirs_s = [], []
        for _ in range(self.options.rounds):
            remove_database(scratch)
            theirs_s.append(timed([*ON_SERVER_CORE, "sqlite3", "-tabs", scratch,
                                   "CREATE TABLE links (key TEXT UNIQUE, url TEXT)",
                                   f".import '{rows}' links"]))
            remove_database(scratch)
            with self.urls(count).open() as urls:
                ours_s.append(timed(on_database(scratch, "create", "-"), stdin=urls,
                                    stdout=subprocess.DEVNULL))
        print(f"{'create -':34} {count / median(ours_s):8,.0f}/s  "
              f"{median(theirs_s) / median(ours_s):.2f} x sqlite3's "
              f"{count / median(theirs_s):,.0f}/s")
        print(f"{'database size':34} {scratch.stat().st_size / count:.0f} bytes a link")


def main():
    parts = ["redirects", "creates", "resolve", "stream"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--large", type=int, default=10_000_000, help="links in the large database")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=10, help="of each load")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the databases between runs")
    options = parser.parse_args()
    # Not /tmp, which may be in memory and would make every commit free.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(options, folder)
        for part in options.only or parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
