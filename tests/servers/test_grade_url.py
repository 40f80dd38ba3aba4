"""`grader grade --student --url --port`."""

import csv
import json
from pathlib import Path

import pytest
from fastapi import FastAPI, Request

from grader.course.exams import exam_of
from grader.gradebook.book import open_gradebook
from grader.gradebook.records import load_record
from grader.lms.reassign import reassign
from labkit.base import files

LAB = "lab01"


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture
def grade(command, course):
    def grade(*flags, lab=LAB, course=course):
        Path("out.json").unlink(missing_ok=True)
        status, printed = command("grader", "grade", course.root, lab, "--json", "out.json", *flags)
        rows = json.loads(Path("out.json").read_text(encoding="utf-8"))["students"] if status < 2 else []
        return status, printed, {row["id"]: row["score"] for row in rows}

    return grade


@pytest.fixture
def as_ada(solution, port):
    return ["--student", "ada", "--url", solution, "--port", port]


def with_an_essay(trials):
    """A notebook with no exercise solved."""
    notebook = json.loads(trials(LAB, "en").hand_in(solved=[]))
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == "analysis":
            cell["source"] = "Four tasks, and the notes are missing."
    return json.dumps(notebook)


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_fastapi_solution_has_full_marks(lang, new_course, grade, as_ada):
    course = new_course(lang)
    for lab in ("lab01", "lab02", "lab03"):
        most = sum(exercise.points for exercise in course.manifest(lab).exercises)
        status, printed, scores = grade(*as_ada, lab=lab, course=course)
        assert (status, scores) == (0, {"ada": most}), printed
        with open_gradebook(course) as gradebook:
            assert gradebook.find_submission(lab, "ada").score == most


def test_each_run_has_twins_of_its_own_and_no_secret_is_kept(course, grade, serve, port, command):
    app, seen = FastAPI(), []

    @app.post("/webhook/my-split")
    async def spy(request: Request):
        seen.append(json.dumps(await request.json()))
        return {"count": "<script>"}

    url, runs = serve(app).replace("//", "//ada:hunter2@") + "/webhook/my-split?key=hunter2", []
    edition = exam_of(course, LAB).editions["en"]
    twins, shown = (
        {
            json.dumps(step.body)
            for suite in suites.values()
            for case in suite.cases
            for step in case.requests()
        }
        for suites in (edition.twins, edition.visible)
    )
    for _ in range(2):
        assert grade("--student", "ada", "--url", url, "--port", port)[2] == {"ada": 0}
        runs.append(set(seen) - shown)
        seen.clear()
    # Two draws may agree on a short request.
    assert max(len(runs[0] & runs[1]), len(runs[0] & twins)) < len(runs[0]) / 2
    assert command("grader", "feedback", course.root, LAB)[0] == 0
    page = (course.root / "feedback/ada" / LAB / f"{LAB}.html").read_text(encoding="utf-8")
    assert ("was running at" in page, "&lt;script&gt;" in page, "hunter2" in page) == (True, True, False)
    status, printed, _ = grade("--student", "ada", "--url", url, "--port", port, lab="lab02")
    assert (status, "my-assistant, my-supervisor" in printed) == (2, True)


@pytest.mark.slow
def test_the_marks_outlast_a_regrade_and_a_later_notebook(course, grade, as_ada, trials, command):
    files.write(course.submitted("bo", LAB) / f"{LAB}.ipynb", trials(LAB, "en").hand_in(solved=["split"]))
    status, printed, scores = grade(*as_ada)
    assert (status, "not on the roster" in printed, scores) == (0, True, {"ada": 15})
    assert (
        grade("--force", "--jobs", 1)[2] == grade("--student", "ada", "--force")[2] == {"ada": 15, "bo": 10}
    )
    assert command("grader", "export", course.root, "--out", "grades.csv")[0] == 0
    rows = list(csv.reader(Path("grades.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert "15" in next(row for row in rows if "ada" in row)
    assert command("grader", "report", course.root, LAB)[0] == 0

    files.write(course.submitted("ada", LAB) / f"{LAB}.ipynb", with_an_essay(trials))
    assert grade()[2] == {"ada": 15, "bo": 10}
    assert "Four tasks" in load_record(course, LAB, "ada").marks.work.written["analysis"]
    with open_gradebook(course) as gradebook:
        assert gradebook.find_grade("analysis", LAB, LAB, "ada").needs_manual_grade
        reassign(course, gradebook, LAB, {"ada": "bo", "bo": "ada"})
    assert grade()[2] == {"ada": 15, "bo": 0}
    assert grade("--student", "ada", "--force")[2] == {"ada": 10, "bo": 0}


def test_an_edited_lab_asks_for_the_program_again(course, grade, as_ada, command):
    grade(*as_ada)
    with (course.root / "answers" / LAB / "cases/split.yaml").open("a", encoding="utf-8") as cases:
        cases.write("\n# edited\n")
    status, printed, scores = grade()
    assert (status, "--student ada --url" in printed, scores) == (1, True, {})
    status, printed = command("grader", "export", course.root)
    assert (status, "--student ada --url" in printed) == (2, True)
    assert grade(*as_ada)[2] == {"ada": 15}


def test_what_cannot_be_graded_changes_nothing(course, grade, as_ada, port, monkeypatch):
    grade(*as_ada)
    monkeypatch.setattr("labkit.runner.remote.START_SECONDS", 0.1)
    for flags, words in [
        (as_ada[2:], "go together"),
        (as_ada[:4], "go together"),
        ([*as_ada, "--live"], "Leave them out"),
        (["--student", "../ada", *as_ada[2:]], "cannot be a student's id"),
        (["--student", "Ada", *as_ada[2:]], 'Did you mean "ada"'),
        (["--student", "ada", "--url", f"127.0.0.1:{port}", "--port", 0], "Nothing answered"),
    ]:
        status, printed, _ = grade(*flags)
        assert (status, words in printed) == (2, True), printed
    assert grade()[2] == {"ada": 15}
