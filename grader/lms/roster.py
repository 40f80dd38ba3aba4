"""Read a class list, and enter it in the gradebook."""

import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from grader.lms.people import People, Person, as_id, key
from grader.lms.sheets import cell, heading, read_sheet
from labkit.errors import LabError

HEADER_ROWS = 20  # a title may stand above the headings

# Each field's headings, the surest first. A Canvas export has several ids; the school's own comes first.
_HEADINGS = {
    "id": (
        *("studentid", "studentnumber", "studentno", "학번", "sisuserid", "idnumber", "id번호", "username"),
        *("sisloginid", "loginid", "userid", "아이디", "사번", "id"),
    ),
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
    "first_name": ("firstname", "givenname", "이름"),
    "last_name": ("lastname", "surname", "familyname", "성"),
    "email": ("email", "emailaddress", "mail", "이메일", "이메일주소", "메일"),
    "lms_user_id": ("lmsuserid", "canvasid", "canvasuserid"),
}


def read_roster(path: Path) -> list[Person]:
    rows = read_sheet(path).rows
    top, columns = _header(rows, path)
    people: dict[str, tuple[int, Person]] = {}
    for line, row in enumerate(rows[top + 1 :], top + 2):
        found = {
            field: next(filter(None, (cell(row, at) for at in places)), "")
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
        person = _person(found, f"{path}, row {line}")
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
    candidates = [
        (at, _columns([heading(text) for text in row])) for at, row in enumerate(rows[:HEADER_ROWS])
    ]
    top, columns = max(
        (one for one in candidates if "id" in one[1]), key=lambda one: len(one[1]), default=(0, {})
    )
    if not columns:
        raise LabError(
            f"{path}: no row of the first {HEADER_ROWS} has a heading for the students' ids. "
            'Head that column "id", "student id", "학번" or "email".'
        )
    return top, columns


def _columns(headings: list[str]) -> dict[str, list[int]]:
    columns = {
        field: [headings.index(name) for name in names if name in headings]
        for field, names in _HEADINGS.items()
    }
    if "sisuserid" in headings and "id" in headings:  # Canvas
        columns["lms_user_id"] = [headings.index("id")]
    else:
        columns["id"] = columns["id"][:1] or columns["email"]
    # 이름 is the whole name, unless there is a column for 성.
    columns["name" if columns["last_name"] and columns["first_name"] else "first_name"] = []
    return {field: places for field, places in columns.items() if places}


def _is_total(row: list[str]) -> bool:
    return heading(next(filter(None, row), "")) in ("total", "sum", "합계", "총계", "계", "총원")


def _person(found: dict[str, str], where: str) -> Person:
    student = found["id"]
    if not student:
        raise LabError(f"{where}: this student has no id. Fill it in, or delete the row.")
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", student, re.IGNORECASE):
        raise LabError(
            f'{where}: a spreadsheet has rounded the id to "{student}". Format the column as text.'
        )
    student = re.sub(r"(?<=^\d)(\d*)\.0$", r"\1", student)
    if as_id(student) != student:
        raise LabError(f'{where}: the id "{student}" cannot be a folder\'s name. Use "{as_id(student)}".')
    found = {field: " ".join(re.sub(r"[\x00-\x1f]", " ", text).split()) for field, text in found.items()}
    last_name = found.get("last_name") or found.get("name", "")
    return Person(
        student, found.get("first_name", ""), last_name, found.get("email", ""), found.get("lms_user_id", "")
    )


def enrol(gradebook: Any, people: Iterable[Person]) -> None:
    """Add these students, or fill in what is newly known of them, in one transaction."""
    from nbgrader.api import Student

    known = {student.id: student for student in gradebook.students}
    for person in people:
        if person.id not in known:
            known[person.id] = Student(id=person.id)
            gradebook.db.add(known[person.id])
        for field, value in asdict(person).items():
            if value:
                setattr(known[person.id], field, value)
    gradebook.db.commit()


def reconciled(roster: list[Person], gradebook: Any) -> list[Person]:
    """The roster, with students who were collected before it keeping the ids that their folders have."""
    listed = {key(person.id) for person in roster}
    earlier = People(Person.of(student) for student in gradebook.students)
    names = People(roster)

    def same(person: Person) -> Person | None:
        if known := earlier.by_id(person.id) or earlier.by_platform(person.lms_user_id):
            return known
        named = [one for one in earlier.by_name(person.name) if key(one.id) not in listed and not one.email]
        is_sure = len(named) == len(names.by_name(person.name)) == 1
        return named[0] if is_sure and not (person.lms_user_id and named[0].lms_user_id) else None

    return [replace(person, id=known.id) if (known := same(person)) else person for person in roster]
