"""The checker must find each planted violation, and none in what a sound cluster may do."""

import pytest

from checker import violations
from history import NO_REPLY, SUCCESS, Call


def call(kind, at, target=None, status=None, key="k", ids=(), takes=0.1):
    return Call(kind, key, target, ids, SUCCESS[kind] if status is None else status,
                at, at, at + takes)


def missing(at, **options):
    return call("visit", at, status=404, **options)


CREATE = call("create", 0, "a", ids=("1",))
UNSURE_CREATE = call("create", 0, "a", status=NO_REPLY)
EDIT = call("edit", 10, "b")
UNSURE_EDIT = call("edit", 10, "b", status=503)
DELETE = call("delete", 10)
A, B = {"k": "a"}, {"k": "b"}

CASES = {
    "a plain life": (None, [CREATE, call("visit", 1, "a"), EDIT, call("visit", 12, "b"),
                            call("delete", 20), missing(21)], {}),
    "a visit that races the create": (None, [CREATE, missing(0.05)], A),
    "an old target within the allowance": (None, [CREATE, EDIT, call("visit", 11, "a")], B),
    "a slow visit that meets a delete": (None, [CREATE, missing(9, takes=2), DELETE], {}),
    "an unavailable node": (None, [CREATE, call("visit", 1, status=503)], A),
    "an unsure create that failed": (None, [UNSURE_CREATE, missing(5)], {}),
    "an unsure create that worked": (None, [UNSURE_CREATE, missing(1), call("visit", 5, "a")], A),
    "an unsure edit that failed": (None, [CREATE, UNSURE_EDIT, call("visit", 20, "a")], A),
    "an unsure edit that came late": (None, [CREATE, UNSURE_EDIT, call("edit", 11, "c")], B),
    "an unsure delete": (None, [CREATE, call("delete", 10, status=504), missing(11)], {}),
    "one number in two schemes": (None, [CREATE, call("ids", 1, key="ticket", ids=("1",))], A),

    "an acknowledged link is gone": ("lost", [CREATE], {}),
    "a link that was seen is gone": ("lost", [UNSURE_CREATE, call("visit", 1, "a")], {}),
    "an edit is undone": ("lost", [CREATE, EDIT], A),
    "a delete is undone": ("lost", [CREATE, DELETE], A),
    "404 after the acknowledgement": ("vanished", [CREATE, missing(0.2)], A),
    "404 after a visit": ("vanished", [UNSURE_CREATE, call("visit", 1, "a"), missing(2)], A),
    "404 before the delete": ("vanished", [CREATE, missing(5), DELETE], {}),
    "another link's target": ("wrong target", [CREATE, call("visit", 1, "z")], A),
    "a target from the future": ("wrong target", [CREATE, call("visit", 1, "b"), EDIT], B),
    "a redirect to nowhere": ("wrong target", [CREATE, call("visit", 10.5), DELETE], {}),
    "a wrong target in the database": ("wrong target", [CREATE], {"k": "z"}),
    "an old target": ("stale", [CREATE, EDIT, call("visit", 11.2, "a")], B),
    "an old target comes back": ("stale", [CREATE, EDIT, call("visit", 11, "b"),
                                           call("visit", 50, "a")], B),
    "a deleted link redirects": ("stale", [CREATE, DELETE, call("visit", 12, "a")], {}),
    "an unsure edit comes back": ("stale", [CREATE, UNSURE_EDIT, call("visit", 11, "b"),
                                            call("edit", 12, "c"), call("visit", 14, "b")],
                                  {"k": "c"}),
    "one key for two links": ("key twice", [CREATE, call("create", 1, "b", ids=("2",))], B),
    "one ID in two replies": ("ID twice", [call("ids", 0, key="random", ids=("7", "8")),
                                           call("ids", 1, key="random", ids=("8",))], {}),
    "a link's ID issued again": ("ID twice", [CREATE, call("ids", 1, key="snowflake", ids=("1",))],
                                 A),
    "one create makes two links": ("created twice", [CREATE], {"k": "a", "other": "a"}),
    "a server error": ("bad reply", [CREATE, call("visit", 1, status=500)], A),
    "an edit finds no link": ("bad reply", [CREATE, call("edit", 1, "b", status=404)], A),
}


@pytest.mark.parametrize("name", CASES)
def test_history(name):
    rule, history, stored = CASES[name]
    assert [found.rule for found in violations(history, stored, 1)] == ([rule] if rule else [])


@pytest.mark.parametrize("outage, visit_at, is_stale", [
    ((10.5, 30), 29, False), ((10.5, 30), 30.9, False), ((10.5, 30), 31.1, True),
    ((12, 30), 20, True), ((1, 9), 12, True)])
def test_an_outage_excuses_only_a_change_made_just_before_it(outage, visit_at, is_stale):
    found = violations([CREATE, EDIT, call("visit", visit_at, "a")], B, 1, [outage])
    assert [rule for rule, _ in found] == ["stale"] * is_stale
