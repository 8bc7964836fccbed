"""The server under hostile clients, overload, crashes and a full disk."""

import http.client
import itertools
import os
import resource
import select
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest

from harness import fill_disk, query, read_to_end, wait_for

URL = "https://example.com/"
BODY = b'{"longURL":"https://example.com/"}'
CREATE = (b"POST /create HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
          b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY))


@pytest.fixture
def crowd():
    """Opens connections that stay until the test ends."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 16384), hard))
    with ExitStack() as stack:
        def connect(server, count, data=b""):
            connections = []
            for _ in range(count):
                connections.append(stack.enter_context(server.connect()))
                with suppress(ConnectionError):
                    connections[-1].sendall(data)
            return connections
        yield connect


def answered(connections):
    poll = select.poll()
    for connection in connections:
        poll.register(connection, select.POLLIN)
    ready = {descriptor for descriptor, _ in poll.poll(0)}
    return [connection for connection in connections if connection.fileno() in ready]


@contextmanager
def write_lock(database):
    with closing(sqlite3.connect(database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def test_a_taken_port_is_an_error(shorty, server):
    assert "in use" in shorty.fails(5, "serve", "--listen", f"127.0.0.1:{server.port}")


def test_idle_and_trickling_clients_do_not_hold_up_others(shorty, server, crowd):
    key = shorty.create(URL)
    ping = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    idle = crowd(server, 5000, ping)
    crowd(server, 100, b"GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n" * 300)
    crowd(server, 200, CREATE[:30])
    bodies = crowd(server, 200, CREATE[:-1])
    assert server.get(f"/{key}").location == URL
    assert server.post("/create", BODY).status == server.get("/api/v1/links").status == 200
    # The answers came while the crowd was still there, not after it had timed out.
    assert answered(bodies) == []
    assert idle[0].recv(1000).endswith(b"ok\n")
    idle[0].sendall(ping)
    assert idle[0].recv(1000).endswith(b"ok\n")


def test_large_unfinished_bodies_share_a_bounded_budget(server, crowd):
    head = b"POST /create HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"
    senders = crowd(server, 60, head + b" " * 900_000)
    refused = wait_for(lambda: answered(senders), "a refusal")[0].recv(1000)
    assert refused.startswith(b"HTTP/1.1 503") and b"Retry-After" in refused
    assert server.post("/create", BODY).status == 200
    for sender in senders:
        sender.close()
    wait_for(lambda: server.post("/create", BODY + b" " * 900_000).status == 200, "the budget")


def test_few_descriptors_leave_room_for_the_database(shorty, crowd):
    key = shorty.create(URL)
    server = shorty.serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))
    idle = crowd(server, 300)
    assert server.get(f"/{key}").location == URL
    assert server.post("/create", BODY).status == server.get("/api/v1/links").status == 200
    assert len(answered(idle)) >= 300 - 64


def test_out_of_descriptors_it_sheds_and_does_not_spin(shorty, crowd):
    def cpu_ticks():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

    server = shorty.serve()
    pid = server.process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    in_use = len(os.listdir(f"/proc/{pid}/fd"))
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (in_use + 20, limits[1]))
    idle = crowd(server, 100)
    assert server.get("/healthz").status == 200
    assert len(answered(idle)) >= 70

    # With nothing to shed, a waiting client gets no answer for now, and costs no processor time.
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    (waiting,) = crowd(server, 1, CREATE)
    before = cpu_ticks()
    poll = select.poll()
    poll.register(waiting, select.POLLIN)
    assert poll.poll(1000) == []
    assert cpu_ticks() - before < os.sysconf("SC_CLK_TCK") / 4
    resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
    assert read_to_end(waiting).startswith(b"HTTP/1.1 200")


def test_overload_is_refused_while_redirects_and_reads_go_on(shorty, server, crowd):
    key = shorty.create(URL)
    with write_lock(shorty.db):
        writers = crowd(server, 700, CREATE)
        refused = read_to_end(wait_for(lambda: answered(writers), "a refusal")[0])
        assert refused.startswith(b"HTTP/1.1 503") and b"Retry-After: 1" in refused
        assert b"overloaded" in refused
        assert server.get(f"/{key}").location == URL
        assert server.get("/nope").status == 404
        assert server.get("/api/v1/links").status == 200
    created = sum(read_to_end(writer).startswith(b"HTTP/1.1 200") for writer in writers)
    assert len(shorty.lines("list")) == 1 + created > 1


def test_creates_behind_a_stuck_writer_give_up_together(shorty, server, crowd):
    with write_lock(shorty.db):
        # Were each to wait its own ten seconds in turn, this would take over three minutes.
        writers = crowd(server, 20, CREATE)
        wait_for(lambda: len(answered(writers)) == 20, "every refusal")
    assert all(b"busy for over 10s" in read_to_end(writer) for writer in writers)
    assert server.post("/create", BODY).status == 200


def test_sigterm_finishes_requests_in_flight_and_drops_idle_connections(shorty, server, crowd):
    idle = crowd(server, 100)
    (unfinished,) = crowd(server, 1, CREATE[:-1])
    crowd(server, 1, CREATE[:30])
    assert server.get("/healthz").status == 200
    server.process.send_signal(signal.SIGTERM)
    assert read_to_end(idle[0]) == b""
    unfinished.sendall(CREATE[-1:])
    assert read_to_end(unfinished).startswith(b"HTTP/1.1 200")
    assert server.process.wait(timeout=8) == 0  # Before the stalled head's own limit.
    assert len(shorty.lines("list")) == 1


def test_sigterm_does_not_wait_for_a_locked_database(shorty, server, crowd):
    with write_lock(shorty.db):
        (writer,) = crowd(server, 1, CREATE)
        assert server.get("/healthz").status == 200
        assert server.stop() == 0
    assert not read_to_end(writer).startswith(b"HTTP/1.1 200")
    assert shorty.ok("list") == ""


def test_every_acknowledged_link_survives_kill_9(shorty):
    acknowledged = {}
    numbers = itertools.count()

    def create_until_killed(server):
        with suppress(OSError, http.client.HTTPException):
            for _ in range(5000):
                link = server.post("/create", {"longURL": f"{URL}{next(numbers)}"}).json
                assert acknowledged.setdefault(link["key"], link) is link

    for round_number in range(1, 6):
        server = shorty.serve()
        with ThreadPoolExecutor(8) as pool:
            writers = [pool.submit(create_until_killed, server) for _ in range(8)]
            wait_for(lambda: len(acknowledged) > 150 * round_number, "some links")
            server.stop(signal.SIGKILL)
        assert [writer.result() for writer in writers] == [None] * 8
    assert shorty.lines("resolve", "-", stdin="\n".join(acknowledged)) == [
        link["longURL"] for link in acknowledged.values()]
    assert len({link["id"] for link in acknowledged.values()}) == len(acknowledged)
    assert query(shorty.db, "PRAGMA integrity_check") == [("ok",)]
    assert query(shorty.db, "PRAGMA foreign_key_check") == []


def test_a_full_disk_stops_creates_only_and_only_while_it_lasts(small_disk, shorty):
    shorty.env["SHORTY_DB"] = str(small_disk / "shorty.db")
    key = shorty.create(URL)
    server = shorty.serve()
    filler = fill_disk(small_disk)
    refusal = server.post("/create", BODY)
    assert refusal.status == 503 and "the disk is full" in refusal.json["detail"]
    assert server.get(f"/{key}").location == URL
    wait_for(lambda: "cannot write visit counts" in server.log(), "a failed write of the counts")
    filler.unlink()
    assert server.post("/create", BODY).status == 200
    wait_for(lambda: shorty.json("show", key)["visits"] == 1, "the visit that was held back")


def test_the_log_of_writes_stays_bounded_under_steady_reads(shorty, server):
    done = threading.Event()

    def read_steadily():
        for _ in range(100_000):
            if done.is_set():
                return
            assert server.get("/api/v1/links?search=absent").status == 200

    largest = 0
    with ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(read_steadily) for _ in range(3)]
        try:
            key = server.post("/create", BODY).json["key"]
            for number in range(1500):
                tags = [f"{number}-{tag}" * 8 for tag in range(32)]
                server.request("PATCH", f"/api/v1/links/{key}",
                               {"longURL": URL + str(number % 10) * 32_000, "tags": tags})
                largest = max(largest, Path(f"{shorty.db}-wal").stat().st_size)
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [None] * 3
    assert 10e6 < largest < 70e6  # Over 100 MB were written.
