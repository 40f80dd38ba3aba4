"""Move hand-ins to the students whose they turn out to be, with their scores, marks and comments."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import select, update

from grader.batch.hand_ins import files_in
from grader.course.folder import Course
from grader.course.students import load_students
from grader.gradebook import records
from grader.gradebook.deadlines import load_deadlines
from grader.lms.ledger import load_ledger, save_ledger
from grader.lms.people import Person
from grader.lms.placing import keep_older

_SUBMISSIONS = api.SubmittedAssignment.__table__


def reassign(
    course: Course, gradebook: Any, lab: str, moves: Mapping[str, str | None], *, is_rename: bool = False
) -> None:
    """`moves` gives each student's hand-in to another, or with None to nobody. It is then kept in older/."""
    waiting = {old: new for old, new in moves.items() if old != new}
    while waiting:
        old, new = waiting.popitem()
        if new is None or (new not in waiting and files_in(course.submitted(new, lab))):
            _withdraw(course, lab, old, new)
            continue
        _swap(course, gradebook, lab, old, new, is_rename)
        if new in waiting and (onward := waiting.pop(new)) != old:
            waiting[old] = onward


def follow_accounts(course: Course, gradebook: Any, labs: Iterable[str], owners: Mapping[str, str]) -> None:
    """Give each account's hand-ins to the student who is now known to have that account."""
    teams = load_students(course).teams
    for lab in labs:
        receipts = load_ledger(course, lab).receipts
        moves = {student: owners[one.account] for student, one in receipts.items() if one.account in owners}
        reassign(
            course, gradebook, lab, {old: new for old, new in moves.items() if old not in teams.get(lab, {})}
        )


def drop_unused(course: Course, gradebook: Any, people: list[Person]) -> None:
    """Take students that a download brought out of the gradebook, once nothing is theirs."""
    for person in people:
        has_rows = gradebook.db.scalar(
            select(_SUBMISSIONS.c.id).where(_SUBMISSIONS.c.student_id == person.id)
        )
        if not has_rows and not (course.root / "submitted" / person.id).exists():
            gradebook.db.execute(api.Student.__table__.delete().where(api.Student.id == person.id))
    gradebook.db.commit()


def _withdraw(course: Course, lab: str, student: str, owner: str | None) -> None:
    folder, ledger = course.submitted(student, lab), load_ledger(course, lab)
    for path in files_in(folder):
        keep_older(course, lab, owner or student, path.name, path.read_bytes())
    for kind in ("submitted", "feedback"):
        _remove(course.root / kind / student / lab)
    if receipt := ledger.receipts.pop(student, None):
        ledger.others[student] = [
            one for one in ledger.others.get(student, []) if one.account != receipt.account
        ]
    ledger.clock_times.pop(student, None)
    save_ledger(course, lab, ledger)


def _swap(course: Course, gradebook: Any, lab: str, one: str, other: str, is_rename: bool) -> None:
    partner = {one: other, other: one}
    kept = [record for student in partner if (record := records.load_record(course, lab, student))]
    # A running program's marks are its student's, whoever a file turns out to belong to.
    scores_move = not any(record.url and not (is_rename and record.student == one) for record in kept)
    for student in partner:
        _remove(course.root / "feedback" / student / lab)
    if scores_move:
        # First, so that a crash below leaves hand-ins to grade again, never a score under the wrong name.
        for student in partner:
            records.forget_record(course, lab, student)
    kinds = ("submitted", "autograded", "older") if scores_move else ("submitted", "older")
    try:
        _swap_folders([(course.root / kind / one / lab, course.root / kind / other / lab) for kind in kinds])
    except PermissionError:
        for record in kept:
            records.save_record(course, lab, record)
        raise
    ledger = load_ledger(course, lab)
    for field in ("receipts", "others", "clock_times"):
        setattr(ledger, field, {partner.get(name, name): it for name, it in getattr(ledger, field).items()})
    save_ledger(course, lab, ledger)
    if not scores_move:
        return
    assignment = select(api.Assignment.__table__.c.id).where(api.Assignment.__table__.c.name == lab)
    of_lab = update(_SUBMISSIONS).where(_SUBMISSIONS.c.assignment_id.in_(assignment))
    deadlines, known = load_deadlines(course), load_students(course)
    # An extension that was given to a student stays with the student.
    extended = [student for student in partner if deadlines.extension(lab, student, known) is not None]
    gradebook.db.execute(of_lab.where(_SUBMISSIONS.c.student_id.in_(extended)).values(extension=None))
    for old, new in ((one, "/"), (other, one), ("/", other)):  # no student's id has a slash
        gradebook.db.execute(of_lab.where(_SUBMISSIONS.c.student_id == old).values(student_id=new))
    gradebook.db.commit()
    for record in kept:
        records.save_record(course, lab, record.model_copy(update={"student": partner[record.student]}))


def _swap_folders(pairs: list[tuple[Path, Path]]) -> None:
    """All or none: Windows does not move a folder while a program has a file in it open."""
    try:
        with ExitStack() as undo:
            for first, second in pairs:
                aside = first.with_name(f"{first.name}-moving")
                for source, target in ((first, aside), (second, first), (aside, second)):
                    if source.exists():
                        target.parent.mkdir(parents=True, exist_ok=True)
                        source.rename(target)
                        undo.callback(target.rename, source)
            undo.pop_all()
    finally:
        for first, second in pairs:
            _prune(first.parent)
            _prune(second.parent)


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    _prune(folder.parent)


def _prune(folder: Path) -> None:
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
