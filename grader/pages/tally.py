"""A class in figures. Each record is read, counted and let go, so a large class takes little memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median

from grader.batch.totals import Total, class_totals
from grader.course.folder import Course, typed
from grader.gradebook.records import load_record
from grader.lms.people import Person
from grader.pages.adjustments import adjustment_texts
from grader.pages.attention import Concern, concerns
from grader.pages.live import live_summary
from grader.schema.marks import ExerciseMark, Marks
from labkit.base import files
from labkit.base.errors import LabError
from labkit.display.json_lines import clip
from labkit.schema.scorecard import Design, design_of

MAX_PROBLEM = 200


@dataclass
class CaseTally:
    exercise: str
    number: int
    name: str
    is_fault: bool  # a planted fault, which the students' own cases had to catch
    passed: int = 0
    failed: int = 0  # of the students who attempted the exercise, and whose code ran
    hint: str | None = None
    problems: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)

    @property
    def attempts(self) -> int:
        return self.passed + self.failed

    @property
    def median_seconds(self) -> float | None:
        return median(self.seconds) if self.seconds else None


@dataclass
class ErrorTally:
    """The attempts at an exercise that one kind of error kept from running."""

    exercise: str
    kind: str
    problems: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.problems.total()


@dataclass
class ExerciseTally:
    ratios: list[float] = field(default_factory=list)
    unattempted: int = 0
    seconds: list[float] = field(default_factory=list)  # for all its cases, by each student who attempted it

    @property
    def attempts(self) -> int:
        return len(self.ratios) - self.unattempted


@dataclass
class Student:
    label: str
    total: Total
    adjustments: list[str]
    passes: dict[int, bool] = field(default_factory=dict)  # by the case's place in `Tally.cases`
    unattempted: set[str] = field(default_factory=set)
    design: Design | None = None  # None too if it failed a timed case

    @property
    def pass_ratio(self) -> float:
        return self.total.summary.passed / (self.total.summary.total or 1)


class Tally:
    """Only a graded hand-in is in the figures. Scores are the autograded ones, before any late penalty."""

    def __init__(self, course: Course, lab: str) -> None:
        totals, ungraded = class_totals(course, lab)
        if all(total.summary.status == "missing" for total in totals):
            raise LabError(
                f"Nothing of {lab} has been graded. Run `grader grade {typed(course.root)} {lab}` first."
            )
        self.lab, self.lang = lab, course.lang
        self.max_score = totals[0].summary.max_score
        self.ungraded = ungraded
        self.is_timed = course.manifest(lab).timed is not None
        self.live = live_summary(total.summary for total in totals)
        self.students: list[Student] = []
        self.cases: list[CaseTally] = []
        self.exercises: dict[str, ExerciseTally] = defaultdict(ExerciseTally)
        self.attention: dict[Concern, list[tuple[str, str]]] = {concern: [] for concern in Concern}
        self._errors: dict[tuple[str, str], ErrorTally] = {}
        self._places: dict[tuple[str, int, str], int] = {}
        names = _names(course)
        self.ungraded_labels = [_label(student, names) for student in ungraded]
        self.attention[Concern.UNGRADED] = [(label, "") for label in self.ungraded_labels]
        # The lowest score first, which is the order of every list of who needs attention.
        for total in sorted(totals, key=lambda total: total.summary.score or 0):
            record = load_record(course, lab, total.summary.id)
            marks = record.marks if record else Marks(status="missing", lang=course.lang)
            adjustments = adjustment_texts(total.summary, course.lang)
            self._add(Student(_label(total.summary.id, names), total, adjustments), marks)
        self.students.sort(key=lambda student: student.label)

    @property
    def graded(self) -> list[Student]:
        return [student for student in self.students if student.total.summary.score is not None]

    @property
    def scores(self) -> list[float]:
        return [score for one in self.students if (score := one.total.summary.score) is not None]

    @property
    def size(self) -> int:
        return len(self.students) + len(self.ungraded)

    def averages(self) -> dict[str, float]:
        scores = self.scores
        return {"median": median(scores), "mean": fmean(scores)} if scores else {}

    def designs(self) -> dict[Design | None, list[Student]]:
        """Who has each design, as its figures are shown. The quickest is first, and None last."""
        found: dict[Design | None, list[Student]] = defaultdict(list)
        for student in sorted(self.graded, key=lambda one: (one.design is None, one.design or ())):
            found[student.design].append(student)
        return dict(found)

    def failures(self) -> list[CaseTally]:
        """The cases that attempts failed on, the commonest first."""
        return sorted((case for case in self.cases if case.failed), key=lambda case: -case.failed)

    def errors(self) -> list[ErrorTally]:
        """The commonest first."""
        return sorted(self._errors.values(), key=lambda error: -error.count)

    def _add(self, student: Student, marks: Marks) -> None:
        self.students.append(student)
        student.design = design_of(marks.timings)
        for concern, detail in concerns(student.total, marks, self.lang):
            self.attention[concern].append((student.label, detail))
        for mark in marks.exercises:
            # An untouched exercise fails every case, which says nothing of what is hard in it.
            is_attempted = marks.attempts(mark)
            exercise = self.exercises[mark.id]
            exercise.ratios.append(mark.passed / mark.total)
            if not is_attempted:
                exercise.unattempted += 1
                student.unattempted.add(mark.id)
            elif cause := mark.cause:
                error = self._errors.setdefault((mark.id, cause.kind), ErrorTally(mark.id, cause.kind))
                error.problems[clip(cause.crash.error, MAX_PROBLEM)] += 1
            elif not mark.counts_faults:
                exercise.seconds.append(sum(case.seconds for case in mark.cases))
            self._add_cases(student, mark, is_attempted and not mark.cause)

    def _add_cases(self, student: Student, mark: ExerciseMark, has_run: bool) -> None:
        shown = {result.case: result for result in mark.visible}
        for number, verdict in enumerate(mark.cases, 1):
            place = self._places.setdefault((mark.id, number, verdict.name), len(self.cases))
            if place == len(self.cases):
                self.cases.append(CaseTally(mark.id, number, verdict.name, mark.counts_faults))
            case, student.passes[place] = self.cases[place], verdict.passed
            if not has_run:
                continue
            case.passed += verdict.passed
            case.failed += not verdict.passed
            if verdict.seconds:
                case.seconds.append(verdict.seconds)
            if result := shown.get(verdict.name):
                case.hint = result.hint
                if result.problems:
                    problem = result.crash.error if result.crash else result.problems[0]
                    case.problems[clip(problem, MAX_PROBLEM)] += 1


def _names(course: Course) -> dict[str, str]:
    from grader.gradebook.book import open_gradebook

    with open_gradebook(course) as gradebook:
        return {files.tidy(student.id): Person.of(student).name for student in gradebook.students}


def _label(student: str, names: dict[str, str]) -> str:
    student = files.tidy(student)
    name = files.tidy(names.get(student, ""))
    return student if name in ("", student) else f"{name} ({student})"
