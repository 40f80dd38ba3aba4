"""Worker processes on this machine. Each has its own gateway, agents and warm template."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TypeVar

from grader.containment.launcher import Isolation, Launcher, open_launcher
from grader.grading.exam import Exam
from grader.grading.grade import Grader
from grader.grading.marks import Marks
from labkit.errors import LabError

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """How a worker starts its children."""

    isolation: Isolation = "auto"
    hide: tuple[Path, ...] = ()
    preload: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    content: bytes
    name: str
    reveal: bool = False


@cache
def _equipment(setup: Setup) -> tuple[Launcher, Grader]:
    stack = ExitStack()
    launcher = stack.enter_context(open_launcher(setup.isolation, setup.hide, setup.preload))
    grader = stack.enter_context(Grader(launcher))
    Finalize(None, stack.close, exitpriority=0)  # a pool's process ends without running atexit
    return launcher, grader


@cache
def _exam(text: str) -> Exam:
    return Exam.model_validate_json(text)


def prepare(setup: Setup) -> str | None:
    """Warm this worker up. Gives the warning, if it cannot contain its children."""
    return _equipment(setup)[0].warning


def grade_job(setup: Setup, exam: str, job: Job) -> Marks:
    return _equipment(setup)[1].grade(job.content, _exam(exam), job.name, reveal=job.reveal)


def _follow_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the coordinator's to handle
    threading.Thread(target=watch, daemon=True).start()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise LabError(
            "A worker process was killed. Run this again: what was graded so far is kept."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def share_out(
    pool: Executor, setup: Setup, exam: Exam, jobs: Iterable[tuple[T, Job]], width: int
) -> Iterator[tuple[T, Marks]]:
    """Marks as they come. Only `width` notebooks are in hand at a time, so memory stays flat."""
    text = exam.model_dump_json(by_alias=True, exclude_unset=True)
    waiting = iter(jobs)
    running: dict[Future[Marks], T] = {}

    def top_up() -> None:
        for label, job in islice(waiting, width - len(running)):
            running[pool.submit(grade_job, setup, text, job)] = label

    top_up()
    while running:
        done = [(running.pop(future), future) for future in wait(running, return_when=FIRST_COMPLETED).done]
        top_up()
        yield from ((label, future.result()) for label, future in done)
