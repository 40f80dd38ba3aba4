"""One page for each student. It is made from the record, which holds nothing of a hidden twin."""

from collections.abc import Iterator
from pathlib import Path

from grader.classroom.records import load_record
from grader.classroom.totals import Total
from grader.course.folder import Course
from grader.grading.marks import Marks
from grader.grading.pictures import pieces
from grader.pages.lateness import late_text, pending_text
from labkit import files
from labkit.views.html import environment

TEMPLATES = Path(__file__).with_name("templates")


def write_feedback(course: Course, lab: str, totals: list[Total]) -> Iterator[Path]:
    from grader.classroom.penalties import Penalties  # nbgrader is slow to import

    penalties = Penalties(course)
    for total in totals:
        student = total.standing.id
        record = load_record(course, lab, student)
        marks = record.marks if record else Marks(status="missing", lang=course.lang)
        path = course.root / "feedback" / student / lab / f"{lab}.html"
        page = environment(marks.lang, TEMPLATES).get_template("feedback.html")
        notices = {
            "late": total.standing.late and late_text(total.standing.late, marks.lang),
            "pending": pending_text(total, marks.lang, penalties),
        }
        html = page.render(
            lab=lab, student=files.tidy(student), marks=marks, total=total, pieces=pieces, **notices
        )
        files.write(path, html)
        yield path
