"""Times import, export, a search and resolve as whole processes, against sqlite3 in the same run.
A ratio is the median of the rounds' own ratios, of wall time and of processor time."""

import argparse
import http.client
import json
import os
import re
import string
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple
from itertools import chain
from math import inf
from pathlib import Path
from statistics import median

from contenders import HERE, SHORTY, target
from databases import remove_database

QUICK_PARTS = ["import", "export", "search", "resolve", "size"]
PARTS = [*QUICK_PARTS, "growth", "beside"]
COLUMNS = ("keyword", "url", "title", "timestamp", "clicks")
DIGITS = string.digits + string.ascii_letters

Cost = namedtuple("Cost", "wall cpu megabytes")


def row(number):
    """As YOURLS exports it, with a scattered key that no other number has."""
    scrambled = (number + 1) * 2_176_477_521_739 % 62**7
    key = "".join(DIGITS[scrambled // 62**place % 62] for place in range(6, -1, -1))
    url = f"https://example.com/articles/{number * 0x9E3779B97F4B % 2**48:x}?ref={number}"
    return (key, url, f"Article {number}",
            f"2024-{number % 12 + 1:02}-{number % 28 + 1:02} 10:00:00", str(number % 50))


def rare_word(number):
    """What only that row's target holds, in another letter case."""
    return re.search(r"(\w+)\?", row(number)[1])[1].upper()


def write_lines(path, lines):
    """One at a time, since a child's peak memory counts that of this process too."""
    with path.open("w") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def write_rows(path, count):
    return write_lines(path, map(",".join, chain([COLUMNS], map(row, range(count)))))


def on(database, binary, *args):
    return [binary, "--config", os.devnull, "--log-level", "error", "--db", database, *args]


def cost_of(command, output, source=os.devnull):
    with open(source) as stdin, open(output, "w") as stdout:
        started = time.monotonic()
        with subprocess.Popen(command, stdin=stdin, stdout=stdout) as process:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.monotonic() - started
    assert status == 0, f"{command} failed"
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def report(part, costs, as_rate=False):
    """`costs` has each contender's rounds. shorty is compared with each of the others."""
    for name, rounds in costs.items():
        wall, cpu, megabytes = zip(*rounds)
        print(f"{part + ', ' + name:36} {median(wall) * 1000:9,.1f} ms {median(cpu) * 1000:9,.1f} "
              f"ms cpu {max(megabytes):5.0f} MB", flush=True)
    for name in (name for name in costs if name != "shorty"):
        ratios = {figure: [(getattr(ours, figure) / getattr(theirs, figure)) ** (1 - 2 * as_rate)
                           for ours, theirs in zip(costs["shorty"], costs[name])]
                  for figure in ("wall", "cpu")}
        print(f"  {('rate' if as_rate else 'time') + ' against ' + name:34}", *(
            f"{figure} {median(each):.3f} ({min(each):.3f} to {max(each):.3f}) "
            for figure, each in ratios.items()), flush=True)


class Visitor:
    """A server on the database, and a client that creates a link and visits it, over and over."""

    def __init__(self, database):
        self.server = subprocess.Popen(
            [SHORTY, "--config", os.devnull, "--db", database, "serve", "--listen", "127.0.0.1:0",
             "--rate-limit", "0"], stderr=subprocess.PIPE, text=True)
        self.port = next(int(found[1]) for line in self.server.stderr
                         if (found := re.search(r"listening on \S+:(\d+)", line)))
        self.waits = {"create": [], "redirect": []}
        self.stopping = threading.Event()
        self.client = threading.Thread(target=self.keep_asking)

    def __enter__(self):
        self.client.start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.client.join()
        self.server.terminate()
        self.server.communicate()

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


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.programs = {"shorty": SHORTY} | ({"other": options.against} if options.against else {})
        self.output = folder / "output"
        self.rows = folder / f"rows-{options.links}.csv"
        if not self.rows.exists():
            write_rows(self.rows, options.links)

    def database(self, name):
        return self.folder / f"imported-{name}-{self.options.links}.db"

    def import_command(self, name):
        if name != "sqlite3":
            return on(self.database(name), self.programs[name], "import", self.rows,
                      "--timezone", "UTC")
        return ["sqlite3", self.database(name), f"CREATE TABLE links ({', '.join(COLUMNS)})",
                "CREATE UNIQUE INDEX by_key ON links (keyword)",
                f".import --csv --skip 1 '{self.rows}' links", "SELECT max(rowid) FROM links"]

    def imported(self, name):
        if not self.database(name).exists():
            cost_of(self.import_command(name), self.output)
        return self.database(name)

    def on_each(self, *args):
        return {name: on(self.imported(name), binary, *args)
                for name, binary in self.programs.items()}

    def take_turns(self, commands, rounds, is_right, before=lambda name: None):
        costs = {name: [] for name in commands}
        for _ in range(rounds):
            for name, command in commands.items():
                before(name)
                costs[name].append(cost_of(command, self.output))
                assert is_right(), f"{command} gave a wrong result"
        return costs

    def lines(self):
        with self.output.open("rb") as file:
            return sum(chunk.count(b"\n") for chunk in iter(lambda: file.read(1 << 20), b""))

    def part_import(self):
        report("import", as_rate=True, costs=self.take_turns(
            {name: self.import_command(name) for name in ("sqlite3", *self.programs)},
            self.options.rounds, lambda: int(self.output.read_text().split()[0]) ==
            self.options.links, lambda name: remove_database(self.database(name))))

    def part_export(self):
        commands = {"sqlite3": ["sqlite3", "-json", self.imported("shorty"), "SELECT * FROM links"]}
        report("export", as_rate=True, costs=self.take_turns(
            commands | self.on_each("export"), self.options.rounds,
            lambda: self.lines() == self.options.links))

    def part_search(self):
        url, word = row(self.options.links // 3)[1], rare_word(self.options.links // 3)
        scan = f"SELECT target FROM links WHERE target LIKE '%{word}%' OR title LIKE '%{word}%'"
        commands = {"sqlite3": ["sqlite3", self.imported("shorty"), scan]}
        report("search", self.take_turns(
            commands | self.on_each("list", "--search", word), 2 * self.options.rounds + 1,
            lambda: self.lines() == 1 and url in self.output.read_text()))

    def part_resolve(self):
        key, url = row(self.options.links // 3)[:2]
        stem = subprocess.check_output(
            ["sqlite3", self.imported("shorty"), f"SELECT stem FROM redirects WHERE key = '{key}'"])
        commands = {"sqlite3": ["sqlite3", self.imported("shorty"),
                                "SELECT target FROM links WHERE id = "
                                f"(SELECT link_id FROM redirects WHERE stem = {int(stem)})"]}
        report("resolve", self.take_turns(
            commands | self.on_each("resolve", key), 70 * self.options.rounds,
            lambda: self.output.read_text() == url + "\n"))

    def part_size(self):
        count, urls = self.options.links // 4, self.folder / "urls"
        write_lines(urls, map(target, range(count)))
        for name, binary in self.programs.items():
            scratch = self.scratch()
            cost_of(on(scratch, binary, "create", "-"), self.output, urls)
            print(f"{'bytes a link, ' + name:36} {scratch.stat().st_size / count:.0f} with targets "
                  f"of 200 bytes; {self.imported(name).stat().st_size / self.options.links:.0f} "
                  "imported", flush=True)

    def scratch(self):
        remove_database(self.folder / "scratch.db")
        return self.folder / "scratch.db"

    def part_growth(self):
        """Inputs whose cost once grew faster than they did, each at two sizes."""
        for case in self.shared_target, self.reused_target, self.years_of_counts, self.long_search:
            for name, binary in self.programs.items():
                for scale in (1, 4) if name == "shorty" else (1,):
                    title, cost = case(lambda *args: on(self.folder / "scratch.db", binary, *args),
                                       scale, self.scratch().with_name("input"))
                    print(f"{title + ', ' + name:60} {cost.wall:6.2f} s {cost.cpu:6.2f} s cpu "
                          f"{cost.megabytes:4.0f} MB", flush=True)

    def shared_target(self, command, scale, file):
        file.write_text("url,title\n" + "".join(
            f"{target(0)},Title {number}\n" for number in range(2000 * scale)))
        return (f"import of {2000 * scale} keyless rows with one target",
                cost_of(command("import", file), self.output))

    def reused_target(self, command, scale, file):
        file.write_text(f"{target(0)}\n" * 2000 * scale)
        cost_of(command("create", "-", "--title", "Not to be reused"), self.output, file)
        return (f"create - --reuse, {2000 * scale} times among as many",
                cost_of(command("create", "-", "--reuse"), self.output, file))

    def years_of_counts(self, command, scale, file):
        link = {"key": "old", "otherKeys": [], "longURL": target(0)}
        link["creationTime"] = "2001-01-01T00:00:00Z"
        with file.open("w") as lines:
            for day in range(3650 * scale):
                date = time.strftime("%Y-%m-%d", time.gmtime(day * 86400))
                counts = [{"date": date, "referrer": f"site{number}.example", "browser": "Firefox",
                           "system": "Linux", "count": 1} for number in range(200)]
                print(json.dumps(link | {"moreVisitCounts" if day else "visitCounts": counts}),
                      file=lines)
        cost_of(command("import", file), self.output)
        cost = cost_of(command("export"), self.output)
        assert self.lines() == 365 * scale
        return f"export of {10 * scale} years of 200 referrers a day", cost

    def long_search(self, command, scale, file):
        write_lines(file, (f"https://example.com/{number}/{'a' * 30_000}"
                           for number in range(1000 * scale)))
        cost_of(command("create", "-"), self.output, file)
        return (f"search for 8,000 characters in {1000 * scale} long targets",
                cost_of(command("list", "--search", "a" * 4000 + "b" + "a" * 3999), self.output))

    def part_beside(self):
        """The import again, while a server on the same file creates and redirects, and then while
        commands come and go."""
        remove_database(self.database("shorty"))
        with Visitor(self.database("shorty")) as visitor:
            cost = cost_of(self.import_command("shorty"), self.output)
        remove_database(self.database("shorty"))
        report("import beside a server", {"shorty": [cost]})
        for kind, waits in visitor.waits.items():
            print(f"  the slowest of {len(waits)} {kind}s took {max(waits):.3f} s", flush=True)
        waits = []
        with subprocess.Popen(self.import_command("shorty"), stdout=subprocess.DEVNULL) as alone:
            while time.sleep(2) or alone.poll() is None:
                create = on(self.database("shorty"), SHORTY, "create", target(0))
                waits.append(cost_of(create, self.output).wall)
        remove_database(self.database("shorty"))
        print(f"  without a server, the slowest of {len(waits)} create commands took "
              f"{max(waits, default=0):.3f} s", flush=True)

    def part_postgresql(self):
        sys.path.insert(0, str(HERE.parent / "e2e"))
        from services import Postgres
        count, file = self.options.postgresql_links, self.scratch()
        rows = write_rows(self.folder / "postgresql.csv", count)
        cost_of(on(file, SHORTY, "import", rows, "--timezone", "UTC"), self.output)
        with Postgres() as postgres:
            database = postgres.new_database()
            copy = cost_of(on(file, SHORTY, "copy", "--to", database.url), self.output)
            print(f"{'PostgreSQL, copy':36} {copy.wall:9.2f} s for {count:,} links", flush=True)
            postgres.set("log_statement", "all")
            log = postgres.folder / "log"
            for title, args, lines in [
                    ("search, one match", ["list", "--search", rare_word(count // 3)], 1),
                    ("search, no match", ["list", "--search", "absent"], 0),
                    ("search, two signs", ["list", "--search", "~~"], 0),
                    ("search, all match", ["list", "--search", "EXAMPLE", "--limit", "20"], 20),
                    ("export", ["export"], count), ("check", ["check"], 1)]:
                start = log.stat().st_size
                cost = cost_of(on(database.url, SHORTY, *args), self.output)
                assert self.lines() == lines, title
                with log.open("rb") as file:
                    file.seek(start)
                    statements = sum(b"LOG:  execute" in line for line in file)
                print(f"{'PostgreSQL, ' + title:36} {cost.wall:9.2f} s {cost.cpu:6.2f} s cpu "
                      f"{cost.megabytes:4.0f} MB {statements:6,} statements", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[*PARTS, "postgresql"],
                        help="postgresql runs only when it is named")
    parser.add_argument("--quick", action="store_true", help="fewer links and parts: 1 minute")
    parser.add_argument("--against", metavar="BINARY", help="another shorty to compare with")
    parser.add_argument("--links", type=int)
    parser.add_argument("--postgresql-links", type=int, default=3_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the databases between runs")
    options = parser.parse_args()
    options.links = options.links or (100_000 if options.quick else 1_000_000)
    # Not /tmp, which may be in memory and would make every commit free.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(exist_ok=True)
        bench = Bench(options, folder)
        for part in options.only or (QUICK_PARTS if options.quick else PARTS):
            getattr(bench, f"part_{part}")()


if __name__ == "__main__":
    main()
