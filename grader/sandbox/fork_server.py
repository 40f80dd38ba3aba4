"""The warm fork servers: one process imports what notebooks need, and forks into a fork server for each worker.

A fork server forks a child for each submission. It is told no key, no answer and no case. It ends, with every child,
when the worker's end of its socket closes.
"""

import gc
import importlib.util
import json
import os
import random
import select
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from grader.sandbox import attributes, landlock, limits
from grader.sandbox.accounts import Account
from grader.sandbox.isolation import Namespaces, OtherUser, SameUser
from grader.sandbox.visible_paths import VisiblePaths, survey

_ISOLATIONS = {"namespaces": Namespaces, "user": OtherUser, "process": SameUser}
_THREAD_STACK = 4 * 2**20  # half the usual, since every stack counts as memory in full

Serve = Callable[[socket.socket], None]


def _obstacle(way: str, view: VisiblePaths, home: Path) -> str:
    """Why this way fails here, or "". It is tried for real, in processes that are thrown away."""
    heard, said = os.pipe()
    if not (pid := os.fork()):
        try:
            isolation = _ISOLATIONS[way](view, home)
            isolation.enter()
            if not (child := isolation.fork()):
                isolation.confine(1)
                _read_libraries()
                os._exit(0)
            if os.waitpid(child, 0)[1]:
                raise OSError("the trial child was killed")
        except Exception as problem:
            os.write(said, f"{getattr(problem, 'strerror', None) or problem}\n".encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(said)
    with os.fdopen(heard, encoding="utf-8") as lines:
        obstacle = lines.read().partition("\n")[0]
    os.waitpid(pid, 0)
    return obstacle


def _read_libraries() -> None:
    for name in ("sqlite3", "openai", "labkit"):
        found = importlib.util.find_spec(name)
        try:
            Path((found and found.origin) or "").read_bytes()
        except OSError:
            raise OSError(
                f"a submission could not read {name}; let all users read Python's folders"
            ) from None


def _warmed(preload: list[str]) -> Serve:
    gc.disable()  # all that is imported stays, so collecting would only take time
    # Imported only now: the workers wait to hear which way works, but not for this.
    from grader.sandbox.preload import warm_up
    from labkit.programs import child
    from labkit.programs.channel import Channel

    shell = warm_up(preload)
    gc.enable()

    def serve(link: socket.socket) -> None:
        random.seed()
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        threading.stack_size(_THREAD_STACK)
        child.silence()
        child.serve(Channel(link.makefile("rb"), link.makefile("wb")), shell)

    return serve


class _Children:
    def __init__(self, control: socket.socket, isolation: SameUser, serve: Serve) -> None:
        self._control = control
        self._isolation = isolation
        self._serve = serve
        self._children: set[int] = set()

    def run(self) -> None:
        try:
            while True:
                self._await_order()
                data, links, _, _ = socket.recv_fds(self._control, 256, 1)
                if not data:
                    return
                order = json.loads(data)
                if links:
                    with socket.socket(fileno=links[0]) as link:
                        _tell(self._control, pid=self._start(link, order["port"]))
                else:
                    self._end(order["pid"])
                    _tell(self._control)
        finally:
            for pid in list(self._children):
                self._end(pid)

    def _await_order(self) -> None:
        listeners, watched = self._isolation.listeners, time.monotonic()
        while True:
            waiting = select.poll()
            for source in (self._control.fileno(), *listeners):
                waiting.register(source, select.POLLIN)
            for source, event in waiting.poll(limits.WATCH_SECONDS * 1000 if self._children else None):
                if source not in listeners:
                    return
                if event & select.POLLIN:
                    attributes.answer(source, listeners[source])
                else:
                    del listeners[source]
                    os.close(source)
            if time.monotonic() - watched >= limits.WATCH_SECONDS:
                self._watch()
                watched = time.monotonic()

    def _start(self, link: socket.socket, port: int) -> int:
        if not (pid := self._isolation.fork()):
            self._become_child(link, port)
        self._children.add(pid)
        return pid

    def _become_child(self, link: socket.socket, port: int) -> NoReturn:
        try:
            self._control.close()
            with suppress(OSError):
                # If the machine runs out of memory, the kernel takes a submission and not the grader.
                Path("/proc/self/oom_score_adj").write_bytes(b"1000")
            try:
                listener = self._isolation.confine(port)
            except OSError as problem:
                link.send(str(problem).encode(errors="replace"))
                raise
            socket.send_fds(link, [b"\n"], [listener.fileno()] if listener else [])
            if listener:
                listener.close()
            self._serve(link)
        finally:
            os._exit(1)

    def _watch(self) -> None:
        for pid in self._children:
            if limits.is_exceeded(pid):
                os.kill(pid, signal.SIGKILL)
        self._end_strays()

    def _end(self, pid: int) -> None:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        self._children.remove(pid)
        self._end_strays()
        self._isolation.clear(pid)

    def _end_strays(self) -> None:
        """Without a pid namespace, what a dead child had started falls to the fork server."""
        while strays := [one for one in psutil.Process().children() if one.pid not in self._children]:
            for stray in strays:
                with suppress(OSError):
                    os.killpg(os.getpgid(stray.pid), signal.SIGKILL)
                os.kill(stray.pid, signal.SIGKILL)
            for stray in strays:
                os.waitpid(stray.pid, 0)


def _tell(control: socket.socket, **message: Any) -> None:
    control.send(json.dumps(message).encode("ascii"))


def _choose(ways: list[str], view: VisiblePaths, home: Path) -> tuple[str | None, list[str]]:
    """The first way that works, and why those before it do not."""
    obstacles: list[str] = []
    for way in ways:
        if way == "user" and not Account.can_be_had():
            continue
        if not (obstacle := _obstacle(way, view, home)):
            return way, obstacles
        obstacles.append(obstacle)
    return None, obstacles


def _report(controls: list[socket.socket], problem: str) -> None:
    for control in controls:
        with suppress(OSError):
            _tell(control, problem=problem)
    # Closing with an order unread would discard what was just said.
    for control in controls:
        with suppress(OSError):
            while control.recv(256):
                _tell(control, problem="it has stopped")


def _run(controls: list[socket.socket], home: Path) -> None:
    request = json.loads(controls[0].recv(2**20) or "null")
    if not request:
        return
    view = survey(map(Path, request["hide"]))
    way, obstacles = _choose(request["ways"], view, home)
    for control in controls:
        with suppress(OSError):
            _tell(control, way=way, obstacles=obstacles, landlock=landlock.version())
    if way is None:
        return
    isolation = _ISOLATIONS[way](view, home)
    serve = _warmed(request["preload"])
    fork_servers = []
    while controls:
        # Each fork server keeps only its own socket, and isolates itself.
        if not (pid := os.fork()):
            for other in controls[1:]:
                other.close()
            del controls[1:]
            isolation.enter()
            _Children(controls[0], isolation, serve).run()
            return
        fork_servers.append(pid)
        controls.pop(0).close()
    for pid in fork_servers:
        os.waitpid(pid, 0)


def main() -> None:
    controls = [socket.socket(fileno=int(number)) for number in sys.argv[1:]]
    home, first = Path.cwd(), os.getpid()
    os.umask(0o022)
    try:
        _run(controls, home)
    except Exception as problem:
        _report(controls, f"{type(problem).__name__}: {problem}"[:2000])
    finally:
        if os.getpid() == first:
            shutil.rmtree(home, ignore_errors=True)
        os._exit(0)


if __name__ == "__main__":
    main()
