"""Shared links, groups' links and handing over, and that no private link shows on the way."""

import json
import re
from types import SimpleNamespace

import pytest

from harness import BROWSER, Shorty

URL = "https://example.com/"


@pytest.fixture
def team(shorty, server, tmp_path):
    """Three members' command lines. Dana and Erin are in the group docs, and Omar in none."""
    members = {name: Shorty(tmp_path / name, SHORTY_SERVER=server.url,
                            SHORTY_TOKEN=shorty.token(name)) for name in ["dana", "erin", "omar"]}
    shorty.ok("group", "add", "docs")
    shorty.ok("group", "join", "docs", "dana", "erin")
    return SimpleNamespace(**members)


def token_of(member):
    return member.env["SHORTY_TOKEN"]


def keys(cli, *args):
    return {link["key"] for link in cli.json_lines("list", *args)}


def test_sharing_is_set_recorded_and_undone(cli):
    cli.ok("group", "add", "docs")
    link = cli.json("create", URL, "--alias", "wiki")
    assert (link["shared"], link["group"]) == (False, None) and "targetsHidden" not in link
    assert "no group 'doc'" in cli.fails(1, "create", URL, "--group", "doc")
    cli.fails(1, "edit", "wiki", "--group", "doc")
    cli.fails(2, "edit", "wiki", "--group", "")
    cli.fails(2, "create", URL, "--shared", "--private")
    assert cli.json("edit", "wiki", "--shared", "--group", "docs")["group"] == "docs"
    assert cli.json_lines("history", "wiki")[0]["changes"] == {
        "shared": {"from": False, "to": True}, "group": {"from": None, "to": "docs"}}
    assert keys(cli, "--shared") == keys(cli, "--group", "docs") == {"wiki"}
    assert cli.json("edit", "wiki", "--private", "--no-group")["group"] is None
    assert keys(cli, "--shared") == keys(cli, "--group", "docs") == set()
    link = cli.json("undo", "wiki")
    assert (link["shared"], link["group"]) == (True, "docs")


def test_a_member_has_all_of_their_groups(shorty, team):
    for group in "ops", "web":
        shorty.ok("group", "add", group)
        shorty.ok("group", "join", group, "dana", "erin")
    for group in "docs", "ops", "web":
        team.dana.create(URL, "--alias", group + "-link", "--group", group)
        assert team.erin.json("edit", group + "-link", "--title", "Ours")["title"] == "Ours"


def test_reuse_compares_sharing(cli):
    cli.ok("group", "add", "docs")
    ways = [[], ["--shared"], ["--group", "docs"], ["--shared", "--group", "docs"]]
    made = [cli.create(URL, "--reuse", *way) for way in ways * 2]
    assert len(set(made)) == 4 and made[:4] == made[4:]


def test_links_are_shared_by_default_only_by_the_setting(shorty):
    token = shorty.token("dana")
    old = shorty.create(URL)
    exported = shorty.ok("export").replace(old, "older").replace(',"shared":false', "")
    server = shorty.serve("--shared-by-default")
    assert [server.post("/create", {"longURL": URL, **more}, token=token).json["shared"]
            for more in [{}, {"shared": False}]] == [True, False]
    shorty.env["SHORTY_SHARED_BY_DEFAULT"] = "true"
    assert shorty.json("create", URL)["shared"] is True
    assert shorty.json("create", URL, "--private")["shared"] is False
    assert shorty.json("edit", old, "--title", "T")["shared"] is False
    shorty.ok("import", "-", stdin=exported)
    shorty.ok("import", "-", stdin=f"key,url\nsheet,{URL}\n")
    assert [shorty.json("show", key)["shared"] for key in ["older", "sheet"]] == [False, True]


def test_every_member_finds_and_reads_a_shared_link_but_cannot_change_it(team):
    team.dana.create(URL + "wiki", "--alias", "wiki", "--shared", "--tag", "team")
    team.omar.create(URL, "--alias", "own")
    assert keys(team.omar) == {"own"}
    for narrowing in [[], ["--search", "com/WIKI"], ["--tag", "team"], ["--user", "dana"]]:
        assert keys(team.omar, "--shared", *narrowing) == {"wiki"}
    assert team.omar.json("show", "wiki") == team.dana.json("show", "wiki")
    team.omar.ok("stats", "wiki")
    assert team.omar.create(URL + "wiki", "--shared", "--tag", "team", "--reuse") != "wiki"
    assert "ask its owner, 'dana'" in team.omar.fails(6, "edit", "wiki", "--private")
    team.dana.ok("delete", "wiki")
    assert keys(team.omar, "--shared", "--state", "deleted") == set()


def test_a_group_edits_as_the_owner_does_while_its_members_are_in_it(shorty, team):
    team.dana.create(URL, "--alias", "wiki", "--group", "docs", "--forward-path")
    assert keys(team.erin) == keys(team.omar, "--shared") == set()
    assert keys(team.omar, "--group", "docs") == set()
    assert keys(team.erin, "--shared") == keys(team.erin, "--group", "docs") == {"wiki"}
    team.erin.ok("edit", "wiki", "--title", "Wiki", "--user", "dana")
    team.erin.ok("create", URL, "--alias", "wiki/erin")
    team.omar.fails(6, "create", URL, "--alias", "wiki/omar")
    team.erin.ok("delete", "wiki")
    assert keys(team.erin, "--shared", "--state", "deleted") == {"wiki"}
    assert team.erin.json("undo", "wiki")["userId"] == "dana"
    assert [event["actor"] for event in team.erin.json_lines("events") if event["key"] == "wiki"
            ] == ["dana", "erin", "erin", "erin"]
    shorty.ok("group", "leave", "docs", "erin")
    team.erin.fails(6, "show", "wiki")
    shorty.ok("group", "remove", "docs")
    shorty.ok("group", "add", "docs")
    shorty.ok("group", "join", "docs", "erin")
    team.erin.fails(6, "show", "wiki")
    assert team.dana.json("show", "wiki")["group"] is None
    shorty.ok("check")


def test_a_member_hands_a_link_only_to_someone_who_is_a_user(shorty, team):
    team.dana.create(URL, "--alias", "wiki")
    shorty.ok("user", "remove", "erin")
    for name in ["nobody", "erin"]:
        assert "to hand the link to" in team.dana.fails(1, "edit", "wiki", "--user", name)
    assert not {"nobody", "erin"} & {user["name"] for user in shorty.json_lines("user", "list")}
    assert team.dana.json("edit", "wiki", "--user", "omar")["userId"] == "omar"
    team.dana.fails(6, "undo", "wiki")
    assert team.omar.json("undo", "wiki")["userId"] == "dana"


def test_a_handed_link_with_rules_is_not_passed_off_as_a_duplicate(server, team):
    planted = team.omar.create(URL, "--rule", "share=100 https://other.example/")
    team.omar.ok("edit", planted, "--user", "dana")
    reply = server.get(f"/yourls-api.php?signature={token_of(team.dana)}&action=shorturl"
                       f"&format=json&url={URL}")
    assert reply.json["url"]["keyword"] != planted


@pytest.mark.parametrize("guard", [["--confirm"], ["--max-visits", "9"], ["--password-stdin"]])
def test_a_protected_target_is_neither_read_nor_searched(server, team, guard):
    team.dana.create(URL + "hush", "--alias", "pay", "--shared", "--group", "docs", *guard,
                     "--template", URL + "hush/{path}", "--rule", f"device=ios {URL}hush",
                     stdin="x")
    seen = team.omar.json("show", "pay")
    assert (seen["longURL"], seen["targetsHidden"]) == ("", True)
    assert [seen] == team.omar.json_lines("list", "--shared", "--search", "pay")
    assert "hush" not in json.dumps(seen)
    assert keys(team.omar, "--shared", "--search", "hush") == set()
    assert keys(team.erin, "--shared", "--search", "hush") == {"pay"}
    for action in ["url-stats", "expand"]:
        assert "hush" not in server.get(
            f"/yourls-api.php?signature={token_of(team.omar)}&action={action}&shorturl=pay").text


def test_a_secret_rule_is_neither_read_nor_searched(team):
    rules = [f"{when} {URL}hush" for when in ["after=2090-01-01", "ip=10.0.0.0/8", "query=sesame"]]
    team.dana.create(URL, "--alias", "app", "--shared",
                     *[f"--rule={rule}" for rule in rules + [f"device=ios {URL}store"]])
    seen = team.omar.json("show", "app")
    assert seen["rules"] == [{"when": {"device": ["ios"]}, "longURL": URL + "store"}]
    assert (seen["longURL"], seen["targetsHidden"]) == (URL, True)
    assert [keys(team.omar, "--shared", "--search", text) for text in ["store", "hush", "sesame"]
            ] == [{"app"}, set(), set()]


def test_nothing_shows_a_private_link_to_another_member(server, team):
    """Every word of the private links has `hush` in it, and they have all the visits."""
    for alias, more in [("hush1", []), ("hush2", ["--group", "docs"]), ("hush3", ["--shared"]),
                        ("hush4", []), ("hush5", [])]:
        team.dana.create(URL + "hush", "--alias", alias, "--title", "hush", "--tag", "hush",
                         "--tag", "both", "--max-visits", "9", *more)
        server.get(f"/{alias}", headers={**BROWSER, "Referer": "https://hush.example/"})
    team.dana.ok("edit", "hush3", "--private")
    team.dana.ok("delete", "hush4")
    team.dana.ok("delete", "hush5", "--forever")
    team.dana.create(URL + "hush", "--alias", "open", "--tag", "both")
    team.dana.ok("edit", "open", "--url", URL, "--shared")
    team.omar.create(URL, "--alias", "own", "--tag", "both")

    narrowings = ["", "search=hush", "search=example", f"search={server.url}/hush1", "tag=hush",
                  "tag=both", "userId=dana", "group=docs", "state=deleted", "domain=default"]
    paths = [f"/api/v1/links?{shared}&{narrowing}" for shared in ["", "shared=true"]
             for narrowing in narrowings]
    paths += [f"/api/v1/links/{key}{part}" for key in ["open", "hush1", "hush2", "hush3", "hush4"]
              for part in ["", "/stats", "/history"]]
    # Whatever else lists things, now or later.
    paths += [path for path, methods in server.get("/api/v1/openapi.json").json["paths"].items()
              if "get" in methods and "{" not in path]
    paths += ["/hush", "/hush0", "/api/v1/resolve?key=hush1"]
    paths += [f"/yourls-api.php?format=json&signature=TOKEN&action={action}"
              for action in ["stats&limit=99", "url-stats&shorturl=hush1", "db-stats"]]

    def telling(member):
        replies = {path: server.get(path.replace("TOKEN", token_of(member)), token=token_of(member))
                   for path in paths}
        # A refusal may repeat what was asked for.
        return {path for path, reply in replies.items()
                if re.search("hush(?!\\d?')", reply.text) or reply.status == 200 and
                re.search('hush|"(visits|total_clicks)":[1-9]', reply.text) or
                "did you mean" in reply.text}

    assert telling(team.omar) == set()
    assert {"/api/v1/events", "/api/v1/links/open/history", "/api/v1/links/hush1/stats",
            "/api/v1/links?&search=hush", "/api/v1/links?&tag=both", paths[-1]
            } <= telling(team.dana)


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_import_carries_sharing_and_makes_groups(shorty, tmp_path, form):
    source = Shorty(tmp_path / "source")
    source.ok("group", "add", "=docs")
    source.create(URL, "--shared")
    source.create(URL, "--group", "=docs")
    exported = source.ok("export", "--format", form)
    shorty.ok("import", "-", "--dry-run", stdin=exported)
    assert shorty.ok("group", "list") == ""
    shorty.ok("import", "-", stdin=exported)
    assert shorty.ok("export", "--format", form) == exported
    assert shorty.json("group", "list")["name"] == "=docs"
    shorty.ok("check")


def test_a_signed_in_visitor_who_misses_gets_the_nearest_shared_names(shorty, server, team):
    for alias, more in [("wiki", ["--title", "<Handbook>"]), ("wiki-de", []), ("payroll", []),
                        ("wiko", ["--disable"]), ("wika", ["--private"]), ("москва", [])]:
        team.dana.create(URL, "--alias", alias, "--shared")
        if more:
            team.dana.ok("edit", alias, *more)
    token = token_of(team.omar)
    cookie = server.post("/api/v1/session", token=token).headers["Set-Cookie"].split(";")[0]
    server.usual_token = None

    def page(path, **headers):
        reply = server.get(path, headers={**BROWSER, **headers})
        assert (reply.status, reply.headers["Cache-Control"]) == (404, "no-store")
        return reply.text

    def names(path):
        return re.findall('class="host" href="[^"]+">([^<]+)', page(path, Cookie=cookie))

    assert names("/wik") == ["wiki", "wiki-de"]
    assert names("/iwki") == names("/Wikk/page") == ["wiki"]
    assert names("/pay") == names("/peyrol") == ["payroll"]
    assert names("/%D0%BC%D0%B0%D1%81%D0%BA%D0%B2%D0%B0") == ["москва"]
    assert names("/zzz") == names("/%FF") == names("/%00") == names("/" + "w" * 5000) == []
    assert "&lt;Handbook&gt;" in page("/wik", Cookie=cookie)
    assert 'href="/-/#/?alias=new%2Fone"' in page("/new/one/", Cookie=cookie)
    assert "Create" not in page("/%22%3E", Cookie=cookie)
    assert server.get("/wik", token=token).json["detail"].endswith("mean 'wiki' or 'wiki-de'?")

    assert page("/wik") == page("/zzz") == page("/wik", Cookie="shorty_session=wrong")
    assert page("/wik", Authorization="Bearer shorty_wrong") == page("/zzz")
    assert "wiki" not in server.get("/wik").text

    shorty.ok("domain", "add", "https://b.example")
    assert "wiki" not in page("/wik", Cookie=cookie, Host="b.example")
    shorty.ok("domain", "edit", "b.example", "--fallback")
    shorty.ok("create", URL, "--alias", "wiki-de", "--domain", "b.example")
    shown = page("/wik", Cookie=cookie, Host="b.example")
    assert re.findall('href="https://b.example/([^"]+)', shown) == ["wiki"]
