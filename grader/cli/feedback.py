"""`grader feedback`."""

from typing import Annotated, Literal

import typer

from grader.batch.totals import class_totals, stamp
from grader.cli.options import CourseFolder, LabName, listed
from grader.course.folder import Course, typed
from grader.lms.feedback_zip import write_feedback_zip
from grader.pages.feedback import write_feedback
from labkit.base.errors import LabError
from labkit.cli.console import finish, show, warn

_UPLOAD_WITH = {"canvas": "Re-Upload Submissions", "moodle": "Upload multiple feedback files in a zip"}


def feedback(
    folder: CourseFolder,
    lab: LabName,
    to: Annotated[
        Literal["canvas", "moodle"] | None, typer.Option(help="Also write the zip for its bulk upload.")
    ] = None,
) -> None:
    """Write one self-contained page for each student."""
    course = Course.open(folder)
    totals, ungraded = class_totals(course, lab)
    handed_in = [total.summary.id for total in totals if total.summary.status != "missing"]
    if not handed_in:
        raise LabError(f"Nothing of {lab} has been graded. Run `grader grade {typed(folder)} {lab}` first.")
    pages = dict(zip((one.summary.id for one in totals), write_feedback(course, lab, totals), strict=True))
    show(f"{len(pages)} page(s), such as {pages[handed_in[0]]}")
    left_out: list[str] = []
    if to:
        packed = write_feedback_zip(course, lab, to, {student: pages[student] for student in handed_in})
        show(f'{len(packed.students)} of them, for "{_UPLOAD_WITH[to]}" in {to.title()}:\n{packed.path}')
        if left_out := packed.left_out:
            warn(f"{to.title()} has no file of theirs, so send their pages yourself: {listed(left_out)}")
        if unmarked := [one.summary.id for one in totals if one.score is not None and one.is_pending]:
            warn(f"Their pages say that a part is not marked yet: {listed(unmarked)}")
    stamp(course, lab, "feedback", totals)
    if ungraded:
        warn(
            f"No new page for {', '.join(ungraded)}: run `grader grade {typed(folder)} {lab}` on what they handed in."
        )
    finish(not ungraded and not left_out)
