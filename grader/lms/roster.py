"""Read a class list."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from grader.lms.names import as_id, key
from grader.lms.people import Person
from grader.lms.sheets import cell, heading, id_cell, read_sheet
from labkit.base.errors import LabError

HEADER_ROWS = 20  # a title may stand above the headings

SCHOOL_IDS = (
    *("studentid", "studentnumber", "studentno", "학번", "sisuserid", "idnumber", "id번호", "username"),
    *("sisloginid", "loginid", "userid", "아이디", "사번"),
)
CANVAS_ASSIGNMENT = re.compile(r" \(\d+\)$")  # how the heading of one ends in Canvas's gradebook

# Each field's headings, the surest first. A Canvas export has several ids; the school's own comes first.
_HEADINGS = {
    "id": (*SCHOOL_IDS, "id"),
    "name": (
        "fullname",
        "name",
        "studentname",
        "student",
        "성명",
        "전체이름",
        "학생명",
        "학생이름",
        "이름",
        "학생",
    ),
    "first_name": ("firstname", "first", "givenname", "이름"),
    "last_name": ("lastname", "last", "surname", "familyname", "성"),
    "email": ("email", "emailaddress", "mail", "이메일", "이메일주소", "메일"),
    "lms_user_id": ("lmsuserid", "canvasid", "canvasuserid"),
}


def read_roster(path: Path, folders: Collection[str] = ()) -> list[Person]:
    """An id in `folders` names a student's folder already, and so is fit to."""
    rows = read_sheet(path).rows
    top, columns = _header(rows, path)
    school_ids = {id_cell(row, at) for row in rows for at in columns["id"][:-1]}
    people: dict[str, tuple[int, Person]] = {}
    for line, row in enumerate(rows[top + 1 :], top + 2):
        found = {
            field: next(filter(None, (id_cell(row, at) for at in places)), "")
            for field, places in columns.items()
        }
        is_canvas_note = "lms_user_id" in columns and not found["id"] and not found["lms_user_id"]
        if row == rows[top] or is_canvas_note or not any(found.values()) or _is_total(row):
            continue
        if (
            len(columns) > 1
            and sum(map(bool, row)) == 1
            and not re.fullmatch(r"[\w.@+-]+", found["id"] or "-")
        ):
            raise LabError(
                f'{path}, row {line}: "{found["id"][:40]}" looks like a note, not a student. Delete the row.'
            )
        person = _person(found, f"{path}, row {line}", folders)
        if person.id in school_ids - {id_cell(row, at) for at in columns["id"][:-1]} and person.lms_user_id:
            person = replace(person, id=f"canvas-{person.id}")
        first_line, first = people.setdefault(key(person.id), (line, person))
        if first != person:
            raise LabError(
                f'{path}, rows {first_line} and {line}: two students have the id "{person.id}". Correct one.'
            )
    if not people:
        raise LabError(
            f"{path} has headings in row {top + 1}, but no students below them. Add a row for each."
        )
    return [person for _, person in people.values()]


def _header(rows: list[list[str]], path: Path) -> tuple[int, dict[str, list[int]]]:
    candidates = [(at, _columns(row, _is_canvas(rows, at))) for at, row in enumerate(rows[:HEADER_ROWS])]
    top, columns = max(
        (one for one in candidates if "id" in one[1]), key=lambda one: len(one[1]), default=(0, {})
    )
    if not columns:
        raise LabError(
            f"{path}: no row of the first {HEADER_ROWS} has a heading for the students' ids. "
            'Head that column "id", "student id", "학번" or "email".'
        )
    return top, columns


def _is_canvas(rows: list[list[str]], top: int) -> bool:
    """Its ID column is Canvas's own. A teacher without the right to see the school's ids gets no other."""
    return "id" in map(heading, rows[top]) and (
        any(heading(text) in ("sisuserid", "sisloginid", "currentscore") for text in rows[top])
        or (cell(rows[top], 1) == "ID" and any(map(CANVAS_ASSIGNMENT.search, rows[top])))
        or any(heading(cell(row, 0)) == "pointspossible" for row in rows[top + 1 : top + 4])
    )


def _columns(row: list[str], is_canvas: bool) -> dict[str, list[int]]:
    headings = [heading(text) for text in row]
    columns = {
        field: [headings.index(name) for name in names if name in headings]
        for field, names in _HEADINGS.items()
    }
    if is_canvas:
        columns["lms_user_id"] = [headings.index("id")]
    else:
        # Moodle's worksheet has a column of ID numbers even where the site gives none.
        spare = columns["email"] if "identifier" in headings else []
        columns["id"] = [*columns["id"][:1], *spare] or columns["email"] or columns["lms_user_id"]
    # 이름 is the whole name, unless there is a column for 성.
    columns["name" if columns["last_name"] and columns["first_name"] else "first_name"] = []
    return {field: places for field, places in columns.items() if places}


def _is_total(row: list[str]) -> bool:
    return heading(next(filter(None, row), "")) in ("total", "sum", "합계", "총계", "계", "총원")


def _person(found: dict[str, str], where: str, folders: Collection[str]) -> Person:
    student = found["id"]
    if not student:
        raise LabError(f"{where}: this student has no id. Fill it in, or delete the row.")
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", student, re.IGNORECASE):
        raise LabError(
            f'{where}: a spreadsheet has rounded the id to "{student}". Format the column as text.'
        )
    if as_id(student) != student and student not in folders:
        raise LabError(f'{where}: the id "{student}" cannot be a folder\'s name. Use "{as_id(student)}".')
    found = {field: " ".join(re.sub(r"[\x00-\x1f]", " ", text).split()) for field, text in found.items()}
    last_name = found.get("last_name") or found.get("name", "")
    return Person(
        student, found.get("first_name", ""), last_name, found.get("email", ""), found.get("lms_user_id", "")
    )
