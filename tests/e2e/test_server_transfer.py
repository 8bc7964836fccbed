"""Imports and exports through a server: large bodies, and the rights of members."""

import json
import ssl
import subprocess
from pathlib import Path

import pytest

from harness import Shorty, read_to_end, wait_for
from test_server_certificates import Pair

PAGE = "https://example.com/page"
MIB = 2**20


def client_of(shorty, server, tmp_path, user, *flags):
    return Shorty(tmp_path / user, SHORTY_SERVER=server.url,
                  SHORTY_TOKEN=shorty.token(user, *flags))


def wide_rows(count):
    return "key,url\n" + "".join(f"k{number},{PAGE}/{'x' * 8000}\n" for number in range(count))


def spooled_bytes(server):
    sizes = []
    for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
        try:
            if descriptor.readlink().name.startswith("shorty-"):
                sizes.append(descriptor.stat().st_size)
        except FileNotFoundError:
            pass
    return sum(sizes)


def import_head(size, token=None):
    return (f"POST /api/v1/import HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n"
            f"Connection: close\r\nAuthorization: Bearer {token}\r\n\r\n").encode()


def test_more_than_a_request_can_hold_goes_both_ways(shorty, tmp_path):
    server = shorty.serve("--base-url", "http://localhost:8080")
    admin = client_of(shorty, server, tmp_path, "admin", "--admin")
    assert admin.json("import", "-", "--report", "r.csv", stdin=wide_rows(300))["imported"] == 300
    assert len((admin.home / "r.csv").read_text().splitlines()) == 301
    for form in "jsonl", "csv":
        assert admin.ok("export", "--format", form) == shorty.ok("export", "--format", form)
    wait_for(lambda: spooled_bytes(server) == 0, "the temporary files to go")


def test_a_long_reply_keeps_its_place_among_others_and_ends_cleanly_over_tls(shorty, tmp_path):
    shorty.ok("import", "-", stdin=wide_rows(40))
    pair = Pair(tmp_path, "own", "localhost")
    server = shorty.serve(*pair.flags)
    exported = (shorty.ok("export") + "\n").encode()
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with context.wrap_socket(server.connect(), suppress_ragged_eofs=False) as connection:
        connection.sendall(b"".join(
            b"%s /api/v1/export HTTP/1.1\r\nHost: localhost\r\nConnection: %s\r\n\r\n" % each
            for each in [(b"GET", b"keep-alive"), (b"HEAD", b"keep-alive"), (b"GET", b"close")]))
        received = read_to_end(connection)
    replies = [reply.split(b"\r\n\r\n") for reply in received.split(b"HTTP/1.1 ")]
    assert [body for _, body in replies[1:]] == [exported, b"", exported]
    assert all(b"Content-Length: %d" % len(exported) in head for head, _ in replies[1:])


def test_an_upload_may_come_in_chunks(shorty, server):
    server.usual_token = shorty.token("dana")
    rows = wide_rows(200).encode()
    reply = server.post("/api/v1/import?dryRun=true", iter([rows[:MIB], rows[MIB:], b"bad,bad"]))
    assert reply.json | {"messages": []} == {
        "imported": 200, "unchanged": 0, "rejected": 1, "updated": 0, "messages": []}
    assert [(each["line"], each["code"]) for each in reply.json["messages"]] == [(202, "invalid")]
    assert shorty.ok("list") == ""


def test_an_interrupted_upload_leaves_nothing(shorty, server):
    rows = wide_rows(300).encode()
    with server.connect() as connection:
        connection.sendall(import_head(len(rows), shorty.token("dana")) + rows[:2 * MIB])
        wait_for(lambda: spooled_bytes(server) == 2 * MIB, "the upload to reach its file")
    wait_for(lambda: spooled_bytes(server) == 0, "the temporary file to go")
    assert shorty.ok("list") == ""


def test_a_strangers_upload_is_not_kept(shorty, server):
    shorty.token("dana")
    with server.connect() as connection:
        connection.sendall(import_head(100 * MIB, "shorty_wrong") + b"x" * (MIB // 2))
        wait_for(lambda: spooled_bytes(server) > 0, "the upload to start")
        connection.sendall(b"x" * MIB)
        wait_for(lambda: connection.send(b"x") and spooled_bytes(server) == 0, "it to be dropped")
    assert server.post("/api/v1/import", b"x" * 2 * MIB, token="shorty_wrong").status == 401


def test_bad_uploads(shorty, server, tmp_path):
    assert b"over the limit of 256 MiB" in server.raw(import_head(256 * MIB + 1))
    for path, headers, cause in [
            ("?dry=true", {}, "'dry'"), ("?update=1", {}, "true or false"),
            ("?timezone=../../etc/passwd", {}, "Europe/Zurich"), ("?tag=", {}, "tag"),
            ("", {"Content-Type": "multipart/form-data; boundary=b"}, "--data-binary")]:
        reply = server.post("/api/v1/import" + path, PAGE, headers=headers)
        assert reply.status == 400 and cause in reply.json["detail"]
    dana = client_of(shorty, server, tmp_path, "dana")
    with (dana.home / "huge").open("wb") as file:
        file.truncate(256 * MIB + 1)
    assert "256 MiB" in dana.fails(2, "import", "huge")
    assert "SQL dump" in dana.fails(2, "import", "-", stdin="-- MySQL dump\n")
    assert "holds no links" in dana.run("import", "-").stderr
    assert "token" in dana.fails(6, "export", "--token", "shorty_wrong")


def test_a_server_stops_in_the_middle_of_an_import_which_is_run_again(shorty, tmp_path):
    count = 40_000
    server = shorty.serve()
    dana = client_of(shorty, server, tmp_path, "dana", "--admin")
    (dana.home / "rows").write_text("key,url\n" + "".join(f"k{n},{PAGE}\n" for n in range(count)))
    with dana.start("import", "rows", stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL):
        wait_for(lambda: shorty.ok("list", "--limit", "1"), "the first commit")
        assert server.stop() == 0
    done = shorty.json("check")["links"]
    assert dana.json("--server", shorty.serve().url, "import", "rows") == {
        "imported": count - done, "unchanged": done, "rejected": 0}


@pytest.mark.parametrize("flags", [[], ["--dry-run"], ["--update"]])
def test_a_members_rows_obey_the_rules_of_create(shorty, server, tmp_path, flags):
    shorty.create(PAGE + "/secret", "--alias", "theirs", "--forward-path")
    retired = shorty.create(PAGE)
    shorty.ok("delete", retired)
    dana = client_of(shorty, server, tmp_path, "dana")
    own = {"otherKeys": [], "longURL": PAGE}
    rows = [({"key": "mine", "owner": "dana"}, None), ({"url": PAGE + "/keyless"}, None),
            ({"key": "x", "owner": "tester"}, "denied"), ({"key": "theirs"}, "conflict"),
            ({"key": "theirs", "url": PAGE + "/secret"}, "conflict"),
            ({"key": "THEIRS"}, "conflict"),
            ({"key": "theirs/beneath"}, "denied"), ({"key": retired}, "conflict"),
            ({"key": "a b"}, "invalid"),
            ({"key": "past", "expires": "2020-01-01T00:00Z"}, "invalid"),
            (own | {"key": "d", "domain": "new.example"}, "denied"),
            (own | {"key": "g", "group": "new"}, "not_found")]
    result = dana.run("--json", "import", "-", *flags, stdin=json.dumps(
        [row if "longURL" in row else {"url": PAGE} | row for row, _ in rows]))
    *errors, summary = map(json.loads, result.stdout.splitlines())
    assert [error["code"] for error in errors] == [code for _, code in rows if code]
    assert (result.returncode, summary["imported"]) == (6, 2) and "secret" not in result.stderr
    assert shorty.ok("resolve", "theirs") == PAGE + "/secret"
    assert (shorty.ok("group", "list"), len(shorty.json_lines("domain", "list"))) == ("", 1)
    for refused in ["--strict"], ["--user", "tester"]:
        dana.fails(6, "import", "-", *refused, stdin=PAGE)


def test_a_member_exports_their_own_and_imports_no_ids_hashes_or_counts(shorty, server, tmp_path):
    dana = client_of(shorty, server, tmp_path, "dana")
    shorty.create(PAGE, "--shared")
    key = dana.create(PAGE, "--password-stdin", stdin="secret\n")
    (own,) = dana.json_lines("export")
    assert (own["key"], own["hasPassword"], own["passwordHash"]) == (key, True, None)
    assert dana.json("import", "-", "--update", stdin=json.dumps(own))["unchanged"] == 1
    whole = shorty.json_lines("export")[1] | {
        "key": "Zz9Zz9Zz", "generatedKey": "Zz9Zz9Zz", "id": "77", "visits": 9}
    result = dana.run("import", "-", stdin=json.dumps(whole))
    assert all(f"{what} are ignored" in result.stderr for what in ("IDs", "counts", "marks"))
    link = shorty.json_lines("export")[-1]
    assert link["id"] != "77" and "comes in disabled" in result.stderr
    fields = "alias", "generatedKey", "passwordHash", "visits", "disabled"
    assert [link[name] for name in fields] == ["Zz9Zz9Zz", None, None, 0, True]
