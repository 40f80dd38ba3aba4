"""Write a lab's grades into one column of the instructor's own sheet. What others wrote there stays."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.batch.totals import Total
from grader.lms.identify import identify
from grader.lms.ledger import Ledger
from grader.lms.owners import Owner
from grader.lms.people import People
from grader.lms.roster import CANVAS_ASSIGNMENT
from grader.lms.sheets import Sheet, cell, number
from labkit.base.errors import LabError
from labkit.display.labels import points


@dataclass
class Filled:
    notices: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # cells that somebody else filled
    absent: list[str] = field(default_factory=list)  # graded, but no row is surely theirs


@dataclass(frozen=True)
class Column:
    at: int
    name: str
    most: str  # the points that the platform expects, as it wrote them
    is_new: bool = False


@dataclass(frozen=True)
class Grades:
    """One lab's."""

    lab: str
    totals: Mapping[str, Total]  # by student or team
    teams: Mapping[str, list[str]]
    ledger: Ledger


def students_by_row(
    rows: Mapping[int, Owner],
    handed_in: Mapping[int, str],
    grades: Grades,
    people: People,
    told: Mapping[str, str],
) -> dict[int, str]:
    """A row gets the work that its account `handed_in`. Only other work is matched by id, or else by name."""
    found, placed = dict(handed_in), set(handed_in.values())
    platforms = {owner.platform for owner in rows.values()}
    # Who handed in from an account that is not in this sheet is not the namesake who is.
    elsewhere = {
        student
        for student, receipt in grades.ledger.accounts()
        if receipt.platform in platforms and receipt.account_name
    }
    team_of = {member: team for team, members in grades.teams.items() for member in members}
    alone = {rows[row].account: student for row, student in handed_in.items() if student not in grades.teams}
    matches = identify(rows.values(), people, {**told, **alone}, {})
    for row, owner in rows.items():
        person = matches[owner].person
        if person and person.id not in grades.teams and found.get(row) in grades.teams:
            # The instructor may have named other members than the platform's group has, or taken one's own work.
            own = grades.totals.get(person.id)
            if person.id not in grades.teams[found[row]] or (own and own.summary.status != "missing"):
                del found[row]
        if row in found or not person or (matches[owner].is_by_name and person.id in elsewhere):
            continue
        own = grades.totals.get(person.id)
        if own and own.summary.status != "missing":
            if person.id not in placed:
                found[row] = person.id
        else:
            found[row] = team_of.get(person.id, person.id)
    return found


def fill_column(
    sheet: Sheet,
    column: Column,
    rows: Mapping[int, Owner],
    students: Mapping[int, str],
    grades: Grades,
    factor: float,
    filled: Filled,
) -> None:
    count = 0
    for row, owner in rows.items():
        total = grades.totals.get(students.get(row, ""))
        known = total.known_score if total and not total.is_pending else None
        score = None if known is None else round(known * factor, 2)
        # A column that we added comes back from Canvas with a number.
        place, old = (
            f"{CANVAS_ASSIGNMENT.sub('', column.name)}/{owner.account}",
            cell(sheet.rows[row], column.at),
        )
        written = grades.ledger.written.setdefault(place, [])
        shown = number(old)
        if shown is not None and shown in written:
            # Earlier grades of ours are gone from the platform, so the same number would now be the teacher's.
            del written[: written.index(shown)]
        if sheet.has_formula(row, column.at) or (old and shown not in written):
            if score is not None and shown != score:
                filled.kept.append(f'{owner.name} ({grades.lab}): "{old or "="}", not {points(score)}')
        elif score is not None:
            sheet.put(row, column.at, f"{score:g}".replace(".", ",") if column.most[-3:-2] == "," else score)
            written += [] if score in written[-1:] else [score]
            count += 1
        elif old:
            sheet.put(row, column.at, "")  # our own earlier grade, which is no longer true
    filled.notices.append(f'{grades.lab}: {count} grade(s) written in the column "{column.name}".')
    graded = (student for student, total in grades.totals.items() if total.score is not None)
    filled.absent += [f"{student} ({grades.lab})" for student in graded if student not in students.values()]


def scaling(column: Column, lab: str, ours: float, scale: bool | None, filled: Filled) -> float:
    """What to multiply scores by. `scale` is None unless the instructor said whether to."""
    theirs, where = number(column.most), f'The column "{column.name}"'
    if theirs == ours or scale is False:
        return 1
    if theirs is None and scale is None:
        filled.notices.append(f"{where} gives no maximum, so it has {lab}'s points, out of {points(ours)}.")
        return 1
    if not theirs or not ours:
        cause = "gives no maximum" if theirs is None else f"is out of {points(theirs)}"
        raise LabError(
            f"{where} {cause}, and {lab} is out of {points(ours)}, so scores cannot be scaled to it. Set its points "
            "on the platform and download the sheet again, or give --no-scale to write the points as they are."
        )
    if scale is None:
        raise LabError(
            f"{where} is out of {points(theirs)}, and {lab} out of {points(ours)}. Run this again with --scale to "
            "scale the scores, or with --no-scale to write the points as they are."
        )
    filled.notices.append(f"{lab} is out of {points(ours)}, and was scaled to {points(theirs)}.")
    return theirs / ours
