"""What the clients asked and were told. Times are those of time.monotonic()."""

from collections import namedtuple

NO_REPLY = 0
# After any of these a write may or may not take effect, now or later.
UNAVAILABLE = {NO_REPLY, 502, 503, 504}
SUCCESS = {"create": 200, "edit": 200, "delete": 204, "visit": 302, "ids": 200}

# kind: one of SUCCESS.
# key: the link's key, or None for a create that never learnt it; for "ids", the scheme.
# target: the one written, or the one that a visit was given.
# ids: those issued, a new link's among them.
# due: when the schedule called for the request; latency counts from then.
Call = namedtuple("Call", "kind key target ids status due sent done")


def succeeded(call):
    return call.status == SUCCESS[call.kind]


def target(number):
    """A URL of 200 bytes, as in the other benchmarks, and different for each number."""
    return f"https://example.com/{number * 2654435761 % 2**32:010}/".ljust(200, "x")
