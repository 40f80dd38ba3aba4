"""`grader gradescope`."""

from grader.cli.options import CourseFolder, LabName
from grader.course.folder import Course
from grader.course.refresh import refresh
from labkit.base.errors import LabError
from labkit.cli.console import show
from labkit.display.labels import points


def gradescope(folder: CourseFolder, lab: LabName) -> None:
    """Write the autograder zip for a Gradescope programming assignment."""
    from grader.gradescope.archive import write_autograder

    course = Course.open(folder)
    with course.locked():
        refresh(course, lab)
    exercises = course.manifest(lab).exercises
    if not exercises:
        raise LabError(f"{lab} has no exercises, so there is nothing to grade.")
    show(str(write_autograder(course, lab)))
    show(f"Upload it under Configure Autograder, for {points(sum(one.points for one in exercises))} points.")
    show("Keep it from students: it holds the hidden cases.")
