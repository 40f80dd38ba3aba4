"""Run the programs of a set-up behind one line of progress, with all that they print in the log."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bootstrap.paths import LOG, WINDOWS

# These would make pip look or install somewhere else. All its other settings are left to apply.
_IGNORED = ("PYTHONHOME", "PYTHONPATH", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_PYTHON", "UV_")


@dataclass(frozen=True)
class Outcome:
    worked: bool
    output: str


def _environment() -> dict[str, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_IGNORED)}
    # A safe path keeps a file in the working directory, such as json.py, from being imported.
    environment.update(PYTHONSAFEPATH="1", PYTHONIOENCODING="utf-8", PIP_USER="0")
    # Behind the progress line, nobody would see a prompt for a password.
    environment.update(PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_NO_INPUT="1")
    if not WINDOWS:  # venv and pip write paths into scripts as UTF-8, so they must read them as UTF-8.
        environment["PYTHONUTF8"] = "1"
    return environment


def ask(*command: str | Path) -> Outcome:
    """What a program answers. It is not logged: pip's settings may hold a password."""
    try:
        done = subprocess.run(command, env=_environment(), capture_output=True, check=False)
    except OSError:
        return Outcome(False, "")
    return Outcome(done.returncode == 0, done.stdout.decode("utf-8", "replace"))


def run(*command: str | Path, settings: Mapping[str, str] | None = None) -> Outcome:
    """The program writes to the log itself, so the log is whole even if this process is killed."""
    with LOG.open("a+b", buffering=0) as log:
        log.write(os.fsencode(f"\n{time.strftime('%Y-%m-%d %H:%M:%S')} $ {' '.join(map(str, command))}\n"))
        begun = log.tell()
        environment = _environment() | dict(settings or {})
        try:
            status = subprocess.call(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        except OSError as error:
            log.write(os.fsencode(f"{error}\n"))
            status = 1
        log.seek(begun)
        return Outcome(status == 0, log.read().decode("utf-8", "replace"))


class Progress:
    """On a terminal, one line that is rewritten each second. Elsewhere nothing."""

    def __init__(self) -> None:
        self.doing = "preparing"
        self._begun = time.monotonic()

    @property
    def seconds(self) -> int:
        return round(time.monotonic() - self._begun)

    def _write(self, text: str) -> None:
        # Spaces clear the line: an old Windows console knows no escape codes.
        width = max(shutil.get_terminal_size().columns - 1, 1)
        print(f"\r{text[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)

    @contextmanager
    def shown(self) -> Iterator[None]:
        over = threading.Event()

        def show() -> None:
            while sys.stderr.isatty() and not over.wait(0.25):
                self._write(f"start.py: {self.doing} ... {self.seconds} s")

        thread = threading.Thread(target=show, daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
            if sys.stderr.isatty():
                self._write("")
