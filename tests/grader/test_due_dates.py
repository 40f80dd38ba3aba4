"""Due dates, the daily penalty and extensions, by their commands. Lab 1 is out of 20, and tag N scores N/10."""

import time
from datetime import datetime

import pytest

from grader.gradebook.book import open_gradebook
from grader.gradebook.typed import read_amount, read_minutes, read_time
from labkit.base.errors import LabError
from tests.grader.terms import LAB, canvas_sheet, worksheet

DUE = "2027-03-02 12:00 UTC"


@pytest.mark.parametrize(
    ("text", "zone", "utc", "named"),
    [
        ("2027-03-02 23:59+09:00", None, "2027-03-02 14:59", "UTC+09:00"),
        ("2027-03-02 23:59 +0900", "Europe/Berlin", "2027-03-02 14:59", "UTC+09:00"),
        ("2027-03-02 23:59 GMT+9", None, "2027-03-02 14:59", "UTC+09:00"),
        ("2027-03-02 18:00 -03:30", None, "2027-03-02 21:30", "UTC-03:30"),
        ("2027-03-02T14:59:00Z", "Asia/Seoul", "2027-03-02 14:59", "UTC"),
        ("2027-03-02 23:59 KST", None, "2027-03-02 14:59", "UTC+09:00"),
        (" “2027/3/2  23:59 asia/seoul” ", "Europe/Berlin", "2027-03-02 14:59", "Asia/Seoul"),
        ("Tuesday, 2 March 2027, 11:59 pm", "Asia/Seoul", "2027-03-02 14:59", "Asia/Seoul"),
        ("Jul 2, 2027 at 5pm", "America/New_York", "2027-07-02 21:00", "America/New_York"),
        ("2027년 3월 2일 화요일 오후 11시 59분", "Asia/Seoul", "2027-03-02 14:59", "Asia/Seoul"),
        ("2027. 3. 2.(화) 23:59", "Asia/Seoul", "2027-03-02 14:59", "Asia/Seoul"),
        ("2027-03-02", "Asia/Seoul", "2027-03-02 14:59:59", "Asia/Seoul"),
        ("2027-03-02 KST", None, "2027-03-02 14:59:59", "UTC+09:00"),
        ("2027-03-02 00:00", "Asia/Seoul", "2027-03-01 15:00", "Asia/Seoul"),
    ],
)
def test_a_time_is_read_as_it_was_meant(text, zone, utc, named):
    assert read_time(text, zone) == (datetime.fromisoformat(utc), named)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone of a process cannot be changed here")
def test_a_time_with_no_zone_is_this_machines_on_that_date(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        read = [read_time(f"2027-{month}-02 12:00", None) for month in ("01", "07")]
    time.tzset()
    assert read == [(datetime(2027, 1, 2, 11), "UTC+01:00"), (datetime(2027, 7, 2, 10), "UTC+02:00")]


@pytest.mark.parametrize(
    "text",
    [
        *("", "tomorrow", "23:59", "March 2", "02/03/2027 12:00", "2027-02-30", "0027-03-02", "9" * 400),
        *(
            "2027-03-02 12:00 IST",
            "2027-03-02 12:00 Asia/Seul",
            "2027-03-02 12:00 +25:00",
            "2027-03-02+09:00",
        ),
        *("2027-03-28 02:30", "2027-10-31 02:30", "2027-03-02 +09:00"),
    ],
)
def test_a_time_that_is_unclear_is_refused(text):
    with pytest.raises(LabError, match=r"only one way|twice or never"):
        read_time(text, "Europe/Berlin")


def test_amounts_and_lengths_are_read_or_refused():
    amounts = {"10%": "10%", "12.5 %": "12.5%", "2": "2", "2,5": "2.5", ".5 points": "0.5"}
    assert {text: read_amount(text, "--cap") for text in amounts} == amounts
    lengths = {"15m": 15, "15 minutes": 15, "1.5H": 90, "1d 2h": 1560, "0": 0}
    assert {text: read_minutes(text, "--grace") for text in lengths} == lengths
    for text in ("", "-1", "101%", "1,000", "nan", "ten"):
        with pytest.raises(LabError, match=r"--cap .* such as 10%"):
            read_amount(text, "--cap")
    for text in ("", "15", "-5m", "1 month", "400d"):
        with pytest.raises(LabError, match=r"--grace .* Write 15m"):
            read_minutes(text, "--grace")


def test_each_day_begun_after_the_grace_costs_up_to_the_cap_and_never_more_than_the_score(term, work):
    times = {"due": "02 12:00:00", "grace": "02 12:15:00", "one": "02 12:15:01", "still": "03 12:15:00"}
    times |= {"two": "03 12:15:01", "capped": "20 00:00:00"}
    for student, when in times.items():
        term.hand_in(student, work("100"), f"2027-03-{when}")
    term.hand_in("poor", work("10"), "2027-03-20 00:00:00")
    term.run("penalty", "--per-day", "10%", "--grace", "15m", "--cap", "5")
    term.run("due", LAB, *DUE.split())
    printed = term.run("grade", LAB)
    expected = {"due": "10", "grace": "10", "one": "8", "still": "8", "two": "6", "capped": "5", "poor": "0"}
    assert term.scores() == expected
    assert "grace: Handed in 15 min late, within the grace period" in printed
    assert "two 100/100 100% 0/1 0% 10/15 6/20" in printed

    assert "1 score(s) changed: capped: 5 → 0, since late penalty 10, was 5 (18 day(s) late)" in term.run(
        "penalty", "--cap", "none"
    )
    assert "In lab01, late work loses nothing" in term.run("penalty", "--lab", LAB, "--off")
    assert set(term.scores().values()) == {"10", "1"}
    assert "Late work loses 10%" in term.run("due", "lab02")
    term.run("penalty", "--lab", LAB, "--per-day", "1")
    assert term.scores()["two"] == "8"
    assert "two: 8 → 10" in term.run("due", LAB, "none")


def test_days_follow_the_classs_clock_when_it_changes(term, work):
    term.run("due", "lab02", "2027-02-01 Europe/Berlin")
    assert "2027-03-27 12:00 Europe/Berlin (2027-03-27 11:00 UTC)" in term.run("due", LAB, "2027-03-27 12:00")
    term.run("penalty", "--per-day", "1")
    for student in ("a", "b"):
        term.hand_in(student, work("100"), "2027-03-28 12:30 Europe/Berlin")  # 23.5 hours later
    assert "2027-03-28 12:00 Europe/Berlin" in term.run("extend", LAB, "b", "--days", "1")
    term.grade()
    assert term.scores() == {"a": "8", "b": "9"}


def test_an_extension_holds_from_before_the_hand_in_and_the_due_date(term, work):
    term.roster("id,name,email\n1001,Ann Lee,ann@x.edu\n1002,Min Kim,\n1003,Min Kim,\n")
    assert "no due date yet" in term.run("extend", LAB, "ANN@x.edu", "--days", "2")
    for student, problem in (("1010", "no student"), ("Min Kim", "1002 Min Kim or 1003")):
        with pytest.raises(LabError, match=problem):
            term.run("extend", LAB, student, "--days", "2")
    with pytest.raises(LabError, match="between 0 and"):
        term.run("extend", LAB, "1001", "--days", "nan")
    term.run("penalty", "--per-day", "2")
    term.run("due", LAB, DUE)
    for student in ("1001", "1002"):
        term.hand_in(student, work("100"), "2027-03-04 11:00")
    assert "1001: The due date was extended by 2 day(s)" in term.run("grade", LAB, status=1)
    assert term.scores() == {"1001": "10", "1002": "6", "1003": ""}
    with open_gradebook(term.course) as gradebook:
        assert gradebook.find_submission(LAB, "1001").total_seconds_late == 0

    assert "1001: 10 → 8, since late penalty 2, was 0 (1 day(s) late, with 1 more day(s))" in term.run(
        "extend", LAB, "Lee, Ann", "--days", "1"
    )
    assert "1001: 8 → 10" in term.run("due", LAB, "2027-03-03 12:00 UTC")
    assert "1001: 10 → 8" in term.run("extend", LAB, "1001", "--days", "0")


def test_without_a_roster_an_extension_waits_for_its_student(term, work):
    term.run("due", LAB, DUE)
    term.run("penalty", "--per-day", "2")
    for student in ("Ann", "typo"):
        assert "nobody has handed in as" in term.run("extend", LAB, student, "--days", "3")
    term.hand_in("ann", work("100"), "2027-03-04 11:00")
    term.grade()
    assert term.scores() == {"ann": "10"}
    assert "an extension for typo," in term.run("status")
    term.run("extend", LAB, "typo", "--days", "0")
    assert "extension" not in term.run("status")


def test_an_extension_stays_with_its_student_when_folders_move(term, work):
    download = {"leeann_1002_500_a.ipynb": work("100"), "raybob_2002_501_a.ipynb": work("90")}
    term.collect(download)
    term.run("due", LAB, DUE)
    term.run("penalty", "--per-day", "2")
    for student in ("1002", "2002"):
        term.run("received", LAB, student, "2027-03-03 11:00")
    term.run("extend", LAB, "1002", "--days", "1")
    term.grade()
    term.roster("id,name\n1001,Ann Lee\n1002,Bob Ray\n")
    term.grade()
    assert term.scores() == {"canvas-1002": "10", "2002": "7"}
    term.collect(download, owners=dict(zip(download, (["2002"], ["canvas-1002"]), strict=True)))
    term.grade()
    assert term.scores() == {"canvas-1002": "9", "2002": "8"}


def test_a_penalty_that_canvas_leaves_open_is_not_exported_until_the_time_is_given(term, work):
    sheet = canvas_sheet([("Lee, Ann", "11", "1001")])
    term.collect({"leeann_LATE_11_500_a.ipynb": work("100")})
    term.run("due", LAB, DUE)
    term.run("penalty", "--per-day", "2")
    assert "Penalty: at least 2 points" in term.run("grade", LAB)
    assert f"{LAB} 11 WHEN" in term.run("export", status=1)
    assert "lab01: next: grader received" in term.run("status")
    assert (term.scores(), term.canvas(sheet)) == ({"11": ""}, {"11": ""})
    term.run("penalty", "--cap", "2")
    assert term.scores() == {"11": "8"}
    term.run("penalty", "--cap", "none")

    with pytest.raises(LabError, match="only one way"):
        term.run("received", LAB, "11", "2027-03-05")
    with pytest.raises(LabError, match="no hand-in of lab02"):
        term.run("received", "lab02", "11", "2027-03-05 09:00")
    term.run("received", LAB, "11", "2027-03-05 09:00")
    assert "11: 8 → 4, since the hand-in's time changed" in term.run("grade", LAB)
    term.collect({"leeann_LATE_11_500_a.ipynb": work("100")})
    assert term.canvas(sheet) == {"11": "4"}


def test_a_daily_penalty_needs_the_zone_of_moodles_times_and_a_team_has_its_members_extension(term, work):
    time = "Friday, 5 March 2027, 8:00 PM"
    members = [{"id": 1, "name": "Ann Lee"}, {"id": 2, "name": "Bob Ray"}]
    sheet = worksheet(*(one | {"group": "Red", "time": time} for one in members))
    term.roster("id,name\n1001,Ann Lee\n1002,Bob Ray\n")
    term.run("due", LAB, DUE)
    term.run("penalty", "--per-day", "2")
    term.run("extend", LAB, "1002", "--days", "1")
    term.collect({"Red_7_assignsubmission_file/a.ipynb": work("100")}, sheet=sheet)
    term.grade()
    with pytest.raises(LabError, match="depends on the time zone"):
        term.scores()
    assert "--sheet WORKSHEET --timezone ZONE" in term.run("status")
    term.collect(None, sheet=sheet, timezone="Asia/Seoul")
    term.grade()
    assert term.scores() == {"1001": "6", "1002": "6"}


def test_a_second_kind_of_penalty_is_refused_before_anything_is_saved(term):
    term.set_deadline(datetime(2027, 3, 2))
    with pytest.raises(LabError, match="sets a late penalty already"):
        term.run("penalty", "--per-day", "2")
    assert "The late penalty is that of nbgrader_config.py" in term.run("due", LAB)
