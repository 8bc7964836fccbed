"""What `list --search` finds, also once a link lies deep in the index."""

from harness import query

TARGETS = {
    "city": "https://ru.example/wiki/Москва",
    "host": "https://bücher.example/shop",
    "path": "https://example.com/Bücher/my file.pdf",
    "mixed": "https://example.com/a%2Fb/one%20two/東京",
    "street": "https://straße.example/100%_sure",
}
FOUND = {
    "МОСКВА": "city", "%d0%9c%D0%BE": "city", "bücher": "path host", "BU\u0308CHER.example": "host",
    "xn--bcher-kva": "host", "my file": "path", "my%20file": "path", "京": "mixed",
    "two/東京": "mixed", "STRASSE": "street", "0%_s": "street", "0__s": "", "a/b": "",
    "apps.example/прил": "ruled", "device=ios": "", "jira.example/обзор/{path}": "filled",
    "shop\nhost": "", **{target: key for key, target in TARGETS.items()},
}


def keys(shorty, *args):
    return [link["key"] for link in shorty.json_lines("list", *args)]


def add_plain_links(shorty, count):
    shorty.ok("import", "-", stdin="".join(
        f"https://plain.example/{number}\n" for number in range(count)))


def test_a_target_is_found_as_typed_and_as_stored(shorty):
    for key, target in TARGETS.items():
        shorty.create(target, "--alias", key)
    shorty.create("https://example.com", "--alias", "ruled",
                  "--rule", "device=ios https://apps.example/Приложение")
    shorty.create("https://example.com", "--alias", "filled",
                  "--template", "https://jira.example/Обзор/{path}")
    for _ in "newest", "beneath more than any first look":
        assert {search: " ".join(keys(shorty, "--search", search)) for search in FOUND} == FOUND
        add_plain_links(shorty, 1200)
    shorty.ok("edit", "city", "--url", "https://ru.example/wiki/Казань")
    assert keys(shorty, "--search", "казань") == ["city"]
    assert keys(shorty, "--search", "москва") == []
    assert shorty.ok("check") == "ok: 1207 links"


def test_a_link_is_found_by_its_short_url(cli):
    cli.ok("domain", "add", "https://bücher.example/s")
    cli.create("https://example.com/1", "--alias", "docs", "--tag", "t")
    cli.create("https://example.com/2", "--alias", "docs2")
    cli.create("https://example.com/3", "--alias", "rome/menü", "--domain", "bücher.example")
    cli.create("https://example.com/?from=localhost:8080/docs", "--alias", "mention")
    for search, found in {
        "http://localhost:8080/docs": ["docs"], "LOCALHOST:8080/Docs": ["mention", "docs"],
        "https://bücher.example/s/rome/menü": ["rome/menü"], "bücher.example/s/docs": [],
        "xn--bcher-kva.example/s/rome/men%C3%BC/": ["rome/menü"], "https://other.example/docs": [],
    }.items():
        assert keys(cli, "--search", search) == found, search
    url = "http://localhost:8080/docs"
    assert keys(cli, "--search", url, "--tag", "t", "--search", "com/1") == ["docs"]
    assert keys(cli, "--search", url, "--domain", "bücher.example") == []
    cli.ok("delete", "docs")
    assert keys(cli, "--search", url) == []
    assert keys(cli, "--search", url, "--state", "deleted") == ["docs"]


def test_a_member_does_not_find_another_users_link_by_its_short_url(shorty):
    token = shorty.token("dana")
    shorty.create("https://example.com/", "--alias", "theirs")
    shorty.create("https://example.com/", "--alias", "own", "--user", "dana")
    server = shorty.serve()
    for key, count in ("own", 1), ("theirs", 0):
        reply = server.get(f"/api/v1/links?search={server.url}/{key}", token=token)
        assert len(reply.json["links"]) == count


def test_a_long_search_among_repetitive_targets_finds_only_what_has_all_of_it(shorty):
    start = "https://example.com/" + "a" * 9000
    shorty.ok("create", "-", stdin="".join(f"{start}/{number}\n" for number in range(150)))
    shorty.create(start + "b" + "a" * 4000, "--alias", "odd")
    assert keys(shorty, "--search", "a" * 4000 + "b" + "a" * 3999) == ["odd"]
    assert keys(shorty, "--search", "a" * 3999 + "c" + "a" * 4000) == []


def test_check_finds_a_link_that_a_search_would_miss(shorty):
    link = shorty.json("create", "https://example.com/")
    add_plain_links(shorty, 200)
    query(shorty.db, f"UPDATE links SET title = 'Неизвестное название' WHERE id = {link['id']}")
    result = shorty.run("check")
    assert (result.returncode, result.stdout) == (
        5, f"a search may miss the link with the ID {link['id']}\n")
