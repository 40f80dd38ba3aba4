"""start.py, and the files that describe the environment. Installs use tiny local wheels, not a network."""

import ast
import importlib.util
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
PROJECT = PYPROJECT["project"]
GROUPS = PYPROJECT["dependency-groups"]
PIN = "run: python scripts/pin.py"


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


start = load(ROOT / "start.py")

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")


# The files agree with each other


def normalised(lines):
    return {(canonicalize_name(r.name), r.specifier) for r in map(Requirement, lines)}


def selected(pins, machine):
    return sorted(
        f"{r.name}{r.specifier}" for r in map(Requirement, pins) if not r.marker or r.marker.evaluate(machine)
    )


MACHINES = [
    {
        "sys_platform": platform,
        "os_name": os_name,
        "platform_machine": processor,
        "python_full_version": version,
    }
    for (platform, os_name, processor), version in itertools.product(
        [("linux", "posix", "x86_64"), ("darwin", "posix", "arm64"), ("win32", "nt", "AMD64")],
        ["3.11.2", "3.11.9", "3.12.0", "3.13.0", "3.14.0", "3.15.0"],
    )
]


def test_the_lock_matches_pyproject():
    (locked,) = (package["metadata"] for package in LOCK["package"] if package["name"] == PROJECT["name"])

    def asked(entries):
        return normalised(entry["name"] + entry.get("specifier", "") for entry in entries)

    assert {name: asked(group) for name, group in locked["requires-dev"].items()} == {
        name: normalised(group) for name, group in GROUPS.items()
    }, PIN
    # What the build hook gave as the wheel's dependencies, and the one extra.
    shipped = [line for name in GROUPS.keys() - {"dev", "frameworks"} for line in GROUPS[name]]
    assert asked(locked["requires-dist"]) == normalised(shipped), PIN


def test_the_lock_names_only_the_public_index():
    sources = [package["source"] for package in LOCK["package"] if package["name"] != PROJECT["name"]]
    assert all(source == {"registry": "https://pypi.org/simple"} for source in sources)


def test_the_pins_are_those_of_the_lock():
    written = {path.name: path.read_text(encoding="ascii") for path in (ROOT / "requirements").iterdir()}
    assert written == load(ROOT / "scripts" / "pin.py").pin_files(), PIN
    assert "://" not in "".join(written.values())


def test_all_the_groups_together_have_one_version_of_each_package():
    for machine in MACHINES:
        names = [pin.partition("==")[0] for pin in set(selected(start.read_pins(list(GROUPS)), machine))]
        assert len(names) == len(set(names))


def test_a_student_gets_no_package_of_the_grader_the_tests_or_one_lab():
    names = {pin.partition("==")[0] for pin in start.read_pins(["student"])}
    assert {"jupyterlab", "openai"} <= names
    assert not names & {"nbgrader", "sqlalchemy", "jupytext", "openpyxl", "pytest", "langgraph", "mcp"}


def test_the_conda_environment_matches_pyproject():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    *conda, last = environment["dependencies"]
    *pip, project = last["pip"]
    assert project == "--editable ."
    conda_names = {"matplotlib": "matplotlib-base", "dask": "dask-core"}
    listed = [line for name, group in GROUPS.items() if not name.startswith("lab") for line in group]
    wanted = normalised([f"python{PROJECT['requires-python']}", "pip", *listed])
    assert normalised(conda + pip) == {(conda_names.get(name, name), versions) for name, versions in wanted}


def test_the_wheel_maps_the_course_into_the_packages():
    wheel = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {**wheel["sources"], **wheel["force-include"]} == {
        "notebooks": "labkit/shipped/notebooks",
        "cases": "labkit/shipped/cases",
        "answers": "grader/shipped/answers",
        "start.py": "grader/shipped/start.py",
        "start.bat": "grader/shipped/start.bat",
        "requirements": "grader/shipped/requirements",
        "LICENSE": "grader/shipped/LICENSE",
    }
    assert set(wheel["sources"]) <= set(wheel["only-include"])


def test_a_student_gets_the_projects_own_labkit_command():
    assert start.STUDENT_PROJECT["name"] == PROJECT["name"]
    assert start.STUDENT_PROJECT["scripts"] == {"labkit": PROJECT["scripts"]["labkit"]}


def test_start_uses_only_the_standard_library_and_old_syntax():
    tree = ast.parse((ROOT / "start.py").read_text(encoding="ascii"), feature_version=(3, 6))
    modules = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names - {"__future__"}


def test_start_bat_is_in_the_form_that_cmd_reads_in_any_code_page():
    content = (ROOT / "start.bat").read_bytes()
    assert content.isascii()
    assert content.count(b"\n") == content.count(b"\r\n")


def test_an_old_python_is_told_so():
    code = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", code, ROOT / "start.py"], capture_output=True, check=False)
    assert result.returncode == 2
    assert b"needs Python 3.11 or newer" in result.stderr


# start.py at work

CLI = "import json, sys\ndef main():\n    print(json.dumps(sys.argv[1:]))\n"
VERSION = ("python", "-c", "import tiny; print(tiny.VERSION)")


class Folder:
    """A student's folder with a stand-in labkit, in an awkward path and an ASCII locale."""

    def __init__(self, parent):
        self.path = parent / "내 실습 folder"
        self.wheels = parent / "wheels"
        self.wheels.mkdir()
        for name, version in [("tiny", "1"), ("tiny", "2"), ("spare", "1")]:
            self.add_wheel(name, version)
        self.write("labkit/__init__.py", "")
        self.write("labkit/cli.py", CLI)
        self.write("requirements/student.txt", "# pins\ntiny==1\nabsent==1 ; python_version < '3'\n")
        shutil.copy(ROOT / "start.py", self.path)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "PYTHON"))}
        self.env.update(LC_ALL="C", PYTHONUTF8="0", PIP_CONFIG_FILE=os.devnull, PIP_NO_INDEX="1")
        self.env.update(PIP_FIND_LINKS=self.wheels.as_uri(), PIP_USER="1", PIP_COMPILE="0")

    def add_wheel(self, name, version):
        info = f"{name}-{version}.dist-info"
        with zipfile.ZipFile(self.wheels / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", f"VERSION = {version}\n")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def make_venv(self):
        subprocess.run([start.BASE_PYTHON, "-m", "venv", "--without-pip", self.path / ".venv"], check=True)

    def spawn(self, *arguments):
        return subprocess.Popen(
            [sys.executable, self.path / "start.py", *arguments],
            cwd=self.wheels,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, status=0):
        with self.spawn(*arguments) as process:
            out, err = process.communicate(timeout=180)
        assert process.returncode == status, err
        return out.strip(), err


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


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
    monkeypatch.setattr(start, "run_python", lambda *_, **__: (False, b""))
    with pytest.raises(start.StartError, match=r"sudo apt install python3\.\d+-venv"):
        start.ensure_pip()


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
    assert "needs the internet. Later starts don't" in folder.run(status=2)[1]
    assert not (site_packages / "tiny-1.dist-info").exists()
    assert json.loads((folder.path / ".venv/start.json").read_bytes())["digest"] is None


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
    assert start.groups_for(command.split()) & GROUPS.keys() == GROUPS.keys() - {"dev", "frameworks"} | tools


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
