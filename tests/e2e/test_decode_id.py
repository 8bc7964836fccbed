"""decode-id, gen-id --floor and GET /api/v1/ids/{id}."""

import json
import re
import subprocess
import time
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import pytest

TWEET = "1050118621198921728"
TWEET_ROW = f"{TWEET}\t2018-10-10T20:19:24.211Z\t10\t27\t0"
DISCORD = "175928847299117063"
UUID7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"
SHARDED = "26122504000032322357770000420103"
RFC_TIME = "2022-02-22T19:22:22.000Z"
ORIGIN = {"clockSequence": 0x33C8, "node": "9f:6b:de:ce:d8:46"}

# The UUIDs are the examples of RFC 9562.
KNOWN = [
    ("twitter", TWEET, "2018-10-10T20:19:24.211Z", dict(datacenter=10, machine=27, sequence=0)),
    ("discord", DISCORD, "2016-04-30T11:18:25.796Z", dict(worker=1, process=0, sequence=7)),
    ("instagram", "2384288897814875714", "2020-08-26T13:43:27.313Z",
     dict(shard=2675, sequence=578)),
    ("mastodon", "103270115826048975", "2019-12-08T03:48:33.849Z", dict(sequence=40911)),
    ("sonyflake", "282536111597682687", "2020-01-02T03:04:05.670Z",
     dict(sequence=255, machine=65535)),
    ("sonyflake2", str(720_000 << 24 | 2 << 16 | 3), "2025-01-01T02:00:00.000Z",
     dict(sequence=2, machine=3)),
    ("tidb", "1152921504606846978", None, dict(shard=4, sequence=2)),
    ("tidb", str(2**63 - 1), None, dict(shard=31, sequence=str(2**58 - 1))),
    ("uuid", "C232AB00-9414-11EC-B3C8-9F6BDECED846", RFC_TIME, dict(version=1, **ORIGIN)),
    ("uuid", "919108f7-52d1-4320-9bac-f847db4148a8", None, dict(version=4)),
    ("uuid", "2ed6657d-e927-568b-95e1-2665a8aea6a2", None, dict(version=5)),
    ("uuid", "1EC9414C-232A-6B00-B3C8-9F6BDECED846", RFC_TIME, dict(version=6, **ORIGIN)),
    ("uuid", UUID7, RFC_TIME, dict(version=7)),
    ("sharded", SHARDED, "2026-12-25T04:00:00.000Z",
     dict(ip="192.168.1.1", sequence=42, database=1, table=3)),
]


def layout_of(layout):
    """UUIDs and sharded IDs must be known by their shape."""
    return "twitter" if layout in ("uuid", "sharded") else layout


@pytest.mark.parametrize("layout, text, when, fields", KNOWN)
def test_known_ids(shorty, layout, text, when, fields):
    args = ["decode-id", text, "--layout", layout_of(layout)]
    timestamp = when and round(datetime.fromisoformat(when).timestamp() * 1000)
    assert list(shorty.json(*args).items()) == [
        ("id", text.lower()), ("layout", layout), ("time", when), ("timestamp", timestamp),
        *fields.items()]
    assert shorty.ok(*args).split("\t") == [
        text.lower(), when or "", *(str(fields[name]) for name in fields if name not in ORIGIN)]
    assert not list(shorty.home.iterdir())


def test_pasted_forms(shorty):
    number = int(TWEET)
    forms = [
        f'"{TWEET}",', f"'{TWEET}'", f"“{TWEET}”", f"`{TWEET}`;", f"\u00a0{TWEET}\r", f"[{TWEET}]",
        f"'{TWEET}", f'="{TWEET}"', f"{TWEET}n", f"0{TWEET}", hex(number),
        f"0X{number:_X}", *(f"{number:,}".replace(",", mark) for mark in ",_ .'\u202f"),
        "10,50,11,86,21,19,89,21,728",
        f"https://twitter.com/TwitterAPI/status/{TWEET}?s=20#top",
        f"x.com/a/status/{TWEET}/photo/1", f"<https://chat.example/channels/1/2/{TWEET}>",
        f"https://mastodon.example/@dana/{TWEET}/",
        f'{{"level":"info","id":{TWEET}}}', f'{{ "id": "{TWEET}" }},',
    ]
    assert shorty.lines("decode-id", "-", stdin="\n".join(forms)) == [TWEET_ROW] * len(forms)
    bare = UUID7.replace("-", "")
    forms = [f"{{{UUID7.upper()}}}", f"urn:uuid:{UUID7}", bare, f"0x{bare}",
             f"https://example.com/orders/{UUID7}"]
    assert shorty.lines("decode-id", *forms) == [f"{UUID7}\t{RFC_TIME}\t7"] * len(forms)


def test_field_is_a_path(shorty):
    lines = [{"id": 1, "a": {"0": int(TWEET)}}, {"a.0": TWEET}, {"a": [TWEET]}]
    assert shorty.lines("decode-id", "-", "--field", "a.0",
                        stdin="\r\n".join(map(json.dumps, lines))) == [TWEET_ROW] * 3


@pytest.mark.parametrize("args, cause", [
    (["1.05012E+18"], "rounded by a spreadsheet"),
    (['"1,05012E+18"'], "rounded by a spreadsheet"),
    (['{"id":1.0501186211989217e18}'], "rounded"),
    ([f"{TWEET}.0"], "rounded"),
    (["-5"], "negative"),
    ([str(2**63)], "too large for the layout twitter"),
    ([str(2**64)], "too large for an ID"),
    ([hex(2**64)], "too large for an ID"),
    ([str(2**64 - 1), "--layout", "mastodon"], "after the year 9999"),
    (["hello\x1b"], r"'hello\x1b' is not an ID"),
    ([""], "not an ID"),
    (["1.5"], "not an ID"),
    (["2026/01/02"], "not an ID"),
    ([f"{TWEET},{DISCORD}"], "not an ID"),
    (["https://example.com/about"], "not an ID"),
    (['{"key":1}'], "no field 'id'"),
    (['{"id":null}'], "neither a string nor a number"),
    (['{"id":1'], "invalid JSON"),
    (["2613" + SHARDED[4:]], "does not start with a time"),
    ([SHARDED[:12] + "9" * 20], "no IPv4 address"),
    (["00000000-0000-0000-0000-000000000000"], "variant"),
    (["12345", "--layout", "all"], "plausible"),
    ([TWEET, "--layout", "uuid"], "shape"),
    ([TWEET, "--layout", "flake"], "the layouts are twitter, discord"),
    ([TWEET, "--layout", "tidb", "--epoch", "0"], "does not apply"),
    ([TWEET, "--shard-by", "mod:0"], "mod:N or range:N"),
    ([TWEET, "--shard-by", "hash:4"], "mod:N or range:N"),
])
def test_bad_input_gets_its_cause(shorty, args, cause):
    assert cause in shorty.fails(2, "decode-id", *args)


def test_a_line_of_nothing_but_wrappers_is_refused(shorty):
    assert "not an ID" in shorty.fails(2, "decode-id", "-", stdin="," * 1_000_000)


def test_a_stream_goes_on_past_a_bad_line(shorty):
    result = shorty.run("--json", "decode-id", "-", stdin=f"{TWEET}\n\n-1\n{UUID7}\n")
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert (first["id"], bad["line"], bad["code"], last["id"]) == (TWEET, 3, "invalid", UUID7)
    assert result.returncode == 2 and result.stderr.startswith("shorty: line 3: ")


def test_a_stream_answers_each_line_at_once_in_constant_memory(shorty):
    def peak_kb_after(batches):
        for _ in range(batches):
            process.stdin.write(f"{TWEET}\n".encode() * 1000)
            process.stdin.flush()
            assert process.stdout.read(len(answer)) == answer
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])

    answer = f"{TWEET_ROW}\n".encode() * 1000
    # AddressSanitizer would otherwise hold on to freed memory.
    env = {"ASAN_OPTIONS": "quarantine_size_mb=0"}
    with shorty.start("decode-id", "-", env=env, stdin=subprocess.PIPE,
                      stdout=subprocess.PIPE) as process:
        early = peak_kb_after(20)
        assert peak_kb_after(100) - early < 1024


def test_all_gives_the_layouts_with_a_plausible_time(shorty):
    rows = [line.split("\t") for line in shorty.lines("decode-id", DISCORD, "--layout", "all")]
    assert [DISCORD, "2016-04-30T11:18:25.796Z", "discord", "1", "0", "7"] in rows
    # As mastodon's it would be from 2055; sonyflake2's reading, 2028, depends on today's date.
    assert [row[2] for row in rows][:4] == ["twitter", "discord", "instagram", "sonyflake"]
    assert "mastodon" not in [row[2] for row in rows]
    assert shorty.json("decode-id", UUID7, "--layout", "all")["version"] == 7


def test_shard_by(shorty):
    for text, number in [(DISCORD, int(DISCORD)), (SHARDED, int(SHARDED)),
                         (UUID7, int(UUID7.replace("-", ""), 16))]:
        assert shorty.json("decode-id", text, "--shard-by", "mod:16")["shard"] == number % 16
        row = shorty.ok("decode-id", text, "--shard-by", "range:20000000")
        assert row.endswith(f"\t{number // 20000000}")
    decoded = shorty.json("decode-id", str(4 << 58 | 2), "--layout", "tidb", "--shard-by", "mod:16")
    assert (decoded["shard"], decoded["computedShard"]) == (4, 2)


def test_a_standing_epoch_is_the_default_layouts_only(shorty):
    env = {"SHORTY_EPOCH": "2020-01-01"}
    assert shorty.json("decode-id", "0", env=env)["time"].startswith("2020-01-01")
    assert shorty.ok("gen-id", "--floor", "2020-01-01", env=env) == "0"
    discord = ["--layout", "discord"]
    assert shorty.json("decode-id", "0", *discord, env=env)["time"].startswith("2015-01-01")
    assert shorty.ok("gen-id", "--floor", "2015-01-01", *discord, env=env) == "0"
    assert shorty.json("decode-id", "0", *discord, "--epoch", "5")["timestamp"] == 5


def test_a_terminal_gets_local_time_age_and_the_bits(shorty):
    env = {"TZ": "JST-9", "NO_COLOR": "1"}
    screen = shorty.on_terminal("decode-id", TWEET, columns=80, env=env)
    assert "2018-10-10T20:19:24.211Z" in screen
    assert "Thu 2018-10-11 05:19:24.211 +0900 JST" in screen
    assert re.search(r"age +\d+y( \d+d)? ago", screen)
    assert re.search(r"│sign│timestamp +│datacenter│machine│sequence +│\n"
                     rf"│0 +│{int(TWEET) >> 22:041b}│01010 +│11011 +│0{{12}}│", screen)
    screen = shorty.on_terminal("decode-id", UUID7, SHARDED, columns=80, env=env)
    assert max(map(len, screen.splitlines())) <= 80
    assert "│261225040000│3232235777│000042  │01      │03   │" in screen
    assert "in the future" in shorty.on_terminal("decode-id", str(2**63 - 1))


def test_floor(shorty):
    def floor(*args, **options):
        return shorty.ok("gen-id", "--floor", *args, **options)

    assert floor("2018-10-10T20:19:24.211Z") == str(int(TWEET) >> 22 << 22)
    assert floor("1462015105796", "--layout", "discord") == str(int(DISCORD) >> 22 << 22)
    assert floor("2020-01-01 09:00", "--epoch", "2020-01-01", env={"TZ": "JST-9"}) == "0"
    assert floor(RFC_TIME, "--scheme", "uuid7") == "017f22e2-79b0-7000-8000-000000000000"
    assert floor("2026-12-25 04:00", "--scheme", "sharded") == SHARDED[:12] + "0" * 20
    week_ago = shorty.json("decode-id", floor("-7d"))["timestamp"] / 1000
    assert week_ago == pytest.approx(time.time() - 7 * 86400, abs=300)
    assert not list(shorty.home.iterdir())
    for args, cause in [("2009-01-01", "before the epoch"), ("2081-01-01", "too late"),
                        ("1d --layout tidb", "hold no time"), ("1d -n 2", "does not apply"),
                        ("1d --scheme ticket", "does not apply"), ("soon", "not a time")]:
        assert cause in shorty.fails(2, "gen-id", "--floor", *args.split())


def test_the_route_gives_what_the_command_does(shorty, server):
    for layout, text, _, _ in KNOWN:
        path = f"/api/v1/ids/{text}?layout={layout_of(layout)}&shardBy=mod:7"
        printed = shorty.ok("--json", "decode-id", text, "--layout", layout, "--shard-by", "mod:7")
        assert server.get(path).text.strip() == printed
        decoded = server.get(path + "&bits=true").json
        number = int(text.replace("-", ""), 16 if layout == "uuid" else 10)
        name, form, whole = {"sharded": ("digits", "d", text),
                             "uuid": ("bits", "b", f"{number:0128b}")}.get(
                                 layout, ("bits", "b", f"{number:064b}"))
        assert "".join(f"{int(part['value']):0{part['width']}{form}}"
                       for part in decoded[name]) == whole
    assert server.get(f"/api/v1/ids/{DISCORD}?layout=all").json == {
        "layouts": shorty.json_lines("decode-id", DISCORD, "--layout", "all")}
    assert server.get("/api/v1/ids/0?epoch=2020-01-01").json["time"].startswith("2020-01-01")
    post = quote(f"https://x.com/a/status/{TWEET}", safe="")
    assert server.get(f"/api/v1/ids/{post}").json["id"] == TWEET
    for bad in ["1.05E%2B18", "1?layout=x", "1?shardBy=2", "1?bits=1", "1?colour=red"]:
        assert server.get(f"/api/v1/ids/{bad}").json["code"] == "invalid"


def test_the_route_needs_a_caller_and_uses_the_servers_epoch(shorty):
    token = shorty.token("dana")
    server = shorty.serve("--epoch", "2020-01-01")
    assert server.get("/api/v1/ids/0").status == 401
    assert server.get("/api/v1/ids/0", token=token).json["time"].startswith("2020-01-01")
