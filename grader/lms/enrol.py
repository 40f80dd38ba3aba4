"""Enter a roster in the gradebook, beside the students of earlier rosters and downloads."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any

from nbgrader.api import Student

from grader.course.folder import Course
from grader.course.students import load_students, save_students
from grader.gradebook.deadlines import load_deadlines, save_deadlines
from grader.gradebook.records import load_record
from grader.lms.identify import students_in
from grader.lms.ledger import load_ledger, save_ledger
from grader.lms.names import could_be_one, joined, key
from grader.lms.people import People, Person
from grader.lms.reassign import drop_unused, follow_accounts, reassign
from labkit.base.errors import LabError


@dataclass
class Entered:
    people: list[Person] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # in the gradebook, but not in this roster
    unclear: list[Person] = field(default_factory=list)  # left out: each could be one of several students
    renamed: dict[str, str] = field(default_factory=dict)
    doubtful: list[tuple[str, str]] = field(default_factory=list)  # a lab, and who has a new namesake in it


def enrol(gradebook: Any, people: Iterable[Person]) -> None:
    """Add these students, or fill in what is newly known of them, in one transaction."""
    known = {student.id: student for student in gradebook.students}
    by_canvas = {student.lms_user_id: student for student in known.values()}
    for person in people:
        if person.id not in known:
            known[person.id] = Student(id=person.id)
            gradebook.db.add(known[person.id])
        if (holder := by_canvas.get(person.lms_user_id)) and holder.lms_user_id == person.lms_user_id:
            holder.lms_user_id = None
        for name, value in asdict(person).items():
            if value or (name == "first_name" and person.name):
                setattr(known[person.id], name, value or None)
    gradebook.db.commit()


def enter_roster(course: Course, gradebook: Any, roster: list[Person], where: str) -> Entered:
    """A student who was collected before the roster keeps their folder, unless its name is another's id."""
    earlier, notes, done = People.of(course, gradebook), load_students(course), Entered()
    listed = People(roster)
    same = {person: _by_id(person, earlier, where) for person in roster}
    settled = {person.id for person in same.values() if person}
    folders = defaultdict(list)  # those that have no name but their own, by the students whom it could mean
    for folder in (one for one in earlier if not one.name):
        for student in students_in(folder.id, listed):
            folders[student].append(folder)
    named = {one: _by_name(one, earlier, folders[one.id], settled) for one in roster if not same[one]}
    wanted = Counter(one.id for found in named.values() for one in found)
    for person, found in named.items():
        if len(found) == 1 == wanted[found[0].id]:
            same[person] = found[0]
        elif any(map(earlier.school_id, found)):
            done.unclear.append(person)
            del same[person]

    # A Canvas number that names a folder may be another student's id at the school.
    matched = {known.id: person for person, known in same.items() if known}
    for holder in list(earlier):
        rightful = listed.by_school(holder.id)
        if rightful and holder.lms_user_id and holder.has_platform_id and matched.get(holder.id) != rightful:
            moved = replace(holder, id=earlier.unused_id(f"canvas-{holder.lms_user_id}"))
            _rename(course, gradebook, holder, moved, notes.school_ids)
            done.renamed[holder.id] = moved.id
    for person, known in same.items():
        if known:
            student = done.renamed.get(known.id, known.id)
        elif person.has_platform_id and person.lms_user_id:
            student = earlier.unused_id(person.id, f"canvas-{person.id}")
        else:
            student = person.id
        if student != person.id and not person.has_platform_id and key(person.id) != key(person.email):
            notes.school_ids[student] = person.id
        done.people.append(replace(person, id=student))
    notes.owners = {
        account: [done.renamed.get(one, one) for one in students]
        for account, students in notes.owners.items()
    }
    # Canvas's own list outranks whatever was said or guessed of its accounts.
    accounts = {f"canvas:{key(one.lms_user_id)}": one.id for one in done.people if one.lms_user_id}
    notes.owners = {
        place: students
        for place, students in notes.owners.items()
        if place not in accounts or students == [accounts[place]]
    }
    enrol(gradebook, done.people)
    save_students(course, notes)
    follow_accounts(course, gradebook, course.labs(), accounts)
    entered = {person.id for person in done.people}
    drop_unused(course, gradebook, [one for one in earlier if _is_merged(one, listed, entered)])
    done.others = sorted({student.id for student in gradebook.students} - entered)
    done.doubtful = _note_namesakes(course, earlier, People.of(course, gradebook))
    return done


def _by_id(person: Person, earlier: People, where: str) -> Person | None:
    known = None if person.has_platform_id else earlier.by_school(person.id)
    if known and not _is_same(person, known):
        raise LabError(
            f"{where}: the id \"{person.id}\" is {person.name}'s here, and {known.name}'s in the gradebook. "
            "Give each student an id of their own. If it is one person, give both lists their e-mail address, or "
            f"change the name with `nbgrader db student add {known.id} --last-name NAME`."
        )
    # One list may have the student's number, and another only their address.
    by_email = earlier.by_school(person.email)
    if by_email and (
        key(person.id) == key(person.email)
        or person.has_platform_id
        or (person.name and by_email.name and could_be_one(person.name, by_email.name))
        or key(earlier.school_id(by_email)) in ("", key(person.email))
    ):
        known = known or by_email
    by_canvas = earlier.by_canvas(person.lms_user_id)
    if by_canvas and (person.has_platform_id or not earlier.school_id(by_canvas)):
        known = known or by_canvas
    # A list that has only names, entered again.
    return known or (earlier.by_id(person.id) if person.has_platform_id and not person.lms_user_id else None)


def _is_same(person: Person, known: Person) -> bool:
    """Two sections may each number their students from 1. A name may also have been corrected."""
    return (
        (bool(person.email) and key(person.email) == key(known.email))
        or (bool(person.lms_user_id) and person.lms_user_id == known.lms_user_id)
        or could_be_one(person.name, known.name)
        or SequenceMatcher(None, joined(person.name), joined(known.name)).ratio() >= 0.85
    )


def _by_name(person: Person, earlier: People, folders: list[Person], settled: set[str]) -> list[Person]:
    """Two students who each have an id from the school are two students, whatever their names."""
    return [
        one
        for one in dict.fromkeys([*earlier.by_name(person.name), *folders])
        if one.id not in settled
        and (person.has_platform_id or not one.name or not earlier.school_id(one))
        and not (person.lms_user_id and one.lms_user_id)
        and not (person.email and one.email and key(person.email) != key(one.email))
    ]


def _rename(course: Course, gradebook: Any, old: Person, new: Person, school_ids: dict[str, str]) -> None:
    enrol(gradebook, [new])
    for lab in course.labs():
        if course.submitted(old.id, lab).exists() or load_record(course, lab, old.id):
            reassign(course, gradebook, lab, {old.id: new.id}, is_rename=True)
    drop_unused(course, gradebook, [old])
    deadlines = load_deadlines(course)
    for given in (one.extensions for one in deadlines.labs.values() if old.id in one.extensions):
        given[new.id] = given.pop(old.id)
        save_deadlines(course, deadlines)
    if old.id in school_ids:
        school_ids[new.id] = school_ids.pop(old.id)


def _is_merged(person: Person, listed: People, entered: set[str]) -> bool:
    return person.has_platform_id and person.id not in entered and bool(listed.by_canvas(person.lms_user_id))


def _note_namesakes(course: Course, earlier: People, now: People) -> list[tuple[str, str]]:
    found = []
    for lab in course.labs():
        ledger = load_ledger(course, lab)
        for student, receipt in ledger.receipts.items():
            is_settled = now.by_canvas(receipt.account.removeprefix("canvas:"))
            has_more = len(now.by_name(receipt.account_name)) > len(earlier.by_name(receipt.account_name))
            if receipt.is_by_name and (has_more or receipt.is_doubtful):
                receipt.is_doubtful = not is_settled
                found += [] if is_settled else [(lab, student)]
                save_ledger(course, lab, ledger)
    return found
