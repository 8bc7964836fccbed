"""Times `shorty import` against `sqlite3` importing the same CSV file into a table with a unique
index on the key, and reports peak memory. Keys are random, as a shortener's are."""

import argparse
import http.client
import json
import os
import random
import re
import string
import subprocess
import tempfile
import threading
import time
from math import inf
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("SHORTY_BINARY", str(ROOT / "build" / "shorty"))
COLUMNS = ("keyword", "url", "title", "timestamp", "clicks")
DIGITS = string.digits + string.ascii_letters


def rows(count):
    chance = random.Random(1)
    for number in range(count):
        scrambled = (number + 1) * 2_176_477_521_739 % 62**7  # One to one, so no key repeats.
        key = "".join(DIGITS[scrambled // 62**place % 62] for place in range(6, -1, -1))
        yield (key, f"https://example.com/articles/{chance.getrandbits(48):x}?ref={number}",
               f"Article {number}", f"2024-{number % 12 + 1:02}-{number % 28 + 1:02} 10:00:00",
               number % 50)


def write_file(path, count):
    with path.open("w") as file:
        if path.suffix == ".csv":
            file.write(",".join(COLUMNS) + "\n")
            file.writelines(",".join(map(str, row)) + "\n" for row in rows(count))
        else:
            file.writelines(("," if number else "[") + json.dumps(dict(zip(COLUMNS, row)))
                            for number, row in enumerate(rows(count)))
            file.write("]")


def measure(*command):
    """Seconds, CPU seconds, peak megabytes and the output of a command."""
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command[0]} failed"
    return (time.monotonic() - started, usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss * 1024 / 1e6, output)


def report(name, count, seconds, cpu_seconds, megabytes):
    print(f"{name:8}{seconds:7.1f} s{cpu_seconds:7.1f} s CPU{count / seconds:10,.0f} rows/s"
          f"{megabytes:6.0f} MB", flush=True)


class BusyServer:
    """A server on the same database, whose client creates a link and visits it, over and over."""

    def __init__(self, database):
        self.process = subprocess.Popen(
            [BINARY, "--config", os.devnull, "--db", database, "serve", "--listen", "127.0.0.1:0",
             "--rate-limit", "0"],
            stderr=subprocess.PIPE, text=True)
        self.port = next(int(found[1]) for line in self.process.stderr
                         if (found := re.search(r"listening on \S+:(\d+)", line)))
        self.waits = {"create": [], "redirect": []}
        self.stopping = threading.Event()
        self.client = threading.Thread(target=self.keep_asking)
        self.client.start()

    def ask(self, kind, status, *request):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        started = time.monotonic()
        connection.request(*request)
        reply = connection.getresponse()
        body = reply.read()
        self.waits[kind].append(time.monotonic() - started if reply.status == status else inf)
        connection.close()
        return body

    def keep_asking(self):
        while not self.stopping.wait(0.1):
            body = self.ask("create", 200, "POST", "/create", '{"longURL":"https://example.com/"}')
            self.ask("redirect", 302, "GET", "/" + json.loads(body).get("key", ""))

    def finish(self):
        self.stopping.set()
        self.client.join()
        self.process.terminate()
        self.process.communicate()
        for kind, waits in self.waits.items():
            print(f"the slowest of {len(waits)} {kind}s meanwhile took {max(waits):.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--json", action="store_true", help="give shorty one JSON array instead")
    parser.add_argument("--strict", action="store_true", help="import with --strict")
    parser.add_argument("--serve", action="store_true", help="also time a server's replies")
    parser.add_argument("--no-baseline", action="store_true", help="do not run sqlite3")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = folder / "links.csv"
        file = folder / "links.json" if options.json else table
        for path in {file} if options.no_baseline else {file, table}:
            write_file(path, options.rows)
        if not options.no_baseline:
            baseline = measure(
                "sqlite3", folder / "baseline.db", f"CREATE TABLE links ({', '.join(COLUMNS)})",
                "CREATE UNIQUE INDEX by_key ON links (keyword)",
                f".import --csv --skip 1 '{table}' links")
            report("sqlite3", options.rows, *baseline[:3])
        server = BusyServer(folder / "shorty.db") if options.serve else None
        try:
            ours = measure(BINARY, "--config", os.devnull, "--db", folder / "shorty.db",
                           "--log-level", "warn", "--json",
                           "import", file, "--timezone", "UTC", *["--strict"] * options.strict)
        finally:
            if server:
                server.finish()
        assert json.loads(ours[3])["imported"] == options.rows, ours[3]
        report("shorty", options.rows, *ours[:3])
        if not options.no_baseline:
            print(f"shorty imports at {baseline[0] / ours[0]:.2f} times the rate of sqlite3")


if __name__ == "__main__":
    main()
