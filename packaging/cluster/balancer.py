"""HAProxy, in front of the nodes."""

import csv
import signal

from nodes import Nodes
from probe import fetch
from processes import Process, find_program, wait_for
from state import State, fill, write_private

ROLES = ("redirect", "create")


class Balancer:
    def __init__(self, state: State, nodes: Nodes) -> None:
        self._state = state
        self._nodes = nodes
        self.process = state.process("haproxy")
        self.url = f"http://{state.address('haproxy')}"
        self.status_url = f"http://{state.address('haproxy-status')}/"

    def up(self) -> None:
        """Starts it, or reloads it if the nodes are no longer those that it knows."""
        state, settings = self._state, self.process.folder / "haproxy.cfg"
        text = fill(
            "haproxy.cfg", listen=state.address("haproxy"), threads=1,
            status_listen=state.address("haproxy-status"),
            **{f"{role}_servers": "\n    ".join(
                f"server {node.name} {state.address(node.name)}"
                for node in self._nodes.serving(role)) for role in ROLES})
        if not settings.exists() or settings.read_text() != text:
            self.process.folder.mkdir(mode=0o700, exist_ok=True)
            write_private(settings, text)
            if running := self.process.find():
                running.send_signal(signal.SIGUSR2)
        self.process.start([find_program("haproxy"), "-W", "-db", "-f", str(settings)])

    def statistics(self, node: Process) -> list[dict[str, str]]:
        """HAProxy's figures for a node, in each backend that has it."""
        table = fetch(self._state.address("haproxy-status"), "/;csv") or ""
        return [row for row in csv.DictReader(table.splitlines()) if row["svname"] == node.name]

    def wait_until(self, node: Process, status: str) -> None:
        wait_for(lambda: {row["status"] for row in self.statistics(node)} == {status},
                 f"HAProxy to see {node.name} as {status}", [self.process])
