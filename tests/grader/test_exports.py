"""An export is true, or it is refused with the command that makes it true."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime

import nbformat
import pytest

from grader.course.refresh import refresh
from grader.gradebook.book import open_gradebook
from grader.gradebook.records import load_record, save_record
from grader.gradebook.timestamps import parse_time
from grader.schema.marks import Marks
from labkit import LabError
from labkit.base import files
from tests.grader.terms import LAB, canvas_sheet, worksheet

ANN = canvas_sheet([("Lee, Ann", "7", "")])
FOLDER = "Ann Lee_12_assignsubmission_file/lab01.ipynb"


@pytest.fixture
def graded(term, work):
    """Ann, Canvas user 7, has 5 of 20."""
    term.collect({"leeann_7_901_a.ipynb": work(50)})
    term.grade()
    return term


@pytest.fixture
def hand_in(term, trials):
    def hand_in(written, solved=("split", "assign")):
        notebook = nbformat.reads(trials(LAB, "en").hand_in(solved).decode(), 4)
        answer = next(cell for cell in notebook.cells if cell.id == "analysis")
        blank = next(one for one in nbformat.read(term.course.release(LAB), 4).cells if one.id == "analysis")
        answer.source = written or blank.source
        files.write(term.course.submitted("7", LAB) / "lab01.ipynb", nbformat.writes(notebook))
        term.grade(by_tag=False)

    term.roster(ANN)
    return hand_in


def set_points(term, cell, points):
    source = nbformat.read(term.course.source(LAB), 4)
    next(one for one in source.cells if one.id == cell).metadata.nbgrader.points = points
    nbformat.write(source, term.course.source(LAB))


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize("has_one_hash", [False, True])
def test_changed_points_are_refused_until_graded_again(graded, is_released, has_one_hash):
    if has_one_hash:
        path = graded.course.results(LAB) / "7.json"
        files.write(path, json.dumps(json.loads(path.read_bytes()) | {"exam": "0" * 64}))
        assert graded.scores() == {"7": "5"}
    set_points(graded, "split-check", 30)
    if is_released:
        refresh(graded.course, LAB)
    with pytest.raises(LabError, match=r"has changed since it was graded.*`grader grade .* lab01`"):
        graded.export()


@pytest.mark.slow
@pytest.mark.parametrize(("points", "mark", "total"), [(2, 2, "17"), (10, 10, "25")])
def test_a_mark_out_of_other_points_waits_for_another(term, hand_in, points, mark, total):
    hand_in("My analysis.")
    assert term.canvas(ANN) == {"7": ""}
    term.mark("7", "analysis", 5, in_formgrader=False)
    assert term.canvas(ANN) == {"7": "20"}
    set_points(term, "analysis", points)
    term.grade(by_tag=False)
    assert (term.canvas(ANN, scale=False), term.scores()) == ({"7": ""}, {"7": ""})
    term.mark("7", "analysis", mark, in_formgrader=False)
    assert term.scores() == {"7": total}


@pytest.mark.slow
@pytest.mark.parametrize("written", ["", "Another analysis."])
def test_a_mark_on_a_replaced_answer_waits_for_another_look(term, hand_in, written):
    hand_in("My analysis.", ["split"])
    term.mark("7", "analysis", 5)
    hand_in("My analysis.")
    assert term.scores() == {"7": "20"}
    hand_in(written)
    assert (term.scores(), term.exported.totals[LAB][0].outdated) == ({"7": ""}, ["analysis"])
    term.mark("7", "analysis", 5)
    assert term.scores() == {"7": "20"}


@pytest.mark.slow
def test_an_override_does_not_hold_down_a_resubmission(term, hand_in, run):
    hand_in("", ["split"])
    term.mark("7", "assign-check", 1)
    assert term.scores() == {"7": "11"}
    hand_in("")
    done = run("grader", "export", term.course.root)
    assert (done.returncode, "7 (lab01) assign" in done.stderr, term.scores()) == (1, True, {"7": ""})
    with open_gradebook(term.course) as gradebook:
        assert "The mark of 1" in gradebook.find_comment("assign", LAB, LAB, "7").auto_comment
    term.mark("7", "assign-check", None)
    assert term.scores() == {"7": "15"}


@pytest.mark.parametrize("entry", ["EX", "0", "0.00", "12.5", "A-"])
def test_what_the_teacher_entered_is_kept_and_listed(graded, entry):
    assert graded.canvas(canvas_sheet([("Lee, Ann", "7", "", entry)])) == {"7": entry}
    assert graded.exported.filled.kept == [f'Lee, Ann (lab01): "{entry}", not 5']


def test_what_the_grader_wrote_is_brought_up_to_date_or_taken_back(graded, work):
    assert graded.canvas(ANN) == {"7": "5"}
    uploaded = canvas_sheet([("Lee, Ann", "7", "", "5.00")])
    graded.collect({"leeann_7_902_a.ipynb": work(80)})
    graded.grade()
    assert graded.canvas(uploaded) == {"7": "8"}
    with open_gradebook(graded.course) as gradebook:
        gradebook.find_grade("analysis", LAB, LAB, "7").manual_score = 9
        gradebook.db.commit()
    assert graded.canvas(uploaded) == {"7": ""}


@pytest.mark.parametrize("other", ["Lab 1 Quiz (500)", "Pre-lab 1 (500)", "실습 1 퀴즈 (500)"])
def test_a_column_is_chosen_unasked_only_by_the_labs_own_name(graded, other):
    def sheet(name):
        return canvas_sheet([("Lee, Ann", "7", "")], [(other, "20"), (name, "20")])

    assert graded.canvas(sheet("lab 01 (501)"), "lab 01 (501)") == {"7": "5"}
    assert graded.exported.filled.notices == ['lab01: 1 grade(s) written in the column "lab 01 (501)".']
    with pytest.raises(LabError, match=r'--column and one of: .*"Splitter \(501\)"'):
        graded.canvas(sheet("Splitter (501)"))
    with pytest.raises(LabError, match="takes grades"):
        graded.canvas(sheet("Splitter (501)"), column="SIS User ID")
    for options in ({"column": "splitter"}, {}):
        (row,) = graded.export("canvas", sheet("Splitter (501)"), **options)[1:]
        assert (row[other], row["Splitter (501)"]) == ("", "5")


@pytest.mark.parametrize(
    ("most", "scale", "result"),
    [
        ("100.00", True, "25"),
        ("1,000.00", True, "250"),
        ("100,00", False, "5"),
        ("", None, "5"),
        ("100.00", None, "--scale to scale"),
        ("0.00", None, "--no-scale"),
        ("0.00", True, "cannot be scaled"),
        ("", True, "gives no maximum"),
        ("#VALUE!", True, "gives no maximum"),
    ],
)
def test_a_column_out_of_other_points(graded, most, scale, result):
    sheet = canvas_sheet([("Lee, Ann", "7", "")], [("Lab 1 (501)", most)])
    if result.isdigit():
        assert graded.canvas(sheet, scale=scale) == {"7": result}
    else:
        with pytest.raises(LabError, match=result):
            graded.canvas(sheet, scale=scale)


@pytest.mark.parametrize("headings", ["Grade,Scale", "Arvosana,Asteikko"])
@pytest.mark.parametrize("scale", ["Fail\nPass", "1\n2\n3"])
def test_a_moodle_scale_gets_no_number(graded, headings, scale):
    sheet = worksheet({"id": 1, "name": "Ann Lee"}, most=scale).replace("Grade,Maximum Grade", headings)
    with pytest.raises(LabError, match="graded on a scale"):
        graded.moodle(sheet)


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2027-03-02 12:00:00 CET", 11),
        ("2027-03-02 12:00:00 EST", 17),
        ("2027-07-02 12:00:00 Europe/Berlin", 10),
        ("2027-03-02T12:00:00 America/Argentina/Buenos_Aires", 15),
        ("Tue Mar  2 12:00:00 KST 2027", 3),
        ("2027-07-02 12:00 CEST", 10),
        ("2027-03-02 12:00:00 +0900", 3),
        ("2027-03-02 12:00:00 +0900 KST", 3),
        ("2027-03-02 12:00:00 GMT+9", 3),
        ("2027-03-02 12:00:00 GMT", 12),
        ("2027-03-02 12:00:00.123456 UTC", 12),
        ("2027-03-02T12:00:00Z", 12),
        ("2 March 2027, 1:00 PM", 13),
        ("2027-03-02 12:00:00 IST", None),
        ("2027-03-02 12:00:00 Europe/Berlim", None),
        ("2027-03-02 12:00:00 XYZ", None),
        ("02/03/2027 12:00", None),
        ("12:00", None),
    ],
)
def test_a_time_is_read_in_its_zone_or_refused(text, hour):
    if hour is None:
        with pytest.raises(ValueError):
            parse_time(text)
    else:
        assert (parse_time(text).day, parse_time(text).hour) == (2, hour)


@pytest.mark.parametrize(
    "time",
    ["Monday, 8 March 2027, 9:01 AM", "2027년 3월 8일, 월요일, 오후 9:01", "월요일, 8 3월 2027, 9:01 AM"],
)
def test_moodle_work_is_late_by_the_worksheets_time(term, work, time):
    term.set_deadline(datetime(2027, 3, 2, 12))
    term.collect({FOLDER: work(50)})
    term.grade()
    sheet = worksheet({"id": 12, "name": "Ann Lee", "time": time})
    for export in (term.scores, lambda: term.moodle(sheet)):
        with pytest.raises(LabError, match=r"`grader collect .* lab01 --sheet"):
            export()
    assert term.collect(None, sheet=sheet).late == ["Ann Lee"]
    term.grade()
    assert (term.moodle(sheet), term.scores()) == ({12: "0"}, {"Ann Lee": "0"})

    (term.course.submitted("Ann Lee", LAB) / "timestamp.txt").unlink()
    term.collect({FOLDER: work(50)}, sheet=sheet)
    term.grade()
    assert term.moodle(sheet) == {12: "5"}


@pytest.mark.parametrize(("zone", "grade"), [("Asia/Seoul", "5"), ("Europe/Berlin", "0")])
def test_near_the_deadline_the_worksheets_zone_is_not_guessed(term, work, zone, grade):
    term.set_deadline(datetime(2027, 3, 2, 12))
    sheet = worksheet({"id": 12, "name": "Ann Lee", "time": "Tuesday, 2 March 2027, 8:00 PM"})
    term.collect({FOLDER: work(50)}, sheet=sheet)
    term.grade()
    with pytest.raises(LabError, match="--timezone"):
        term.moodle(sheet)
    term.collect(None, sheet=sheet, timezone=zone)
    term.grade()
    assert term.moodle(sheet) == {12: grade}


@pytest.mark.parametrize(
    ("due", "status", "grade"),
    [
        (None, "Submitted for grading - 6 days late", "0"),
        (datetime(2027, 3, 2), "Submitted for grading - Extension granted until: 9 March 2027", "5"),
    ],
)
def test_moodles_own_verdict_counts_where_nbgrader_lacks_the_date(term, work, due, status, grade):
    term.set_deadline(due)
    sheet = worksheet({"id": 12, "name": "Ann Lee", "status": status, "time": "8 March 2027, 9:01 AM"})
    term.collect({FOLDER: work(50)}, sheet=sheet)
    term.grade()
    assert term.moodle(sheet) == {12: grade}


PLUGIN = """
from nbgrader.plugins import BasePlugin
class Late(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return {}
"""


@pytest.mark.parametrize("named", ['"late.Late"', '__import__("late").Late'])
def test_a_penalty_plugin_beside_the_config_runs_and_follows_its_edits(term, work, named):
    plugin = term.course.root / "late.py"
    files.write(plugin, PLUGIN.format(1))
    term.set_deadline(datetime(2027, 3, 2), f"c.AssignLatePenalties.plugin_class = {named}")
    term.collect({"leeann_LATE_7_901_a.ipynb": work(50)})
    term.grade()
    assert term.scores() == {"7": "4"}
    files.write(plugin, PLUGIN.format(2))
    assert term.scores() == {"7": "3"}
    for mistake, message in (
        ("1 / 0", "late.py, line 5: ZeroDivisionError"),
        ("(", "SyntaxError"),
        ("'x'", "float"),
    ):
        files.write(plugin, PLUGIN.format(mistake))
        with pytest.raises(LabError, match=message):
            term.scores()


def test_a_hand_in_that_the_machine_held_up_is_graded_again_unasked(graded):
    record = load_record(graded.course, LAB, "7")
    record.marks = Marks(status="unreadable", lang="en", was_held_up=True)
    save_record(graded.course, LAB, record)
    assert [row.score for row in graded.grade().students] == [5]


@pytest.mark.parametrize("place", ["version", "marks"])
def test_a_later_kits_result_is_neither_read_nor_overwritten(graded, place):
    path = graded.course.results(LAB) / "7.json"
    record = json.loads(path.read_bytes())
    (record if place == "version" else record["marks"])["version"] = 99
    files.write(path, json.dumps(record))
    for command in (graded.grade, graded.export):
        with pytest.raises(LabError, match="99"):
            command()
    assert json.loads(path.read_bytes()) == record


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_a_read_only_course_is_exported_elsewhere(graded, tmp_path):
    graded.mark("7", "analysis", 4)
    root = graded.course.root
    for path in (root, *root.rglob("*")):
        path.chmod(path.stat().st_mode & 0o555)
    bound = [shutil.which("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, sys.executable, "-m", "grader", "export", root]
    assert "--out" in subprocess.run(command, capture_output=True, encoding="utf-8").stderr
    subprocess.run([*command, "--out", tmp_path / "out.csv"], check=True, capture_output=True)
    assert ",graded,9,20," in files.read_text(tmp_path / "out.csv")


def test_a_number_that_was_ours_once_is_the_teachers_later(graded, work):
    def export(shown):
        return graded.canvas(
            canvas_sheet([("Lee, Ann", "7", "", shown)], [("lab01 (777)", "20")]), "lab01 (777)"
        )

    graded.export("canvas", canvas_sheet([("Lee, Ann", "7", "")], []))
    graded.collect({"leeann_7_902_a.ipynb": work(90)})
    graded.grade()
    assert [export(shown)["7"] for shown in ("5", "9", "5")] == ["9", "9", "5"]


def test_a_worksheets_time_belongs_to_the_upload_that_it_is_about(term, work, trials):
    early, late = (
        worksheet({"id": 12, "name": "Ann Lee", "time": f"{day} March 2027, 9:00"}) for day in (1, 8)
    )
    term.set_deadline(datetime(2027, 3, 4))
    term.collect({FOLDER: work(90)}, sheet=early)
    term.grade()
    with pytest.raises(LabError, match="in again since"):
        term.moodle(late)
    term.collect({FOLDER: trials(LAB, "en").hand_in(())}, day=8, sheet=late)
    assert term.moodle(late) == {12: "9"}
    term.collect({FOLDER: work(95)}, day=9, sheet=late)
    term.collect({FOLDER: work(90)}, sheet=early)
    term.grade()
    assert (term.held(), term.scores()) == ({"Ann Lee": "95"}, {"Ann Lee": "0"})
