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
  ssl_protocols TLSv1.3; ssl_certificate cert.pem; ssl_certificate_key key.pem;
  server { listen 127.0.0.1:%d %s backlog=4096; return 302 %s; }
}
"""


def target(number):
    """A URL of 200 bytes. The numbers are scattered, as real targets do not arrive sorted."""
    return f"https://example.com/{number * 2654435761 % 2**32:010}/".ljust(200, "x")


def on_database(database, *args, binary=SHORTY):
    return [*ON_SERVER_CORE, binary, "--config", os.devnull, "--log-level", "error", "--db",
            str(database), *args]


def make_certificate(folder):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost", "-keyout",
                    "key.pem", "-out", "cert.pem"], cwd=folder, check=True, capture_output=True)


def report_of(wrk):
    return json.loads(wrk.communicate()[0].splitlines()[-1])


class Running:
    def __init__(self, process, url):
        self.process, self.url = process, url

    def memory_mb(self):
        """Resident memory, file mappings aside."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1]) / 1000

    def cpu_s(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def start_load(self, seconds, *script_args, connections=64):
        return subprocess.Popen(
            [*ON_LOAD_CORE, "wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s",
             HERE / "load.lua", self.url, "--", *script_args], stdout=subprocess.PIPE)

    def load_and_stop(self, seconds, *script_args):
        """The processor time runs to the server's end, so it includes the last visit counts."""
        cpu_before, idle_mb, peak_mb = self.cpu_s(), self.memory_mb(), 0
        wrk = self.start_load(seconds, *script_args)
        while wrk.poll() is None:
            peak_mb = max(peak_mb, self.memory_mb())
            time.sleep(0.2)
        result = report_of(wrk)
        self.process.terminate()
        os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT)
        expected_refusals = result["requests"] if script_args[0] == "unknown" else 0
        return {**result, "idle": idle_mb, "memory": peak_mb,
                "errors": result["errors"] + abs(result["refused"] - expected_refusals),
                "cpu": (self.cpu_s() - cpu_before) / result["requests"] * 1e6}


@contextmanager
def listening(command_for_port, tls):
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
            yield Running(process, f"{'https' if tls else 'http'}://127.0.0.1:{port}")
        finally:
            process.terminate()


def nginx(folder, tls=False):
    def command(port):
        (folder / "nginx.conf").write_text(NGINX % (port, "ssl" if tls else "", target(0)))
        return [*ON_SERVER_CORE, "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    return listening(command, tls)


def shorty(database, binary=SHORTY, tls=False, warm=True):
    if warm:
        subprocess.run(["cat", database], stdout=subprocess.DEVNULL, check=True)
    keys = ["--tls-cert", database.parent / "cert.pem", "--tls-key", database.parent / "key.pem"]
    return listening(lambda port: on_database(database, "serve", "--listen", f"127.0.0.1:{port}",
                                              *(keys if tls else []), binary=binary), tls)
