"""Who may call what: tokens, roles, local mode and rate limits."""

import re

import pytest

from harness import Shorty, query, wait_for

URL = "https://example.com/"


def test_user_and_token_commands(cli):
    assert cli.json("user", "add", "dana/ü", "--admin")["admin"] is True
    cli.fails(3, "user", "add", "dana/ü")
    cli.ok("user", "edit", "dana/ü", "--member")
    assert cli.lines("user", "list")[0].split("\t")[:2] == ["dana/ü", "member"]
    token = cli.json("token", "create", "dana/ü", "--expires", "2040-01-01")
    assert re.fullmatch("shorty_[0-9a-f]{64}", token.pop("token"))
    assert cli.json_lines("token", "list")[-1] == token
    assert cli.lines("token", "list")[-1].split("\t") == [
        token["id"], "dana/ü", "api", token["creationTime"], "2040-01-01T00:00:00.000Z"]
    assert cli.ok("token", "revoke", token["id"]) == ""
    cli.fails(1, "token", "revoke", token["id"])
    cli.fails(2, "token", "create", "dana/ü", "--expires", "2001-01-01")
    cli.ok("user", "remove", "dana/ü")
    cli.fails(1, "user", "remove", "dana/ü")
    assert "user add" in cli.fails(1, "token", "create", "dana/ü")


def test_a_token_ends_when_revoked_expired_or_its_user_is_removed(shorty, server):
    def works(token):
        return server.get("/api/v1/links", token=token).status == 200

    kept = shorty.token("dana", "--admin")
    revoked = shorty.json("token", "create", "dana")
    assert works(revoked["token"])
    shorty.ok("token", "revoke", revoked["id"])
    assert not works(revoked["token"])
    brief = shorty.ok("token", "create", "dana", "--expires", "1s")
    wait_for(lambda: not works(brief), "the expiry")

    key = server.post("/create", {"longURL": URL}, token=kept).json["key"]
    shorty.ok("user", "remove", "dana")
    assert server.get(f"/{key}").location == URL
    assert shorty.json("show", key)["userId"] == "dana"
    shorty.create(URL, "--user", "dana")
    assert not works(kept)
    assert shorty.json("user", "list")["admin"] is False


def test_no_secret_is_stored_or_logged(shorty):
    server = shorty.serve("--access-log", "access.log", "--log-level", "debug")
    token = shorty.token("dana", "--admin")
    server.post("/create", {"longURL": URL, "alias": "p", "password": "hunter2"}, token=token,
                headers={"Idempotency-Key": "1"})
    server.post("/p?password=hunter2", "password=hunter2")
    server.get(f"/yourls-api.php?signature={token}&action=version")
    assert token not in server.request("DELETE", f"/api/v1/tokens/{token}", token=token).text
    cookie = server.post("/api/v1/session", token=token).headers["Set-Cookie"]
    assert server.stop() == 0
    kept = b"".join(file.read_bytes() for file in
                    [shorty.db, shorty.home / "access.log", server.log_path])
    assert b'"path":"/p","status":303' in kept
    for secret in ["hunter2", token[7:], re.search("[0-9a-f]{64}", cookie)[0]]:
        assert secret.encode() not in kept


def test_local_mode_covers_links_ids_and_metrics_but_no_accounts(server):
    assert "local mode" in server.log()
    assert server.post("/create", {"longURL": URL}).json["userId"] == "local"
    assert server.post("/create", {"longURL": URL, "userId": 42}).json["userId"] == "42"
    assert len(server.get("/api/v1/links").json["links"]) == 2
    assert server.post("/api/v1/ids").status == server.get("/metrics").status == 200
    for method in ["GET", "POST"]:
        for path in ["/api/v1/users", "/api/v1/tokens"]:
            assert server.request(method, path).status == 403


def test_local_mode_needs_a_request_that_looks_local(server):
    def status(headers):
        return server.post("/create", {"longURL": URL}, headers=headers).status

    for headers in [{"Host": "localhost"}, {"Host": f"[::1]:{server.port}"},
                    {"Origin": server.url}, {"Origin": f"http://127.0.0.1:{server.port}"}]:
        assert status(headers) == 200, headers
    for headers in [{"Host": "rebound.example"}, {"Host": "localhost.example"},
                    {"Host": "127.0.0.1.example"},
                    {"Forwarded": "for=192.0.2.1"}, {"x-forwarded-proto": "https"},
                    {"X-Forwarded-For": ""}, {"X-Real-IP": "127.0.0.1"}, {"Origin": "null"},
                    {"Origin": "https://other.example"}, {"Origin": "http://localhost:1"}]:
        assert status(headers) == 401, headers
    assert status({"Host": "a@localhost"}) == 400
    for line in [b"GET /metrics HTTP/1.0", b"GET http://other.example/metrics HTTP/1.1"]:
        reply = server.raw(line + b"\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert reply.startswith(b"HTTP/1.1 401") and b"shorty token create" in reply


@pytest.mark.parametrize("args, listen", [
    (["--auth", "token"], "127.0.0.1:0"),
    (["--base-url", "https://sho.example"], "127.0.0.1:0"),
    (["--auth", "local", "--base-url", "https://sho.example"], "127.0.0.1:0"),
    ([], "0.0.0.0:0"),
    (["--auth", "local"], "0.0.0.0:0"),
])
def test_any_other_server_redirects_and_says_how_to_get_a_token(shorty, args, listen):
    key = shorty.create(URL)
    server = shorty.serve(*args, listen=listen)
    assert server.get(f"/{key}").location == URL
    refusal = server.get("/api/v1/links")
    assert (refusal.status, refusal.headers["WWW-Authenticate"]) == (401, 'Bearer realm="shorty"')
    assert re.search("token mode.*shorty token create", server.log())


def test_local_mode_sees_at_once_that_its_user_was_removed(shorty, server):
    for _ in range(2):
        assert server.post("/create", {"longURL": "https://example.com/"}).status == 200
        assert query(shorty.db, "SELECT is_removed FROM users WHERE name = 'local'") == [(0,)]
        shorty.ok("user", "remove", "local")


def test_the_first_token_ends_local_mode_for_good_unless_it_is_asked_for(shorty, server):
    assert server.get("/metrics").status == 200
    shorty.token("dana")
    shorty.ok("user", "remove", "dana")
    assert query(shorty.db, "SELECT count(*) FROM tokens") == [(0,)]
    assert server.get("/metrics").status == shorty.serve().get("/metrics").status == 401
    assert shorty.serve("--auth", "local").get("/metrics").status == 200


def test_each_token_has_its_own_rate_and_local_mode_has_none(shorty, tmp_path):
    server = shorty.serve("--rate-limit", "1", "--auth", "local")
    first, second = shorty.token("a"), shorty.token("b")
    assert server.get("/metrics", token=first).status == 200
    limited = server.get("/metrics", token=first)
    assert (limited.status, limited.json["code"]) == (429, "rate_limited")
    assert 1 <= int(limited.headers["Retry-After"]) <= 60
    Shorty(tmp_path / "client").fails(7, "--server", server.url, "--token", first, "list")
    assert server.get("/metrics", token=second).status == 200
    assert {server.get("/metrics").status for _ in range(5)} == {200}


@pytest.mark.parametrize("args, believed",
                         [([], False), (["--trusted-proxy", "127.0.0.0/8"], True)])
def test_failed_sign_ins_are_limited_by_the_address_that_can_be_trusted(shorty, args, believed):
    server = shorty.serve(*args)
    token = shorty.token("dana")

    def status(secret, forwarded):
        return server.get("/metrics", token=secret, headers={"X-Forwarded-For": forwarded}).status

    assert status("wrong", "192.0.2.1") == 401
    assert 429 in {status("wrong", f"198.51.100.{n}, 192.0.2.1, 127.0.0.2") for n in range(40)}
    assert (429 not in {status("wrong", f"192.0.2.{n}") for n in range(2, 20)}) == believed
    assert status(token, "192.0.2.1") == 200
