"""A saved server and token."""

import pytest

from harness import Shorty

URL = "https://example.com/"


@pytest.fixture
def laptop(tmp_path):
    return Shorty(tmp_path / "laptop")


def saved_file(laptop):
    return laptop.home / ".config/shorty/login.toml"


def test_a_login_serves_later_commands_until_logout(shorty, server, laptop):
    token = shorty.token("dana")
    result = laptop.run("--json", "login", server.url + "/", stdin=token + "\n", umask=0)
    assert result.stdout == f'{{"server":"{server.url}","userId":"dana","role":"member"}}\n'
    assert token not in result.stderr
    assert saved_file(laptop).stat().st_mode & 0o777 == 0o600
    assert shorty.json("show", laptop.create(URL))["userId"] == "dana"
    assert "'shorty login' names a server" in laptop.fails(2, "backup", "copy.db")
    assert not laptop.db.exists()
    assert laptop.json("logout") == {"loggedOut": True}
    assert list(saved_file(laptop).parent.iterdir()) == []
    assert laptop.ok("list") == ""
    assert laptop.json("logout") == {"loggedOut": False}


def test_a_failed_login_keeps_the_one_before(shorty, server, laptop):
    laptop.ok("login", server.url, stdin=shorty.token("dana"))
    before = saved_file(laptop).read_text()
    laptop.fails(6, "login", server.url, stdin="wrong")
    laptop.fails(2, "login", server.url, stdin=" \n")
    laptop.fails(2, "login", "ftp://localhost", stdin="x")
    assert saved_file(laptop).read_text() == before
    saved_file(laptop).write_text("")
    assert "shorty logout" in laptop.fails(2, "list")
    laptop.ok("logout")


def test_the_saved_token_goes_only_to_the_saved_server(shorty, server, laptop):
    token, erin = shorty.token("dana"), shorty.token("erin")
    laptop.ok("login", server.url, stdin=token)
    # It has the same database, and so would take the token if it got it.
    other = shorty.serve()
    assert "no --token" in laptop.fails(6, "--server", other.url, "list")
    assert "no --token" in laptop.fails(6, "list", env={"SHORTY_SERVER": other.url})
    assert laptop.json("--server", server.url, "create", URL)["userId"] == "dana"
    assert laptop.json("create", URL, env={"SHORTY_TOKEN": erin})["userId"] == "erin"
    (laptop.home / "system.toml").write_text('db = "own.db"')
    with_db = {"SHORTY_SYSTEM_CONFIG": str(laptop.home / "system.toml")}
    assert laptop.json("create", URL, env=with_db)["userId"] == "tester"
    assert "warning: while 'db' in" in laptop.run("login", server.url, stdin=token,
                                                  env=with_db).stderr
