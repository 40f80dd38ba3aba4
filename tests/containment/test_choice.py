"""Which way is chosen, and what the instructor is told."""

import sys

import pytest

from grader.containment.launcher import open_launcher
from labkit.errors import LabError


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
    with pytest.raises(LabError, match="must be contained, but only Linux"), open_launcher("required"):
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
        launcher.launch(kit)
