"""The coordinator: grade what changed, and be the gradebook's one writer.

A record is saved last, after the gradebook has its scores. So a run that is killed at any moment leaves a
student either wholly graded or still to be graded.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from grader.batch import workers
from grader.batch.choice import Chooser
from grader.batch.cluster import cluster_pool
from grader.batch.hand_ins import HandIn, find_hand_in
from grader.batch.live_results import LiveResults
from grader.batch.worker import Job, Setup
from grader.course.exams import exam_of, kit_digest, lab_digest
from grader.course.folder import Course, digest, typed
from grader.course.refresh import is_edited, points_in, refresh
from grader.course.students import load_students
from grader.gradebook import records
from grader.gradebook.records import Record
from grader.sandbox.launcher import Isolation
from grader.schema.marks import Marks
from grader.schema.summary import ClassSummary, Lateness, StudentSummary, standing
from labkit import worlds
from labkit.base import files, i18n
from labkit.base.errors import LabError, suggest
from labkit.schema.catalog import CHECK_SUFFIX

if TYPE_CHECKING:
    from grader.gradebook.book import Book

_WEAKEST_FIRST = ("process", "user", "namespaces")


@dataclass(frozen=True)
class Options:
    student: str | None = None
    jobs: int = field(default_factory=workers.cores)
    force: bool = False
    reveal: bool = False
    isolation: Isolation = "required"
    scheduler: str | None = None  # a Dask scheduler's address, to grade on its workers

    def includes(self, student: str) -> bool:
        return self.student is None or files.nfc(student) == files.nfc(self.student)


@dataclass(frozen=True)
class Watcher:
    started: Callable[[int], None] = lambda count: None
    warned: Callable[[str], None] = lambda warning: None
    graded: Callable[[Record], None] = lambda record: None


class _Settled(BaseModel):
    """What the gradebook said when it was last in step with the records. Spares a rerun importing nbgrader."""

    gradebook: str
    roster: list[str]
    late: dict[str, Lateness]


def grade_class(course: Course, lab: str, options: Options, watcher: Watcher = Watcher()) -> ClassSummary:
    with course.locked(), ExitStack() as stack:
        refresh(course, lab)
        if not course.manifest(lab).exercises:
            raise LabError(f"{lab} has no exercises, so there is nothing to grade.")
        return _Run(course, lab, options, watcher, stack).run(grading=True)


def current_summary(course: Course, lab: str) -> ClassSummary:
    """The class as last graded, with the gradebook's latest roster and penalties. Grades nothing."""
    with course.locked(), ExitStack() as stack:
        return _Run(course, course.require(lab), Options(), Watcher(), stack).run(grading=False)


class _Run:
    def __init__(
        self, course: Course, lab: str, options: Options, watcher: Watcher, stack: ExitStack
    ) -> None:
        self.course, self.lab, self.options, self.watcher = course, lab, options, watcher
        self._stack = stack
        self._manifest = course.manifest(lab)
        self._chooser = Chooser.of(course, lab)
        self._lab_digest = lab_digest(course, lab)
        self._exam_digest = f"{self._lab_digest}:{kit_digest()}"
        self._live = LiveResults(course, lab)
        self._rows: dict[str, StudentSummary] = {}
        self._late: dict[str, Lateness | None] = {}

    @cached_property
    def _book(self) -> "Book":
        from grader.gradebook.book import Book, open_gradebook

        return Book(self._stack.enter_context(open_gradebook(self.course)), self.course, self.lab)

    def run(self, grading: bool) -> ClassSummary:
        settled = self._settled()
        students = sorted({*self.course.submitters(), *records.recorded_students(self.course, self.lab)})
        chosen = self._chosen(students, settled) if grading else set()
        stale, ungraded = [], []
        for student in students:
            hand_in = self._find(student)
            record = records.load_record(self.course, self.lab, student)
            is_same = record is not None and record.hand_in == hand_in.digest
            if hand_in.status == "missing":
                self._missing(student, had_record=record is not None)
            elif student in chosen and not (record and is_same and self._holds(record)):
                stale.append(student)
            elif record and is_same and self._is_for_this_lab(record):
                self._list(hand_in, record.marks)
            elif record and is_same and not grading:
                raise LabError(
                    f"{self.lab} has changed since it was graded, so its scores may no longer be true. "
                    f"Run `grader grade {typed(self.course.given)} {self.lab}` first."
                )
            else:
                ungraded.append(student)
        if stale:
            self._grade(stale)
        settled = self._settle(settled)
        # macOS may have saved a student's folder with its Hangul decomposed.
        present = {files.nfc(student) for student in (*self._rows, *ungraded)}
        for student in settled.roster:
            if files.nfc(student) not in present:
                self._missing(student, had_record=False)
        excused = self._not_expected()
        rows = [
            row.model_copy(update={"late": settled.late.get(name)})
            for name, row in sorted(self._rows.items())
            if row.status != "missing" or name not in excused
        ]
        used = {row.isolation for row in rows}
        isolation = next((name for name in _WEAKEST_FIRST if name in used), "none")
        return ClassSummary(lab=self.lab, isolation=isolation, students=rows, ungraded=ungraded)

    def _not_expected(self) -> set[str]:
        """Teams, and the members for whom one handed in."""
        teams = load_students(self.course).teams
        members = (member for team in teams.get(self.lab, {}).values() for member in team)
        return {*members, *(team for of_lab in teams.values() for team in of_lab)}

    def _is_for_this_lab(self, record: Record) -> bool:
        """An update of the kit alone leaves a score standing, until the next grading."""
        if record.lab_digest:
            return record.lab_digest == self._lab_digest
        points = self._points
        return points is not None and all(
            points.get(one.id + CHECK_SUFFIX) == one.points for one in record.marks.exercises
        )

    @cached_property
    def _points(self) -> dict[str, float] | None:
        return None if is_edited(self.course, self.lab) else points_in(self.course.source(self.lab))

    def _chosen(self, students: list[str], settled: _Settled | None) -> set[str]:
        wanted, found = self.options.student, set(filter(self.options.includes, students))
        if (
            wanted is not None
            and not found
            and wanted not in (settled.roster if settled else self._book.roster())
        ):
            fix = (
                suggest(wanted, students)
                if len(students) <= 20
                else "Use the name of a folder in submitted/."
            )
            raise LabError(f'There is no student "{wanted}" in {self.course.root}. {fix}')
        return found

    def _find(self, student: str) -> HandIn:
        with i18n.language(self.course.lang):
            return find_hand_in(self.course.submitted(student, self.lab), student, self._chooser)

    def _holds(self, record: Record) -> bool:
        options = self.options
        is_too_open = options.isolation == "required" and record.marks.isolation not in (None, "namespaces")
        is_redone = options.force or options.reveal or is_too_open or record.marks.was_held_up
        return record.exam == self._exam_digest and not is_redone

    def _missing(self, student: str, had_record: bool) -> None:
        if had_record:
            self._book.withdraw(student)
            records.forget_record(self.course, self.lab, student)
        self._rows[student] = standing(
            student, Marks(status="missing", lang=self.course.lang), self._manifest
        )

    def _grade(self, students: list[str]) -> None:
        warnings = set()
        with self._pool(len(students)) as pool:
            exam = exam_of(self.course, self.lab).model_dump_json(by_alias=True, exclude_unset=True)
            self.watcher.started(len(students))
            for hand_in, graded in workers.share_out(pool, self._jobs(students, exam), lambda: self._book):
                if graded.warning and graded.warning not in warnings:
                    warnings.add(graded.warning)
                    self.watcher.warned(graded.warning)
                self._keep(hand_in, graded.marks)

    def _pool(self, notebooks: int) -> AbstractContextManager[workers.Pool]:
        preload = worlds.every()[self._manifest.world].preload
        setup = Setup(self.options.isolation, (str(self.course.root),), preload)
        if self.options.scheduler is not None:
            return cluster_pool(setup, self.options.scheduler)
        return workers.local_pool(setup, min(self.options.jobs, notebooks))

    def _jobs(self, students: list[str], exam: str) -> Iterator[tuple[HandIn, Job]]:
        for student in students:
            hand_in = self._find(student)
            if hand_in.status == "graded":
                yield hand_in, Job(exam, hand_in.content, hand_in.name, self.options.reveal)
            else:
                self._keep(hand_in, Marks(status=hand_in.status, lang=self.course.lang))

    def _keep(self, hand_in: HandIn, marks: Marks) -> None:
        marks.notes[:0] = hand_in.notes
        record = Record(
            student=hand_in.student,
            hand_in=hand_in.digest,
            exam=self._exam_digest,
            file=hand_in.name,
            timestamp=hand_in.timestamp,
            marked_late=hand_in.marked_late,
            marks=marks,
        )
        before = records.load_record(self.course, self.lab, record.student)
        self._list(hand_in, marks)
        self._late[record.student] = self._enter(record, before)
        self._book.show(record)
        records.save_record(self.course, self.lab, record)
        self.watcher.graded(record)

    def _list(self, hand_in: HandIn, marks: Marks) -> None:
        live = self._live.standing(hand_in.content)
        self._rows[hand_in.student] = standing(hand_in.student, marks, self._manifest, live)

    def _enter(self, record: Record, before: Record | None) -> Lateness | None:
        live = self._rows[record.student].live
        return self._book.enter(record, before, (live and live.score) or 0)

    def _gradebook_digest(self) -> str | None:
        database = self.course.root / "gradebook.db"
        folders = (path.parent.name for path in sorted(self.course.root.glob(f"autograded/*/{self.lab}")))
        paths = [database, *self.course.own_modules(), *self._live.folder.glob("*.json")]
        return digest(paths, kit_digest(), *folders) if database.is_file() else None

    def _settled(self) -> _Settled | None:
        try:
            settled = _Settled.model_validate_json(self.course.stamp(f"{self.lab}.settled").read_bytes())
        except (OSError, ValidationError):
            return None
        return settled if settled.gradebook == self._gradebook_digest() else None

    def _settle(self, before: _Settled | None) -> _Settled:
        """Follow what others changed in the gradebook: the roster, due dates, extensions and manual marks."""
        if before and "_book" not in vars(self):
            return before
        late: dict[str, Lateness | None] = dict(before.late if before else {})
        for student in [] if before else self._rows.keys() - self._late.keys():
            if record := records.load_record(self.course, self.lab, student):
                if not self.course.autograded(student, self.lab).is_dir():
                    self._book.show(record)
                late[student] = self._enter(record, record)
        graded = {name for name, row in self._rows.items() if row.status == "graded"}
        known = {name: one for name, one in (late | self._late).items() if one and name in graded}
        settled = _Settled(roster=self._book.roster(), gradebook=self._gradebook_digest() or "", late=known)
        files.write(self.course.stamp(f"{self.lab}.settled"), settled.model_dump_json())
        return settled
