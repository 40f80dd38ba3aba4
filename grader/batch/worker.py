"""A worker: one process with its own gateway, agents and warm fork server, which grades one notebook at a time.

It is a process, also on a cluster, because the edition being spoken is process-wide and verdicts need a core.
"""

import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from grader.course.exams import kit_digest
from grader.course.packages import require_installed
from grader.grading.grade import Grader
from grader.sandbox.launcher import Isolation, launcher_on, open_launcher
from grader.sandbox.visible_paths import GRADER
from grader.schema.exam import Exam
from grader.schema.marks import Marks
from grader.schema.unpacked import remove_unpacked
from labkit.base.errors import LabError

OTHER_KIT = "Install the same version of the kit on every worker as on this machine, and restart them."
# Collecting garbage among the imports takes 0.1 s, and Python's own way out 0.2 s.
_MAIN = (
    f"import gc, os; gc.disable(); import {__name__} as it; gc.freeze(); gc.enable(); it.serve(); os._exit(0)"
)


@dataclass(frozen=True)
class Setup:
    """How a worker starts its children."""

    isolation: Isolation = "auto"
    hide: tuple[str, ...] = ()  # not paths: a cluster's system may be another than ours
    preload: tuple[str, ...] = ()
    kit: str | None = None  # on another machine: the digest that its kit must have


@dataclass(frozen=True)
class Job:
    exam: str  # as JSON
    content: bytes
    name: str
    reveal: bool = False


@dataclass(frozen=True)
class Graded:
    marks: Marks
    warning: str | None  # why this worker could not contain the notebook


class Worker:
    """Starts the process, which warms up while the caller does something else."""

    def __init__(self, setup: Setup, fork_server: socket.socket | None = None) -> None:
        """It takes `fork_server` over. Given none, it starts its own."""
        given = [fork_server.fileno()] if fork_server else []
        # Not multiprocessing, which a Dask worker may not use.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN, *map(str, given)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=given,
            env=os.environ | _this_kit(),
            start_new_session=True,
        )
        if fork_server:
            fork_server.close()
        self._send(setup)

    def _send(self, message: Setup | Job) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # a worker that has gone may still have said why
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def grade(self, job: Job) -> Graded:
        assert self._process.stdout
        self._send(job)
        try:
            answer: Graded | str = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            answer = "A worker process was killed. Run this again: what was graded so far is kept."
        if isinstance(answer, str):
            raise LabError(answer)
        return answer

    def dismiss(self) -> None:
        """It ends at once, even in the middle of a notebook."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        assert self._process.stdout
        self.dismiss()
        self._process.wait()
        self._process.stdout.close()


def _this_kit() -> dict[str, str]:
    """A checkout may have been imported from the working directory."""
    if GRADER.parent.name.endswith("-packages"):
        return {}
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(GRADER.parent), os.environ.get("PYTHONPATH")]))}


@lru_cache(maxsize=1)
def _exam(text: str) -> Exam:
    exam = Exam.model_validate_json(text)
    require_installed(exam.packages)
    return exam


def _listen(orders: IO[bytes], inbox: "queue.SimpleQueue[Any]", is_grading: threading.Event) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(orders))
    if is_grading.is_set() or not inbox.empty():
        remove_unpacked()
        os._exit(1)  # the children end with their worker
    inbox.put(None)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the coordinator's to handle
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    is_grading = threading.Event()
    threading.Thread(
        target=_listen, args=(os.fdopen(os.dup(0), "rb"), inbox, is_grading), daemon=True
    ).start()

    def answer(message: Graded | str) -> None:
        is_grading.clear()
        with suppress(OSError):
            answers.write(pickle.dumps(message))
            answers.flush()

    with ExitStack() as stack:
        stack.callback(remove_unpacked)
        try:
            if (setup := inbox.get()) is None:
                return
            if setup.kit and setup.kit != kit_digest():
                raise LabError(f"A worker has another version of the kit. {OTHER_KIT}")
            hide = [Path(path) for path in setup.hide]
            if sys.argv[1:]:
                launcher = launcher_on(socket.socket(fileno=int(sys.argv[1])), setup.isolation, hide)
            else:
                launcher = stack.enter_context(open_launcher(setup.isolation, hide, setup.preload))
            grader = Grader(launcher)
            while job := inbox.get():
                is_grading.set()
                marks = grader.grade(job.content, _exam(job.exam), job.name, reveal=job.reveal)
                answer(Graded(marks, launcher.warning))
        except LabError as problem:
            answer(str(problem))
