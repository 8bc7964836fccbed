import json
import subprocess
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

PAGE = "https://example.com/page"
ROUTE = "/yourls-api.php"
SUCCESS = {"statusCode": "200", "message": "success"}


class Api:
    def __init__(self, shorty, *flags):
        self.token = shorty.token("dana")
        self.server = shorty.serve("--base-url", "http://s.test", *flags)

    def get(self, **parameters):
        return self.server.get(f"{ROUTE}?{urlencode({'signature': self.token, **parameters})}")

    def json(self, status, action, **parameters):
        reply = self.get(action=action, format="json", **parameters)
        assert reply.status == status, reply.text
        return reply.json


@pytest.fixture
def api(shorty):
    return Api(shorty)


def failure(code, message):
    return {"status": "fail", "code": code, "message": message, "errorCode": "400",
            "statusCode": "400"}


def test_shorturl(shorty, api):
    made = api.json(200, "shorturl", url=PAGE, keyword="docs", title="Docs")
    link = shorty.json("show", "docs")
    url = {"keyword": "docs", "url": PAGE, "title": "Docs", "ip": "",
           "date": link["creationTime"][:19].replace("T", " ")}
    about = {"title": "Docs", "shorturl": "http://s.test/docs"}
    assert made == {"status": "success", "code": "", "message": f"{PAGE} added to database",
                    "errorCode": "", "statusCode": "200", "url": url, **about}
    assert link["userId"] == "dana"
    assert api.json(400, "shorturl", url=PAGE) == {
        **failure("error:url", f"{PAGE} already exists in database (short URL: s.test/docs)"),
        "url": {**url, "clicks": 0}, **about}
    for keyword in ("docs", "metrics"):
        assert api.json(400, "shorturl", url=PAGE + "2", keyword=keyword) == failure(
            "error:keyword", f"Short URL {keyword} already exists in database or is reserved")
    assert api.json(400, "shorturl", url="") == failure("error:nourl", "Missing or malformed URL")
    assert api.json(400, "shorturl", url="http://s.test/docs") == failure(
        "error:noloop", "URL is a short URL")
    assert api.json(400, "shorturl", url="javascript:x")["code"] == "error:nourl"
    assert api.json(400, "shorturl", url=PAGE + "2", keyword="a b")["code"] == "error:keyword"
    assert len(shorty.lines("list")) == 1


def test_a_duplicate_is_never_a_link_that_visitors_cannot_use(shorty, api):
    shorty.create(PAGE, "--user", "dana", "--max-visits", "1")
    shorty.create(PAGE, "--user", "dana", "--expires", "1h")
    assert api.json(200, "shorturl", url=PAGE)["status"] == "success"


def test_reading_actions(shorty, api):
    shorty.ok("import", "-", "--user", "dana", stdin="key,url,title,created,clicks\n" + "".join(
        f"k{i},{PAGE},T{i},2024-01-0{i} 10:00,{clicks}\n"
        for i, clicks in enumerate([9, 0, 4], 1)))
    first = {"shorturl": "http://s.test/k1", "url": PAGE, "title": "T1",
             "timestamp": "2024-01-01 10:00:00", "ip": "", "clicks": 9}
    totals = {"total_links": 3, "total_clicks": 13}
    for asked in ("k1", "https://s.test/k1"):
        assert api.json(200, "expand", shorturl=asked) == {
            "keyword": "k1", "shorturl": first["shorturl"], "longurl": PAGE, "title": "T1",
            **SUCCESS}
        assert api.json(200, "url-stats", shorturl=asked) == {"link": first, **SUCCESS}
    missing = {"message": "Error: short URL not found"}
    assert api.json(404, "expand", shorturl="no") == {
        "keyword": "no", "errorCode": "404", **missing}
    assert api.json(404, "url-stats", shorturl="no") == {"statusCode": "404", **missing}
    assert api.json(200, "db-stats") == {"db-stats": totals, **SUCCESS}
    assert api.json(200, "stats") == {"stats": totals, **SUCCESS}
    assert api.json(200, "stats", limit=1) == {
        "links": {"link_1": first}, "stats": totals, **SUCCESS}

    def titles(**parameters):
        links = api.json(200, "stats", limit=5, **parameters)["links"]
        return " ".join(link["title"] for link in links.values())

    assert titles(filter="top", start=1) == "T3 T2"
    assert titles(filter="bottom") == "T2 T3 T1"
    assert titles(filter="last") == "T3 T2 T1"
    assert sorted(titles(filter="rand").split()) == ["T1", "T2", "T3"]
    assert "limit" in api.json(400, "stats", limit="all")["message"]
    assert api.json(200, "version") == {"version": "1.10.5"}
    assert api.json(200, "version", db=1) == {"version": "1.10.5", "db_version": "507"}
    assert api.json(400, "other") == {
        "errorCode": "400", "message": 'Unknown or missing "action" parameter'}


def test_a_member_sees_of_others_links_only_what_a_visitor_does(shorty, api):
    shorty.create(PAGE, "--alias", "open", "--title", "Private note")
    shorty.create(PAGE, "--alias", "once", "--max-visits", "1")
    assert api.json(200, "expand", shorturl="open")["title"] == ""
    api.json(404, "expand", shorturl="once")
    api.json(404, "url-stats", shorturl="open")
    assert api.json(200, "stats", limit=9) == {
        "stats": {"total_links": 0, "total_clicks": 0}, **SUCCESS}
    api.token = shorty.token("boss", "--admin")
    assert len(api.json(200, "stats", limit=9)["links"]) == 2


def test_formats_forms_and_multipart(api):
    fields = {"action": "shorturl", "username": "dana", "password": api.token, "url": PAGE + "?a&b",
              "keyword": "x", "title": "<b>&\x01"}
    made = api.server.post(ROUTE, urlencode(fields))
    assert made.text.startswith('<?xml version="1.0" encoding="UTF-8"?>\n<root><status>success<')
    assert made.headers.get_content_type() == "application/xml"
    assert ElementTree.fromstring(made.body).findtext("url/title") == "<b>&\ufffd"
    parts = "".join(f'--cut\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
                    for name, value in {**fields, "url": PAGE, "keyword": "y"}.items())
    assert api.server.post(ROUTE + "?format=simple", parts + "--cut--\r\n", headers={
        "Content-Type": "multipart/form-data; boundary=cut"}).text == "http://s.test/y"
    plain = api.get(action="expand", shorturl="x", format="simple")
    assert (plain.text, plain.headers.get_content_type()) == (PAGE + "?a&b", "text/plain")
    assert api.get(action="expand", shorturl="x", format="txt").text == plain.text
    assert api.get(action="version", format="jsonp").status == 400


def test_a_long_title_is_cut_and_a_long_list_is_given(shorty, api):
    assert api.json(200, "shorturl", url=PAGE, title="a" + "я" * 600)["title"] == "a" + "я" * 511
    shorty.ok("create", "-", "--user", "dana", stdin=f"{PAGE}\n" * 1100)
    for limit in (5000, 10 ** 9):
        assert len(api.json(200, "stats", limit=limit)["links"]) == 1101


def test_even_local_mode_needs_a_token(server):
    reply = server.get(f"{ROUTE}?action=shorturl&url={PAGE}&format=json")
    assert (reply.status, reply.json) == (
        403, {"message": "Please log in", "errorCode": "403", "callback": ""})
    assert server.get("/api/v1/links").json["links"] == []


def test_an_adopted_signature_works_here_only_and_cannot_be_guessed(shorty):
    log = shorty.home / "access.log"
    api = Api(shorty, "--access-log", log)
    old = "0a1b2c3d4e"
    shorty.ok("token", "create", "dana", "--yourls-signature-stdin", stdin=old + "\n")
    for _ in range(100):
        api.json(200, "version", signature=old)
    assert api.server.get("/api/v1/links", token=old).status == 401
    assert "Time-limited" in api.json(403, "version", signature=old, timestamp=1)["message"]
    guesses = (api.get(action="version", signature=f"{i:010}") for i in range(1000))
    refused = next(reply for reply in guesses if reply.status != 403)
    assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
    assert 429 in [api.get(action="version", signature=guess).status for guess in ("x", old)]
    api.json(200, "version")
    api.server.stop()
    assert ROUTE in log.read_text()
    assert old not in log.read_text() and api.token not in log.read_text()


def test_calls_are_limited_and_a_revocation_holds_at_once(shorty):
    api = Api(shorty, "--rate-limit", "2")
    assert [api.get(action="version").status for _ in range(3)] == [200, 200, 429]
    shorty.ok("token", "revoke", shorty.json("token", "list")["id"])
    api.json(403, "version")


def test_the_npm_client(shorty, api):
    got = json.loads(subprocess.check_output(
        ["node", Path(__file__).with_name("yourls_client.js"), str(api.server.port), api.token]))
    assert shorty.ok("resolve", got["shorten"]["shorturl"]) == "https://example.com/a?b=1&c=2+3"
    assert got["vanity"]["shorturl"] == "http://s.test/mine"
    assert got["expand"]["longurl"] == got["urlstats"]["link"]["url"] == "https://example.com/other"
    assert got["dbstats"]["db-stats"] == {"total_links": 2, "total_clicks": 0}
