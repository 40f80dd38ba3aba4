"""A notebook from a later kit is refused wherever it is read, and never replaced."""

import hashlib
import json

import pytest

from grader.course.exams import exam_of
from grader.course.refresh import refresh
from labkit import LabError, workspace
from labkit.schema import catalog
from labkit.submit import submit

REFUSAL = "has format version 2.*Update the kit"


def make_later(path, version=2):
    document = json.loads(path.read_bytes())
    document["metadata"]["labkit"]["version"] = version
    path.write_text(json.dumps(document), encoding="utf-8")
    return path.read_bytes()


@pytest.mark.parametrize("version", [2, 2.0, "2"])
def test_a_students_notebook_is_neither_submitted_nor_replaced(tmp_path, version):
    workspace.sync_workspace(tmp_path, catalog.shipped(), "en")
    path, record = tmp_path / "lab02.ipynb", tmp_path / workspace.RECORD_FILE
    before = hashlib.sha256(path.read_bytes()).hexdigest()
    later = make_later(path, version)
    # As if the later kit had handed it out, which is when an untouched notebook is replaced.
    record.write_bytes(
        record.read_bytes().replace(before.encode(), hashlib.sha256(later).hexdigest().encode())
    )
    with pytest.raises(LabError, match=f"lab02.ipynb {REFUSAL}"):
        workspace.sync_workspace(tmp_path, catalog.shipped(), "en")
    with pytest.raises(LabError, match=REFUSAL):
        submit(path)
    assert path.read_bytes() == later
    assert not (tmp_path / "hand-in").exists()


def test_it_is_neither_graded_nor_released(new_course, grader):
    course = new_course()
    exam, release = exam_of(course, "lab01"), course.release("lab01").read_bytes()
    marks = grader.grade(make_later(course.source("lab01")), exam)
    assert (marks.status, marks.score) == ("unreadable", None)
    assert "has format version 2" in marks.notes[0]
    with pytest.raises(LabError, match=REFUSAL):
        refresh(course, "lab01")
    assert course.release("lab01").read_bytes() == release
