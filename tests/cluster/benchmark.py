"""Runs every fault under open-loop load through HAProxy, and prints what the clients saw.
Exits with 1 if a promise is broken or a target missed."""

import argparse
import gc
import math
import os
import signal
import socket
import sys
from collections import defaultdict

import faults
from checker import links_of, summary
from history import succeeded, target
from load import Load
from meter import USERS, Meter
from processes import end, find_program, wait_for
from state import HOST
from trial import Trial, running_cluster

NODES = [(role, "--rate-limit", "0") for role in ("redirect", "redirect", "create", "create")]
CONSTANT_302 = """
defaults
    mode http
    timeout client 60s
frontend constant
    bind {address}
    http-request return status 302 hdr location {target}
"""


def p95_ms(calls):
    """Of those that succeeded, from when each was due."""
    latencies = sorted(call.done - call.due for call in calls if succeeded(call))
    return 1000 * latencies[math.ceil(0.95 * len(latencies)) - 1] if latencies else math.nan


def failures(calls):
    return sum(not succeeded(call) for call in calls)


def baseline_p95_ms(cluster, rate, seconds):
    """The same generator, against an HAProxy that answers by itself."""
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    process, port = cluster.state.process("baseline"), cluster.state.port("baseline")
    settings = cluster.state.folder / "baseline.cfg"
    settings.write_text(CONSTANT_302.format(address=f"{HOST}:{port}", target=target(0)))
    process.start([find_program("haproxy"), "-db", "-f", str(settings)])
    try:
        wait_for(is_listening, "the baseline to listen", [process])
        load = Load((port, HOST), "", ["constant"], {"visit": rate})
        load.wait_for_more(visit=rate * seconds)
        return p95_ms(load.stop())
    finally:
        end([process.find()], signal.SIGTERM)


def visits_to_links_in_use(history):
    """Those to a link that had redirected before, and that nobody was deleting."""
    for link in links_of(history).values():
        first = min((visit.done for visit in link.visits if succeeded(visit)), default=math.inf)
        yield from (visit for visit in link.visits
                    if first < visit.sent and visit.done < link.deleted_from)


def pauses(creates, start, finish):
    """Each (from, to), between the two times given, in which no create was acknowledged."""
    times = [start, *sorted(call.done for call in creates
                            if succeeded(call) and start < call.done < finish), finish]
    return list(zip(times, times[1:]))


def print_phases(trial, visits, in_use, creates):
    print("| Phase | Seconds | Redirects in use that failed | Redirect p95, ms "
          "| Creates that failed | Create p95, ms | Longest without a create, s |")
    print("|---" * 7 + "|")
    for (name, start), (_, finish) in zip(trial.phases, trial.phases[1:]):
        its_visits, its_in_use, its_creates = (
            [call for call in calls if start <= call.due < finish]
            for calls in (visits, in_use, creates))
        longest_s = max(to - since for since, to in pauses(creates, start, finish))
        print(f"| {name} | {finish - start:.0f} | {failures(its_in_use):,} of {len(its_in_use):,} "
              f"| {p95_ms(its_visits):.1f} | {failures(its_creates):,} of {len(its_creates):,} "
              f"| {p95_ms(its_creates):.1f} | {longest_s:.1f} |")


def print_cores(trial, meter):
    print("\n| Cores in use |", " | ".join(USERS), "| All else | Idle |")
    print("|---" * (len(USERS) + 3) + "|")
    for (name, start), (_, finish) in zip(trial.phases, trial.phases[1:]):
        print(f"| {name} |", *(f"{cores:.2f} |" for cores in meter.cores(start, finish)))


def print_failures(trial, in_use):
    """The links that failed most, with what had last been done to each."""
    failed = defaultdict(list)
    for visit in in_use:
        if not succeeded(visit):
            failed[visit.key].append(visit)
    if failed:
        print("\n| Link | Failures | Statuses | From, s | To, s | Its last write before |")
        print("|---" * 6 + "|")
    began = trial.phases[0][1]
    for key, visits in sorted(failed.items(), key=lambda item: -len(item[1]))[:10]:
        write = max((call for call in trial.history if call.key == key and call.kind != "visit"
                     and call.sent < visits[0].done), key=lambda call: call.sent)
        print(f"| {key} | {len(visits)} | {sorted({visit.status for visit in visits})} "
              f"| {visits[0].sent - began:.2f} | {visits[-1].sent - began:.2f} "
              f"| {write.kind}, {write.status} at {write.done - began:.2f} s |")


def report(trial, meter, found, baseline_ms):
    """Gives whether every target was met."""
    def under_load(calls):
        return [call for call in calls if call.due >= trial.phases[0][1]]

    visits, creates = (under_load(call for call in trial.history if call.kind == kind)
                       for kind in ("visit", "create"))
    in_use = under_load(visits_to_links_in_use(trial.history))
    print_phases(trial, visits, in_use, creates)
    print_cores(trial, meter)
    print_failures(trial, in_use)

    share = 100 * (1 - failures(in_use) / len(in_use))
    ((lost, _),) = trial.outages
    rejoined = next(start for _, start in trial.phases if start > lost)
    # A few creates may get through before the standby is rewound, so the last pause counts.
    resumed_s = max(to for since, to in pauses(creates, lost, rejoined) if to - since > 1) - lost
    rows = [("Broken promises", f"{len(found)} in {len(trial.history):,} calls", "0", not found),
            ("Redirects in use that succeed",
             f"{share:.4f}%: {failures(in_use):,} of {len(in_use):,} failed", "99.99%",
             share >= 99.99),
            ("Creates resume after losing the primary", f"{resumed_s:.1f} s", "20 s",
             resumed_s <= 20)]
    for name, calls in (("Redirect", visits), ("Create", creates)):
        p95 = p95_ms(calls)
        rows.append((f"{name} p95", f"{p95:.1f} ms, {p95 / baseline_ms:.1f} times the baseline",
                     "100 ms", p95 < 100))
    print("\n| Measure | Result | Target |\n|---|---|---|")
    for name, result, goal, is_met in rows:
        print(f"| {name} | {result if is_met else f'**{result}**'} | {goal} |")
    print(f"| Baseline p95 | {baseline_ms:.2f} ms | |")
    print(f"| The generator's longest delay | {max(c.sent - c.due for c in visits):.2f} s | |")
    return all(is_met for *_, is_met in rows)


def main():
    parser = argparse.ArgumentParser(prog="tests/cluster/run benchmark", description=__doc__)
    parser.add_argument("--redirects", type=int, default=4800, help="a second (%(default)s)")
    parser.add_argument("--creates", type=int, default=240, help="a second (%(default)s)")
    parser.add_argument("--dwell", type=int, default=8,
                        help="seconds of successful load in each state (%(default)s)")
    parser.add_argument("--synchronous", type=int, choices=[1, 2], default=2,
                        help="standbys that the primary waits for when it dies (%(default)s)")
    parser.add_argument("--favour", action="store_true",
                        help="as root, put the load, HAProxy and the redirect nodes first in line "
                             "for the processors, as if they had machines of their own")
    options = parser.parse_args()
    if min(options.redirects, options.creates, options.dwell) < 1:
        parser.error("every number must be at least 1")
    rates = {"visit": options.redirects, "create": options.creates, "change": 5, "issue_ids": 15}

    # Each collection would walk a history of millions of calls.
    gc.disable()
    load_before = os.getloadavg()[0]
    with running_cluster(NODES) as cluster:
        baseline_ms = baseline_p95_ms(cluster, sum(rates.values()), options.dwell)
        with Trial(cluster, rates, options.dwell, allowance_s=1, popular_links=10_000) as trial:
            with Meter(cluster.state.folder, options.favour) as meter:
                faults.run_all(trial, options.synchronous)
            found = trial.finish()
        is_met = report(trial, meter, found, baseline_ms)
        print(f"\nLoad average before the run: {load_before:.1f}, on {os.cpu_count()} cores.")
        if found:
            sys.exit(summary(found))
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
