"""Sign-ins on PostgreSQL: across nodes, and after a copy."""

from harness import Shorty
from provider import Browser
from services import Postgres
from test_server_oidc import DANA, keys, provider, refusal  # noqa: F401


def test_one_node_starts_a_sign_in_and_another_ends_it(shorty, provider, tmp_path):  # noqa: F811
    flags = ["--base-url", "https://sho.example", "--drain", "0", *provider.flags()]
    browser = Browser(shorty.serve(*flags), provider)
    browser.sign_in()
    shorty.stop_servers()
    with Postgres() as postgres:
        url = postgres.new_database().url
        shorty.ok("copy", "--to", url)
        cluster = Shorty(tmp_path / "cluster", SHORTY_DB=url)
        try:
            first, second = cluster.serve(*flags), cluster.serve(*flags)
            browser.server = first
            assert browser.who() == DANA
            browser.cookies.clear()
            answer = browser.start(email="renamed@example.com", groups=["sales"])
            cookies = dict(browser.cookies)
            browser.server = second
            assert browser.finish(answer).location == "https://sho.example/-/"
            browser.server = first
            assert browser.who() == DANA
            browser.cookies = cookies
            assert "used already" in refusal(browser.finish(answer))
            browser.sign_in(sub="2", email="erin@example.com")
            cluster.ok("user", "join", DANA[0], "--from", "erin@example.com")
            assert cluster.ok("check").startswith("ok")
        finally:
            cluster.stop_servers()
