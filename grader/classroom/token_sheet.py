"""The sheet that `grader tokens` writes: each student's token, and their line for .env."""

import re
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import database, tokens
from grader.classroom.addresses import DEFAULT_URL
from grader.course.folder import Course, typed
from grader.course.students import load_students
from grader.gradebook.book import open_gradebook
from grader.lms.names import as_id
from grader.lms.people import People, Person
from grader.lms.table import Value, table_file
from labkit.base import files
from labkit.base.errors import LabError, suggest
from labkit.schema.classroom import TOKEN, env_line

COLUMNS = ("student", "token", "env", "name", "email")


@dataclass(frozen=True)
class Issued:
    url: str
    new: list[str]
    kept: list[str]  # their tokens were in the sheet, and still are
    left_out: list[str]  # their tokens work, but are in no sheet that we can see


def issue(
    course: Course,
    out: Path,
    url: str | None = None,
    replace: Collection[str] = (),
    add: Collection[str] = (),
    replace_all: bool = False,
    pin: str | None = None,
) -> Issued:
    """Give a token to whoever has none. Nobody else's changes, unless it is to be replaced."""
    if out.suffix.lower() == ".xlsx":
        raise LabError(f"The tokens are written as CSV. Give --out a name such as {out.stem}.csv.")
    with course.locked(), database.open_database(course) as db:
        holders = tokens.names(db)
        people = _people(course, holders, add)
        replaced = {_find(people, name).id for name in replace}
        known = _tokens_in(out, db)
        new = {
            one.id: tokens.new_token()
            for one in people
            if replace_all or one.id in replaced or one.id not in holders
        }
        shown = known | new
        address = url or database.address(db, "given") or database.address(db, "served") or DEFAULT_URL
        # A certificate belongs to its address.
        pin = pin or (None if url else database.address(db, "pin"))
        if pin and not address.startswith("https://"):
            raise LabError(f"A certificate needs an https:// address, not {address}. Give one with --url.")
        if shown:
            rows: list[list[Value]] = [
                [one.id, token, env_line(address, token, pin), one.name, one.email]
                for one in sorted(people, key=lambda one: one.id)
                if (token := shown.get(one.id))
            ]
            # The sheet comes first: if it cannot be written, every old token still works.
            files.write(out, table_file([[*COLUMNS], *rows], out), mode=0o600)
            database.set_address(db, "issued", address)
            database.set_address(db, "pin", pin or "")
        if url:
            database.set_address(db, "given", url)
        tokens.enter(db, {one.id: one.name for one in people}, new)
    return Issued(address, sorted(new), sorted(known.keys() - new), sorted(holders.keys() - shown))


def _people(course: Course, holders: dict[str, str], add: Collection[str]) -> People:
    # A team is a student of the gradebook, but its members sit at their own computers.
    teams = {team for lab in load_students(course).teams.values() for team in lab}
    with open_gradebook(course) as gradebook:
        enrolled = [one for one in People.of(course, gradebook) if one.id not in teams]
    people = People([*(Person(one, name) for one, name in holders.items()), *enrolled])
    for name in add:
        if not people.by_id(as_id(name)):
            people.add(Person(as_id(name)))
    if not list(people):
        raise LabError(
            f"{course.given} has no students yet. Enter the class list with `grader roster "
            f"{typed(course.given)} FILE`, or name somebody with --add ID."
        )
    return people


def _find(people: People, name: str) -> Person:
    if person := people.by_id(name) or people.by_school(name):
        return person
    raise LabError(f'There is no student "{name}". {suggest(name, [one.id for one in people])}')


def _tokens_in(sheet: Path, db: sqlite3.Connection) -> dict[str, str]:
    """The working tokens in an earlier sheet, by student. Their hashes say whose they are."""
    if not sheet.exists():
        return {}
    text = files.decode(files.read_bytes(sheet, 5 * files.MB), str(sheet), files.ALL_CODE_PAGES).strip()
    found = {token: tokens.holder(db, token) for token in TOKEN.findall(text)}
    heading = set(re.findall(r"\w+", text.partition("\n")[0].lower()))
    if text and (heading != set(COLUMNS) or None in found.values()):
        raise LabError(
            f"{sheet} is not this course's sheet of tokens, or its columns were changed, so writing over it "
            "would lose something. Name a new file with --out."
        )
    return {holder.student: token for token, holder in found.items() if holder and holder.is_valid}
