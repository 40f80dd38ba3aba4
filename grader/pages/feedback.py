"""One page for each student. It is made from the record, which holds nothing of a hidden twin."""

from collections.abc import Iterator
from pathlib import Path

from grader.batch.totals import Total
from grader.course.folder import Course
from grader.gradebook.records import load_record
from grader.grading.pictures import pieces
from grader.pages.adjustments import override_text, pending_text, timing_texts
from grader.schema.marks import Marks
from labkit.base import files
from labkit.display.html import environment

TEMPLATES = Path(__file__).with_name("templates")


def write_feedback(course: Course, lab: str, totals: list[Total]) -> Iterator[Path]:
    from grader.gradebook.penalties import Penalties

    penalties = Penalties(course, lab)
    for total in totals:
        student = total.summary.id
        record = load_record(course, lab, student)
        marks = record.marks if record else Marks(status="missing", lang=course.lang)
        path = course.root / "feedback" / student / lab / f"{lab}.html"
        page = environment(marks.lang, TEMPLATES).get_template("feedback.html")
        notices = {
            "timing": timing_texts(total.summary, marks.lang),
            "overrides": {one.part: override_text(one, marks.lang) for one in total.summary.overrides},
            "pending": pending_text(total, marks.lang, penalties),
        }
        html = page.render(
            lab=lab, student=files.tidy(student), marks=marks, total=total, pieces=pieces, **notices
        )
        files.write(path, html)
        yield path
