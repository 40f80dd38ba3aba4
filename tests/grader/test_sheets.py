"""Rosters in, and grades out."""

import csv
import io
import unicodedata

import openpyxl
import pytest

from grader.batch.run import Options, grade_class
from grader.gradebook.book import open_gradebook
from grader.lms import export
from grader.lms.collect import collect
from grader.lms.enrol import enrol
from grader.lms.people import Person
from grader.lms.roster import read_roster
from labkit import LabError
from labkit.base import files

ROSTER = 'Student ID,Name,E-mail\n00123,홍길동,hong@school.example\n00456,"Doe, Jane",doe@school.example\n'
PEOPLE = [
    Person("00123", "", "홍길동", "hong@school.example"),
    Person("00456", "", "Doe, Jane", "doe@school.example"),
]


def workbook(rows, formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, number_format in (formats or {}).items():
        book.active[place].number_format = number_format
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def separated(separator):
    return ROSTER.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


SAVED = {
    "clean": ROSTER.encode(),
    "excel": ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp949": ROSTER.replace("Student ID,Name,E-mail", "학번,이름,이메일").encode("cp949"),
    "semicolons": separated(";").replace('"', "").encode(),
    "sep line": f"sep=;\n{separated(';')}".encode(),
    "unicode text": separated("\t").encode("utf-16"),
    "title and empty rows": ("Spring 2027, section A\n\n" + ROSTER.replace("\n", "\n,,\n")).encode(),
    "decomposed": unicodedata.normalize("NFD", ROSTER).encode(),
    "zeros kept by a formula": ROSTER.replace("00123", '="00123"').encode(),
    "a row twice": (ROSTER + ROSTER.splitlines()[1]).encode(),
    "xlsx": workbook(
        [
            ["Class list"],
            [],
            ["학번", "성명", "Email"],
            [123, "홍길동", PEOPLE[0].email],
            [],
            ["00456", "Doe, Jane", PEOPLE[1].email],
        ],
        {"A4": "00000"},
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_roster_as_people_save_it(tmp_path, form):
    files.write(tmp_path / "roster", SAVED[form])
    assert read_roster(tmp_path / "roster") == PEOPLE


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Анна Смирнова", "Олег Кузнецов"]),
        ("gb18030", ["王伟", "李娜", "张敏"]),
        ("cp1250", ["Łukasz Wójcik", "Jiří Dvořák", "Małgorzata Żak"]),
        ("cp932", ["山田太郎", "佐藤さくら", "鈴木一郎"]),
        ("cp1252", ["Iñigo Muñoz", "François Côté", "Søren Ågård"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 20_000])
def test_a_roster_in_a_windows_code_page(tmp_path, encoding, names, plain_rows):
    rows = [f"{at},{name}" for at, name in enumerate([*["Ann Lee"] * plain_rows, *names])]
    files.write(tmp_path / "roster.csv", "\n".join(["id,name", *rows]).encode(encoding))
    assert [person.name for person in read_roster(tmp_path / "roster.csv")][-3:] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "Head that column"),
        ("id,name\n", "no students"),
        ("id,name\n1,A\n1,B\n", "rows 2 and 3"),
        ("id,name\n,A\n", "row 2: this student has no id"),
        ("id,name\n1,A\nPrinted on 2 March\n", "row 3: .* looks like a note"),
        ("id,name\n2.02E+11,A\n", "rounded"),
        ("id,name\n../x,A\n", "folder's name"),
    ],
)
def test_a_broken_roster_names_the_row_and_the_fix(tmp_path, text, message):
    files.write(tmp_path / "roster.csv", text)
    with pytest.raises(LabError, match=message):
        read_roster(tmp_path / "roster.csv")


CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501),Lab 10 (510),Current Score\r\n"
    ",,,,,Manual Posting,,\r\n"
    "    Points Possible,,,,,20.00,5.00,(read only)\r\n"
    '"홍길동",11,00123,hong,"A, B",{},4.00,80\r\n'
    '"=1+1",12,00456,doe,A,{},,\r\n'
    "Broken,13,00789,broken,A,7.00,,\r\n"
    "Absent,14,00999,absent,A,,EX,\r\n"
)


@pytest.fixture(scope="module")
def graded(new_course, trials, tmp_path_factory):
    course, folder, one = new_course(), tmp_path_factory.mktemp("canvas"), trials("lab01", "en")
    files.write(folder / "sheet.csv", CANVAS.format("", ""))
    with open_gradebook(course) as gradebook:
        enrol(gradebook, read_roster(folder / "sheet.csv"))
    files.write(
        course.config_file, course.config_file.read_text(encoding="utf-8").replace("# c.Late", "c.Late")
    )
    for name, content in {
        "hong_11_1": one.hand_in(),
        "x_LATE_12_2": one.hand_in(["split"]),
        "broken_13_3": b"{",
    }.items():
        files.write(folder / "in" / f"{name}_lab01.ipynb", content)
    collect(course, "lab01", folder / "in")
    grade_class(course, "lab01", Options(jobs=1))
    with open_gradebook(course) as gradebook:
        gradebook.find_grade("analysis", "lab01", "lab01", "00123").manual_score = 3.5
        gradebook.db.commit()
    return course


@pytest.mark.slow
def test_the_csv_has_statuses_and_ratios_and_keeps_text_as_text(graded, run, tmp_path):
    assert run("grader", "export", graded.root, "--out", tmp_path / "out.csv").returncode == 0
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    columns = ("student", "name", "status", "score", "auto_score", "late", "lab01/split", "lab01/assign")
    assert [
        tuple(row[name] for name in columns)
        for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    ] == [
        ("00123", "홍길동", "graded", "18.5", "15", "", "1", "1"),
        ("00456", "'=1+1", "graded", "0", "10", "yes", "1", "0"),
        ("00789", "Broken", "unreadable", "", "", "", "", ""),
        ("00999", "Absent", "missing", "", "", "", "", ""),
    ]


@pytest.fixture
def fill(graded, tmp_path):
    def fill(content, to="canvas", **options):
        files.write(tmp_path / "sheet", content)
        done = export.export(graded, export.Options(to, tmp_path / "sheet", **options))
        return done.path.read_bytes(), done.filled

    return fill


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_canvas_sheet_changes_in_the_grade_cells_alone(fill, encoding):
    content, filled = fill(CANVAS.format("", "").encode(encoding))
    assert (content, filled.kept, filled.absent) == (CANVAS.format(18.5, 0).encode(encoding), [], [])


def test_a_canvas_sheet_without_the_labs_column_gets_one(fill):
    content, filled = fill(CANVAS.format("", "").replace("Lab 1 ", "Essay ").encode())
    added = [row[-1] for row in csv.reader(io.StringIO(content.decode()))]
    assert added == ["lab01", "", "20", "18.5", "0", "", ""]
    assert "was added" in filled.notices[0]


def test_a_canvas_workbook(fill):
    content, _ = fill(workbook(csv.reader(io.StringIO(CANVAS.format("", "")))))
    assert [one.value for one in openpyxl.load_workbook(io.BytesIO(content)).active["F"]][3:6] == [
        18.5,
        0,
        "7.00",
    ]


def test_a_translated_moodle_worksheet(fill):
    sheet = (
        'Tunniste,"Koko nimi",Tila,Arvosana,Maksimi,"Viimeksi muokattu",Palaute\n'
        '"Osallistuja 71",홍길동,Palautettu,{},"100,00",-,"two\nlines"\n'
        '"Osallistuja 72",Absent,Ei,,"100,00",-,\n'
    )
    content, filled = fill(sheet.format("").encode(), "moodle", scale=True)
    assert (content.decode(), filled.absent) == (sheet.format('"92,5"'), ["00456 (lab01)"])
    assert fill(sheet.format("").encode(), "moodle", scale=False)[0].decode() == sheet.format('"18,5"')
