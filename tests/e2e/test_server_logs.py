"""Logs on pipes that nobody reads, and on disks that are full."""

import fcntl
import json
import os
import re
import signal
import subprocess
from contextlib import suppress

import pytest

from harness import PATIENCE_S, fill_disk, free_port, request, wait_for

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nUser-Agent: " + b"a" * 500 + b"\r\n"


def dropped(port, log):
    metrics = request(port, "GET", "/metrics").text
    return int(re.search(rf'shorty_log_lines_dropped_total{{log="{log}"}} (\d+)', metrics)[1])


def ask_health(server, times):
    for _ in range(times // 50):
        replies = server.raw((HEALTH + b"\r\n") * 49 + HEALTH + b"Connection: close\r\n\r\n")
        assert replies.count(b"200 OK") == 50


def whole_lines(data):
    assert data.endswith(b"\n")
    return [json.loads(line) for line in data.splitlines()]


@pytest.fixture
def pipe():
    """Its two ends, as files."""
    ends = os.pipe()
    with open(ends[0], "rb", buffering=0) as reader, open(ends[1], "wb", buffering=0) as writer:
        yield reader, writer


@pytest.fixture
def serve_with_log(shorty):
    """Starts a server whose log cannot tell its port."""
    processes = []

    def start(log, *args):
        port = free_port()
        processes.append(shorty.start("serve", "--listen", str(port), *args, stderr=log))

        def answers():
            with suppress(ConnectionRefusedError):
                return request(port, "GET", "/healthz")

        wait_for(answers, "the server to answer")
        return processes[-1], port

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_full_log_pipe_stops_neither_serving_nor_stopping(serve_with_log, pipe):
    _, writer = pipe
    writer.write(b"\n" * fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096))
    process, port = serve_with_log(writer)
    process.send_signal(signal.SIGHUP)
    assert request(port, "POST", "/create", {"longURL": "https://example.com/"}).status == 200
    process.terminate()
    assert process.wait(timeout=10) == 0


def test_lines_for_a_closed_log_pipe_are_counted(serve_with_log, pipe):
    reader, writer = pipe
    reader.close()
    process, port = serve_with_log(writer)
    wait_for(lambda: dropped(port, "server") > 0, "the count")
    assert dropped(port, "access") == 0


def test_a_dash_is_standard_output_and_every_line_is_there_at_the_stop(shorty, tmp_path):
    with (tmp_path / "out").open("wb") as out:
        server = shorty.serve("--access-log", "-", stdout=out)
    ask_health(server, 500)
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "reloaded" in server.log(), "the reload")
    server.raw(b"GET /%s HTTP/1.0\r\nUser-Agent: %s\r\n\r\n" % (b"\xff" * 600, b"\xff" * 600))
    assert server.stop() == 0
    assert len(whole_lines((tmp_path / "out").read_bytes())) == 501
    assert server.log().endswith("stopping\n")
    assert not (shorty.home / "-").exists()


def test_an_unread_access_log_drops_whole_lines_and_says_so(shorty, pipe):
    reader, writer = pipe
    server = shorty.serve("--access-log", "/dev/stdout", stdout=writer)
    writer.close()
    wait_for(lambda: ask_health(server, 1000) or dropped(server.port, "access"), "a dropped line")
    wait_for(lambda: "cannot write the access log" in server.log(), "the warning")
    assert server.stop() == 0
    assert server.log().count("cannot write the access log") == 1
    assert whole_lines(reader.readall())[0]["path"] == "/healthz"


def test_a_fifo_may_get_its_reader_late(shorty):
    os.mkfifo(shorty.home / "fifo")
    server = shorty.serve("--access-log", "fifo")
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: "reloaded" in server.log(), "the reload")
    ask_health(server, 500)
    lines = subprocess.check_output(["head", "-n", "500", shorty.home / "fifo"], timeout=PATIENCE_S)
    assert len(whole_lines(lines)) == 500
    assert dropped(server.port, "access") == 0


def test_a_full_disk_tears_no_line_and_each_outage_is_logged(shorty, small_disk):
    log = small_disk / "access.log"
    server = shorty.serve("--access-log", log)
    assert server.get("/first").status == 404
    wait_for(log.read_bytes, "the first line")
    for outage in (1, 2):
        filler = fill_disk(small_disk)
        ask_health(server, 50)
        wait_for(lambda: server.log().count("access log: No space") >= outage, "the warning")
        filler.unlink()
        wait_for(lambda: server.get(f"/back{outage}") and f"/back{outage}" in log.read_text(),
                 "the log to recover")
    assert dropped(server.port, "access") > 0
    fill_disk(small_disk)
    ask_health(server, 50)
    assert server.stop() == 0
    assert whole_lines(log.read_bytes())[0]["path"] == "/first"


def test_a_full_disk_tears_no_line_of_the_servers_own_log(serve_with_log, small_disk):
    path = small_disk / "server.log"
    with path.open("wb", buffering=0) as log:
        log.write(b'"' + b"x" * 4080 + b'"\n')
        filler = fill_disk(small_disk)
        process, port = serve_with_log(log, "--log-format", "json")
    wait_for(lambda: dropped(port, "server") > 0, "the count")
    filler.unlink()
    process.terminate()
    assert process.wait(timeout=10) == 0
    assert whole_lines(path.read_bytes())[-1]["message"] == "stopping"


def test_a_second_outage_of_a_background_job_is_logged_again(shorty, small_disk):
    shorty.env["SHORTY_DB"] = str(small_disk / "links.db")
    key = shorty.create()
    server = shorty.serve()
    for outage in (1, 2):
        filler = fill_disk(small_disk)
        assert server.get(f"/{key}").status == 302
        wait_for(lambda: server.log().count("cannot write visit counts") == outage, "the warning")
        filler.unlink()
        wait_for(lambda: shorty.json("show", key)["visits"] == outage, "the counts")


def test_a_short_command_waits_for_its_logs_reader(shorty, pipe):
    reader, writer = pipe
    writer.write(b"\n" * fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096))
    with shorty.start("create", "https://example.com/", stdout=subprocess.DEVNULL,
                      stderr=writer) as process:
        writer.close()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        assert b"created the database" in reader.readall()
