"""`grader status`."""

from grader.cli.options import CourseFolder, console
from grader.cli.tables import plain_table, show_changes
from grader.course.folder import Course
from grader.gradebook.clocks import on_clock
from grader.gradebook.deadlines import load_deadlines
from labkit.cli.console import show


def status(folder: CourseFolder) -> None:
    """Show what is in, graded and unmarked for each lab, and the next command."""
    course = Course.open(folder)
    from grader.lms.status import course_status

    labs, deadlines = course_status(course), load_deadlines(course)
    table = plain_table(["lab", "due"], ["in", "graded", "unmarked", "late", "unreadable", "missing"])
    for one in labs:
        due = f"{on_clock(one.due, deadlines.zone(one.lab)):%Y-%m-%d %H:%M %Z}" if one.due else "-"
        groups = (
            one.having("graded"),
            one.unmarked,
            one.late,
            one.having("unreadable"),
            one.having("missing"),
        )
        counts = (str(len(group)) if one.handed_in else "-" for group in groups)
        table.add_row(one.lab, due, str(one.handed_in), *counts)
    console().print(table)
    for one in labs:
        show_changes(one.lab, one.changes)
        for notice in one.notices:
            show(f"{one.lab}: {notice}")
        show(f"{one.lab}: next: {one.next}" if one.next else f"{one.lab}: done")
