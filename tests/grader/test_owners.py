"""Whose work is it? Every file goes to its student, or to nobody until the instructor says."""

import json

import pytest

from labkit import LabError
from labkit.base import files
from tests.grader.terms import LAB, canvas_sheet, worksheet

ANN_AND_BOB = "id,name\n1001,Ann Lee\n1002,Bob Ray"
TWO_KIMS = "id,name\n1001,Min Kim\n1002,Min Kim"
LONG = "가" * 90


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/lab01.ipynb"


# The roster, and for each file its student: None where it cannot be known.
DOWNLOADS = {
    "a Canvas id is another's school id": (ANN_AND_BOB, {"leeann_1002_501_lab01.ipynb": "1001"}),
    "so is a stranger's": (ANN_AND_BOB, {"foxcy_1002_501_a.ipynb": None, "raybob_9_502_a.ipynb": "1002"}),
    "names in either order": (
        "id,name\n1,James Morgan",
        {"jamesmorgan_7_501_a.ipynb": None, "morganjames_8_502_a.ipynb": None},
    ),
    "Canvas namesakes": (TWO_KIMS, {"kimmin_1002_501_a.ipynb": None}),
    "a roster of Canvas ids": ("canvas id\n7\n8", {"leeann_7_501_a.ipynb": "7"}),
    "a roster that may be of Canvas ids": ("id\n7\n8", {"leeann_7_501_a.ipynb": None}),
    "combining marks": (
        "id,name\n1,สมศักดิ์ ใจดี\n2,अनिल शर्मा\n3,अनल शरमा",
        {"ใจดีสมศักดิ์_7_501_a.ipynb": "1", "शर्माअनिल_8_502_a.ipynb": "2"},
    ),
    "a gradebook without SIS columns": (
        canvas_sheet([("Kim, Min", "7.0", ""), ("Kim, Min", "8.0", "")], sis=False),
        {"kimmin_8_501_a.ipynb": "8"},
    ),
    "a gradebook where one has no SIS id": (
        canvas_sheet([("Lee, Ann", "7", "8"), ("Ray, Bob", "8", "")]),
        {"leeann_7_501_a.ipynb": "8", "raybob_8_502_a.ipynb": "canvas-8"},
    ),
    "copies of namesakes": (TWO_KIMS, {"Min Kim.ipynb": None, "Min Kim (1).ipynb": None}),
    "namesakes with numbers": (TWO_KIMS, {"Min Kim 1002.ipynb": "1002", "1001_Min_Kim_lab01.ipynb": "1001"}),
    "Moodle namesakes": (TWO_KIMS, {moodle("Min Kim", 1002): None}),
    "one namesake on the roster": (
        "id,name\n1,Min Kim",
        {moodle("Min Kim", 5): None, moodle("Min Kim", 6): None},
    ),
    "a namesake's number": ("id,name\n20270001,Min Kim", {"Min Kim 20279999.ipynb": None}),
    "a number and another's name": (ANN_AND_BOB, {"1001_Bob.ipynb": None, "1001 Bob Ray.ipynb": None}),
    "a Canvas file among others": (
        ANN_AND_BOB,
        {
            "leeann_1002_501_lab01.ipynb": None,
            "fox_1001_502_a.ipynb": None,
            "x.ipynb": "x",
            "y.ipynb": "y",
            "z.ipynb": "z",
        },
    ),
    "attempt numbers": (ANN_AND_BOB, {"ann_1001_1_lab01.ipynb": "1001", "bob_1002_1_lab01.ipynb": "1002"}),
    "a first name alone": (ANN_AND_BOB, {"ann.ipynb": None}),
    "dates": (None, {"ann/lab01_2027_03_01.ipynb": "ann", "bob/lab01_2027_03_02.ipynb": "bob"}),
    "dates late in the year": (None, {"ann_2027_11_12_lab01.ipynb": "ann", "bob_2027_11_13.ipynb": "bob"}),
    "dates and times": (None, {"ann_20270302_101010_lab01.ipynb": "ann"}),
    "the lab first": (
        None,
        {"Lab_1_20270001_Ash.ipynb": "20270001_Ash", "lab_1_20270002_bo.ipynb": "20270002_bo"},
    ),
    "the lab first, with a roster": ("id,name\n20270001,Ash Kim", {"Lab_1_20270001_Ash.ipynb": "20270001"}),
    "homework numbers": (None, {"hw_1_2_ann.ipynb": "hw_1_2_ann", "hw_1_2_bob.ipynb": "hw_1_2_bob"}),
    "numbers in students' folders": (None, {"ann/try_1_2_a.ipynb": "ann", "bob/mine_3_4_b.ipynb": "bob"}),
    "section folders": (
        None,
        {"Section A/ann.ipynb": "ann", "Section A/bob.ipynb": "bob", "2반/cy.ipynb": "cy"},
    ),
    "namesakes in sections": (None, {"Section A/Min Kim.ipynb": None, "Section B/Min Kim.ipynb": None}),
    "other folders, with a roster": (ANN_AND_BOB, {"Mon/1001.ipynb": "1001", "Tue/Bob Ray.ipynb": "1002"}),
    "other folders, without": (None, {"Mon/ann.ipynb": None, "Mon/bob.ipynb": None, "cy/x.ipynb": "cy"}),
    "one student's file in another's folder": (
        ANN_AND_BOB,
        {"1001/1002.ipynb": None, "1002/x.ipynb": "1002"},
    ),
    "one student's folder alone": (ANN_AND_BOB, {"1001/splitter.ipynb": "1001"}),
}


@pytest.mark.parametrize("kind", DOWNLOADS)
def test_a_file_goes_to_its_student_or_is_listed(term, work, kind):
    roster, owners = DOWNLOADS[kind]
    if roster:
        term.roster(roster)
    done = term.collect({name: work(at) for at, name in enumerate(owners)})
    assert term.held() == {student: str(at) for at, student in enumerate(owners.values()) if student}
    assert done.unowned == [name for name, student in owners.items() if not student]


@pytest.mark.parametrize("stray", ["IMG_20270302_101010_123.jpg", "scan_12_345_a.png", "ann/shot_1_2_3.png"])
def test_one_stray_file_does_not_make_a_canvas_download(term, work, stray):
    term.collect({"ann.ipynb": work(1), stray: b"picture"})
    assert term.held() == {"ann": "1"}


def test_names_too_long_for_a_folder_stay_apart(term, work):
    term.collect({f"{LONG}{end}/lab01.ipynb": work(tag) for end, tag in (("나", 1), ("다", 2))})
    term.grade()
    assert sorted(term.scores().values()) == ["0.1", "0.2"]


@pytest.mark.parametrize(
    ("first", "later", "lab"),
    [
        ("kimmin_7_501_a.ipynb", "kimmin_7_777_b.ipynb", "lab02"),
        (moodle("Min Kim", 7), moodle("Min Kim", 7), LAB),
    ],
)
def test_whose_an_account_is_is_said_once(term, work, first, later, lab):
    term.roster(TWO_KIMS)
    term.collect({first: work(1)}, owners={first: ["1002"]})
    assert term.held() == {"1002": "1"}
    assert term.collect({later: b"{ # tag 2"}, lab=lab, day=3).unowned == []
    assert term.held(lab) == {"1002": "2"}


def test_an_anonymous_id_holds_for_its_lab_alone(term, work):
    term.roster(ANN_AND_BOB)
    term.collect({"anon_Ab3x9_501_a.ipynb": work(10)}, owners={"anon_Ab3x9_501_a.ipynb": ["1001"]})
    term.collect({"leeann_7_601_a.ipynb": b"{ # tag 2"}, lab="lab02")
    term.grade()
    assert (term.canvas(canvas_sheet([("Lee, Ann", "7", "")])), term.held("lab02")) == (
        {"7": "1"},
        {"1001": "2"},
    )


def test_whose_a_namesakes_file_is_holds_for_that_file_alone(term, work):
    term.roster(TWO_KIMS)
    download = {"Min Kim.ipynb": work(1), "Min Kim (1).ipynb": work(2)}
    term.collect(download, owners={"Min Kim.ipynb": ["1002"], "Min Kim (1).ipynb": ["1001"]})
    assert (term.collect(download).unplaced, term.held()) == ([], {"1002": "1", "1001": "2"})
    assert term.collect({"Min Kim.ipynb": work(3)}, day=3).unowned == ["Min Kim.ipynb"]


def test_a_correction_moves_the_work_with_its_marks(term, work):
    term.roster(TWO_KIMS)
    one, other = "kimmin_7_501_a.ipynb", "kimmin_8_502_a.ipynb"
    download = {one: work(10), other: work(20)}
    term.collect(download, owners={one: ["1001"], other: ["1002"]})
    term.grade()
    term.mark("1001", "analysis", 4)
    term.collect(download, owners={one: ["1002"], other: ["1001"]})
    assert term.scores() == {"1001": "2", "1002": "5"}


def test_a_stranger_who_turns_out_to_be_on_the_roster_is_not_kept_twice(term, work):
    term.roster(ANN_AND_BOB)
    download = {"annie_7_501_a.ipynb": work(10)}
    assert term.collect(download).strangers == ["7"]
    term.grade()
    term.collect(download, owners={"annie_7_501_a.ipynb": ["1001"]})
    assert term.scores() == {"1001": "1", "1002": ""}


@pytest.mark.parametrize(
    ("owners", "message"), [({"x": ["1001"]}, "not in the"), ({"a.ipynb": ["9"]}, "no student")]
)
def test_a_mistake_in_an_owner_changes_nothing(term, work, owners, message):
    term.roster(ANN_AND_BOB)
    with pytest.raises(LabError, match=message):
        term.collect({"a.ipynb": work(1), "1002.ipynb": work(2)}, owners=owners)
    assert (term.held(), term.students()) == ({}, ["1001", "1002"])


def test_two_sections_namesakes_are_two_students(term):
    for roster in ("id,name\n1001,Min Kim", "id,name\n2001,Min Kim", "id,name\n1001,Kim Min"):
        term.roster(roster)
    assert term.students() == ["1001", "2001"]
    with pytest.raises(LabError, match="an id of their own"):
        term.roster("id,name\n1001,Jo Kim")


def test_a_roster_after_the_download_adds_nobody_twice_and_merges_no_namesake(term, work):
    term.collect({"doejane_11_901_lab01.ipynb": work(1)})
    for _ in range(2):
        term.roster("id,name,email\n2027001,Jane Doe,j@x.example\n2027002,Al Roe,a@x.example")
    term.roster("id,name\n2027555,Jane Doe")
    term.collect({"2027001.ipynb": work(2)}, day=3)
    assert (term.students(), term.held()) == (["11", "2027002", "2027555"], {"11": "2"})


def test_a_later_roster_never_gives_a_canvas_folder_to_the_student_with_that_number(term, work):
    term.collect({"leeann_1002_501_lab01.ipynb": work(10)})
    term.grade()
    term.mark("1002", "analysis", 4)
    assert term.roster(ANN_AND_BOB).renamed == {"1002": "canvas-1002"}
    assert {row["name"]: row["score"] for row in term.export()} == {"Ann Lee": "5", "Bob Ray": ""}


def test_canvas_own_ids_put_right_a_match_by_name(term, work):
    term.roster("id,name\n1001,Min Kim")
    term.collect({"kimmin_8_501_a.ipynb": work(10)})
    term.grade()
    term.roster("id,name\n2001,Min Kim")
    with pytest.raises(LabError, match="by name alone"):
        term.export()
    term.roster(canvas_sheet([("Kim, Min", "7", "1001"), ("Kim, Min", "8", "2001")]))
    assert term.scores() == {"1001": "", "2001": "1"}


def test_a_moodle_grade_goes_to_the_participant_who_handed_in(term, work):
    term.collect({moodle("Min Kim", 12): work(10)})
    term.grade()
    sheet = worksheet({"id": 11, "name": "Min Kim"}, {"id": 12, "name": "Min Kim"})
    assert term.moodle(sheet) == {11: "", 12: "1"}
    with pytest.raises(LabError, match="own worksheet"):
        term.moodle(worksheet({"id": 21, "name": "Min Kim"}))


def test_the_worksheet_tells_namesakes_apart(term, work):
    term.roster("id,name,email\n1,Min Kim,a@x.example\n2,Min Kim,b@x.example")
    rows = [
        {"id": at, "name": "Min Kim", "email": f"{mail}@x.example"}
        for at, mail in ((1, "b"), (2, "a"), (3, "c"))
    ]
    term.collect({moodle("Min Kim", 1): work(1), moodle("Min Kim", 3): work(3)}, sheet=worksheet(*rows))
    assert term.held() == {"2": "1", "Min Kim-3": "3"}


TEAMS = worksheet(
    {"id": 1, "name": "Ann Lee", "group": "Team Blue"},
    {"id": 2, "name": "Bob Ray", "group": "Team Red"},
    {"id": 3, "name": "Cy Fox", "group": "Team Red"},
    {"id": 4, "name": "Di Orr", "group": "Team Green"},
)


@pytest.mark.parametrize("heading", ["Group", "Ryhmä"])
@pytest.mark.parametrize("when", ["with the download", "after it", "only at export"])
def test_every_member_gets_the_teams_grade(term, work, when, heading):
    sheet = TEAMS.replace("Group", heading)
    term.roster(ANN_AND_BOB + "\n1003,Cy Fox\n1004,Di Orr")
    download = {moodle("Team Red", 1): work(10), moodle("Team Blue", 2): work(20)}
    term.collect(download, sheet=sheet if when == "with the download" else None)
    if when == "after it":
        term.collect(None, sheet=sheet)
    rows = term.grade().students
    term.mark("Team Red", "analysis", 4)
    assert term.moodle(sheet) == {1: "2", 2: "5", 3: "5", 4: ""}
    if when != "only at export":
        assert [row.id for row in rows] == ["1004", "Team Blue", "Team Red"]
        assert term.scores() == {"1001": "2", "1002": "5", "1003": "5", "1004": ""}


def test_a_team_on_any_platform(term, work):
    term.roster(canvas_sheet([("Lee, Ann", "7", "1001"), ("Ray, Bob", "8", "1002")]))
    term.collect({"teamred_7_501_a.ipynb": work(10)}, owners={"teamred_7_501_a.ipynb": ["1001", "1002"]})
    term.grade()
    assert term.canvas(canvas_sheet([("Lee, Ann", "7.0", ""), ("Ray, Bob", "8.0", "")])) == {
        "7.0": "1",
        "8.0": "1",
    }


def test_the_command_that_is_offered_places_the_file(term, work, run):
    term.roster(TWO_KIMS)
    folder = term.saved("in/Min Kim.ipynb", work(1)).parent
    done = run("grader", "collect", term.course.root, LAB, folder, "--timestamps")
    assert (done.returncode, '--timestamps --owner "Min Kim.ipynb=ID"' in done.stdout) == (1, True)
    assert "1001 Min Kim or 1002 Min Kim" in done.stdout
    assert (
        run("grader", "collect", term.course.root, LAB, folder, "--owner", "Min Kim.ipynb=1002").returncode
        == 0
    )
    assert term.held() == {"1002": "1"}


def test_the_first_releases_ledger_still_says_whose_each_hand_in_is(term, work):
    download = {moodle("Min Kim", 12): work(10)}
    term.collect(download)
    path = term.course.root / "collected" / "lab01.json"
    receipt = json.loads(path.read_bytes())["receipts"]["Min Kim"]
    old = {name: receipt[name] for name in ("name", "digest", "upload", "modified")}
    ledger = {
        "version": 1,
        "receipts": {"Min Kim": old},
        "participants": {"12": "Min Kim", "13": "Min Kim-13"},
    }
    path.write_text(json.dumps(ledger), encoding="utf-8")
    files.write(term.course.submitted("Min Kim-13", LAB) / "lab01.ipynb", work(20))
    term.grade()
    sheet = worksheet(*({"id": number, "name": "Min Kim"} for number in (11, 12, 13)))
    assert (term.moodle(sheet), term.collect(download).new) == ({11: "", 12: "1", 13: "2"}, [])


def group(name, *members):
    return worksheet(*({"id": number, "name": member, "group": name} for number, member in members))


def test_a_groups_name_recurs_in_other_sections_and_assignments(term, work):
    term.roster(ANN_AND_BOB)
    first, second = group("Group A", (5, "Ann Lee")), group("Group A", (1, "Bob Ray"))
    term.collect({moodle("Group A", 1): work(90)}, sheet=first)
    term.collect({moodle("Group A", 5): work(20)}, sheet=second, day=3)
    term.collect(None, sheet=first)
    term.grade()
    assert (term.moodle(first), term.moodle(second)) == ({5: "9"}, {1: "2"})
    assert term.scores() == {"1001": "9", "1002": "2"}
    with pytest.raises(LabError, match="own worksheet"):
        term.moodle(group("Group A", (31, "Ann Lee")))


@pytest.mark.parametrize("correction", ["one side", "Canvas's list"])
def test_a_student_never_keeps_two_accounts(term, work, correction):
    term.roster(TWO_KIMS)
    seven, eight = "kimmin_7_501_a.ipynb", "kimmin_8_502_a.ipynb"
    download = {seven: work(90), eight: work(10)}
    sheet = canvas_sheet([("Kim, Min", "7", "1001"), ("Kim, Min", "8", "1002")])
    term.collect(download, owners={seven: ["1002"], eight: ["1001"]})
    term.grade()
    term.mark("1002", "analysis", 4)
    if correction == "one side":
        term.collect(download, owners={seven: ["1001"]})
    else:
        term.roster(sheet)
    assert term.collect(download).unplaced == []
    assert (term.scores(), term.canvas(sheet)) == ({"1001": "13", "1002": "1"}, {"7": "13", "8": "1"})


def test_a_vague_name_is_not_one_students_for_ever(term, work):
    term.roster(ANN_AND_BOB)
    term.collect({"lab01_fixed.ipynb": work(1)}, owners={"lab01_fixed.ipynb": ["1001"]})
    term.collect({"lab01_fixed.ipynb": work(2)}, day=3)
    assert term.held() == {"1001": "1", "fixed": "2"}


@pytest.mark.parametrize("folder", ["Ann Lee", "Red"])
def test_the_worksheet_follows_the_instructors_word(term, work, folder):
    term.roster(ANN_AND_BOB + "\n1003,Cy Fox")
    sheet = group("Red" if folder == "Red" else "", (1, "Ann Lee"), (2, "Bob Ray"), (3, "Cy Fox"))
    download, owners = {moodle(folder, 1): work(90)}, ["1002", "1003"] if folder == "Red" else ["1002"]
    term.collect(download, sheet=sheet)
    term.collect(download, owners={moodle(folder, 1): owners})
    term.grade()
    assert term.moodle(sheet) == {1: "", 2: "9", 3: "9" if folder == "Red" else ""}


def test_a_canvas_team_keeps_its_marks_through_corrections_and_resubmissions(term, work):
    term.roster(
        canvas_sheet([("Lee, Ann", "7", "1001"), ("Ray, Bob", "8", "1002"), ("Fox, Cy", "9", "1003")])
    )
    name = "teamred_7_501_a.ipynb"
    term.collect({name: work(50)})
    term.grade()
    term.mark("1001", "analysis", 4)
    for other in ("1003", "1002"):
        term.collect({name: work(50)}, owners={name: ["1001", other]})
    assert term.scores() == {"1001": "9", "1002": "9", "1003": ""}
    term.collect({"teamred_8_601_a.ipynb": work(60)})
    term.grade()
    assert term.scores() == {"1001": "10", "1002": "10", "1003": ""}


def test_one_student_on_lists_by_number_and_by_login(term, work):
    term.roster("id,last,first,email\n1001,Lee,Ann,a@x.example")
    term.roster("username,name,email\nalee,Ann Lee,a@x.example")
    for at, name in enumerate(("1001", "alee", "Lee Ann"), 2):
        term.collect({f"{name}.ipynb": work(at)}, day=at)
        assert (term.students(), term.held()) == (["1001"], {"1001": str(at)})


def test_a_members_own_hand_in_counts_before_the_teams(term, work):
    term.roster(ANN_AND_BOB)
    sheet = group("Red", (1, "Ann Lee"), (2, "Bob Ray"))
    term.collect({moodle("Red", 1): work(20)}, sheet=sheet)
    term.collect({"1001.ipynb": work(90)})
    term.grade()
    assert (term.moodle(sheet), term.scores()) == ({1: "9", 2: "2"}, {"1001": "9", "1002": "2"})
