"""Groups, members' own tokens, and what becomes of a user who leaves."""

import json
from datetime import datetime, timedelta

from harness import Shorty, query, wait_for

URL = "https://example.com/"


def through(server, token, tmp_path):
    return Shorty(tmp_path / "client", SHORTY_SERVER=server.url, SHORTY_TOKEN=token)


def test_group_commands(cli):
    for name in ["dana", "erin"]:
        cli.ok("user", "add", name)
    assert cli.json("group", "add", "docs/ü")["users"] == []
    cli.fails(3, "group", "add", "docs/ü")
    cli.fails(2, "group", "add", " ")
    cli.fails(2, "group", "join", "docs/ü")
    assert "no group 'doc'" in cli.fails(1, "group", "join", "doc", "dana")
    assert "no user 'eric'" in cli.fails(1, "group", "join", "docs/ü", "dana", "eric")
    assert cli.json("group", "list")["users"] == []
    assert cli.json("group", "join", "docs/ü", "erin", "dana", "erin")["users"] == ["dana", "erin"]
    assert cli.ok("group", "list").split("\t")[::2] == ["docs/ü", "dana, erin"]
    assert cli.json("group", "leave", "docs/ü", "erin")["users"] == ["dana"]
    cli.ok("user", "remove", "dana")
    cli.ok("user", "add", "dana")
    assert cli.json("group", "join", "docs/ü", "erin")["users"] == ["erin"]
    assert cli.json("group", "remove", "docs/ü") == {"name": "docs/ü", "removed": True}
    cli.fails(1, "group", "remove", "docs/ü")
    cli.ok("group", "add", "docs/ü")
    assert cli.json("group", "list")["users"] == []


def test_a_member_sees_who_is_in_their_own_groups_only(shorty, server):
    dana, _ = shorty.token("dana"), shorty.token("erin")
    for group, users in [("docs", ["dana", "erin"]), ("board", ["erin"])]:
        shorty.ok("group", "add", group)
        shorty.ok("group", "join", group, *users)
    groups = server.get("/api/v1/groups", token=dana).json["groups"]
    assert {g["name"]: g["users"] for g in groups} == {"board": [], "docs": ["dana", "erin"]}


def test_a_member_manages_only_their_own_tokens(shorty, server, tmp_path):
    dana = through(server, shorty.token("dana"), tmp_path)
    shorty.token("erin")
    made = dana.json("token", "create")
    life = [datetime.fromisoformat(made[name][:-1]) for name in ["creationTime", "expirationTime"]]
    assert (made["userId"], life[1] - life[0]) == ("dana", timedelta(days=90))
    assert server.get("/api/v1/session", token=made["token"]).json["userId"] == "dana"
    dana.ok("token", "create", "dana", "--expires", "90d")
    assert "90 days" in dana.fails(2, "token", "create", "--expires", "91d")
    assert dana.fails(6, "token", "create", "erin") == dana.fails(6, "token", "create", "nobody")
    dana.fails(6, "token", "create", "--yourls-signature-stdin", stdin="0123456789")
    assert [token["userId"] for token in dana.json_lines("token", "list")] == ["dana"] * 3
    (erins,) = [token for token in shorty.json_lines("token", "list") if token["userId"] == "erin"]
    dana.fails(1, "token", "revoke", erins["id"])
    dana.ok("token", "revoke", made["id"])
    assert server.get("/api/v1/session", token=made["token"]).status == 401
    assert "name the user" in shorty.fails(2, "token", "create")


def test_a_members_token_never_outlives_the_one_that_made_it(shorty, server):
    def make(token, **fields):
        return server.post("/api/v1/tokens", fields, token=token)

    shorty.ok("user", "add", "dana")
    first = shorty.json("token", "create", "dana", "--expires", "7d")
    child = make(first["token"]).json
    assert (child["expirationTime"], child["parentId"]) == (first["expirationTime"], first["id"])
    assert make(first["token"], expirationTime="8d").json["field"] == "expirationTime"
    grandchild = make(child["token"], expirationTime="1d").json
    by_admin = make(boss := shorty.token("boss", "--admin"), userId="dana").json
    assert by_admin["expirationTime"] is None
    shorty.ok("check")
    shorty.ok("token", "revoke", first["id"])
    shorty.ok("user", "remove", "boss")
    assert [server.get("/api/v1/session", token=token).status for token in
            [child["token"], grandchild["token"], boss, by_admin["token"]]] == [401, 401, 401, 200]
    statuses = [make(by_admin["token"]).status for _ in range(100)]
    assert statuses == [201] * 99 + [409]


def test_removing_and_adding_a_user_tell_of_their_links(cli):
    cli.run("create", "-", "--user", "dana", stdin=f"{URL}\n{URL}\n")
    removal = cli.run("--json", "user", "remove", "dana")
    assert json.loads(removal.stdout) == {"name": "dana", "removed": True, "links": 2}
    assert "'dana' leaves 2 links" in removal.stderr and "--give-to" in removal.stderr
    again = cli.run("user", "add", "dana")
    assert again.stdout == "" and "now owns the 2 links of a removed user" in again.stderr
    assert cli.run("user", "add", "erin").stderr == ""


def test_a_leavers_links_go_to_the_heir_with_the_deleted_ones(shorty, server, tmp_path):
    erin = through(server, shorty.token("erin"), tmp_path)
    keys = [link["key"] for link in
            shorty.json_lines("create", "-", "--user", "dana", stdin=f"{URL}\n" * 503)]
    shorty.ok("delete", keys[0])
    shorty.ok("delete", keys[1], "--forever")
    for heir, code in [("nobody", 1), ("dana", 2), ("", 2)]:
        shorty.fails(code, "user", "remove", "dana", "--give-to", heir)
    shorty.ok("user", "remove", "dana")
    assert "501 links to 'erin'" in shorty.run("user", "remove", "dana", "--give-to", "erin").stderr
    assert len(erin.lines("list")) == 501
    assert erin.json_lines("history", keys[2])[0]["changes"] == {
        "userId": {"from": "dana", "to": "erin"}}
    erin.fails(6, "undo", keys[2])
    erin.ok("undo", keys[0])
    erin.ok("create", URL, "--alias", keys[1])
    assert shorty.json("user", "add", "dana")["links"] == 0
    shorty.ok("check")


def test_erasing_leaves_the_name_nowhere(shorty, server):
    name = "dana@leaver.example"
    token = shorty.token(name)
    shorty.ok("group", "add", "docs")
    shorty.ok("group", "join", "docs", name)
    for alias in ["kept", "deleted"]:
        server.post("/create", {"longURL": URL, "alias": alias},
                    headers={"Idempotency-Key": alias}, token=token)
    server.request("DELETE", "/api/v1/links/deleted", token=token)
    server.post("/api/v1/session", token=token)
    assert name in shorty.ok("events")
    shorty.ok("user", "remove", name, "--erase")
    assert server.get("/kept").location == URL
    assert shorty.json("show", "kept")["userId"].startswith("erased user ")
    assert server.stop() == 0
    assert "leaver" not in shorty.ok("events") + shorty.ok("export")
    assert b"leaver" not in shorty.db.read_bytes()
    shorty.fails(1, "user", "remove", name, "--erase")
    assert shorty.json("user", "add", name)["links"] == 0
    shorty.ok("check")


def test_check_finds_broken_groups_and_tokens(shorty):
    shorty.token("dana")
    shorty.create(URL, "--alias", "wiki")
    for damage in ["UPDATE links SET group_id = 7", "UPDATE tokens SET parent_id = 'gone'",
                   "INSERT INTO group_members (user_id, group_id, by_provider) VALUES (1, 8, 0)"]:
        query(shorty.db, damage)
    report = shorty.run("check")
    for problem in ["the group of the link 'wiki'", "has outlived", "the group with the ID '8'"]:
        assert report.returncode != 0 and problem in report.stdout + report.stderr


def test_the_access_log_names_the_user(shorty):
    token = shorty.token('da"na')
    server = shorty.serve("--access-log", "access.log")
    server.get("/api/v1/users", token=token)
    server.get(f"/yourls-api.php?signature={token}&action=version")
    server.get("/api/v1/links", token="wrong")
    server.get("/missing")
    log = shorty.home / "access.log"
    wait_for(lambda: log.read_text().count("\n") == 4, "the access log")
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert {line["status"]: line.get("userId") for line in lines} == {
        403: 'da"na', 200: 'da"na', 401: None, 404: None}
