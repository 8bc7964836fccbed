"""Domains and rules on several nodes that share a cache."""

from harness import BROWSER, wait_for
from on_postgres import *  # noqa: F401, F403
from on_postgres import lookups, serve_as_admin
from services import Redis

URL = "https://example.com/"


def test_one_key_on_two_domains_is_two_links_on_every_node(shorty, tmp_path):
    shorty.ok("domain", "add", "b.example")
    shorty.create(URL + "a", "--alias", "sale", "--rule", f"query=x {URL}x")
    shorty.create(URL + "b", "--alias", "sale", "--domain", "b.example", "--template", URL + "{1}")

    def targets(server):
        return [server.get(path, headers={**BROWSER, "Host": host}).location or 404
                for host in ["localhost", "b.example"] for path in ["/sale", "/sale?x", "/sale/t"]]

    with Redis(tmp_path) as redis:
        first, second = (serve_as_admin(shorty, "--redis", redis.url) for _ in range(2))
        expected = [URL + "a", URL + "x", 404, URL + "b", URL + "b", URL + "t"]
        assert targets(first) == targets(second) == expected
        assert lookups(second)["redis"] == 3
        wait_for(lambda: [link["visits"] for link in shorty.json_lines("list")] == [6, 4], "counts")

        first.request("DELETE", "/api/v1/links/sale?domain=b.example")
        for server in (first, second):
            wait_for(lambda: targets(server) == expected[:3] + [404] * 3, "the delete")
        second.post("/api/v1/links/sale/undo?domain=b.example")
        assert targets(first) == targets(second) == expected
