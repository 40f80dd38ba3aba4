"""The files that describe the environment agree with each other."""

import ast
import importlib.util
import itertools
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bootstrap import plan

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
    shipped = [line for name in GROUPS.keys() - {"installer", "dev", "frameworks"} for line in GROUPS[name]]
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
        names = [pin.partition("==")[0] for pin in set(selected(plan.read_pins(list(GROUPS)), machine))]
        assert len(names) == len(set(names))


def test_a_student_gets_no_package_of_the_grader_the_tests_or_one_lab():
    names = {pin.partition("==")[0] for pin in plan.read_pins(["student"])}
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
        "bootstrap": "grader/shipped/bootstrap",
        "start.py": "grader/shipped/start.py",
        "pyproject.toml": "grader/shipped/pyproject.toml",
        "start.bat": "grader/shipped/start.bat",
        "requirements": "grader/shipped/requirements",
        "LICENSE": "grader/shipped/LICENSE",
    }
    assert set(wheel["sources"]) <= set(wheel["only-include"])


def test_a_student_gets_the_projects_own_labkit_command():
    assert plan.STUDENT_PROJECT["name"] == PROJECT["name"]
    assert plan.STUDENT_PROJECT["scripts"] == {"labkit": PROJECT["scripts"]["labkit"]}


def test_start_uses_only_the_standard_library_and_old_syntax():
    trees = [ast.parse((ROOT / "start.py").read_text(encoding="ascii"), feature_version=(3, 6))]
    trees += [ast.parse(path.read_text(encoding="ascii")) for path in (ROOT / "bootstrap").glob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    allowed = sys.stdlib_module_names - {"__future__"} | {"bootstrap"}
    assert {module.partition(".")[0] for module in modules} <= allowed


def test_start_bat_is_in_the_form_that_cmd_reads_in_any_code_page():
    content = (ROOT / "start.bat").read_bytes()
    assert content.isascii()
    assert content.count(b"\n") == content.count(b"\r\n")


def test_an_old_python_is_told_so():
    code = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path(sys.argv[1])"
    result = subprocess.run([sys.executable, "-c", code, ROOT / "start.py"], capture_output=True, check=False)
    assert result.returncode == 2
    assert b"needs Python 3.11 or newer" in result.stderr
