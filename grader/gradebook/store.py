"""Store a lab's results, as a record and in the gradebook, and follow what others changed there.

Importing nbgrader takes seconds. So what the gradebook said is cached, and it is opened only when there is
something to write or it has changed.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from grader.course import students
from grader.course.exams import kit_digest
from grader.course.folder import Course, digest
from grader.gradebook import deadlines, records
from grader.gradebook.changes import change_between
from grader.gradebook.records import Record
from grader.schema.summary import Change, Entry
from labkit.base import files

if TYPE_CHECKING:
    from grader.gradebook.book import Book


class Snapshot(BaseModel):
    """What the gradebook said when it was last in step with the records."""

    digest: str
    roster: list[str]
    entries: dict[str, Entry]


@contextmanager
def open_store(course: Course, lab: str) -> Iterator["Store"]:
    """The caller holds the course's lock."""
    with ExitStack() as stack:
        yield Store(course, lab, stack)


class Store:
    def __init__(self, course: Course, lab: str, stack: ExitStack) -> None:
        self._course, self._lab, self._stack = course, lab, stack
        self._cache = course.stamp(f"{lab}.gradebook")
        try:
            self._last = Snapshot.model_validate_json(self._cache.read_bytes())
        except (OSError, ValidationError):
            self._last = Snapshot(digest="", roster=[], entries={})
        self._is_current = bool(self._last.digest) and self._last.digest == self._digest()
        self._written: dict[str, Entry | None] = {}
        self.changes: list[Change] = []
        self.regraded = 0

    @cached_property
    def book(self) -> "Book":
        from grader.gradebook.book import Book, open_gradebook

        return Book(self._stack.enter_context(open_gradebook(self._course)), self._course, self._lab)

    def roster(self) -> list[str]:
        return self._last.roster if self._is_current else self.book.roster()

    def save(self, record: Record, live_score: float) -> None:
        """The record goes last. So a run that is killed leaves a student wholly graded, or still to be graded."""
        earlier = records.load_record(self._course, self._lab, record.student)
        before = self._entry(record.student)
        self.regraded += earlier is not None
        self._note(record.student, before, self.book.enter(record, earlier, live_score), earlier, record)
        self.book.show(record)
        records.save_record(self._course, self._lab, record)

    def withdraw(self, student: str) -> None:
        """For a hand-in that was graded and is gone."""
        earlier, before = records.load_record(self._course, self._lab, student), self._entry(student)
        self.book.withdraw(student)
        records.forget_record(self._course, self._lab, student)
        self._note(student, before, None, earlier, None)

    def sync(self, live_scores: Mapping[str, float]) -> Snapshot:
        """Follow the roster, deadlines and manual marks. `live_scores` has everybody whose record is current."""
        if self._is_current and not self._written:
            return self._last
        if not self._is_current:
            for student in sorted({*live_scores, *self.book.submitters()} - self._written.keys()):
                self._follow(student, live_scores.get(student))
        entries = {**(self._last.entries if self._is_current else {}), **self._written}
        snapshot = Snapshot(
            roster=self.book.roster(),
            digest=self._digest() if self.book.is_in_course else "",
            entries={student: entry for student, entry in entries.items() if entry},
        )
        files.write(self._cache, snapshot.model_dump_json())
        return snapshot

    def _follow(self, student: str, live_score: float | None) -> None:
        record, before = records.load_record(self._course, self._lab, student), self._entry(student)
        if record and live_score is not None:
            if not self._course.autograded(student, self._lab).is_dir():
                self.book.show(record)
            after = self.book.enter(record, record, live_score)
        else:
            # Its scores wait for a regrade, or are stock nbgrader's. Its penalty must be true all the same.
            is_marked_late = bool(record and record.marked_late)
            after = self.book.penalise(student, is_marked_late, before.live if before else 0)
        self._note(student, before, after, record, record)

    def _entry(self, student: str) -> Entry | None:
        last = self._last.entries.get(student)  # the gradebook has no cell for live points
        return self.book.entry(student, last.live if last else 0)

    def _note(
        self, student: str, before: Entry | None, after: Entry | None, old: Record | None, new: Record | None
    ) -> None:
        self._written[student] = after
        if change := change_between(student, before, after, old, new):
            self.changes.append(change)

    def _digest(self) -> str:
        course, lab = self._course, self._lab
        paths = [course.root / name for name in ("gradebook.db", deadlines.FILE, students.FILE)]
        paths += [*course.own_modules(), *course.results(lab).glob("live/*.json")]
        shown = (path.parent.name for path in sorted(course.root.glob(f"autograded/*/{lab}")))
        return digest(paths, kit_digest(), *shown)
