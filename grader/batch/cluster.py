"""A pool of workers on a Dask cluster. They share no disk with us: the exam and each notebook travel."""

import dataclasses
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from grader.batch.worker import OTHER_KIT, Graded, Job, Setup, Worker
from grader.batch.workers import Pool
from grader.course.exams import kit_digest
from labkit.base.errors import LabError

CONNECT_SECONDS = 5.0
# How long a cluster may be without workers: before the first notebook, and later, while they restart.
FIRST_WORKER_SECONDS = 5.0
NEXT_WORKER_SECONDS = 60.0
_KEPT = "Run this again: what was graded so far is kept."

# In a Dask worker: our own workers, one for each of its threads that has had a notebook.
_idle: dict[Setup, list[Worker]] = defaultdict(list)
_idle_lock = threading.Lock()


def grade_job(setup: Setup, job: Job) -> Graded:
    with _idle_lock:
        worker = _idle[setup].pop() if _idle[setup] else Worker(setup)
    try:
        graded = worker.grade(job)
    except BaseException:
        worker.close()
        raise
    with _idle_lock:
        _idle[setup].append(worker)
    return graded


def dismiss_idle(setup: Setup) -> None:
    with _idle_lock:
        workers = _idle.pop(setup, [])
    for worker in workers:
        # It runs on the Dask worker's event loop, which must not wait.
        threading.Thread(target=worker.close).start()


@contextmanager
def cluster_pool(setup: Setup, address: str) -> Iterator[Pool]:
    setup = dataclasses.replace(setup, kit=kit_digest())
    with _connect(address) as client:
        from distributed import KilledWorker

        census = _Census(client, address)
        try:
            census.await_first()
            _check_kits(client, address)
            # Dask itself moves a dead worker's notebooks. A retry is for one of our own that was killed.
            executor = client.get_executor(pure=False, retries=1)
            yield Pool(partial(executor.submit, grade_job, setup), census.threads)
        except KilledWorker:
            raise LabError(
                f"Several workers of {address} died on one notebook. Look in their logs. {_KEPT}"
            ) from None
        except CancelledError:
            raise _lost(address) from None
        finally:
            if client.status == "running":
                with suppress(Exception):  # the first failure is the one to report
                    client.run(dismiss_idle, setup, on_error="ignore", callback_timeout=CONNECT_SECONDS)


def _lost(address: str) -> LabError:
    return LabError(f"The scheduler at {address} was lost. Start it again. {_KEPT}")


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise LabError(
            '--scheduler needs Dask. Install the extra: pip install "orchestration-labs[cluster]"'
        ) from None
    # Given no host, Dask would start a cluster of its own or look for this machine's outside address.
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host.strip() and port.isdecimal() and 0 < int(port) < 65536):
        raise LabError(f'"{address}" is not a scheduler\'s address. Give one such as tcp://HOST:8786.')
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs a traceback for what we explain
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as problem:
        raise LabError(
            f"No Dask scheduler answers at {address} ({problem}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None


def _check_kits(client: Any, address: str) -> None:
    try:
        client.run_on_scheduler(kit_digest)  # it unpacks each task, so it needs the kit too
    except ImportError:
        raise LabError(f"The scheduler at {address} lacks the kit. Install it there too.") from None
    theirs = client.run(kit_digest, on_error="return")
    # One that cannot be reached has died, and the scheduler will drop it.
    odd = sorted(
        name for name, found in theirs.items() if found != kit_digest() and not isinstance(found, OSError)
    )
    if odd:
        raise LabError(
            f"These workers have another version of the kit, or none: {', '.join(odd)}. {OTHER_KIT}"
        )


class _Census:
    """Counts the cluster's threads. Dask would wait for ever for a worker to come."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._threads = 0
        self._counted = float("-inf")
        self._seen = time.monotonic()

    def await_first(self) -> None:
        while not self._count(FIRST_WORKER_SECONDS):
            time.sleep(0.1)

    def threads(self) -> int:
        return self._count(NEXT_WORKER_SECONDS) if time.monotonic() - self._counted > 1 else self._threads

    def _count(self, patience: float) -> int:
        if self._client.status != "running":
            raise _lost(self._address)
        try:
            self._threads = sum(self._client.nthreads().values())
        except (OSError, RuntimeError):
            raise _lost(self._address) from None
        self._counted = time.monotonic()
        if self._threads:
            self._seen = self._counted
        elif self._counted - self._seen > patience:
            raise LabError(
                f"The scheduler at {self._address} has no workers. Start some with "
                f"`dask worker {self._address}`. {_KEPT}"
            )
        return self._threads
