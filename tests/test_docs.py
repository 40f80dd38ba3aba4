"""The examples in the docs, followed as they are written."""

import json
import shutil
import zipfile
from itertools import pairwise

import nbformat
import pytest

from labkit.base import files
from labkit.runner.load import parse_suite
from tests.grader.terms import canvas_sheet, zipped
from tests.pages import DOCS, blocks, save, shell


def texts(page):
    return [text for _, text in blocks(page)]


@pytest.mark.slow
def test_authoring(tmp_path):
    first, world, rules, call, new, cases, answer, prove, *_ = texts("authoring.md")
    assert "✘" not in shell(first, tmp_path) and list(tmp_path.glob("course/*/writer*.zip"))
    save(world[: world.index("WORLD =")] + rules, tmp_path)
    assert "its tools gave: 2" in shell(call, tmp_path)
    shell(new, tmp_path)
    save(cases, tmp_path)
    path = tmp_path / "course" / "source" / "loans" / "loans.ipynb"
    notebook = nbformat.read(path, 4)
    next(cell for cell in notebook.cells if cell.id == "delegate").source = answer
    notebook.metadata.labkit.world = "library"
    nbformat.write(notebook, path)
    for path in tmp_path.glob("course/answers/loans/cases/*"):
        files.write(path, files.read_text(path).replace("world: loans", "world: library"))
    assert "the answers score 100%" in shell(prove, tmp_path)


def test_worlds(tmp_path):
    world, call = texts("worlds.md")
    save(world, tmp_path)
    assert "Emma" in (called := shell(call, tmp_path)) and "Dune" not in called


@pytest.mark.slow
def test_projects(tmp_path):
    *sources, commands = texts("projects.md")
    for source in sources:
        save(source, tmp_path)
    assert '"count": 1' in shell(commands, tmp_path, status=1)
    assert zipfile.ZipFile(tmp_path / "hand-in" / "lab01.zip").namelist() == ["helpers.py", "lab01.py"]


@pytest.mark.parametrize(
    "page",
    ["architecture", "hr", "models", "protocols", "research", "service", "student", "student.ko", "travel"],
)
def test_a_program_prints_what_its_page_says(page, tmp_path):
    code, printed, *_ = texts(f"{page}.md")
    files.write(tmp_path / "example.py", code)
    assert shell("python example.py", tmp_path).endswith(printed)


def test_the_responses_api(tmp_path):
    code, printed = next(pair for pair in pairwise(texts("models.md")) if "responses.create" in pair[0])
    files.write(tmp_path / "example.py", code)
    assert shell("python example.py", tmp_path).endswith(printed)


def test_cases(tmp_path):
    cases, commands, second, *_ = texts("cases.md")
    files.write(tmp_path / "mine.json", cases)
    assert "2/2" in shell(commands, tmp_path)
    assert parse_suite(json.loads(second), "cases.md").cases


@pytest.mark.slow
def test_containment(tmp_path):
    shell(texts("containment.md")[0], tmp_path)
    assert json.loads(files.read_text(tmp_path / "graded.json"))["isolation"] == "namespaces"
    assert "FileNotFoundError" in files.read_text(tmp_path / "course" / "results" / "lab01" / "eve.json")


@pytest.mark.slow
def test_grading(tmp_path):
    assert "0/" in shell(texts("grading.md")[0], tmp_path)
    assert (tmp_path / "course" / "feedback" / "ada" / "lab01" / "lab01.html").is_file()


@pytest.mark.slow
def test_gradescope(tmp_path):
    shell(texts("gradescope.md")[0], tmp_path)
    assert "run_autograder" in zipfile.ZipFile(tmp_path / "course" / "gradescope" / "lab01.zip").namelist()


@pytest.mark.slow
def test_platforms(new_course, trials, tmp_path):
    shutil.move(new_course().root, tmp_path / "course")
    files.write(tmp_path / "gradebook.csv", canvas_sheet([("Lee, Ann", "11", "s1")]))
    files.write(
        tmp_path / "submissions.zip",
        zipped({"leeann_11_901_lab01.ipynb": trials("lab01", "en").hand_in(["split"])}),
    )
    shell(texts("platforms.md")[0], tmp_path)
    [sheet] = tmp_path.glob("course/*/*canvas*.csv")
    assert files.read_text(sheet).splitlines()[-1].endswith(",10")


@pytest.mark.slow
def test_performance():
    assert "times ours" in shell(texts("performance.md")[0], DOCS.parent)
