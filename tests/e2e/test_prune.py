"""Pruning ended links and old counts. test_history.py has deleted links and events."""

import pytest

from harness import query, wait_for
from test_reports import count, days_ago, load, rows, visited


@pytest.fixture
def aged_links(shorty):
    old = {"creationTime": "2020-01-01T00:00:00Z"}
    load(shorty,
         visited("expired", count(days_ago(200), 2), expirationTime=days_ago(100), **old),
         visited("just-expired", expirationTime=days_ago(10), **old),
         visited("used-up", count(days_ago(100), 1), maxVisits=1, **old),
         visited("just-used-up", count(days_ago(100), 1), count(days_ago(10), 1),
                 maxVisits=2, **old),
         visited("disabled", disabled=True, **old),
         visited("live", count(days_ago(100), 5), count(days_ago(100), 1, ""),
                 count(days_ago(10), 3), maxVisits=9, **old))


def deleted_keys(cli):
    return sorted(cli.lines("list", "--state", "deleted", "--fields", "key"))


def test_only_what_is_asked_for_and_old_enough_goes(cli, shorty, aged_links):
    before = shorty.ok("export")
    assert cli.ok("prune") == "removed 0 deleted links and 0 events"
    assert cli.ok("prune", "--ended", "90d", "--stats", "90d", "--dry-run") == (
        "would remove 0 deleted links, 2 ended links, 5 daily counts and 0 events")
    for flag in ["--ended", "--stats"]:
        assert "'90'" in cli.fails(2, "prune", "--history", "0s", flag, "90")
        cli.fails(2, "prune", flag, "")
    assert shorty.ok("export") == before

    assert cli.json("prune", "--stats", "90d")["counts"] == 5
    assert rows(cli, "link", "--days", "365") == [("live", 3, 0), ("just-used-up", 1, 0)]
    assert cli.json("stats", "--days", "365")["visits"] == 4
    assert [cli.json("stats", "live")[total] for total in ["visits", "bots"]] == [8, 1]
    assert cli.json("prune", "--ended", "90d")["endedLinks"] == 2
    assert deleted_keys(cli) == ["expired", "used-up"]
    assert cli.json("undo", "expired")["visits"] == 2
    shorty.ok("check")


def test_a_server_prunes_on_its_schedule(shorty, aged_links):
    query(shorty.db, "INSERT INTO misses (day, domain_id, key, visits, bots, seen_at) "
                     "VALUES (19000, 0, 'old', 1, 0, 0)")
    shorty.serve("--prune-ended", "90d", "--prune-stats", "150d")
    wait_for(lambda: not query(shorty.db, "SELECT 1 FROM misses"), "pruning")
    assert deleted_keys(shorty) == ["expired", "used-up"]
    assert query(shorty.db, "SELECT count(*) FROM visit_counts") == [(6,)]


def test_work_of_many_steps_misses_nothing_and_goes_on_from_a_cursor(shorty, server):
    counts = [count(f"2020-01-{day:02}", 1) for day in range(1, 21)]
    load(shorty, *(visited(f"k{n}", *counts, creationTime="2019-01-01T00:00:00Z",
                           expirationTime="2021-01-01" if n % 2 else None) for n in range(1100)))
    last_id = shorty.json("list", "--limit", "1")["id"]
    rest = server.post("/api/v1/prune", {"ended": "1d", "stats": "1d", "dryRun": True,
                                         "cursor": f"2-{last_id}"}).json
    assert (rest["endedLinks"], rest["counts"], rest["hasMore"]) == (0, 20, False)
    assert server.post("/api/v1/prune", {"cursor": "9-0"}).status == 400
    for flags, expected in [(["--dry-run"], (550, 22000)), ([], (550, 22000)), ([], (0, 0))]:
        pruned = shorty.json("prune", "--ended", "1d", "--stats", "1d", *flags)
        assert (pruned["endedLinks"], pruned["counts"]) == expected
    shorty.ok("check")
