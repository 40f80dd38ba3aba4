"""Set due dates, extensions, the daily penalty and hand-in times."""

from datetime import datetime
from typing import Any

from grader.batch.hand_ins import files_in
from grader.batch.summary import current_summary
from grader.course.folder import Course, typed
from grader.course.refresh import refresh
from grader.course.students import load_students
from grader.gradebook.book import open_gradebook
from grader.gradebook.deadlines import Policy, load_deadlines, save_deadlines
from grader.gradebook.penalties import Plugin
from grader.gradebook.timestamps import write_timestamp
from grader.gradebook.typed import read_time
from grader.lms.lateness import Deadline
from grader.lms.names import as_id, key
from grader.lms.people import People, Person
from grader.schema.summary import Change
from labkit.base.errors import LabError, suggest


def due_date(course: Course, lab: str) -> datetime | None:
    with open_gradebook(course) as gradebook:
        return Deadline.of(course, lab, gradebook).due


def set_due_date(course: Course, lab: str, when: str | None, zone: str | None) -> None:
    """None takes it away. The first zone that is given by name becomes the course's, and so does any `zone`."""
    with course.locked():
        deadlines, due = load_deadlines(course), None
        deadlines.timezone = zone or deadlines.timezone
        if when is not None:
            due, used = read_time(when, deadlines.timezone)
            deadlines.of(lab).timezone = zone or used
            if "/" in used:  # an offset says nothing of the rest of the term
                deadlines.timezone = deadlines.timezone or used
        refresh(course, lab)
        with open_gradebook(course) as gradebook:
            gradebook.update_or_create_assignment(lab, duedate=due)
        save_deadlines(course, deadlines)


def set_policy(course: Course, lab: str | None, policy: Policy | None) -> None:
    """For one lab, or with None for the course."""
    with course.locked():
        if policy and Plugin(course).is_set:
            raise LabError(
                f"{course.config_file} sets a late penalty already. Take it out of that file, and run this again."
            )
        deadlines = load_deadlines(course)
        if lab:
            deadlines.of(lab).policy = policy or (Policy(per_day="0") if deadlines.policy else None)
        else:
            deadlines.policy = policy
        save_deadlines(course, deadlines)


def extend(course: Course, lab: str, student: str, days: float) -> tuple[Person, bool]:
    """Gives the student, and whether the course knows them. Without a roster, it may not until they hand in."""
    with course.locked(), open_gradebook(course) as gradebook:
        people, deadlines = People.of(course, gradebook), load_deadlines(course)
        given, known = deadlines.of(lab).extensions, _find(student, people)
        is_taken_back = not days and key(student) in map(key, given)
        if not known and not is_taken_back and (_has_roster(course, people) or not student.strip()):
            raise _unknown(course, student, people)
        person = known or Person(as_id(student))
        own = {key(person.id), key(people.school_id(person))}
        deadlines.of(lab).extensions = {one: it for one, it in given.items() if key(one) not in own}
        if known or days:
            deadlines.of(lab).extensions[person.id] = days
        save_deadlines(course, deadlines)
        return person, known is not None


def set_hand_in_time(course: Course, lab: str, student: str, when: str) -> tuple[Person, datetime]:
    deadlines = load_deadlines(course)
    moment, _ = read_time(when, deadlines.timezone or deadlines.of(lab).timezone, needs_hour=True)
    with course.locked(), open_gradebook(course) as gradebook:
        people = People.of(course, gradebook)
        if not (person := _find(student, people)):
            raise _unknown(course, student, people)
        teams = load_students(course).teams.get(lab, {})
        folders = {key(name): course.submitted(name, lab) for name in course.submitters()}
        for name in (person.id, *(team for team, members in teams.items() if person.id in members)):
            if key(name) in folders and files_in(folders[key(name)]):
                write_timestamp(folders[key(name)], moment)
                return people.by_id(name) or person, moment
    raise LabError(
        f"{person.label} has no hand-in of {lab}. Run `grader collect {typed(course.given)} {lab} DOWNLOAD` first."
    )


def changed_scores(course: Course, lab: str) -> list[Change]:
    """Work the lab's penalties out anew."""
    return current_summary(course, lab, allow_edited=True).changes if course.results(lab).is_dir() else []


def unclaimed_extensions(course: Course, lab: str, gradebook: Any) -> list[str]:
    """The ids, given before a hand-in, that are nobody's so far."""
    given = [student for student, days in load_deadlines(course).of(lab).extensions.items() if days]
    people = People.of(course, gradebook) if given else People([])
    ids = {key(one) for person in people for one in (person.id, people.school_id(person))}
    return [student for student in given if key(student) not in ids]


def _find(text: str, people: People) -> Person | None:
    by_id = [*dict.fromkeys(filter(None, (people.by_id(text), people.by_school(text))))]
    found = by_id[:1] or people.by_name(text)
    # Without a roster, the first of two namesakes has their name for an id.
    if by_id and by_id[0].id != text and len(people.by_name(text)) > 1:
        found = people.by_name(text)
    if len(found) > 1:
        raise LabError(f'"{text}" could be {" or ".join(one.label for one in found[:6])}. Give the id.')
    return found[0] if found else None


def _has_roster(course: Course, people: People) -> bool:
    """A download brings no student without a folder, and none with both a name and the school's id."""
    folders = set(map(key, course.submitters()))
    return any(key(one.id) not in folders or (one.name and people.school_id(one)) for one in people)


def _unknown(course: Course, student: str, people: People) -> LabError:
    labels = [person.label for person in people]
    near = suggest(student, labels) if 0 < len(labels) <= 20 else "Give their id, e-mail address or name."
    return LabError(
        f'There is no student "{student[:60]}" in {course.given}. {near} '
        f"To add one, run `grader roster {typed(course.given)} FILE`."
    )
