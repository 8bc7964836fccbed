"""Starts the servers and the load that speed.py compares, each pinned to its own core."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHORTY = os.environ.get("SHORTY_BINARY", str(HERE.parents[1] / "build/shorty"))
ON_SERVER_CORE, ON_LOAD_CORE = (["taskset", "-c", str(core)]
                                for core in sorted(os.sched_getaffinity(0))[:2])
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events { worker_connections 4096; }
http {
  access_log off; keepalive_requests 1000000000;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
  uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen 127.0.0.1:%d backlog=4096; return 302 %s; }
}
"""


def target(number):
    """A URL of 200 bytes. The numbers are scattered, as real targets do not arrive sorted."""
    return f"https://example.com/{number * 2654435761 % 2**32:010}/".ljust(200, "x")


def on_database(database, *args):
    return [*ON_SERVER_CORE, SHORTY, "--config", os.devnull, "--log-level", "warn", "--db",
            str(database), *args]


class Running:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def memory_mb(self):
        """Resident memory, file mappings aside."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1]) / 1000

    def cpu_s(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def start_load(self, seconds, *script_args):
        return subprocess.Popen(
            [*ON_LOAD_CORE, "wrk", "-t1", "-c64", f"-d{seconds}s", "-s", HERE / "load.lua",
             f"http://127.0.0.1:{self.port}", "--", *script_args], stdout=subprocess.PIPE)

    def load(self, seconds, *script_args):
        cpu_before, peak_mb = self.cpu_s(), 0
        wrk = self.start_load(seconds, *script_args)
        while wrk.poll() is None:
            peak_mb = max(peak_mb, self.memory_mb())
            time.sleep(0.2)
        result = json.loads(wrk.communicate()[0].splitlines()[-1])
        return {**result, "memory": peak_mb,
                "cpu": (self.cpu_s() - cpu_before) / result["requests"] * 1e6}


@contextmanager
def listening(command_for_port):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(command_for_port(port)) as process:
        try:
            while True:
                assert process.poll() is None, "the server did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield Running(process, port)
        finally:
            process.terminate()


def nginx(folder):
    def command(port):
        (folder / "nginx.conf").write_text(NGINX % (port, target(0)))
        return [*ON_SERVER_CORE, "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    return listening(command)


def shorty(database):
    return listening(lambda port: on_database(database, "serve", "--listen", f"127.0.0.1:{port}"))
