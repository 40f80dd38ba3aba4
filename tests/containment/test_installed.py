"""The wheel's layout, in an awkward folder, run by an ordinary user who is then killed."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import grader

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux contains a submission")

CELL = """
import subprocess
from pathlib import Path
from labkit import Lab

def read(path):
    try:
        return Path(path).read_text()
    except OSError:
        return "refused"

subprocess.call("sleep 30 &", shell=True, start_new_session=True)
raise ValueError(*map(read, {paths!r}), Lab("lab01").http.get("/health").status_code)
"""


@pytest.fixture(scope="module")
def installed():
    with tempfile.TemporaryDirectory(prefix="강의 자료 ") as name:
        top = Path(name)
        top.chmod(0o755)
        venv.create(top / "env", symlinks=True)
        (top / "link").symlink_to("env")
        packages = next((top / "env/lib").glob("python*/site-packages"))
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
        for package in ("labkit", "grader"):
            shutil.copytree(Path(grader.__file__).parents[1] / package, packages / package)
        canaries = [packages / "grader/course/answers/lab.py", packages / "과정/seed", packages / "public"]
        for path in canaries:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("canary", encoding="utf-8")
        (top / "tmp").mkdir()
        (top / "tmp").chmod(0o1777)
        yield SimpleNamespace(python=top / "link/bin/python", canaries=canaries, tmp=top / "tmp")


@contextmanager
def grading(installed, namespaces):
    """Gives the grader's report, then kills it and checks that nothing of it is left."""
    source = CELL.format(paths=[str(path) for path in installed.canaries])
    script = Path(__file__).with_name("installed_grader.py")
    command = [installed.python, "-P", script, namespaces, installed.canaries[1].parent, source]
    environment = {"TMPDIR": str(installed.tmp), "PYTHONUTF8": "1", "PATH": os.defpath}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield json.loads(process.stdout.readline())
            family = psutil.Process(process.pid).children(recursive=True)
            assert "sleep" in [one.name() for one in family]
        finally:
            process.kill()
    deadline = time.monotonic() + 15
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert list(installed.tmp.iterdir()) == []


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_an_ordinary_user_gets_namespaces(installed, launchers):
    launchers("namespaces")
    with grading(installed, "allowed") as report:
        assert report["uid"] != 0
        assert (report["isolation"], report["warning"]) == ("namespaces", None)
        assert report["said"].startswith("ValueError: ('refused', 'refused', 'canary', 200)")


def test_where_they_are_forbidden_it_says_so_and_grades(installed, launchers):
    launchers("namespaces")
    with grading(installed, "forbidden") as report:
        assert report["isolation"] == "process"
        assert "unshare: Operation not permitted" in report["warning"]
        assert "must run in a sandbox" in report["refusal"]
        assert "'canary', 200)" in report["said"]
