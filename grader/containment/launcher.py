"""Choose how children are started on this system, and say what that leaves open."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol, get_args

from grader.containment import limits
from labkit.errors import LabError, suggest
from labkit.notebook.spawn import Child, Spawned
from labkit.server.kit import Kit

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

    def launch(self, kit: Kit) -> Child: ...


@dataclass
class _Chosen:
    isolation: str
    warning: str | None
    start: Callable[[Kit], Child]

    def launch(self, kit: Kit) -> Child:
        return self.start(kit)


class _Watched(Spawned):
    """A fresh process, ended if it takes too much."""

    def __init__(self, kit: Kit) -> None:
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
    if isolation not in get_args(Isolation):
        raise LabError(f'There is no isolation "{isolation}". {suggest(isolation, get_args(Isolation))}')
    if isolation == "plain":
        cause = "plain processes were asked for"
    elif sys.platform != "linux":
        cause = "only Linux has namespaces"
    else:
        from grader.containment.forking import Forked, Template

        ways = get_args(Way)[get_args(Way).index(at_best) :]
        with closing(Template(ways, hide, preload)) as template:
            cause = "; ".join(dict.fromkeys(template.obstacles)) or "namespaces were not asked for"
            cause = f"the sandbox could not be set up ({cause})" if template.obstacles else cause
            if template.way == "namespaces":
                yield _Chosen(template.way, None, partial(Forked, template))
                return
            if template.way and isolation != "required":
                warning = _warning(cause, _left_open(template.way, template.landlock, hide))
                yield _Chosen(template.way, warning, partial(Forked, template))
                return
    if isolation == "required":
        raise LabError(f"Submissions must be contained, but {cause}. {_ADVICE}")
    yield _Chosen(PLAIN, _warning(cause, _ALL_OPEN), _Watched)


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
        return (
            f"cannot open the course's files, but runs as you: it can change file permissions and {network}"
        )
    return _ALL_OPEN
