"""The databases that speed.py serves. Each is made once in a folder, for each program."""

import hashlib
import os
import shutil
import subprocess
import time

from contenders import HERE, SHORTY, on_database, target

# None of the first four holds for the load's visitor, so all five are tried.
FIVE_RULES = ["device=ios", "country=DE,AT language=de", "query=campaign:spring",
              "ip=192.0.2.0/24", "browser=chrome language=en after=2020-01-01"]


def timed(command, **options):
    started = time.monotonic()
    subprocess.run(command, check=True, **options)
    return time.monotonic() - started


def remove_database(path):
    for file in path.parent.glob(path.name + "*"):
        file.unlink()


def copy_database(source, copy):
    remove_database(copy)
    subprocess.run(["sync", shutil.copy(source, copy)], check=True)
    return copy


def drop_from_page_cache(path):
    with path.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def grown(folder, count):
    """A database in schema 1, and the file of its keys."""
    database, keys = folder / f"grown-{count}.db", folder / f"{count}.keys"
    if not keys.exists():
        print(f"Growing a database to {count:,} links", flush=True)
        copy_database(HERE.parent / "fixtures/schema-1.db", database)
        subprocess.run(["sqlite3", "-bail", database, f".parameter set @count {count}",
                        f".read '{HERE / 'grow.sql'}'"], check=True, stdout=subprocess.DEVNULL)
        keys.write_bytes(subprocess.check_output(
            ["sqlite3", database, "SELECT generated_key FROM links"]))
    return database, keys


def links(folder, count, binary=SHORTY):
    """That program's own copy of `grown`, upgraded to its schema."""
    source, keys = grown(folder, count)
    database = folder / f"{hashlib.sha256(binary.encode()).hexdigest()[:8]}-{count}.db"
    if not database.exists():
        copy_database(source, database)
        seconds = timed(on_database(database, "list", "--limit", "1", binary=binary),
                        stdout=subprocess.DEVNULL)
        for kept in folder.glob(database.name + ".schema-*"):
            kept.unlink()
            print(f"{'upgrade':36} {seconds / count * 1e6:.1f} s a million links", flush=True)
    return database, keys


def popular_links(folder, rules):
    """Only the 10,000 popular links, each with these rules."""
    database, keys = folder / f"rules-{len(rules)}.db", folder / f"rules-{len(rules)}.keys"
    if not keys.exists():
        options = [word for rule in rules for word in ("--rule", f"{rule} {target(0)}")]
        made = subprocess.check_output(on_database(database, "create", "-", *options), text=True,
                                       input="\n".join(map(target, range(10_000))))
        keys.write_text(made.replace("http://localhost:8080/", ""))
    return database, keys
