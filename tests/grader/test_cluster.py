"""`grader grade --scheduler`, on a real Dask scheduler and workers on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from distributed import Client

import grader
import labkit
from grader.batch import cluster
from grader.batch.run import Options, Watcher, grade_class
from grader.batch.worker import Setup
from grader.gradebook.book import open_gradebook
from labkit import LabError
from labkit.base import files

LAB = "lab01"
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Dask:
    """Its processes start in a folder of their own, and are told of no course."""

    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        note = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", note)
        self.address = json.loads(until(lambda: note.is_file() and note.read_bytes()))["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, program, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments],
            cwd=self._folder,
            env=os.environ | {"TMPDIR": str(self._folder)} | environment,
            stderr=subprocess.DEVNULL,
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def worker(self, threads, **environment):
        return self._start("worker", self.address, "--no-nanny", "--nthreads", str(threads), **environment)

    def await_workers(self, count):
        until(lambda: len(self.client.nthreads()) == count)


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:
        yield Dask(tmp_path, stack)


@pytest.fixture
def course(new_course, trials):
    course = new_course()
    files.write(course.submitted("a", LAB) / f"{LAB}.ipynb", trials(LAB, "en").hand_in())
    return course


@pytest.mark.slow
def test_a_worker_is_killed_and_everybody_is_graded_once_with_the_local_scores(dask, course, trials):
    doomed, survivor = dask.worker(threads=1), dask.worker(threads=2)
    for number in range(11):
        # Both editions, which two threads of one worker then grade at the same time.
        content = trials(LAB, ("en", "ko")[number % 2]).hand_in((None, ["split"], ())[number % 3])
        files.write(course.submitted(f"s{number:02}", LAB) / f"{LAB}.ipynb", content)
    local = grade_class(course, LAB, Options(jobs=1))
    shutil.rmtree(course.results(LAB))
    dask.await_workers(2)
    graded = []

    def kill_in_mid_notebook():
        # Its own worker, that worker's template, and what the template forked.
        started = until(lambda: len(found := descendants(doomed)) >= 3 and found)
        doomed.kill()
        return started, len(graded)

    with ThreadPoolExecutor(1) as aside:
        killing = aside.submit(kill_in_mid_notebook)
        watcher = Watcher(graded=lambda record: graded.append(record.student))
        summary = grade_class(course, LAB, Options(scheduler=dask.address), watcher)
    started, graded_by_then = killing.result()
    assert graded_by_then < len(graded)
    assert summary == local
    assert {row.score for row in summary.students} == {0, 10, 15}
    assert sorted(graded) == [row.id for row in local.students]
    with open_gradebook(course) as gradebook:
        entered = [(one.student_id, one.code_score) for one in gradebook.assignment_submissions(LAB)]
    assert sorted(entered) == [(row.id, row.score) for row in local.students]
    until(lambda: not descendants(survivor) and not any(map(is_alive, started)))


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_a_cluster_that_cannot_grade_says_why(dask, course, tmp_path, monkeypatch):
    options = Options(scheduler=dask.address)
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
    with pytest.raises(LabError, match=f"has no workers. Start some with `dask worker {dask.address}`"):
        grade_class(course, LAB, options)

    for package in (labkit, grader):
        shutil.copytree(Path(package.__file__).parent, tmp_path / "other" / package.__name__)
    files.write(tmp_path / "other" / "labkit" / "newer.py", "")
    dask.worker(threads=1, PYTHONPATH=str(tmp_path / "other"))
    dask.await_workers(1)
    (name,) = dask.client.nthreads()
    with pytest.raises(LabError, match=f"another version of the kit, or none: {name}"):
        grade_class(course, LAB, options)

    # As if that worker had joined after the check.
    monkeypatch.setattr(cluster, "_check_kits", lambda client, address: None)
    with pytest.raises(LabError, match="A worker has another version of the kit"):
        grade_class(course, LAB, options)

    with pytest.raises(LabError, match="was lost"), cluster.cluster_pool(Setup(), dask.address) as pool:
        dask.scheduler.kill()
        until(lambda: not pool.size())
    assert not course.results(LAB).exists()


def test_a_bad_address_or_a_missing_extra_says_the_fix(course, monkeypatch):
    for address in ("", ":8786", "tcp://", "127.0.0.1", "127.0.0.1:99999"):
        with pytest.raises(LabError, match="such as tcp://HOST:8786"):
            grade_class(course, LAB, Options(scheduler=address))
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        options = Options(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(LabError, match="No Dask scheduler answers"):
            grade_class(course, LAB, options)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(LabError, match=r"orchestration-labs\[cluster\]"):
            grade_class(course, LAB, options)
