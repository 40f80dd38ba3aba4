"""Each student's points as the gradebook has them: automatic scores, manual marks and comments together."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

from grader.batch.summary import current_summary
from grader.course.folder import Course, digest
from grader.course.live import live_settings
from grader.schema.summary import ClassSummary, StudentSummary
from labkit.base import files
from labkit.schema.catalog import CHECK_SUFFIX


@dataclass
class Part:
    """An exercise or a written answer."""

    score: float | None = None  # None: waiting for a manual mark
    max_score: float = 0
    comment: str = ""
    is_outdated: bool = False  # it was marked, and then the answer or its points changed


@dataclass(frozen=True)
class Total:
    summary: StudentSummary
    parts: dict[str, Part]
    max_score: float

    @property
    def score(self) -> float | None:
        """After any late penalty. None unless the hand-in was graded."""
        if self.summary.status != "graded":
            return None
        penalty = self.summary.late.penalty if self.summary.late else 0
        live = (self.summary.live and self.summary.live.score) or 0
        return max(0.0, sum(part.score or 0 for part in self.parts.values()) + live - penalty)

    @property
    def awaits_live(self) -> bool:
        """Whether it has points for a run on a real model that is not finished."""
        live = self.summary.live
        return live is not None and live.max_score > 0 and live.score is None

    @property
    def awaits_time(self) -> bool:
        """Whether its penalty depends on a hand-in time that is not known."""
        return self.summary.late is not None and self.summary.late.is_provisional

    @property
    def known_score(self) -> float | None:
        """None too while it may yet fall, or lacks its live points. An unmarked answer can only add to it."""
        return None if self.outdated or self.awaits_live or self.awaits_time else self.score

    @property
    def is_pending(self) -> bool:
        return any(part.score is None for part in self.parts.values())

    @property
    def outdated(self) -> list[str]:
        return [name for name, part in self.parts.items() if part.is_outdated and self.score is not None]


def class_totals(course: Course, lab: str) -> tuple[list[Total], list[str]]:
    """Everybody's total, and the students whose hand-in has not been graded as it now stands."""
    with course.writable() as course:
        summary = current_summary(course, lab)
        return totals_of(course, summary), summary.ungraded


def totals_of(course: Course, summary: ClassSummary) -> list[Total]:
    from nbgrader.api import Assignment, BaseCell, Comment, Grade, SubmittedAssignment, SubmittedNotebook

    from grader.gradebook.book import open_gradebook

    parts: dict[str, dict[str, Part]] = defaultdict(lambda: defaultdict(Part))
    lab = summary.lab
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

        for student, cell, auto, manual, extra, is_flagged in rows(
            Grade, Grade.auto_score, Grade.manual_score, Grade.extra_credit, Grade.needs_manual_grade
        ):
            score, is_outdated = auto if manual is None else manual, manual is not None and is_flagged
            parts[student][cell.removesuffix(CHECK_SUFFIX)] = Part(
                None if score is None or is_outdated else score + (extra or 0),
                worth.get(cell, 0),
                is_outdated=is_outdated,
            )
        for student, cell, comment in rows(Comment, Comment.manual_comment):
            if comment:
                parts[student].setdefault(cell, Part(0)).comment = comment
    most = sum(worth.values()) + live_settings(course, lab).points
    return [Total(row, dict(parts[row.id]), most) for row in summary.students]


def stamp(course: Course, lab: str, step: Literal["feedback", "export"], totals: list[Total]) -> None:
    """Note that the step was done with these totals, for `grader status`."""
    files.write(course.stamp(f"{lab}.{step}"), _digest(totals))


def is_stamped(course: Course, lab: str, step: Literal["feedback", "export"], totals: list[Total]) -> bool:
    path = course.stamp(f"{lab}.{step}")
    return path.is_file() and files.read_text(path) == _digest(totals)


def _digest(totals: list[Total]) -> str:
    handed_in = (one for one in totals if one.summary.status != "missing")
    return digest([], *(repr((one.summary, sorted(one.parts.items()))) for one in handed_in))
