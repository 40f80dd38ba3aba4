"""Which way is chosen, and what the instructor is told."""

import os
import sys
from contextlib import ExitStack, closing

import psutil
import pytest

from grader.sandbox.launcher import launcher_on, open_fork_servers, open_launcher
from labkit.base.errors import LabError


def test_only_namespaces_come_without_a_warning(launchers):
    assert launchers("namespaces").warning is None
    assert "runs as you" in launchers("process").warning or "all that you can" in launchers("process").warning
    assert "plain processes were asked for" in launchers("plain").warning
    assert launchers("plain").isolation == "process"


def test_other_systems_get_plain_processes_or_an_error(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with open_launcher() as launcher:
        assert launcher.isolation == "process"
        assert "only Linux" in launcher.warning and "the answers" in launcher.warning
    with (
        pytest.raises(LabError, match=r"must run in a sandbox, and only Linux.*--isolation auto"),
        open_launcher("required"),
    ):
        pass


def test_a_wrong_name_is_corrected():
    with pytest.raises(LabError, match="required"), open_launcher("require"):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a template")
def test_a_module_that_cannot_be_preloaded_is_named(kit):
    with (
        open_launcher(preload=["no_such_module"]) as launcher,
        pytest.raises(LabError, match="no_such_module"),
    ):
        launcher.launch(kit.server)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a template")
def test_every_worker_hears_why_the_warming_failed(kit):
    with open_fork_servers(2, "auto", [], ["no_such_module"]) as controls:
        for control in reversed(controls):
            with pytest.raises(LabError, match="no_such_module"):
                launcher_on(control, "auto", []).launch(kit.server)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs Linux, and root")
@pytest.mark.parametrize("way", ["namespaces", "user"])
def test_templates_that_warmed_up_together_share_no_user_and_end_apart(way, student_of, unavailable):
    with open_fork_servers(2, "auto", [], [], way) as controls, ExitStack() as stack:
        launchers = [stack.enter_context(closing(launcher_on(control, "auto", []))) for control in controls]
        if launchers[0].isolation != way:
            unavailable(launchers[0].warning)
        students = [student_of(launcher) for launcher in launchers]
        first, second = (psutil.Process(student.process._link.child.pid) for student in students)
        assert len({0, first.uids().real, second.uids().real}) == 3
        controls[0].close()
        first.wait(30)
        assert second.is_running()
        assert students[1].tries("1 + 1") == 2
