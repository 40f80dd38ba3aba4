"""Which student each owner is. An id decides; a name decides only when nothing speaks against it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from grader.lms.names import could_be_one, joined, key, words
from grader.lms.owners import Owner
from grader.lms.people import People, Person


@dataclass(frozen=True)
class Match:
    """With neither a person nor a doubt, the owner is somebody new."""

    person: Person | None = None
    is_by_name: bool = False
    doubt: str = ""


def identify(
    owners: Collection[Owner], people: People, told: Mapping[str, str], earlier: Mapping[str, str]
) -> dict[Owner, Match]:
    """`told` and `earlier` give students by account: the instructor's word, and what was collected before."""
    found = {owner: match for owner in owners if (match := _by_id(owner, people, told, earlier))}
    # Each student has one account on a platform, so one who is accounted for is nobody else's namesake.
    taken = {
        *((owner.platform, match.person.id) for owner, match in found.items() if match.person),
        *(("canvas", person.id) for person in people if person.lms_user_id),
        *((account.partition(":")[0], student) for account, student in told.items()),
    }
    named = {
        owner: [person for person in _named(owner, people) if _is_free(owner, person, taken)]
        for owner in owners
        if owner not in found
    }
    rivals: dict[tuple[str, str], set[str]] = defaultdict(set)
    for owner, candidates in named.items():
        for person in candidates:
            rivals[owner.platform, person.id].add(_rival(owner))
    decided = {owner.account for owner in found} | told.keys()
    for account, student in earlier.items():
        if account not in decided and not account.startswith("plain:"):
            rivals[account.partition(":")[0], student].add(account)
    for owner, candidates in named.items():
        is_sure = len(candidates) == 1 and rivals[owner.platform, candidates[0].id] == {_rival(owner)}
        if is_sure and not _other_number(owner, candidates[0]):
            found[owner] = Match(candidates[0], is_by_name=True)
        elif not candidates and (before := people.by_id(earlier.get(owner.account, ""))):
            # The name has changed on the platform since.
            found[owner] = Match(before, True) if _is_free(owner, before, taken) else Match()
        else:
            found[owner] = _unmatched(owner, candidates, people, taken)
    return found


def new_person(owner: Owner, people: People, has_namesake: bool) -> Person:
    """Somebody who is on no roster gets an id that is nobody else's."""
    if owner.platform == "plain":
        return Person(people.unused_id(owner.id))
    if owner.platform == "canvas":
        return Person(people.unused_id(owner.id, f"canvas-{owner.id}"), "", owner.name, "", owner.id)
    wishes = [owner.name, f"{owner.name}-{owner.id}"][has_namesake or bool(people.by_name(owner.name)) :]
    return Person(people.unused_id(*wishes), last_name=owner.name, email=owner.email)


def students_in(text: str, people: People) -> set[str]:
    """The ids of the students whom a file's or a folder's name could mean."""
    exact = people.by_school(text) or people.by_id(text)
    found = [exact] if exact else _numbered(text, people) or _named(Owner("plain", text, text), people)
    return {person.id for person in found}


def _by_id(owner: Owner, people: People, told: Mapping[str, str], earlier: Mapping[str, str]) -> Match | None:
    found = [
        people.by_id(told.get(owner.account, "")),
        people.by_canvas(owner.id) if owner.platform == "canvas" else None,
        *map(people.by_school, (*owner.school_ids, owner.email)),
    ]
    if owner.platform == "plain":
        # The folder "Min Kim" is not the only one that Min Kim.ipynb could be for.
        found += [people.by_school(owner.id), people.by_id(owner.id)][
            : 1 + (len(people.by_name(owner.id)) < 2)
        ]
    elif (before := people.by_id(earlier.get(owner.account, ""))) and not people.school_id(before):
        found.append(before)
    if person := next(filter(None, found), None):
        return Match(person)
    return None if owner.platform == "canvas" else _by_number(owner, people)


def _numbered(text: str, people: People) -> list[Person]:
    """Some sites put the login before the name, and schools in Korea the student's number."""
    numbers = (word for word in re.findall(r"[a-z0-9]+", key(text)) if re.search(r"\d{3}", word))
    return list(dict.fromkeys(filter(None, map(people.by_school, numbers))))


def _by_number(owner: Owner, people: People) -> Match | None:
    numbered = _numbered(owner.name, people)
    if len(numbered) != 1:
        return _doubt(owner, numbered) if numbered else None
    rest = _without_numbers(owner.name)
    person = numbered[0]
    others = [*_resembling(rest, people), *(one for word in words(rest) for one in people.by_name(word))]
    if not rest or (person.name and could_be_one(rest, person.name)):
        return Match(person)
    # Among several numbers, such as those that Canvas puts in a name, one may fit by chance.
    if others or len(re.findall(r"\d{3,}", owner.name)) > 1 or (owner.platform == "moodle" and person.name):
        return _doubt(owner, [person, *others])
    return Match(person)


def _without_numbers(text: str) -> str:
    return " ".join(re.sub(r"[a-z]*\d{3,}[a-z]*", " ", " ".join(words(text))).split())


def _named(owner: Owner, people: People) -> list[Person]:
    found = people.by_name(owner.name) or people.by_name(_without_numbers(owner.name))
    # Only a roster's names are matched loosely: the folders kim-a and a-kim may well be two people.
    return [person for person in found if person.name or owner.platform != "plain"]


def _resembling(name: str, people: People) -> list[Person]:
    return [person for person in people if name and person.name and _is_within(name, person.name)]


def _is_within(name: str, other: str) -> bool:
    own, others = set(words(name)), set(words(other))
    return own <= others or others <= own


def _is_free(owner: Owner, person: Person, taken: set[tuple[str, str]]) -> bool:
    own, other = key(owner.email).partition("@"), key(person.email).partition("@")
    is_another_address = own[2] and own[2] == other[2] and own != other
    return not is_another_address and (owner.platform == "plain" or (owner.platform, person.id) not in taken)


def _other_number(owner: Owner, person: Person) -> bool:
    """A number beside the name that is not this student's may be a namesake's, in another section."""
    given = owner.school_ids if owner.platform != "plain" else re.findall(r"\d{5,}", owner.name)
    return person.id.isdecimal() and not person.has_platform_id and any(one.isdecimal() for one in given)


def _rival(owner: Owner) -> str:
    return joined(owner.name) if owner.platform == "plain" else owner.account


def _unmatched(owner: Owner, candidates: list[Person], people: People, taken: set[tuple[str, str]]) -> Match:
    if owner.platform != "canvas":
        near = _resembling(_without_numbers(owner.name), people)
    else:
        # The same number may be a coincidence, or a roster of Canvas's ids that does not say so.
        near = [*filter(None, [people.by_school(owner.id)])]
    if owner.platform == "plain":
        near += filter(None, [people.by_canvas(owner.id)])
    possible = candidates or [person for person in near if _is_free(owner, person, taken)]
    # A platform's account is somebody for certain. It needs no roster to have a folder of its own.
    if owner.platform != "plain":
        possible = [person for person in possible if people.school_id(person)]
    if len(possible) == 1 and candidates:
        doubt = f"{possible[0].label} has this name, but may be somebody else who has it too"
        return Match(doubt=doubt)
    return _doubt(owner, possible) if possible else Match()


def _doubt(owner: Owner, people: list[Person]) -> Match:
    labels = list(dict.fromkeys(person.label for person in people))[:6]
    return Match(doubt=f'"{owner.name or owner.id}" could be {" or ".join(labels)}, and nothing settles it')
