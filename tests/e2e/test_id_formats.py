"""The formats with a shape or a site of their own, custom layouts, and warnings."""

import re
import time
import uuid
from collections import Counter
from urllib.parse import quote

import pytest

from harness import shifted_clock

TWEET = "1050118621198921728"
DISCORD = "175928847299117063"
TIKTOK = "6854717870488702213"
LINKEDIN = "6685980502161199104"
ULID = "01ARYZ6S41TSV4RRFFQ69G5FAV"
ORDERS = "time:41,shard:13,sequence:10"
ORDER = str(86_400_000 << 23 | 77 << 10 | 5)

# Examples that the formats' own projects, or other decoders, publish with their times.
VECTORS = [
    ("ulid", ULID, "2016-07-30T22:36:16.385Z",
     dict(random="d6764c61efb99302bd5b", uuid="01563df3-6481-d676-4c61-efb99302bd5b")),
    ("ulid", "0000XSNJG0MQJHBF4QX1EFD6Y3", "1970-01-12T13:46:40.000Z",
     dict(random="a5e515bc97e85cf69bc3", uuid="00003b9a-ca00-a5e5-15bc-97e85cf69bc3")),
    ("ksuid", "0ujtsYcgvSTl8PAuAdqWYSMnLOv", "2017-10-10T04:00:47.000Z",
     dict(payload="B5A1CD34B5F99D1154FB6853345C9735")),
    ("ksuid", "0ujzPyRiIAffKhBux4PvQdDqMHY", "2017-10-10T04:46:20.000Z",
     dict(payload="73FC1AA3B2446246D6E89FCD909E8FE8")),
    ("objectid", "507c7f79bcf86cd7994f6c0e", "2012-10-15T21:26:17.000Z",
     dict(random="bcf86cd799", counter=5205006)),
    ("objectid", "ffffffff0000000000000000", "2106-02-07T06:28:15.000Z",
     dict(random="0000000000", counter=0)),
    ("xid", "9m4e2mr0ui3e8a215n4g", "2011-03-22T17:50:19.000Z",
     dict(machine="60f486", pid=58408, counter=4271561)),
    ("xid", "c96r2ho8u0k0b3e6hfr0", "2022-04-06T15:27:03.000Z",
     dict(machine="08f028", pid=1421, counter=13011958)),
    ("typeid", "foo_01h4vjdvzefw18zfwz5dxw5y8g", "2023-07-08T20:17:25.998Z",
     dict(prefix="foo", uuid="01893726-efee-7f02-8fbf-9f2b7bc2f910")),
    ("typeid", "prefix_01h455vb4pex5vsknk084sn02q", "2023-06-30T03:34:18.518Z",
     dict(prefix="prefix", uuid="01890a5d-ac96-774b-bcce-b302099a8057")),
    ("tsid", "432511671823499267", "2023-04-08T12:06:58.241Z",
     dict(number="432511671823499267", random=3)),
    ("pushid", "-KwKoJBVZO4fJt2_6vgJ", "2017-10-13T12:59:16.640Z",
     dict(random="91916b5390e51fbb14")),
    ("tid", "3l25zusnsfctk", "2024-08-20T16:31:35.793000Z", dict(clockId=816)),
    ("tid", "3laulgolrfz2f", "2024-11-14T00:15:33.133695Z", dict(clockId=11)),
    ("linkedin", LINKEDIN, "2020-07-06T18:59:31.226Z", dict(low22=102400)),
    ("tiktok", TIKTOK, "2020-07-29T02:06:13.000Z", dict(low32=3657452805)),
    ("instagram", "DW1nTDiDvnF", "2026-04-07T16:48:30.621Z",
     dict(number="3870172288071432645", shard=958, sequence=453)),
    # Published as 23:26:39, in China.
    ("baidu", "3200169789968523265", "2019-05-02T15:26:39.000Z", dict(worker=21, sequence=1)),
]


def crockford(number, length):
    return "".join("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[number >> 5 * place & 31]
                   for place in reversed(range(length)))


@pytest.mark.parametrize("layout, text, when, fields", VECTORS)
def test_published_ids(shorty, layout, text, when, fields):
    args = ["decode-id", text, *(["--layout", layout] if text.isdigit() else [])]
    decoded = shorty.json(*args)
    decoded.pop("warnings", None)
    assert decoded == dict(id=text, layout=layout, time=when, timestamp=decoded["timestamp"],
                           **fields)
    assert shorty.ok(*args).split("\t") == [text, when, *(
        str(value) for name, value in fields.items() if (layout, name) != ("instagram", "number"))]
    screen = shorty.on_terminal(*args, columns=80, env={"NO_COLOR": "1"})
    for name, value in {"id": text, "layout": layout, r"time \(UTC\)": when, **fields}.items():
        assert re.search(f"^{name} +{value}$", screen, re.M)
    boxes = [line for line in screen.splitlines() if line.startswith("│")]
    assert max(map(len, boxes)) <= 80
    widths = {"ulid": 128, "typeid": 128, "ksuid": 160, "objectid": 96, "xid": 96, "pushid": 120}
    assert len(re.findall("[01]", "".join(boxes[1::3]))) == widths.get(layout, 64)


def test_the_route_gives_the_same_and_all_of_the_bits(shorty, server):
    for layout, text, _, _ in VECTORS:
        assert server.get(f"/api/v1/ids/{text}?layout={layout}").json == shorty.json(
            "decode-id", text, "--layout", layout)
    bits = server.get(f"/api/v1/ids/{ULID}?bits=true").json["bits"]
    assert [(part["width"], int(part["value"])) for part in bits] == [
        (48, 1469918176385), (80, 0xd6764c61efb99302bd5b)]


@pytest.mark.parametrize("text, layout, date", [
    (f"https://discord.com/channels/1/2/{DISCORD}", "discord", "2016-04-30"),
    (f"<https://PTB.Discord.com/channels/@me/2/{DISCORD}>", "discord", "2016-04-30"),
    (f"https://cdn.discordapp.com/attachments/1/{DISCORD}/a.png?ex=1", "discord", "2016-04-30"),
    *((f"<{mark}{DISCORD}>", "discord", "2016-04-30") for mark in ["@", "@!", "@&", "#", "a:hi:"]),
    (f"https://notdiscord.com/{DISCORD}", "twitter", "2012-03-03"),
    (f"https://discord.com@example.com/{DISCORD}", "twitter", "2012-03-03"),
    ("https://mastodon.social/@name/103270115826048975", "mastodon", "2019-12-08"),
    ("social.example/users/name/statuses/103270115826048975", "mastodon", "2019-12-08"),
    (f"https://www.linkedin.com/posts/a_b-activity-{LINKEDIN}-x1Yz?a=1", "linkedin", "2020-07-06"),
    (f"https://linkedin.com/feed/update/urn%3Ali%3Ashare%3A{LINKEDIN}/", "linkedin", "2020-07-06"),
    (f"urn:li:activity:{LINKEDIN}", "linkedin", "2020-07-06"),
    (f"https://www.tiktok.com/@name/video/{TIKTOK}?lang=en", "tiktok", "2020-07-29"),
    ("https://www.instagram.com/p/DW1nTDiDvnF/?igsh=1", "instagram", "2026-04-07"),
    ("instagram.com/name/reel/DW1nTDiDvnF" + "x" * 28, "instagram", "2026-04-07"),
    ("2384288897814875714_25025320", "instagram", "2020-08-26"),
    ("https://bsky.app/profile/a.example/post/3l25zusnsfctk", "tid", "2024-08-20"),
    (ULID.lower(), "ulid", "2016-07-30"),
    ("01h455vb4pex5vsknk084sn02q", "typeid", "2023-06-30"),
    (crockford(432511671823499267, 13), "tsid", "2023-04-08"),
    ('ObjectId("507c7f79bcf86cd7994f6c0e")', "objectid", "2012-10-15"),
    ('{"id":"-KwKoJBVZO4fJt2_6vgJ"}', "pushid", "2017-10-13"),
    ("12:00:01 INFO paid order_id=924325302262591488 took=12ms", "twitter", "2017-10-28"),
    ("order 924325302262591488 is at https://example.com/shelf/42", "twitter", "2017-10-28"),
    (f"https://example.com/order?id={TWEET}", "twitter", "2018-10-10"),
])
def test_what_is_around_an_id_picks_its_layout(shorty, text, layout, date):
    decoded = shorty.json("decode-id", "-", stdin=text)
    assert (decoded["layout"], decoded["time"][:10], "warnings" in decoded) == (layout, date, False)


def test_a_site_yields_to_a_layout_but_not_to_a_standing_epoch(shorty, server):
    post = f"https://discord.com/channels/1/2/{DISCORD}"
    assert shorty.json("decode-id", post, "--layout", "twitter")["time"].startswith("2012")
    assert shorty.json("decode-id", post, "--epoch", "0")["timestamp"] == int(DISCORD) >> 22
    tweet = shorty.json("decode-id", f"x.com/a/status/{TWEET}", env={"SHORTY_EPOCH": "2020-01-01"})
    assert tweet["time"].startswith("2018-10-10")
    readings = server.get(f"/api/v1/ids/{quote(post, safe='')}?layout=all").json["layouts"]
    assert [reading["layout"] for reading in readings][:2] == ["discord", "twitter"]


def test_a_number_stays_a_number_whatever_shape_it_has(shorty):
    for text, number in [("0412345678901", 412345678901), ("0x0a1b2c3d4e5", 0x0a1b2c3d4e5),
                         (TWEET.zfill(24), TWEET), (TWEET.zfill(26), TWEET), (f"{TWEET}n", TWEET),
                         ("105011862119892172_8", TWEET)]:
        decoded = shorty.json("decode-id", text)
        assert (decoded["id"], decoded["layout"]) == (str(number), "twitter")


def test_the_time_decides_between_two_shapes_and_a_tie_is_a_question(shorty):
    both = "3kzzzzzzzzzzz"
    assert shorty.json("decode-id", both)["layout"] == "tid"
    tie = shorty.fails(2, "decode-id", both, env=shifted_clock("@2060-01-01 00:00:00"))
    assert re.search(r"could be tsid \(205\d.*\) or tid \(2024", tie)
    assert shorty.json("decode-id", both, "--layout", "tsid")["layout"] == "tsid"


@pytest.mark.parametrize("text, cause", [
    (f"id={DISCORD} see https://example.com/a/{TWEET}", f"several: {DISCORD}, {TWEET}"),
    (f"id={DISCORD},url=https://example.com/a/{TWEET}", "several"),
    ("Development", "not an ID"), ("authorization", "not an ID"),
    ("NullPointerExceptionHandler", "not an ID"), ("https://youtu.be/DW1nTDiDvnF", "not an ID"),
    ("8" + ULID[1:], "not an ID"), ("9m4e2mr0ui3e8a215n4h", "not an ID"),
    ("7ZZZZZZZZZZZZZZZZZZZZZZZZZ", "after the year 9999"), (f"-{TWEET}", "negative"),
])
def test_no_date_is_made_up(shorty, text, cause):
    assert cause in shorty.fails(2, "decode-id", text)


@pytest.mark.parametrize("args, warning", [
    ([TIKTOK], r"in the future; it fits linkedin \(2021-10-15\), tiktok \(2020-07-29\)"),
    ([str(60_000 << 22)], "within an hour of the epoch; no other layout fits"),
    ([str(1_000_000 << 24), "--layout", "instagram"], "within an hour .* fits .*sonyflake"),
    (["ffffffff0000000000000000"], "in the future"),
    ([ORDER, "--layout", ORDERS], "the epoch may be wrong"),
    (["1700000000"], "Unix time in seconds: 2023-11-14T22:13:20.000Z"),
    (["1700000000123"], "Unix time in milliseconds: 2023-11-14T22:13:20.123Z"),
    (["1700000000123456"], "Unix time in microseconds"),
    ([str(time.time_ns() // 10**9 * 10**9 + 123456789)], "Unix time in nanoseconds"),
    (["DW1nTDiDvnF"], "only its length"),
], ids=range(10))
def test_a_doubtful_time_gets_a_warning_everywhere(shorty, args, warning):
    assert re.search(warning, " ".join(shorty.json("decode-id", *args)["warnings"]))
    assert re.search(f"warning .*{warning}", shorty.on_terminal("decode-id", *args))
    piped = shorty.run("decode-id", *args)
    assert piped.returncode == 0 and re.search(warning, piped.stderr)
    assert not re.search(warning, piped.stdout)


def test_warnings_do_not_flood_and_a_terminal_hears_of_other_layouts(shorty):
    result = shorty.run("decode-id", "-", stdin=f"{TIKTOK}\n" * 100)
    assert (len(result.stdout.splitlines()), len(result.stderr.splitlines())) == (100, 11)
    assert shorty.run("decode-id", TWEET).stderr == ""
    assert re.search(r"also fits.*discord \(2016-04-30\)", shorty.on_terminal("decode-id", DISCORD))
    assert "also fits" not in shorty.on_terminal("decode-id", f"<@{DISCORD}>")


def test_local_times_in_a_pipe(shorty):
    env = {"TZ": "IST-5:30"}
    rows = shorty.lines("decode-id", "--local", TWEET, "3laulgolrfz2f", env=env)
    assert [row.split("\t")[1] for row in rows] == [
        "2018-10-11T01:49:24.211+05:30", "2024-11-14T05:45:33.133695+05:30"]
    decoded = shorty.json("decode-id", "--local", TWEET, env=env)
    assert (decoded["time"], decoded["localTime"]) == (
        "2018-10-10T20:19:24.211Z", "2018-10-11T01:49:24.211+05:30")


def test_shard_by_takes_all_of_a_wide_id(shorty):
    number = 107608047 << 128 | 0xB5A1CD34B5F99D1154FB6853345C9735
    for rule, shard in [("mod:1000003", number % 1000003), ("range:3", str(number // 3))]:
        assert shorty.json("decode-id", VECTORS[2][1], "--shard-by", rule)["shard"] == shard


def test_a_layout_of_ones_own(shorty, server):
    own = ["--layout", ORDERS, "--epoch", "2020-01-01"]
    assert shorty.json("decode-id", ORDER, *own) == dict(
        id=ORDER, layout=ORDERS, time="2020-01-02T00:00:00.000Z", timestamp=1577923200000,
        shard=77, sequence=5)
    slower = shorty.json("decode-id", ORDER, *own, "--tick", "10ms")
    assert slower["time"] == "2020-01-11T00:00:00.000Z"
    assert server.get(
        f"/api/v1/ids/{ORDER}?layout={ORDERS}&epoch=2020-01-01&tick=10ms").json == slower
    assert shorty.ok("gen-id", "--floor", "2020-01-11", *own, "--tick", "10ms") == str(
        86_400_000 << 23)
    assert shorty.ok("decode-id", str(3 << 52 | 1_700_000_000_000_001), "--layout",
                     "region:2,time:52", "--tick", "1us").split("\t")[1:] == [
        "2023-11-14T22:13:20.000001Z", "3"]
    assert "not in time order" in shorty.fails(
        2, "gen-id", "--floor", "now", "--layout", "region:2,time:52")


@pytest.mark.parametrize("options, cause", [
    ("time:41,shard:24", "over 64 bits"), ("time:41,time:2", "twice"), ("a:1,b", "NAME:BITS"),
    ("time:0", "from 1 to 64"), ("id:8", "cannot be called 'id'"), ('a"b:8', "field's name"),
    ("time:20,a:20", "whose 40 bits end"), ("time:64 --tick 1d", "after the year 9999"),
    ("a:64 --tick 1s", "'tick' does not apply"), ("time:64 --tick 0", "a tick is"),
    ("ulid --epoch 0", "'epoch' does not apply"),
])
def test_a_bad_layout_gets_its_cause(shorty, options, cause):
    assert cause in shorty.fails(2, "decode-id", TWEET, "--layout", *options.split())


def test_a_layout_is_named_in_the_settings(shorty):
    settings = shorty.home / ".config/shorty/config.toml"
    settings.parent.mkdir(parents=True)
    settings.write_text(f'named-layout = ["orders {ORDERS} epoch=2020-01-01", '
                        f'"slow {ORDERS} tick=1s epoch=2020-01-01"]')
    decoded = shorty.json("decode-id", ORDER, "--layout", "orders")
    assert (decoded["layout"], decoded["time"][:10], decoded["shard"]) == (
        "orders", "2020-01-02", 77)
    assert decoded in shorty.json_lines("decode-id", ORDER, "--layout", "all")
    assert shorty.serve().get(f"/api/v1/ids/{ORDER}?layout=orders").json == decoded
    assert shorty.ok("gen-id", "--floor", "2020-01-02", "--layout", "slow") == str(86_400 << 23)
    assert "orders, slow" in shorty.fails(2, "decode-id", ORDER, "--layout", "order")
    env = {"SHORTY_NAMED_LAYOUT": f"a x:1,y:63; b {ORDERS}"}
    assert shorty.json("decode-id", ORDER, "--layout", "b", env=env)["sequence"] == 5
    for bad, cause in [("discord a:1", "built-in"), ("orders", "a name and fields"),
                       ("a time:9 start=1", "epoch= and tick=")]:
        settings.write_text(f'named-layout = ["{bad}"]')
        assert re.search(f"config.toml.*{cause}", shorty.fails(2, "decode-id", ORDER))


def test_ulids_and_type_ids_rise_and_need_no_database(cli):
    before = time.time_ns() // 10**6
    ulids = cli.lines("gen-id", "--scheme", "ulid", "-n", "3000")
    typed = cli.lines("gen-id", "--scheme", "typeid", "--prefix", "line_item", "-n", "3000")
    assert ulids == sorted(set(ulids)) and typed == sorted(set(typed))
    assert len(ulids) == len(typed) == 3000 and not cli.db.exists()
    first, second = cli.json_lines("decode-id", ulids[-1], typed[-1])
    assert ulids[-1] == crockford(uuid.UUID(first["uuid"]).int, 26)
    assert typed[-1] == "line_item_" + crockford(uuid.UUID(second["uuid"]).int, 26).lower()
    assert uuid.UUID(second["uuid"]).version == 7
    assert before <= first["timestamp"] <= second["timestamp"] <= time.time() * 1000
    assert len(cli.ok("gen-id", "--scheme", "typeid")) == 26
    for args, cause in [("typeid --prefix User", "from a to z"), ("typeid --prefix a_", "between"),
                        ("ulid --prefix a", "does not apply"), ("ulid --spread", "does not apply")]:
        assert cause in cli.fails(2, "gen-id", "--scheme", *args.split())


def test_spread_fills_the_buckets_of_a_modulo_in_time_order(cli):
    ids = [int(cli.ok("gen-id", "--spread")) for _ in range(60)]
    buckets = Counter(number % 256 for number in ids)
    # Chance fills 53 or so.
    assert len(buckets) >= 38 and max(buckets.values()) <= 7
    ids += map(int, cli.lines("gen-id", "--spread", "-n", "20000"))
    assert ids == sorted(set(ids)) and len(ids) == 20060


def test_floors_of_now_of_a_time_of_day_and_of_the_wide_formats(shorty):
    def floor(*args):
        # It is already the 2nd in Japan, but not yet in UTC.
        env = {**shifted_clock("2026-03-02 05:00:00"), "TZ": "JST-9"}
        return shorty.ok("gen-id", "--floor", *args, env=env)

    for typed, instant in [("now", "01T20:00:00"), ("4:30", "01T19:30:00"),
                           ("14:30:05", "02T05:30:05"), ("14:30Z", "01T14:30:00")]:
        assert floor(typed) == floor(f"2026-03-{instant}Z")
    assert floor("1469918176385", "--scheme", "ulid") == ULID[:10] + "0" * 16
    assert floor("1350336377", "--layout", "objectid") == "507c7f79" + "0" * 16
    assert floor("1688847445998", "--scheme", "typeid", "--prefix", "foo") == (
        "foo_01h4vjdvzee008000000000000")
    assert "not a time" in shorty.fails(2, "gen-id", "--floor", "25:00")
