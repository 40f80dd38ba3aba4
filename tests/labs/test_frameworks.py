"""Agent frameworks on the kit. Their solutions' marks are in test_labs.py."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(("way", "received"), [("as shipped", []), ("unguarded", ["langsmith", "openai"])])
def test_no_framework_sends_its_traces(tmp_path, way, received):
    command = [sys.executable, Path(__file__).with_name("traced_frameworks.py"), way]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "calls": [3, 3, 3],
        "received": received,
        "outside": [],
    }


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_exploration_makes_the_calls_that_the_student_s_loop_makes(solved, lang):
    names = solved("lab02", lang)
    own, framework = names["lab"].compare(names["loops"], "compare").reports.values()
    assert (own.ok, framework.ok) == (True, True)
    assert [len(result.trace) for result in own.results] == [
        len(result.trace) for result in framework.results
    ]
    faults = ("bad-arguments", "unknown-tool", "loop")
    sent = [names["lab"].call("my-supervisor-sdk", names["REQUEST"], faults={"model": one}) for one in faults]
    assert [exchange.status for exchange in sent] == [200, 500, 500]


def test_the_exploration_runs_without_the_package(solved, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "agents", None)
    assert solved("lab02", "en")["Agent"] is None
    assert "not installed" in capsys.readouterr().out
