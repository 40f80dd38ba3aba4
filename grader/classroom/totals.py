"""Each student's points as the gradebook has them: automatic scores, manual marks and comments together."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from grader.classroom.run import current_standings
from grader.classroom.standings import Standing
from grader.course.folder import Course
from labkit.material import CHECK_SUFFIX


@dataclass
class Part:
    """An exercise or a written answer."""

    score: float | None = None  # None: waiting for a manual mark
    max_score: float = 0
    is_manual: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Total:
    standing: Standing
    parts: dict[str, Part]
    max_score: float

    @property
    def score(self) -> float | None:
        """After any late penalty. None unless the hand-in was graded."""
        if self.standing.status != "graded":
            return None
        penalty = self.standing.late.penalty if self.standing.late else 0
        return max(0.0, sum(part.score or 0 for part in self.parts.values()) - penalty)

    @property
    def is_pending(self) -> bool:
        return any(part.score is None for part in self.parts.values())


def class_totals(course: Course, lab: str) -> tuple[list[Total], list[str]]:
    """Everybody's total, and the students whose hand-in has not been graded as it now stands."""
    from nbgrader.api import Assignment, BaseCell, Comment, Grade, SubmittedAssignment, SubmittedNotebook

    from grader.classroom.book import open_gradebook

    standings = current_standings(course, lab)
    parts: dict[str, dict[str, Part]] = defaultdict(lambda: defaultdict(Part))
    with open_gradebook(course) as gradebook:
        worth = {cell.name: cell.max_score for cell in gradebook.find_notebook(lab, lab).grade_cells}

        def rows(table: type[Grade] | type[Comment], *columns: object) -> list[tuple[Any, ...]]:
            # Bare columns in one query: nbgrader's own objects cost several queries each.
            query = gradebook.db.query(SubmittedAssignment.student_id, BaseCell.name, *columns).select_from(
                table
            )
            query = query.join(BaseCell, BaseCell.id == table.cell_id)
            query = query.join(SubmittedNotebook, SubmittedNotebook.id == table.notebook_id)
            query = query.join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
            query = query.join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
            return list(query.filter(Assignment.name == lab))

        for student, cell, auto, manual, extra in rows(
            Grade, Grade.auto_score, Grade.manual_score, Grade.extra_credit
        ):
            score = auto if manual is None else manual
            score = None if score is None else score + (extra or 0)
            is_manual = manual is not None or bool(extra)
            parts[student][cell.removesuffix(CHECK_SUFFIX)] = Part(score, worth.get(cell, 0), is_manual)
        for student, cell, comment in rows(Comment, Comment.manual_comment):
            if comment:
                parts[student].setdefault(cell, Part(0)).comment = comment
    most = sum(worth.values())
    return [Total(row, dict(parts[row.id]), most) for row in standings.students], standings.ungraded
