"""Tell the instructor which files beside a source notebook or a world stay behind."""

from grader.course.extra_files import extra_files
from grader.course.folder import Course
from grader.course.worlds import stray_files
from labkit.cli.console import warn


def warn_of_left_out(course: Course, lab: str) -> None:
    for name, reason in extra_files(course, course.require(lab)).left_out.items():
        warn(f"Neither students nor their graded notebooks get source/{lab}/{name}: {reason}.")
    for name in stray_files(course):
        warn(
            f"Students do not get worlds/{name}. A world that needs it must be a folder, with the file inside."
        )
