"""gen-id and POST /api/v1/ids, for the schemes other than Snowflake."""

import ipaddress
import signal
import subprocess
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import BINARY, Shorty

SCHEMES = {
    "uuid4": {},
    "uuid7": {},
    "ulid": {},
    "typeid": {"prefix": "user"},
    "ticket": {},
    "step": {"step": 3, "offset": 1},
    "sharded": {"ip": "192.0.2.1"},
    "random": {},
}


def generate(cli, scheme, *args):
    return cli.lines("gen-id", "--scheme", scheme, *args)


def test_uuids_have_their_version_and_version_7_rises(cli):
    before = time.time_ns() // 1_000_000
    for version in (4, 7):
        ids = generate(cli, f"uuid{version}", "-n", "12000")
        parsed = [uuid.UUID(text) for text in ids]
        assert list(map(str, parsed)) == ids and len(set(ids)) == 12000
        assert {(each.version, each.variant) for each in parsed} == {(version, uuid.RFC_4122)}
        assert (ids == sorted(ids)) == (version == 7)
    assert before <= parsed[0].int >> 80 <= time.time() * 1000
    assert not cli.db.exists()


def test_tickets_count_in_turn_by_name(cli):
    assert [generate(cli, "ticket") for _ in range(3)] == [["1"], ["2"], ["3"]]
    assert generate(cli, "ticket", "--name", "счета", "-n", "2") == ["1", "2"]
    assert cli.json_lines("gen-id", "--scheme", "ticket", "-n", "2") == [{"id": "4"}, {"id": "5"}]


def test_a_counter_skips_forward_only(cli):
    assert generate(cli, "ticket") == ["1"]
    assert generate(cli, "ticket", "--skip-to", "50") == ["50"]
    assert generate(cli, "ticket", "--skip-to", "90000", "-n", "10001")[-1] == "100000"
    assert "only moves forward" in cli.fails(2, "gen-id", "--scheme", "ticket", "--skip-to", "70")
    assert generate(cli, "ticket") == ["100001"]


def test_an_exhausted_counter_is_an_error(shorty, server):
    last = 2**63 - 1
    assert generate(shorty, "ticket", "--skip-to", str(last - 1)) == [str(last - 1)]
    assert server.post("/api/v1/ids", {"scheme": "ticket"}).json == {"ids": [str(last)]}
    reply = server.post("/api/v1/ids", {"scheme": "ticket"})
    assert reply.status == 503 and "exhausted" in reply.json["detail"]
    assert "exhausted" in shorty.fails(5, "gen-id", "--scheme", "ticket")


def test_a_reader_that_stops_early_does_not_use_up_the_counter(shorty):
    with shorty.start("gen-id", "--scheme", "ticket", "-n", str(2**63 - 1),
                      stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"1\n"
    assert process.returncode == 0
    assert generate(shorty, "ticket") == ["1000001"]


def test_a_restarted_server_leaves_a_gap(shorty):
    server = shorty.serve("--range-size", "10")
    reply = server.post("/api/v1/ids", {"scheme": "ticket", "count": 2})
    assert (reply.status, reply.json) == (200, {"ids": ["1", "2"]})
    assert server.stop() == 0
    assert generate(shorty, "ticket") == ["21"]


def test_step_counters_of_separate_databases_interleave(tmp_path):
    for offset in range(3):
        ids = generate(Shorty(tmp_path / str(offset)), "step", "--step", "3", "--offset",
                       str(offset), "-n", "4")
        assert ids == list(map(str, range(offset, 12, 3)))


def test_a_step_counter_remembers_its_step_and_offset(cli):
    assert "is new" in cli.fails(2, "gen-id", "--scheme", "step")
    assert generate(cli, "step", "--step", "10", "--offset", "3") == ["3"]
    assert "has step 10 and offset 3" in cli.fails(
        2, "gen-id", "--scheme", "step", "--step", "10", "--offset", "4")
    assert generate(cli, "step") == ["13"]
    assert generate(cli, "step", "--skip-to", "100", "-n", "2") == ["103", "113"]


def test_sharded_ids_go_to_the_active_tables_by_weight(cli):
    ids = generate(cli, "sharded", "-n", "30000", "--ip", "10.0.0.1", "--databases", "7,42",
                   "--tables", "0:0,1,2,3:2,4:2")
    assert {(len(text), text[12:22]) for text in ids} == {(32, "0167772161")}
    assert len({text[:28] for text in ids}) == 30000
    assert Counter(text[28:30] for text in ids) == pytest.approx(
        {"07": 15000, "42": 15000}, rel=0.1)
    assert Counter(text[30:] for text in ids) == pytest.approx(
        {"01": 5000, "02": 5000, "03": 10000, "04": 10000}, rel=0.1)


def test_a_sharded_id_holds_utc_and_this_hosts_address(shorty):
    before = int(time.time())
    decoded = shorty.json(
        "decode-id", shorty.ok("gen-id", "--scheme", "sharded", env={"TZ": "JST-9"}))
    assert before <= decoded["timestamp"] / 1000 <= time.time()
    own = subprocess.check_output(["hostname", "-I"], text=True).split()
    assert decoded["ip"] in (
        [text for text in own if ipaddress.ip_address(text).version == 4] or ["127.0.0.1"])


def test_a_host_with_only_loopback_issues_sharded_ids(shorty):
    isolated = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot make a network namespace")
    number = subprocess.check_output(
        [*isolated, BINARY, "gen-id", "--scheme", "sharded"], env=shorty.env)
    assert shorty.json("decode-id", "-", stdin=number)["ip"] == "127.0.0.1"


def test_random_ids_are_positive_and_spread_evenly(cli):
    ids = [int(text) for text in generate(cli, "random", "-n", "32000")]
    assert len(set(ids)) == 32000 and min(ids) > 0
    even = dict.fromkeys(range(16), 2000)
    assert Counter(number >> 59 for number in ids) == pytest.approx(even, rel=0.15)
    assert Counter(number % 16 for number in ids) == pytest.approx(even, rel=0.15)
    assert sum(a < b for a, b in zip(ids, ids[1:])) == pytest.approx(16000, rel=0.05)


def test_no_scheme_repeats_across_processes_and_kills(shorty):
    def from_run(scheme):
        options = [f"--{name}={value}" for name, value in SCHEMES[scheme].items()]
        return generate(shorty, scheme, "-n", "1500", *options)

    def from_server(scheme):
        body = {"scheme": scheme, "count": 1500, **SCHEMES[scheme]}
        return server.post("/api/v1/ids", body).json["ids"]

    ids = {scheme: set() for scheme in SCHEMES}
    for _ in range(2):
        server = shorty.serve()
        with ThreadPoolExecutor(12) as pool:
            batches = [(scheme, pool.submit(source, scheme))
                       for scheme in SCHEMES for source in (from_run, from_server) * 3]
        for scheme, batch in batches:
            ids[scheme].update(batch.result())
        server.stop(signal.SIGKILL)
    assert {scheme: len(ids[scheme]) for scheme in ids} == dict.fromkeys(SCHEMES, 2 * 6 * 1500)


def test_bad_options_name_their_cause(cli):
    for args, cause in [
        ("--scheme nanoid", "the schemes are snowflake, uuid4"),
        ("-n 0", "from 1 to"),
        ("--machine 32", "from 0 to 31"),
        ("--name a", "'name' does not apply to the scheme snowflake"),
        ("--scheme uuid7 --machine 1", "'machine' does not apply"),
        ("--scheme ticket --epoch 0", "'epoch' does not apply"),
        ("--scheme ticket --step 2 --offset 1", "'step' does not apply"),
        ("--scheme random --skip-to 5", "'skip-to' does not apply"),
        ("--scheme step --tables 1", "'tables' does not apply"),
        ("--scheme ticket --name=", "1 to 100 bytes"),
        ("--scheme step --step 2", "give both"),
        ("--scheme step --step 2 --offset 2", "from 0 to 1"),
        ("--scheme sharded --ip ::1", "not an IPv4 address"),
        ("--scheme sharded --tables 100", "from 0 to 99"),
        ("--scheme sharded --tables 1,1", "twice"),
        ("--scheme sharded --databases 1:0", "is active"),
        ("--layout discord", "is for --floor"),
    ]:
        assert cause in cli.fails(2, "gen-id", *args.split())


def test_standing_snowflake_settings_do_not_refuse_other_schemes(cli):
    assert cli.ok("gen-id", "--scheme", "ticket", env={"SHORTY_MACHINE": "4"}) == "1"


def test_the_route_checks_its_body_and_caller(shorty):
    admin, member = shorty.token("root", "--admin"), shorty.token("dana")
    server = shorty.serve()
    assert server.post("/api/v1/ids").status == 401
    assert len(server.post("/api/v1/ids", {"count": 10000}, token=member).json["ids"]) == 10000
    for body, cause in [({"count": 10001}, "limit of 10000"), ({"count": 0}, "from 1 to"),
                        ({"sceme": "uuid4"}, "sceme"), ({"ip": "192.0.2.1"}, "does not apply")]:
        reply = server.post("/api/v1/ids", body, token=member)
        assert reply.status == 400 and cause in reply.json["detail"]
    skip = {"scheme": "ticket", "skipTo": "9007199254740993"}
    assert server.post("/api/v1/ids", skip, token=member).status == 403
    assert server.post("/api/v1/ids", skip, token=admin).json == {"ids": [skip["skipTo"]]}
