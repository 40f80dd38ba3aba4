"""Launchers of each kind, and canaries for their children to look for."""

import os
import secrets
import shutil
import socket
import sys
import sysconfig
import tempfile
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from grader.sandbox.launcher import open_launcher
from labkit.programs.notebook_run import NotebookRun
from labkit.schema.notebook import Cell
from labkit.schema.options import RequestOptions
from labkit.server.environment import Environment
from labkit.server.server import Server

PRELUDE = """
import os, socket, subprocess, sys, tempfile, threading, time
from pathlib import Path
from labkit import Lab

lab = Lab("a-lab-that-only-the-course-has")

@lab.webhook("try")
def attempt(body):
    try:
        return {"got": eval(body["code"], globals())}
    except (OSError, MemoryError, RuntimeError) as problem:
        return {"got": type(problem).__name__}
"""


class Student:
    """A notebook in a child, with a kit of its own."""

    def __init__(self, launcher, stack):
        self.server = stack.enter_context(Server())
        run = stack.enter_context(
            NotebookRun(self.server, Environment(), partial(launcher.launch, self.server))
        )
        self.target, self.process = run.target, run.process
        assert self.run(PRELUDE) is None

    def run(self, source):
        crash, _ = self.process.run(Cell(1, "code", dedent(source)), 60)
        return crash and crash.error

    def send(self, code):
        return self.target.send("try", {"code": code}, RequestOptions(timeout=60))

    def tries(self, code):
        """The expression's value, or the name of the error that the system gave."""
        exchange = self.send(code)
        assert exchange.status == 200, exchange.crash
        return exchange.response["got"]


@pytest.fixture(scope="package")
def unavailable():
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="package")
def canaries():
    # Open to everybody, so that only the containment stands in the way.
    course = Path(tempfile.mkdtemp(prefix="course-"))
    course.chmod(0o777)
    (course / "seed").write_text("canary", encoding="utf-8")
    (course / "seed").chmod(0o666)
    with socket.create_server(("127.0.0.1", 0)) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_CANARY", word := secrets.token_hex(8))
        among_libraries = Path(sysconfig.get_path("stdlib"), "wsgiref")
        yield SimpleNamespace(
            course=course, among_libraries=among_libraries, word=word, port=server.getsockname()[1]
        )
    shutil.rmtree(course)


@pytest.fixture(scope="package")
def launchers(canaries, unavailable):
    with ExitStack() as stack:

        @cache
        def launcher(way):
            if way == "plain":
                return stack.enter_context(open_launcher("plain"))
            if sys.platform != "linux" or (way == "user" and os.geteuid() != 0):
                pytest.skip("needs Linux, and root to become another user")
            hide = [canaries.course, canaries.among_libraries]
            opened = stack.enter_context(open_launcher(hide=hide, preload=["numpy.random"], at_best=way))
            if opened.isolation != way:
                unavailable(opened.warning)
            return opened

        yield launcher


@pytest.fixture
def student(launchers, student_of):
    return lambda way="namespaces": student_of(launchers(way))


@pytest.fixture
def student_of():
    with ExitStack() as stack:
        yield lambda launcher: Student(launcher, stack)


@pytest.fixture(scope="package")
def uncontained(launchers):
    """The control: what the same code gets with nothing in its way."""
    with ExitStack() as stack:
        yield Student(launchers("plain"), stack)
