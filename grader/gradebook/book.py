"""Write results into nbgrader's gradebook. Manual scores and comments are never changed."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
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
from grader.schema.summary import Entry, Override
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
        self._penalties = Penalties(course, lab)
        # Only then can a change to the gradebook be seen from its file.
        self.is_in_course = Path(gradebook.engine.url.database or "") == course.root / "gradebook.db"

    def roster(self) -> list[str]:
        return self._rows.students()

    def submitters(self) -> list[str]:
        return self._rows.submitters()

    def entry(self, student: str, live_score: float) -> Entry | None:
        """With the penalty that is stored. None if the student has no score."""
        submission = self._rows.find(student)
        return self._entry(submission, live_score) if submission else None

    def show(self, record: Record) -> None:
        """Write the notebook that formgrader opens."""
        if record.marks.status == "graded":
            folder = self._course.autograded(record.student, self._lab)
            files.write(folder / f"{self._lab}.ipynb", autograded_notebook(self._release, record.marks))
            if record.timestamp:
                write_timestamp(folder, record.timestamp)
            else:
                (folder / TIMESTAMP_FILE).unlink(missing_ok=True)

    def enter(self, record: Record, before: Record | None, live_score: float) -> Entry | None:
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
        for name, comment in comments.items():
            rows.set_comment(comment, notes[name])
        return self._penalise(student, submission, record.timestamp, record.marked_late, live_score)

    def penalise(self, student: str, is_marked_late: bool, live_score: float) -> Entry | None:
        """Work out the penalty alone, on the scores and the time that the gradebook has."""
        if submission := self._rows.find(student):
            return self._penalise(student, submission, submission.timestamp, is_marked_late, live_score)
        return None

    def _penalise(
        self,
        student: str,
        submission: Row[Any],
        time: datetime | None,
        is_marked_late: bool,
        live_score: float,
    ) -> Entry | None:
        # nbgrader stores the penalty, so it is worked out anew after an extension or a manual mark.
        due = self._penalties.due(student, submission.duedate, submission.extension)
        if entry := self._entry(submission, live_score):
            entry.late = self._penalties.lateness(student, entry.earned, due, time, is_marked_late)
            entry.penalty, entry.extension_days = entry.late.penalty if entry.late else 0, due.extension_days
        self._rows.set_timing(submission, time, due.extension)
        self._rows.set_penalty(submission, (entry and entry.penalty) or None)
        self._rows.commit()
        return entry

    def _entry(self, submission: Row[Any], live_score: float) -> Entry | None:
        grades = self._rows.grades(submission)
        if all(grade.auto_score is None for grade in grades.values()):
            return None
        most, penalty = self._penalties.full_points, submission.penalty or 0
        entry = Entry(earned=live_score, live=live_score, penalty=penalty, max_score=most)
        for name in filter(grades.__contains__, self._points):
            grade, part = grades[name], name.removesuffix(CHECK_SUFFIX)
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            is_outdated = grade.manual_score is not None and grade.needs_manual_grade
            if score is None or is_outdated:
                entry.unmarked.append(part)
                entry.outdated += [part] if is_outdated else []
                continue
            extra = grade.extra_credit or 0
            entry.earned += score + extra
            if name != part and score != grade.auto_score:
                entry.overrides.append(
                    Override(part=part, auto_score=grade.auto_score, score=score, extra_credit=extra)
                )
            elif extra:
                entry.overrides.append(Override(part=part, extra_credit=extra))
        return entry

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
            self._rows.set_penalty(submission, None)
            self._rows.commit()


def _work_for(cell: str, marks: Marks) -> object:
    name = cell.removesuffix(CHECK_SUFFIX)
    found = [one for one in marks.exercises if one.id == name]
    verdicts = [[case.passed for case in one.cases] for one in found]
    answer = next((one.answer for one in found if one.answer), name)
    return marks.work.answers.get(answer), marks.work.written.get(name), verdicts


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
