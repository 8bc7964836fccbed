"""A spreadsheet of links that is imported, changed and imported again, also through a server."""

import csv
import json

import pytest

PAGE = "https://example.com/page"
BASE = "http://localhost:8080/"


def run_import(cli, content, *flags, code=0):
    """The last line of output, and the messages."""
    result = cli.run("--log-level", "warn", "import", "-", *flags, stdin=content)
    assert result.returncode == code, result.stderr
    return result.stdout.strip(), result.stderr


def report_of(cli):
    with (cli.home / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_utm_columns_go_into_the_target_when_asked(cli):
    sheet = f"key,url,utm_source,UTM Medium,utmost\na,{PAGE}?utm_source=old&x=%7e#top,a&b c,,1\n"
    messages = run_import(cli, sheet, "--dry-run")[1]
    assert "'utm_source' is not carried over; --utm-columns" in messages
    messages = run_import(cli, sheet + f"b,{PAGE},,mail\n", "--utm-columns")[1]
    assert cli.lines("resolve", "a", "b") == [
        PAGE + "?utm_source=a%26b%20c&x=%7e#top", PAGE + "?utm_medium=mail"]
    assert messages == "shorty: warning: the column 'utmost' is not carried over\n"


def test_a_row_that_differs_says_so_and_update_makes_an_edit_of_it(cli):
    run_import(cli, f"key,url,title,tags,clicks\na,{PAGE},Old,x,5\nb,{PAGE},Same,,\n",
               "--tag", "all")
    cli.ok("edit", "a", "--status", "301")
    before = cli.json("show", "a")
    assert before["tags"] == ["x", "all"]
    sheet = f"key,url,title,expires\na,{PAGE},,2099-01-01T00:00Z\nb,{PAGE},Same,\n"
    assert run_import(cli, sheet) == (
        "0 imported, 2 unchanged, 0 rejected",
        "shorty: warning: line 2: 'a' differs from its link in title, expirationTime; --update "
        "changes the link to match\n")
    sheet = sheet.replace(PAGE, PAGE + "/new", 1) + f"c,{PAGE},,\n"
    for flags in ["--dry-run"], []:
        assert cli.json("show", "a") == before
        assert run_import(cli, sheet, "--update", *flags)[0] == (
            "1 imported, 1 unchanged, 0 rejected, 1 updated")
    assert cli.json("show", "a") == before | {
        "longURL": PAGE + "/new", "title": None, "expirationTime": "2099-01-01T00:00:00.000Z"}
    assert cli.json("import", "-", "--update", stdin=sheet) == {
        "imported": 0, "unchanged": 3, "rejected": 0, "updated": 0}
    cli.ok("undo", "a")
    assert cli.json("show", "a") == before
    run_import(cli, f"key,url\na,{PAGE}\n", "--update", "--tag", "more")
    assert cli.json("show", "a")["tags"] == ["x", "all", "more"]


def test_an_update_reaches_a_servers_cache(shorty, server):
    shorty.create(PAGE, "--alias", "a")
    assert server.get("/a").location == PAGE
    assert server.post("/api/v1/import?update=true", f"key,url\na,{PAGE}/new").json["updated"] == 1
    assert server.get("/a").location == PAGE + "/new"


def test_two_rows_cannot_both_update_one_link(cli):
    cli.create(PAGE, "--alias", "old")
    sheet = "key,url\n" + "".join(f"{key},{PAGE}/{n}\n" for key in ("old", "new") for n in (1, 2))
    summary, messages = run_import(cli, sheet, "--update", code=3)
    assert summary == "1 imported, 0 unchanged, 2 rejected, 1 updated"
    assert "line 3: an earlier row" in messages and "line 5: an earlier row" in messages
    assert cli.lines("resolve", "old", "new") == [PAGE + "/1"] * 2


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_an_edited_export_changes_only_what_was_edited(cli, form):
    cli.ok("group", "add", "docs")
    cli.create(PAGE, "--alias", "locked", "--password-stdin", "--title", "Before", stdin="secret\n")
    cli.create(PAGE, "--group", "docs", "--shared", "--rule", f"device=ios {PAGE}/ios", "--confirm",
               "--template", PAGE + "/{1}", "--user", "dana", "--expires", "9d", "--tag", "a|b")
    before = cli.ok("export")
    edited = cli.ok("export", "--format", form).replace("Before", "After")
    for flags in ["--dry-run"], []:
        summary, messages = run_import(cli, edited, "--update", *flags)
        assert summary == "0 imported, 1 unchanged, 0 rejected, 1 updated"
        assert "line" not in messages
    assert cli.ok("export") == before.replace("Before", "After")


def test_the_report_has_every_row(cli):
    sheet = f"key,url\na,{PAGE}/a\n\n,{PAGE}/b\nbad,=cmd()\n"
    run_import(cli, sheet, "--report", "report.csv", "--dry-run", code=2)
    assert [row["shortURL"] for row in report_of(cli)] == [BASE + "a", "", ""]
    run_import(cli, sheet, "--report", "report.csv", "--strict", code=2)
    assert [(row["result"], row["shortURL"]) for row in report_of(cli)] == [
        ("skipped", ""), ("skipped", ""), ("rejected", "")]
    run_import(cli, sheet, "--report", "report.csv", code=2)
    first = report_of(cli)
    assert [(row["line"], row["result"]) for row in first] == [
        ("2", "imported"), ("4", "imported"), ("5", "rejected")]
    assert cli.lines("resolve", *(row["shortURL"] for row in first[:2])) == [
        row["longURL"] for row in first[:2]] == [PAGE + "/a", PAGE + "/b"]
    assert "is not a URL" in first[2]["message"] and not first[2]["message"].startswith("=")
    run_import(cli, sheet, "--report", "report.csv", code=2)
    assert report_of(cli) == json.loads(json.dumps(first).replace('"imported"', '"unchanged"'))


def test_the_report_overwrites_neither_the_input_nor_a_database(shorty):
    (shorty.home / "in.csv").write_text(PAGE)
    shorty.ok("--db", "file.db", "create", PAGE)
    for path, cause in [("./in.csv", "overwrite"), ("file.db", "overwrite"), ("no/r", "cannot")]:
        assert cause in shorty.fails(2, "import", "in.csv", "--report", path)
    assert (shorty.home / "in.csv").read_text() == PAGE and shorty.ok("list") == ""


@pytest.mark.parametrize("zone, times", [
    ("Europe/Zurich", {
        "2024-03-31 01:59": "2024-03-31T00:59", "2024-03-31 03:00": "2024-03-31T01:00",
        "2024-10-27 03:00": "2024-10-27T02:00", "2061-07-01 12:00": "2061-07-01T10:00"}),
    ("America/St_Johns", {"1999-01-01 12:00": "1999-01-01T15:30"}),
    ("Asia/Tokyo", {"2090-07-01 12:00": "2090-07-01T03:00"}),
    ("local", {"2024-01-01 12:00": "2024-01-01T01:00"}),
])
def test_each_import_has_its_own_zone(cli, zone, times):
    cli.ok("import", "-", "--timezone", zone, env={"TZ": "Australia/Sydney"},
           stdin="url,title,created\n" + "".join(f"{PAGE},{time},{time}\n" for time in times))
    assert {link["title"]: link["creationTime"][:16] for link in cli.json_lines("list")} == times
