"""Where each lab stands, and what to do next."""

from dataclasses import dataclass, field
from datetime import datetime

from grader.batch.summary import current_summary
from grader.batch.totals import Total, is_stamped, totals_of
from grader.course.folder import Course, typed
from grader.gradebook.book import open_gradebook
from grader.gradebook.deadlines import load_deadlines
from grader.gradebook.penalties import Penalties
from grader.gradebook.timestamps import TIMESTAMP_FILE
from grader.lms.due_dates import unclaimed_extensions
from grader.lms.lateness import Deadline, time_needed
from grader.lms.ledger import load_ledger
from grader.schema.summary import Change
from labkit.base.errors import LabError


@dataclass
class LabStatus:
    lab: str
    due: datetime | None
    totals: list[Total] = field(default_factory=list)
    ungraded: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    next: str = ""

    def having(self, status: str) -> list[Total]:
        return [total for total in self.totals if total.summary.status == status]

    @property
    def handed_in(self) -> int:
        return len(self.totals) - len(self.having("missing")) + len(self.ungraded)

    @property
    def unmarked(self) -> list[Total]:
        return [total for total in self.having("graded") if total.is_pending]

    @property
    def late(self) -> list[Total]:
        return [total for total in self.totals if total.summary.late]


def course_status(course: Course) -> list[LabStatus]:
    """Of the labs that have exercises. It grades nothing."""
    with course.writable() as course:
        return [_status(course, lab) for lab in course.graded_labs()]


def _status(course: Course, lab: str) -> LabStatus:
    with open_gradebook(course) as gradebook:
        deadline, unclaimed = (
            Deadline.of(course, lab, gradebook),
            unclaimed_extensions(course, lab, gradebook),
        )
    status = LabStatus(lab, deadline.due)
    if course.has_work(lab):
        summary = current_summary(course, lab, allow_edited=True)
        status.totals, status.ungraded = totals_of(course, summary), summary.ungraded
        status.changes = summary.changes
    status.next = _next(course, status, deadline)
    if unclaimed:
        status.notices.append(
            f"There is an extension for {', '.join(unclaimed)}, which is nobody's id so far."
        )
    if untimed := _untimed(course, status):
        status.notices.append(
            f"{len(untimed)} hand-in(s), such as {untimed[0]}'s, have no time and count as on time. "
            f"To give one: grader received {typed(course.given)} {lab} STUDENT WHEN"
        )
    return status


def _next(course: Course, status: LabStatus, deadline: Deadline) -> str:
    lab, folder = status.lab, typed(course.given)
    if not status.handed_in:
        if not course.is_released(lab):
            return f"grader release {folder} {lab}"
        if not status.due and load_deadlines(course).policy_of(lab):
            return f"grader due {folder} {lab} WHEN"
        return f"grader collect {folder} {lab} DOWNLOAD"
    if status.ungraded:
        return f"grader grade {folder} {lab}"
    try:
        deadline.require_known(load_ledger(course, lab), None)
    except LabError as problem:
        status.notices.append(str(problem))
        return f"grader collect {folder} {lab} --sheet WORKSHEET --timezone ZONE"
    if untimed := [total.summary.id for total in status.totals if total.awaits_time]:
        status.notices.append(f"The penalty of {', '.join(untimed)} depends on how late they were.")
        return time_needed(course, lab, status.due, untimed[0])
    if any(total.awaits_live for total in status.totals):
        return f"grader grade {folder} {lab} --live"
    if status.unmarked:
        return f"cd {folder}; jupyter lab  # mark the answers in Nbgrader > Formgrader"
    if not is_stamped(course, lab, "feedback", status.totals):
        return f"grader feedback {folder} {lab}{_platform_option(course, lab)}"
    return "" if is_stamped(course, lab, "export", status.totals) else f"grader export {folder}"


def _platform_option(course: Course, lab: str) -> str:
    platforms = {receipt.platform for _, receipt in load_ledger(course, lab).accounts()}
    return f" --to {min(platforms)}" if platforms else ""


def _untimed(course: Course, status: LabStatus) -> list[str]:
    """Those of whom neither a time nor a platform says whether they were late, where that would cost points."""
    if not status.due or not status.totals or not Penalties(course, status.lab).are_set:
        return []
    receipts = load_ledger(course, status.lab).receipts
    return [
        row.id
        for row in (total.summary for total in status.having("graded"))
        if not row.late and (row.id not in receipts or receipts[row.id].platform == "plain")
        if not (course.submitted(row.id, status.lab) / TIMESTAMP_FILE).exists()
    ]
