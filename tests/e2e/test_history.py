"""History, undo, events and pruning."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from harness import PATIENCE_S, query, wait_for

URL = "https://example.com/"
DAY_MS = 86_400_000


def summary(entries):
    return [(entry["action"], entry["revision"]) for entry in entries]


def test_history_says_who_changed_what(cli):
    cli.create(URL, "--alias", "docs", "--title", "One\x1b")
    cli.ok("edit", "docs", "--url", URL + "2", "--user", "dana", "--password-stdin", stdin="s3cret")
    cli.ok("edit", "docs", "--password-stdin", "--alias", "manual", stdin="other")
    cli.ok("edit", "docs", "--no-password")
    cli.ok("edit", "docs", "--no-password")
    entries = cli.json_lines("history", "docs")
    assert summary(entries) == [("edit", 4), ("edit", 3), ("edit", 2), ("create", 1)]
    assert {entry["actor"] for entry in entries} == {"tester"}
    assert [entry["changes"] for entry in entries] == [
        {"password": {"from": "set", "to": "removed"}},
        {"alias": {"from": "docs", "to": "manual"}, "password": {"from": "set", "to": "changed"}},
        {"longURL": {"from": URL, "to": URL + "2"}, "userId": {"from": "tester", "to": "dana"},
         "password": {"from": None, "to": "set"}},
        {name: {"from": None, "to": value} for name, value in
         [("longURL", URL), ("alias", "docs"), ("title", "One\x1b"), ("userId", "tester")]}]
    row = cli.lines("history", "manual")[2].split("\t")
    assert row[:4] == ["2", entries[2]["time"], "tester", "edit"]
    assert row[4].startswith(f"longURL: {URL} -> {URL}2; ")
    for text in [cli.ok("history", "docs"), cli.ok("events", "--json"), cli.ok("events"),
                 cli.on_terminal("history", "docs", env={"NO_COLOR": "1"})]:
        assert "scrypt" not in text and "\x1b" not in text and "One" in text


def test_undo_reverts_the_last_change_or_goes_to_a_revision(cli):
    first = cli.json("create", URL, "--tag", "a", "--expires", "1d")
    key = first["key"]
    assert "has not changed" in cli.fails(2, "undo", key)
    second = cli.json("edit", key, "--alias", "docs", "--tag", "b", "--expires", "never")
    third = cli.json("edit", key, "--url", URL + "bad", "--disable")
    assert cli.json("undo", "docs") == second
    assert cli.json("undo", "docs") == third
    assert cli.json("undo", "docs", "--to", "1") == first == cli.json("show", key)
    assert cli.json("list", "--tag", "a") == first
    cli.fails(1, "resolve", "docs")
    assert "1 to 6" in cli.fails(2, "undo", key, "--to", "7")
    cli.create(URL, "--alias", "DOCS")
    assert "taken" in cli.fails(3, "undo", key)
    assert summary(cli.json_lines("history", key))[:2] == [("undo", 6), ("undo", 5)]


def test_a_mistaken_delete_of_everything_has_a_way_back(shorty, server):
    shorty.ok("import", "-", stdin=f"key,url,visits\nTwin,{URL}1,41\ntwin,{URL}2,0\n")
    shorty.create(URL, "--alias", "locked", "--password-stdin", stdin="x")
    assert server.get("/twin").status == 302
    wait_for(lambda: shorty.json("show", "twin")["visits"] == 1, "the count")
    before = shorty.ok("export")

    def keys(*flags):
        return "\n".join(line.split("\t")[0] for line in shorty.lines("list", *flags))

    shorty.ok("delete", "-", stdin=keys())
    assert (shorty.ok("export"), keys(), shorty.json("check")["ok"]) == ("", "", True)
    wait_for(lambda: server.get("/twin").status == 404, "the delete")
    assert summary(shorty.json_lines("history", "twin")) == [("delete", 2), ("import", 1)]
    shorty.ok("undo", "--deleted", "-", stdin=keys("--state", "deleted"))
    assert shorty.ok("export") == before
    assert server.post("/locked", "password=x").status == 303


def test_an_export_brings_back_a_link_that_was_deleted_since(shorty):
    key = shorty.create()
    exported = shorty.ok("export")
    shorty.ok("delete", key)
    assert shorty.json("import", "-", stdin=exported)["imported"] == 1
    assert shorty.ok("export") == exported
    assert summary(shorty.json_lines("history", key))[0] == ("import", 3)
    assert shorty.ok("list", "--state", "deleted") == ""


def test_undo_brings_back_the_newest_deleted_link_of_a_key(cli):
    for number in "12":
        cli.create(URL + number, "--alias", "docs")
        cli.ok("delete", "docs")
    cli.create(URL + "3", "--alias", "docs")
    assert "taken" in cli.fails(3, "undo", "docs", "--deleted")
    cli.ok("delete", "docs", "--forever")
    assert cli.json("undo", "docs")["longURL"] == URL + "2"
    assert URL + "3" not in cli.ok("events", "--json")
    assert summary(cli.json_lines("events"))[-2:] == [("delete", 2), ("undo", 3)]
    for _ in "12":
        cli.ok("delete", "docs", "--forever")
    for command in ["undo", "history"]:
        cli.fails(1, command, "docs")
    assert URL not in cli.ok("events", "--json")


def test_a_retried_undo_undoes_once(shorty, server):
    key = shorty.create()
    shorty.ok("edit", key, "--title", "T")

    def undo(body=None):
        return server.post(f"/api/v1/links/{key}/undo", body, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(4) as pool:
        assert [reply.json["title"] for reply in pool.map(lambda _: undo(), range(4))] == [None] * 4
    assert undo({"to": 2}).status == 409
    assert len(shorty.lines("history", key)) == 3


def test_every_door_names_its_actor_and_a_member_sees_only_their_own(shorty, server):
    dana, erin = shorty.token("dana"), shorty.token("erin")
    server.post("/create", {"longURL": URL, "alias": "web"}, token=dana)
    server.get(f"/yourls-api.php?signature={erin}&action=shorturl&keyword=yourls&url={URL}")
    shorty.ok("import", "-", "--user", "dana", stdin=f"key,url\nfile,{URL}\n")
    shorty.ok("edit", "yourls", "--user", "dana", env={"USER": "root2"})
    assert [(event["key"], event["actor"]) for event in shorty.json_lines("events")] == [
        ("web", "dana"), ("yourls", "erin"), ("file", "tester"), ("yourls", "root2")]
    assert "root2" not in shorty.ok("user", "list")
    assert len(server.get("/api/v1/events", token=dana).json["events"]) == 4
    assert server.get("/api/v1/events", token=erin).json["events"] == []
    assert server.post("/api/v1/links/yourls/undo", token=erin).status == 403
    shorty.ok("delete", "web", "--forever")
    assert server.get("/api/v1/events", token=erin).json["events"] == []
    assert server.get("/api/v1/links?state=deleted", token=erin).json["links"] == []


@contextmanager
def following(shorty, *flags):
    with shorty.start("events", "--follow", "--json", *flags, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_follower_skips_no_event_of_concurrent_writers(shorty):
    shorty.create(URL, "--alias", "first")

    def write(worker):
        keys = [link["key"] for link in shorty.json_lines("create", "-", stdin=f"{URL}\n" * 150)]
        for number in range(3):
            shorty.ok("edit", keys[0], "--title", f"{worker} {number}")
        return keys

    with following(shorty) as follower, ThreadPoolExecutor(6) as pool:
        written = {key for keys in pool.map(write, range(6)) for key in keys}
        shorty.create(URL, "--alias", "last")
        seen = [json.loads(follower.stdout.readline())]
        while seen[-1]["key"] != "last":
            seen.append(json.loads(follower.stdout.readline()))
        follower.stdout.close()
        assert follower.wait(timeout=PATIENCE_S) == 0
    assert {event["key"] for event in seen} == written | {"first", "last"}
    assert seen == shorty.json_lines("events") and len(seen) == 2 + 6 * 153
    for key in written:
        revisions = [event["revision"] for event in seen if event["key"] == key]
        assert revisions == list(range(1, len(revisions) + 1))
    assert shorty.json_lines("events", "--after", seen[-3]["position"]) == seen[-2:]
    assert shorty.ok("events", "--after", "now") == ""


def test_a_pruned_position_is_reported(cli):
    cli.create(URL, "--alias", "docs")
    for title in "abc":
        cli.ok("edit", "docs", "--title", title)
    events = cli.json_lines("events")
    assert cli.json("prune", "--history", "1d")["events"] == 0
    assert cli.ok("prune", "--history", "0s", "--dry-run") == (
        "would remove 0 deleted links and 3 events")
    assert cli.json("prune", "--history", "0s")["events"] == 3
    assert "pruned" in cli.fails(4, "events", "--follow", "--after", events[0]["position"])
    assert cli.json_lines("events") == events[3:] == cli.json_lines(
        "events", "--after", events[2]["position"])
    assert "pruned" in cli.fails(4, "undo", "docs", "--to", "1")
    assert cli.json("undo", "docs")["title"] == "b"
    for position in ["999999", "x", ""]:
        cli.fails(2, "events", "--after", position)


def test_a_deleted_link_is_erased_after_thirty_days(shorty):
    for alias, days in [("old", 31), ("older", 32), ("recent", 29)]:
        shorty.ok("import", "-", stdin=f"key,url,visits\n{alias},{URL}{alias},3\n")
        shorty.ok("delete", alias)
        query(shorty.db, f"UPDATE links SET deleted_at = deleted_at - {days * DAY_MS} "
                         f"WHERE alias = '{alias}'")
        if alias == "old":
            assert "30 days" in shorty.fails(1, "undo", "old")
            assert shorty.json("prune")["deletedLinks"] == 1
    shorty.serve()
    wait_for(lambda: query(shorty.db, "SELECT count(*) FROM visit_totals") == [(1,)], "pruning")
    assert [event["key"] for event in shorty.json_lines("events")] == [
        "old", "old", "older", "older", "recent", "recent"]
    assert URL + "old" not in shorty.ok("events")
    assert shorty.json("undo", "recent")["visits"] == 3
    assert shorty.json("check")["ok"]


def test_emptying_the_list_of_deleted_links_erases_no_live_one(cli):
    cli.ok("domain", "add", "https://old.example")
    for domain in ["default", "old.example"]:
        cli.create("https://example.com/old", "--alias", "docs", "--domain", domain)
        cli.ok("delete", "docs", "--domain", domain)
    cli.ok("domain", "remove", "old.example")
    cli.create("https://example.com/new", "--alias", "docs")
    names = [line.split("\t")[0] for line in cli.lines("list", "--state", "deleted")]
    assert names == ["(removed)/docs", "docs"]
    cli.fails(2, "delete", "docs", "--deleted")
    cli.ok("delete", "docs", "--forever", "--deleted")
    assert "no deleted link" in cli.fails(1, "delete", "docs", "--forever", "--deleted")
    assert cli.ok("resolve", "docs") == "https://example.com/new"
