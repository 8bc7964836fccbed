"""`serve --acme` against pebble, and the plain port."""

import json
import re
import signal
import ssl
import stat
import threading
import time
from contextlib import suppress
from email.utils import formatdate

import pytest

from authority import Authority
from harness import PATIENCE_S, Reply, free_port, read_to_end, request, wait_for
from test_server_certificates import Pair, served

SITE = "sho.example"
NOBODY = "https://localhost:1/dir"


@pytest.fixture(scope="module")
def pebble(tmp_path_factory):
    with Authority(tmp_path_factory.mktemp("acme") / "authority") as running:
        yield running


@pytest.fixture
def authority(pebble):
    pebble.calls.clear()
    usual = pebble.meddle
    yield pebble
    pebble.meddle = usual


def serve(shorty, authority, *flags, site=SITE):
    return shorty.serve("--base-url", f"https://{site}", *authority.flags(), *flags)


def visit(server, authority, name, path="/healthz"):
    """The certificate and the reply, as a client that trusts only the authority gets them."""
    context = ssl.create_default_context(cadata=authority.root)
    with server.connect() as plain, suppress(ssl.SSLError):
        with context.wrap_socket(plain, server_hostname=name) as connection:
            certificate = connection.getpeercert()
            connection.sendall(
                f"GET {path} HTTP/1.1\r\nHost: {name}\r\nConnection: close\r\n\r\n".encode())
            return certificate, read_to_end(connection).decode()
    return None


def certificate_of(server, authority, name):
    return wait_for(lambda: visit(server, authority, name), f"a certificate for {name}")[0]


def problem(status, kind, **headers):
    body = {"type": f"urn:ietf:params:acme:error:{kind}", "detail": f"this is {kind}"}
    return Reply(status, {name.replace("_", "-"): value for name, value in headers.items()},
                 json.dumps(body).encode())


def test_every_domain_gets_a_certificate_and_no_other_name_does(shorty, authority):
    shorty.ok("domain", "add", "https://bücher.example")
    shorty.ok("domain", "add", "https://192.0.2.1")
    shorty.ok("create", "https://example.com/a", "--alias", "a")
    server = serve(shorty, authority, "--acme-email", "it@example.com")
    assert certificate_of(server, authority, SITE)["subjectAltName"] == (("DNS", SITE),)
    assert "Location: https://example.com/a\r\n" in visit(server, authority, SITE, "/a")[1]
    certificate_of(server, authority, "xn--bcher-kva.example")
    assert served(server, None) == served(server, SITE)

    assert visit(server, authority, "stranger.example") is None
    request(authority.http_port, "GET", "/", headers={"Host": "stranger.example"})
    long_name = "a" * 60 + ".later.example"
    shorty.ok("domain", "add", f"https://{long_name}")
    certificate_of(server, authority, long_name)
    assert sorted(authority.ordered()) == [long_name, SITE, "xn--bcher-kva.example"]
    assert authority.calls_to("/sign-me-up")[0].payload["contact"] == ["mailto:it@example.com"]
    assert server.log().count("192.0.2.1 is no DNS name") == 1

    shorty.ok("domain", "remove", long_name)
    wait_for(lambda: visit(server, authority, long_name) is None, "the removed domain to go")
    stored = list((shorty.db.parent / "acme").glob("**/*"))
    assert len(stored) == 5
    for path in stored:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)


def test_a_restart_reuses_the_account_and_the_certificates(shorty, authority):
    first = serve(shorty, authority)
    certificate = certificate_of(first, authority, SITE)
    assert first.stop() == 0 and "made the ACME account" in first.log()
    authority.calls.clear()
    second = serve(shorty, authority, "--acme-email", "new@example.com")
    assert visit(second, authority, SITE)[0] == certificate
    shorty.ok("domain", "add", "https://other.example")
    certificate_of(second, authority, "other.example")
    assert second.stop() == 0 and "made the ACME account" not in second.log()
    assert authority.ordered() == ["other.example"]
    assert authority.calls_to("/my-account")[0].payload == {"contact": ["mailto:new@example.com"]}

    (file,) = shorty.db.parent.glob(f"acme/*/{SITE}.pem")
    file.write_text("damaged")
    assert certificate_of(serve(shorty, authority), authority, SITE) != certificate


def test_a_given_certificate_is_not_ordered(shorty, authority, tmp_path):
    own = Pair(tmp_path, "own", "*.brand.example")
    shorty.ok("domain", "add", "https://go.brand.example")
    server = serve(shorty, authority, *own.flags)
    certificate = certificate_of(server, authority, SITE)
    server.process.send_signal(signal.SIGHUP)
    server.log_with("reloaded")
    assert served(server, "go.brand.example") == own.der
    assert visit(server, authority, SITE)[0] == certificate and authority.ordered() == [SITE]


def test_it_renews_with_a_third_left_and_serves_the_old_one_until_it_can(shorty, tmp_path):
    with Authority(tmp_path / "authority", lifetime_s=10, stale_nonces_percent=40) as authority:
        server = serve(shorty, authority)
        server.log_with("got a certificate")
        failures = []

        def fail(call, _):
            failures.append(time.time())
            return problem(500, "serverInternal")
        usual, authority.meddle = authority.meddle, fail
        old = served(server, SITE)
        expiry = ssl.cert_time_to_seconds(certificate_of(server, authority, SITE)["notAfter"])
        assert "the next try is in 3s, and the old one ends at" in server.log_with("is in 3s")
        assert served(server, SITE) == old
        assert failures[0] >= expiry - 10 / 3 and failures[1] - failures[0] >= 1
        authority.meddle = usual
        wait_for(lambda: served(server, SITE) != old, "the renewal")
        assert server.stop() == 0
        assert len(failures) == 2 and "nonce" not in server.log()


def test_a_rejected_nonce_is_replaced_at_once(shorty, authority):
    def reject_once(call, pass_on):
        if call.path != "/order-plz" or len(authority.ordered()) > 1:
            return pass_on()
        fresh = authority.ask_pebble(authority.acme_port, "HEAD", "/nonce-plz")
        return problem(400, "badNonce", Replay_Nonce=fresh.headers["Replay-Nonce"])
    authority.meddle = reject_once
    server = serve(shorty, authority)
    assert "cannot" not in server.log_with("got a certificate")
    assert authority.ordered() == [SITE, SITE] and len(authority.calls_to("/nonce-plz")) == 1


@pytest.mark.parametrize("by_date", [False, True])
def test_retry_after_holds_even_through_sighup(shorty, authority, by_date):
    def limit_once(call, pass_on):
        if call.path == "/order-plz" and len(authority.ordered()) == 1:
            wait = formatdate(time.time() + 3, usegmt=True) if by_date else "2"
            return problem(429, "rateLimited", Retry_After=wait)
        reply = pass_on()
        if call.path.startswith("/chalZ"):
            reply.headers["Retry-After"] = "1"
        return reply
    authority.meddle = limit_once
    server = serve(shorty, authority)
    server.log_with("status 429: this is rateLimited")
    server.process.send_signal(signal.SIGHUP)
    certificate_of(server, authority, SITE)
    refused, granted = authority.calls_to("/order-plz")
    assert granted.time - refused.time >= 2
    assert authority.calls_to("/authZ")[1].time - authority.calls_to("/chalZ")[0].time >= 1


def test_a_failed_proof_says_what_to_check_and_stops_no_other_name(shorty, authority):
    authority.change_dns("set-servfail", "no-dns.example")
    authority.change_dns("add-a", "closed.example", addresses=["127.0.0.2"])
    for host in ("no-dns.example", "closed.example"):
        shorty.ok("domain", "add", f"https://{host}")
    server = serve(shorty, authority)
    log = server.log_with(f"got a certificate for {SITE}")
    assert re.search(r"for no-dns.example: check that the DNS records .* next try is in 1m", log)
    assert re.search(r"for closed.example: .* port 80 is open .*connection refused", log)
    authority.change_dns("clear-a", "closed.example")
    server.process.send_signal(signal.SIGHUP)
    certificate_of(server, authority, "closed.example")
    assert "no-dns.example" in re.search(r".*next try is in 3m", server.log_with("is in 3m"))[0]


def test_a_certificate_that_cannot_be_stored_is_not_ordered_again(shorty, authority):
    def hide_the_folder(call, pass_on):
        if call.path.startswith("/certZ"):
            (shorty.db.parent / "acme").rename(shorty.home / "away")
        return pass_on()
    authority.meddle = hide_the_folder
    server = serve(shorty, authority)
    server.log_with("cannot write")
    (shorty.home / "away").rename(shorty.db.parent / "acme")
    certificate_of(server, authority, SITE)
    assert authority.ordered() == [SITE]


def test_a_silent_authority_costs_no_visit_count_at_a_stop(shorty, authority, tmp_path):
    released = threading.Event()
    authority.meddle = lambda *_: released.wait(PATIENCE_S) and problem(503, "serverInternal")
    shorty.ok("create", "https://example.com/", "--alias", "a")
    server = serve(shorty, authority, *Pair(tmp_path, "own", "own.example").flags)
    wait_for(lambda: authority.calls, "the first call")
    client = ssl.create_default_context(cafile=tmp_path / "own.pem")
    with client.wrap_socket(server.connect(), server_hostname="own.example") as connection:
        connection.sendall(b"GET /a HTTP/1.0\r\nUser-Agent: Mozilla/5.0 Firefox/128.0\r\n\r\n")
        assert b" 302 " in read_to_end(connection)
    assert server.stop() == 0
    released.set()
    assert shorty.json("show", "a")["visits"] == 1


def test_an_untrusted_authority_is_named(shorty, authority):
    server = shorty.serve("--base-url", f"https://{SITE}", "--acme", "--acme-directory",
                          authority.directory, "--listen-http", "127.0.0.1:0")
    assert "use --acme-ca-file" in server.log_with("cannot get")
    assert not authority.calls and visit(server, authority, SITE) is None


def test_the_plain_port_redirects_only_to_known_hosts(shorty):
    for url in ("https://brand.example:8443/s", "https://usual.example", "http://old.example"):
        shorty.ok("domain", "add", url)
    port = free_port()
    shorty.serve("--base-url", f"https://{SITE}:8443", "--listen-http", f"127.0.0.1:{port}")
    for host, path, location in [
            (SITE, "/a%2Fb?c=%26", f"https://{SITE}:8443/a%2Fb?c=%26"),
            ("BRAND.example:8080", "/s/a", "https://brand.example:8443/s/a"),
            ("usual.example", "/", "https://usual.example/"),
            ("old.example", "/a", "https://old.example:8443/a"),
            ("stranger.example", "//stranger.example", f"https://{SITE}:8443//stranger.example"),
            (SITE, "/api/v1/links", f"https://{SITE}:8443/api/v1/links")]:
        reply = request(port, "GET", path, headers={"Host": host})
        assert (reply.status, reply.location) == (308, location)
    assert request(port, "GET", "/" + "a" * 100_000).status == 414


def test_the_plain_port_knows_only_the_open_challenge(shorty, authority):
    server = serve(shorty, authority)
    certificate_of(server, authority, SITE)
    token = re.findall(r"acme-challenge/([-\w]+)", authority.log_path.read_text())[-1]
    for unknown in (token, "", "other"):
        path = f"/.well-known/acme-challenge/{unknown}"
        assert request(authority.http_port, "GET", path).status == 404


@pytest.mark.parametrize("flags, message", [
    ([], "--acme needs a --base-url"),
    (["--base-url", f"http://{SITE}"], "with https"),
    (["--base-url", "https://192.0.2.1"], "a DNS name"),
    (["--base-url", f"https://{SITE}", "--acme-email", "nobody"], "e-mail address"),
    (["--base-url", f"https://{SITE}", "--acme-ca-file", "missing.pem"], "missing.pem"),
])
def test_settings_that_cannot_work_are_refused(shorty, flags, message):
    assert message in shorty.fails(2, "serve", "--acme", "--acme-directory", NOBODY, "--listen",
                                   "127.0.0.1:0", "--listen-http", "127.0.0.1:0", *flags)


def test_a_plain_port_needs_https_and_a_free_port(shorty, server):
    assert "--base-url with https" in shorty.fails(2, "serve", "--listen-http", "127.0.0.1:0")
    assert "in use; choose another with --listen-http" in shorty.fails(
        5, "serve", "--base-url", f"https://{SITE}", "--listen", "127.0.0.1:0",
        "--listen-http", f"127.0.0.1:{server.port}")
