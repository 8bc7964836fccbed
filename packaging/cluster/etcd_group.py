"""The three etcd members."""

import json

from probe import fetch
from processes import Process, find_program, wait_for
from state import State, configure, quoted


class EtcdGroup:
    def __init__(self, state: State) -> None:
        self._state = state
        self.members = state.trio("etcd")

    def start(self, member: Process) -> None:
        state = self._state
        settings = configure(
            member, "etcd.yml", name=member.name, data_folder=quoted(member.folder / "data"),
            client_address=state.address(member.name), peer_address=self._peer_address(member),
            etcd_peers=",".join(
                f"{peer.name}=http://{self._peer_address(peer)}" for peer in self.members))
        member.start([find_program("etcd"), "--config-file", str(settings)])

    def up(self) -> None:
        for member in self.members:
            self.start(member)
        wait_for(self._require_password, "etcd to elect a leader", self.members)

    def _peer_address(self, member: Process) -> str:
        return self._state.address(f"{member.name}-peer")

    def _call(self, path: str, **fields: str) -> bool:
        address = self._state.address(self.members[0].name)
        return fetch(address, f"/v3/auth/{path}", json.dumps(fields)) is not None

    def _require_password(self) -> bool:
        """Whoever can write to etcd can make Patroni run commands. Safe to repeat."""
        password = self._state.password("etcd")
        if not fetch(self._state.address(self.members[0].name), "/health"):
            return False
        self._call("user/add", name="root", password=password)
        self._call("role/add", name="root")
        self._call("user/grant", user="root", role="root")
        self._call("enable")
        return self._call("authenticate", name="root", password=password)
