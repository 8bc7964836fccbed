"""Following links: statuses, controls and statistics."""

import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest

from harness import BROWSER, query, shifted_clock, wait_for

URL = "https://example.com/secret-page?a=%2F+b&c[]=1#Frag"
SLACK = {"User-Agent": "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"}
IPHONE = {"User-Agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/"
                        "605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"}


def reveals(reply):
    return "secret-page" in f"{reply.headers}{reply.text}"


def test_the_readme_flow_with_curl(shorty, server):
    def curl(*args):
        return subprocess.run(["curl", "-sSi", "--noproxy", "*", *args], capture_output=True,
                              check=True).stdout.decode()

    key = shorty.create(URL)
    reply = curl(f"{server.url}/r/{key}")
    assert reply.startswith("HTTP/1.1 302 ") and f"\r\nLocation: {URL}\r\n" in reply
    body = '{"longURL":"https://example.com","userId":"dana","alias":"docs","expirationTime":"7d"}'
    assert curl("-d", body, f"{server.url}/create").startswith("HTTP/1.1 200 ")
    assert shorty.json("show", "docs")["userId"] == "dana"


def test_every_way_to_a_link_gives_its_target_unchanged(shorty, server):
    long_url = URL + "%41" * 10_000
    shorty.create(long_url, "--alias", "Café")
    for path in ["/Caf%C3%A9", "/r/Caf%C3%A9", "/Cafe%CC%81", "/CAF%C3%89", "/Caf%C3%A9/",
                 "/r/caf%C3%A9).", "/Caf%C3%A9?a=1?b=2", "/Caf%C3%A9%22%3E"]:
        for method in ["GET", "HEAD"]:
            reply = server.request(method, path, headers={"Range": "bytes=5-9"})
            assert (reply.status, reply.location) == (302, long_url), path
            assert reply.headers["Cache-Control"] == "no-store"
    for path in ["/Caf", "/Caf%C3%A9/more", "/Caf%C3%A9%00", "/%ff", "/r/", "/r", "/" + "a" * 8000]:
        assert server.get(path).status == 404, path
    assert server.request("PUT", "/Caf%C3%A9").headers["Allow"] == "GET, HEAD, POST"


@pytest.mark.parametrize("status", [301, 307, 308])
def test_a_link_chooses_its_status(shorty, server, status):
    assert server.get("/" + shorty.create(URL, "--status", str(status))).status == status


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
def test_only_307_and_308_pass_other_methods_on(shorty, server, method):
    for status in [307, 308]:
        key = shorty.create(URL, "--status", str(status))
        for path in [f"/{key}", f"/{key}."]:
            reply = server.request(method, path, "a body")
            assert (reply.status, reply.location) == (status, URL)
    once = shorty.create(URL, "--max-visits", "1")
    assert server.request(method, f"/{once}").status == 405
    shorty.ok("edit", once, "--status", "307")
    assert [server.request(method, f"/{once}").status for _ in range(2)] == [307, 410]
    locked = shorty.create(URL, "--status", "307", "--password-stdin", stdin="x")
    assert server.request(method, f"/{locked}").status == 403


def test_a_307_link_passes_on_a_post_whatever_its_body(shorty, server):
    key = shorty.create(URL, "--status", "307")
    for headers in [{}, {"Content-Type": "multipart/form-data"}]:
        assert server.post(f"/{key}", "a=1&" * 200, headers=headers).status == 307


def test_missing_and_gone_are_a_page_or_a_problem(shorty, server):
    shorty.ok("edit", shorty.create(URL, "--alias", "off"), "--disable")
    shorty.create(URL, "--alias", "later", "--starts", "1d")
    for path, status, code in [("/%3Cscript%3E", 404, "not_found"), ("/later", 404, "not_found"),
                               ("/off", 410, "gone")]:
        problem, page = server.get(path), server.get(path, headers=BROWSER)
        assert problem.headers["Content-Type"] == "application/problem+json"
        assert (problem.status, problem.json["code"], page.status) == (status, code, status)
        assert page.headers["Content-Type"].startswith("text/html")
        assert "<script>" not in page.text and not reveals(page) and not reveals(problem)
    assert "start" not in server.get("/later").text


def test_a_browser_gets_a_page_for_every_failure_of_a_visit(shorty, server):
    shorty.create(URL, "--alias", "docs", "--password-stdin", stdin="x")
    for method, path, body, status in [
            ("GET", "//docs", None, 404), ("GET", "/-/<b>", None, 404), ("PUT", "/docs", "", 405),
            ("OPTIONS", "/docs", None, 405), ("POST", "/docs", "a=1&" * 200, 400)]:
        page = server.request(method, path, body, BROWSER)
        assert (page.status, page.headers.get_content_type()) == (status, "text/html"), path
        assert "<b>" not in page.text and "apital" not in page.text
        assert server.request(method, path, body).json["status"] == status
    assert server.get("/api/v1/links/nothing", headers=BROWSER).json["code"] == "not_found"


def test_the_page_of_an_expired_link_gives_the_date_in_words(shorty):
    shorty.create(URL, "--alias", "old", "--expires", "2101-03-04T05:06:07Z")
    server = shorty.serve(env=shifted_clock("+100y"))
    assert "expired on 4 March 2101 at 05:06 UTC." in server.get("/old", headers=BROWSER).text
    assert "2101-03-04T05:06:07.000Z" in server.get("/old").json["detail"]


def test_another_process_s_changes_reach_the_cache(shorty, server):
    assert server.get("/docs").status == 404
    shorty.create(URL, "--alias", "docs")
    assert server.get("/docs").location == URL
    shorty.ok("edit", "docs", "--url", "https://example.org/", "--alias", "new")
    wait_for(lambda: server.get("/docs").location == "https://example.org/", "the edit")
    shorty.ok("edit", "new", "--expires", "1s")
    wait_for(lambda: server.get("/docs").status == 410, "the expiry")
    shorty.ok("edit", "new", "--expires", "never")
    assert server.get("/docs").status == 302
    shorty.ok("delete", "new")
    wait_for(lambda: server.get("/docs").status == 404, "the delete")


def test_the_server_s_own_changes_show_at_once(server):
    server.post("/create", {"longURL": URL, "alias": "a"})
    for number in range(20):
        assert server.get("/a").status == 302
        server.request("PATCH", "/api/v1/links/a", {"longURL": f"example.org/{number}"})
        assert server.get("/a").location == f"https://example.org/{number}"
    server.request("DELETE", "/api/v1/links/a")
    assert server.get("/a").status == 404


def test_routes_answer_with_and_without_the_base_path(shorty):
    server = shorty.serve("--base-url", "http://localhost:8080/s/")
    link = server.post("/s/create", {"longURL": URL, "alias": "s"}).json
    assert link["shortURL"] == "http://localhost:8080/s/s"
    for path in ["/s/s", "/s/r/s", "/r/s"]:
        assert server.get(path).location == URL
    assert server.get("/s/healthz").status == server.get("/readyz").status == 200
    assert shorty.ok("resolve", link["shortURL"]) == URL
    assert shorty.ok("--server", server.url + "/s", "resolve", "s") == URL


def test_an_alias_may_equal_the_base_path(shorty):
    server = shorty.serve("--base-url", "http://localhost:8080/go")
    for path in ["/", "/-/", "/go", "/go/", "/go/-/"]:
        assert "/go/-/app.js" in server.get(path).text, path
    shorty.create(URL, "--alias", "go")
    assert server.get("/go").location == server.get("/go/go").location == URL
    for path in ["/", "/-/", "/go/", "/go/-/"]:
        assert "/go/-/app.js" in server.get(path).text, path


def test_forwarding(shorty, server):
    shorty.create("https://example.com/d?own=1#f", "--alias", "both", "--forward-query",
                  "--forward-path")
    shorty.create("https://example.com", "--alias", "bare", "--forward-path")
    assert server.get("/both/a%2Fb/c?x=%20+&y").location == \
        "https://example.com/d/a%2Fb/c?own=1&x=%20+&y#f"
    assert server.get("/r/bare/@other.example?x=1").location == "https://example.com/@other.example"
    assert server.get("/both/%2e%2e/admin").status == 404
    assert shorty.ok("resolve", "both/a?x=1") == "https://example.com/d/a?own=1&x=1#f"


def test_concurrent_clicks_on_two_servers_never_exceed_a_limit(shorty):
    servers = [shorty.serve(), shorty.serve()]
    key = shorty.create(URL, "--max-visits", "7")
    with ThreadPoolExecutor(30) as pool:
        statuses = sorted(pool.map(lambda n: servers[n % 2].get(f"/{key}").status, range(60)))
    assert statuses == [302] * 7 + [410] * 53
    assert shorty.json("show", key)["visits"] == 7
    shorty.fails(4, "resolve", key)


@pytest.mark.parametrize("options", [["--max-visits", "1"], ["--password-stdin"]])
def test_only_a_visit_reveals_a_protected_target(shorty, server, options):
    shorty.create(URL, "--alias", "kept", *options, stdin="open sesame\n")
    for path in ["/kept", "/KEPT.", "/r/kept"]:
        assert not reveals(server.request("HEAD", path))
        for headers in [SLACK, {**BROWSER, **SLACK}]:
            assert not reveals(server.get(path, headers=headers))
    preview = server.get("/kept+", headers=BROWSER)
    assert preview.status == 200 and not reveals(preview)
    assert shorty.json("show", "kept")["visits"] == 0
    assert server.post("/kept", "password=open+sesame", headers=BROWSER).location == URL


def test_a_prefetch_spends_no_visit(shorty, server):
    once, unlimited = shorty.create(URL, "--max-visits", "1"), shorty.create(URL)
    for purpose in [{"Sec-Purpose": "prefetch;prerender"}, {"purpose": "prefetch"},
                    {"X-Moz": "prefetch"}, {"X-Purpose": "preview"}]:
        for headers in [purpose, {**BROWSER, **purpose}]:
            reply = server.get(f"/{once}", headers=headers)
            assert reply.status == 403 and not reveals(reply), headers
            assert server.get(f"/{unlimited}", headers=headers).location == URL
    assert server.get(f"/{once}", headers=BROWSER).location == URL


def filled_form(server, path, password):
    page = server.get(path, headers=BROWSER).text
    hidden = re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', page)
    return "&".join(f"{name}={value}" for name, value in [*hidden, ("password", password)])


@pytest.mark.parametrize("limit", [1, 2])
def test_a_double_tap_spends_one_visit_even_across_servers(shorty, limit):
    servers = [shorty.serve(), shorty.serve()]
    shorty.create(URL, "--alias", "p", "--max-visits", str(limit), "--password-stdin", stdin="x")
    form, other_form = (filled_form(servers[0], "/p", "x") for _ in range(2))

    def tap(server, body=form):
        return server.post("/p", body, headers=BROWSER)

    with ThreadPoolExecutor(2) as pool:
        assert [reply.location for reply in pool.map(tap, servers)] == [URL, URL]
    assert tap(servers[1]).location == URL
    assert shorty.json("show", "p")["visits"] == 1
    assert tap(servers[0], form + "wrong").status == 403
    assert tap(servers[0], other_form).status == (410 if limit == 1 else 303)
    assert tap(shorty.serve(env=shifted_clock("+31s"))).status == 410
    shorty.ok("edit", "p", "--disable")
    assert tap(servers[0]).status == 410


def test_a_crowd_at_a_password_gets_the_target_or_a_page(shorty, server):
    shorty.create(URL, "--alias", "p", "--password-stdin", stdin="x")
    with ThreadPoolExecutor(100) as pool:
        replies = list(pool.map(lambda _: server.post("/p", "password=x", headers=BROWSER),
                                range(100)))
    assert any(reply.location == URL for reply in replies)
    for reply in replies:
        assert reply.location == URL or (
            reply.status == 503 and "Please try again" in reply.text
            and reply.headers["Retry-After"])


def test_a_password_is_asked_for_and_stored_hashed(shorty, server):
    shorty.create(URL, "--alias", "p", "--status", "307", "--password-stdin", stdin="sé=same &\r\n")
    form = server.get("/p", headers=BROWSER)
    assert form.status == 200 and 'type="password"' in form.text and not reveals(form)
    assert server.get("/p").json["code"] == "denied"
    assert server.post("/p", "password=wrong", headers=BROWSER).status == 403
    right = server.post("/p", "password=s%C3%A9%3Dsame+%26")
    assert (right.status, right.location) == (303, URL)
    assert query(shorty.db, "SELECT password_hash FROM links")[0][0].startswith("scrypt$")
    shorty.ok("edit", "p", "--no-password")
    assert server.get("/p").status == 307


def test_password_guesses_are_limited_by_address(shorty):
    server = shorty.serve("--trusted-proxy", "127.0.0.1")
    shorty.create(URL, "--alias", "p", "--password-stdin", stdin="right")

    def guess(word, address):
        return server.post("/p", f"password={word}", headers={"X-Forwarded-For": address})

    def refusal_of_the_right_password():
        limited = guess("wrong", "192.0.2.1").status == 429
        return limited and (reply := guess("right", "192.0.2.1")).status == 429 and reply

    refused = wait_for(refusal_of_the_right_password, "the limit")
    assert int(refused.headers["Retry-After"]) >= 1 and not reveals(refused)
    assert guess("right", "192.0.2.2").status == 303


def test_statistics_count_people_and_bots_apart(shorty, server):
    key = shorty.create(URL)
    for headers in [{**BROWSER, "Referer": "https://News.Example:8443/item?id=1"}] * 2 + [IPHONE]:
        server.get(f"/{key}", headers=headers)
    assert server.get(f"/{key}", headers=SLACK).location == URL
    server.request("HEAD", f"/{key}", headers=BROWSER)
    assert reveals(server.get(f"/{key}+", headers=BROWSER))
    wait_for(lambda: shorty.json("stats", key)["bots"], "the counts to be written")
    server.get(f"/{key}.", headers=IPHONE)
    remote = shorty.json("--server", server.url, "stats", key, "--days", "2",
                         env={"SHORTY_TOKEN": server.usual_token or ""})
    assert server.stop() == 0

    stats = shorty.json("stats", key, "--days", "2")
    assert remote.keys() == stats.keys() and remote["bots"] == 1
    assert (stats["visits"], stats["bots"], shorty.json("show", key)["visits"]) == (4, 1, 4)
    assert sum(day["visits"] for day in stats["days"]) == 4
    assert stats["days"][1]["date"] <= datetime.now(timezone.utc).date().isoformat()
    for name, expected in [("referrers", ["(direct)", "news.example"]),
                           ("browsers", ["Firefox", "Safari"]), ("systems", ["Linux", "iOS"])]:
        assert stats[name] == [{"name": share, "visits": 2} for share in expected]
    assert "news.example  2  ███" in shorty.on_terminal("stats", key, env={"NO_COLOR": "1"})
    assert b"127.0.0.1" not in shorty.db.read_bytes()


def test_made_up_referrers_are_counted_but_not_kept(shorty, server):
    key = shorty.create(URL)
    request = "GET /%s HTTP/1.1\r\nHost: x\r\nReferer: https://r%d.example/\r\n%s\r\n"
    for first in range(0, 3000, 500):
        server.raw("".join(request % (key, first + n, "Connection: close\r\n" * (n == 499))
                           for n in range(500)).encode())
    assert server.stop() == 0
    assert max(query(shorty.db, "SELECT count(*) FROM visit_counts GROUP BY day")) == (201,)
    assert sum(share["visits"] for share in shorty.json("stats", key)["referrers"]) == 3000


def test_lookups_in_quick_succession_see_each_commit_and_hold_up_no_checkpoint(shorty):
    shorty.create("https://example.com/")
    server = shorty.serve()
    stop = threading.Event()

    def miss():
        while not stop.is_set():
            assert server.get("/unknown").status == 404

    with ThreadPoolExecutor(4) as pool:
        missing = [pool.submit(miss) for _ in range(4)]
        try:
            for number in range(15):
                assert server.get(f"/new{number}").status == 404
                shorty.create("https://example.com/", "--alias", f"new{number}")
                assert server.get(f"/new{number}").status == 302
        finally:
            stop.set()
    assert [each.result() for each in missing] == [None] * 4
    wait_for(lambda: query(shorty.db, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0, "a checkpoint")


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("accept", ["text/html", "*/*"])
def test_a_miss_is_the_same_on_the_quick_way_and_the_slow(server, method, accept):
    quick, slow = (server.request(method, "/unknown/a%3Cb", headers={"Accept": accept, **more})
                   for more in ({}, {"Cookie": "shorty_session=wrong"}))
    assert (quick.status, quick.body) == (404, slow.body)
    assert quick.headers["Date"]
    assert dict(quick.headers) | {"Date": ""} == dict(slow.headers) | {"Date": ""}
