"""Lab 9 as a notebook, a project and a running server, from the student's scorecard to the class report."""

import runpy
from pathlib import Path

import pytest

from grader.course.create import create
from grader.gradebook.records import load_record
from labkit.base import files
from labkit.base.i18n import LANGS
from labkit.schema.scorecard import design_of

LAB = "lab09"


@pytest.fixture
def desk(serve, port, monkeypatch):
    monkeypatch.setenv("KIT_URL", f"http://127.0.0.1:{port}")
    path = Path(__file__).parents[2] / "answers/servers/fastapi/travel.py"
    return ["--url", serve(runpy.run_path(str(path))["app"]), "--port", port]


@pytest.mark.slow
@pytest.mark.parametrize("lang", LANGS)
def test_each_kind_of_hand_in_has_full_marks_and_is_compared(lang, desk, command, trials, tmp_path):
    course, made = create(tmp_path / "course", lang, [LAB]), trials(LAB, lang)
    files.write(tmp_path / "in/ann/lab09.ipynb", made.hand_in(own=made.solutions()["one_by_one"]))
    files.write(tmp_path / "in/bo/lab09.zip", made.projects()["package"])
    files.write(tmp_path / "in/di/lab09.ipynb", made.hand_in(solved=()))
    for arguments in (
        ["collect", "course", LAB, "in"],
        ["grade", "course", LAB, "--jobs", 1],
        ["grade", "course", LAB, "--student", "cy", *desk],
        ["report", "course", LAB],
        ["feedback", "course", LAB],
    ):
        status, printed = command("grader", *arguments)
        assert status == 0, printed
    marks = [load_record(course, LAB, student).marks for student in ("ann", "bo", "cy", "di")]
    assert [one.score for one in marks] == [60, 60, 60, 0]
    assert [list(one.work.answers) for one in marks] == [["desk"]] * 3 + [[]]
    notebook, project, server, blank = (design_of(one.timings) for one in marks)
    assert (notebook.model_calls, project.model_calls, server.model_calls, blank) == (10, 9, 9, None)
    assert notebook.seconds > project.seconds
    for page in ("reports/lab09.html", "feedback/ann/lab09/lab09.html"):
        assert f"{notebook.seconds:.1f} s" in files.read_text(course.root / page)


@pytest.mark.slow
def test_a_project_and_a_server_get_a_scorecard(desk, command, trials, tmp_path):
    files.write(tmp_path / "lab09.zip", trials(LAB, "ko").projects()["package"])
    for target, title in ((["--notebook", "lab09.zip"], "성적표"), (desk, "Scorecard")):
        status, printed = command("labkit", "scorecard", LAB, *target)
        assert (status, "60/60" in printed.replace(" ", "")) == (0, True), printed
        assert title in files.read_text(tmp_path / "scorecard.html")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([LAB], "needs your program"),
        ([LAB, "--url", "http://127.0.0.1:1"], "--port P"),
        (["lab01", "--notebook", "lab01.ipynb"], "has no scorecard"),
        (["lab9"], "lab09"),
        ([LAB, "--notebook", "lab09.py", "--out", "lab09.py"], "ends in .html"),
    ],
)
def test_a_scorecard_that_cannot_be_made_says_why(command, arguments, words):
    status, printed = command("labkit", "scorecard", *arguments)
    assert (status, words in printed) == (2, True), printed
