"""A notebook pays for its own CPU time and its own waiting, whatever else the machine is doing."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from textwrap import dedent

import pytest

from grader.authoring.exam import set_exam
from grader.grading.grade import Grader
from labkit.base import blocked, clock, i18n, usage
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.program_run import Overloaded
from labkit.schema import catalog
from labkit.schema.cases import Suite
from labkit.schema.notebook import Cell
from labkit.schema.options import RequestOptions
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.standin.model import StandInModel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a test crowd one core")

WORK = """
import os, signal, subprocess, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from labkit import Lab
lab = Lab("lab01")

def work(seconds):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
    return {"done": True}

def ask(after=0, **options):
    work(after)
    return lab.http.post("/webhook/it-agent", json={"question": "VPN?", "user": "x"}, **options).json()

def spin():
    while True:
        pass

lab.webhook("do")(lambda body: eval(body["code"], globals()))
"""
RIVAL = "import os, time; os.sched_setaffinity(0, {%d})\nwhile time.process_time() < 5: pass"


@contextmanager
def crowded():
    """`work` gets a seventh of its core at most, so it takes seven times its CPU time."""
    code = RIVAL % min(os.sched_getaffinity(0))
    with ExitStack() as stack:
        for _ in range(6):
            rival = subprocess.Popen([sys.executable, "-S", "-c", code], start_new_session=True)
            stack.callback(stack.enter_context(rival).kill)
        yield


@pytest.fixture
def sit(launchers):
    with ExitStack() as stack:

        def start(way="namespaces", model=None):
            server, environment = stack.enter_context(Server()), Environment(model=model or StandInModel())
            notebook_run = stack.enter_context(
                NotebookRun(server, environment, partial(launchers(way).launch, server))
            )
            run(notebook_run, WORK)
            assert notebook_run.crashes == []
            return notebook_run

        yield start


def run(notebook_run, source, number=1):
    notebook_run.run(Cell(number, "code", dedent(source)))


def do(notebook_run, code, timeout=1, **options):
    return notebook_run.target.send("do", {"code": code}, RequestOptions(timeout=timeout, **options))


def check(notebook_run, *codes):
    cases = [{"name": f"case {at}", "body": {"code": code}} for at, code in enumerate(codes)]
    return notebook_run.check(Suite.model_validate({"webhook": "do", "cases": cases}), "one").results


@pytest.mark.slow
@pytest.mark.parametrize("way", ["namespaces", "user", "process", "plain"])
def test_waiting_for_a_core_is_free(sit, way):
    notebook_run = sit(way)
    with crowded():
        exchange = do(notebook_run, "work(0.3)")
    assert (exchange.status, exchange.seconds > 1) == (200, True)


def test_so_it_is_in_a_cell_and_in_a_process_that_the_cell_starts(sit, monkeypatch):
    notebook_run = sit()
    monkeypatch.setattr("labkit.programs.notebook_run.CELL_TIMEOUT", 1)
    began = time.monotonic()
    with crowded():
        run(notebook_run, "if not (pid := os.fork()): work(0.3); os._exit(0)\nos.waitpid(pid, 0)")
    assert (notebook_run.crashes, time.monotonic() - began > 1) == ([], True)


@pytest.mark.slow
def test_so_it_is_in_the_notebook_s_own_kernel(kit, target):
    scope = {}
    exec(WORK[WORK.index("def work") : WORK.index("def ask")], {"os": os, "time": time}, scope)
    kit.handlers.functions["do"] = lambda body: scope["work"](0.3)
    with crowded():
        exchange = target.send("do", {}, RequestOptions(timeout=1))
    assert (exchange.status, exchange.seconds > 1) == (200, True)


def test_so_it_is_on_a_system_that_shows_no_threads(sit, monkeypatch):
    notebook_run = sit("plain")
    monkeypatch.setattr(usage, "SEES_THREADS", False)
    monkeypatch.setattr(usage, "_FULL", 0.9 / os.cpu_count())  # the test fills one core
    with crowded():
        exchange = do(notebook_run, "work(0.3)")
    assert (exchange.status, exchange.seconds > 1) == (200, True)
    assert do(notebook_run, "time.sleep(100)", 0.3).timed_out


def test_no_more_cpu_time_is_charged_than_the_machine_had(monkeypatch):
    looks = iter([usage.Usage(at=0, cpu=1), usage.Usage(at=0.25, cpu=1000)])
    monkeypatch.setattr(usage, "look", lambda pid: next(looks))
    watched = clock.Clock()
    watched.read()
    time.sleep(clock.TICK)
    assert watched.read() == 0.25 * os.cpu_count()


def test_agents_wait_for_a_call_that_is_kept_from_a_core(sit):
    notebook_run = sit()
    with crowded():
        exchange = do(notebook_run, "list(ThreadPoolExecutor().map(ask, [0, 0.3]))", together=2, hold=1)
    first, second = [call for call in exchange.trace if call.kind == "agent"]
    assert first.start + 1 < second.start < first.start + first.seconds


def test_a_process_that_is_stopped_for_a_while_still_answers(sit):
    notebook_run = sit()
    pid = notebook_run.process._link.child.pid
    os.kill(pid, signal.SIGSTOP)
    threading.Timer(2, os.kill, (pid, signal.SIGCONT)).start()
    assert do(notebook_run, "work(0)").status == 200


class Laborious(StandInModel):
    """Its first answer takes the kit's loop 1.5 s of CPU time."""

    seconds = 1.5

    async def generate(self, chat, ctx, emit=None):
        end, self.seconds = time.thread_time() + self.seconds, 0
        while time.thread_time() < end:
            pass
        return await super().generate(chat, ctx)


def test_waiting_for_the_kit_is_free(sit):
    assert do(sit(model=Laborious()), "ask()").status == 200


def test_a_case_that_the_student_s_own_timeout_lost_to_a_delay_is_tried_again(sit):
    (result,) = check(sit(model=Laborious()), "ask(timeout=1)")
    assert result.passed


HANGS = {
    "a loop": "spin()",
    "a sleep": "time.sleep(100)",
    "short sleeps": "[time.sleep(0.01) for _ in range(10_000)]",
    "a deadlock": "[(lock := threading.Lock()).acquire(), lock.acquire()]",
    "threads": "list(ThreadPoolExecutor(30).map(lambda _: spin(), range(30)))",
    "children": "[os.fork() or spin() for _ in range(8)] and os.wait()",
    "child after child": "[subprocess.call('true') for _ in range(10**6)]",
    "calls to the kit": "[lab.http.get('/health') for _ in range(10**6)]",
    "one call to C": "9 ** 9 ** 9",
    "stopping itself": "signal.pthread_kill(threading.get_ident(), signal.SIGSTOP)",
}


@pytest.mark.parametrize("hang", HANGS)
def test_a_hang_reaches_the_limit(sit, hang):
    notebook_run = sit("process")
    exchange = do(notebook_run, HANGS[hang], 0.3)
    assert exchange.timed_out and exchange.crash.error == i18n.text("server.stuck", seconds=0.3)
    assert do(notebook_run, "work(0)", 5).status == 200


@pytest.mark.slow
@pytest.mark.parametrize("way", ["namespaces", "user", "plain"])
def test_a_hung_cell_is_told_its_whole_limit_in_both_runs_and_shortens_no_other(sit, monkeypatch, way):
    notebook_run = sit(way)
    monkeypatch.setattr("labkit.programs.notebook_run.CELL_TIMEOUT", 1.6)
    for _ in range(2):
        notebook_run.start_over()
        run(notebook_run, "import time\nwhile True: print(1)")
        run(notebook_run, "time.sleep(1.2)", 2)
        (failed,) = notebook_run.crashes
        assert failed.crash.error == i18n.text("notebook.cell_interrupted", seconds=1.6)


def test_a_shortened_limit_is_explained_and_the_second_run_starts_with_the_whole(sit, monkeypatch):
    notebook_run = sit()
    monkeypatch.setattr("labkit.programs.program_run.OFFLINE_TIMEOUT", 0.6)
    monkeypatch.setattr("labkit.programs.program_run.SHORT_TIMEOUT", 0.3)
    whole, short = (i18n.text("server.stuck", seconds=seconds) for seconds in (0.6, 0.3))
    first, second = check(notebook_run, "time.sleep(100)", "time.sleep(100)")
    assert (first.crash.error, first.crash.lines[-1].function) == (whole, "<lambda>")
    assert second.crash.error == f"{short} {i18n.text('notebook.shortened', usual=0.6, short=0.3)}"
    notebook_run.start_over()
    run(notebook_run, WORK)
    assert check(notebook_run, "time.sleep(100)")[0].crash.error == whole


@pytest.fixture
def full_waits(monkeypatch):
    monkeypatch.setattr(blocked, "_IS_KNOWN", False)


def test_only_the_first_case_that_fails_for_calls_in_turn_waits_the_whole_time(sit, full_waits):
    def case(code):
        return {"body": {"code": code}, "expect": {"calls": {"it-agent": {"together": 2}}}}

    in_turn, at_once = case("ask() and ask()"), case("{'all': list(ThreadPoolExecutor().map(ask, (0, 0)))}")
    suite = Suite.model_validate({"webhook": "do", "cases": [at_once, in_turn, in_turn, at_once]})
    results = sit().check(suite, "one").results
    assert [one.passed for one in results] == [True, False, False, True]
    assert [re.search(r"[\d.]+", one.notes()[0])[0] for one in results[1:3]] == ["2", "0.2"]


@pytest.mark.parametrize(("together", "wait"), [(2, "0.2"), (0, "2")])
def test_a_hang_uses_up_that_wait_only_in_a_case_that_has_one(sit, full_waits, monkeypatch, together, wait):
    def case(code, together):
        return {"body": {"code": code}, "expect": {"calls": {"it-agent": {"together": together}}}}

    monkeypatch.setattr("labkit.programs.program_run.OFFLINE_TIMEOUT", 0.3)
    cases = [case("time.sleep(100)", together), case("ask() and ask()", 2)]
    hung, in_turn = sit().check(Suite.model_validate({"webhook": "do", "cases": cases}), "one").results
    assert hung.timed_out and re.search(r"[\d.]+", in_turn.notes()[0])[0] == wait


def test_code_that_never_gets_to_run_has_no_verdict(sit, monkeypatch):
    notebook_run = sit()
    monkeypatch.setattr(clock, "LONGEST_DELAY", 0.1)
    monkeypatch.setattr("labkit.programs.program_run.OFFLINE_TIMEOUT", 0.5)
    monkeypatch.setattr(usage.Usage, "is_held_up", lambda self, before: True)
    with pytest.raises(Overloaded, match="overloaded"):
        check(notebook_run, "time.sleep(100)")


def test_nor_has_its_notebook_a_score(trials, launchers, monkeypatch):
    one = trials("lab01", "en")
    exam = set_exam(one.answers, "lab01", "en", "seed", {"en": catalog.shipped()})
    monkeypatch.setattr(clock, "LONGEST_DELAY", 0.1)
    monkeypatch.setattr("labkit.programs.notebook_run.CELL_TIMEOUT", 0.5)
    monkeypatch.setattr(clock.Clock, "read", lambda self: 0.0)
    with Grader(launchers("namespaces")) as grader:
        marks = grader.grade(one.hand_in(own={"split": "import time; time.sleep(100)"}), exam)
    assert marks.score is None and marks.was_held_up and "overloaded" in marks.notes[0]
