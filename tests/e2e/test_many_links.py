"""Creating, listing and editing many links with one command."""

import csv
import io
import json

import pytest

from test_reports import load, visited

URL = "https://example.com/"


@pytest.fixture
def three_links(shorty):
    shorty.ok("domain", "add", "https://b.example")
    load(shorty,
         visited("b", visits=5, creationTime="2023-01-01T00:00:00Z", tags=["x", "y"],
                 title='=SUM(1,2) "é"\tend'),
         visited("c", visits=9, creationTime="2021-01-01T00:00:00Z", tags=["x"]),
         visited("a", visits=7, creationTime="2022-01-01T00:00:00Z", domain="b.example",
                 shortURL="https://b.example/a"))


def test_create_takes_several_urls_and_keeps_their_lines(cli):
    result = cli.run("create", URL + "1", "no url", URL + "3", "--tag", "t")
    first, gap, third = result.stdout.splitlines()
    assert (result.returncode, gap) == (2, "") and "argument 2: " in result.stderr
    assert cli.lines("resolve", first, third) == [URL + "1", URL + "3"]
    assert "one URL" in cli.fails(2, "create", URL, URL, "--alias", "a")
    assert "only argument" in cli.fails(2, "create", URL, "-")
    assert len(cli.lines("list", "--tag", "t")) == len(cli.lines("list")) == 2


def test_a_list_is_sorted(cli, three_links):
    for order, keys in [("created", "bac"), ("visits", "cab"), ("key", "abc")]:
        for limit in [1, 3, 5000]:
            listed = cli.json_lines("list", "--sort", order, "--limit", str(limit))
            assert "".join(link["key"] for link in listed) == keys[:limit]
    assert cli.lines("list", "--sort", "visits", "--tag", "x", "--search", "EXAMPLE",
                     "--fields", "key") == ["c", "b"]
    assert "'size'" in cli.fails(2, "list", "--sort", "size")


def test_sorted_pages_give_each_link_once(shorty, server):
    load(shorty, *(visited(f"k-{n * 7 % 1100}", visits=n % 3) for n in range(1100)))
    for order in ["visits", "key"]:
        keys, cursor = [], ""
        while cursor is not None:
            page = server.get(f"/api/v1/links?sort={order}&limit=300&cursor={cursor}").json
            keys += [link["key"] for link in page["links"]]
            cursor = page["nextCursor"]
        assert keys == shorty.lines("list", "--sort", order, "--fields", "key")
    assert keys == sorted(f"k-{n}" for n in range(1100))
    assert server.get("/api/v1/links?sort=key&cursor=x").status == 400


def test_fields_keep_their_columns(cli, three_links):
    assert cli.lines("list", "--sort", "key", "--fields", "key,title, tags,VISITS") == [
        "b.example/a\t-\t-\t7", 'b\t=SUM(1,2) "é"\\tend\tx,y\t5', "c\t-\tx\t9"]
    assert cli.json("list", "--tag", "y", "--fields", "visits,creationTime,group") == {
        "visits": 5, "creationTime": "2023-01-01T00:00:00.000Z", "group": None}
    for fields in ["passwordHash", "key,,title"]:
        assert "longURL" in cli.fails(2, "list", "--fields", fields)


def test_a_list_as_csv_stays_text_and_can_be_imported(cli, shorty, three_links):
    assert list(csv.reader(io.StringIO(cli.ok(
        "list", "--format", "csv", "--fields", "title,visits,group", "--tag", "y")))) == [
            ["\ufefftitle", "visits", "group"], ['\'=SUM(1,2) "é"\tend', "5", ""]]
    assert cli.ok("list", "--format", "csv", "--fields", "key", "--tag", "none") == "\ufeffkey\r"
    assert shorty.json("import", "-", stdin=cli.ok("list", "--format", "csv"))["unchanged"] == 3


def test_a_bulk_edit_goes_on_past_a_bad_key_and_is_undone_link_by_link(cli, three_links):
    keys = "b\nnope\nb.example/a\n"
    result = cli.run("edit", "-", "--add-tag", "new", "--remove-tag", "x", stdin=keys)
    assert (result.returncode, result.stdout.splitlines()[1:]) == (1, ["", "https://b.example/a"])
    assert "line 2: " in result.stderr
    cli.ok("undo", "b.example/a")
    assert cli.lines("list", "--sort", "key", "--fields", "tags") == ["-", "y,new", "x"]
    for words in [["b", "c", "--alias", "z"], ["-", "--password-stdin"], ["b", "--dry-run"],
                  ["b", "c", "--add-tag", "t", "--remove-tag", "t"], ["b", "c", "--add-tag", ""],
                  ["b", "--replace-url", "", "x"], ["b", "--replace-url", "com"],
                  ["b", "--replace-url", "com", "--dry-run"],
                  ["b", "--replace-url", "https", "javascript"]]:
        cli.fails(2, "edit", *words, stdin="b\n")


def test_a_url_is_replaced_in_every_target_and_only_once(cli):
    cli.create(URL + "Москва?a=1", "--alias", "a", "--template", URL + "Москва/{path}",
               "--rule", f"device=ios {URL}Москва",
               "--rule", "device=android https://other.example/")
    for _ in range(2):
        cli.ok("edit", "--replace-url", "com/Москва", "com/Москва/v2", "a")
    link, moved = cli.json("show", "a"), URL + "%D0%9C%D0%BE%D1%81%D0%BA%D0%B2%D0%B0/v2"
    assert [link["longURL"], link["template"], *(rule["longURL"] for rule in link["rules"])] == [
        moved + "?a=1", moved + "/{path}", moved, "https://other.example/"]
    assert len(cli.lines("history", "a")) == 2
    assert cli.json("edit", "a", "--replace-url", "?a=1", "")["longURL"] == moved


def test_a_dry_run_tells_what_would_change_and_changes_nothing(cli, shorty, three_links):
    before = shorty.ok("export"), shorty.ok("events"), shorty.ok("user", "list")
    assert [line.split("\t")[1] for line in cli.lines(
        "edit", "b", "c", "--replace-url", "com/b", "org/b", "--dry-run")] == [
            f"longURL: {URL}b -> https://example.org/b", "unchanged"]
    assert cli.json("edit", "c", "--user", "new", "--alias", "z", "--dry-run")["changes"] == {
        "alias": {"from": "c", "to": "z"}, "userId": {"from": "tester", "to": "new"}}
    assert json.loads(cli.ok("--json", "edit", "c", "--add-tag", "x", "--dry-run"))["changes"] == {}
    cli.fails(3, "edit", "c", "--alias", "b", "--dry-run")
    assert (shorty.ok("export"), shorty.ok("events"), shorty.ok("user", "list")) == before


def test_progress_shows_only_on_a_terminal_and_leaves_no_trace(shorty, three_links):
    assert shorty.run("edit", "b", "c", "--disable").stderr == ""
    for words in [["edit", "--enable"], ["delete"], ["undo"]]:
        screen = shorty.on_terminal(*words, "b", "nope", "c")
        assert "0 of 3" in screen
        left = [line.rpartition("\r\x1b[K")[2] for line in screen.split("\n")]
        assert "of 3" not in "".join(left) and any(
            line.startswith("shorty: argument 2") for line in left)
