"""--auth-header: a trusted proxy names the user."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import PATIENCE_S, Reply

PROXY = "127.0.0.2"
LINK = {"longURL": "https://example.com/"}


@pytest.fixture
def server(shorty):
    return shorty.serve("--auth-header", "Remote-User", "--trusted-proxy", PROXY, "--auth", "local",
                        "--rate-limit", "30", "--access-log", "access.log")


def call(server, method, path, *headers, body=None, peer=PROXY):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_S,
                                            source_address=(peer, 0))) as connection:
        text = json.dumps(body).encode() if body is not None else b""
        connection.putrequest(method, path)
        for header in [*headers, f"Content-Length: {len(text)}"]:
            connection.putheader(*header.split(": ", 1))
        connection.endheaders(text)
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


def who(server, *headers, **options):
    reply = call(server, "GET", "/api/v1/session", *headers, **options)
    return (reply.json["userId"], reply.json["role"]) if reply.status == 200 else reply.status


def test_the_header_counts_only_from_a_trusted_proxy(shorty, server):
    assert who(server, peer="127.0.0.1") == who(server) == who(server, "Remote-User: ") == 401
    assert who(server, "Remote-User: dana", peer="127.0.0.1") == 401
    assert who(server, "Remote-User: dana", f"X-Forwarded-For: {PROXY}", peer="127.0.0.1") == 401
    assert who(server, "Remote-User: dana", "remote-user: erin") == 401
    assert who(server, "Remote-User: " + "a" * 300) == 401
    assert shorty.ok("user", "list") == ""
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: who(server, "remote-user: dana"), range(8))) == {
            ("dana", "member")}
    shorty.ok("user", "edit", "dana", "--admin")
    assert who(server, "Remote-User: dana") == ("dana", "admin")
    assert "--trusted-proxy" in shorty.fails(2, "serve", "--auth-header", "Remote-User")
    assert "a header's name" in shorty.fails(2, "serve", "--auth-header", "Remote-User:")


def test_a_visitor_whom_the_proxy_names_gets_the_nearest_shared_names(shorty, server):
    shorty.ok("create", "example.com", "--alias", "wiki", "--shared")
    assert "'wiki'" in call(server, "GET", "/wik", "Remote-User: dana").text
    assert "wiki" not in call(server, "GET", "/wik", "Remote-User: dana", peer="127.0.0.1").text
    assert call(server, "GET", "/wik", "Remote-User: " + "a" * 300).status == 404


def test_a_change_needs_the_pages_own_origin(shorty, server):
    for origins, status in [([], 403), (["Origin: https://other.example"], 403),
                            (["Origin: null"], 403), ([f"Origin: {server.url}"], 201)]:
        reply = call(server, "POST", "/api/v1/links", "Remote-User: dana", *origins, body=LINK)
        assert reply.status == status
    assert [link["userId"] for link in shorty.json_lines("list")] == ["dana"]
    yourls = "/yourls-api.php?action=shorturl&format=json&url=https://example.com/forged"
    assert call(server, "GET", yourls, "Remote-User: dana").status == 403
    assert server.stop() == 0
    assert '"userId":"dana"' in (shorty.home / "access.log").read_text()


def test_only_a_token_of_shortys_beats_the_header(shorty, server):
    token = shorty.token("robot")
    assert who(server, "Remote-User: dana", f"Authorization: Bearer {token}")[0] == "robot"
    assert who(server, "Remote-User: dana", f"Authorization: Bearer {token}0") == 401
    assert who(server, "Remote-User: dana", "Authorization: Bearer the.proxys.own")[0] == "dana"
    cookie = server.post("/api/v1/session", token=token).headers["Set-Cookie"].partition(";")[0]
    assert who(server, "Remote-User: dana", f"Cookie: {cookie}")[0] == "dana"
    own = ["Remote-User: dana", f"Origin: {server.url}"]
    assert call(server, "POST", "/api/v1/session", *own, "Authorization: Basic eA==").status == 400
    made = call(server, "POST", "/api/v1/tokens", *own, body={}).json
    assert made["expirationTime"] and server.get("/api/v1/links", token=made["token"]).status == 200


def test_a_removed_users_name_comes_back_without_links(shorty, server):
    shorty.ok("user", "add", "dana")
    shorty.ok("create", "example.com", "--user", "dana")
    assert len(call(server, "GET", "/api/v1/links", "Remote-User: dana").json["links"]) == 1
    shorty.ok("user", "remove", "dana")
    assert call(server, "GET", "/api/v1/links", "Remote-User: dana").json["links"] == []


def test_each_user_has_a_rate_limit_of_their_own(server):
    assert 429 in [who(server, "Remote-User: dana") for _ in range(60)]
    assert who(server, "Remote-User: erin") == ("erin", "member")
