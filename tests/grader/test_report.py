"""The class report, on a small class that was really graded."""

import re
import subprocess
import sys
import weakref
from datetime import datetime

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from markupsafe import Markup
from matplotlib.text import Text

from grader import ClassReport
from grader.batch.run import Options, grade_class
from grader.batch.totals import class_totals
from grader.gradebook.book import open_gradebook
from grader.gradebook.records import load_record
from grader.pages import tally as tallying
from grader.pages.attention import Concern, concerns
from grader.pages.feedback import write_feedback
from labkit import LabError
from labkit.base import files

LAB = "lab01"
NAMED = "$x$ <i>김 (mistake)"


def hand_in(course, student, content):
    files.write(course.submitted(student, LAB) / f"{LAB}.ipynb", content)


def shown(value):
    """The text that a notebook shows for a cell's value."""
    return Markup(DisplayFormatter().format(value)[0]["text/html"]).striptags()


def text_of(page):
    return re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8").partition("<body>")[2])


@pytest.fixture(scope="module")
def course(new_course, trials):
    course, made = new_course(), trials(LAB, "en")
    fault = next(fault for fault in made.faults() if fault.exercise == "assign")
    hand_in(course, "right", made.hand_in())
    hand_in(course, "mistake", made.hand_in(["split"], made.planted(fault)))
    hand_in(course, "blank", made.hand_in(()))
    hand_in(course, "cut", made.hand_in()[:900])
    files.write(course.submitted("right", LAB) / "late.txt", "")
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_student("absent")
        gradebook.update_or_create_student("mistake", first_name="$x$", last_name="<i>김")
    grade_class(course, LAB, Options(jobs=1))
    hand_in(course, "after", made.hand_in())
    return course


@pytest.fixture(scope="module")
def report(course):
    return ClassReport(course.root, LAB)


def test_a_hand_in_with_no_score_is_in_no_figure(report):
    bars = [bar.get_height() for bar in report.scores().axes[0].patches]
    assert (sum(bars), bars[0], bars[-1]) == (3, 1, 1)
    assert "3 with no score left out" in report.scores().get_supxlabel()
    assert report.exercises().axes[0].texts[0].get_text() == "67% · 2 passed all · 1 did not attempt"
    assert [name.get_text() for name in report.cases().axes[0].get_yticklabels()] == ["right", NAMED, "blank"]
    assert "stand-in" in report.timings().get_supxlabel()


def test_failures_count_attempts_and_give_the_hint_and_the_problem(course, report):
    failed = load_record(course, LAB, "mistake").marks.exercises[1].visible
    assert failed
    assert [
        (case.name, case.failed, case.attempts, case.hint, list(case.problems))
        for case in tallying.Tally(course, LAB).failures()
    ] == [(result.case, 1, 2, result.hint, result.problems[:1]) for result in failed]
    assert all(text in shown(report.failures()) for text in (failed[0].case, failed[0].problems[0]))


def test_who_needs_attention(course):
    found = tallying.Tally(course, LAB).attention
    assert {concern.name: [name for name, _ in names] for concern, names in found.items() if names} == {
        "UNREADABLE": ["cut"],
        "MISSING": ["absent"],
        "UNGRADED": ["after"],
        "LOW": ["blank"],
        "LATE": ["right"],
        "WAITING": ["right"],
    }
    assert "truncated" in found[Concern.UNREADABLE][0][1]


def test_hangs_and_fitting_the_visible_case_need_attention(course):
    total = next(total for total in class_totals(course, LAB)[0] if total.summary.id == "blank")
    marks = load_record(course, LAB, "blank").marks
    marks.has_hung_cell = True
    marks.exercises[0].visible[0].timed_out = True
    marks.exercises[1].visible[0].passed = True
    found = dict(concerns(total, marks, "en"))
    assert (found[Concern.HANGS], found[Concern.TWIN_ONLY]) == ("in split, a cell", "1 in assign")


def test_a_thousand_students_are_read_one_at_a_time_and_drawn_on_one_screen(course, monkeypatch):
    totals, _ = class_totals(course, LAB)
    total = next(total for total in totals if total.summary.id == "right")
    loaded = []

    def load(*place):
        assert not any(marks() for marks in loaded[-3:-1])
        record = load_record(*place)
        loaded.append(weakref.ref(record.marks))
        return record

    monkeypatch.setattr(tallying, "class_totals", lambda *_: ([total] * 1000, []))
    monkeypatch.setattr(tallying, "load_record", load)
    large = ClassReport(course.root, LAB)
    assert large.cases().axes[0].images[0].get_array().shape == (1000, total.summary.total)
    assert large.cases().get_figheight() <= 8
    assert "992 more" in shown(large.attention())


@pytest.mark.slow
def test_the_command_writes_one_page_with_names_as_text(course, run):
    done = run("grader", "report", course.root, LAB)
    assert (done.returncode, "1 hand-in(s)" in done.stderr) == (1, True)
    page = (course.root / "reports" / f"{LAB}.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="([^,"]*)', page) == ["data:image/png;base64"] * 4
    assert "&lt;i&gt;김" in page
    assert "<i>김" not in page


def test_the_instructors_notebook_runs(course, monkeypatch, capsys):
    monkeypatch.chdir(course.root / "instructor")
    names = {}
    for cell in nbformat.read("class-report.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert "3 of 6" in shown(names["report"])
    assert capsys.readouterr().out.strip() == str(course.root / "reports" / f"{LAB}.html")


def test_a_class_with_nothing_graded_is_refused_and_one_with_no_score_is_listed(new_course):
    course = new_course()
    with pytest.raises(LabError, match="grader grade"):
        ClassReport(course.root, LAB)
    files.write(course.submitted("pdf", LAB) / "lab01.pdf", "%PDF")
    grade_class(course, LAB, Options(jobs=1))
    report = ClassReport(course.root, LAB)
    assert "Unreadable · 1" in report.save().read_text(encoding="utf-8")
    assert not report.scores().axes[0].patches


def test_importing_the_package_imports_nothing_else():
    code = (
        "import sys, grader; print([name for name in sys.modules if name.startswith(('grader', 'labkit'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "['grader']"


@pytest.mark.slow
def test_the_korean_pages_are_korean_and_lead_with_the_error_that_stopped_the_code(new_course, trials):
    course, made = new_course("ko"), trials(LAB, "ko")
    hand_in(course, "1", made.hand_in(own={"split": made.solved["split"] + "\nif"}))
    files.write(course.submitted("1", LAB) / "timestamp.txt", "2027-03-04 14:30:00 UTC")
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate=datetime(2027, 3, 2, 12))
    grade_class(course, LAB, Options(jobs=1))
    report = ClassReport(course.root, LAB)
    assert "코드가 실행되지 않음: SyntaxError" in shown(report.failures())
    assert "힌트" not in shown(report.failures())

    (feedback,) = write_feedback(course, LAB, class_totals(course, LAB)[0])
    opening, _, rest = text_of(feedback).partition("통과율")
    assert "SyntaxError" in opening
    assert "2일 2시간 30분" in opening
    assert "힌트" not in rest

    charts = (report.scores(), report.exercises(), report.cases(), report.timings())
    text = " ".join(
        [text_of(report.save()), *(one.get_text() for chart in charts for one in chart.findobj(Text))]
    )
    assert "2일 2시간 30분" in text
    names = {"lab", "split", "assign", "formgrader", "SyntaxError", "invalid", "syntax"}
    cases = " ".join(case.name for case in tallying.Tally(course, LAB).cases)
    assert set(re.findall("[A-Za-z]{3,}", text)) <= {*names, *re.findall("[A-Za-z]{3,}", cases)}
