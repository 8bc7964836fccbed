"""Rules, templates, --confirm, --replace-query and --utm."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import BROWSER, Shorty, wait_for

URL = "https://example.com/"
IPHONE = ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 "
          "(KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1")
SAMSUNG = ("Mozilla/5.0 (Linux; Android 14; SM-S918B) AppleWebKit/537.36 (KHTML, like Gecko) "
           "SamsungBrowser/24.0 Chrome/117.0.0.0 Mobile Safari/537.36")
PROXIED = ["--trusted-proxy", "127.0.0.1", "--country-header", "CF-IPCountry"]
# A rule's conditions; the query and headers of a visit that meets them; that visitor in words.
CASES = [
    ("country=de,AT language=de", "", {"CF-IPCountry": "AT", "Accept-Language": "en;q=0.8, de-AT"},
     "country=AT language=de-AT"),
    ("browser=samsung internet", "", {"User-Agent": SAMSUNG}, "browser=SamsungInternet"),
    ("device=ios", "", {"User-Agent": IPHONE}, "device=ios"),
    ("device=mobile", "", {"User-Agent": SAMSUNG.replace("SamsungBrowser", "")}, "device=android"),
    ("query=beta,from:the%20mail", "?x&from=the+mail", {}, "query=from:the%20mail"),
    ("ip=10.1.0.0/16,2001:db8::/32", "", {"X-Forwarded-For": "2001:db8::7"}, "ip=10.1.2.3"),
    ("after=2020-01-01 before=2999-01-01 language=fr", "", {"Accept-Language": "FR"},
     "language=fr"),
]


def rule_options(*conditions):
    return [f"--rule={text} {URL}{number}" for number, text in enumerate(conditions, 1)]


def test_the_first_rule_that_holds_gives_the_target(shorty):
    shorty.create(URL, "--alias", "app", *rule_options(*[case[0] for case in CASES], "after=1d"))
    server = shorty.serve(*PROXIED, "--cdn-ttl", "5m")
    for number, (_, query, headers, visitor) in enumerate(CASES, 1):
        reply = server.get("/app" + query, headers={**BROWSER, **headers})
        assert (reply.location, reply.headers["Cache-Control"]) == (f"{URL}{number}", "no-store")
        assert shorty.ok("resolve", "app", "--as", visitor) == f"{URL}{number}"
    for query, headers in [("", {"Accept-Language": "de"}), ("?from=mail&betas", {}),
                           ("", {"CF-IPCountry": "DE", "Accept-Language": "en, de;q=0.9, fry"}),
                           ("", {"X-Forwarded-For": "10.2.0.1", "CF-IPCountry": "XX"})]:
        assert server.get("/app" + query, headers={**BROWSER, **headers}).location == URL
    assert shorty.ok("resolve", "app") == URL
    assert shorty.ok("resolve", "app", "--as", "time=2d") == URL + "8"
    assert "by rule 3: device=ios" in shorty.on_terminal("resolve", "app", "--as", "device=ios")
    metrics = server.get("/metrics", token=shorty.token("watcher")).text
    assert re.search(r"^shorty_cache_misses_total 1$", metrics, re.M)

    wait_for(lambda: shorty.json("stats", "app")["visits"] == 11, "the counts")
    stats = shorty.json("stats", "app")
    assert {share["name"]: share["visits"] for share in stats["rules"]} == {
        "(none)": 4, **{str(number): 1 for number in range(1, 8)}}
    assert {share["name"]: share["visits"] for share in stats["countries"]} == {
        "(unknown)": 9, "AT": 1, "DE": 1}
    assert re.search(r"Countries\n.*\n  AT +1", shorty.ok("stats", "app"))


def test_a_country_header_counts_only_from_a_trusted_proxy(shorty):
    shorty.create(URL, "--alias", "app", *rule_options("country=DE", "ip=10.0.0.0/8"))
    assert "--trusted-proxy" in shorty.fails(2, "serve", "--country-header", "X")
    server = shorty.serve("--trusted-proxy", "192.0.2.1", "--country-header", "CF-IPCountry")
    headers = {"CF-IPCountry": "DE", "X-Forwarded-For": "10.0.0.1"}
    assert server.get("/app", headers=headers).location == URL


def test_rules_are_shown_replaced_undone_and_reused(cli):
    options = rule_options("Device=IOS,android share=12.5%", "after=2030-01-01 09:00 query=a:b%2Cc")
    link = cli.json("create", URL, *options, env={"TZ": "Europe/Zurich"})
    assert link["rules"] == [
        {"when": {"device": ["ios", "android"], "share": ["12.5"]}, "longURL": URL + "1"},
        {"when": {"after": ["2030-01-01T08:00:00.000Z"], "query": ["a:b,c"]}, "longURL": URL + "2"}]
    key = link["key"]
    assert f"device=ios,android share=12.5 {URL}1" in cli.ok("show", key)
    assert [cli.ok("resolve", key, "--as", f"device=ios share={lot}") for lot in (12, 13)] == [
        URL + "1", URL]
    assert len(cli.json("edit", key, *rule_options("language=de"))["rules"]) == 1
    assert f"-> language=de {URL}1" in cli.lines("history", key)[0]
    assert cli.json("edit", key, "--no-rules")["rules"] == []
    assert cli.json("undo", key, "--to", "1") == link
    variants = [[], rule_options("before=7d"), rule_options("device=ios"), ["--confirm"],
                ["--template", URL + "{1}"], ["--forward-query", "--replace-query"],
                ["--forward-query"], ["--utm", "source=a"]]
    keys = [cli.create(URL, "--reuse", *options) for options in variants * 2]
    assert keys[:8] == keys[8:] and len(set(keys)) == 8


@pytest.mark.parametrize("rule, part", [
    (URL, "no condition"), ("device=ios", "no URL"), (f"devise=ios {URL}", "'devise'"),
    (f"device=phone {URL}", "'phone'"), (f"browser=Mosaic {URL}", "'Mosaic'"),
    (f"country=UK {URL}", "GB"), (f"language=german {URL}", "'german'"),
    (f"ip=10.0.0.0/33 {URL}", "10.0.0.0/33"), (f"share=0 {URL}", "'0'"),
    (f"share=1,2 {URL}", "share"),
    (f"after=soon {URL}", "'soon'"), (f"after=2d before=1d {URL}", "no time"),
    (f"device=ios device=linux {URL}", "twice"), (f"country=DE, {URL}", "empty"),
    ("device=ios javascript:alert(1)", "never allowed"),
    ("device=ios http://localhost:8080/loop", "already a short URL")])
def test_a_bad_rule_is_refused_with_the_part_at_fault(shorty, rule, part):
    error = shorty.fails(2, "create", URL, *rule_options("device=ios"), "--rule", rule)
    assert "rule 2: " in error and part in error


def test_the_api_takes_rules_as_objects(server):
    def create(rules):
        return server.post("/create", {"longURL": URL, "rules": rules}).json

    good = {"when": {"share": 30, "device": "ios"}, "longURL": "example.com/a b"}
    assert create([good])["rules"] == [
        {"when": {"share": ["30"], "device": ["ios"]}, "longURL": URL + "a%20b"}]
    for rules, part in [([good] * 33, "limit of 32"), ({}, "array"),
                        ([{**good, "url": 1}], "'url'"),
                        ([{**good, "when": {}}], "when"), ([{**good, "when": {"a b": 1}}], "'a b'"),
                        ([{**good, "longURL": "country=DE a.example"}], "not a URL"),
                        ([{**good, "longURL": URL + "x" * 30_000}] * 5, "limit of 131072")]:
        problem = create(rules)
        assert problem["field"] == "rules" and part in problem["detail"]


def test_only_editors_read_a_target_that_not_everyone_can_reach(shorty, server):
    dana, erin = shorty.token("dana"), shorty.token("erin")
    shorty.create(URL, "--alias", "app", "--user", "dana", "--template", URL + "t/{path}",
                  *rule_options("after=2020-01-01 device=ios", "ip=127.0.0.1", "query=k",
                                "language=de"))
    page = server.get("/app+?k", headers={**BROWSER, "User-Agent": IPHONE}).text
    assert re.findall(re.escape(URL) + r"([^<]*)<", page) == ["", "t/{path}", "4"]
    assert "not shown here" in page and "query" not in page
    for number, visitor in enumerate(["device=ios", "ip=127.0.0.1", "query=k"], 1):
        path = "/api/v1/resolve?key=app&as=" + visitor
        assert server.get(path, token=dana).json["rule"] == number
        assert server.get(path, token=erin).json == {
            "key": "app", "shortURL": server.url + "/app", "longURL": URL}


def test_a_template_is_filled_in_with_the_path(shorty, server):
    shorty.create(URL, "--alias", "go", "--forward-query", *rule_options("query=r"),
                  "--template", URL + "{1}/x/{2}?q={path}&json={}#{path}")
    for path, target in [("", ""), ("/", ""), ("?r", "1?r"), ("/a?r", "a/x/?q=a&json={}&r#a"),
                         ("/@a%20b/c&d=e", "@a%20b/x/c%26d%3De?q=%40a%20b%2Fc%26d%3De&json={}"
                                           "#@a%20b/c%26d%3De")] * 2:
        assert server.get("/go" + path).location == URL + target
        assert shorty.ok("resolve", "go" + path) == URL + target
    assert re.search(r"^shorty_cache_misses_total 2$", server.get("/metrics").text, re.M)
    for path in ["/go/..", "/go/a/%2e%2E", "/go/..%2Fa"]:
        assert server.get(path).status == 404
    assert shorty.json("edit", "go", "--no-template")["template"] is None
    assert shorty.ok("resolve", shorty.create(URL + "{path}")) == URL + "{path}"
    assert "only a template" in shorty.run("create", URL + "%s").stderr


@pytest.mark.parametrize("template, cause", [
    ("https://example.com\\{path}", "in its host"),
    ("https://{1}.example/", "host"), ("https://a.example{path}", "host"), ("{1}.example", "host"),
    ("https://{1}@a.example/", "host"), ("mailto:a@{1}", "host"), ("{1}://a.example/", "not a URL"),
    (URL + "%s", "{path}"), (URL + "{{.Path}}", "{path}"), (URL + "{1}{10}", "'{10}'"),
    (URL + "../{1}", "'..'"), (URL + "{1}" * 17, "16"), ("http://localhost:8080/{1}", "short URL")])
def test_a_bad_template_is_refused(shorty, template, cause):
    assert cause in shorty.fails(2, "create", URL, "--template", template)


def test_only_its_editors_add_keys_beneath_a_template(shorty, server):
    shorty.create(URL, "--alias", "jira", "--template", URL + "{path}")
    body = {"longURL": URL, "alias": "jira/PROJ-1"}
    assert server.post("/create", body, token=shorty.token("erin")).status == 403


def test_a_forwarded_parameter_can_replace_the_targets_own(shorty):
    key = shorty.create(URL + "?a=1&b+c=%7e&d#e", "--forward-query", "--replace-query")
    assert shorty.lines("resolve", f"{key}?a=2&a=3", f"{key}?b%20c&d=&a") == [
        URL + "?b+c=%7e&d&a=2&a=3#e", URL + "?b%20c&d=&a#e"]
    assert "does not forward" in shorty.run("create", URL, "--replace-query").stderr


def test_utm_parameters_leave_the_rest_of_a_target_alone(cli):
    link = cli.json("create", URL + "?a=%7e+&utm_source=old&b#c?d", "--utm", "source=new & more",
                    "--utm", "utm_Medium=é")
    assert link["longURL"] == URL + "?a=%7e+&utm_source=new%20%26%20more&b&utm_medium=%C3%A9#c?d"
    assert cli.json("edit", link["key"], "--utm", "source=", "--utm", "medium=")["longURL"] == (
        URL + "?a=%7e+&b#c?d")
    assert "source=newsletter" in cli.fails(2, "create", URL, "--utm", "source")


def test_a_scanner_that_poses_as_a_browser_spends_no_visit(shorty, server):
    shorty.create(URL + "secret", "--alias", "once", "--confirm", "--max-visits", "1",
                  "--status", "307")
    for method, path in [("GET", "/once"), ("HEAD", "/once"), ("PUT", "/once"), ("GET", "/once+")]:
        reply = server.request(method, path, headers=BROWSER)
        assert reply.status == 200 and "secret" not in reply.text + str(reply.headers)
    assert server.post("/once", headers={"User-Agent": "Googlebot/2.1"}).status == 403
    assert "POST" in server.get("/once").json["detail"]
    page = server.get("/once", headers=BROWSER).text
    assert "<script" not in page
    form = "nonce=" + re.search(r'name="nonce" value="(\w+)"', page)[1]
    with ThreadPoolExecutor(2) as pool:
        taps = list(pool.map(lambda _: server.post("/once", form, headers=BROWSER), range(2)))
    assert [(tap.status, tap.location) for tap in taps] == [(303, URL + "secret")] * 2
    assert server.post("/once", "nonce=other", headers=BROWSER).status == 410
    assert shorty.json("show", "once")["visits"] == 1


def test_a_link_to_confirm_is_protected(shorty, server):
    shorty.create(URL, "--alias", "ask", "--confirm")
    assert [server.get("/ask").status for _ in range(2)] == [403, 403]
    assert server.post("/ask").location == URL
    assert server.get("/api/v1/resolve?key=ask", token=shorty.token("erin")).status == 403


def test_exports_carry_rules_templates_and_their_counts(shorty, tmp_path):
    shorty.create(URL, "--alias", "all", "--confirm", "--forward-query", "--replace-query",
                  "--template", URL + "{1}|x", "--rule", f"country=DE {URL}a|b",
                  "--rule", f"browser=Samsung%20Internet query=é:,| {URL}")
    shorty.create(URL, *rule_options("device=ios", "device=linux"))
    server = shorty.serve(*PROXIED)
    assert server.post("/all", headers={"CF-IPCountry": "de"}).location == URL + "a|b"
    wait_for(lambda: shorty.json("show", "all")["visits"] == 1, "the count")
    (count,) = json.loads(shorty.lines("export")[0])["visitCounts"]
    assert (count["country"], count["rule"]) == ("DE", 1)
    for form in ["jsonl", "csv"]:
        other = Shorty(tmp_path / form, SHORTY_BASE_URL=server.url)
        exported = shorty.ok("export", "--format", form)
        assert "warning" not in other.run("import", "-", stdin=exported).stderr
        assert other.ok("export", "--format", form) == exported
        assert other.json("check")["ok"]
    broken = shorty.lines("export")[0].replace('["DE"]', '["Mars"]')
    assert "'Mars'" in other.run("import", "-", stdin=broken).stderr


def test_a_browser_can_use_the_server_as_a_search_keyword(shorty, server):
    shorty.create(URL, "--alias", "jira", "--template", URL + "?q={path}")
    assert 'rel="search"' in server.get("/").text
    description = server.get("/-/opensearch.xml")
    assert description.headers["Content-Type"] == "application/opensearchdescription+xml"
    search = re.search(f'template="{server.url}([^"]+)"', description.text)[1]
    for typed, path in [("jira", "/jira"), ("jira%2FA-1", "/jira/A-1"), ("", "/-/"),
                        ("+jira+two+words%3F", "/jira/two%20words%3F"), ("//a/../b%0D", "/a/b")]:
        assert server.get(search.replace("{searchTerms}", typed)).location == server.url + path
    assert server.get("/jira/two%20words%3F").location == URL + "?q=two%20words%3F"
