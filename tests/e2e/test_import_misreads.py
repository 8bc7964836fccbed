"""Files that could be taken for other links than they hold, and other products' ways of leading."""

import json

import pytest

from test_import import PAGE, holds, imported


def targets(links):
    return {key: link["longURL"] for key, link in links.items()}


@pytest.mark.parametrize("rows, columns", [
    (f"{PAGE}/1,spring,Spring sale\n{PAGE}/2?a=b,jobs,Jobs\n", "target, key, title"),
    (f"{PAGE}/1,spring,Spring\tsale\n{PAGE}/2?a=b,jobs,Our jobs\n", "target, key, title"),
    (f"{PAGE}/1,spring\n{PAGE}/2,jobs\n", None),
    (f'spring;"{PAGE}/1";2024-01-31;7\njobs;{PAGE}/2?a=b;2024-02-01;9\n', "key, target, 3, 4"),
    (f"Spring sale\t{PAGE}/1\tspring\t301\nOur jobs\t{PAGE}/2?a=b\tjobs\t302\n",
     "title, target, key, redirect status"),
    (f"https://long-name.example/spring,{PAGE}/1\nhttps://long-name.example/jobs,{PAGE}/2?a=b\n",
     "short URL, target"),
    (f"{PAGE}/1,s.test/spring\n{PAGE}/2?a=b,s.test/jobs\n", "target, short URL"),
])
def test_a_table_without_a_header(shorty, rows, columns):
    links, messages = imported(shorty, rows)
    assert targets(links) == {"spring": PAGE + "/1", "jobs": PAGE + ("/2?a=b" if columns else "/2")}
    assert f"its columns are read as: {columns or 'target, key'};" in messages


@pytest.mark.parametrize("urls", [
    [PAGE + "/@47.1,8.5,12z"], [PAGE + "/Paris,_Texas"], [PAGE + "?a=b,c", PAGE + "?d=e,f"],
    [PAGE + "/a,b", PAGE]])
def test_urls_with_commas_stay_whole_with_a_warning(shorty, urls):
    links, messages = imported(shorty, "\n".join(urls))
    assert sorted(targets(links).values()) == sorted(urls) and "read as one URL" in messages


def rejected_lines(messages):
    return [int(line.split()[2][:-1]) for line in messages.splitlines() if "warning" not in line]


def test_netlify(shorty):
    links, messages = imported(shorty, f"""\
# from, to
/blog   {PAGE}/blog
/talk/  {PAGE}/talk#slides  301!  # since May
/docs/* {PAGE}/docs/:splat 308
/news/:year {PAGE}/:year
/local /elsewhere
/app {PAGE} 200
/de {PAGE}/de 302 Country=de
/store id=:id {PAGE}/:id 301
""", code=2)
    assert {key: link["redirectStatus"] for key, link in links.items()} == {
        "blog": 302, "talk": 301, "docs": 308}
    assert shorty.lines("resolve", "talk?a=1", "docs/x/y") == [
        PAGE + "/talk?a=1#slides", PAGE + "/docs/x/y"]
    assert rejected_lines(messages) == [5, 6, 7, 8, 9]


def test_nginx(shorty):
    links, messages = imported(shorty, f"""\
map $uri $new {{
    default "";
    /mapped {PAGE}/mapped;
    ~^/old-\\d+$ {PAGE};
}}
server {{
    server_name s.example;
    location = /exact {{ return 301 {PAGE}/exact; }}
    location /query {{
        return 302 "{PAGE}/query$is_args$args";
    }}
    location /mobile {{ if ($is_mobile) {{ return 302 {PAGE}; }} }}
    location /host {{ return 301 https://$host/; }}
    location /health {{ return 200 ok; }}
    rewrite ^/a\\.pdf/?$ {PAGE}/a permanent;
    rewrite ^/bare$ {PAGE}/bare? redirect;
    rewrite ^/tree/(.*)$ {PAGE}/tree/$1;
    rewrite ^/inside$ /index.php last;
}}
""", code=2)
    assert {key: (link["longURL"].removeprefix(PAGE), link["redirectStatus"], link["forwardQuery"],
                  link["forwardPath"]) for key, link in links.items()} == {
        "mapped": ("/mapped", 302, False, False), "exact": ("/exact", 301, False, False),
        "query": ("/query", 302, True, False), "a.pdf": ("/a", 301, True, False),
        "bare": ("/bare", 302, False, False), "tree": ("/tree/", 302, True, True)}
    assert rejected_lines(messages) == [4, 12, 13] and "are skipped, such as line 2" in messages


def test_apache(shorty):
    links, messages = imported(shorty, f"""\
ServerName https://s.example
Redirect permanent /team {PAGE}/team
Redirect "/with space" "{PAGE}?own=1"
RedirectMatch 307 ^/match$ {PAGE}/match
<IfModule mod_rewrite.c>
RewriteEngine On
RewriteCond %{{HTTP_USER_AGENT}} iPhone
RewriteRule ^app$ {PAGE}/ios [R,L]
RewriteRule ^/?rule/?$ {PAGE}/rule?a=1 [R=301,QSA,L]
RewriteRule ^(a|b)$ {PAGE} [R]
RewriteRule . /index.php [L]
</IfModule>
Redirect gone /old
""", code=2)
    assert {key: (link["redirectStatus"], link["forwardQuery"]) for key, link in links.items()} == {
        "team": (301, True), "with space": (302, False), "match": (307, True), "rule": (301, True)}
    assert shorty.ok("resolve", "team/dana?x=1") == PAGE + "/team/dana?x=1"
    assert rejected_lines(messages) == [8, 10, 13]


def test_a_header_about_redirects_is_no_directive(shorty):
    links, _ = imported(shorty, f"Redirect code\tSource\tTarget\n301\t/a\t{PAGE}\n")
    assert links["a"]["redirectStatus"] == 301
    links, _ = imported(shorty, f'key,url,notes\nb,{PAGE},"It was:\nRedirect /c {PAGE}\n"\n')
    assert sorted(links) == ["a", "b"]


@pytest.mark.parametrize("paths, flags, keys, folder", [
    (["rome/menu", "oslo/menu", "jobs"], [], ["rome/menu", "oslo/menu", "jobs"], None),
    (["go/rome/menu", "go/rose"], [], ["rome/menu", "rose"], "go"),
    (["go/rome/menu", "go/rome/wine"], ["--base-url", "https://s.test/go"],
     ["rome/menu", "rome/wine"], None),
])
def test_only_the_path_that_all_short_urls_share_is_dropped(shorty, paths, flags, keys, folder):
    links, messages = imported(shorty, "short url,url\n" + "".join(
        f"https://s.test/{path},{PAGE}\n" for path in paths), *flags)
    assert sorted(links) == sorted(keys)
    assert f"have '{folder}' before their keys" in messages if folder else messages == ""


def test_the_column_of_keys_says_where_a_key_starts(shorty):
    links, messages = imported(shorty, f"key,short url,url\nv1.0/a,s.test/go/v1.0/a,{PAGE}\n"
                                       f"v2.0/b,,{PAGE}\n")
    assert {key: link["otherKeys"] for key, link in links.items()} == {"v1.0/a": [], "v2.0/b": []}
    assert "have 'go' before" in messages


def test_shlinks_csv_has_its_base_path_in_the_codes(shorty):
    links, _ = imported(shorty, "createdAt,domain,shortCode,shortUrl,longUrl\n"
                                f"2024-01-31T09:00:00Z,s.test,s/abc,https://s.test/s/abc,{PAGE}\n")
    assert holds(links["abc"], otherKeys=[], forwardQuery=True, replaceQuery=True)


@pytest.mark.parametrize("content, expected, warning", [
    (f"source,target,regex,code,type\n/a,{PAGE},0,301,url\n", {"redirectStatus": 301}, "'type'"),
    (f"source,target,code\n/a,{PAGE},301.0\n", {"redirectStatus": 301}, ""),
    (f"code,url\na,{PAGE}\n", {"redirectStatus": 302}, ""),
    (f"path,originalURL\na,{PAGE}\n", {}, ""),
    (f"Source,URL\n/a,{PAGE}\n", {}, ""),
    ([{"url": "/a", "action_code": 307, "action_data": {"url": PAGE}}], {"redirectStatus": 307},
     "'url' holds no URLs"),
    (f"slug,Link,Page URL\na,Open,{PAGE}\nb,Open,{PAGE}\n", {"otherKeys": []}, "holds no URLs"),
    (f"url,link\nhttps://s.test/a,{PAGE}\nhttps://s.test/b,https://example.org/other\n", {},
     "'url' is taken for the short URLs"),
    ([{"address": "a", "target": PAGE, "user_id": 2, "email": "bo@example.com"}],
     {"userId": "bo@example.com"}, ""),
])
def test_a_columns_values_count_beside_its_name(shorty, content, expected, warning):
    links, messages = imported(shorty, content)
    assert holds(links["a"], longURL=PAGE, **expected)
    assert warning in messages if warning else messages == ""


def test_a_regular_expression_is_no_key(shorty):
    links, messages = imported(shorty, f"source,target,regex\n/a.*,{PAGE},1\n", code=2)
    assert links == {} and "regular expression" in messages


def test_a_paste_mistake_is_named(shorty):
    assert "line 2: 'a' may be wrong" in imported(shorty, f"key,url\na,{PAGE} {PAGE}\n")[1]


def test_a_long_title_is_cut_between_characters(shorty):
    links, messages = imported(shorty, [{"key": "a", "url": PAGE, "title": "題" * 400}])
    assert links["a"]["title"] == "題" * 341 and "'a' has its title cut" in messages


@pytest.mark.parametrize("time", ["Mon Jan 15 10:30:00 UTC 2024", "2024-01-15 02:30:00 PST",
                                  "Mon Jan 15 11:30:00 +0100 2024", "15 Jan 2024 11:30 CET"])
def test_a_time_with_a_named_zone(shorty, time):
    links, _ = imported(shorty, f"key,url,created\na,{PAGE},{time}\nb,{PAGE},2024-01-15 10:30 IST",
                        "--timezone", "Asia/Tokyo", code=2)
    assert list(links) == ["a"] and links["a"]["creationTime"] == "2024-01-15T10:30:00.000Z"


@pytest.mark.parametrize("content, name", [
    (f"-- MariaDB dump 10.19\nINSERT INTO `yourls_url` VALUES\n('a','{PAGE}');", "SQL dump"),
    (f"INSERT INTO links (key, url) VALUES\n('a','{PAGE}');", "SQL dump"),
    (f'<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DT><A HREF="{PAGE}">A</A>', "bookmarks"),
    (json.dumps({"roots": {"bookmark_bar": {"children": [{"url": PAGE}]}}}), "bookmarks"),
    ("<!doctype html>\n<title>Sign in</title>", "web page"),
])
def test_other_documents_are_refused_by_name(shorty, content, name):
    assert name in shorty.fails(2, "import", "-", stdin=content)


def test_golink_leads_where_it_did(shorty):
    rows = [
        ("chat", "/MeetUp"), ("room", "/chat/7"), ("meet-up", PAGE + "/meet/"),
        ("app", PAGE + "#/projects"), ("find", PAGE + "?q=a"), ("raw", PAGE + "/{{.Path}}/edit"),
        ("bug", PAGE + "/{{if .Path}}show?id={{QueryEscape .Path}}{{else}}all{{end}}"),
        ("ticket", "/bug"), ("wiki", PAGE + "{{with .Path}}/{{. | PathEscape}}{{end}}"),
        ("loop", "/loop"), ("lost", "/nowhere"), ("host", "https://{{.Path}}.example.com/"),
        ("open", PAGE + "{{if .Path}}/{{.Path}}"), ("upper", PAGE + "/{{ToUpper .Path}}"),
    ]
    links, messages = imported(
        shorty, "\n".join(json.dumps({"Short": key, "Long": url}) for key, url in rows), code=2)
    visits = {"chat/x?y=1": "/meet/x?y=1", "room": "/meet/7", "app": "#/projects",
              "app/42": "#/projects/42", "find/b": "?q=a/b", "raw/a/b": "/a/b/edit", "bug": "/all",
              "bug/a/b+c": "/show?id=a%2Fb%2Bc", "ticket/1": "/show?id=1", "wiki": "",
              "wiki/Home": "/Home"}
    assert shorty.lines("resolve", *visits) == [PAGE + end for end in visits.values()]
    assert rejected_lines(messages) == [10, 11, 12, 13, 14] and len(links) == 9
    assert "'wiki' keeps the slashes" in messages and "'bug'" not in messages


def shlink_rule(priority, name, *conditions):
    return {"priority": priority, "longUrl": f"{PAGE}/{name}", "conditions": [
        {"type": kind, "matchKey": key, "matchValue": value} for kind, key, value in conditions]}


def test_shlink_leads_where_it_did(shorty):
    rules = [shlink_rule(2, "mobile", ("device", None, "mobile")),
             shlink_rule(1, "swiss", ("device", None, "ios"), ("language", None, "de_CH"),
                         ("geolocation-country-code", None, "ch")),
             shlink_rule(3, "city", ("geolocation-city-name", None, "Bern")),
             shlink_rule(4, "office", ("ip-address", None, "10.1.*.*")),
             shlink_rule(5, "pair", ("query-param", "a", "b, c")),
             shlink_rule(6, "flag", ("valueless-query-param", "flag", None)),
             shlink_rule(7, "never"),
             shlink_rule(8, "past", ("before-date", None, "2020-01-01T00:00:00+01:00"))]
    links, messages = imported(shorty, [
        {"shortCode": "a", "shortUrl": "https://s.test/a", "longUrl": PAGE + "?own=1",
         "domain": None, "forwardQuery": True, "hasRedirectRules": True,
         "redirectRules": {"redirectRules": rules},
         "visitsSummary": {"total": 100, "nonBots": 60, "bots": 40}},
        {"shortCode": "b", "shortUrl": "https://b.test/b", "longUrl": PAGE, "domain": "b.test"},
    ], "--domain", "default")
    assert list(links) == ["a"] and len(links["a"]["rules"]) == 6
    assert holds(shorty.json("stats", "a"), visits=60, bots=40)
    assert "'a' loses its rule 3: shorty has no condition of the type 'geolocation-city" in messages
    for key, visitor, end in [
            ("a", "device=ios language=de-CH country=CH", "/swiss"), ("a", "device=ios", "/mobile"),
            ("a", "ip=10.1.2.3", "/office"), ("a?a=b,+c", "", "/pair?a=b,+c"),
            ("a?flag", "", "/flag?flag"), ("a?flag=1&own=2", "", "?flag=1&own=2")]:
        assert shorty.ok("resolve", key, "--as", visitor) == PAGE + end
