"""Write results into nbgrader's gradebook. Manual scores and comments are never changed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, InvalidEntry, MissingEntry
from sqlalchemy import Row
from sqlalchemy.exc import SQLAlchemyError

from grader.course.config import course_directory, load_config
from grader.course.folder import Course
from grader.course.refresh import generate_assignment, points_in
from grader.gradebook.autograded import autograded_notebook
from grader.gradebook.penalties import Penalties
from grader.gradebook.records import Record
from grader.gradebook.rows import Rows
from grader.gradebook.timestamps import TIMESTAMP_FILE, write_timestamp
from grader.schema.marks import Marks
from grader.schema.summary import Lateness
from labkit.base import files
from labkit.base.errors import LabError
from labkit.schema.catalog import CHECK_SUFFIX
from labkit.schema.notebook import load_notebook

_OUTDATED = "The answer or its points changed after it was marked."


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    directory = course_directory(load_config(course))
    try:
        with Gradebook(directory.db_url, directory.course_id) as gradebook:
            yield gradebook
    except (SQLAlchemyError, InvalidEntry) as problem:
        cause = getattr(problem, "orig", None) or problem
        raise LabError(
            f"The gradebook of {course.root} cannot be used ({cause}). Free some disk space, or close the program "
            "that holds it, then run this again: what was graded so far is kept."
        ) from None


class Book:
    """One lab's part of the gradebook, and its folders under autograded/."""

    def __init__(self, gradebook: Gradebook, course: Course, lab: str) -> None:
        self._course = course
        self._lab = lab
        try:
            gradebook.find_notebook(lab, lab)
        except MissingEntry:
            generate_assignment(course, lab)
        self._rows = Rows(gradebook, lab)
        self._release = files.read_text(course.release(lab))
        self._points = points_in(course.release(lab))
        self._penalties = Penalties(course)

    def roster(self) -> list[str]:
        return self._rows.students()

    def show(self, record: Record) -> None:
        """Write the notebook that formgrader opens."""
        if record.marks.status == "graded":
            folder = self._course.autograded(record.student, self._lab)
            files.write(folder / f"{self._lab}.ipynb", autograded_notebook(self._release, record.marks))
            if record.timestamp:
                write_timestamp(folder, record.timestamp)
            else:
                (folder / TIMESTAMP_FILE).unlink(missing_ok=True)

    def enter(self, record: Record, before: Record | None, live_score: float) -> Lateness | None:
        """`before` is what any manual marks were given to. Call this before `show` replaces its notebook."""
        student, marks = record.student, record.marks
        if marks.status != "graded":
            self.withdraw(student)
            return None
        rows = self._rows
        submission = rows.find(student) or rows.add(student)
        scores = {exercise.id + CHECK_SUFFIX: exercise.score for exercise in marks.exercises}
        comments = rows.comments(submission)
        notes = {
            name: None if name in marks.work.written or name in marks.work.answers else "No response."
            for name in comments
        }
        total = live_score  # the gradebook has no cell for it, but a penalty takes its share
        for name, grade in rows.grades(submission).items():
            score = scores.get(name, None if name in marks.work.written else 0.0)
            part, mark = name.removesuffix(CHECK_SUFFIX), grade.manual_score
            note = comments[part].auto_comment if part in comments else None
            is_outdated = mark is not None and (
                _is_still_outdated(grade, note) or self._outdates(record, before, name, mark)
            )
            if is_outdated:
                notes[part] = _outdated_note(mark)
            rows.set_grade(grade, score, is_outdated or (mark is None and score is None))
            total += ((score or 0) if mark is None else 0 if is_outdated else mark) + (
                grade.extra_credit or 0
            )
        for name, comment in comments.items():
            rows.set_comment(comment, notes[name])
        lateness = self._lateness(record, submission.duedate, submission.extension, total)
        rows.set_timing(submission, record.timestamp, (lateness and lateness.penalty) or None)
        rows.commit()
        return lateness

    def _outdates(self, record: Record, before: Record | None, cell: str, mark: float) -> bool:
        """Whether a manual mark was given to other work than this, or out of other points."""
        points = self._points.get(cell, 0)
        if mark > points or before is record:
            return mark > points
        shown = self._course.autograded(record.student, self._lab) / f"{self._lab}.ipynb"
        if shown.is_file() and points_in(shown).get(cell, points) != points:
            return True
        if before is None:  # marked after `nbgrader autograde`, or its record is lost
            return not (shown.is_file() and _shows(shown, cell, record.marks))
        return before.hand_in != record.hand_in and _work_for(cell, before.marks) != _work_for(
            cell, record.marks
        )

    def withdraw(self, student: str) -> None:
        """A hand-in that is missing or unreadable has no score, not the score of the one before it."""
        shutil.rmtree(self._course.autograded(student, self._lab), ignore_errors=True)
        if submission := self._rows.find(student):
            for grade in self._rows.grades(submission).values():
                self._rows.set_grade(grade, None, True)
            self._rows.commit()

    def _lateness(
        self, record: Record, due: datetime | None, extension: timedelta | None, score: float
    ) -> Lateness | None:
        # nbgrader stores the penalty, so it is worked out anew after an extension or a manual mark.
        seconds = 0.0
        if due and record.timestamp:
            seconds = max(0, (record.timestamp - due - (extension or timedelta())).total_seconds())
        # An extension outranks the platform's own mark.
        if not seconds and not (record.marked_late and extension is None):
            return None
        penalty = self._penalties.of(record.student, score, seconds or 1)
        return Lateness(seconds=seconds or None, penalty=penalty)


def _work_for(cell: str, marks: Marks) -> object:
    name = cell.removesuffix(CHECK_SUFFIX)
    verdicts = [[case.passed for case in one.cases] for one in marks.exercises if one.id == name]
    return marks.work.answers.get(name), marks.work.written.get(name), verdicts


def _shows(notebook: Path, cell: str, marks: Marks) -> bool:
    name = cell.removesuffix(CHECK_SUFFIX)
    shown = [one.source for one in load_notebook(notebook).cells if one.grade_id == name]
    own = marks.work.answers.get(name) or marks.work.written.get(name) or ""
    return re.findall(r"\w+", "".join(shown)) == re.findall(r"\w+", own)


def _outdated_note(mark: float) -> str:
    """Formgrader shows it in the comment box, and it records which mark is meant."""
    return f"{_OUTDATED} The mark of {mark:g} counts again once you change it or press Resolve."


def _is_still_outdated(grade: Row[Any], note: str | None) -> bool:
    """Formgrader clears the flag. A script may set another mark and leave the flag up."""
    if note and note.startswith(_OUTDATED):
        return bool(grade.needs_manual_grade) and note == _outdated_note(grade.manual_score)
    return bool(grade.needs_manual_grade) and grade.auto_score is not None
