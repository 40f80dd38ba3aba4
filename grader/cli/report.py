"""`grader report`."""

from grader.cli.options import CourseFolder, LabName
from grader.course.folder import typed
from labkit.cli.console import finish, show, warn


def report(folder: CourseFolder, lab: LabName) -> None:
    """Write one page on how the class did, what to teach again, and who needs attention."""
    from grader.pages.report import ClassReport

    made = ClassReport(folder, lab)
    show(str(made.save()))
    if made.ungraded:
        warn(
            f"{len(made.ungraded)} hand-in(s) are listed as not graded. Run `grader grade {typed(folder)} {lab}`."
        )
    finish(not made.ungraded)
