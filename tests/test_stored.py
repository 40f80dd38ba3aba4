"""What users stored with an earlier version opens whole. scripts/store_formats.py made each zip in stored/."""

import json
import shutil
from pathlib import Path

import pytest

from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.gradebook.records import load_record
from grader.lms.ledger import load_ledger
from labkit import Report, workspace
from labkit.runner.load import load_suite
from labkit.schema import catalog


@pytest.fixture(
    scope="module", params=sorted(path.name for path in Path(__file__).with_name("stored").glob("*.zip"))
)
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).with_name("stored") / request.param, folder)
    return folder


def test_the_notebooks_earn_what_they_did(stored, grader):
    course = Course.open(stored / "course")
    hand_ins = sorted(course.root.glob("submitted/*/*/*.ipynb"))
    assert len(hand_ins) == 8
    for path in hand_ins:
        student, lab = path.parts[-3:-1]
        before = load_record(course, lab, student).marks
        now = grader.grade(path.read_bytes(), exam_of(course, lab))
        assert (now.score, now.total, now.notes) == (before.score, before.total, []), (student, lab)
        assert student in load_ledger(course, lab).receipts


def test_a_regrade_keeps_the_marks_the_comments_and_the_roster(stored, run):
    run("grader", "grade", "course", "lab01", "--force", cwd=stored)
    run("grader", "feedback", "course", "lab01", cwd=stored)
    assert run("grader", "export", "course", "--out", "again.csv", cwd=stored).returncode == 0
    assert (stored / "again.csv").read_bytes() == (stored / "grades.csv").read_bytes()
    assert "근거를 하나 더" in (stored / "course/feedback/001/lab01/lab01.html").read_text(encoding="utf-8")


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
