"""The students that a course knows, by the school's id, by e-mail, by Canvas's id and by name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from grader.course.folder import Course
from grader.course.students import load_students
from grader.lms.names import as_id, key, spellings


@dataclass(frozen=True)
class Person:
    id: str  # in the gradebook, and the name of the student's folders
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""  # Canvas's id, only where it is certain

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

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.id} {self.name}"

    @property
    def has_platform_id(self) -> bool:
        """Whether the id was made from a Canvas id or a Moodle name, for want of the school's."""
        stem = re.sub(r"(?:-\d+)+$", "", self.id)
        by_canvas = self.lms_user_id and self.id in (self.lms_user_id, f"canvas-{self.lms_user_id}")
        return bool(by_canvas or (self.name and as_id(self.name) in (self.id, stem)))


class People:
    def __init__(self, people: Iterable[Person], school_ids: Mapping[str, str] | None = None) -> None:
        self._school_ids = school_ids or {}
        self._by_id: dict[str, Person] = {}
        self._by_canvas: dict[str, str] = {}
        self._by_school: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for person in people:
            self.add(person)

    @classmethod
    def of(cls, course: Course, gradebook: Any) -> "People":
        """Those in the gradebook, and those who have only a folder in submitted/."""
        enrolled = {key(student.id): Person.of(student) for student in gradebook.students}
        others = (Person(name) for name in course.submitters() if key(name) not in enrolled)
        return cls([*others, *enrolled.values()], load_students(course).school_ids)

    def add(self, person: Person) -> None:
        own = key(person.id)
        self._by_id[own] = person
        if person.lms_user_id:
            self._by_canvas[key(person.lms_user_id)] = own
        for text in filter(
            None, (self.school_id(person), person.email, "" if person.has_platform_id else person.id)
        ):
            self._by_school[key(text)].add(own)
        # A folder that nobody has put a name to may be named after its student.
        for spelling in spellings(f"{person.first_name} {person.last_name}" if person.name else person.id):
            self._by_name[spelling].add(own)

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_id.values())

    def school_id(self, person: Person) -> str:
        return self._school_ids.get(person.id, "" if person.has_platform_id else person.id)

    def by_id(self, text: str) -> Person | None:
        """By the id in the gradebook, whatever it was made from."""
        return self._by_id.get(key(text))

    def by_folder(self, name: str) -> Person | None:
        """By the id that was made from a folder's name. Older courses have "con.lee_" for "con_.lee"."""
        made = as_id(name)
        return self.by_id(made) or (self.by_id(f"{name}_") if made != name else None)

    def by_school(self, text: str) -> Person | None:
        """By the school's id or an e-mail address, never by a platform's number."""
        found = self._by_school.get(key(text), set())
        found = found & {key(text)} or found
        return self._by_id[min(found)] if len(found) == 1 else None

    def by_canvas(self, lms_user_id: str) -> Person | None:
        return self._by_id.get(self._by_canvas.get(key(lms_user_id), ""))

    def by_name(self, name: str) -> list[Person]:
        found = {person for spelling in spellings(name) for person in self._by_name.get(spelling, ())}
        return [self._by_id[person] for person in sorted(found)]

    def unused_id(self, *wishes: str) -> str:
        """The first of `wishes` that is nobody's; failing that, the last with a number."""
        names = (as_id(name) for group in (wishes, (f"{wishes[-1]}-{n}" for n in count(2))) for name in group)
        return next(name for name in names if not self.by_id(name) and key(name) not in self._by_school)
