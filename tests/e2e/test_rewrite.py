"""`rewrite`. tests/unit/links/urls_in_text_test.cpp has the kinds of text."""

URL = "https://example.com/"
TEXT = """\ufeffSee {0}. Or [this]({1} "title"),\r
<a href="{2}">{0}</a>, but not `https://example.com/code`.

```
curl https://example.com/fenced
```
The end: {0}"""


def test_only_urls_change_and_a_second_run_changes_nothing(cli):
    text = TEXT.format(URL + "a", URL + "b_(c)", URL + "d?e=1&amp;f=2")
    (cli.home / "text.md").write_bytes(text.encode())
    first = cli.run("rewrite", "text.md", "--tag", "mail").stdout
    short = {link["longURL"]: link["shortURL"] for link in cli.json_lines("list", "--tag", "mail")}
    assert first == TEXT.format(*(short[URL + end] for end in ["a", "b_(c)", "d?e=1&f=2"]))
    for again in [text, first]:
        result = cli.run("rewrite", "--tag", "mail", stdin=again)
        assert (result.returncode, result.stdout, result.stderr) == (0, first, "")
    assert len(cli.lines("list")) == 3


def test_short_and_bad_urls_stay(cli):
    cli.ok("domain", "add", "https://b.example")
    text = f"{URL}é https://b.example/own\nhttps://a:port/long-enough-to-be-tried\n"
    result = cli.run("rewrite", "-", "--longer-than", "21", "--domain", "b.example",
                     stdin=f"{text}{URL}ab")
    assert (result.returncode, result.stdout) == (2, text + cli.json("list")["shortURL"])
    assert result.stderr.startswith("shorty: line 2: ")
    assert "b.example/" in result.stdout[len(text):]
    assert "c.example" in cli.fails(1, "rewrite", "--domain", "c.example", stdin=URL)
    assert "UTF-8" in cli.fails(2, "rewrite", stdin=URL.encode("utf-16"))
    assert "missing.md" in cli.fails(2, "rewrite", "missing.md")


def test_other_bytes_are_kept(shorty, tmp_path):
    with (tmp_path / "out").open("wb") as out:
        shorty.run("rewrite", stdin=b"caf\xe9 " + URL.encode() + b"\xa0\xff", stdout=out)
    assert (tmp_path / "out").read_bytes() == b"caf\xe9 %s\xa0\xff" % (
        shorty.json("list")["shortURL"].encode())


def test_the_route_takes_a_limited_number_of_urls(shorty, server):
    many = " ".join(f"{URL}{n}" for n in range(1001))
    assert "limit of 1000" in server.post("/api/v1/rewrite", {"text": many}).json["detail"]
    reply = server.post("/api/v1/rewrite", {"text": f"a\n{URL}!"}).json
    short = shorty.json("list")["shortURL"]
    assert shorty.json("rewrite", stdin=reply["text"]) == {**reply, "urls": []}
    assert reply == {
        "text": f"a\n{short}!", "urls": [{"line": 2, "longURL": URL, "shortURL": short}]}
    assert len(set(shorty.ok("rewrite", stdin=many).split()) - set(many.split())) == 1001
