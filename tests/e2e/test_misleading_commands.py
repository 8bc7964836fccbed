"""Commands that must not do something else than they seem to."""

import pytest

URL = "https://example.com/"


def test_every_tag_and_search_must_hold(shorty, server):
    for alias, tags in [("one", "a"), ("two", "b"), ("both", "ab")]:
        shorty.create(URL, "--alias", alias, *[f"--tag={tag}" for tag in tags])
    assert shorty.json("list", "--tag", "a", "--tag", "b")["key"] == "both"
    assert shorty.json("list", "--search", "t", "--search", "w")["key"] == "two"
    assert [link["key"] for link in server.get("/api/v1/links?tag=a&tag=b").json["links"]] == [
        "both"]
    assert len(shorty.lines("list", "--limit", "1", "--limit", "2")) == 2
    shorty.fails(2, "list", "--tag=", "--tag", "a")


def test_list_by_state(cli):
    states = {"live": [], "scheduled": ["--starts", "1d"], "disabled": [], "deleted": []}
    for state, options in states.items():
        cli.create(URL, "--alias", state, *options)
    cli.ok("edit", "disabled", "--disable")
    cli.ok("delete", "deleted")
    for state in states:
        assert cli.json("list", "--state", state)["key"] == state
    assert "used-up" in cli.fails(2, "list", "--state", "dead")


@pytest.mark.parametrize("given", ["https://sho.example", "http://localhost:1234"])
def test_a_default_base_url_never_replaces_one_that_was_given(shorty, given):
    for _ in range(2):
        server = shorty.serve()
        assert shorty.ok("create", URL).startswith(server.url + "/")
    shorty.serve("--base-url", given)
    shorty.serve()
    assert shorty.ok("create", URL).startswith(given + "/")


def test_a_user_that_an_option_adds_is_announced(cli):
    for command in [["create", URL, "--alias", "a"], ["edit", "a"]]:
        name = "new-" + command[0]
        assert f"no user '{name}'" in cli.run(*command, "--user", name).stderr
    assert "no user" not in cli.run("create", URL, "--user", "new-edit").stderr


def test_an_import_announces_the_user_that_it_adds(shorty):
    for is_new in [True, False]:
        result = shorty.run("import", "-", "--user", "dana", stdin=URL)
        assert ("no user 'dana'" in result.stderr) == is_new


def test_commands_take_a_short_url_without_its_scheme(shorty):
    base = ["--base-url", "http://go"]
    shorty.create(URL, "--alias", "wiki")
    for command in [["show"], ["stats"], ["qr"], ["resolve"], ["edit", "--title=T"], ["history"],
                    ["undo"], ["delete"]]:
        shorty.ok(*base, *command, "go/wiki")
    shorty.fails(1, *base, "undo", "elsewhere/wiki")


@pytest.mark.parametrize("pasted, warning", [
    ("https://https://example.com", "scheme twice"), ("http://example,com", "',' in its host"),
    ("https://example..com", "a dot too many"), ("https://a.examplehttps://b.example", "two URLs"),
    ("https://a.example/x https://b.example/", "two URLs"),
    ("https://a.example/xhttp://b.example/", "two URLs"),
    ("https://a.example/https://b.example/", "two URLs"),
    ("https://a.example/?next=https://b.example/", None),
    ("mailto:a@example.com,b@example.com", None),
    ("https://web.example/2020/https://b.example/", None), ("http://[::1]:80/", None)])
def test_a_paste_mistake_gets_a_warning(shorty, server, pasted, warning):
    key = shorty.create()
    for command in [["create", pasted], ["edit", key, "--url", pasted]]:
        result = shorty.run(*command)
        assert result.returncode == 0
        assert warning in result.stderr if warning else result.stderr == ""
    warnings = server.post("/create", {"longURL": pasted}).json.get("warnings", [])
    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_invisible_ends_are_trimmed_and_a_mistyped_scheme_is_named(cli):
    assert cli.json("create", f"\u200b\u202a{URL}a\u2060\u200b")["longURL"] == URL + "a"
    assert cli.json("create", URL + "❤\ufe0f")["longURL"] == URL + "%E2%9D%A4%EF%B8%8F"
    for scheme in ["htps:", "https", "htpts:", "ttps:", "https;"]:
        assert f"did you mean '{URL}'" in cli.fails(2, "create", scheme + "//example.com/")
    assert "--allow-scheme" in cli.fails(2, "create", "slack://open")
