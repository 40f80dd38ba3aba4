"""Choose how children are started on this system."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, Protocol

from labkit.errors import LabError
from labkit.notebook.spawn import Child, Spawned
from labkit.server.kit import Kit

PLAIN = "process"
Isolation = Literal["auto", "required", "plain"]


class Launcher(Protocol):
    isolation: str
    warning: str | None

    def launch(self, kit: Kit) -> Child: ...


class PlainLauncher:
    """A fresh process for each child, on any system."""

    isolation = PLAIN
    warning: str | None = "Submissions run in plain processes, with your files and network."

    def launch(self, kit: Kit) -> Child:
        return Spawned()


@contextmanager
def open_launcher(
    isolation: Isolation = "auto", hide: Sequence[Path] = (), preload: Sequence[str] = ()
) -> Iterator[Launcher]:
    if isolation == "required":
        raise LabError("Containment is not available.")
    if isolation == "plain" or sys.platform != "linux":
        yield PlainLauncher()
        return
    from grader.containment.forking import ForkingLauncher

    with closing(ForkingLauncher()) as launcher:
        yield launcher
