"""Snowflake IDs across real processes, crashes and wrong clocks."""

import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import shifted_clock

EPOCH = 1288834974657


def time_of(number):
    return (number >> 22) + EPOCH


def machine_of(number):
    return number >> 12 & 31


def now_ms():
    return time.time_ns() // 1_000_000


def generate(shorty, *args, **options):
    return [int(line) for line in shorty.lines("gen-id", *args, **options)]


def served(server, count=1):
    reply = server.post("/api/v1/ids", {"count": count})
    assert reply.status == 200, reply.text
    return [int(text) for text in reply.json["ids"]]


@pytest.fixture
def holder(shorty):
    """Starts a run that has issued IDs and now hangs on its full pipe, lease in hand."""
    processes = []

    def start(*args, **options):
        process = shorty.start("gen-id", "-n", "12000", *args, stdout=subprocess.PIPE, **options)
        processes.append(process)
        process.first = int(process.stdout.readline())
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def all_of(process):
    """Every whole line that a holder gave."""
    return [process.first, *map(int, process.stdout.read().split(b"\n")[:-1])]


def kill(process):
    process.kill()
    assert process.wait() == -signal.SIGKILL
    return all_of(process)


@pytest.mark.parametrize("machine", [[], ["--machine", "7"]], ids=["leased", "same"])
def test_fifty_runs_beside_a_server_are_distinct(shorty, machine):
    server = shorty.serve("--rate-limit", "0", *machine)
    with ThreadPoolExecutor(50) as pool:
        runs = [pool.submit(generate, shorty, "-n", "5000", *machine) for _ in range(50)]
        batches = [served(server, 1000)]
        while len(batches) < 200 and not all(run.done() for run in runs):
            batches.append(served(server, 1000))
    ids = [number for batch in batches + [run.result() for run in runs] for number in batch]
    assert len(set(ids)) == len(ids) == 50 * 5000 + len(batches) * 1000
    assert time_of(max(ids)) <= now_ms()
    machines = set(map(machine_of, ids))
    assert machines == {7} if machine else len(machines) > 1


def test_later_runs_give_larger_ids_with_the_time_of_the_run(cli):
    ids = []
    for args in [["--machine", "31"], [], ["-n", "30000"], ["--datacenter", "9"], []] * 3:
        before = now_ms()
        batch = generate(cli, *args)
        assert before <= time_of(batch[0]) and time_of(batch[-1]) <= now_ms()
        ids += batch
    assert ids == sorted(set(ids))


def test_a_new_server_leases_a_free_machine(shorty):
    first, second = shorty.serve(), shorty.serve()
    machines = [machine_of(served(server)[0]) for server in (first, second)]
    assert sorted(machines) == [0, 1]
    assert machine_of(*generate(shorty)) == 2
    assert first.stop() == 0
    assert machine_of(*generate(shorty)) == machines[0]


def test_runs_share_machines_when_all_are_leased(shorty, holder):
    holders = [holder() for _ in range(32)]
    assert [machine_of(process.first) for process in holders] == list(range(32))
    holders += [holder() for _ in range(8)]
    with ThreadPoolExecutor(len(holders)) as pool:
        ids = [number for batch in pool.map(all_of, holders) for number in batch]
    assert len(set(ids)) == 40 * 12000


def test_a_dead_holders_lease_lapses(shorty, holder):
    assert machine_of(kill(holder())[0]) == 0
    assert machine_of(*generate(shorty)) == 1
    assert machine_of(*generate(shorty, env=shifted_clock("+31"))) == 0


@pytest.mark.parametrize("machine", [[], ["--machine", "7"]], ids=["leased", "same"])
def test_a_small_step_back_after_kill_is_waited_out(shorty, holder, machine):
    before = kill(holder(*machine))
    after = generate(shorty, "-n", "20000", *machine, env=shifted_clock("-1"))
    assert time_of(after[-1]) <= now_ms() - 1000
    assert after[0] > before[0]
    assert not set(before) & set(after)


def test_a_large_step_back_after_kill_stops_ids_but_not_redirects(shorty):
    key = shorty.create("https://example.com/still")
    killed = shorty.serve()
    before = served(killed, 10000)
    killed.stop(signal.SIGKILL)

    behind = shifted_clock("-90m")
    assert re.search(r"clock is 1h \d+m behind", shorty.fails(5, "gen-id", env=behind))
    server = shorty.serve(env=behind)
    for reply in (server.post("/api/v1/ids"),
                  server.post("/create", {"longURL": "https://example.com/"})):
        assert (reply.status, reply.json["code"]) == (503, "unavailable")
        assert "behind" in reply.json["detail"]
    assert server.get(f"/{key}").location == "https://example.com/still"
    assert generate(shorty)[0] > before[-1]


def test_a_running_server_follows_its_clock(shorty, tmp_path):
    def set_clock(offset):
        (tmp_path / "next").write_text(offset)
        (tmp_path / "next").replace(tmp_path / "clock")

    key = shorty.create()
    set_clock("+0")
    env = shifted_clock("")
    del env["FAKETIME"]
    server = shorty.serve(
        env={**env, "FAKETIME_TIMESTAMP_FILE": str(tmp_path / "clock"), "FAKETIME_NO_CACHE": "1"})
    ids = served(server, 100)

    set_clock("-2")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(served, server, 100)
        redirects = 0
        while redirects < 20 and not waiting.done():
            assert server.get(f"/{key}").status == 302
            redirects += 1
    assert redirects > 1
    ids += waiting.result()

    set_clock("-1h")
    assert server.post("/api/v1/ids").status == 503
    assert server.get(f"/{key}").status == 302
    set_clock("+0")
    ids += served(server, 100)
    assert ids == sorted(set(ids))


def test_accept_clock_recovers_from_a_run_years_ahead(shorty):
    # The second clock starts at the same instant as the first, as the real one will some day.
    ahead = shifted_clock("@2060-01-01 00:00:00")
    past = generate(shorty, "--machine", "0")
    future = generate(shorty, "--machine", "0", "-n", "400000", env=ahead)
    assert "run 'shorty accept-clock'" in shorty.fails(5, "gen-id")
    assert "accept-clock" in shorty.fails(5, "create", "https://example.com/")

    assert shorty.json("accept-clock")["aheadMs"] > time_of(future[0]) - now_ms() - 1
    assert past[0] < generate(shorty, "--machine", "0")[0] < future[0]
    shorty.create()
    assert shorty.json("accept-clock") == {"aheadMs": 0}
    assert set(future).isdisjoint(generate(shorty, "--machine", "0", "-n", "100000", env=ahead))


def test_accept_clock_creates_no_database(shorty):
    assert "nothing changed" in shorty.run("accept-clock").stderr
    assert not shorty.db.exists()


def test_an_epoch_is_milliseconds_or_a_date(cli):
    before = now_ms()
    number = cli.ok("gen-id", "--epoch", "2020-01-01", "--datacenter", "3", "--machine", "30")
    decoded = cli.json("decode-id", "-", "--epoch", "1577836800000", stdin=number)
    assert before <= decoded["timestamp"] == (int(number) >> 22) + 1577836800000 <= now_ms()
    assert (decoded["datacenter"], decoded["machine"]) == (3, 30)


def test_a_time_outside_the_epoch_is_refused(cli):
    assert "before the epoch" in cli.fails(2, "gen-id", "--epoch", "2999-01-01")
    assert "41 bits" in cli.fails(2, "gen-id", "--epoch", "1950-01-01")
    assert "'soon'" in cli.fails(2, "gen-id", "--epoch", "soon")


@pytest.mark.parametrize("year, cause", [(2009, "before the epoch"), (2081, "41 bits")])
def test_an_impossible_clock_is_refused_and_not_recorded(shorty, year, cause):
    assert cause in shorty.fails(5, "gen-id", env=shifted_clock(f"@{year}-01-01 00:00:00"))
    assert time_of(*generate(shorty)) <= now_ms()
