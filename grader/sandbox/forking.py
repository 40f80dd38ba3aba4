"""The grader's side of the warm fork servers: start them, ask one for a child, and have it end that child."""

import json
import operator
import os
import signal
import site
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from grader.sandbox.visible_paths import GRADER
from labkit.base.errors import LabError
from labkit.programs.channel import Channel
from labkit.programs.process import START_SECONDS
from labkit.programs.spawn import SETTINGS
from labkit.server.server import Server


@contextmanager
def start_fork_servers(
    count: int, ways: Sequence[str], hide: Sequence[Path], preload: Sequence[str]
) -> Iterator[list[socket.socket]]:
    """One process warms up, then forks into `count` fork servers. Gives a socket to each, without waiting."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="labkit-", ignore_cleanup_errors=True))
        ours, theirs = zip(
            *(socket.socketpair(type=socket.SOCK_SEQPACKET) for _ in range(count)), strict=True
        )
        numbers = [end.detach() for end in theirs]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grader.sandbox.fork_server", *map(str, numbers)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=numbers,
            cwd=home,
            env=_environment(home),
            start_new_session=True,
        )
        stack.callback(_await_end, process)
        for number, end in zip(numbers, ours, strict=True):
            os.close(number)
            stack.enter_context(end)
        request = {"ways": ways, "hide": [str(path.resolve()) for path in hide], "preload": preload}
        with suppress(OSError):  # whoever takes a socket finds out that it has gone
            ours[0].send(json.dumps(request).encode())
        yield list(ours)


def _await_end(process: "subprocess.Popen[bytes]") -> None:
    """Templates end when their sockets close. One that is still warming up has nothing to clear away."""
    with suppress(subprocess.TimeoutExpired):
        process.wait(10 if psutil.Process(process.pid).children() else 0)
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class ForkServer:
    """It uses the first of the ways that works here, and goes on warming up after it has said which."""

    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._control.settimeout(START_SECONDS)
        self._lock = threading.Lock()
        found = self.ask()
        self.way: str | None = found["way"]
        self.obstacles: list[str] = found["obstacles"]
        self.landlock: int = found["landlock"]

    def ask(self, link: socket.socket | None = None, **order: Any) -> Any:
        """With no order, only listen."""
        with self._lock:
            try:
                if order:
                    links = [link.fileno()] if link else []
                    socket.send_fds(self._control, [json.dumps(order).encode()], links)
                answer = json.loads(self._control.recv(2**16) or '{"problem": "it was ended"}')
            except BaseException as problem:
                # An answer may still come, and would be taken for the next order's.
                self._control.close()
                if not isinstance(problem, OSError):
                    raise
                answer = {"problem": problem}
        if "problem" in answer:
            raise _failed(answer["problem"])
        return answer


class Forked:
    """A child that has run nothing yet. It can reach the kit once it is admitted."""

    def __init__(self, fork_server: ForkServer, port: int, later: Callable[..., object]) -> None:
        """`later(function, *arguments)` sees to its end."""
        self.port = port
        ours, theirs = socket.socketpair()
        with ExitStack() as undo:
            undo.enter_context(ours)
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            with theirs:
                pid = fork_server.ask(theirs, port=port)["pid"]
            undo.callback(later, _end, fork_server, pid)
            # This much is said before any of the notebook runs, so it can be believed.
            said, enclosed, _, _ = ours.recvmsg(2000, 256, socket.MSG_CMSG_CLOEXEC)
            if said != b"\n":
                raise _failed(said.decode(errors="replace") or "its child died")
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
            numbers = {kind: struct.unpack_from("i", data)[0] for _, kind, data in enclosed}
            # The fork server may count processes in a namespace of its own. The kernel translates this one.
            self.pid: int = numbers[socket.SCM_CREDENTIALS]
            listening = numbers.get(socket.SCM_RIGHTS)
            self._listening = (
                None if listening is None else undo.enter_context(socket.socket(fileno=listening))
            )
            self.channel = Channel(ours.makefile("rb"), ours.makefile("wb"))
            undo.callback(self.channel.close)
            undo.callback(ours.shutdown, socket.SHUT_RDWR)
            self._undo = undo.pop_all()

    def admitted(self, server: Server) -> Self:
        if self._listening:
            self._undo.enter_context(server.admitting(self._listening))
        return self

    def kill(self) -> None:
        self._undo.close()

    def discard(self) -> None:
        """For one that was never used, so that nobody read its channel to the end."""
        self.kill()
        list(self.channel.messages())


def fork_now(fork_server: ForkServer, server: Server) -> Forked:
    return Forked(fork_server, server.port, operator.call).admitted(server)


class ForkAhead:
    """Ends the last child and starts the next while this one works. Only namespaces keep the three apart."""

    def __init__(self, fork_server: ForkServer) -> None:
        self._fork_server = fork_server
        self._thread = ThreadPoolExecutor(1)
        self._spare: Future[Forked] | None = None

    def launch(self, server: Server) -> Forked:
        def start() -> Future[Forked]:
            return self._thread.submit(Forked, self._fork_server, server.port, self._later)

        spare, self._spare = self._spare or start(), None
        if (child := spare.result()).port != server.port:
            child.discard()
            child = start().result()
        self._spare = start()
        return child.admitted(server)

    def _later(self, function: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # it is closed, and the fork server ends its children
            self._thread.submit(function, *arguments)

    def close(self) -> None:
        with suppress(LabError):
            if self._spare:
                self._spare.result().discard()
        self._thread.shutdown()


def _end(fork_server: ForkServer, pid: int) -> None:
    with suppress(LabError):  # a fork server that has gone took its children with it
        fork_server.ask(pid=pid)


def _failed(cause: object) -> LabError:
    return LabError(
        f"The process that starts submissions failed ({cause}). Run the command again; "
        "if it fails again, `labkit doctor` checks the installation."
    )


def _environment(home: str) -> dict[str, str]:
    """A child can read all that the fork server ever held, so it gets only what Python needs to start."""
    environment = SETTINGS | {
        "HOME": home,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        # Each arena reserves memory, and the limit counts what is reserved.
        "MALLOC_ARENA_MAX": "1",
    }
    if "LD_LIBRARY_PATH" in os.environ:
        environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    if not GRADER.parent.name.endswith("-packages"):
        environment["PYTHONPATH"] = str(GRADER.parent)
    return environment
