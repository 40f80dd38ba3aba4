"""Why a student may need the instructor's attention."""

from collections.abc import Iterator
from enum import Enum

from grader.classroom.totals import Total
from grader.grading.marks import Marks
from labkit.views.json_lines import clip
from labkit.views.labels import points

LOW = 0.5


class Concern(Enum):
    """A heading and what to do about it, the most pressing first."""

    UNREADABLE = "Unreadable", "No score. Ask for the file again."
    MISSING = "Missing", "Nothing was handed in."
    UNGRADED = "Not graded", "Handed in, or changed, since `grader grade` last ran."
    HANGS = "Hangs", "A cell or a request ran out of time."
    TWIN_ONLY = (
        "Passes a visible case, but not its twin",
        "The code may lean on that case's names or numbers.",
    )
    LOW = "Low score", f"Under {LOW:.0%} of the autograded points."
    LATE = "Late", "Any penalty is in the total, not in the charts."
    WAITING = "Written answers waiting", "Mark them in formgrader."


def concerns(total: Total, marks: Marks) -> Iterator[tuple[Concern, str]]:
    """Each concern about one student, with its details."""
    row = total.standing
    if row.score is None:
        concern = Concern.UNREADABLE if row.status == "unreadable" else Concern.MISSING
        yield concern, clip(" ".join(row.notes), 400)
        return
    hung = [one.id for one in marks.exercises if any(result.timed_out for result in one.visible)]
    hung += ["a cell"] if marks.has_hung_cell else []
    if hung:
        yield Concern.HANGS, f"in {', '.join(hung)}"
    fitted = {one.id: sum(result.passed for result in one.visible) for one in marks.exercises}
    if any(fitted.values()):
        yield Concern.TWIN_ONLY, ", ".join(f"{count} in {name}" for name, count in fitted.items() if count)
    if row.score < LOW * row.max_score:
        untouched = "" if marks.work.answers or row.score else ", no exercise attempted"
        yield Concern.LOW, f"{points(row.score)}/{points(row.max_score)}{untouched}"
    if row.late:
        delay = f"by {row.late.delay}" if row.late.delay else "by the platform's mark"
        yield Concern.LATE, delay + (f", penalty {points(row.late.penalty)}" if row.late.penalty else "")
    if total.is_pending:
        yield Concern.WAITING, ""
