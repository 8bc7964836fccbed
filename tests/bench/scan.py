#!/usr/bin/env python3
"""Times decode-id --scan against grep, and counts its finds in logs that hold no ID.

Prints the Markdown tables of shorty-ids(7). Name real logs to have them measured too.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ids import BINARY, print_table

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from log_samples import KINDS, Values, ordinary_log  # noqa: E402

SCAN = [BINARY, "--config", os.devnull, "decode-id", "--scan"]
GREP = ["grep", "-oE", "[0-9]{17,19}"]
TIMED_BYTES = 20_000_000
ROUNDS = 5


def run(command, path):
    """Its processor time and its lines. They go to a pipe, since grep skips work for /dev/null."""
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    result = subprocess.run([*command, path], capture_output=True,
                            env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"})
    assert result.returncode in (0, 1), result.stderr
    return used() - before, result.stdout.count(b"\n")


def measure(name, text, path):
    path.write_bytes(text)
    _, finds = run(SCAN, path)
    path.write_bytes(text * max(1, TIMED_BYTES // len(text)))
    rounds = [[run(command, path)[0] for command in (SCAN, GREP)] for _ in range(ROUNDS)]
    scan_s, grep_s = map(min, zip(*rounds))
    lines = text.count(b"\n")
    return [name, f"{lines:,}", f"{finds:,}", f"{path.stat().st_size / 1e6 / scan_s:.0f}",
            f"{grep_s / scan_s:.2f}"]


def log_with_ids(lines, make_id):
    values = Values(1, time.time())
    return "".join(f"{values.date()} level=info msg=paid order_id={make_id(values)} "
                   f"took={values.number(900)}ms\n" for _ in range(lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    parser.add_argument("--lines", type=int, default=20_000, help="of each generated log")
    arguments = parser.parse_args()
    logs = {str(path): path.read_bytes() for path in arguments.logs}
    logs |= {kind: ordinary_log(kind, arguments.lines, time.time()).encode() for kind in KINDS}
    for name, make_id in {
        "a Snowflake ID on each line": lambda values: 10**18 + values.number(10**18),
        "a UUID on each line": lambda values: f"{values.hex(8)}-0000-4000-8000-{values.hex(12)}",
    }.items():
        logs[name] = log_with_ids(arguments.lines, make_id).encode()
    with tempfile.TemporaryDirectory() as folder:
        print_table("Scanning", ["Log", "Lines", "Finds", "MB a second", "Against grep"],
                    [measure(name, text, Path(folder) / "log") for name, text in logs.items()])


if __name__ == "__main__":
    main()
