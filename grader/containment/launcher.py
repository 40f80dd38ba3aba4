"""Choose how children are started on this system."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Protocol

from labkit.notebook.spawn import Child, Spawned
from labkit.server.kit import Kit

PLAIN = "process"


class Launcher(Protocol):
    isolation: str

    def launch(self, kit: Kit) -> Child: ...


class PlainLauncher:
    """A fresh process for each child, on any system."""

    isolation = PLAIN

    def launch(self, kit: Kit) -> Child:
        return Spawned()


@contextmanager
def open_launcher() -> Iterator[Launcher]:
    if sys.platform != "linux":
        yield PlainLauncher()
        return
    from grader.containment.forking import ForkingLauncher

    with closing(ForkingLauncher()) as launcher:
        yield launcher
