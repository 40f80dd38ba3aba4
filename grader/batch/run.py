"""Grade a class: find the hand-ins, select those that changed, grade them, and store the results."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial

from grader.batch import by_url, workers
from grader.batch.cluster import cluster_pool
from grader.batch.find import Finder, Found
from grader.batch.hand_ins import HandIn
from grader.batch.summary import summarise
from grader.batch.worker import Job, Setup
from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.course.refresh import refresh
from grader.gradebook.records import Record
from grader.gradebook.store import Store, open_store
from grader.grading.running import Introduce
from grader.sandbox.launcher import Isolation
from grader.schema.marks import Marks
from grader.schema.summary import ClassSummary
from labkit.base import files
from labkit.base.errors import LabError, suggest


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


@contextmanager
def _opened(course: Course, lab: str) -> Iterator[tuple[Finder, Store]]:
    with course.locked():
        refresh(course, lab)
        finder = Finder(course, lab)
        if not finder.manifest.exercises:
            raise LabError(f"{lab} has no exercises, so there is nothing to grade.")
        with open_store(course, lab) as store:
            yield finder, store


def grade_class(course: Course, lab: str, options: Options, watcher: Watcher = Watcher()) -> ClassSummary:
    with _opened(course, lab) as (finder, store):
        found = finder.everybody()
        _require_student(course, found, options, store)
        selected = [student for student, one in found.items() if _needs_grading(one, options, finder)]
        kept = [
            one
            for one in found.values()
            if one.url and options.includes(one.student) and one.student not in selected
        ]
        found |= _follow_hand_ins(finder, kept, store, watcher)
        with closing(_grade(finder, selected, options, watcher, lambda: store.book)) as results:
            for hand_in, marks in results:
                noted = marks.model_copy(update={"notes": [*hand_in.notes, *marks.notes]})
                record = hand_in.record(noted, finder.exam_digest)
                found[record.student] = finder.graded(hand_in, record.marks)
                store.save(record, found[record.student].live_score)
                watcher.graded(record)
        return summarise(finder, found, store)


def grade_program(
    course: Course, lab: str, options: Options, url: str, port: int, introduce: Introduce, watcher: Watcher
) -> ClassSummary:
    """Grade the program at `url` as `options.student`'s. The others' results stay as they are."""
    with _opened(course, lab) as (finder, store):
        found = finder.everybody()
        student = _known_or_new(options, [*found, *store.roster()], watcher)
        record = by_url.grade_url(finder, student, url, port, introduce, options.reveal)
        found[student] = finder.served(finder.hand_in(student), record)
        store.save(record, 0)
        watcher.graded(record)
        return summarise(finder, found, store)


def _follow_hand_ins(finder: Finder, served: list[Found], store: Store, watcher: Watcher) -> dict[str, Found]:
    """For those who were graded as a running program."""
    exam, followed = cache(partial(exam_of, finder.course, finder.lab)), {}
    for one in served:
        if one.state == "lab_edited":
            watcher.warned(by_url.outdated_notice(finder, one))
        elif one.state == "new":
            store.save(record := by_url.with_new_hand_in(finder, one.student, exam()), 0)
            followed[one.student] = finder.served(finder.hand_in(one.student), record)
    return followed


def _known_or_new(options: Options, known: list[str], watcher: Watcher) -> str:
    """Nothing need have been handed in, so an id may be new to the course."""
    wanted = files.nfc(options.student or "")
    if student := next(filter(options.includes, known), None):
        return student
    if same := next((one for one in known if files.nfc(one).casefold() == wanted.casefold()), None):
        raise LabError(f'There is no student "{wanted}". Did you mean "{same}"?')
    if known:
        watcher.warned(
            f'"{wanted}" is not on the roster, and will be added. Ctrl-C stops this with nothing stored.'
        )
    return wanted


def _require_student(course: Course, found: Mapping[str, Found], options: Options, store: Store) -> None:
    wanted = options.student
    if wanted is not None and not any(map(options.includes, found)) and wanted not in store.roster():
        fix = suggest(wanted, list(found)) if len(found) <= 20 else "Use the name of a folder in submitted/."
        raise LabError(f'There is no student "{wanted}" in {course.root}. {fix}')


def _needs_grading(found: Found, options: Options, finder: Finder) -> bool:
    if found.url:
        # Only when asked for by name, and never so that a true score gives way to none.
        is_asked = options.force and options.student is not None and options.includes(found.student)
        return is_asked and (found.state == "lab_edited" or finder.hand_in(found.student).status == "graded")
    if found.state in ("missing", "withdrawn") or not options.includes(found.student):
        return False
    isolation = found.row.isolation if found.row else None
    was_too_open = options.isolation == "required" and isolation not in (None, "namespaces")
    return found.state != "current" or options.force or options.reveal or was_too_open


def _grade(
    finder: Finder, students: list[str], options: Options, watcher: Watcher, meanwhile: Callable[[], object]
) -> Generator[tuple[HandIn, Marks], None, None]:
    """Marks as they come. A hand-in is read only when a worker is about to be free."""
    if not students:
        return
    without_notebook: list[HandIn] = []
    warnings = set()

    def jobs(exam: str) -> Iterator[tuple[HandIn, Job]]:
        for hand_in in map(finder.hand_in, students):
            if hand_in.status == "graded":
                yield hand_in, Job(exam, hand_in.content, hand_in.name, options.reveal)
            else:
                without_notebook.append(hand_in)

    with _pool(finder, options, len(students)) as pool:
        exam = exam_of(finder.course, finder.lab).model_dump_json(by_alias=True, exclude_unset=True)
        watcher.started(len(students))
        for hand_in, graded in workers.share_out(pool, jobs(exam), meanwhile):
            if graded.warning and graded.warning not in warnings:
                warnings.add(graded.warning)
                watcher.warned(graded.warning)
            yield hand_in, graded.marks
    for hand_in in without_notebook:
        yield hand_in, Marks(status=hand_in.status, lang=finder.course.lang)


def _pool(finder: Finder, options: Options, notebooks: int) -> AbstractContextManager[workers.Pool]:
    preload = finder.course.answers.registry.get(finder.manifest.world).definition.preload
    setup = Setup(options.isolation, (str(finder.course.root),), tuple(preload))
    if options.scheduler is not None:
        return cluster_pool(setup, options.scheduler)
    return workers.local_pool(setup, min(options.jobs, notebooks))
