"""A cheap HTTP client that never waits for one reply to send the next request.

It shares the cores with what it measures, so it reads no more of HTTP than shorty and HAProxy
speak. It repeats no request and follows no redirect.
"""

import re
import resource
import selectors
import socket
import time
from collections import deque

from history import NO_REPLY

MAX_CONNECTIONS = 1500
LENGTH = re.compile(rb"\r\n[cC]ontent-[lL]ength: (\d+)")
LOCATION = re.compile(rb"\r\n[lL]ocation: ([^\r]*)")


class Connection:
    __slots__ = ("socket", "received", "on_reply", "sent")


class Client:
    def __init__(self, port):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * MAX_CONNECTIONS), most))
        self._room = min(MAX_CONNECTIONS, most // 2)
        self._port = port
        self._selector = selectors.DefaultSelector()
        self._idle = []
        self._busy = set()
        self._waiting = deque()

    def send(self, request, on_reply):
        """Later calls on_reply(status, the Location or else the body, time sent, time done)."""
        if self._idle:
            connection = self._idle.pop()
        elif len(self._busy) < self._room:
            connection = self._connect()
        else:
            self._waiting.append((request, on_reply))
            return
        connection.received, connection.on_reply, connection.sent = b"", on_reply, time.monotonic()
        self._busy.add(connection)
        try:
            connection.socket.sendall(request)
        except ConnectionError:
            self._close(connection)

    def poll(self, timeout_s):
        for key, _ in self._selector.select(timeout_s):
            self._read(key.data)
        while self._waiting and len(self._busy) < self._room:
            self.send(*self._waiting.popleft())

    def finish(self, patience_s=60):
        """Waits for the replies that are still owed."""
        deadline = time.monotonic() + patience_s
        while self._busy and time.monotonic() < deadline:
            self.poll(0.1)
        for connection in [*self._busy, *self._idle]:
            self._close(connection)
        while self._waiting:
            self._waiting.popleft()[1](NO_REPLY, b"", deadline, deadline)

    def _connect(self):
        connection = Connection()
        connection.socket = socket.socket()
        connection.socket.connect(("127.0.0.1", self._port))
        self._selector.register(connection.socket, selectors.EVENT_READ, connection)
        return connection

    def _close(self, connection):
        self._selector.unregister(connection.socket)
        connection.socket.close()
        if connection in self._busy:
            self._busy.remove(connection)
            connection.on_reply(NO_REPLY, b"", connection.sent, time.monotonic())
        elif connection in self._idle:
            self._idle.remove(connection)

    def _read(self, connection):
        if connection.socket.fileno() < 0:
            return
        try:
            chunk = connection.socket.recv(65536)
        except ConnectionError:
            chunk = b""
        if not chunk or connection not in self._busy:
            self._close(connection)
            return
        connection.received += chunk
        head, complete, body = connection.received.partition(b"\r\n\r\n")
        length = LENGTH.search(head)
        if not complete or (length and len(body) < int(length[1])):
            return
        self._busy.remove(connection)
        if b"onnection: close" in head:
            self._close(connection)
        else:
            self._idle.append(connection)
        status = int(head[9:12])
        location = status == 302 and LOCATION.search(head)
        connection.on_reply(status, location[1] if location else body, connection.sent,
                            time.monotonic())
