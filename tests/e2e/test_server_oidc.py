"""Signing in through a provider of our own. tests/browser/oidc.test.js uses a real one."""

import re
import shlex
import sqlite3
import threading
import time
from contextlib import closing
from urllib.parse import quote, urlencode

import pytest

from harness import BROWSER, query, wait_for
from provider import CLIENT, Browser, Key, Provider
from test_server_gateway import make_certificate

DANA = ("dana@example.com", "member")


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return Key(folder, "first"), Key(folder, "second")


@pytest.fixture
def provider(keys):
    running = Provider(keys[0])
    yield running
    running.stop()


@pytest.fixture
def browser(shorty, provider):
    return Browser(shorty.serve(*provider.flags()), provider)


def refusal(reply, status=403):
    assert reply.status == status and "Set-Cookie" not in reply.headers, reply.text
    return reply.json["detail"]


def groups_of(shorty, user):
    return [group["name"] for group in shorty.json_lines("group", "list") if user in group["users"]]


def test_an_account_is_its_issuer_and_subject(shorty, browser, keys):
    assert browser.server.get("/api/v1/links").status == 401
    reply = browser.sign_in(email="Dana@Example.com")
    assert (reply.status, reply.location) == (302, f"{browser.server.url}/-/")
    assert browser.who() == DANA and not browser.cookies["shorty_sign_in"]
    assert browser.post("/api/v1/links", {"longURL": "example.com"}).json["userId"] == DANA[0]
    assert browser.request("POST", "/create", {}, Origin="https://other.example").status == 403
    browser.sign_in(email="married@example.com")
    assert browser.who() == DANA and len(shorty.lines("token", "list")) == 1
    assert "already a user" in refusal(browser.sign_in(sub="2"), 409)

    other = Provider(keys[0])
    assert "already a user" in refusal(Browser(shorty.serve(*other.flags()), other).sign_in(), 409)
    other.stop()
    assert shorty.ok("check").startswith("ok")


def test_a_token_that_is_not_for_this_sign_in_is_refused(shorty, browser, provider, keys):
    for claims, cause in [
            ({"iss": provider.issuer + "/other"}, "another issuer"), ({"iss": None}, "issuer"),
            ({"aud": "other"}, "another audience"), ({"aud": [CLIENT, "other"]}, "audience"),
            ({"azp": "other"}, "audience"), ({"aud": None}, "audience"),
            ({"exp": time.time() - 120}, "expired"), ({"exp": None}, "expired"),
            ({"nbf": time.time() + 600}, "not valid yet"), ({"nonce": "other"}, "nonce"),
            ({"nonce": None}, "nonce"), ({"sub": None}, "subject"), ({"sub": "a\0b"}, "subject")]:
        assert cause in refusal(browser.sign_in(**claims)), claims

    def swapped(claims):
        head, _, signature = keys[0].sign(claims).split(".")
        return ".".join([head, keys[0].sign({**claims, "sub": "2"}).split(".")[1], signature])
    for provider.sign, cause in [
            (lambda claims: keys[0].sign(claims, alg="none"), "algorithm 'none'"),
            (lambda claims: keys[0].sign(claims, alg="HS256"), "algorithm 'HS256'"),
            (lambda claims: keys[0].sign(claims, alg="ES256"), "signature"),
            (lambda claims: keys[1].sign(claims, kid="first"), "signature"),
            (lambda claims: keys[1].sign(claims, jwk=keys[1].jwk), "signature"),
            (swapped, "signature"), (lambda _: "a.b", "not a signed token"),
            (lambda _: None, "not a signed token")]:
        assert cause in refusal(browser.sign_in())
    assert browser.who() is None and shorty.ok("user", "list") == ""
    provider.sign = keys[0].sign
    assert browser.sign_in(aud=[CLIENT, "other"], azp=CLIENT).status == 302


def test_rotated_keys_hold_at_once(browser, provider, keys):
    assert browser.sign_in().status == 302
    provider.published = [keys[1]]
    assert "signature" in refusal(browser.sign_in())
    provider.sign = keys[1].sign
    assert browser.sign_in().status == 302


def test_an_answer_works_once_and_only_in_the_browser_that_asked(browser, provider):
    answer = browser.start()
    cookies = dict(browser.cookies)
    stranger = Browser(browser.server, provider)
    assert "not started in this browser" in refusal(stranger.finish(answer))
    own_state = stranger.start()["state"]
    assert "not started in this browser" in refusal(stranger.finish(answer))
    assert "used or too old" in refusal(stranger.finish({**answer, "state": own_state}))
    assert "another issuer" in refusal(browser.finish({**answer, "iss": "https://other.example"}))
    assert "access_denied" in refusal(browser.finish({**answer, "error": "access_denied"}))
    assert browser.finish(answer).status == 302
    assert "not started in this browser" in refusal(browser.finish(answer))
    stranger.cookies = cookies
    assert "used already" in refusal(stranger.finish(answer))
    assert stranger.who() is None


def test_the_return_address_is_on_this_site(browser):
    for address in ["https://other.example/", "//other.example", "/\\other.example", "",
                    "/\t/other.example", "@other.example", "/a\r\nX: y", "/" + "a" * 4000]:
        reply = browser.request("GET", f"/-/oidc/login?return={quote(address)}")
        assert "return address" in refusal(reply, 400)
    answer = browser.start("?return=" + quote("/-/#/links/a%2Fb;c"))
    assert browser.finish(answer).location == f"{browser.server.url}/-/#/links/a%2Fb;c"
    answer = browser.start()
    browser.cookies["shorty_sign_in"] += "other"
    refusal(browser.finish(answer))


def test_only_those_allowed_get_in(shorty, provider):
    browser = Browser(shorty.serve(*provider.flags("@Example.com", "group:guests")), provider)
    for claims in [{"email_verified": False}, {"email_verified": None}, {"email_verified": "false"},
                   {"email": "dana@notexample.com"}, {"email": "dana@example.com.example"},
                   {"email": None, "preferred_username": DANA[0], "groups": ["guest"]}]:
        assert "not among those" in refusal(browser.sign_in(**claims))
    browser.sign_in(sub="2", email_verified=False, preferred_username=DANA[0], groups=["guests"])
    assert browser.who() == ("dana", "member")
    browser.sign_in()
    assert browser.who() == DANA
    token = browser.post("/api/v1/tokens", {}).json["token"]
    assert browser.server.get("/api/v1/links", token=token).status == 200
    refusal(browser.sign_in(email="dana@elsewhere.example"))
    assert browser.who() is None and browser.server.get("/api/v1/links", token=token).status == 401


def test_groups_and_the_role_follow_the_provider(shorty, provider):
    browser = Browser(shorty.serve(*provider.flags(), "--oidc-admin-group", "it"), provider)
    browser.sign_in(groups=["it", "sales"])
    assert browser.who() == (DANA[0], "admin") and groups_of(shorty, DANA[0]) == ["it", "sales"]
    shorty.ok("group", "add", "chess")
    shorty.ok("group", "join", "chess", DANA[0])
    browser.sign_in(groups=["sales"])
    assert browser.who() == DANA and groups_of(shorty, DANA[0]) == ["chess", "sales"]


def test_user_information_fills_in_only_for_the_same_subject(shorty, browser, provider):
    provider.metadata["userinfo_endpoint"] = f"{provider.issuer}/me"
    provider.user_info = {"sub": "2", "email": "erin@example.com", "email_verified": True,
                          "groups": ["sales"]}
    assert "another subject" in refusal(browser.sign_in())
    browser.sign_in(sub="2", email="unverified@example.com", email_verified=None)
    assert browser.who() == ("erin@example.com", "member")
    provider.user_info = None
    refusal(browser.sign_in(sub="2"), 503)
    assert groups_of(shorty, "erin@example.com") == ["sales"]


def test_an_admin_joins_a_sign_in_to_a_user(shorty, browser):
    shorty.ok("user", "add", DANA[0], "--admin")
    subject = "-o'; $(false)"
    detail = refusal(browser.sign_in(sub=subject), 409)
    advice = re.search(r" shorty (user join .*) and then", detail)
    shorty.ok(*shlex.split(advice[1]))
    browser.sign_in(sub=subject)
    assert browser.who() == (DANA[0], "admin")

    token = shorty.token("dana", "--admin")
    remote = ["--server", browser.server.url, "--token", token]
    shorty.ok(*remote, "user", "join", "dana", "--from", DANA[0])
    assert browser.who() is None
    browser.sign_in(sub=subject)
    assert browser.who() == ("dana", "admin")
    shorty.ok(*remote, "user", "unjoin", "dana")
    assert browser.who() is None
    refusal(browser.sign_in(sub=subject), 409)
    assert "does not sign in" in shorty.fails(1, "user", "unjoin", "dana")
    assert "does not sign in" in shorty.fails(1, "user", "join", "dana", "--from", DANA[0])
    assert "both the issuer" in shorty.fails(2, "user", "join", "dana", "--subject", "1")


def test_a_removed_user_leaves_nothing_to_a_sign_in(shorty, browser):
    browser.sign_in(sub="leaver-7")
    key = browser.post("/api/v1/links", {"longURL": "example.com"}).json["key"]
    shorty.ok("user", "remove", DANA[0])
    assert browser.who() is None
    for subject in ("leaver-7", "namesake"):
        browser.sign_in(sub=subject)
        assert browser.who() == DANA
        assert browser.request("GET", "/api/v1/links").json["links"] == []
        assert browser.request("GET", f"/api/v1/links/{key}").status in (403, 404)
        shorty.ok("user", "remove", DANA[0], "--erase")
    with closing(sqlite3.connect(shorty.db)) as connection:
        assert not re.search("dana|leaver-7|namesake", "".join(connection.iterdump()))
    assert shorty.ok("check").startswith("ok")
    query(shorty.db, "INSERT INTO identities VALUES ('https://id.example', 'lost', 99, 0)")
    assert "'lost'" in shorty.run("check").stdout


def test_a_silent_or_absent_provider_stops_only_new_sign_ins(shorty, browser, provider):
    browser.sign_in()
    key = browser.post("/api/v1/links", {"longURL": "https://example.com/"}).json["key"]
    waiting = [Browser(browser.server, provider) for _ in range(12)]
    threads = [threading.Thread(target=other.finish, args=[other.start()]) for other in waiting]
    provider.calls.clear()
    provider.is_awake.clear()
    for thread in threads:
        thread.start()
    wait_for(lambda: len(provider.calls) >= 8, "the sign-ins to hang")
    assert browser.who() == DANA and browser.request("GET", f"/{key}").status == 302
    assert browser.post("/api/v1/links", {"longURL": "example.com"}).status == 201
    assert browser.request("GET", "/readyz").status == 200
    assert all(thread.is_alive() for thread in threads)
    provider.stop()
    for thread in threads:
        thread.join()

    browser.server = shorty.serve(*provider.flags())
    assert browser.who() == DANA
    refusal(browser.request("GET", "/-/oidc/login"), 503)
    browser.server.log_with(f"cannot reach {provider.issuer}")


def test_a_silent_provider_costs_no_visit_count_at_a_stop(shorty, browser, provider):
    key = shorty.create()
    callback = f"GET /-/oidc/callback?{urlencode(browser.start())} HTTP/1.1\r\nHost: localhost\r\n"
    provider.is_awake.clear()
    with browser.server.connect() as waiting:
        cookie = browser.cookies["shorty_sign_in"]
        waiting.sendall(f"{callback}Cookie: shorty_sign_in={cookie}\r\n\r\n".encode())
        wait_for(lambda: "/token" in provider.calls, "the sign-in to hang")
        browser.server.get(f"/{key}", headers=BROWSER)
        assert browser.server.stop() == 0
    assert shorty.json("show", key)["visits"] == 1


@pytest.mark.parametrize("method, secret", [("client_secret_post", None), ("none", "")])
def test_other_ways_to_prove_the_client(shorty, provider, method, secret):
    provider.metadata["token_endpoint_auth_methods_supported"] = [method]
    flags = provider.flags()
    if secret == "":
        del flags[4:6]
    assert Browser(shorty.serve(*flags), provider).sign_in().status == 302


def test_a_providers_certificate_is_verified(shorty, keys, tmp_path):
    certificate = make_certificate(tmp_path)
    provider = Provider(keys[0], certificate)
    browser = Browser(shorty.serve(*provider.flags()), provider)
    refusal(browser.request("GET", "/-/oidc/login"), 503)
    browser.server.log_with("use --oidc-ca-file")
    assert not provider.calls
    browser.server = shorty.serve(*provider.flags(), "--oidc-ca-file", certificate[0])
    assert browser.sign_in().status == 302
    provider.stop()


def test_a_provider_that_is_set_up_wrongly_is_named_in_the_log(shorty, provider):
    browser = Browser(shorty.serve(*provider.flags()), provider)
    provider.metadata["issuer"] += "/"
    refusal(browser.request("GET", "/-/oidc/login"), 503)
    browser.server.log_with("--oidc-issuer must be just that")
    provider.metadata.update(issuer=provider.issuer, token_endpoint_auth_methods_supported=["none"])
    browser.server = shorty.serve(*provider.flags())
    refusal(browser.sign_in(), 503)
    assert "100%" not in browser.server.log_with("check --oidc-client-id and --oidc-client-secret")


@pytest.mark.parametrize("flags, message", [
    (["--oidc-allow", "anyone"], "--oidc-allow needs --oidc-issuer"),
    (["--oidc-issuer", "http://id.example"], "must be an https URL"),
    (["--oidc-issuer", "https://localhost:1"], "needs --oidc-client-id"),
    (["--oidc-issuer", "https://localhost:1", "--oidc-client-id", "a"], "needs --oidc-allow"),
    (["--oidc-issuer", "https://localhost:1", "--oidc-client-id", "a", "--oidc-allow",
      "example.com"], "like @example.com"),
])
def test_incomplete_settings_are_refused(shorty, flags, message):
    assert message in shorty.fails(2, "serve", "--listen", "127.0.0.1:0", *flags)
