"""Write results into nbgrader's gradebook. Manual scores and comments are never touched."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from nbgrader.api import Gradebook, InvalidEntry, MissingEntry
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import SQLAlchemyError

from grader.classroom.autograded import autograded_notebook
from grader.classroom.hand_ins import write_timestamp
from grader.classroom.records import Record
from grader.classroom.rows import Rows
from grader.classroom.standings import Lateness
from grader.course.config import course_directory, load_config, quiet_log
from grader.course.folder import Course
from grader.course.refresh import generate_assignment
from labkit import files
from labkit.errors import LabError
from labkit.material import CHECK_SUFFIX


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
        self._penalties = AssignLatePenalties(config=load_config(course), log=quiet_log())
        self._penalties.init_plugin()

    def roster(self) -> list[str]:
        return self._rows.students()

    def show(self, record: Record) -> None:
        """Write the notebook that formgrader opens."""
        if record.marks.status == "graded":
            folder = self._course.autograded(record.student, self._lab)
            files.write(folder / f"{self._lab}.ipynb", autograded_notebook(self._release, record.marks))
            if record.timestamp:
                write_timestamp(folder, record.timestamp)

    def enter(self, record: Record, *, is_new: bool) -> Lateness | None:
        """`is_new`: the hand-in differs from the one that any manual marks were given to."""
        student, marks = record.student, record.marks
        if marks.status != "graded":
            self.withdraw(student)
            return None
        rows = self._rows
        submission = rows.find(student) or rows.add(student)
        scores = {exercise.id + CHECK_SUFFIX: exercise.score for exercise in marks.exercises}
        total = 0.0
        for name, grade in rows.grades(submission).items():
            score = scores.get(name, None if name in marks.work.written else 0.0)
            # A mark given to an earlier version of the hand-in stays, but wants another look.
            is_marked = grade.manual_score is not None
            rows.set_grade(grade, score, (is_new or grade.needs_manual_grade) if is_marked else score is None)
            total += (grade.manual_score if is_marked else score or 0) + (grade.extra_credit or 0)
        for name, comment in rows.comments(submission).items():
            answered = name in marks.work.written or name in marks.work.answers
            rows.set_comment(comment, None if answered else "No response.")
        lateness = self._lateness(record, submission.duedate, submission.extension, total)
        rows.set_timing(submission, record.timestamp, (lateness and lateness.penalty) or None)
        rows.commit()
        return lateness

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
        penalty = self._penalties.plugin_inst.late_submission_penalty(record.student, score, seconds or 1)
        return Lateness(seconds=seconds or None, penalty=min(max(penalty or 0, 0), score))
