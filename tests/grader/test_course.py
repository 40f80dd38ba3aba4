"""An instructor's commands, on a real nbgrader course."""

import json
import subprocess
import sys
import time
import zipfile
from datetime import datetime, timedelta
from functools import partial

import nbformat
import psutil
import pytest

from grader.batch import workers
from grader.batch.run import Options, Watcher, grade_class
from grader.batch.totals import class_totals
from grader.course import handouts
from grader.course.create import create
from grader.gradebook.book import open_gradebook
from labkit import LabError
from labkit.base import files

LAB = "lab01"


def hand_in(course, student, content, lab=LAB, timestamp=None):
    files.write(course.submitted(student, lab) / f"{lab}.ipynb", content)
    if timestamp:
        files.write(course.submitted(student, lab) / "timestamp.txt", timestamp)


def grade(course, lab=LAB, **options):
    """Each student's score, and who was really graded in this run."""
    graded = []
    summary = grade_class(
        course, lab, Options(**{"jobs": 1} | options), Watcher(graded=lambda one: graded.append(one.student))
    )
    return {row.id: row.score for row in summary.students}, sorted(graded)


@pytest.mark.slow
@pytest.mark.parametrize(("lab", "lang"), [("lab01", "en"), ("lab02", "ko"), ("lab03", "ko")])
def test_stock_nbgrader_agrees(new_course, trials, lab, lang):
    course, made = new_course(lang), trials(lab, lang)
    first, *_, last = (exercise.id for exercise in made.manifest.exercises)
    faults = [fault for fault in made.faults() if fault.exercise == last]
    noisy = f"{made.solved[first]}\nimport logging; logging.basicConfig(level=logging.INFO)"
    hand_in(course, "right", made.hand_in(), lab)
    hand_in(course, "blank", made.hand_in(()), lab)
    hand_in(course, "partly", made.hand_in(own={first: noisy} | made.planted(faults[len(faults) // 2])), lab)
    subprocess.run(
        [sys.executable, "-m", "nbgrader", "autograde", lab], cwd=course.root, check=True, capture_output=True
    )
    with open_gradebook(course) as gradebook:
        stock = {one.student_id: round(one.code_score, 4) for one in gradebook.assignment_submissions(lab)}
    most = sum(exercise.points for exercise in made.manifest.exercises)
    assert grade(course, lab)[0] == stock
    assert 0 == stock["blank"] < stock["partly"] < stock["right"] == most


@pytest.mark.slow
def test_only_what_changed_is_graded_again(new_course, trials):
    course, one = new_course(), trials(LAB, "en")
    for student in "ab":
        hand_in(course, student, one.hand_in(["split"]))
    assert grade(course) == ({"a": 10, "b": 10}, ["a", "b"])
    assert grade(course) == ({"a": 10, "b": 10}, [])
    hand_in(course, "b", one.hand_in())
    assert grade(course) == ({"a": 10, "b": 15}, ["b"])
    assert grade(course, student="a", force=True) == ({"a": 10, "b": 15}, ["a"])

    source = nbformat.read(course.source(LAB), 4)
    next(cell for cell in source.cells if cell.id == "split-check").metadata.nbgrader.points = 20
    nbformat.write(source, course.source(LAB))
    assert grade(course) == ({"a": 20, "b": 25}, ["a", "b"])
    assert [total.max_score for total in class_totals(course, LAB)[0]] == [30, 30]


@pytest.mark.slow
def test_a_regrade_keeps_manual_marks_and_follows_due_dates_and_extensions(new_course, trials, run):
    course, one = new_course(), trials(LAB, "en")
    files.write(
        course.config_file, course.config_file.read_text(encoding="utf-8").replace("# c.Late", "c.Late")
    )
    hand_in(course, "a", one.hand_in(), timestamp="2027-03-02 21:00:00 +0900")
    grade(course)
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate=datetime(2027, 3, 2, 11))
        written = gradebook.find_grade("analysis", LAB, LAB, "a")
        written.manual_score, written.needs_manual_grade = 4, False
        gradebook.find_comment("analysis", LAB, LAB, "a").manual_comment = "Good <b>table</b>"
        gradebook.db.commit()
    (late,), _ = class_totals(course, LAB)
    assert (late.summary.late.seconds, late.summary.late.penalty, late.score) == (3600, 19, 0)

    with open_gradebook(course) as gradebook:
        gradebook.find_submission(LAB, "a").extension = timedelta(hours=2)
        gradebook.db.commit()
    assert grade(course, force=True) == ({"a": 15}, ["a"])
    with open_gradebook(course) as gradebook:
        submission = gradebook.find_submission(LAB, "a")
        assert (
            submission.score,
            submission.needs_manual_grade,
            submission.notebooks[0].late_submission_penalty,
        ) == (19, False, None)
    assert run("grader", "feedback", course.root, LAB).returncode == 0
    page = (course.root / "feedback" / "a" / LAB / f"{LAB}.html").read_text(encoding="utf-8")
    assert "19 of 20 points" in page
    assert "Good &lt;b&gt;table" in page

    hand_in(course, "a", b"{")
    assert grade(course)[0] == {"a": None}
    with open_gradebook(course) as gradebook:
        marks = [gradebook.find_grade(cell, LAB, LAB, "a") for cell in ("split-check", "analysis")]
        assert [(mark.auto_score, mark.manual_score) for mark in marks] == [(None, None), (None, 4)]


@pytest.mark.slow
def test_a_second_grader_refuses_and_a_killed_one_is_finished_by_the_next(new_course, trials):
    course, one = new_course(), trials(LAB, "en")
    students = {f"s{number:02}": (15, 10, 0)[number % 3] for number in range(18)}
    for student, score in students.items():
        hand_in(course, student, one.hand_in({15: None, 10: ["split"], 0: ()}[score]))
    command = [sys.executable, "-m", "grader", "grade", course.root, LAB, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
        while not any(course.results(LAB).glob("*.json")):
            assert first.poll() is None
            time.sleep(0.01)
        started = psutil.Process(first.pid).children(recursive=True)
        with pytest.raises(LabError, match="Another grader"):
            grade(course)
        first.kill()
    scores, graded = grade(course)
    assert scores == students
    assert 0 < len(graded) < len(students)
    assert [
        one for one in psutil.wait_procs(started, timeout=30)[1] if one.status() != psutil.STATUS_ZOMBIE
    ] == []


@pytest.mark.slow
@pytest.mark.parametrize("writes_left", [0, 1, 2])
def test_a_full_disk_corrupts_nothing(new_course, trials, monkeypatch, writes_left):
    course = new_course()
    hand_in(course, "a", trials(LAB, "en").hand_in())
    allowed = iter(range(writes_left))

    def fsync(descriptor):
        if next(allowed, None) is None:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(LabError, match="Free some disk space"):
        full.setattr(files.os, "fsync", fsync)
        grade(course)
    assert list(course.root.rglob("*.tmp")) == []
    assert grade(course)[0] == {"a": 15}
    assert [total.score for total in class_totals(course, LAB)[0]] == [15]


def test_plain_processes_give_the_same_scores_and_say_so(new_course, trials, run):
    course = new_course()
    hand_in(course, "a", trials(LAB, "en").hand_in())
    done = run(
        "grader", "grade", course.root, LAB, "--isolation", "plain", "--json", course.root / "out.json"
    )
    result = json.loads((course.root / "out.json").read_bytes())
    assert (done.returncode, result["lab"], result["isolation"]) == (0, LAB, "process")
    assert (
        result["students"][0].items()
        >= {"id": "a", "status": "graded", "score": 15, "max_score": 15, "notes": []}.items()
    )
    assert "10/10 100%" in done.stdout
    assert done.stderr


def test_the_zip_has_one_lab_and_no_answer_hidden_case_or_grader(new_course, trials):
    course = new_course("ko")
    with zipfile.ZipFile(handouts.write_zip(course, "lab03")) as archive:
        contents = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    assert {name.split("/")[0] for name in contents} == {
        *(
            "README.txt",
            "LICENSE",
            "bootstrap",
            "start.py",
            "start.bat",
            "requirements",
            "labkit",
            "notebooks",
            "cases",
        )
    }
    assert [name for name in contents if name.endswith(".ipynb")] == ["notebooks/ko/lab03.ipynb"]
    assert {
        "cases/ko/lab02.json",
        "cases/ko/requests/composite.json",
        "cases/ko/lab03/isolate.json",
    } <= contents.keys()
    everything = b"".join(contents.values()).decode("utf-8", "replace")
    for secret in (course.settings.seed, "BEGIN SOLUTION\\n", "lab03-hard", "from grader"):
        assert secret not in everything


@pytest.mark.slow
def test_the_released_answers_are_executed_and_may_stop_at_an_exercise(new_course):
    notebook, page = handouts.write_answers(new_course(), LAB, until="split")
    cells = {cell.id: cell for cell in nbformat.read(notebook, 4).cells}
    assert [
        cells[name].outputs[0].metadata.labkit.passed > 0 for name in ("split-check", "assign-check")
    ] == [True, False]
    assert "SOLUTION" not in cells["split"].source
    assert "POST /webhook/my-split" in page.read_text(encoding="utf-8")


def test_init_again_changes_nothing_and_never_takes_over_a_folder(new_course, tmp_path):
    course = new_course()
    files.write(course.config_file, "# mine\n")
    assert create(course.root, labs=[LAB]).settings == course.settings
    assert course.config_file.read_text(encoding="utf-8") == "# mine\n"
    with pytest.raises(LabError, match="en edition"):
        create(course.root, "ko")
    if sys.platform != "win32":
        (tmp_path / "open").mkdir(mode=0o755)
        assert create(tmp_path / "open", labs=[LAB]).root.stat().st_mode & 0o077 == 0
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(LabError, match="not empty"):
        create(tmp_path)


def test_mistakes_on_the_command_line_exit_2_with_the_fix(new_course, run, tmp_path):
    root = new_course().root
    for arguments, fix in [
        ((tmp_path, LAB), "grader init"),
        ((root, "lab1"), '"lab01"'),
        ((root, LAB, "--student", "x"), "no student"),
    ]:
        done = run("grader", "grade", *arguments)
        assert (done.returncode, fix in done.stderr, "Traceback" in done.stderr) == (2, True, False)


@pytest.mark.slow
def test_the_demo_grades_a_sample_class(run, tmp_path):
    done = run("grader", "demo", cwd=tmp_path)
    rows = [line.split() for line in done.stdout.splitlines()]

    def scores(student):
        return [
            float(score) / float(most)
            for score, most in (row[-1].split("/") for row in rows if row[:1] == [student])
        ]

    assert done.returncode == 0
    assert (scores("all-right"), scores("another-way"), scores("blank")) == ([1] * 3, [1] * 3, [0] * 3)
    assert all(0 < score < 1 for score in scores("core-only") + scores("one-mistake"))
    sheet = files.read_text(tmp_path / "demo-course/canvas-course/exports/canvas-gradebook.csv")
    ann, bob, *others = (row.rpartition(",")[2] for row in sheet.splitlines()[2:])
    assert (ann, others, 20 < float(bob) < 95) == ("95", ["", "50", "EX"], True)
    assert "Could not place kimmin" in done.stdout


def test_without_a_sandbox_grading_is_refused_by_default(new_course, trials, monkeypatch):
    course = new_course()
    hand_in(course, "a", trials(LAB, "en").hand_in())
    monkeypatch.setattr(workers, "open_fork_servers", partial(workers.open_fork_servers, at_best="process"))
    with pytest.raises(LabError, match=r"Nothing was graded.*--isolation auto"):
        grade(course)
    assert grade(course, isolation="auto")[0] == {"a": 15}
