"""Drives the real binary in a clean environment. Redirects are never followed."""

import fcntl
import glob
import http.client
import json
import os
import pty
import re
import signal
import socket
import sqlite3
import struct
import subprocess
import termios
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("SHORTY_BINARY", str(ROOT / "build" / "shorty"))
PATIENCE_S = 60
TSAN_OPTIONS = f"halt_on_error=1 suppressions='{ROOT}/tests/e2e/tsan.supp'"
BROWSER = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
}


def wait_for(condition, what):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def freeze(process):
    """Returns once all of its threads stand still, which is some time after the signal."""
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def shifted_clock(offset):
    """The environment in which the wall clock is off by `offset`, such as "-1h"."""
    (library,) = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    return {"LD_PRELOAD": library, "FAKETIME": offset, "FAKETIME_DONT_FAKE_MONOTONIC": "1"}


class Shorty:
    """The CLI, with its own home folder and database."""

    binary = BINARY

    def __init__(self, home, **env):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.db = self.home / ".local/share/shorty/shorty.db"
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "TZ": "UTC",
                    "USER": "tester", "TSAN_OPTIONS": TSAN_OPTIONS,
                    "SHORTY_SYSTEM_CONFIG": os.devnull, **env}
        self.servers = []
        self.tokens = {}

    def start(self, *args, env=None, **options):
        return subprocess.Popen([self.binary, *map(os.fspath, args)], cwd=self.home,
                                env={**self.env, **(env or {})}, **options)

    def run(self, *args, stdin="", **options):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        with self.start(*args, **{**pipes, **options}) as process:
            try:
                out, err = process.communicate(
                    stdin if isinstance(stdin, bytes) else stdin.encode(), timeout=PATIENCE_S * 2)
            finally:
                process.kill()
        return subprocess.CompletedProcess(
            args, process.returncode, (out or b"").decode(), (err or b"").decode())

    def ok(self, *args, **options):
        """The output of a run that must succeed, without its last line end."""
        result = self.run(*args, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout.removesuffix("\n")

    def lines(self, *args, **options):
        return self.ok(*args, **options).splitlines()

    def json(self, *args, **options):
        return json.loads(self.ok("--json", *args, **options))

    def json_lines(self, *args, **options):
        return [json.loads(line) for line in self.lines("--json", *args, **options)]

    def fails(self, code, *args, **options):
        """The one-line error of a run that must exit with `code` and print no result."""
        result = self.run("--log-level", "warn", *args, **options)
        assert (result.returncode, result.stdout) == (code, ""), result.stderr
        assert re.fullmatch(r"shorty: [^\n]+\n", result.stderr), result.stderr
        return result.stderr

    def create(self, url="https://example.com/", *args, **options):
        """The key of a new link."""
        return self.json("create", url, *args, **options)["key"]

    def token(self, user, *flags):
        self.ok("user", "add", user, *flags)
        return self.ok("token", "create", user)

    def on_terminal(self, *args, columns=100, env=None):
        """What a terminal receives on both output streams."""
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, columns, 0, 0))
        screen = b""
        with self.start(*args, env=env, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs):
            os.close(theirs)
            try:
                while chunk := os.read(ours, 65536):
                    screen += chunk
            except OSError:
                pass  # Linux reports the end of a terminal's output as an error.
        os.close(ours)
        return screen.decode().replace("\r\n", "\n")

    def serve(self, *args, **options):
        return Server(self, *args, **options)

    def stop_servers(self):
        for server in self.servers:
            if server.process.returncode is None:
                assert server.stop() == 0, server.log()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def location(self):
        return self.headers["Location"]


def request(port, method, path, body=None, headers=None):
    """A `body` that is a dict is sent as JSON."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)) as connection:
        connection.request(
            method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


class Server:
    """`shorty serve` on a free port."""

    def __init__(self, shorty, *args, listen="127.0.0.1:0", **options):
        self.usual_token = None
        self.log_path = shorty.home / f"serve-{len(shorty.servers)}.log"
        with self.log_path.open("wb") as log:
            self.process = shorty.start("serve", "--listen", listen, *args, stderr=log, **options)
        shorty.servers.append(self)
        found = wait_for(self._listening, "the server to listen")
        self.port = int(found[2])
        self.url = f"{found[1]}://localhost:{self.port}"

    def _listening(self):
        assert self.process.poll() is None, self.log()
        return re.search(r"listening on (https?)://\S+?:(\d+)[\n\"]", self.log())

    def log(self):
        return self.log_path.read_text()

    def log_with(self, text):
        """The log once it has `text`, which may be a moment after the reply that caused it."""
        try:
            wait_for(lambda: text in self.log(), f"{text!r} in the log")
        finally:
            print(self.log())  # pytest shows it if the test fails.
        return self.log()

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE_S)

    def request(self, method, path, body=None, headers=None, token=None):
        token = token or self.usual_token
        headers = {**(headers or {}), **({"Authorization": f"Bearer {token}"} if token else {})}
        return request(self.port, method, path, body, headers)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def raw(self, data):
        """All that comes back for `data`, until the server closes the connection."""
        with self.connect() as connection:
            connection.sendall(data)
            return read_to_end(connection)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(timeout=PATIENCE_S)


def read_to_end(connection):
    received = b""
    while chunk := connection.recv(65536):
        received += chunk
    return received


def query(database, sql):
    if hasattr(database, "query"):
        return database.query(sql)
    with closing(sqlite3.connect(database, timeout=PATIENCE_S, isolation_level=None)) as connection:
        return connection.execute(sql).fetchall()


def fill_disk(folder):
    """Returns the file that takes all the space left."""
    filler = folder / "filler"
    with filler.open("ab", buffering=0) as file, suppress(OSError):
        while file.write(b"x" * 4096):
            pass
    return filler
