"""Choose how children are started on this system, and say what that leaves open."""

import socket
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol, get_args

from grader.sandbox import limits
from labkit.base.errors import LabError, suggest
from labkit.programs.spawn import Child, Spawned
from labkit.server.server import Server

Isolation = Literal["auto", "required", "plain"]
Way = Literal["namespaces", "user", "process"]
PLAIN: Way = "process"

_ADVICE = "To contain them, grade on Linux with user namespaces allowed: see docs/containment.md."
_ALL_OPEN = (
    "can read and change all that you can, the answers and the gradebook included, and use the network"
)


class Launcher(Protocol):
    isolation: str
    warning: str | None  # why submissions are not fully contained, and what that leaves open

    def launch(self, server: Server) -> Child: ...

    def close(self) -> None: ...


@dataclass
class _Chosen:
    isolation: str
    warning: str | None
    start: Callable[[Server], Child]
    end: Callable[[], None] = lambda: None

    def launch(self, server: Server) -> Child:
        return self.start(server)

    def close(self) -> None:
        self.end()


class _Watched(Spawned):
    """A fresh process, ended if it takes too much."""

    def __init__(self, server: Server) -> None:
        super().__init__()
        self._over = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._over.wait(limits.WATCH_SECONDS):
            if limits.is_exceeded(self.pid):
                self.stop()

    def kill(self) -> None:
        self._over.set()
        super().kill()


@contextmanager
def open_fork_servers(
    count: int,
    isolation: Isolation,
    hide: Sequence[Path],
    preload: Sequence[str],
    at_best: Way = "namespaces",
) -> Iterator[Sequence[socket.socket | None]]:
    """A fork server for each of `count` launchers, warmed up once for all. None where children are not forked."""
    if isolation not in get_args(Isolation):
        raise LabError(f'There is no isolation "{isolation}". {suggest(isolation, get_args(Isolation))}')
    if isolation == "plain" or sys.platform != "linux":
        yield [None] * count
        return
    from grader.sandbox.forking import start_fork_servers

    with start_fork_servers(count, get_args(Way)[get_args(Way).index(at_best) :], hide, preload) as controls:
        yield controls


@contextmanager
def open_launcher(
    isolation: Isolation = "auto",
    hide: Sequence[Path] = (),
    preload: Sequence[str] = (),
    *,
    at_best: Way = "namespaces",
) -> Iterator[Launcher]:
    """`hide` is kept from submissions even if it lies among Python's files; `preload` is imported once for all.

    `at_best` passes over the stronger ways, as on a system that forbids them.
    """
    with (
        open_fork_servers(1, isolation, hide, preload, at_best) as (control,),
        closing(launcher_on(control, isolation, hide)) as launcher,
    ):
        yield launcher


def launcher_on(control: socket.socket | None, isolation: Isolation, hide: Sequence[Path]) -> Launcher:
    """`control` is one of `open_fork_servers`, which may have been opened in another process."""
    if control is None:
        cause = "plain processes were asked for" if isolation == "plain" else "only Linux has namespaces"
    else:
        from grader.sandbox.forking import ForkAhead, ForkServer, fork_now

        fork_server = ForkServer(control)
        if fork_server.way == "namespaces":
            ahead = ForkAhead(fork_server)
            return _Chosen(fork_server.way, None, ahead.launch, ahead.close)
        obstacles = "; ".join(dict.fromkeys(fork_server.obstacles))
        cause = (
            f"the sandbox could not be set up ({obstacles})" if obstacles else "namespaces were not asked for"
        )
        if fork_server.way and isolation != "required":
            warning = _warning(cause, _left_open(fork_server.way, fork_server.landlock, hide))
            return _Chosen(fork_server.way, warning, partial(fork_now, fork_server))
    if isolation == "required":
        raise LabError(
            f"Nothing was graded: students' code must run in a sandbox, and {cause}. Grade on Linux with user "
            "namespaces allowed, such as in WSL or a virtual machine (see docs/containment.md), or on a cluster "
            "with --scheduler, or on Gradescope. If you trust the code, --isolation auto runs it with what "
            "protection this system has."
        )
    return _Chosen(PLAIN, _warning(cause, _ALL_OPEN), _Watched)


def _warning(cause: str, left_open: str) -> str:
    return f"Submissions are not fully contained, because {cause}. A submission {left_open}. {_ADVICE}"


def _left_open(way: str, landlock: int, hide: Sequence[Path]) -> str:
    network = "reach local sockets and some of the network" if landlock >= 4 else "use the network"
    if way == "user" and landlock:
        return f"runs as a user of its own and cannot open the course's files, but can {network}"
    if way == "user":
        exposed = ", ".join(str(path) for path in hide if path.exists() and path.stat().st_mode & 0o005)
        files = "read every file that all users can" + (f" (run chmod o-rx on {exposed})" if exposed else "")
        return f"runs as a user of its own, but can {files} and {network}"
    if landlock:
        from grader.sandbox import seccomp

        permissions = "" if seccomp.is_known() else "change file permissions and "
        return f"cannot open the course's files, but runs as you: it can {permissions}{network}"
    return _ALL_OPEN
