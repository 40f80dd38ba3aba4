"""The students that the gradebook knows, and which of them a name or an id from elsewhere means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from labkit import files

MAX_ID = 100

# What Windows forbids in a folder's name, and what nbgrader would read as a pattern.
_UNFIT = re.compile(r'[\\/:*?"<>|\[\]\x00-\x1f\x7f]')
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @classmethod
    def of(cls, student: Any) -> "Person":
        """From nbgrader's Student."""
        fields = (student.first_name, student.last_name, student.email, student.lms_user_id)
        return cls(student.id, *(field or "" for field in fields))

    @property
    def name(self) -> str:
        if re.fullmatch(r"[가-힣]+", self.last_name + self.first_name):
            return self.last_name + self.first_name
        return f"{self.first_name} {self.last_name}".strip()


def as_id(text: str) -> str:
    """`text` as a folder's name on any system."""
    name = _UNFIT.sub("_", files.tidy(text)).strip(" .")[:MAX_ID].strip(" .")
    return f"{name}_" if not name or _RESERVED.fullmatch(name) else name


def key(text: str) -> str:
    return files.nfc(text).strip().casefold()


def _spellings(name: str) -> set[str]:
    """A name with its words run together, starting from each: "Doe, Jane" meets "Jane Doe" and "doejane"."""
    words = re.findall(r"[^\W_]+", key(name))
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


class People:
    def __init__(self, people: Iterable[Person]) -> None:
        self._by_id: dict[str, Person] = {}
        self._by_platform: dict[str, Person] = {}
        self._by_email: dict[str, Person] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for person in people:
            self.add(person)

    def add(self, person: Person) -> None:
        self._by_id[key(person.id)] = person
        if person.lms_user_id:
            self._by_platform[key(person.lms_user_id)] = person
        if person.email:
            self._by_email[key(person.email)] = person
        for spelling in _spellings(f"{person.first_name} {person.last_name}") | _spellings(person.id):
            self._by_name[spelling].add(key(person.id))

    def __len__(self) -> int:
        return len(self._by_id)

    def by_id(self, text: str) -> Person | None:
        """By the student's id or e-mail address."""
        return self._by_id.get(key(text)) or self._by_email.get(key(text))

    def by_platform(self, lms_user_id: str) -> Person | None:
        return self._by_platform.get(key(lms_user_id))

    def by_name(self, name: str) -> list[Person]:
        found = {person for spelling in _spellings(name) for person in self._by_name.get(spelling, ())}
        return [self._by_id[person] for person in sorted(found)]
