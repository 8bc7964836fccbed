"""Databases that earlier releases wrote. tests/fixtures/make_fixture.py makes them."""

import json
import shutil
import time
from urllib.parse import quote

import pytest

from harness import BROWSER, ROOT, query, shifted_clock

FIXTURES = sorted((ROOT / "tests/fixtures").glob("schema-*.db"))


@pytest.fixture(params=FIXTURES, ids=lambda path: path.stem)
def facts(request, shorty):
    """What the release said of its database. `shorty` has a copy of it, an hour later."""
    shorty.db.parent.mkdir(parents=True)
    shutil.copyfile(request.param, shorty.db)
    recorded = json.loads(request.param.with_suffix(".json").read_text())
    shorty.env |= shifted_clock(f"{recorded['madeAt'] + 3600 - int(time.time())}")
    return recorded


def assert_says(records, recorded):
    """A later release may add fields."""
    assert len(records) == len(recorded)
    assert [{name: new[name] for name in old} for new, old in zip(records, recorded)] == recorded


def test_every_schema_version_has_a_fixture(shorty):
    shorty.create()
    ((current,),) = query(shorty.db, "PRAGMA user_version")
    assert {path.name for path in FIXTURES} == {f"schema-{n}.db" for n in range(1, current + 1)}
    for path in FIXTURES:
        copy = shutil.copyfile(path, shorty.home / path.name)
        assert query(copy, "PRAGMA user_version") == [(int(path.stem.removeprefix("schema-")),)]
        for (table,) in query(copy, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            assert query(copy, f"SELECT 1 FROM {table}"), f"{table} is empty in {path.name}"


def test_every_link_key_tag_and_visit_is_there(shorty, facts):
    links = facts["links"]
    assert_says(shorty.json_lines("export"), links)
    assert_says([shorty.json("check")], [{"ok": True, "links": len(links)}])
    for link in links:
        for key in [link["key"], *link["otherKeys"]]:
            domain = link.get("domain") or "default"
            assert shorty.json("show", key, "--domain", domain)["id"] == link["id"]
        for tag in link["tags"]:
            assert link["id"] in [found["id"] for found in shorty.json_lines("list", "--tag", tag)]
    assert shorty.ok("resolve", "TWIN") == "https://example.com/upper"
    assert shorty.create("https://example.com/generated", "--reuse") in [
        link["key"] for link in links]


def test_visitors_get_what_they_got(shorty, facts):
    server = shorty.serve()
    for link in facts["links"]:
        host = {"Host": link["domain"]} if link.get("domain") else {}
        reply = server.get("/" + quote(link["key"]), headers=BROWSER | host)
        status = facts["statuses"].get(link["key"], 302)
        assert reply.status == status
        assert reply.location == (link["longURL"] if 300 < status < 400 else None)
    assert server.get("/deleted").status == 404
    assert server.get("/limited", headers=BROWSER).status == 410
    assert server.post("/locked", "password=wrong").status == 403
    assert server.post("/locked", f"password={quote(facts['password'])}").status == 303


def test_users_tokens_sessions_and_repeated_requests_hold(shorty, facts):
    assert_says(shorty.json_lines("user", "list"), facts["users"])
    assert_says(shorty.json_lines("token", "list"), facts["tokens"])
    server, secrets = shorty.serve(), facts["secrets"]
    assert {kind: server.get("/api/v1/users", token=secrets[kind]).status for kind in secrets} == {
        "admin": 200, "member": 403, "expired": 401, "revoked": 401, "yourls": 401}
    yourls = f"/yourls-api.php?signature={secrets['yourls']}&action=db-stats&format=json"
    assert server.get(yourls).status == 200
    session = server.get("/api/v1/session", headers={"Cookie": facts["cookie"]})
    assert session.json["userId"] == "dana"
    again = server.post("/create", token=secrets["member"], **facts["request"])
    assert again.json["key"] == facts["requestKey"]


def test_keys_and_ids_go_on_without_repeating(shorty, facts):
    for flags, issued in facts["counters"]:
        before, last = map(int, issued[-2:])
        assert int(shorty.ok("gen-id", *flags)) == last + (last - before)
    random_ids = shorty.lines("gen-id", "-n", "100", "--scheme", "random")
    assert not set(random_ids) & set(facts["randomIds"])
    assert "clock" in shorty.fails(5, "gen-id", env=shifted_clock(
        f"{facts['madeAt'] - 3600 - int(time.time())}"))
    link = shorty.json("create", "https://example.com/new", env=shifted_clock("+0"))
    assert link["shortURL"] == f"{facts['baseURL']}/{link['key']}"
    assert int(link["id"]) > max(int(old["id"]) for old in facts["links"])
    assert_says([shorty.json("check")], [{"ok": True, "links": len(facts["links"]) + 1}])
