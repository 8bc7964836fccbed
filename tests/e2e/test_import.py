"""What import makes of other products' exports, and of files as people save them."""

import json

import pytest

PAGE = "https://example.com/page"


def imported(shorty, content, *flags, code=0):
    """The links by key, and the messages, after importing `content`."""
    content = json.dumps(content) if isinstance(content, (dict, list)) else content
    file = shorty.home / "links"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = shorty.run("--log-level", "warn", "import", file, *flags)
    assert result.returncode == code, result.stderr
    return {link["key"]: link for link in shorty.json_lines("list")}, result.stderr


def holds(link, **expected):
    return {name: link[name] for name in expected} == expected


def test_bitly(shorty):
    links, _ = imported(shorty, f"""\
Link,Custom Link,Date created,Title,Destination URL,Engagements,Status
https://bit.ly/9zzAb,,03/04/2023,,{PAGE}/1,0,Active
bit.ly/7qQxY,bit.ly/fair,11/28/2023,Book fair,{PAGE}/2,"12,050",Active
bit.ly/old,,03/04/2023,,{PAGE}/3,0,Deleted
""")
    assert holds(links["9zzAb"], creationTime="2023-03-04T00:00:00.000Z", disabled=False)
    assert holds(links["fair"], otherKeys=["7qQxY"], visits=12050, title="Book fair")
    assert shorty.lines("resolve", "fair", "7qQxY") == [PAGE + "/2"] * 2
    assert links["old"]["disabled"]


def test_shlink_csv(shorty):
    links, _ = imported(shorty, f"""\
"createdAt","domain","shortCode","shortUrl","longUrl","title","tags","visits"
"2023-02-01T10:00:00+01:00","s.test","na%C3%AFve","https://s.test/na%C3%AFve","{PAGE}","","a|b",9
""")
    assert holds(links["naïve"], tags=["a", "b"], visits=9, title=None,
                 creationTime="2023-02-01T09:00:00.000Z")


def test_shlink_pages_one_after_another(shorty):
    def page(key):
        return json.dumps({"shortUrls": {"data": [{
            "shortCode": key, "longUrl": PAGE, "forwardQuery": True, "hasRedirectRules": True,
            "meta": {"validSince": "2023-01-01T00:00:00Z", "maxVisits": 50,
                     "validUntil": "2099-01-01T03:00:00+03:00"},
            "visitsSummary": {"total": 7}}], "pagination": {"currentPage": 1}}}, indent=1)

    links, messages = imported(shorty, page("one") + page("two"))
    assert set(links) == {"one", "two"}
    assert holds(links["two"], startTime="2023-01-01T00:00:00.000Z", maxVisits=50, visits=7,
                 expirationTime="2099-01-01T00:00:00.000Z", forwardQuery=True)
    assert "'two' loses its redirect rules" in messages


def test_yourls_table(shorty):
    links, messages = imported(shorty, f"""\
keyword\turl\ttitle\ttimestamp\tip\tclicks
r\t{PAGE}\t"Quoted"\t2023-07-01 12:00:00\t10.0.0.1\t2
api\t{PAGE}\tNULL\t2023-01-01 12:00:00\t10.0.0.1\t0
x\t{PAGE}\t"open\\tC:\\\\dir\t2023-01-01 12:00:00\t10.0.0.1\t0
""", "--timezone", "Europe/Zurich", "--user", "dana")
    assert holds(links["r"], title='"Quoted"', creationTime="2023-07-01T10:00:00.000Z", visits=2)
    assert holds(links["api"], title=None, creationTime="2023-01-01T11:00:00.000Z", userId="dana")
    assert links["x"]["title"] == '"open\tC:\\dir'
    assert "the column 'ip' is not carried over" in messages


def test_yourls_stats_plugin_and_phpmyadmin(shorty):
    imported(shorty, {"links": {"link_1": {"shorturl": "http://s.test/7", "url": PAGE,
                                           "clicks": "5"}}, "stats": {"total_links": 1}})
    imported(shorty, [{"type": "header"}, {"type": "database", "name": "yourls"},
                      {"type": "table", "data": [{"keyword": "k", "url": PAGE}]}])
    links, _ = imported(shorty, f"source,target,hits\n/b/,{PAGE}/b,1\n/B/,{PAGE}/B,2\n")
    assert {key: link["visits"] for key, link in links.items()} == {"7": 5, "k": 0, "b": 1, "B": 2}


def test_kutt(shorty):
    def link(address, **more):
        return {"address": address, "target": PAGE, "link": f"https://s.test/{address}",
                "password": False, "banned": False, "domain": None, **more}

    links, messages = imported(shorty, {"total": 3, "data": [
        link("locked", password=True), link("spam", banned=True),
        link("offer", expire_in="2099-05-01 08:00:00", description="Offer", visit_count=4),
    ]}, "--timezone", "Asia/Tokyo")
    assert links["locked"]["disabled"] and links["spam"]["disabled"]
    assert "'locked' comes in disabled" in messages and "'spam' comes in disabled" in messages
    assert holds(links["offer"], expirationTime="2099-05-01T08:00:00.000Z", title="Offer",
                 visits=4, disabled=False)


def test_chhoto_keeps_expired_links(shorty):
    links, _ = imported(shorty, [
        {"shortlink": "ever", "longlink": PAGE, "hits": 3, "expiry_time": 0},
        {"shortlink": "past", "longlink": PAGE, "hits": 0, "expiry_time": 1600000000}])
    assert holds(links["ever"], expirationTime=None, visits=3)
    assert links["past"]["expirationTime"] == "2020-09-13T12:26:40.000Z"
    shorty.fails(4, "resolve", "past")


def test_golink(shorty):
    links, messages = imported(shorty, "\n".join(json.dumps(
        {"Short": short, "Long": long, "Owner": "kim@example.com"})
        for short, long in [("wiki", PAGE), ("who", PAGE + "/{{.User}}")]), code=2)
    assert list(links) == ["wiki"]
    assert holds(links["wiki"], forwardPath=True, forwardQuery=True, userId="kim@example.com")
    assert "line 2: the link 'who' is a golink template" in messages


SHEET = f'Key,Long URL,Title,Clicks\nmenu,{PAGE},"Café, ""€5""",1204\n'


@pytest.mark.parametrize("content", [
    *(pytest.param(SHEET.encode(name), id=name) for name in
      ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
    SHEET.replace("\n", "\r\n"),
    SHEET.replace("\n", "\r"),
    "Our links,,,\n\n" + SHEET.replace("\n", "\n,,,\n \n") + "Total,,,1204",
    SHEET.replace('""",', '""\0",'),
    f'keyword\turl\ttitle\ttimestamp\tclicks\nmenu\t{PAGE}\t"Café, ""€5"""\tNULL\t1204',
    "```csv\n" + SHEET + SHEET + "```",
    f'sep=;\n KEY ;long_url;title;Clicks (all time);\nmenu; {PAGE} ;"Café, ""€5""";1.204;',
    f'clicks\tLanding page URL\tslug\tname\n1 204\t{PAGE}\tmenu\t"Café, ""€5"""',
    f'// saved\n[{{"key":"menu","url":"{PAGE}","title":"Café, \\"€5\\"","clicks":1204.0}},]',
], ids=lambda content: repr(content[:14]))
def test_files_as_people_save_them(shorty, content):
    links, _ = imported(shorty, content)
    assert list(links) == ["menu"]
    assert holds(links["menu"], longURL=PAGE, title='Café, "€5"', visits=1204)


@pytest.mark.parametrize("reply", [
    {"links": [{"key": "k", "longURL": PAGE}], "nextCursor": None},
    {"next_page_url": "https://s.test/2", "data": [{"slug": "k", "url": PAGE}]},
    {"slug": "k", "url": PAGE, "links": [{"rel": "self", "href": "https://s.test/api/k"}]},
])
def test_links_are_told_from_the_reply_around_them(shorty, reply):
    links, _ = imported(shorty, reply)
    assert {key: link["longURL"] for key, link in links.items()} == {"k": PAGE}


def test_a_list_of_urls_keeps_its_commas(shorty):
    links, _ = imported(shorty, f'# mine\n{PAGE}?a=1,2\n\nexample.org\n"{PAGE}?b=3,4"\n')
    assert {link["longURL"] for link in links.values()} == {
        PAGE + "?a=1,2", "https://example.org", PAGE + "?b=3,4"}
    assert all(len(key) == 8 and link["alias"] is None for key, link in links.items())


def test_a_campaign_source_is_no_key(shorty):
    links, messages = imported(shorty, f"Source,URL\nmail,{PAGE}/1\nmail,{PAGE}/2\n")
    assert len(links) == 2 and "mail" not in links and "'Source' is not carried" in messages


def test_any_key_of_one_segment_works(shorty):
    keys = {"r": "/r", "api": "/api", "-x": "/-x", "a b": "/a%20b", "c++": "/c++", ".n.": "/.n.",
            "50%": "/50%25", "why?": "/why%3F", "e\u0301": "/e%CC%81", "k" * 300: "/" + "k" * 300}
    imported(shorty, [{"key": key, "url": f"{PAGE}/{i}"} for i, key in enumerate(keys)])
    server = shorty.serve()
    for i, path in enumerate(keys.values()):
        assert server.get(path).location == server.get("/r" + path).location == f"{PAGE}/{i}"


def test_each_bad_row_is_named_and_the_rest_go_in(shorty):
    bad = {
        f"metrics,{PAGE}": "'metrics' is reserved",
        f"a//b,{PAGE}": "is not a path",
        f"..,{PAGE}": "'..' is not a path",
        "js,javascript:alert(1)": "never allowed",
        "none,": "'none' has no target",
        f"n,{PAGE},many": "'many' in the column 'clicks'",
        f"d,{PAGE},1,2023-02-30": "'2023-02-30' in the column 'created'",
        f"wide,{PAGE},1,,extra": "5 cells",
        f"first,{PAGE}/other": "'first' is taken",
        f"big,{PAGE}/{'x' * 2**21}": "1 MiB",
        f'open,"{PAGE}': "quote is left open",
    }
    links, messages = imported(shorty, "\n".join(
        ["key,url,clicks,created", f'first,"{PAGE}\n"', *bad, f"last,{PAGE}"]), code=2)
    assert set(links) == {"first", "last"}
    reports = [line for line in messages.splitlines() if "warning" not in line]
    assert len(reports) == len(bad)
    for number, (report, cause) in enumerate(zip(reports, bad.values()), start=4):
        assert report.startswith(f"shorty: line {number}: ") and cause in report


def test_broken_json_costs_only_its_own_record(shorty):
    def good(key):
        return json.dumps({"key": key, "url": PAGE})

    huge = json.dumps({"url": PAGE, "title": "x" * 2**21})
    links, messages = imported(shorty, "\n".join(
        [good("a"), '{"key":"cut","url":"htt', good("b"), '{"key":', good("c"), huge, "7",
         good("d")]), code=2)
    assert set(links) == set("abcd")
    assert [line.split(":")[1] for line in messages.splitlines()] == [
        f" line {number}" for number in (2, 4, 6, 7)]
    links, messages = imported(shorty, f"[{good('e')},{huge},{good('f')},", code=2)
    assert set(links) == set("abcdef")
    assert "item 2: the record is over the limit" in messages and "ends before" in messages


@pytest.mark.parametrize("column, value", [
    ("Password", "hunter2"), ("passwordHash", "$2y$10$abc"), ("is_private", "yes"),
    ("Visibility", "Private"), ("Enabled", "FALSE"), ("secret_key", "x1"), ("hasPassword", "1")])
def test_a_private_link_stays_private(shorty, column, value):
    links, messages = imported(shorty, f"key,url,{column}\nshut,{PAGE},{value}\nopen,{PAGE},\n")
    assert links["shut"]["disabled"] and not links["open"]["disabled"]
    assert "hunter2" not in messages


def test_a_column_may_repeat_its_own_word(shorty):
    links, _ = imported(shorty, f"key,url,Active\non,{PAGE},Active\noff,{PAGE},Inactive\n")
    assert links["off"]["disabled"] and not links["on"]["disabled"]


@pytest.mark.parametrize("content, cause", [
    (b"PK\x03\x04rest", "save it as CSV"),
    (b"\x1f\x8b\x08", "gunzip"),
    (f"Foo,Bar\n{PAGE},x\n".encode(), "name it 'url'"),
    (f"https://s.test/a,{PAGE},{PAGE}\n".encode(), "name it 'url'"),
    (f"url,date\n{PAGE},01/02/2024\n".encode(), "--date-order"),
    (f"url,date\n{PAGE},01/02/2024\n{PAGE},13/01/2024\n{PAGE},01/13/2024".encode(), "--date-order"),
])
def test_a_file_that_cannot_be_read_says_the_way_out(shorty, content, cause):
    assert cause in shorty.fails(2, "import", "-", stdin=content)
    assert not shorty.db.exists()


def test_bad_options(shorty):
    assert "No such file" in shorty.fails(2, "import", "missing.csv")
    assert "Mars/Base" in shorty.fails(2, "import", "-", "--timezone", "Mars/Base")
    assert "dmy or mdy" in shorty.fails(2, "import", "-", "--date-order", "ymd")


def test_date_order_can_be_given(shorty):
    links, messages = imported(
        shorty, f"key,url,date\na,{PAGE},01/02/2024 6:00 PM\nb,{PAGE},12/31/2024\n",
        "--date-order", "dmy", "--timezone", "-05:00", code=2)
    assert links["a"]["creationTime"] == "2024-02-01T23:00:00.000Z"
    assert "does not fit --date-order" in messages


def test_one_domain_of_several(shorty):
    sheet = f"short url,url\na.test/x,{PAGE}/a\nhttps://B.test/x,{PAGE}/b\n"
    assert "a.test, b.test" in imported(shorty, sheet, "--domain", "c.test", code=2)[1]
    assert "--domain" in imported(shorty, sheet, "--dry-run", code=3)[1]
    links, messages = imported(shorty, sheet, "--domain", "b.test")
    assert links["x"]["longURL"] == PAGE + "/b" and "left out: 1" in messages
