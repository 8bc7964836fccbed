"""decode-id --scan and --annotate, and POST /api/v1/ids/scan."""

import gzip
import re
import subprocess
import time
from pathlib import Path

import pytest

from harness import shifted_clock
from log_samples import KINDS, ordinary_log

TWEET = "1050118621198921728"
TWEET_ROW = f"{TWEET}\t2018-10-10T20:19:24.211Z\t10\t27\t0"
TWEET_NOTE = " [2018-10-10T20:19:24.211Z twitter datacenter=10 machine=27 sequence=0]"
DISCORD = "175928847299117063"
IDS = {
    TWEET: "twitter", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f": "uuid",
    "919108f7-52d1-4320-9bac-f847db4148a8": "uuid", "24010203040521307064330000070102": "sharded",
    "01ARYZ6S41TSV4RRFFQ69G5FAV": "ulid", "line_item_01h4vjdvzefw18zfwz5dxw5y8g": "typeid",
    "01h4vjdvzefw18zfwz5dxw5y8g": "typeid", "507c7f79bcf86cd7994f6c0e": "objectid",
    "0ujtsYcgvSTl8PAuAdqWYSMnLOv": "ksuid", "c96r2ho8u0k0b3e6hfr0": "xid",
    "-KwKoJBVZO4fJt2_6vgJ": "pushid", "3l25zusnsfctk": "tid", "0C04QJAR80003": "tsid",
}


def scan(shorty, text, *args):
    return shorty.json_lines("decode-id", "--scan", *args, stdin=text)


@pytest.mark.parametrize("form", [
    "@", "Dec 25 17:05:28 host app[812]: order @ was paid.", "took 12ms @, then more",
    "ts=2026-01-02T03:04:05Z order=@ port=8080", 'msg="sent (@)" ms=3',
    '192.0.2.1 - - [25/Dec/2026:17:05:28 +0000] "GET /orders/@/items?page=2 HTTP/1.1" 200 512',
    "GET /?next=%2Forders%2F@&a=1", r'{"msg":"one\n@\u003e"}',
    r'{"inner":"{\"orderId\":\"@\"}"}',
    '{"a":[' * 50 + '"@"' + "]}" * 50, "\x1b[1;32m@\x1b[0m", "注文@を処理", "/var/spool/@.json",
], ids=range(13))
def test_every_kind_is_found_in_every_form_of_line(shorty, form):
    found = scan(shorty, "\r\n".join(form.replace("@", text) for text in IDS))
    assert [(each["line"], each["id"], each["layout"]) for each in found] == [
        (line, *each) for line, each in enumerate(IDS.items(), 1)]


def test_what_is_around_a_find_picks_its_layout(shorty):
    found = scan(shorty, (
        f"{DISCORD} <@!{DISCORD}> at https://discord.com/channels/1/2/{DISCORD} user-{DISCORD}\n"
        r'{"url":"https:\/\/mastodon.social\/@a\/103270115826048975"} '
        "ref=instagram.com/p/DW1nTDiDvnF/ example.com/p/DW1nTDiDvnF 2384288897814875714_25025320\n"
        "video_id=6854717870488702213 but not 6854717870488702213"))
    assert [each["layout"] for each in found] == [
        "twitter", "discord", "discord", "twitter", "mastodon", "instagram", "instagram", "twitter"]
    assert "tiktok" in found[-1]["warnings"][0]


def test_a_name_tells_an_id_from_a_time_of_the_same_size(shorty):
    number = time.time_ns() | 1
    lines = [f"orderId={number}", f"/orders/{number}", f"ts={number}", str(number),
             f"created_at={TWEET}", f"size: {TWEET}", f"0.{TWEET}", f"x=-{TWEET}", f"{TWEET} ns",
             f"{TWEET}0000", f"a{TWEET}", f"sha={list(IDS)[7]}"]
    assert [each["line"] for each in scan(shorty, "\n".join(lines))] == [1, 2]


def test_a_layout_and_its_options_apply_to_the_numbers_found(shorty):
    short = 86_400_000 << 12 | 7
    (found,) = scan(shorty, f"id={short} n={short}", "--layout", "time:41,sequence:12",
                    "--epoch", "2020-01-01", "--shard-by", "mod:4")
    assert (found["time"][:10], found["sequence"], found["shard"]) == ("2020-01-02", 7, 3)
    assert {"twitter", "discord"} < {
        each["layout"] for each in scan(shorty, DISCORD, "--layout", "all")}


@pytest.mark.parametrize("kind", KINDS)
def test_ordinary_logs_give_under_one_find_in_1000_lines(shorty, kind):
    found = shorty.lines("decode-id", "--scan", stdin=ordinary_log(kind, 6000, now=1_798_761_600),
                         env=shifted_clock("@2027-01-01 00:00:00"))
    assert len(found) < 6


def test_files_are_scanned_in_turn_and_a_bad_one_is_named(shorty):
    (shorty.home / "a.log").write_text(f"\n{TWEET} and {TWEET}")
    (shorty.home / "b.gz").write_bytes(gzip.compress(TWEET.encode()))
    assert shorty.lines("decode-id", "--scan", "a.log", "-", stdin=TWEET) == [TWEET_ROW] * 3
    assert [(each["file"], each["line"]) for each in scan(shorty, "", "a.log")] == [
        ("a.log", 2)] * 2
    assert re.search("found at.*a.log:2", shorty.on_terminal("decode-id", "--scan", "a.log"))
    result = shorty.run("decode-id", "--scan", "missing", "a.log")
    assert (result.returncode, result.stdout.count("\n")) == (2, 2) and "'missing'" in result.stderr
    for args, cause in [("--scan b.gz", "zcat"), ("--scan .", "directory"), ("", "is required"),
                        ("--scan --field a", "does not apply")]:
        assert cause in shorty.fails(2, "decode-id", *args.split())
    assert "no JSON form" in shorty.fails(2, "--json", "decode-id", "--scan", "--annotate")


def test_annotate_keeps_every_byte_and_a_terminal_gets_no_controls(shorty):
    log = b"\xff\x00 a=@\r\n\n\x1b]0;title\x07\t@," + (b"x" * 9973 + b" @,") * 100 + b"end"
    (shorty.home / "a.log").write_bytes(log.replace(b"@", TWEET.encode()))
    with shorty.start("decode-id", "--scan", "--annotate", "a.log",
                      stdout=subprocess.PIPE) as process:
        assert process.stdout.read() == log.replace(b"@", (TWEET + TWEET_NOTE).encode())
    screen = shorty.on_terminal("decode-id", "--annotate", "a.log", env={"NO_COLOR": "1"})
    assert screen.startswith(f"\\xff\\x00 a={TWEET}{TWEET_NOTE}\n\n\\x1b]0;title\\x07\t{TWEET}")


def test_a_scan_answers_each_line_at_once_and_holds_no_long_one(shorty):
    def peak_kb_after(filler):
        process.stdin.write(filler + f" {TWEET}\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == TWEET_ROW + "\n"
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])

    # AddressSanitizer would otherwise hold on to freed memory.
    with shorty.start("decode-id", "--scan", env={"ASAN_OPTIONS": "quarantine_size_mb=0"},
                      stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        early = peak_kb_after(b"word " * 200_000)
        for filler in (b"word ", b"line\n", b"aaaaa"):
            assert peak_kb_after(filler * 1_500_000) - early < 2048


def test_the_route_scans_as_the_command_does(shorty, server):
    text = "\n".join(f"id={each}" for each in IDS)
    reply = server.post("/api/v1/ids/scan", {"text": text, "annotate": True, "layout": "discord"})
    assert reply.json == {
        "ids": scan(shorty, text, "--layout", "discord"),
        "text": shorty.ok("decode-id", "--annotate", "--layout", "discord", stdin=text)}
    assert server.post("/api/v1/ids/scan", {"text": "none"}).json == {"ids": []}
    for body, cause in [({}, "give the text"), ({"text": "", "tick": "x"}, "a tick is"),
                        ({"text": "", "field": "a"}, "field")]:
        reply = server.post("/api/v1/ids/scan", body)
        assert reply.status == 400 and cause in reply.json["detail"]
