"""Write results into nbgrader's gradebook. Manual scores and comments are never touched."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader.api import Gradebook, InvalidEntry, MissingEntry
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.exc import SQLAlchemyError

from grader.classroom.autograded import autograded_notebook
from grader.classroom.hand_ins import TIMESTAMP_FILE
from grader.classroom.records import Record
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
        self._gradebook = gradebook
        self._course = course
        self._lab = lab
        try:
            gradebook.find_notebook(lab, lab)
        except MissingEntry:
            generate_assignment(course, lab)
        self._release = files.read_text(course.release(lab))
        self._penalties = AssignLatePenalties(config=load_config(course), log=quiet_log())
        self._penalties.init_plugin()

    def roster(self) -> list[str]:
        return [student.id for student in self._gradebook.students]

    def show(self, record: Record) -> None:
        """Write the notebook that formgrader opens."""
        if record.marks.status == "graded":
            folder = self._course.autograded(record.student, self._lab)
            files.write(folder / f"{self._lab}.ipynb", autograded_notebook(self._release, record.marks))
            if record.timestamp:
                files.write(folder / TIMESTAMP_FILE, f"{record.timestamp} UTC")

    def enter(self, record: Record, *, is_new: bool) -> Lateness | None:
        """`is_new`: the hand-in differs from the one that any manual marks were given to."""
        student, marks = record.student, record.marks
        if marks.status != "graded":
            self.withdraw(student)
            return None
        submission = self._submission(student)
        if submission is None:
            self._gradebook.update_or_create_student(student)
            with self._gradebook.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
                submission = self._gradebook.add_submission(self._lab, student)
        submission.timestamp = record.timestamp
        notebook = next(notebook for notebook in submission.notebooks if notebook.name == self._lab)
        scores = {exercise.id + CHECK_SUFFIX: exercise.score for exercise in marks.exercises}
        for grade in notebook.grades:
            grade.auto_score = scores.get(grade.name, None if grade.name in marks.work.written else 0.0)
            # A mark given to an earlier version of the hand-in stays, but wants another look.
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif is_new:
                grade.needs_manual_grade = True
        for comment in notebook.comments:
            answered = comment.name in marks.work.written or comment.name in marks.work.answers
            comment.auto_comment = None if answered else "No response."
        lateness = self._assign_penalty(record, submission, notebook)
        self._gradebook.db.commit()
        return lateness

    def withdraw(self, student: str) -> None:
        """A hand-in that is missing or unreadable has no score, not the score of the one before it."""
        shutil.rmtree(self._course.autograded(student, self._lab), ignore_errors=True)
        if submission := self._submission(student):
            for grade in (grade for notebook in submission.notebooks for grade in notebook.grades):
                grade.auto_score, grade.needs_manual_grade = None, True
            self._gradebook.db.commit()

    def _submission(self, student: str) -> Any:
        try:
            return self._gradebook.find_submission(self._lab, student)
        except MissingEntry:
            return None

    def _assign_penalty(self, record: Record, submission: Any, notebook: Any) -> Lateness | None:
        # nbgrader stores the penalty, so it is worked out anew after an extension or a manual mark.
        seconds = submission.total_seconds_late
        notebook.late_submission_penalty = None
        # An extension outranks the platform's own mark.
        if not seconds and not (record.marked_late and submission.extension is None):
            return None
        score = sum(
            (grade.auto_score or 0 if grade.manual_score is None else grade.manual_score)
            + (grade.extra_credit or 0)
            for grade in notebook.grades
        )
        penalty = self._penalties.plugin_inst.late_submission_penalty(record.student, score, seconds or 1)
        if penalty is not None:
            notebook.late_submission_penalty = min(max(penalty, 0), score)
        return Lateness(seconds=seconds or None, penalty=notebook.late_submission_penalty or 0)
