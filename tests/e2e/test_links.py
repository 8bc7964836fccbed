"""The link commands, on a database and through a server."""

import json
import re
import subprocess
from datetime import datetime, timedelta

import pytest

from harness import wait_for

URL = "https://example.com/a/long/path?x=1%2F2&y=a+b#Top"


def instant(text):
    return datetime.fromisoformat(text)


def test_create_prints_a_short_url_that_resolves(cli):
    short = cli.ok("create", URL)
    assert re.fullmatch(r"http://localhost:8080/[0-9a-zA-Z]{8}", short)
    key = short[-8:]
    pasted = [key, short, f"http://localhost:8080/r/{key}", f"localhost:8080/{key}?utm=1",
              f" {short}).", f"{key}/"]
    assert cli.lines("resolve", *pasted) == [URL] * len(pasted)
    assert cli.json("resolve", key) == {"key": key, "shortURL": short, "longURL": URL}
    assert cli.json("show", key)["visits"] == 0


def test_the_json_form_has_every_field(cli):
    link = cli.json("create", "--tag", "a", "example.com/x", "--tag", "b", "--tag", "a", "--alias",
                    "Docs", "--title", "[The, docs]", "--user", "dana", "--expires", "1h30m")
    assert cli.json("show", "Docs") == link
    assert re.fullmatch(r"\d{19}", link.pop("id"))
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", link["creationTime"])
    lifetime = instant(link.pop("expirationTime")) - instant(link.pop("creationTime"))
    assert lifetime == timedelta(minutes=90)
    assert link == {
        "key": "Docs", "shortURL": "http://localhost:8080/Docs", "longURL": "https://example.com/x",
        "userId": "dana", "alias": "Docs", "otherKeys": [], "title": "[The, docs]",
        "tags": ["a", "b"], "startTime": None, "maxVisits": None, "redirectStatus": 302,
        "forwardQuery": False, "forwardPath": False, "hasPassword": False,
        "domain": None, "template": None, "rules": [], "confirm": False, "replaceQuery": False,
        "shared": False, "group": None, "disabled": False, "visits": 0}
    assert re.search(r"^longURL +https://example.com/x$", cli.ok("show", "Docs"), re.M)
    assert cli.json("create", URL)["userId"] == "tester"


@pytest.mark.parametrize("typed, zone, stored", [
    ("2040-07-01", "Europe/Berlin", "2040-06-30T22:00:00.000Z"),
    ("2040-01-01 09:30", "America/New_York", "2040-01-01T14:30:00.000Z"),
    ("2040-01-01T00:00:00.5+05:30", "America/New_York", "2039-12-31T18:30:00.500Z"),
])
def test_times_without_an_offset_are_local(cli, typed, zone, stored):
    assert cli.json("create", URL, "--expires", typed, env={"TZ": zone})["expirationTime"] == stored


def test_bad_input_is_named_and_stores_nothing(cli):
    for args, cause in [
        (["not a url"], "'not a url'"),
        (["javascript:alert(1)"], "javascript"),
        (["slack://open"], "--allow-scheme"),
        ([b"https://example.com/\xff"], "UTF-8"),
        (["https://example.com/\x1b[2J"], r"\x1b"),
        (["https://example.com/" + "é" * 6000], "32768"),
        (["http://localhost:8080/3fT9xQ2b"], "short URL"),
        ([URL, "--alias", "a b"], "'a b'"),
        ([URL, "--alias", "Metrics"], "reserved"),
        ([URL, "--alias="], "empty"),
        ([URL, "--expires", "2001-01-01"], "past"),
        ([URL, "--expires", "soon"], "'soon'"),
        ([URL, "--starts", "2d", "--expires", "1d"], "not after the start"),
        ([URL, "--title", "x" * 1025], "1024"),
        ([URL, "--tag", "x" * 65], "64"),
        ([URL, *[f"--tag={n}" for n in range(33)]], "32"),
        ([URL, "--user", " "], "name"),
        ([URL, "--status", "303"], "303"),
        ([URL, "--max-visits", "0"], "--max-visits"),
        ([URL, "--password-stdin"], "empty"),
        (["-", "--alias", "a"], "--alias"),
    ]:
        assert cause in cli.fails(2, "create", *args)
    assert cli.ok("list") == ""


def test_aliases_are_unique_in_any_case_and_normal_form(cli):
    assert cli.create(URL, "--alias", "cafe\u0301") == "caf\u00e9"
    for taken in ["caf\u00e9", "CAF\u00c9", "cafe\u0301"]:
        assert "taken" in cli.fails(3, "create", "https://example.org", "--alias", taken)
    assert cli.lines("resolve", "CAFE\u0301", "http://localhost:8080/caf%C3%A9") == [URL, URL]


def test_only_resolve_forgives_and_never_for_a_generated_key(cli):
    key = wait_for(lambda: (made := cli.create()) != made.swapcase() and made, "a key with letters")
    cli.create(URL, "--alias", "Docs")
    assert cli.ok("resolve", "docs.") == URL
    cli.fails(1, "resolve", key.swapcase())
    cli.fails(3, "create", URL, "--alias", key)
    for command in ["show", "delete", "stats"]:
        cli.fails(1, command, "docs")
        assert "no link" in cli.fails(1, command, "")


def test_a_command_name_can_be_a_key(cli):
    cli.create(URL, "--alias", "list")
    assert cli.ok("resolve", "list") == URL


def test_reuse_needs_the_same_user_target_and_options(cli):
    options = ["--tag", "a", "--title", "T", "--expires", "7d", "--reuse"]
    first = cli.create(URL, *options)
    assert cli.create(URL, *options) == first
    others = [cli.create(URL, *options, *more) for more in
              (["--user", "dana"], ["--title", "U"], ["--tag", "b"], ["--status", "301"],
               ["--expires", "2040-01-01"])]
    others += [cli.create(URL + "x", *options), cli.create(URL, *options[:-1])]
    assert len({first, *others}) == 8
    assert cli.create(URL, "--alias", "a", "--reuse") == cli.create(URL, "--alias", "a", "--reuse")
    cli.ok("edit", "a", "--disable")
    cli.fails(3, "create", URL, "--alias", "a", "--reuse")


def test_reuse_compares_passwords(cli):
    keys = [cli.create(URL, "--reuse", "--password-stdin", stdin=word) for word in "aab"]
    assert keys[0] == keys[1] != keys[2]


def test_streams_print_one_line_for_each_input_line(cli):
    lines = "\ufeffexample.com/1\r\n\nbad input\n" + "x" * 2_000_000 + "\nexample.com/5"
    created = cli.run("create", "-", stdin=lines)
    assert created.returncode == 2
    assert [bool(line) for line in created.stdout.split("\n")] == [1, 0, 0, 0, 1, 0]
    assert re.findall(r"^shorty: line (\d)", created.stderr, re.M) == ["3", "4"]
    assert "1 MiB" in created.stderr

    resolved = cli.run("resolve", "-", stdin=created.stdout + "nope\n")
    assert resolved.returncode == 1
    assert resolved.stdout == "https://example.com/1\n\n\n\nhttps://example.com/5\n\n"


def test_the_first_error_sets_the_exit_code_and_each_is_json(cli):
    cli.ok("edit", cli.create(URL, "--alias", "off"), "--disable")
    result = cli.run("resolve", "--json", "off", "nope", cli.create(URL))
    first, second, third = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 4
    assert first == {"line": 1, "code": "gone", "detail": "the link 'off' is disabled"}
    assert (second["line"], second["code"], third["longURL"]) == (2, "not_found", URL)


def test_a_slow_stream_is_answered_line_by_line(cli):
    with cli.start("create", "-", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in range(3):
            process.stdin.write(b"example.com/%d\n" % number)
            process.stdin.flush()
            short = process.stdout.readline().decode()
            assert cli.ok("resolve", short) == f"https://example.com/{number}"
    assert process.returncode == 0


def test_list_filters_and_prints_columns(cli):
    first = cli.json("create", URL, "--title", "Zürich\t\x1b[31m", "--tag", "geo",
                     "--expires", "1d")
    second = cli.create("https://example.org/100%25_x", "--user", "dana", "--alias", "Percent")
    assert cli.lines("list")[1].split("\t") == [
        first["key"], first["shortURL"], URL, "tester", first["creationTime"],
        first["expirationTime"], "0", r"Zürich\t\x1b[31m"]

    def keys(*args):
        return [link["key"] for link in cli.json_lines("list", *args)]

    assert keys() == [second, first["key"]]
    assert keys("--search", "ZÜR") == keys("--tag", "geo") == keys("--search", "a+b") \
        == keys("--search", "GEO") == [first["key"]]
    assert keys("--user", "dana") == keys("--limit", "1") == keys("--search", "percent") \
        == keys("--search", "_x") == [second]
    assert keys("--tag", "geo", "--user", "dana") == keys("--search", "' OR 1=1") == []
    cli.fails(2, "list", "--tag", "")


def test_list_gives_every_link_across_pages(cli, shorty):
    created = shorty.lines("create", "-", stdin="example.com\n" * 2500)
    assert len(set(created)) == 2500
    assert [line.split("\t")[1] for line in cli.lines("list")] == created[::-1]


def test_list_on_a_terminal_is_an_aligned_table(cli):
    cli.create(URL + "x" * 200, "--alias", "a", "--title", "\x1b]0;x\x07")
    cli.create(URL, "--alias", "longer-key")
    rows = cli.on_terminal("list", columns=100, env={"NO_COLOR": "1"}).splitlines()
    assert rows[0].index("TARGET") == rows[1].index("https") == rows[2].index("https")
    assert max(map(len, rows)) <= 100
    assert rows[2].endswith(r"\x1b]0;x\x07")
    assert cli.on_terminal("list").startswith("\x1b[1mKEY")


def test_edit_changes_only_what_is_named(cli):
    before = cli.json("create", URL, "--title", "T", "--tag", "a", "--expires", "1d",
                      "--max-visits", "5", "--forward-query")
    key = before["key"]
    assert cli.json("edit", key, "--url", "example.org") == {
        **before, "longURL": "https://example.org"}
    after = cli.json("edit", key, "--url", URL, "--title=", "--no-tags", "--expires", "never",
                     "--max-visits", "never", "--no-forward-query", "--user", "dana")
    assert after == {**before, "title": None, "tags": [], "expirationTime": None,
                     "maxVisits": None, "forwardQuery": False, "userId": "dana"}
    assert cli.ok("list", "--tag", "a") == ""
    cli.fails(2, "edit", key)
    cli.fails(2, "edit", key, "--enable", "--disable")
    cli.fails(2, "edit", key, "--title", "kept?", "--url", "nonsense")
    assert cli.json("show", key) == after


def test_renaming_keeps_old_keys_and_deleting_frees_them_all(cli):
    key = cli.create(URL)
    cli.create(URL, "--alias", "taken")
    for alias in ["one", "two", "Two", "one"]:
        link = cli.json("edit", key, "--alias", alias)
    assert (link["key"], link["otherKeys"]) == ("one", [key, "two", "Two"])
    assert cli.lines("resolve", key, "one", "two") == [URL] * 3
    cli.fails(3, "edit", key, "--alias", "TAKEN")
    cli.fails(3, "create", URL, "--alias", "two")
    assert cli.json("edit", "two", "--alias", key)["alias"] is None

    assert cli.ok("delete", "-", stdin=link["shortURL"]) == ""
    for gone in [key, "one", "two"]:
        cli.fails(1, "resolve", gone)
    assert cli.create(URL, "--alias", "two") == "two"


def test_a_link_works_only_between_its_start_and_its_expiry(cli):
    assert "not started" in cli.fails(1, "resolve", cli.create(URL, "--starts", "1d"))
    cli.create(URL, "--alias", "brief", "--expires", "1s")
    wait_for(lambda: cli.run("resolve", "brief").returncode == 4, "the expiry")
    cli.fails(3, "create", URL, "--alias", "brief")
    cli.ok("edit", "brief", "--title", "An expired link can be edited")
    cli.ok("edit", "brief", "--expires", "never")
    assert cli.ok("resolve", "brief") == URL
