"""Which student each owner in a download is. Two people are never merged on a name alone."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from grader.lms.ledger import Ledger
from grader.lms.owners import Owner
from grader.lms.people import People, Person, as_id, key


def identify(owners: Collection[Owner], people: People, ledger: Ledger) -> dict[Owner, Person]:
    """Somebody who matches nobody, or several, gets an id of their own."""
    namesakes = Counter(key(name) for _, _, name in {(one.platform, one.id, one.name) for one in owners})
    found = {}
    for owner in owners:
        named = people.by_name(owner.name)
        only = named[0] if len(named) == 1 and namesakes[key(owner.name)] == 1 else None
        if owner.platform == "canvas":
            person = _canvas(owner, people, only)
        elif owner.platform == "moodle":
            person = _moodle(
                owner, people, only, ledger, is_alone=not named and namesakes[key(owner.name)] == 1
            )
        else:
            person = _plain(owner, people, named)
        people.add(person)
        found[owner] = person
    return found


def _canvas(owner: Owner, people: People, only: Person | None) -> Person:
    if known := people.by_platform(owner.id):
        return known
    known = people.by_id(owner.id) or only
    if known and not known.lms_user_id:
        return replace(known, lms_user_id=owner.id)
    new_id = f"canvas-{owner.id}" if people.by_id(owner.id) else as_id(owner.id)
    return Person(new_id, last_name=owner.name, lms_user_id=owner.id)


def _moodle(owner: Owner, people: People, only: Person | None, ledger: Ledger, is_alone: bool) -> Person:
    if known := people.by_id(ledger.participants.get(owner.id, "")):
        return known
    # Some sites put the login before the name, and schools in Korea the student's number.
    if known := _mentioned(owner.name, people) or only:
        is_taken = any(student == known.id for student in ledger.participants.values())
        if not is_taken:
            return known
    return Person(as_id(owner.name if is_alone else f"{owner.name}-{owner.id}"), last_name=owner.name)


def _plain(owner: Owner, people: People, named: list[Person]) -> Person:
    known = people.by_id(owner.id) or people.by_id(as_id(owner.id)) or _mentioned(owner.name, people)
    # Only a roster's names are matched loosely: the folders kim-a and a-kim may well be two people.
    named = [person for person in named if person.name]
    return known or (named[0] if len(named) == 1 else Person(as_id(owner.id)))


def _mentioned(text: str, people: People) -> Person | None:
    """The one student whose number stands in the text."""
    words = [word for word in re.findall(r"[A-Za-z0-9]+", text) if re.search(r"\d{3}", word)]
    found = {person for word in words if (person := people.by_id(word))}
    return found.pop() if len(found) == 1 else None
