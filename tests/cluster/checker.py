"""Finds what, in a history, breaks the cluster's promises."""

import math
from collections import Counter, defaultdict, namedtuple

from history import UNAVAILABLE, succeeded

Violation = namedtuple("Violation", "rule detail")
WRITES = ("create", "edit", "delete")


class Link:
    """One key's calls. A delete is a write whose target is None."""

    def __init__(self, calls):
        self.visits = [call for call in calls if call.kind == "visit"]
        self.writes = [call for call in calls if call.kind in WRITES
                       and (succeeded(call) or call.status in UNAVAILABLE)]
        self.by_target = {write.target: write for write in self.writes}
        self.deleted_from = min((write.sent for write in self.writes if write.kind == "delete"),
                                default=math.inf)
        self.exists_from = min((call.done for call in calls if succeeded(call)), default=math.inf)

    def replaced_at(self, write):
        """When a write that surely came after this one was acknowledged."""
        if succeeded(write):
            applied = write.done
        elif write.kind == "create":
            applied = -math.inf
        else:
            # Its outcome is unknown, so it may take effect late, unless it was seen to do so.
            applied = min((visit.done for visit in self.visits if visit.target == write.target),
                          default=math.inf)
        return min((other.done for other in self.writes
                    if other is not write and other.kind != "create" and succeeded(other)
                    and (other.sent > applied or other.kind == "delete")), default=math.inf)


def links_of(history):
    calls = defaultdict(list)
    for call in history:
        if call.kind != "ids" and call.key is not None:
            calls[call.key].append(call)
    return {key: Link(its_calls) for key, its_calls in calls.items()}


def staleness(start, end, outages):
    """The longest stretch between two times in which the primary could be reached."""
    longest = 0
    for lost, back in sorted(outages):
        if lost < end and back > start:
            longest, start = max(longest, lost - start), back
    return max(longest, end - start)


def check_visits(key, link, allowance_s, outages):
    replaced = {target: link.replaced_at(write) for target, write in link.by_target.items()}
    for visit in link.visits:
        if visit.status == 404:
            if link.exists_from < visit.sent and visit.done < link.deleted_from:
                yield Violation("vanished", f"{key} had worked, and then gave 404: {visit}")
        elif succeeded(visit):
            write = link.by_target.get(visit.target)
            if not visit.target or not write or write.sent > visit.done:
                yield Violation("wrong target", f"nobody gave {key} this target: {visit}")
            elif (age := staleness(replaced[visit.target], visit.sent, outages)) > allowance_s:
                yield Violation("stale", f"{key} had been changed {age:.2f} s before {visit}")


def check_stored(key, link, stored):
    if key not in stored:
        if link.exists_from < math.inf and link.deleted_from == math.inf:
            yield Violation("lost", f"{key} was acknowledged or seen, and is not in the database")
    elif stored[key] not in link.by_target:
        yield Violation("wrong target", f"the database has {key} as {stored[key]}")
    elif link.replaced_at(link.by_target[stored[key]]) < math.inf:
        yield Violation("lost", f"the database lacks an acknowledged change to {key}")


def repeats(rule, values):
    return [Violation(rule, f"{value} came {count} times")
            for value, count in Counter(values).items() if count > 1]


def violations(history, stored, allowance_s, outages=()):
    """`stored` maps each key in the database, at the end, to its target.

    A changed link may give its old target for `allowance_s`, which starts anew after each of the
    `outages`: the (from, to) in which the primary could not be reached.
    """
    found = [Violation("bad reply", str(call)) for call in history
             if not succeeded(call) and call.status not in UNAVAILABLE
             and (call.kind, call.status) != ("visit", 404)]
    for key, link in links_of(history).items():
        found += check_visits(key, link, allowance_s, outages)
        found += check_stored(key, link, stored)
    found += repeats("key twice", (call.key for call in history
                                   if call.kind == "create" and succeeded(call)))
    # A link's ID is a Snowflake ID too.
    found += repeats("ID twice", ((call.key if call.kind == "ids" else "snowflake", issued)
                                  for call in history for issued in call.ids))
    found += repeats("created twice", stored.values())
    return found


def summary(found):
    """Each broken rule, with its count and first cases."""
    details = defaultdict(list)
    for rule, detail in found:
        details[rule].append(detail)
    return "\n".join(f"{rule} ({len(cases)}):\n  " + "\n  ".join(cases[:3])
                     for rule, cases in details.items())
