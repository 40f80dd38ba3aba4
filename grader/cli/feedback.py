"""`grader feedback`."""

from grader.batch.totals import class_totals
from grader.cli.options import CourseFolder, LabName
from grader.course.folder import Course, typed
from grader.pages.feedback import write_feedback
from labkit.base.errors import LabError
from labkit.cli.console import finish, show, warn


def feedback(folder: CourseFolder, lab: LabName) -> None:
    """Write one self-contained page for each student."""
    course = Course.open(folder)
    totals, ungraded = class_totals(course, lab)
    if all(total.standing.status == "missing" for total in totals):
        raise LabError(f"Nothing of {lab} has been graded. Run `grader grade {typed(folder)} {lab}` first.")
    pages = list(write_feedback(course, lab, totals))
    show(f"{len(pages)} page(s), such as {pages[0]}")
    if ungraded:
        warn(
            f"No new page for {', '.join(ungraded)}: run `grader grade {typed(folder)} {lab}` on what they handed in."
        )
    finish(not ungraded)
