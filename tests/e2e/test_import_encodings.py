"""How import turns a file's bytes into text."""

import json

import pytest

from test_import import PAGE, imported

RUSSIAN = "Новости компании и отчет за год"


def sheet(*titles):
    return "key,url,title\n" + "".join(f"k{i},{PAGE},{title}\n" for i, title in enumerate(titles))


def titles(links):
    return [links[key]["title"] for key in sorted(links)]


@pytest.mark.parametrize("encoding, title", [
    ("windows-1251", "Меню"), ("windows-1250", "Zażółć gęślą"), ("shift_jis", "表示ソフト"),
    ("utf-8", "Café"), ("utf-16", "😀"), ("utf-32-be", "😀")])
def test_the_encoding_can_be_named(shorty, encoding, title):
    # The second bytes of 表 and ソ in Shift JIS are backslashes.
    record = json.dumps({"key": "k1", "url": PAGE, "title": title}, ensure_ascii=False)
    imported(shorty, record.encode(encoding), "--encoding", encoding)
    links, messages = imported(shorty, sheet(title).encode(encoding), "--encoding", encoding)
    assert (titles(links), messages) == ([title, title], "")


def test_a_named_encoding_serves_the_look_ahead_for_dates(shorty):
    rows = f"key,url,date\na,{PAGE},01/02/2024\nb,{PAGE},13/02/2024\n"
    links, _ = imported(shorty, rows.encode("cp037"), "--encoding", "ibm037")
    assert links["a"]["creationTime"] == "2024-02-01T00:00:00.000Z"


def test_a_wrong_encoding_is_refused(shorty):
    content = sheet("Plain", "Café").encode("cp1252")
    assert "'klingon' is unknown" in shorty.fails(
        2, "import", "-", "--encoding", "klingon", stdin=content)
    assert "line 3 is not in the encoding 'utf-8'" in shorty.fails(
        2, "import", "-", "--encoding", "utf-8", stdin=content)
    assert not shorty.db.exists()


@pytest.mark.parametrize("encoding, title", [
    ("windows-1252", "Crème brûlée à 5 €"), ("windows-1251", RUSSIAN), ("KOI8-R", RUSSIAN)])
@pytest.mark.parametrize("remarks", [0, 3000], ids=["at the start", "after 3 MB of ASCII"])
def test_a_guess_is_named_with_the_way_out(shorty, encoding, title, remarks):
    header, rows = sheet(title, title).split("\n", 1)
    content = header + "\n" + ("#" * 1000 + "\n") * remarks + rows
    links, messages = imported(shorty, content.encode(encoding))
    assert titles(links) == [title, title]
    assert f"read as {encoding}, from line {remarks + 2}; --encoding" in messages


def test_a_merged_file_may_mix_utf8_and_windows_1252(shorty):
    content = sheet("Café").encode() + f"k1,{PAGE},„Fuß“\n".encode("cp1252")
    links, _ = imported(shorty, content + f"k2,{PAGE},Меню\n".encode())
    assert titles(links) == ["Café", "„Fuß“", "Меню"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("heading", [RUSSIAN, "短縮リンクの一覧表二〇二四年一月分"])
def test_unmarked_utf16_under_a_heading_in_another_script(shorty, encoding, heading):
    links, messages = imported(shorty, (heading + "\n" + sheet("Café")).encode(encoding))
    assert (titles(links), messages) == (["Café"], "")
