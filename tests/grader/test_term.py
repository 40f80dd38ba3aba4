"""A term by its commands: the guide's example, the status, the totals, and what a regrade says."""

import csv
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader import demo
from grader.cli import app
from grader.course.folder import Course
from grader.gradebook.book import open_gradebook
from grader.gradebook.changes import one_after_another
from grader.schema.summary import Change
from labkit.base import files
from labkit.base.errors import LabError
from tests.grader.terms import LAB, canvas_sheet
from tests.pages import blocks


def rows_of(path):
    return {row["student"]: row for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())}


@pytest.mark.slow
def test_the_guide_runs_a_term(new_course, tmp_path, monkeypatch):
    files.write(tmp_path / "submissions.zip", demo.messy_download(new_course()))
    files.write(tmp_path / "gradebook.csv", demo.GRADEBOOK)
    monkeypatch.chdir(tmp_path)
    (_, commands), (_, status), *_ = blocks("instructor.md")
    printed = {}
    for line in commands.splitlines():
        if "marked the written answers" in line:
            demo.mark_written_answers(Course.open(Path("course")), 4)
        if words := shlex.split(line, comments=True)[1:]:
            done = CliRunner().invoke(app, words, catch_exceptions=False)
            assert done.exit_code == (words[0] == "grade"), done.output  # one student handed nothing in
            printed[words[0]] = done.output
    shown = [line.split() for line in printed["status"].splitlines()]
    assert [line for line in status.splitlines() if line.split() not in shown] == []
    totals = rows_of(Path("course/exports/totals.csv"))
    assert (totals["1001"]["total"], totals["1003"]["total"]) == ("19", "")
    assert totals["1002"]["notes"] == "lab01: late penalty 4"
    with zipfile.ZipFile("course/exports/lab01-feedback-canvas.zip") as archive:
        assert len(archive.namelist()) == 4
    assert "lab01: done" in CliRunner().invoke(app, ["status", "course"]).output


def test_the_example_of_a_penalty_is_true(term, work):
    term.hand_in("1002", work("100"))
    for line in blocks("deadlines.md")[0][1].splitlines():
        _, command, _, *rest = shlex.split(line)
        term.run(command, *rest)
    assert [(row["late_penalty"], row["max_score"]) for row in term.export()] == [("4", "20")]


def test_the_status_leads_through_a_lab(term, work):
    def step():
        printed = term.run("status")
        counts = re.search(r"lab01 (?:-|\S+ \S+ UTC) (.*?) lab02", printed)[1]
        return counts, re.search(r"lab01: (?:next: |(?=done))(?:grader )?(\w+)", printed)[1]

    term.roster("id,name\n1,Ann Lee\n2,Bob Ray\n3,Cy Orr\n4,Di Poe\n")
    assert step() == ("0 - - - - -", "release")
    term.run("release", LAB)
    term.run("penalty", "--per-day", "1")
    assert step()[1] == "due"
    term.run("due", LAB, "2027-03-02 12:00Z")
    assert step()[1] == "collect"
    term.hand_in("1", work("100"), "2027-03-01 12:00")
    term.hand_in("2", work("50"), "2027-03-03 12:00")
    assert step() == ("2 0 0 0 0 2", "grade")
    term.grade()
    term.mark("1", "analysis", 9)  # above the maximum, so it waits for another look
    assert step() == ("2 2 1 1 0 2", "cd")
    term.mark("1", "analysis", 5)
    assert step()[1] == "feedback"
    term.run("feedback", LAB)
    assert step()[1] == "export"
    term.run("export")
    assert step()[1] == "done"
    term.run("extend", LAB, "2", "--days", "1")
    assert step() == ("2 2 0 0 0 2", "feedback")
    term.hand_in("3", work("50"))
    term.grade()
    assert "1 hand-in(s), such as 3's, have no time and count as on time" in term.run("status")
    files.write(term.course.source(LAB), files.read_text(term.course.source(LAB)) + "\n")
    assert step() == ("3 0 0 0 0 1", "grade")


def test_the_totals_add_up_the_labs_and_are_empty_while_one_is_unknown(term, work, trials):
    def totals(status=0):
        term.run("export", "--totals", status=status)
        rows = rows_of(term.course.root / "exports" / "totals.csv")
        columns = ("lab01", "lab02", "lab03", "total", "max_total", "notes")
        return {student: [row[name] for name in columns] for student, row in rows.items()}

    term.roster("id,name\n01,Ann Lee\n02,Bob Ray\n03,Cy Orr\n04,Di Poe\n")
    term.collect({"01.ipynb": work("85"), "pair.ipynb": work("60")}, owners={"pair.ipynb": ["02", "03"]})
    term.grade()
    term.hand_in("01", trials("lab02", "en").hand_in(), lab="lab02")
    assert totals(status=1)["01"] == ["8.5", "", "", "", "20", "lab02: not graded yet"]
    assert CliRunner().invoke(app, ["grade", str(term.course.root), "lab02", "--jobs", "1"]).exit_code == 1
    assert totals() == {
        "01": ["8.5", "25", "", "33.5", "50", "lab02: design is unmarked"],
        "02": ["6", "", "", "6", "50", "lab02: missing"],
        "03": ["6", "", "", "6", "50", "lab02: missing"],
        "04": ["", "", "", "", "50", "lab01: missing | lab02: missing"],
    }
    term.collect({"pair2.ipynb": work("70")}, day=3, owners={"pair2.ipynb": ["02", "03"]})
    assert {student: row[3] for student, row in totals(status=1).items()} == {
        **{"01": "33.5", "02": "", "03": "", "04": ""}
    }
    with pytest.raises(LabError, match="a table of its own"):
        term.run("export", "--totals", "--lab", LAB)


def test_a_regrade_lists_whose_score_changed_and_why(term, work):
    for student in ("better", "gone", "overridden", "same"):
        term.hand_in(student, work("50"))
    assert "changed" not in term.run("grade", LAB)
    assert "4 hand-in(s) graded again, no score changed." in term.run("grade", LAB, "--force")
    term.mark("overridden", "split-check", 7)
    term.hand_in("better", work("80"))
    term.hand_in("overridden", work("60"))
    (term.course.submitted("gone", LAB) / f"{LAB}.ipynb").unlink()
    assert term.run("grade", LAB, status=1).partition("lab01: ")[2] == (
        "2 hand-in(s) graded again, 3 score(s) changed: "
        "better: 5 → 8, since the hand-in changed; split passes 80/100, was 50/100 "
        "gone: 5 → no score, since the hand-in is gone "
        "overridden: 7 → 0, since the hand-in changed; split passes 60/100, was 50/100; "
        "your mark on split waits for another look"
    )


def test_the_changes_of_an_offline_and_a_live_run_are_told_as_one():
    offline = [Change(student="b", before=1, after=2, reasons=["x"])]
    live = [Change(student=student, before=2, after=3, reasons=["y"]) for student in "ab"]
    assert one_after_another(offline, live) == [
        live[0],
        Change(student="b", before=1, after=3, reasons=["x", "y"]),
    ]


def test_overrides_and_penalties_are_named_wherever_the_score_is(term, work):
    term.collect({"leeann_11_500_a.ipynb": work("50")})
    term.run("received", LAB, "11", "2027-03-04 12:00Z")
    term.run("due", LAB, "2027-03-02 12:00Z")
    term.run("penalty", "--per-day", "2.5")
    term.run("extend", LAB, "11", "--days", "1")
    term.grade()
    term.mark("11", "split-check", 9)
    with open_gradebook(term.course) as gradebook:
        gradebook.find_grade("analysis", LAB, LAB, "11").extra_credit = 1
        gradebook.db.commit()
    sheet = term.saved("sheet.csv", canvas_sheet([("Lee, Ann", "11", "1001")]))
    places = {
        "grade": term.run("grade", LAB),
        "sheet": term.run("export", "--to", "canvas", "--sheet", sheet),
    }
    for command, page in (("feedback", "feedback/11/lab01/lab01.html"), ("report", "reports/lab01.html")):
        term.run(command, LAB)
        places[command] = files.read_text(term.course.root / page)
    said = ("overridden to 9, from 5", "1 of extra credit", "extended by 1 day", "Penalty: 2.5")
    assert [(place, one) for place, text in places.items() for one in said if one not in text] == []
    assert "7.5/20" in places["grade"]
    (row,), (whole,) = term.export(), term.export(totals=True)
    assert [row[name] for name in ("score", "late_penalty", "extension_days")] == ["7.5", "2.5", "1"]
    assert row["overrides"] == "split overridden to 9, from 5; analysis has 1 of extra credit"
    assert [one for one in (*said[:3], "late penalty 2.5") if one not in whole["notes"]] == []
