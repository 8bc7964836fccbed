"""The README's examples, in bash, on a free port. tests/package/test_clone.py runs the first."""

import re
import subprocess
from pathlib import Path

from harness import BINARY, PATIENCE_S, ROOT, free_port
from test_server_gateway import make_certificate

_, ALONE, TEAM = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S)


def run(shorty, example, url, **env):
    """What it prints. Like a person, it goes on once the server is up."""
    pause = f"until curl -so /dev/null {url}/readyz; do kill -0 $!; sleep 0.05; done"
    script = "trap 'kill $!; wait' EXIT\n" + example.replace(" &\n", f" &\n{pause}\n")
    (shorty.home / "build").symlink_to(Path(BINARY).parent)
    env = {**shorty.env, "PATH": f"{shorty.home}/build:{shorty.env['PATH']}", **env}
    return subprocess.run(["timeout", str(PATIENCE_S), "bash", "-euo", "pipefail", "-c", script],
                          cwd=shorty.home, env=env, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def test_on_ones_own_machine(shorty):
    port = free_port()
    printed = run(shorty, ALONE.replace(":8080", f":{port}"), f"http://localhost:{port}",
                  SHORTY_LISTEN=f"127.0.0.1:{port}")
    assert printed.startswith(f"http://localhost:{port}/docs\nHTTP/1.1 302")
    assert "Location: https://example.com/docs\n" in printed and '"userId":"dana"' in printed
    assert re.search(r"^\d{19}\t20\S+Z\t0\t\d+\t\d+\n\Z", printed, re.M)


def test_for_a_team(shorty):
    port = free_port()
    certificate = str(make_certificate(shorty.home)[0].rename(shorty.home / "fullchain.pem"))
    example = TEAM.replace("0.0.0.0:443", f"127.0.0.1:{port}")
    printed = run(shorty, example.replace("sho.example", f"localhost:{port}"),
                  f"https://localhost:{port}", SHORTY_CA_FILE=certificate,
                  CURL_CA_BUNDLE=certificate)
    (link,) = shorty.json_lines("list")
    assert printed.splitlines()[-1] == f"https://localhost:{port}/{link['key']}"
    assert (link["userId"], link["maxVisits"]) == ("dana", 10)
