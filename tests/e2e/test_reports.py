"""Statistics across links, misses, and tags."""

import csv
import io
import json
import random
from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest

from harness import BROWSER, Shorty, query, wait_for

URL = "https://example.com/"
MARCH = ["--from", "2024-03-01", "--to", "2024-03-31"]
BOT = {"User-Agent": "Googlebot/2.1 (+http://www.google.com/bot.html)"}


def days_ago(days):
    return (datetime.now(timezone.utc) - timedelta(days)).date().isoformat()


def count(date, visits, browser="Firefox", referrer="", **more):
    return {"date": date, "count": visits, "browser": browser, "referrer": referrer,
            "system": "Linux" if browser else "", **more}


def visited(key, *counts, **fields):
    """A link as `export` writes it."""
    return {"key": key, "alias": key, "longURL": URL + key, "visitCounts": counts,
            "visits": sum(c["count"] for c in counts if c["browser"]),
            "bots": sum(c["count"] for c in counts if not c["browser"]), **fields}


def load(shorty, *links):
    shorty.ok("import", "-", stdin="".join(json.dumps(link) + "\n" for link in links))


def rows(cli, by, *args):
    return [(row["name"], row["visits"], row["bots"])
            for row in cli.json_lines("stats", "--by", by, *args)]


@pytest.fixture
def campaign(shorty):
    shorty.ok("domain", "add", "https://b.example")
    load(shorty,
         visited("a", count("2024-03-01", 5, referrer="t.co", country="DE"),
                 count("2024-03-31", 2, "Chrome", rule=1), count("2024-03-31", 4, ""),
                 count("2024-02-29", 100), count("2024-04-01", 100),
                 tags=["spring", "mail"], userId="dana"),
         visited("b", count("2024-03-02", 9), tags=["spring"], userId="omar", domain="b.example",
                 shortURL="https://b.example/b"),
         visited("c", count("2024-03-02", 1, referrer="=1+1"), userId="omar"),
         visited("old", count("2023-01-01", 1000)), visited("quiet"))


def test_visits_are_grouped_in_every_way(cli, campaign):
    assert {by: rows(cli, by, *MARCH) for by in [
        "link", "tag", "domain", "country", "referrer", "browser", "system", "rule"]} == {
        "link": [("b.example/b", 9, 0), ("a", 7, 4), ("c", 1, 0)],
        "tag": [("spring", 16, 4), ("mail", 7, 4)],
        "domain": [("b.example", 9, 0), ("default", 8, 4)],
        "country": [("(unknown)", 12, 4), ("DE", 5, 0)],
        "referrer": [("(direct)", 11, 4), ("t.co", 5, 0), ("=1+1", 1, 0)],
        "browser": [("Firefox", 15, 0), ("Chrome", 2, 0), ("(bots)", 0, 4)],
        "system": [("Linux", 17, 0), ("(bots)", 0, 4)],
        "rule": [("(none)", 15, 4), ("1", 2, 0)]}
    days = rows(cli, "day", *MARCH)
    assert [name for name, *_ in days] == [f"2024-03-{day:02}" for day in range(1, 32)]
    assert [day for day in days if day[1]] == [
        ("2024-03-01", 5, 0), ("2024-03-02", 10, 0), ("2024-03-31", 2, 4)]
    assert rows(cli, "day", *MARCH, "--limit", "1") == days[-1:]
    assert cli.ok("stats", "--by", "link", "--limit", "1", *MARCH) == "b.example/b\t9\t0"


def test_every_filter_must_hold(cli, campaign):
    for flags, names in [("--tag spring", ["b.example/b", "a"]), ("--tag spring --tag mail", ["a"]),
                         ("--user omar", ["b.example/b", "c"]), ("--domain default", ["a", "c"]),
                         ("--user omar --tag spring --domain b.example", ["b.example/b"]),
                         ("--user nobody", []), ("b --domain b.example", ["b.example/b"])]:
        links = rows(cli, "link", *flags.split(), *MARCH)
        assert [name for name, *_ in links] == names
        for by in ["day", "domain", "browser"]:
            assert sum(row[1] for row in rows(cli, by, *flags.split(), *MARCH)) == sum(
                row[1] for row in links)
    assert rows(cli, "tag", "--tag", "mail", *MARCH) == [("mail", 7, 4), ("spring", 7, 4)]
    one = cli.json("stats", "a", "--from", "2024-02-29", "--days", "2")
    assert (one["visits"], [day["visits"] for day in one["days"]]) == (207, [100, 5])


def test_the_overview_has_totals_days_and_top_links(cli, campaign):
    report = cli.json("stats", *MARCH)
    assert (report["from"], report["to"], report["visits"], report["bots"]) == (
        "2024-03-01", "2024-03-31", 17, 4)
    assert (len(report["days"]), report["rows"][0]["name"]) == (31, "b.example/b")
    screen = cli.on_terminal("stats", *MARCH, env={"NO_COLOR": "1"})
    for line in ["2024-03-01 to 2024-03-31 (UTC): 17 visits, and 4 by bots\n",
                 "  2024-03-02  10  █", "Top links\n  b.example/b  9  █"]:
        assert line in screen
    assert cli.json("stats")["visits"] == 0


def test_a_report_stays_text_in_a_spreadsheet(cli, campaign):
    def sheet(*args):
        return list(csv.reader(io.StringIO(cli.ok("stats", "--format", "csv", *MARCH, *args))))

    assert sheet("c", "--by", "referrer") == [["\ufeffname", "visits", "bots"], ["'=1+1", "1", "0"]]
    assert (sheet()[1], sheet("a")[1]) == (["b.example/b", "9", "0"], ["2024-03-01", "5", "0"])


def test_a_bad_request_names_its_fault(cli, campaign):
    for words, code, cause in [
            (["--by", "city"], 2, "'city'"), (["--from", "2024-02-30"], 2, "'2024-02-30'"),
            (["--to", "7d"], 2, "a date"),
            (["--from", "2024-03-02", "--to", "2024-03-01"], 2, "after"),
            (["--from", "2001-01-01"], 2, "limit of 3660"),
            ([*MARCH, "--days", "3"], 2, "only two"),
            (["--tag", ""], 2, "empty"), (["a", "--tag", "x"], 2, "with a key"),
            (["--by", "miss", "--user", "dana"], 2, "a miss"), (["--format", "xml"], 2, "'xml'"),
            (["--domain", "c.example"], 1, "c.example"), (["nope", "--by", "day"], 1, "'nope'"),
            ([""], 1, "link")]:
        assert cause in cli.fails(code, "stats", *words)


def test_sums_follow_visits_deletes_undos_and_imports(shorty, server):
    def totals():
        days = rows(shorty, "day")
        return sum(day[1] for day in days), sum(day[2] for day in days)

    link = visited("a", count(days_ago(1), 10), count(days_ago(1), 1, ""))
    load(shorty, link, visited("b", count(days_ago(2), 100)))
    load(shorty, link)
    for headers in [BROWSER, BROWSER, BOT]:
        wait_for(lambda: server.get("/a", headers=headers).status == 302, "the link")
    wait_for(lambda: totals() == (112, 2), "the counts")
    shorty.ok("delete", "a")
    assert (totals(), rows(shorty, "link")) == ((100, 0), [("b", 100, 0)])
    shorty.ok("undo", "a")
    shorty.ok("delete", "b", "--forever")
    assert (totals(), rows(shorty, "link")) == ((12, 2), [("a", 12, 2)])
    shorty.ok("check")
    query(shorty.db, "UPDATE day_totals SET bots = bots + 1")
    query(shorty.db, "UPDATE visit_totals SET counted = 11")
    problems = shorty.run("check").stdout
    assert "differs from its visit counts" in problems and "a report may miss" in problems


def test_top_links_are_right_where_old_favourites_hide_them(shorty):
    values = random.Random(1)
    links = [visited(f"k{n}", count("2023-01-01", 50 if n < 1200 else values.randrange(3)),
                     *(count(f"2024-03-{day:02}", values.randint(1, 3 if n < 1200 else 6))
                       for day in values.sample(range(1, 32), values.randrange(3))), visits=0)
             for n in range(1500)]
    load(shorty, *links)
    sums = Counter()
    for link in shorty.json_lines("export"):
        for row in link["visitCounts"]:
            if row["date"] > "2024":
                sums[link["key"]] += row["count"]
    for limit in [1, 10, 300, 2000]:
        assert rows(shorty, "link", *MARCH, "--limit", str(limit)) == [
            (key, visits, 0) for key, visits in sums.most_common(limit)]


@pytest.fixture
def dana(shorty, server, tmp_path):
    return Shorty(tmp_path / "dana", SHORTY_SERVER=server.url, SHORTY_TOKEN=shorty.token("dana"))


def test_a_member_sums_only_what_they_may_read(shorty, dana):
    for group in ["docs", "ops"]:
        shorty.ok("group", "add", group)
    for key, visits, flags in [("own", 8, "--user dana --shared"), ("shared", 4, "--shared"),
                               ("ours", 2, "--group docs"), ("theirs", 16, "--group ops"),
                               ("private", 32, "--private")]:
        load(shorty, visited(key, count("2024-03-01", visits), tags=["t"]))
        shorty.ok("edit", key, *flags.split())
    shorty.ok("group", "join", "docs", "dana")
    for flags in [[], ["--tag", "t"], ["--domain", "default"]]:
        assert rows(dana, "link", *MARCH, *flags) == [
            ("own", 8, 0), ("shared", 4, 0), ("ours", 2, 0)]
        assert dana.json("stats", *MARCH, *flags)["visits"] == 14
    assert rows(dana, "tag", *MARCH, "--user", "tester") == [("t", 6, 0)]
    assert dana.json("stats", *MARCH, "--user", "dana")["visits"] == 8
    dana.fails(6, "stats", "private", "--by", "day")
    dana.fails(6, "stats", "--by", "miss")


def test_misses_are_counted_by_domain(shorty, server):
    shorty.create(URL, "--alias", "docs")
    shorty.ok("domain", "add", "https://b.example", "--not-found", URL)
    wait_for(lambda: server.request("HEAD", "/x", headers={"Host": "b.example"}).status == 302,
             "the domain")
    for path in ["/docs", "/docs+", "/dosc", "/dosc/", "/dosc?secret=1",
                 "/rome/men%C3%BC", "/a%00%ff"]:
        server.get(path, headers=BROWSER)
    server.get("/dosc", headers=BOT)
    server.get("/docs", headers={"Host": "b.example"})
    assert server.stop() == 0
    assert rows(shorty, "miss") == [
        ("dosc", 3, 1), ("a\\x00\\xff", 1, 0), ("b.example/docs", 1, 0), ("rome/menü", 1, 0)]
    assert rows(shorty, "miss", "--domain", "b.example") == [("b.example/docs", 1, 0)]
    assert rows(shorty, "miss", *MARCH) == []


def test_tags_are_listed_renamed_merged_and_removed(cli, campaign):
    cli.create(URL, "--alias", "gone", "--tag", "mail", "--tag", "lost")
    cli.ok("delete", "gone")
    assert cli.lines("tag", "list") == ["mail\t1\t207", "spring\t2\t216"]
    assert cli.ok("tag", "rename", "spring", "été/2030 ?") == "changed 2 links"
    assert cli.json("show", "a")["tags"] == ["été/2030 ?", "mail"]
    assert cli.json("tag", "rename", "été/2030 ?", "mail") == {"name": "été/2030 ?", "links": 2}
    assert cli.json("tag", "list") == {"name": "mail", "links": 2, "visits": 216, "bots": 4}
    assert cli.json("tag", "rename", "mail", "mail")["links"] == 0
    assert "'spring'" in cli.fails(1, "tag", "remove", "spring")
    for words in [["mail"], ["mail", ""], ["mail", "x" * 65], ["", "x"]]:
        cli.fails(2, "tag", "rename", *words)
    cli.ok("tag", "remove", "mail")
    assert (cli.ok("tag", "list"), cli.json("undo", "a")["tags"]) == ("", ["mail"])


def test_a_member_retags_only_their_own_links_however_many(shorty, dana):
    load(shorty, *(visited(f"k{n}", tags=["t"], userId="dana") for n in range(401)),
         visited("other", tags=["t", "u"]))
    shorty.ok("edit", "other", "--shared")
    assert dana.lines("tag", "list") == ["t\t401\t0"]
    dana.fails(1, "tag", "remove", "u")
    assert dana.json("tag", "rename", "t", "v")["links"] == 401
    assert shorty.lines("tag", "list") == ["t\t1\t0", "u\t1\t0", "v\t401\t0"]
    shorty.ok("check")
