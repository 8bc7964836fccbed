"""TLS, shared caches and metrics."""

import json
import re
import signal
import ssl
import subprocess

import pytest

from harness import Shorty, free_port, read_to_end, request, wait_for

URL = "https://example.com/"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
  uwsgi_temp_path tmp; scgi_temp_path tmp;
  proxy_cache_path cache keys_zone=links:1m;
  server {
    listen 127.0.0.1:%d;
    location / {
      proxy_pass http://127.0.0.1:%d;
      proxy_cache links;
      add_header X-Cache $upstream_cache_status always;
    }
  }
}
"""


def make_certificate(folder, name="localhost"):
    certificate, key = folder / "cert.pem", folder / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "1", "-subj", f"/CN={name}",
                    "-addext", f"subjectAltName=DNS:{name}", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    return certificate, key


def over_tls(server, certificate, data):
    context = ssl.create_default_context(cafile=certificate)
    with context.wrap_socket(server.connect(), server_hostname="localhost",
                             suppress_ragged_eofs=False) as connection:
        connection.sendall(data)
        return read_to_end(connection)


def test_tls_serves_and_the_cli_verifies_it(shorty, tmp_path):
    certificate, key = make_certificate(tmp_path)
    server = shorty.serve("--tls-cert", certificate, "--tls-key", key)
    client = Shorty(tmp_path / "client", SHORTY_SERVER=server.url,
                    SHORTY_TOKEN=shorty.token("dana"))
    long_url = URL + "x" * 30_000
    short = client.ok("create", long_url, "--alias", "a", "--ca-file", certificate)
    assert short == f"https://localhost:{server.port}/a"
    get = b"GET /a HTTP/1.1\r\nHost: localhost\r\n"
    replies = over_tls(server, certificate,
                       (get + b"\r\n") * 99 + get + b"Connection: close\r\n\r\n")
    assert replies.count(f"Location: {long_url}\r\n".encode()) == 100

    assert "--ca-file" in client.fails(5, "list")
    assert "certificate" in client.fails(5, "list", "--ca-file", certificate,
                                         "--server", f"https://127.0.0.1:{server.port}")
    assert b"Location" not in server.raw(get + b"\r\n")


def test_sighup_takes_a_new_certificate_but_not_a_broken_one(shorty, tmp_path):
    certificate, key = make_certificate(tmp_path)
    server = shorty.serve("--tls-cert", certificate, "--tls-key", key, "--access-log", "access.log")
    health = b"GET /healthz HTTP/1.0\r\n\r\n"
    make_certificate(tmp_path)
    with pytest.raises(ssl.SSLCertVerificationError):
        over_tls(server, certificate, health)
    (shorty.home / "access.log").unlink()
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "reloaded" in server.log(), "the reload")
    assert over_tls(server, certificate, health).endswith(b"ok\n")
    line = wait_for((shorty.home / "access.log").read_text, "the access log")
    assert json.loads(line)["path"] == "/healthz"

    key.write_text("broken")
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "keeping the old certificate" in server.log(), "the warning")
    assert over_tls(server, certificate, health).endswith(b"ok\n")
    assert "key.pem" in shorty.fails(2, "serve", "--tls-cert", certificate, "--tls-key", key)


def test_a_shared_cache_keeps_only_what_it_may(shorty, tmp_path):
    server = shorty.serve("--cdn-ttl", "1h")
    port = free_port()
    (tmp_path / "nginx.conf").write_text(NGINX % (port, server.port))
    shorty.create(URL, "--alias", "open")
    shorty.create(URL, "--alias", "limited", "--max-visits", "2")
    shorty.create(URL, "--alias", "locked", "--password-stdin", stdin="x")

    def listening():
        try:
            return request(port, "GET", "/healthz")
        except ConnectionRefusedError:
            return None

    def twice(path):
        replies = [request(port, "GET", path) for _ in range(2)]
        return [(reply.status, reply.headers["X-Cache"]) for reply in replies]

    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for(listening, "nginx")
            assert twice("/open") == [(302, "MISS"), (302, "HIT")]
            assert twice("/limited") == [(302, "MISS")] * 2
            assert twice("/limited") == [(410, "MISS")] * 2
            assert twice("/locked") == [(403, "MISS")] * 2
            assert twice("/missing") == [(404, "MISS")] * 2
            shorty.create(URL, "--alias", "brief", "--expires", "4s")
            assert request(port, "GET", "/brief").status == 302
            wait_for(lambda: server.get("/brief").status == 410, "the expiry")
            assert request(port, "GET", "/brief").status == 410
        finally:
            nginx.terminate()
    assert server.request("HEAD", "/open").headers["Cache-Control"].endswith("s-maxage=3600")
    assert server.post("/locked", "password=x").headers["Cache-Control"] == "no-store"
    shorty.create(URL, "--alias", "soon", "--expires", "10m")
    assert 500 < int(server.get("/soon").headers["Cache-Control"].split("s-maxage=")[1]) < 600
    assert server.stop() == 0
    assert shorty.json("show", "open")["visits"] == 1


def test_metrics_pass_promtool_and_count_what_happened(server):
    key = server.post("/create", {"longURL": URL}).json["key"]
    for path in [f"/{key}"] * 3 + ['/no"such', "/api/v1/nothing"]:
        server.get(path)
    server.post("/api/v1/ids", {"count": 5})
    text = server.get("/metrics").text
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    samples = dict(re.findall(r"^shorty_(\S+) (\S+)$", text, re.M))
    expected = {
        'http_requests_total{route="/{key}",status="302"}': "3",
        'http_requests_total{route="/{key}",status="404"}': "1",
        'http_requests_total{route="unknown",status="404"}': "1",
        'http_request_duration_seconds_bucket{route="/{key}",le="+Inf"}': "4",
        "cache_hits_total": "2", "ids_issued_total": "5", "links_created_total": "1"}
    assert {name: samples.get(name) for name in expected} == expected
