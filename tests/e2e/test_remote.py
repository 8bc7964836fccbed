"""The CLI against servers that fail."""

import http.server
import threading
import time

import pytest

from harness import Shorty, free_port, request

URL = "https://example.com/"


@pytest.fixture
def flaky(server, tmp_path):
    """A client behind a proxy that follows a script: pass, drop the reply, or give a status."""
    script, seen = [], []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append((time.monotonic(), self.headers["Idempotency-Key"]))
            step = script.pop(0) if script else "pass"
            if step == "stall":
                self.rfile.read()
                return
            if step in ("pass", "drop"):
                reply = request(server.port, self.command, self.path, body, dict(self.headers))
                status, body = reply.status, reply.body
            else:
                status, body = step, b"<html>Not shorty</html>"
            if step != "drop":
                self.send_response(status)
                self.send_header("Retry-After", "1" if status == 429 else "0")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_POST = relay

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        client = Shorty(tmp_path / "client", SHORTY_SERVER=f"http://127.0.0.1:{proxy.server_port}")
        yield client, script, seen
        proxy.shutdown()


def test_a_retried_create_makes_one_link(shorty, flaky):
    client, script, seen = flaky
    script += ["drop", 503, "drop"]
    key = client.create(URL, "--expires", "1d")
    assert [link["key"] for link in shorty.json_lines("list")] == [key]
    assert len(seen) == 4 and len({idempotency_key for _, idempotency_key in seen}) == 1
    assert client.create(URL) != key


def test_retry_after_is_honoured(flaky):
    client, script, seen = flaky
    script.append(429)
    client.ok("list")
    assert seen[1][0] - seen[0][0] >= 1


def test_a_call_that_gets_no_reply_times_out_and_is_repeated(flaky):
    client, script, seen = flaky
    script.append("stall")
    assert (client.ok("list"), len(seen)) == ("", 2)


def test_retries_are_bounded(flaky):
    client, script, seen = flaky
    script += [503] * 10
    assert "503" in client.fails(5, "list")
    assert len(seen) == 5


def test_what_is_not_safe_to_repeat_is_not_repeated(flaky):
    client, script, seen = flaky
    script.append("drop")
    client.fails(5, "token", "create", "dana")
    assert len(seen) == 1


@pytest.mark.parametrize("status", [200, 302, 404])
def test_another_kind_of_server_is_named(flaky, status):
    client, script, _ = flaky
    script.append(status)
    assert "check --server" in client.fails(5, "resolve", "docs")


def test_no_server_and_no_token(shorty, server):
    assert "running" in shorty.fails(5, "--server", f"http://127.0.0.1:{free_port()}", "list")
    shorty.token("dana")
    assert "token create" in shorty.fails(6, "--server", server.url, "list")
    assert "wrong" in shorty.fails(6, "--server", server.url, "--token", "x", "list")
