"""The one function that grades: a notebook's bytes and an exam in, marks out. Every verdict is made here."""

from typing import Self

from grader.grading.causes import cause_of
from grader.grading.subjects import score_own_cases
from grader.grading.work import work_in
from grader.sandbox.launcher import Launcher
from grader.schema.exam import EditionExam, Exam
from grader.schema.marks import CaseMark, ExerciseMark, Marks
from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.programs.notebook_run import NotebookRun, Overloaded
from labkit.programs.plan import Plan, make_plan
from labkit.programs.typed_keys import key_notices, without_keys
from labkit.programs.written import misplaced, written_answers
from labkit.schema.catalog import Exercise
from labkit.schema.notebook import Notebook, read_notebook
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world.barrier import HOLD_SECONDS

MAX_CRASH_NOTES = 10
# For feedback alone, on a case whose twin has already waited the whole time for calls that never overlapped.
BRIEF_HOLD = 0.2


class Grader:
    """A gateway and agents of its own, and a way to start children. Grades one notebook at a time, offline."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._server = Server()

    def grade(self, content: bytes, exam: Exam, name: str = "notebook", *, reveal: bool = False) -> Marks:
        """With `reveal`, the marks hold every twin's request and response: for the instructor alone."""
        try:
            return self._grade(content, exam, name, reveal)
        except Overloaded as problem:
            return Marks(status="unreadable", lang=exam.lang, notes=[str(problem)], was_held_up=True)

    def _grade(self, content: bytes, exam: Exam, name: str, reveal: bool) -> Marks:
        # A hand-in may have come by a way that takes no key out, and marks quote its cells.
        content = without_keys(content).content
        with i18n.language(exam.lang):
            try:
                notebook = _recognised(read_notebook(content, name), exam, name)
            except LabError as problem:
                return Marks(status="unreadable", lang=exam.lang, notes=[str(problem), *key_notices(content)])
        lang = notebook.lang if notebook.lang and notebook.lang in exam.editions else exam.lang
        edition = exam.editions[lang]
        plan = make_plan(
            notebook.cells, [exercise.id for exercise in exam.manifest.exercises], edition.pristine
        )
        environment = Environment(exam.states(lang))
        with (
            i18n.language(lang),
            NotebookRun(
                self._server, environment, lambda: self._launcher.launch(self._server)
            ) as notebook_run,
        ):
            marks = _score(notebook_run, plan, exam, edition, reveal)
            notes = key_notices(content)
            notes += [i18n.text("repairs.edition", lang=lang)] if lang != exam.lang else []
            notes += [i18n.text(f"repairs.{kind}", value=value) for kind, value in notebook.quirks.items()]
            written = written_answers(notebook.cells, edition.pristine, plan)
            notes += [repair.text() for repair in (*plan.repairs, *misplaced(written))]
            if notebook_run.crashes or any(mark.passed < mark.total for mark in marks.values()):
                notes += _explain(notebook_run, plan, exam, edition, marks)
        exercises = [marks[exercise.id] for exercise in exam.manifest.exercises]
        work = work_in(notebook.cells, edition.pristine, plan, written)
        for mark in exercises:
            if mark.id not in work.answers:  # it would have failed anyway
                mark.cause = None
        return Marks(
            status="graded",
            lang=lang,
            isolation=self._launcher.isolation,
            exercises=exercises,
            notes=notes,
            has_hung_cell=any(failed.hung for failed in notebook_run.crashes),
            work=work,
        )

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _recognised(notebook: Notebook, exam: Exam, name: str) -> Notebook:
    lab = exam.manifest.lab
    if notebook.lab not in (None, lab):
        raise error("repairs.other_lab", where=name, found=str(notebook.lab)[:40], lab=lab)
    if (
        notebook.lab is None
        and not make_plan(notebook.cells, [one.id for one in exam.manifest.exercises]).answers
    ):
        raise error("repairs.no_lab", where=name, lab=lab)
    return notebook


def _score(
    notebook_run: NotebookRun, plan: Plan, exam: Exam, edition: EditionExam, reveal: bool
) -> dict[str, ExerciseMark]:
    """The pass that counts. Whatever the child says here may echo a twin, so only the verdicts are kept."""
    marks = {}
    for name in notebook_run.follow(plan):
        exercise = exam.manifest.exercise(name)
        if exercise.own_cases:
            marks[name] = ExerciseMark(
                id=name, points=exercise.points, cases=[CaseMark(name=name, passed=False)]
            )
            continue
        results = notebook_run.check(edition.twins[name], name).results
        cases = [
            CaseMark(name=case.name, passed=result.passed, seconds=round(result.seconds, 4))
            for case, result in zip(edition.visible[name].cases, results, strict=True)
        ]
        marks[name] = ExerciseMark(
            id=name, points=exercise.points, cases=cases, twins=results if reveal else []
        )
    return marks


def _explain(
    notebook_run: NotebookRun, plan: Plan, exam: Exam, edition: EditionExam, marks: dict[str, ExerciseMark]
) -> list[str]:
    """A second pass, in a child that never sees a twin: all that the student is told comes from here.

    The student's own cases are fetched in this pass too, because the notes about them quote them.
    """
    notebook_run.start_over()
    for name in notebook_run.follow(plan):
        exercise, mark = exam.manifest.exercise(name), marks[name]
        if exercise.own_cases:
            mark = marks[name] = _own_cases(notebook_run, exercise, exam, edition)
            webhooks = {exercise.own_cases.webhook}
        else:
            failed = {at for at, case in enumerate(mark.cases) if not case.passed}
            holds = {at: BRIEF_HOLD for at in failed if mark.cases[at].seconds >= HOLD_SECONDS}
            mark.visible = notebook_run.check(
                edition.visible[name], name, failed.__contains__, holds.get
            ).results
            webhooks = {result.webhook for result in mark.visible}
        if mark.passed < mark.total:
            mark.cause = cause_of(name, plan, notebook_run.crashes, webhooks, mark.visible)
    return [failed.text() for failed in notebook_run.crashes[:MAX_CRASH_NOTES]]


def _own_cases(
    notebook_run: NotebookRun, exercise: Exercise, exam: Exam, edition: EditionExam
) -> ExerciseMark:
    assert exercise.own_cases and exam.subjects
    vetted = notebook_run.own_cases(exercise.own_cases, edition.published)
    mark = score_own_cases(exercise, vetted, exam.subjects, notebook_run.target)
    return mark.model_copy(update={"counts_faults": True})
