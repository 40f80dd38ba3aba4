"""What users stored with an earlier version opens whole. scripts/store_formats.py made each zip in stored/."""

import csv
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from grader.classroom import tokens
from grader.classroom.database import open_database
from grader.classroom.progress import Progress
from grader.classroom.token_sheet import issue
from grader.course.exams import exam_of, lab_digest
from grader.course.folder import Course
from grader.course.refresh import is_edited
from grader.gradebook.deadlines import load_deadlines, save_deadlines
from grader.gradebook.records import load_record
from grader.lms.ledger import load_ledger
from labkit import Report, workspace
from labkit.runner.load import load_suite
from labkit.schema import catalog
from tests.research.test_served_graph import serving

ARCHIVES = sorted(Path(__file__).with_name("stored").glob("*.zip"))


def archives_that(has, name):
    """Run a test on the archives with, or without, a file that came later than the first."""
    found = [path for path in ARCHIVES if zipfile.Path(path, name).exists() == has]
    assert found
    return pytest.mark.parametrize("archive", found, ids=lambda path: path.name, indirect=True)


@pytest.fixture(scope="module", params=ARCHIVES, ids=lambda path: path.name)
def archive(request):
    return request.param


@pytest.fixture(scope="module")
def stored(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(archive, folder)
    return folder


@pytest.mark.slow
def test_the_notebooks_earn_what_they_did(stored, grader):
    course = Course.open(stored / "course")
    hand_ins = sorted(course.root.glob("submitted/*/*/*.ipynb"))
    assert {path.parent.name for path in hand_ins} == set(course.labs()) - {"lab00"}
    for path in hand_ins:
        student, lab = path.parts[-3:-1]
        before = load_record(course, lab, student).marks
        now = grader.grade(path.read_bytes(), exam_of(course, lab))
        assert (now.score, now.total, now.notes) == (before.score, before.total, []), (student, lab)
        assert student in load_ledger(course, lab).receipts


@pytest.mark.slow
def test_a_regrade_keeps_the_marks_the_comments_and_the_roster(stored, run):
    run("grader", "grade", "course", "lab01", "--force", cwd=stored)
    run("grader", "feedback", "course", "lab01", cwd=stored)
    assert run("grader", "export", "course", "--out", "again.csv", cwd=stored).returncode == 0
    assert (stored / "again.csv").read_bytes() == (stored / "grades.csv").read_bytes()
    assert "근거를 하나 더" in (stored / "course/feedback/001/lab01/lab01.html").read_text(encoding="utf-8")


@pytest.mark.slow
@archives_that(False, "course/source/lab08/lab08.ipynb")
def test_init_adds_the_new_labs_and_changes_nothing_that_is_there(archive, tmp_path, run):
    shutil.unpack_archive(archive, tmp_path)
    course = Course.open(tmp_path / "course")
    old = course.labs()
    digests = [lab_digest(course, lab) for lab in old]
    before = {path: path.read_bytes() for path in course.root.rglob("*") if path.is_file()}
    rows = gradebook_rows(course)

    said = run("grader", "init", "course", cwd=tmp_path).stdout

    added = sorted(set(catalog.shipped().labs("ko")) - set(old))
    assert {"lab07", "lab08", "lab09"} <= set(added)
    assert f"Added {', '.join(added)}." in said
    assert course.labs() == sorted([*old, *added])
    assert [path.name for path in before if path.read_bytes() != before[path]] == ["gradebook.db"]
    assert rows < gradebook_rows(course)
    new = {path for path in course.root.rglob("*") if path.is_file()} - before.keys()
    assert [path for path in new if set(path.relative_to(course.root).parts) & set(old)] == []
    # So no grade is out of date, and the marks can be exported without grading again.
    assert [lab_digest(course, lab) for lab in old] == digests
    exported = run("grader", "export", "course", "--out", "again.csv", cwd=tmp_path)
    assert exported.returncode == 0, exported.stderr
    assert run("grader", "release", "course", "lab08", cwd=tmp_path).returncode == 0

    with (course.answers.root / "pools" / "hr.yaml").open("a", encoding="utf-8") as pool:
        pool.write("# edited\n")
    assert [lab for lab in course.labs() if is_edited(course, lab)] == ["lab08"]


def gradebook_rows(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as book:
        return set(book.iterdump())


def test_a_students_folder_is_known_and_their_work_is_kept(stored):
    folder = stored / "my-work"
    assert all(load_suite(path).cases for path in (folder / "cases").glob("lab*/*.json"))
    work = (stored / "course/submitted/001/lab01/lab01.ipynb").read_bytes()
    (folder / "lab01.ipynb").write_bytes(work)
    workspace.sync_workspace(folder, catalog.shipped(), workspace.edition_of(folder))
    assert (folder / "lab01.ipynb").read_bytes() == work
    assert (folder / "lab02.ipynb").read_bytes() == catalog.shipped().notebook("lab02", "ko").read_bytes()


def test_a_report_loses_nothing(stored):
    def within(part, whole):
        if isinstance(part, dict):
            return all(key in whole and within(value, whole[key]) for key, value in part.items())
        return (
            len(part) == len(whole) and all(map(within, part, whole))
            if isinstance(part, list)
            else part == whole
        )

    saved = json.loads((stored / "report.json").read_bytes())
    assert saved["passed"] > 0
    assert within(saved, Report.model_validate(saved).model_dump(mode="json"))


def test_a_recording_plays(stored, run):
    question = '{"question": "프린터가 먹통이에요.", "user": "박서연"}'
    played = run(
        "labkit", "call", "it-agent", question, "--lang", "ko", "--replay", "recording.jsonl", cwd=stored
    )
    assert (played.returncode, "FAQ-004" in played.stdout, "recorded" in played.stdout) == (0, True, True)


@pytest.mark.slow
@archives_that(True, "course/deadlines.json")
def test_the_penalty_and_the_extensions_hold(stored, run):
    course = Course.open(stored / "course")
    before = (course.root / "deadlines.json").read_bytes()
    save_deadlines(course, load_deadlines(course))
    assert json.loads((course.root / "deadlines.json").read_bytes()) == json.loads(before)
    # Three days late, with one more day: two days at 10% of 20 points. Without it, three.
    assert "002: 6 → 4" in run("grader", "extend", "course", "lab01", "002", "--days", 0, cwd=stored).stdout
    assert "002: 4 → 6" in run("grader", "extend", "course", "lab01", "002", "--days", 1, cwd=stored).stdout


@pytest.mark.slow
@archives_that(True, "course/results/lab02/003.json")
def test_a_running_programs_marks_outlive_a_regrade(stored, run):
    run("grader", "grade", "course", "lab02", cwd=stored)
    record = load_record(Course.open(stored / "course"), "lab02", "003")
    assert record.url.startswith("http://127.0.0.1:")
    assert record.marks.score == 25


@archives_that(True, "course/classroom.sqlite")
def test_the_class_server_keeps_its_tokens_spending_and_board(stored):
    course, sheet = Course.open(stored / "course"), stored / "course/exports/tokens.csv"
    before = sheet.read_bytes()
    issued = issue(course, sheet)
    assert (issued.new, issued.kept) == ([], ["001", "002", "003"])
    with open_database(course) as db:
        for row in csv.DictReader(before.decode("utf-8-sig").splitlines()):
            assert tokens.holder(db, row["token"]) == tokens.Holder(row["student"], is_valid=True)
        [(student, spent, calls)] = db.execute("SELECT student, tokens, calls FROM spending")
        assert (student, spent > 0, calls) == ("001", True, 1)
        check = Progress(db).checks("lab01")["001"]["split"].last
        assert (check.passed, check.total, check.errors) == (7, 10, ["KeyError"])
        assert Progress(db).positions("lab01")["001"].exercise == "split"


@archives_that(True, "my-work/lab06.threads.sqlite")
def test_a_waiting_thread_goes_on(stored, tmp_path):
    with serving(stored / "my-work/lab06.ipynb", tmp_path) as client:
        [thread] = client.threads.search(status="interrupted")
        approval = {"approved": True, "sections": {"section2": {"approved": True}}}
        values = client.runs.wait(thread["thread_id"], "agent", command={"resume": approval})
    assert values["messages"][0]["content"] == "커피에 대한 보고서"
    assert len(values["sections"]) == 1
