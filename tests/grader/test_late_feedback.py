"""The feedback on a late hand-in promises no point that the penalty will take."""

from datetime import datetime

import pytest

from grader.batch.run import Options, grade_class
from grader.batch.totals import class_totals
from grader.gradebook.book import open_gradebook
from grader.pages.feedback import write_feedback
from labkit.base import files

pytestmark = pytest.mark.slow

LAB = "lab01"
PLUGIN = """
from nbgrader.plugins import LateSubmissionPlugin

class Rule(LateSubmissionPlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return {}

c.AssignLatePenalties.plugin_class = Rule
"""


@pytest.mark.parametrize(
    ("rule", "now", "promise", "at_best"),
    [
        ("score", 0, "even full marks for it would not raise your total", 0),
        ("0.2 * score", 12, "with full marks for it, your total would be 16 points", 16),
        ("max(0, score - 10)", 10, "even full marks for it would not raise your total", 10),
        ("17", 0, "with full marks for it, your total would be 3 points", 3),
        ("2", 13, "its points are still to come", 18),
    ],
)
def test_what_is_promised_is_what_full_marks_give(new_course, trials, rule, now, promise, at_best):
    course = new_course()
    files.write(course.config_file, course.config_file.read_text(encoding="utf-8") + PLUGIN.format(rule))
    files.write(course.submitted("ann", LAB) / f"{LAB}.ipynb", trials(LAB, "en").hand_in())
    files.write(course.submitted("ann", LAB) / "timestamp.txt", "2027-03-03 12:05:00 UTC")
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate=datetime(2027, 3, 2, 12))
    grade_class(course, LAB, Options(jobs=1))

    def page():
        (path,) = write_feedback(course, LAB, class_totals(course, LAB)[0])
        return path.read_text(encoding="utf-8")

    before = page()
    assert [text for text in (f">{now} of 20 points", "1 d 5 min late", promise) if text not in before] == []
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("analysis", LAB, LAB, "ann")
        grade.manual_score, grade.needs_manual_grade = 5, False
        gradebook.db.commit()
    after = page()
    assert f">{at_best} of 20 points" in after
    assert "not been marked" not in after
