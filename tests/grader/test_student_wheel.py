"""The student's wheel. scripts/check_hosted.py takes it through a real JupyterHub, with the network."""

import email
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement

from grader.authoring.trials import Trials
from grader.batch.choice import Chooser, Content
from grader.course.folder import Course
from grader.course.refresh import read_source, refresh
from grader.course.student_wheel import write_wheel
from labkit.base import files
from labkit.programs.project import Project
from tests.grader.own_lab import LAB, make_course, unzipped

COLAB = Path(__file__).parents[2] / "scripts/colab_versions.txt"
# Colab's shell, and the two of its functions that the kit calls, as their source describes them.
AS_IN_COLAB = """
import json, sys, types
type(get_ipython()).__module__ = "google.colab._shell"
on_screen = lambda kind, timeout_sec: {"get_ipynb": {"ipynb": json.load(open("../screen.json"))}}[kind]
sys.modules["google.colab._message"] = types.SimpleNamespace(blocking_request=on_screen)
sys.modules["google.colab.files"] = types.SimpleNamespace(download=lambda path: print("downloads", path))
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("wheel"))


@pytest.fixture
def course(made, tmp_path):
    return Course.open(shutil.copytree(made.root, tmp_path / "내 course"))


def needs(wheel):
    (text,) = (content for name, content in unzipped(wheel).items() if name.endswith("/METADATA"))
    return list(map(Requirement, email.message_from_bytes(text).get_all("Requires-Dist")))


def test_release_writes_a_wheel_with_one_lab_and_no_answer(course, run):
    done = run("grader", "release", course.root, LAB)
    (wheel,) = course.root.glob("handouts/*.whl")
    assert str(wheel) in done.stdout
    held = unzipped(wheel)
    assert {name.split("/")[0] for name in held if ".dist-info/" not in name} == {"labkit"}
    assert [name for name in held if name.endswith(".ipynb")] == [f"labkit/shipped/notebooks/en/{LAB}.ipynb"]
    for secret in (course.settings.seed, "asked.is_success"):
        assert not [name for name in held if secret.encode() in held[name]]
    notebook = course.root / f"handouts/{LAB}.ipynb"
    assert nbformat.read(notebook, 4).cells[0].source.endswith(f"%pip install --quiet {wheel.name}")
    assert Chooser.of(course, LAB).effort(Project(notebook.read_bytes())).content == Content.BLANK


def test_an_edit_makes_another_version_which_pip_will_install(course):
    first, other = write_wheel(course, LAB)[0], write_wheel(course, "lab00")[0]
    assert write_wheel(course, LAB)[0] == first
    files.write(course.source(LAB).with_name("rota.py"), "pass")
    refresh(course, LAB)
    second = write_wheel(course, LAB)[0]
    assert second != first
    assert set(course.root.glob("handouts/*.whl")) == {second, other}


def test_of_colabs_packages_it_replaces_only_chardet(course):
    lines = (line for line in COLAB.read_text().lower().splitlines() if not line.startswith("#"))
    had = dict(line.replace("_", "-").split("==") for line in lines)
    wanted = needs(write_wheel(course, LAB)[0])
    assert [one.name for one in wanted if one.name in had and had[one.name] not in one.specifier] == [
        "chardet"
    ]
    assert Requirement("httpx>=0.20") in wanted
    assert not {"jupyterlab", "nbgrader", "langgraph"} & {one.name for one in wanted}


def test_installed_it_brings_the_world_and_files_and_submits_from_colab(course, tmp_path):
    site, content = tmp_path / "site", tmp_path / "content"
    pip = [sys.executable, "-m", "uv", "pip", "install", "--offline", "--no-deps", "--no-cache"]
    subprocess.run(
        [*pip, "--python", sys.executable, "--target", site, write_wheel(course, LAB)[0]], check=True
    )
    notebook = Trials(course.answers, LAB, "en", read_source(course, LAB)).notebook()
    shutil.rmtree(course.root)
    nbformat.write(notebook, tmp_path / "screen.json")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(AS_IN_COLAB))
    notebook.cells.append(nbformat.v4.new_code_cell("print(lab.submit().score)"))
    content.mkdir()
    client = NotebookClient(notebook, timeout=300, resources={"metadata": {"path": content}})
    client.execute(env=os.environ | {"PYTHONPATH": str(site)})
    said = "".join(output.text for output in notebook.cells[-1].outputs)
    assert said.split() == ["downloads", str(Path("hand-in/loans.ipynb")), "10.0"]
    assert list(content.glob("*.ipynb")) == []
