"""Who spends a visit, and where it is said to come from."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT

AGENTS = ROOT.parent / "shared/cases/agents.tsv"
WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0.0.0 Safari/537.36"
DESKTOP = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {WEBKIT}"
BOTS = [
    "Heron/2.1 (+https://heron.example/about)",
    "Heron/2.1 (ops@heron.example)",
    "Heron 2.1 (heron.io)",
    "Mozilla/5.0 (compatible; Heron/2.1)",
    f"{DESKTOP} (compatible; Heron/2.1)",
    f"{DESKTOP} HeronMailScanner/3",
    f"Mozilla/5.0 (Linux; Android 14) {WEBKIT} (+https://heron.example)",
    "Heron Feed Reader",
    "HeronCrawl/1.0",
]
VISITORS = [
    "", "curl/8.5.0", "Wget/1.21.3", "python-requests/2.31.0", "Go-http-client/2.0", "node",
    "okhttp/4.12.0", "Python/3.11 aiohttp/3.9.1", "Apache-HttpClient/4.5.14 (Java/17.0.9)",
    "Dart/3.3 (dart:io)", "Google-HTTP-Java-Client/1.43.3 (gzip)", "heron/1.0", "price-check/v2.1",
    "node-fetch/1.0 (+https://github.com/bitinn/node-fetch)",
    "got (https://github.com/sindresorhus/got)",
    "Mozilla/4.0 (compatible; Win32; WinHttp.WinHttpRequest.5)",
    "Mozilla/5.0 (Windows NT; Windows NT 10.0; en-US) WindowsPowerShell/5.1.19041.1",
    "Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 6.1; SearchToolbar 1.2; .NET CLR 3.5; .NET4.0C)",
    "Lynx/2.9.0 libwww-FM/2.14 SSL-MM/1.4.1",
    f"Mozilla/5.0 (Linux; Android 14; Scanner X1) {WEBKIT} br.com.newsfeed/4.2",
    "HeronNews/410 CFNetwork/1494.0.7 Darwin/23.4.0",
    DESKTOP,
]


@pytest.fixture
def taken_for_bots(shorty, server):
    """A bot is not sent on by a link with a visit limit, and spends none of its visits."""
    key = shorty.create("https://example.com/", "--max-visits", "1000000")

    def visit(agent):
        return server.get(f"/{key}", headers={"User-Agent": agent.encode()})

    def select(agents):
        with ThreadPoolExecutor(16) as pool:
            replies = list(pool.map(visit, agents))
        assert all(reply.status < 500 for reply in replies)
        return [agent for agent, reply in zip(agents, replies) if not reply.location]

    return select


def test_bots_are_known_by_their_habits_and_scripts_stay_visitors(taken_for_bots):
    assert taken_for_bots(BOTS + VISITORS) == BOTS


@pytest.mark.skipif(not AGENTS.exists(), reason="agents.tsv is not beside the checkout")
def test_most_real_bots_are_known_and_hardly_a_person_is_taken_for_one(taken_for_bots):
    rows = [line.split("\t") for line in AGENTS.read_text().splitlines() if line[0] != "#"]
    bots = [agent for kind, agent in rows if kind != "person"]
    people = [agent for kind, agent in rows if kind == "person"]
    assert len(taken_for_bots(bots)) >= 0.85 * len(bots) > 0
    assert len(taken_for_bots(people)) <= 0.001 * len(people)


def test_an_ipv6_referrer_is_not_direct(shorty, server):
    key = shorty.create()
    server.get(f"/{key}", headers={"Referer": "http://[2001:db8::1]:8080/page"})
    assert server.stop() == 0
    assert "[2001:db8::1]" in shorty.ok("--json", "stats", key)
