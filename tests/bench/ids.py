#!/usr/bin/env python3
"""Compares the ID schemes as primary keys, and times gen-id and decode-id.

Prints the Markdown tables of shorty-ids(7), which explains the method. Needs Linux and jq.
"""

import argparse
import bisect
import collections
import itertools
import os
import re
import resource
import sqlite3
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

BINARY = os.environ.get("SHORTY_BINARY", Path(__file__).resolve().parents[2] / "build" / "shorty")
SHARDS = 16
BATCH_ROWS = 50_000
PAGE_BYTES = 4096
SNOWFLAKE_LIMIT = 4_096_000
SCHEMES = {
    "snowflake": [],
    "ticket": [],
    "step": ["--step", "4", "--offset", "1"],
    "uuid7": [],
    "sharded": ["--tables", ",".join(map(str, range(SHARDS)))],
    "random": [],
    "uuid4": [],
}


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)


def shorty(folder, *args):
    return [BINARY, "--config", os.devnull, "--log-level", "warn", "--db", folder / "ids.db", *args]


def timed(command, source=os.devnull, target=os.devnull):
    """Seconds by the clock, and of processor time."""
    def processor_s():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with open(source) as stdin, open(target, "w") as stdout:
        wall, processor = time.perf_counter(), processor_s()
        subprocess.run(command, stdin=stdin, stdout=stdout, check=True)
        return time.perf_counter() - wall, processor_s() - processor


def column_of(scheme):
    """The table that suits the scheme, and the function that makes a line its key."""
    if scheme.startswith("uuid"):
        return ("(id BLOB PRIMARY KEY, data BLOB) WITHOUT ROWID",
                lambda line: bytes.fromhex(line.replace("-", "")))
    if scheme == "sharded":
        return "(id TEXT PRIMARY KEY, data BLOB) WITHOUT ROWID", str.strip
    return "(id INTEGER PRIMARY KEY, data BLOB)", int


def bytes_written():
    return int(re.search(r"wchar: (\d+)", Path("/proc/self/io").read_text())[1])


def insert(scheme, ids, sizes):
    """For each size: rows a second, file bytes, pages written, and the leaves' fill."""
    path = ids.with_name("rows.db")
    definition, key_of = column_of(scheme)
    database = sqlite3.connect(path)
    database.executescript(
        f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
        f"PRAGMA cache_size = -16384; CREATE TABLE item {definition}")
    results, seconds, rows, written_before = [], 0, 0, bytes_written()
    with ids.open() as lines:
        for size in sizes:
            while rows < size:
                batch = [(key_of(line),)
                         for line in itertools.islice(lines, min(BATCH_ROWS, size - rows))]
                start = time.process_time()
                with database:
                    database.executemany("INSERT INTO item VALUES (?, zeroblob(32))", batch)
                seconds += time.process_time() - start
                rows += len(batch)
            (fill,) = database.execute("SELECT 1 - 1.0 * sum(unused) / sum(pgsize) FROM dbstat "
                                       "WHERE name = 'item' AND pagetype = 'leaf'").fetchone()
            results.append((rows / seconds, path.stat().st_size,
                            (bytes_written() - written_before) / PAGE_BYTES, fill))
    database.close()
    path.unlink()
    return results


def spread(lines):
    """The busiest shard's share of the newer half of the IDs, under each rule."""
    numbers = [int(line.replace("-", ""), 16 if "-" in line else 10) for line in lines]
    old, new = sorted(numbers[:len(numbers) // 2]), numbers[len(numbers) // 2:]
    bounds = [old[len(old) * i // SHARDS] for i in range(1, SHARDS)]
    rules = (lambda number: number % SHARDS,
             lambda number: bisect.bisect(bounds, number),
             lambda number: zlib.crc32(str(number).encode()) % SHARDS)
    return [f"{max(collections.Counter(map(rule, new)).values()) / len(new):.1%}" for rule in rules]


def compare_schemes(folder, sizes):
    ids = folder / "ids.txt"
    inserts, spreads = {}, {}
    for scheme, options in SCHEMES.items():
        command = shorty(folder, "gen-id", "--scheme", scheme, "-n", str(sizes[-1]), *options)
        timed(command, target=ids)
        inserts[scheme] = insert(scheme, ids, sizes)
        with ids.open() as lines:
            spreads[scheme] = spread(itertools.islice(lines, 200_000))
    spreads["snowflake, one at a time"] = spread(
        subprocess.check_output(shorty(folder, "gen-id"), text=True) for _ in range(1000))

    for i, size in enumerate(sizes):
        rows = []
        for scheme, results in inserts.items():
            rate, file_bytes, pages, fill = results[i]
            rows.append([scheme, f"{round(rate, -3):,.0f}", f"{rate / inserts['ticket'][i][0]:.2f}",
                         f"{file_bytes / 1e6:.0f}", f"{pages * 1000 / size:.0f}", f"{fill:.0%}"])
        print_table(f"Inserting {size:,} rows",
                    ["Scheme", "Rows a second", "Against ticket", "File, MB",
                     "Page writes per 1,000 rows", "Leaf fill"], rows)
    print_table(f"The busiest of {SHARDS} shards' share of new rows; even is {1 / SHARDS:.2%}",
                ["Scheme", "By modulo", "By range", "By hash"],
                [[scheme, *shares] for scheme, shares in spreads.items()])


def best_rate(folder, count, *options):
    command = shorty(folder, "gen-id", "-n", str(count), *options)
    return count / min(timed(command)[0] for _ in range(3))


def time_commands(folder, lines):
    print_table("Issuing", ["Scheme", "Million IDs a second"], [
        [scheme, f"{best_rate(folder, lines, '--scheme', scheme, *options) / 1e6:.1f}"]
        for scheme, options in SCHEMES.items()])
    count = 20_000_000
    rate = best_rate(folder, count)
    print(f"\ngen-id -n {count}: {rate:,.0f} IDs a second, "
          f"{rate / SNOWFLAKE_LIMIT:.1%} of the layout's limit")
    ids, decoded = folder / "ids.txt", folder / "decoded.jsonl"
    timed(shorty(folder, "gen-id", "-n", str(lines)), target=ids)
    as_json = shorty(folder, "decode-id", "--json", "-")
    seconds = {
        "decode-id -": timed(shorty(folder, "decode-id", "-"), ids)[1],
        "decode-id --json -": timed(as_json, ids, decoded)[1],
        "decode-id --json -, on that JSON": timed(as_json, decoded)[1],
        "jq -c ., on that JSON": timed(["jq", "-c", "."], decoded)[1],
    }
    baseline = seconds["jq -c ., on that JSON"]
    print_table(f"Decoding {lines:,} lines", ["Command", "Lines a second", "Against jq"],
                [[name, f"{round(lines / taken, -3):,.0f}", f"{baseline / taken:.1f}"]
                 for name, taken in seconds.items()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000],
                        help="the table sizes to measure")
    parser.add_argument("--only", choices=["schemes", "commands"])
    options = parser.parse_args()
    sizes = sorted(options.rows)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{os.cpu_count()} cores of {model[1] if model else os.uname().machine}, "
          f"SQLite {sqlite3.sqlite_version}")
    with tempfile.TemporaryDirectory(prefix="shorty-bench-") as folder:
        if options.only != "commands":
            compare_schemes(Path(folder), sizes)
        if options.only != "schemes":
            time_commands(Path(folder), sizes[0])


if __name__ == "__main__":
    main()
