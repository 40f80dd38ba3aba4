"""One lab's rows in nbgrader's tables.

nbgrader's objects add up a student's scores whenever one is loaded, by scanning every grade. Entering a class
through them takes time in the square of its size, so this reads and writes the bare columns, by their keys.
"""

from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Row, insert, or_, select, update

_ASSIGNMENTS = api.Assignment.__table__
_STUDENTS = api.Student.__table__
_SUBMISSIONS = api.SubmittedAssignment.__table__
_NOTEBOOKS = api.SubmittedNotebook.__table__
_GRADES = api.Grade.__table__
_COMMENTS = api.Comment.__table__


class Rows:
    def __init__(self, gradebook: api.Gradebook, lab: str) -> None:
        self._db = gradebook.db
        notebook = gradebook.find_notebook(lab, lab)
        self._assignment, self._notebook = notebook.assignment_id, notebook.id
        # For each of the assignment's notebooks, the names by id of the cells that get a grade, and a comment.
        self._cells = {
            one.id: {
                table: {cell.id: cell.name for cell in (*cells, *one.task_cells)}
                for table, cells in ((_GRADES, one.grade_cells), (_COMMENTS, one.solution_cells))
            }
            for one in notebook.assignment.notebooks
        }

    def students(self) -> list[str]:
        names = _STUDENTS.c
        return list(self._db.scalars(select(names.id).order_by(names.last_name, names.first_name)))

    def submitters(self) -> list[str]:
        query = select(_SUBMISSIONS.c.student_id).where(_SUBMISSIONS.c.assignment_id == self._assignment)
        return list(self._db.scalars(query))

    def find(self, student: str) -> Row[Any] | None:
        """The submission's `id`, `duedate`, `extension`, `timestamp` and `penalty`, and the id of its `notebook`."""
        query = (
            select(_SUBMISSIONS.c.id, _SUBMISSIONS.c.extension, _NOTEBOOKS.c.id.label("notebook"))
            .add_columns(_ASSIGNMENTS.c.duedate, _SUBMISSIONS.c.timestamp)
            .add_columns(_NOTEBOOKS.c.late_submission_penalty.label("penalty"))
            .select_from(_SUBMISSIONS.join(_NOTEBOOKS).join(_ASSIGNMENTS))
            .where(_SUBMISSIONS.c.assignment_id == self._assignment, _SUBMISSIONS.c.student_id == student)
            .where(_NOTEBOOKS.c.notebook_id == self._notebook)
        )
        found: Row[Any] | None = self._db.execute(query).first()
        return found

    def add(self, student: str) -> Row[Any]:
        """The rows that `Gradebook.add_submission` makes."""
        if not self._db.scalar(select(_STUDENTS.c.id).where(_STUDENTS.c.id == student)):
            self._insert(_STUDENTS, id=student)
        submission = self._insert(_SUBMISSIONS, assignment_id=self._assignment, student_id=student)
        for source, tables in self._cells.items():
            notebook = self._insert(_NOTEBOOKS, assignment_id=submission, notebook_id=source)
            for table, cells in tables.items():
                for cell in cells:
                    self._insert(table, notebook_id=notebook, cell_id=cell)
        added = self.find(student)
        assert added
        return added

    def grades(self, submission: Row[Any]) -> dict[str, Row[Any]]:
        return self._by_cell(_GRADES, submission)

    def comments(self, submission: Row[Any]) -> dict[str, Row[Any]]:
        return self._by_cell(_COMMENTS, submission)

    def set_grade(self, grade: Row[Any], auto_score: float | None, needs_manual_grade: bool) -> None:
        self._update(_GRADES, grade.id, auto_score=auto_score, needs_manual_grade=needs_manual_grade)

    def set_comment(self, comment: Row[Any], auto_comment: str | None) -> None:
        self._update(_COMMENTS, comment.id, auto_comment=auto_comment)

    def set_timing(
        self, submission: Row[Any], timestamp: datetime | None, extension: timedelta | None
    ) -> None:
        self._update(_SUBMISSIONS, submission.id, timestamp=timestamp, extension=extension)

    def set_penalty(self, submission: Row[Any], penalty: float | None) -> None:
        self._update(_NOTEBOOKS, submission.notebook, late_submission_penalty=penalty)

    def commit(self) -> None:
        self._db.commit()

    def _by_cell(self, table: Any, submission: Row[Any]) -> dict[str, Row[Any]]:
        names = self._cells[self._notebook][table]
        # The table's only index begins with the cell.
        query = select(table).where(table.c.cell_id.in_(names), table.c.notebook_id == submission.notebook)
        return {names[row.cell_id]: row for row in self._db.execute(query)}

    def _insert(self, table: Any, **values: Any) -> str:
        return str(self._db.execute(insert(table), values).inserted_primary_key[0])

    def _update(self, table: Any, key: str, **values: Any) -> None:
        # A row that already says so is not written, so the file stays as it is.
        differs = or_(*(table.c[name].is_distinct_from(value) for name, value in values.items()))
        self._db.execute(update(table).where(table.c.id == key, differs).values(values))
