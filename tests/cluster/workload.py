"""The requests of the load, each recorded as a Call."""

import itertools
import json
import random
import sys

from history import SUCCESS, Call, target

BROWSER = (b" HTTP/1.1\r\nHost: localhost\r\n"
           b"User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0\r\n"
           b"Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8\r\n"
           b"Accept-Language: en-US,en;q=0.5\r\nAccept-Encoding: gzip, deflate, br\r\n"
           b"Referer: https://news.example/item?id=1\r\n\r\n")
CHANGING_LINKS = 40
SCHEMES = ("snowflake", "random", "ticket")


def visit_each(client, keys, connections, head=BROWSER):
    """Keeps so many visits under way, and requires each to redirect."""
    statuses = []
    for sent, key in enumerate(keys):
        while sent - len(statuses) >= connections:
            client.poll(1)
        client.send(b"GET /" + key.encode() + head, lambda status, *_: statuses.append(status))
    client.finish()
    assert set(statuses) == {302}, f"visits were answered with {set(statuses)}"


class Workload:
    """Each request's method takes the time at which it was due."""

    def __init__(self, client, token, numbers, popular=(), on_success=lambda kind: None):
        self.history = []
        self._client = client
        self._token = token
        self._on_success = on_success
        self._numbers = numbers
        self._schemes = itertools.cycle(SCHEMES)
        self._popular = list(popular)
        self._new = []
        self._changing = []
        self._free_to_change = []
        self._deleted = []

    def visit(self, due, key=None):
        def on_reply(status, location, sent, done):
            given = sys.intern(location.decode()) if status == 302 else None
            self._record("visit", key, given, (), status, due, sent, done)

        key = key or self._pick()
        self._client.send(b"GET /" + key.encode() + BROWSER, on_reply)

    def create(self, due, alias=None):
        def on_reply(status, body, sent, done):
            link = json.loads(body) if status == 200 else {}
            key = link.get("key", alias)
            self._record("create", key, fields["longURL"], (link["id"],) if link else (),
                         status, due, sent, done)
            if link:
                self.visit(done, key)
                if len(self._changing) < CHANGING_LINKS:
                    self._changing.append(key)
                    self._free_to_change.append(key)
                elif not alias:
                    self._new.append(key)

        number = next(self._numbers)
        if not alias and number % 10 == 0:
            alias = f"alias-{number}"
        fields = {"longURL": target(number), **({"alias": alias} if alias else {})}
        self._call("POST /create", fields, on_reply,
                   f"Idempotency-Key: create-{number}\r\n" if number % 4 == 0 else "")
        if alias:
            # Its key is known beforehand, so it can be visited while its fate is open.
            self._new.append(alias)
            self.visit(due, alias)

    def change(self, due):
        """Edits or deletes a link that has no other change under way."""
        if not self._free_to_change:
            return
        key = self._free_to_change.pop(0)
        if random.random() < 0.8:
            self.edit(due, key, then=lambda: self._free_to_change.append(key))
            return
        self._changing.remove(key)
        self._deleted.append(key)
        self._call(f"DELETE /api/v1/links/{key}", None, lambda status, _, sent, done: self._record(
            "delete", key, None, (), status, due, sent, done))

    def edit(self, due, key, then=lambda: None):
        def on_reply(status, _, sent, done):
            self._record("edit", key, new_target, (), status, due, sent, done)
            then()

        new_target = target(next(self._numbers))
        self._call(f"PATCH /api/v1/links/{key}", {"longURL": new_target}, on_reply)

    def issue_ids(self, due, scheme=None):
        def on_reply(status, body, sent, done):
            ids = tuple(json.loads(body)["ids"]) if status == 200 else ()
            self._record("ids", scheme, None, ids, status, due, sent, done)

        scheme = scheme or next(self._schemes)
        self._call("POST /api/v1/ids", {"scheme": scheme, "count": 20}, on_reply)

    def _pick(self):
        draw = random.random()
        if draw < 0.9:
            keys = self._popular
        elif draw < 0.93:
            keys = self._new
        elif draw < 0.95:
            keys = self._new[-20:]
        elif draw < 0.99:
            keys = self._changing
        else:
            keys = self._deleted
        keys = keys or self._popular
        return keys[int(random.random() * len(keys))]

    def _call(self, line, fields, on_reply, headers=""):
        body = json.dumps(fields) if fields else ""
        self._client.send(
            f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self._token}\r\n"
            f"{headers}Content-Length: {len(body)}\r\n\r\n{body}".encode(), on_reply)

    def _record(self, *fields):
        call = Call(*fields)
        self.history.append(call)
        if call.status == SUCCESS[call.kind]:
            self._on_success(call.kind)
