"""Servers that outlive the command that started them, and waiting for them."""

import os
import pwd
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

PATIENCE_S = 120
STOP_PATIENCE_S = 30
TOOLS = Path(__file__).resolve().parents[2] / "build/tools/usr"

Result = TypeVar("Result")


class ClusterError(Exception):
    pass


def find_program(name: str) -> str:
    folders = [*os.get_exec_path(), "/usr/sbin", f"{TOOLS}/bin", f"{TOOLS}/sbin"]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        raise ClusterError(f"{name} is not installed")
    return os.path.abspath(found)


def as_user(user: pwd.struct_passwd | None) -> dict[str, Any]:
    """The options of subprocess that run a program as `user`."""
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def birth(process: psutil.Process) -> str:
    """Tells a process from a later one with the same ID, even if the clock was set meanwhile."""
    return f"{process.create_time() - psutil.boot_time():.2f}"


def end(processes: Iterable[psutil.Process | None], how: signal.Signals) -> None:
    """Signals the processes and waits for them. Those that take too long are killed."""
    remaining = [process for process in processes if process]
    for attempt in (how, signal.SIGKILL):
        for process in remaining:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(attempt)
                process.resume()
        deadline = time.monotonic() + STOP_PATIENCE_S
        while (remaining := list(filter(is_alive, remaining))) and time.monotonic() < deadline:
            time.sleep(0.02)
    if remaining:
        raise ClusterError(f"process {remaining[0].pid} does not end")


class Process:
    """One server, with a folder for its settings, data, log and process ID."""

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        self.folder = folder
        self.log = folder / "log"
        self._record = folder.with_suffix(".pid")

    def start(self, command: Sequence[str], user: pwd.struct_passwd | None = None) -> None:
        """Does nothing if it is running."""
        if self.find():
            return
        self.folder.mkdir(mode=0o700, exist_ok=True)
        # The caller's PG*, ETCD_* and SHORTY_* variables would override the files.
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LC_ALL": "C.UTF-8"}
        with self.log.open("ab") as log:
            child = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, stdout=log,
                stderr=log, start_new_session=True, **as_user(user))
        self._record.write_text(f"{child.pid} {birth(psutil.Process(child.pid))}\n")

    def find(self) -> psutil.Process | None:
        """The very process that `start` made, if it still runs."""
        try:
            pid, born = self._record.read_text().split()
            process = psutil.Process(int(pid))
            return process if birth(process) == born and is_alive(process) else None
        except (FileNotFoundError, psutil.NoSuchProcess):
            return None

    def require(self) -> psutil.Process:
        if process := self.find():
            return process
        last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
        raise ClusterError(f"{self.name} has stopped; {self.log} ends with:\n{last_lines}")


def wait_for(condition: Callable[[], Result | None], what: str,
             needs: Sequence[Process] = ()) -> Result:
    """The first true result of `condition`. Fails at once if a process that it needs stops."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        for process in needs:
            process.require()
        if time.monotonic() > deadline:
            logs = "".join(f"; see {process.log}" for process in needs[:1])
            raise ClusterError(f"gave up waiting for {what}{logs}")
        time.sleep(0.2)
    return result
