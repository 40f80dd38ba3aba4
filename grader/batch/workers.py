"""Share notebooks among workers, and the pool of workers on this machine."""

import os
import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from grader.batch.worker import Graded, Job, Setup, Worker
from grader.sandbox.launcher import open_fork_servers

T = TypeVar("T")

# Enough waiting notebooks that the workers stay busy while the gradebook is first opened.
_SPARE = 24
_CHECK_SECONDS = 1.0
_START_SECONDS = 3.0


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Job], Future[Graded]]
    size: Callable[[], int]  # how many notebooks it grades at once. Raises if it will never grade another


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_pool(setup: Setup, size: int) -> Iterator[Pool]:
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()

    def grade(job: Job) -> Graded:
        worker = idle.get()
        try:
            return worker.grade(job)
        finally:
            idle.put(worker)

    with ExitStack() as closing, ExitStack() as dismissing:
        threads, hide = ThreadPoolExecutor(size), [Path(path) for path in setup.hide]
        for fork_server in closing.enter_context(
            open_fork_servers(size, setup.isolation, hide, setup.preload)
        ):
            idle.put(worker := Worker(setup, fork_server))
            closing.callback(worker.close)
            dismissing.callback(worker.dismiss)
        closing.callback(threads.shutdown, cancel_futures=True)
        yield Pool(lambda job: threads.submit(grade, job), lambda: size)


def share_out(
    pool: Pool, jobs: Iterable[tuple[T, Job]], meanwhile: Callable[[], object] = lambda: None
) -> Iterator[tuple[T, Graded]]:
    """Marks as they come. Few notebooks are in hand at a time, so memory stays flat.

    `meanwhile` is called once the workers have something to do.
    """
    waiting = iter(jobs)
    running: dict[Future[Graded], T] = {}

    def top_up() -> None:
        for label, job in islice(waiting, max(0, 2 * pool.size() + _SPARE - len(running))):
            running[pool.submit(job)] = label

    top_up()
    if len(running) > 4 * pool.size():  # the workers start sooner with every core, and then have enough to do
        wait(running, _START_SECONDS, FIRST_COMPLETED)
    meanwhile()
    while running:
        done = wait(running, _CHECK_SECONDS, FIRST_COMPLETED).done
        # In the order given, so that the first failure is the one reported.
        for future in [future for future in running if future in done]:
            yield running.pop(future), future.result()
        top_up()
