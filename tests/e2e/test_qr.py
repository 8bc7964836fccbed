"""Every QR code is read back with zbarimg."""

import re
import subprocess
from urllib.parse import quote

import pytest

ALIASES = ["docs", "büro-日本語-🎉", "🎉" * 100]
SHORT_IDS = ["ascii", "unicode", "longest"]
BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m"


def scan(image):
    if image.startswith(b"<svg"):
        image = subprocess.run(
            ["rsvg-convert"], input=image, capture_output=True, check=True).stdout
    kind = "png" if image.startswith(b"\x89PNG") else "pgm"
    return subprocess.run(["zbarimg", "--quiet", "--raw", "--nodbus", f"{kind}:-"], input=image,
                          capture_output=True, check=True).stdout.decode().strip()


def photograph(screen, dark_background):
    """The block characters on a terminal, as a grey image with a border of its background."""
    theme = (255, 0) if dark_background else (0, 255)
    rows = []
    for line in screen.splitlines():
        ink, paper = (0, 255) if line.startswith(BLACK_ON_WHITE) else theme
        cells = re.sub(r"\x1b\[[\d;]*m", "", line)
        if set(cells) <= set(" ▀▄█"):
            rows += [[ink if cell in half else paper for cell in cells] for half in ("▀█", "▄█")]
    border = [[theme[1]] * len(rows[0])] * 4
    rows = [[theme[1]] * 4 + row + [theme[1]] * 4 for row in border + rows + border]
    # Scanners that also try the negative would hide a code that is drawn light on dark.
    assert (rows[7][7], rows[8][8]) == (255, 0)
    pixels = b"".join(bytes(shade for shade in row for _ in range(4)) * 4 for row in rows)
    return f"P5 {len(rows[0]) * 4} {len(rows) * 4} 255\n".encode() + pixels


@pytest.mark.parametrize("alias", ALIASES, ids=SHORT_IDS)
def test_files_hold_the_short_url(cli, alias):
    cli.create("https://example.com/", "--alias", alias)
    for name, start in [("code.png", b"\x89PNG"), ("code.SVG", b"<svg")]:
        assert cli.ok("qr", alias, "-o", name) == ""
        image = (cli.home / name).read_bytes()
        assert image.startswith(start)
        assert scan(image) == f"http://localhost:8080/{quote(alias)}"


@pytest.mark.parametrize("dark_background, env, flags", [
    (True, {}, []),
    (False, {}, []),
    (False, {}, ["--invert"]),
    (True, {"NO_COLOR": "1"}, []),
    (False, {"NO_COLOR": "1"}, ["--invert"]),
])
def test_the_drawing_scans_on_a_terminal(shorty, dark_background, env, flags):
    shorty.create("https://example.com/", "--alias", "büro")
    screen = shorty.on_terminal("qr", "büro", *flags, env=env)
    assert ("\x1b" in screen) == (not env)
    assert screen.endswith("\nhttp://localhost:8080/büro\n")
    assert scan(photograph(screen, dark_background)) == "http://localhost:8080/b%C3%BCro"


def test_a_pipe_gets_plain_blocks_or_json(shorty):
    url = shorty.ok("create", "https://example.com/")
    drawing = shorty.ok("qr", url)
    assert set(drawing) == set(" ▀▄█\n")
    assert scan(photograph(drawing, True)) == url
    assert scan(shorty.json("qr", url)["svg"].encode()) == url
    assert shorty.json("qr", url, "-o", "a.png") == {
        "key": url.rpartition("/")[2], "shortURL": url, "file": "a.png"}


def test_failures_name_their_cause_and_keep_an_old_file(shorty):
    key = shorty.create()
    (shorty.home / "old.png").write_text("old")
    (shorty.home / "full.png").symlink_to("/dev/full")
    assert "no link 'absent'" in shorty.fails(1, "qr", "absent", "-o", "old.png")
    assert (shorty.home / "old.png").read_text() == "old"
    assert ".png or .svg" in shorty.fails(2, "qr", key, "-o", "code.gif")
    assert "No such file" in shorty.fails(5, "qr", key, "-o", "absent/code.png")
    assert "No space" in shorty.fails(5, "qr", key, "-o", "full.png")
    assert "cannot hold" in shorty.fails(
        2, "qr", key, "--base-url", "https://sho.example/" + "x" * 3000)
    assert "needs 37 columns" in shorty.on_terminal("qr", key, columns=30)


@pytest.mark.parametrize("kind, content_type", [("png", "image/png"), ("svg", "image/svg+xml")])
def test_the_api_serves_codes_to_the_owner(shorty, kind, content_type):
    owner, other = shorty.token("dana"), shorty.token("eli")
    shorty.create("https://example.com/", "--alias", "büro", "--user", "dana")
    server = shorty.serve("--base-url", "https://sho.example/s")
    path = f"/api/v1/links/b%C3%BCro/qr.{kind}"
    reply = server.get(path, token=owner)
    assert reply.headers["Content-Type"] == content_type
    assert scan(reply.body) == "https://sho.example/s/b%C3%BCro"
    assert server.get(path).status == 401
    assert server.get(path, token=other).status == 403
    assert server.get(f"/api/v1/links/absent/qr.{kind}", token=owner).json["code"] == "not_found"


def test_each_link_gets_a_file_of_its_own_in_the_asked_size(cli, shorty):
    cli.ok("domain", "add", "https://b.example")
    shorty.ok("import", "-", stdin="key,url\nrome+menu,https://example.com/\n")
    links = [cli.json("show", "rome+menu")] + [
        cli.json("create", "https://example.com/", "--alias", "rome/menu", *flags)
        for flags in [[], ["--domain", "b.example"]]]
    result = cli.run("qr", "-", "--output-dir", "new/codes", "--size", "250",
                     stdin="nope\nrome+menu\nrome/menu\nb.example/rome/menu\n")
    gap, *paths = result.stdout.splitlines()
    assert (result.returncode, gap, paths) == (1, "", [
        f"new/codes/{name}.png" for name in ["rome%2Bmenu", "rome+menu", "rome+menu@b.example"]])
    for link, path in zip(links, paths):
        image = (cli.home / path).read_bytes()
        assert (scan(image), image[16:24]) == (link["shortURL"], (250).to_bytes(4, "big") * 2)
    image = cli.ok("qr", "rome/menu", "--format", "svg", "--size", "333")
    assert 'width="333"' in image and scan(image.encode()) == links[1]["shortURL"]
    for words in [["rome+menu", "-o", "a.png"], ["--format", "gif"], ["--size", "300"],
                  ["-o", "a.png", "--size", "20"], ["-o", "a.png", "--size", "4097"],
                  ["-o", "a.png", "--format", "svg"], ["-o", "a.png", "--output-dir", "d"]]:
        cli.fails(2, "qr", "rome/menu", *words)
    assert not (cli.home / "a.png").exists()


def test_the_api_serves_a_code_in_the_asked_size(shorty, server):
    path = f"/api/v1/links/{shorty.create()}/qr.png?size="
    assert server.get(path + "100").body[16:20] == (100).to_bytes(4, "big")
    assert [server.get(path + size).status for size in ["5", "4097", "x"]] == [400] * 3
