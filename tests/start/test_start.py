"""start.py at work."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from bootstrap import StartError, install, plan, steps
from bootstrap.paths import PINS
from tests.start.folders import VERSION, Folder, write_wheel

GROUPS = {path.stem for path in PINS.glob("*.txt")}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("ready"))
    folder.run()
    return folder


@pytest.mark.parametrize(
    ("arguments", "received"),
    [([], ["lab"]), (["--lang", "ko"], ["lab", "--lang", "ko"]), (["labkit", "a b", "-v"], ["a b", "-v"])],
)
def test_arguments_reach_labkit_with_no_second_set_up(ready, arguments, received):
    assert ready.run(*arguments) == (json.dumps(received), "")


def test_a_command_runs_in_the_environment_from_the_callers_folder(ready):
    code = "import json, labkit, os; print(json.dumps([os.getcwd(), os.get_exec_path()[0]])); exit(7)"
    cwd, first = json.loads(ready.run("python3", "-c", code, status=7)[0])
    assert ready.wheels.samefile(cwd)
    assert Path(first).parent.samefile(ready.path / ".venv")


@posix_only
def test_ctrl_c_reaches_the_command(ready):
    code = (
        "import signal, sys, time; signal.signal(signal.SIGINT, lambda *_: sys.exit(42));"
        "print(flush=True); time.sleep(60)"
    )
    with ready.spawn("python", "-c", code) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 42


def test_an_unknown_command_is_named(ready):
    assert "there is no command 'labkti'" in ready.run("labkti", status=2)[1]


def test_start_alone_asks_for_the_whole_zip(folder):
    shutil.rmtree(folder.path / "labkit")
    assert "Unpack the whole zip" in folder.run(status=2)[1]
    assert not (folder.path / ".venv").exists()


@posix_only
def test_a_linked_venv_is_never_emptied(folder):
    (folder.path / ".venv").symlink_to(folder.wheels)
    assert "ordinary folder" in folder.run(status=2)[1]
    assert len(list(folder.wheels.iterdir())) == 3


def test_a_python_with_no_pip_is_given_the_fix(monkeypatch):
    for name in ("ask", "run"):
        monkeypatch.setattr(steps, name, lambda *_: steps.Outcome(False, ""))
    with pytest.raises(StartError, match=r"sudo apt install python3\.\d+-venv"):
        install.find_pip()


def test_two_starts_rebuild_a_moved_venv_once(ready, folder):
    shutil.copytree(ready.path / ".venv", folder.path / ".venv", symlinks=True)
    with folder.spawn() as first, folder.spawn() as second:
        outs, errs = zip(first.communicate(timeout=180), second.communicate(timeout=180), strict=True)
    assert outs == ('["lab"]\n', '["lab"]\n')
    assert "".join(errs).count("This happens once") == 1


def test_a_half_installed_venv_is_rebuilt_and_a_failure_is_explained(folder):
    folder.make_venv()
    (site_packages,) = folder.path.glob(".venv/[Ll]ib/**/site-packages")
    (site_packages / "tiny-1.dist-info").mkdir()
    shutil.rmtree(folder.wheels)
    folder.wheels.mkdir()
    assert "has no tiny==1 for Python" in folder.run(status=2)[1]
    assert not (site_packages / "tiny-1.dist-info").exists()
    assert json.loads((folder.path / ".venv/start.json").read_bytes())["digest"] is None


@pytest.mark.slow
def test_a_labs_packages_arrive_with_that_lab(folder):
    folder.write("requirements/lab06.txt", "spare==1\n")
    folder.write("cases/ko/lab01/lab.json", "{}")
    folder.run("python", "-c", "import spare", status=1)
    folder.write("cases/ko/lab06/lab.json", "{}")
    folder.run("python", "-c", "import spare")


@pytest.mark.parametrize(
    ("command", "tools"),
    [
        ("grader demo", set()),
        ("jupyter lab", set()),
        ("ruff check", {"dev"}),
        ("python -m pytest", {"dev", "frameworks"}),
    ],
)
def test_a_checkout_gets_the_test_tools_only_for_a_command_that_uses_them(command, tools):
    assert plan.groups_for(command.split()) & GROUPS == GROUPS - {"dev", "frameworks"} | tools


@pytest.mark.slow
def test_a_checkout_follows_its_pins_and_keeps_an_existing_venv(folder):
    folder.write("grader/__init__.py", "")
    folder.write(
        "pyproject.toml", '[project]\nname = "kit"\nversion = "1"\nscripts.grader = "labkit.cli:main"'
    )
    folder.write("requirements/dev.txt", "spare==1\n")
    folder.make_venv()
    folder.write(".venv/mine.txt", "")
    assert folder.run("grader", "demo")[0] == '["demo"]'
    assert not list(folder.path.glob(".venv/**/spare.py"))
    folder.run("python", "-c", "import spare")
    assert folder.run("grader", "demo") == ('["demo"]', "")

    folder.write("requirements/student.txt", "tiny==2\n")
    folder.write("requirements/dev.txt", "")
    assert folder.run(*VERSION)[0] == "2"
    folder.run("python", "-c", "import spare", status=1)
    assert (folder.path / ".venv/mine.txt").exists()


@pytest.mark.slow
def test_a_courses_packages_come_with_what_they_need_and_change_no_pin(folder):
    write_wheel(folder.wheels, "table", "1", needs=["spare", "tiny"])
    folder.write("requirements/course/hr.txt", "table")
    assert folder.run("python", "-c", "import table, spare, tiny; print(tiny.VERSION)")[0] == "1"

    write_wheel(folder.wheels, "greedy", "1", needs=["tiny>1"])
    folder.write("requirements/course.txt", "greedy")
    assert "need different versions of one package" in folder.run(status=2)[1]
