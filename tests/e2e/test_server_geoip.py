"""Countries from a real database in MaxMind's format."""

import signal
import subprocess
from pathlib import Path

import pytest

from harness import BROWSER, wait_for

URL = "https://example.com/"


def write_countries(path, field, *networks):
    subprocess.run(["perl", Path(__file__).with_name("write_countries.pl"), path, field, *networks],
                   check=True)
    return path


@pytest.mark.parametrize("field", ["country", "country_code"])
def test_rules_and_statistics_know_the_country_and_not_the_address(shorty, tmp_path, field):
    file = write_countries(tmp_path / "a.mmdb", field, "192.0.2.0/24=DE", "2001:db8::/32=AT")
    shorty.create(URL, "--alias", "app", "--rule", f"country=DE,AT {URL}de")
    server = shorty.serve("--geoip", file, "--trusted-proxy", "127.0.0.1")

    def target(address):
        return server.get("/app", headers={**BROWSER, "X-Forwarded-For": address}).location

    assert [target(address) for address in ["192.0.2.77", "2001:db8::77", "198.51.100.77"]] == [
        URL + "de", URL + "de", URL]
    wait_for(lambda: len(shorty.json("stats", "app")["countries"]) == 3, "the counts")
    assert {share["name"] for share in shorty.json("stats", "app")["countries"]} == {
        "DE", "AT", "(unknown)"}
    assert not any(b"192.0.2" in path.read_bytes() for path in shorty.db.parent.iterdir())

    file.write_bytes(b"")
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "keeping the old countries" in server.log(), "the refusal")
    assert target("192.0.2.77") == URL + "de"
    write_countries(file, field, "198.51.100.0/24=DE")
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "reloaded" in server.log(), "the reload")
    assert [target("192.0.2.77"), target("198.51.100.77")] == [URL, URL + "de"]


def test_a_database_that_cannot_be_used_stops_the_start(shorty, tmp_path):
    good = write_countries(tmp_path / "good.mmdb", "country", "192.0.2.0/24=DE").read_bytes()
    other = write_countries(tmp_path / "other.mmdb", "asn", "192.0.2.0/24=AS1").read_bytes()
    file = tmp_path / "bad.mmdb"
    for content, cause in [(None, "No such file"), (b"", "damaged"), (good[:-40], "damaged"),
                           (good[:60] + b"\xff" * 60 + good[120:], "damaged"),
                           (other, "no countries")]:
        if content is not None:
            file.write_bytes(content)
        error = shorty.fails(2, "serve", "--listen", "127.0.0.1:0", "--geoip", file)
        assert cause in error and "bad.mmdb" in error
