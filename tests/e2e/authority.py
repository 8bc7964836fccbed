"""A private certificate authority on loopback: pebble, with a DNS server of its own."""

import base64
import http.client
import http.server
import json
import socket
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass

from harness import PATIENCE_S, Reply, free_port, request, wait_for
from test_server_gateway import make_certificate


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Call:
    time: float
    path: str
    payload: dict


class Relay(http.server.BaseHTTPRequestHandler):
    """Passes calls on to pebble. The authority notes each, and may change its reply."""

    def relay(self):
        authority = self.server.authority
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        payload = base64.urlsafe_b64decode(json.loads(body)["payload"] + "==") if body else b""
        call = Call(time.monotonic(), self.path, json.loads(payload or "{}"))
        authority.calls.append(call)
        reply = authority.meddle(call, lambda: authority.ask_pebble(
            authority.acme_port, self.command, self.path, body or None, dict(self.headers)))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", len(reply.body))
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(reply.body)

    do_GET = do_HEAD = do_POST = relay

    def log_message(self, *_):
        pass


class Authority(ExitStack):
    """Every name resolves to 127.0.0.1, and is proved at `http_port`. Use it in a `with`."""

    def __init__(self, folder, lifetime_s=0, stale_nonces_percent=0):
        super().__init__()
        folder.mkdir()
        self.ca_file, key = make_certificate(folder)
        self.trust = ssl.create_default_context(cafile=self.ca_file)
        self.calls = []
        self.meddle = lambda call, pass_on: pass_on()
        self.http_port, self.acme_port, self.dns_admin_port, admin_port, dns_port = (
            free_port() for _ in range(5))
        (folder / "pebble.json").write_text(json.dumps({"pebble": {
            "listenAddress": f"127.0.0.1:{self.acme_port}", "httpPort": self.http_port,
            "managementListenAddress": f"127.0.0.1:{admin_port}", "tlsPort": self.http_port,
            "certificate": str(self.ca_file), "privateKey": str(key),
            "certificateValidityPeriod": lifetime_s}}))
        self.log_path = folder / "log"
        log = self.enter_context(self.log_path.open("w"))
        self.enter_context(running(
            ["pebble-challtestsrv", "-dns01", f"127.0.0.1:{dns_port}", "-defaultIPv6", "",
             "-management", f"127.0.0.1:{self.dns_admin_port}", "-http01", "", "-https01", "",
             "-tlsalpn01", ""], stdout=log, stderr=log))
        self.enter_context(running(
            ["pebble", "-config", folder / "pebble.json", "-dnsserver", f"127.0.0.1:{dns_port}"],
            stdout=log, stderr=log, env={"PATH": "/usr/bin", "PEBBLE_VA_NOSLEEP": "1",
                                         "PEBBLE_AUTHZREUSE": "0",
                                         "PEBBLE_WFE_NONCEREJECT": str(stale_nonces_percent)}))
        ports = (self.acme_port, admin_port, self.dns_admin_port, dns_port)
        wait_for(lambda: all(map(is_open, ports)), "pebble")
        self.root = self.ask_pebble(admin_port, "GET", "/roots/0").text

        relay = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay)
        relay.authority = self
        identity = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        identity.load_cert_chain(self.ca_file, key)
        relay.socket = identity.wrap_socket(relay.socket, server_side=True)
        threading.Thread(target=relay.serve_forever, args=(0.02,), daemon=True).start()
        self.callback(relay.server_close)
        self.callback(relay.shutdown)
        self.directory = f"https://localhost:{relay.server_port}/dir"

    def ask_pebble(self, port, method, path, body=None, headers=None):
        with closing(http.client.HTTPSConnection("localhost", port, timeout=PATIENCE_S,
                                                 context=self.trust)) as connection:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())

    def change_dns(self, action, host, **details):
        body = {"host": host, **details}
        assert request(self.dns_admin_port, "POST", f"/{action}", body).status == 200

    def flags(self):
        return ["--acme", "--acme-directory", self.directory, "--acme-ca-file", self.ca_file,
                "--listen-http", f"127.0.0.1:{self.http_port}"]

    def calls_to(self, start):
        return [call for call in self.calls if call.path.startswith(start)]

    def ordered(self):
        """The names, in order. A call that was sent again for its nonce counts again."""
        return [name["value"] for call in self.calls
                for name in call.payload.get("identifiers", [])]
