"""Start a child as a fresh process, which works on every system."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import psutil

from labkit.programs.channel import Channel

SETTINGS = {
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # A thread for each core would reserve memory and spin, and the limits count both.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
# It ends a cell. Only Windows sends an order instead: a loop that prints can starve the thread that listens.
INTERRUPT: signal.Signals | None = getattr(signal, "SIGALRM", None)
_SECRET = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^OPENAI_|^LABKIT_|^NBGRADER_", re.IGNORECASE)


class Child(Protocol):
    channel: Channel
    pid: int  # as this process sees it

    def kill(self) -> None:
        """End it, and everything that it started."""


Launch = Callable[[], Child]


def end_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


class Spawned:
    """Runs in `folder`, or in an empty one. It gets no key: its model calls go through the kit."""

    def __init__(self, folder: Path | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="labkit-", ignore_cleanup_errors=True)
        environment = {name: value for name, value in os.environ.items() if not _SECRET.search(name)}
        # A killed child cannot remove its temporary files, so they go where `kill` does.
        environment["TMPDIR"] = self._scratch.name
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "labkit.programs.child", self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder or self._scratch.name,
            env=environment | SETTINGS,
            start_new_session=True,
        )
        assert self._process.stdout and self._process.stdin
        self.channel = Channel(self._process.stdout, self._process.stdin)
        self.pid = self._process.pid

    def stop(self) -> None:
        """End the processes, and leave the rest to `kill`."""
        end_descendants(self.pid)
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._process.kill()

    def kill(self) -> None:
        self.stop()
        self._process.wait()
        self.channel.close()
        self._scratch.cleanup()
