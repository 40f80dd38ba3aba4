"""Grade one hand-in: read it, run it on the hidden twins, run it again for feedback, and mark it."""

from collections.abc import Callable
from typing import Self

from grader.grading.causes import cause_of
from grader.grading.program import Program, Unreadable, read_program
from grader.grading.scorers import Scored, scorer_for
from grader.sandbox.launcher import Launcher
from grader.schema.exam import Exam
from grader.schema.marks import Cause, ExerciseMark, Marks
from labkit.base import i18n
from labkit.programs.program_run import Overloaded, ProgramRun
from labkit.schema.catalog import Exercise
from labkit.schema.results import Result
from labkit.schema.scorecard import timing_of
from labkit.server.environment import Environment
from labkit.server.server import Server

MAX_CRASH_NOTES = 10


class Grader:
    """A server of its own, and a way to start children. Grades one hand-in at a time, offline."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._server = Server()

    def grade(self, content: bytes, exam: Exam, name: str = "notebook", *, reveal: bool = False) -> Marks:
        """`content` is a notebook, or a zip."""
        try:
            return grade(read_program(content, name, exam, self._launcher), exam, self._server, reveal=reveal)
        except Unreadable as problem:
            return Marks(status="unreadable", lang=exam.lang, notes=problem.notes)
        except Overloaded as problem:
            return Marks(status="unreadable", lang=exam.lang, notes=[str(problem)], was_held_up=True)

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def grade(program: Program, exam: Exam, server: Server, *, reveal: bool = False) -> Marks:
    """With `reveal`, the marks hold every twin's request and response: for the instructor alone."""
    exercises, edition = exam.manifest.exercises, exam.editions[program.lang]
    scorers = {exercise.id: scorer_for(exercise, edition, exam.subjects) for exercise in exercises}
    with i18n.language(program.lang), program.start(server, Environment(exam.states(program.lang))) as run:
        scored = hidden = _run(program, run, lambda name: scorers[name].hidden(run))

        timed: list[Result] = []

        def visible(name: str) -> Scored:
            if edition.timed and name == list(hidden)[-1]:  # before an exploration can replace a webhook
                timed.extend(run.measure(edition.timed))
            return scorers[name].visible(run, hidden[name][0])

        if edition.timed or run.crashes or not all(one.is_full for one, _ in hidden.values()):
            run.start_over()
            scored = _run(program, run, visible)

        return Marks(
            status="graded",
            lang=program.lang,
            isolation=program.isolation,
            exercises=[_mark(one, exam.manifest.answer, *scored[one.id], reveal) for one in exercises],
            notes=[*program.notes, *(failed.text() for failed in run.crashes[:MAX_CRASH_NOTES])],
            has_hung_cell=any(failed.hung for failed in run.crashes),
            work=program.work,
            timings=list(map(timing_of, timed)),
        )


def _run(
    program: Program, run: ProgramRun, step: Callable[[str], Scored]
) -> dict[str, tuple[Scored, Cause | None]]:
    """Go through the program once, and take `step` at each exercise."""
    found = {}
    for name in run.follow(program.plan):
        scored = step(name)
        # An exercise that was left untouched would have failed anyway.
        is_answered = program.plan.answer_to(name) in program.work.answers
        wants_cause = scored.webhooks and not scored.is_full and is_answered
        cause = (
            cause_of(name, program.plan, run.crashes, scored.webhooks, scored.visible)
            if wants_cause
            else None
        )
        found[name] = scored, cause
    return found


def _mark(
    exercise: Exercise, answer: str | None, scored: Scored, cause: Cause | None, reveal: bool
) -> ExerciseMark:
    return ExerciseMark(
        id=exercise.id,
        answer=answer,
        points=exercise.points,
        cases=scored.cases,
        counts_faults=exercise.own_cases is not None,
        notes=scored.notes,
        cause=cause,
        visible=scored.visible,
        twins=scored.twins if reveal else [],
    )
