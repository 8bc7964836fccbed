"""Keys and IDs do not repeat after wrong clocks, restores and imports, and counters last."""

import json
import shutil

import pytest

from harness import Shorty, query, shifted_clock
from on_postgres import node, postgres  # noqa: F401
from services import Postgres, output_of

URLS = "https://example.com/\n" * 5


def keys(shorty):
    return {link["key"] for link in shorty.json_lines("create", "-", stdin=URLS)}


def randoms(shorty, **options):
    return set(shorty.lines("gen-id", "--scheme", "random", "-n", "5", **options))


def make_the_database(shorty, clock):
    shorty.ok("user", "add", "dana", env=clock)


def use_the_counters(shorty, clock):
    shorty.create()
    shorty.create(env=clock)
    randoms(shorty, env=clock)


def use_them_as_the_first_release_did(shorty, clock):
    use_the_counters(shorty, clock)
    query(shorty.db, "DELETE FROM properties WHERE name LIKE 'floor:%'")


@pytest.mark.parametrize("ahead", ["+3h", "+1y", "+40y"])
@pytest.mark.parametrize("by_backup", [True, False], ids=["backup", "file"])
@pytest.mark.parametrize(
    "mistake", [make_the_database, use_the_counters, use_them_as_the_first_release_did])
def test_a_copy_repeats_nothing_after_a_clock_was_ahead(shorty, mistake, by_backup, ahead):
    mistake(shorty, shifted_clock(ahead))
    copy = Shorty(shorty.home, SHORTY_DB="copy.db")
    if by_backup:
        shorty.ok("backup", "copy.db")
    else:
        shutil.copy(shorty.db, shorty.home / "copy.db")

    def use(database):
        database.ok("accept-clock")
        issued = keys(database) | randoms(database)
        path = shorty.db if database is shorty else shorty.home / "copy.db"
        return issued, query(path, "SELECT taken - 5, taken FROM counters "
                                   "WHERE name IN ('keys', 'random:default') ORDER BY name")

    (lost, lost_ranges), (again, ranges) = use(shorty), use(copy)
    assert len(lost | again) == 20
    # Above them, and not merely beside them, or it would run into them later.
    assert [first >= end for (first, _), (_, end) in zip(ranges, lost_ranges)] == [True, True]


def test_a_backup_stays_ahead_of_a_bulk_run_after_a_clock_was_ahead(shorty):
    randoms(shorty)
    randoms(shorty, env=shifted_clock("+1y"))
    shorty.ok("backup", "copy.db")
    bulk = ["gen-id", "--scheme", "random", "-n", "30000"]
    assert set(shorty.lines(*bulk)).isdisjoint(shorty.lines("--db", "copy.db", *bulk))


def test_a_dump_repeats_nothing_after_the_primary_was_ahead(postgres, tmp_path):  # noqa: F811
    original, restored = (node(tmp_path / name, postgres.new_database()) for name in "ab")
    original.ok("user", "add", "dana")
    query(original.db, "UPDATE shorty.id_state SET counter_origin = counter_origin + 31536000000")
    output_of("pg_dump", "--format=custom", "--file", tmp_path / "dump", original.db.url)
    lost = keys(original) | randoms(original)
    output_of("pg_restore", "--dbname", restored.db.url, tmp_path / "dump")
    assert len(lost | keys(restored) | randoms(restored)) == 20


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_the_ids_of_imported_links_are_skipped_when_their_time_comes(shorty, engine, request):
    # A slow clock stays within the imported milliseconds, however busy the machine is.
    then = shifted_clock("@2040-01-01 00:00:00 x0.02")
    if engine == "postgresql":
        primary = Postgres().__enter__()
        request.addfinalizer(primary.__exit__)
        shorty = node(shorty.home, primary.new_database())
    first = int(shorty.ok("gen-id", "--floor", "2040-01-01"))
    imported = {first + (ms << 22) + sequence for ms in range(500) for sequence in (0, 1, 3)}
    shorty.ok("import", "-", stdin="".join(
        json.dumps({"key": f"k{number}", "longURL": "https://example.com/", "id": str(number),
                    "otherKeys": []}) + "\n" for number in imported))
    if engine == "postgresql":
        primary.stop()
        primary.start(env=shifted_clock("2040-01-01 00:00:00"))
    issued = [int(text) for text in shorty.lines("gen-id", "-n", "3", env=then)]
    issued.append(int(shorty.json("create", "https://example.com/", env=then)["id"]))
    assert first <= min(issued) and max(issued) < max(imported)
    assert len(set(issued) - imported) == 4


def test_a_member_cannot_leave_a_counter_without_values(shorty):
    admin, member = shorty.token("root", "--admin"), shorty.token("dana")
    server = shorty.serve()

    def issue(token, **options):
        return server.post("/api/v1/ids", {"scheme": "step", **options}, token=token)

    for step in (2**63 - 1, 2**50, 65537):
        reply = issue(member, step=str(step), offset=str(step - 1))
        assert reply.status == 403 and "above 65536" in reply.json["detail"]
    assert issue(member, step=65536, offset=1, count=2).json == {"ids": ["1", "65537"]}
    wide = {"name": "wide", "step": 10**9, "offset": 7}
    assert issue(admin, **wide).json == {"ids": ["7"]}
    assert issue(member, **wide).json == {"ids": ["1000000007"]}


@pytest.mark.parametrize("command", [["gen-id"], ["gen-id", "--floor", "2026-01-01"],
                                     ["decode-id", "7400000000000000000"]])
def test_an_epoch_that_looks_like_seconds_gets_a_line(shorty, command):
    for epoch, warns in [("99999999", False), ("100000000", True), ("1577836800", True),
                         ("99999999999", True), ("100000000000", False)]:
        result = shorty.run(*command, "--epoch", epoch)
        assert result.returncode == 0
        assert result.stderr.count(f"for seconds, give {epoch}000") == warns


def test_a_server_logs_an_epoch_that_looks_like_seconds(shorty):
    assert "for seconds, give 1577836800000" in shorty.serve("--epoch", "1577836800").log()
