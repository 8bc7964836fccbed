"""HTTP framing and limits, over raw sockets."""

import json
import re
import select
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from harness import BROWSER, freeze, read_to_end

URL = "https://example.com/"
BODY = b'{"longURL":"https://example.com/"}'
POST = b"POST /create HTTP/1.1\r\nHost: localhost\r\n"
LAST = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: Close\r\n\r\n"


def statuses(replies):
    return [int(status) for status in re.findall(rb"^HTTP/1\.1 (\d{3}) ", replies, re.M)]


def sized(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def test_pipelined_requests_are_answered_in_order(shorty, server):
    get = b"GET /%s HTTP/1.1\r\nHost: localhost\r\n\r\n"
    create = POST + sized(b'{"longURL":"example.com","alias":"new"}')
    replies = server.raw(get % b"new" + create + b"\r\n" + get % b"new" * 200 + create + LAST)
    assert statuses(replies) == [404, 200] + [302] * 200 + [409, 200]


def test_a_request_may_arrive_a_byte_at_a_time(server):
    with server.connect() as connection:
        for byte in POST + sized(BODY) + LAST:
            connection.sendall(bytes([byte]))
        assert statuses(read_to_end(connection)) == [200, 200]


def test_a_connection_is_not_overdue_because_the_server_stood_still(server):
    freeze(server.process)
    time.sleep(10.5)  # Longer than a head may take.
    with server.connect() as early:
        server.process.send_signal(signal.SIGCONT)
        assert not select.select([early], [], [], 1)[0], "it was closed"
        early.sendall(LAST)
        assert statuses(read_to_end(early)) == [200]


def test_http_1_0_closes_unless_asked_not_to(shorty, server):
    line = b"GET /%s HTTP/1.0\r\n" % shorty.create(URL).encode()
    assert statuses(server.raw(line + b"\r\n")) == [302]
    replies = server.raw(line + b"Connection: Keep-Alive\r\n\r\n" + line + b"\r\n")
    assert re.findall(rb"Connection: (\S+)", replies) == [b"keep-alive", b"close"]


def test_head_has_the_length_of_a_body_but_no_body(server):
    replies = server.raw(b"HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n" + LAST)
    assert replies.count(b"Content-Length: 3\r\n") == 2 and replies.count(b"ok\n") == 1


def test_chunked_bodies_with_extensions_and_trailers(server):
    chunks = b"a ; x=y\r\n%s\r\n%X\r\n%s\r\n0\r\nTrailer: 1\r\nOrigin: null\r\n\r\n" % (
        BODY[:10], len(BODY) - 10, BODY[10:])
    replies = server.raw(POST + b"Transfer-Encoding: Chunked\r\n\r\n" + chunks + LAST)
    assert statuses(replies) == [200, 200] and URL.encode() in replies


def test_expect_continue(server):
    with server.connect() as connection:
        connection.sendall(POST + b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(BODY))
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(BODY + LAST)
        assert statuses(read_to_end(connection)) == [200, 200]
    refused = server.raw(POST + b"Expect: 100-continue\r\nContent-Length: 2000000\r\n\r\n")
    assert statuses(refused) == [413]


def test_a_post_without_a_body_leaves_the_next_request_alone(server):
    replies = server.raw(b"POST /api/v1/ids HTTP/1.1\r\nHost: localhost\r\n\r\n" + LAST)
    assert statuses(replies) == [200, 200]


def test_the_body_is_json_whatever_its_type_and_may_fill_the_limit(server):
    body = BODY + b" " * (2**20 - len(BODY))
    for kind in ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"]:
        assert server.post("/create", body, headers={"Content-Type": kind}).status == 200


def test_ambiguous_framing_is_a_400_and_a_close(server):
    chunked = POST + b"Transfer-Encoding: chunked\r\n\r\n"
    for request in [
        POST + b"Content-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        POST + b"Content-Length: 2\r\nContent-Length: 3\r\n\r\n{} ",
        POST + b"Content-Length: +2\r\n\r\n{}",
        POST + b"Content-Length: 2, 2\r\n\r\n{}",
        POST + b"Content-Length : 2\r\n\r\n{}",
        POST + b"Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n",
        POST + b"X: a\r\n folded\r\n\r\n",
        POST + b"X: a\nContent-Length: 2\r\n\r\n{}",
        POST + b"X: a\rContent-Length: 2\r\n\r\n{}",
        POST + b"X: a\0\r\n\r\n",
        POST + b"Host: other.example\r\n\r\n",
        POST + b"Content-Length: 2\r\nContent-Length: 2\r\n\r\n{}",
        POST + b"Transfer-Encoding: chunked\r\nContent-Length: 2\r\n\r\n0\r\n\r\n",
        chunked + b'2;a="\r\n"\r\n{}\r\n0\r\n\r\n',
        b"GET * HTTP/1.1\r\nHost: x\r\n\r\n",
        chunked + b"0x2\r\n{}\r\n0\r\n\r\n",
        chunked + b"1\r\n{}\r\n0\r\n\r\n",
        chunked + b"2\n{}\n0\n\n",
        b"POST /create HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\n\r\n",
        b"GET /a b HTTP/1.1\r\nHost: x\r\n\r\n",
        b"GET healthz HTTP/1.1\r\nHost: x\r\n\r\n",
        b"PRI * HTTP/2.0\r\n\r\n",
        b"\x16\x03\x01\x02\x00",
    ]:
        reply = server.raw(request + LAST)
        assert statuses(reply) == [400], request
        assert json.loads(reply.partition(b"\r\n\r\n")[2])["code"] == "invalid"


def test_an_unknown_transfer_coding_is_not_implemented(server):
    for codings in [b"gzip, chunked", b"made-up"]:
        reply = server.raw(POST + b"Transfer-Encoding: %s\r\n\r\n0\r\n\r\n" % codings + LAST)
        assert statuses(reply) == [501] and b"Not Implemented\r\n" in reply


def test_host_is_a_name_and_a_port(server):
    for host in ["a b/c", "a/b", "a:b", "a:1:2", "[::1", "[::1]x", "<a>", "a?b"]:
        assert server.get("/healthz", headers={"Host": host}).status == 400, host
    for host in ["", "a", "a_b.example.:8080", "a:", "[::1]", "[fe80::1%25eth0]:80", "192.0.2.1"]:
        assert server.get("/healthz", headers={"Host": host}).status == 200, host


def test_options_may_ask_about_the_whole_server(server):
    replies = server.raw(b"OPTIONS * HTTP/1.1\r\nHost: x\r\n\r\n" + LAST)
    assert statuses(replies) == [200, 200] and b"\r\nAllow: GET, " in replies


def test_a_refused_head_request_gets_no_body(server):
    for rest, status in [(b"/ HTTP/1.1\r\n\r\n", 400), (b"/ HTTP/9.9\r\n\r\n", 400),
                         (b"/" + b"a" * 40_000, 414), (b"/ HTTP/1.1\r\nX: " + b"a" * 40_000, 431),
                         (b"/ HTTP/1.1\r\nHost: x\r\nContent-Length: 2000000\r\n\r\n", 413),
                         (b"/" + b"a" * 8177 + b" HTTP/1.0\r\n\r\n", 404)]:
        reply = server.raw(b"HEAD " + rest)
        assert statuses(reply) == [status] and reply.partition(b"\r\n\r\n")[2] == b"", status


def test_one_cookie_may_fill_the_head(shorty, server):
    key = shorty.create(URL)
    for size in [9000, 32_000]:
        headers = {"Cookie": "a=" + "b" * size}
        assert server.get(f"/{key}", headers=headers).location == URL
        assert server.get(f"/api/v1/links/{key}", headers=headers).status == 200


def test_a_browser_over_a_limit_gets_a_page(server):
    for path, cookie, status in [("/a", "b" * 40_000, 431), ("/a?" + "b" * 9000, "b", 414)]:
        page = server.get(path, headers={**BROWSER, "Cookie": cookie})
        assert (page.status, page.headers.get_content_type()) == (status, "text/html")
        assert "over the limit" in page.text


def test_httplib_changes_nothing_that_was_sent(server):
    def create(key):
        return server.post("/create", BODY, headers={"Idempotency-Key": key}).json["key"]

    assert create("%41") == create("%41") != create("A")
    key = server.post("/create", {"longURL": URL + "a?b"}).json["key"]
    listed = server.get("/api/v1/links?search=a?b", headers={
        "Range": "bytes=x", "Accept-Encoding": "gzip, br", "Accept": ";;q=9",
        "Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="})
    assert listed.status == 200 and [link["key"] for link in listed.json["links"]] == [key]
    assert server.get("/healthz", headers={"Range": "bytes=0-0"}).text == "ok\n"
    replies = server.raw(b"PROPFIND /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
                         b"GET /caf\xc3\xa9 HTTP/1.1\r\nHost: x\r\nX: \xff\r\n\r\n" + LAST)
    assert statuses(replies) == [405, 404, 200]


def test_what_has_no_end_is_refused_at_its_limit(server):
    chunked = POST + b"Transfer-Encoding: chunked\r\n\r\n"
    for request, status, limit in [
        (b"GET /" + b"a" * 100_000, 414, b"8 KiB"),
        (POST + b"X: " + b"a" * 100_000, 431, b"32 KiB"),
        (POST + (b"X: " + b"a" * 4000 + b"\r\n") * 20, 431, b"32 KiB"),
        (POST + b"X: a\r\n" * 100, 431, b"100 headers"),
        (POST + b"Content-Length: 1048577\r\n\r\n" + b"a" * 500_000, 413, b"1 MiB"),
        (POST + b"Content-Length: 99999999999999999999999\r\n\r\n", 413, b"1 MiB"),
        (chunked + (b"1000\r\n" + b"a" * 4096 + b"\r\n") * 300, 413, b"1 MiB"),
        (chunked + b"1" * 100_000, 413, b"8 KiB"),
        (chunked + b"0\r\n" + b"X: a\r\n" * 20_000, 413, b"32 KiB"),
    ]:
        reply = server.raw(request)
        assert statuses(reply) == [status] and limit in reply, request[:80]
    assert "32 levels" in server.post("/create", "[" * 100_000).json["detail"]
    assert statuses(server.raw(POST + b"X: a\r\n" * 98 + sized(BODY) + LAST)) == [200, 200]


def test_an_unfinished_head_or_body_is_cut_off(server):
    with ThreadPoolExecutor(3) as pool:
        silent, head, body = pool.map(server.raw, [b"", POST, POST + sized(BODY)[:-1]])
    assert silent == b""
    assert statuses(head) == [408] and b"10 s" in head
    assert statuses(body) == [408] and b"30 s" in body


def test_a_multipart_form_is_read_only_while_its_part_heads_are_modest(shorty, server):
    shorty.create(URL, "--alias", "p", "--password-stdin", stdin="x")

    def status(*names):
        parts = "".join(f'--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\nx\r\n'
                        for name in names)
        return server.post("/p", parts + "--b--\r\n",
                           headers={"Content-Type": "multipart/form-data; boundary=b"}).status

    assert status("other", "password") == 303
    assert status("a" * 201, "password") == status(*["password"] * 33) == 400


def test_multipart_forms_are_read_in_each_spelling(shorty, server):
    password = "--B name=x"
    shorty.create(URL, "--alias", "p", "--password-stdin", stdin=password)
    usual_type = "multipart/form-data; boundary=B"
    usual_head = 'Content-Disposition: form-data; name="password"'

    def status(kind=usual_type, head=usual_head, before="", end="--B--\r\n"):
        body = f"{before}--B\r\n{head}\r\n\r\n{password}\r\n{end}"
        return server.post("/p", body, headers={"Content-Type": kind}).status

    for kind in [usual_type + "; charset=UTF-8", 'Multipart/Form-Data; charset=x; Boundary="B"']:
        assert status(kind) == 303, kind
    for head in ["Content-Type: text/plain\r\nContent-Disposition: form-data; name=password",
                 'content-disposition:form-data; filename="a; name=b"; name="password"',
                 usual_head + "\r\nContent-Length: 10\r\nContent-Transfer-Encoding: 8bit"]:
        assert status(head=head) == 303, head
    assert status(before="a preamble\r\n") == status(end="--B--") == 303
    assert status(end="") == status("multipart/form-data") == status(usual_type + "X") == 400
