"""`grader grade --live`: run what is still to be run, within a budget, and keep each verdict as it comes."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cache

from grader.batch.choice import Chooser
from grader.batch.hand_ins import find_hand_in
from grader.batch.live_results import Choice, LiveResults, Run, Runs, case_key
from grader.batch.run import Options
from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.course.live import live_suites
from grader.gradebook import records
from grader.grading.live import GradingModel, run_live
from grader.grading.program import read_program
from grader.sandbox.launcher import Launcher, launcher_on, open_fork_servers
from grader.schema.exam import LiveSuite
from grader.schema.marks import Marks
from labkit.base import budget, i18n, keys
from labkit.base.errors import LabError
from labkit.display.json_lines import clip
from labkit.models.choose import choose_model
from labkit.models.live import LiveModel
from labkit.schema.results import Result

# One failure may be this hand-in's doing. So many in a row are the model's service's.
TROUBLES_IN_A_ROW = 3
MAX_PROBLEM = 300


@dataclass(frozen=True)
class Forecast:
    model: str
    address: str
    notebooks: int
    runs: int  # of cases
    most_calls: int


@dataclass
class Outcome:
    calls: int = 0
    tokens: int = 0
    is_over_budget: bool = False
    trouble: str | None = None


def instructors_model(options: Options, calls: int | None) -> LiveModel:
    """`calls` is the budget. Raises before anything is graded, if the run could not be made safely."""
    model = choose_model()
    if not isinstance(model, LiveModel):
        raise LabError(
            "--live needs a real model. Set LABKIT_MODEL, and its key, in the environment or in a .env file in "
            "the working folder, with no LABKIT_RECORD or LABKIT_REPLAY. `labkit doctor` checks them."
        )
    if options.isolation != "required" and keys.any_known():
        raise LabError(
            f"With --isolation {options.isolation}, a hand-in might read your key. Leave that option out, or "
            "use a model that needs no key and unset the keys."
        )
    if calls is not None:
        limit, usual = model.process_limit, budget.PER_PROCESS
        tokens = (
            limit.tokens
            if limit.tokens != usual.tokens
            else max(usual.tokens, calls * usual.tokens / usual.calls)
        )
        model.process_limit = replace(limit, calls=calls, tokens=tokens)
    return model


class LiveRun:
    def __init__(
        self, course: Course, lab: str, model: LiveModel, repeat: int | None, options: Options
    ) -> None:
        self._course, self._lab, self._options = course, lab, options
        self._live, self._model = model, GradingModel(model)
        self._results = LiveResults(course, lab)
        before = self._results.choice
        self._repeat = repeat or (before.repeat if before and before.model == model.name else 1)
        self._suites = cache(lambda lang: live_suites(course, lab, lang))
        self._exam = exam_of(course, lab)
        self._stop = threading.Event()
        self._troubles = 0
        self._outcome = Outcome()

    def run(self, announce: Callable[[Forecast], None], advance: Callable[[], None]) -> Outcome:
        with self._course.locked(), i18n.language(self._course.lang):
            self._results.suites  # noqa: B018  (a mistake in them must leave the earlier choice in place)
            self._results.choose(Choice(model=self._model.name, repeat=self._repeat))
            waiting = self._waiting()
            steps = sum(steps for _, _, steps in waiting.values())
            most = min(steps * self._live.limit.calls, self._live.process_limit.calls)
            runs = sum(runs for _, runs, _ in waiting.values())
            announce(Forecast(self._model.name, self._live.provider.address, len(waiting), runs, int(most)))
            before = replace(budget.spent)
            if waiting:
                self._share_out([student for student, _, _ in waiting.values()], advance)
        self._outcome.calls = budget.spent.calls - before.calls
        self._outcome.tokens = budget.spent.tokens - before.tokens
        self._outcome.is_over_budget = self._model.is_spent.is_set()
        return self._outcome

    def _hand_ins(self, students: list[str]) -> Iterator[tuple[str, bytes, Marks]]:
        chooser = Chooser.of(self._course, self._lab)
        for student in students:
            hand_in = find_hand_in(self._course.submitted(student, self._lab), student, chooser)
            record = records.load_record(self._course, self._lab, student)
            if (
                record
                and not record.url
                and record.hand_in == hand_in.digest
                and record.marks.status == "graded"
            ):
                yield student, hand_in.content, record.marks

    def _waiting(self) -> dict[object, tuple[str, int, int]]:
        """For each different notebook: a student who has it, and its runs and requests that are still to do."""
        students = records.recorded_students(self._course, self._lab)
        chosen = [one for one in students if self._options.includes(one)]
        waiting: dict[object, tuple[str, int, int]] = {}
        for student, content, marks in self._hand_ins(chosen):
            kept = Runs() if self._options.force else self._results.load(content)
            attempted = {mark.id for mark in marks.exercises if marks.attempts(mark)}
            requests = []
            for suite in self._suites(marks.lang):
                for at, case in enumerate(suite.suite.cases):
                    kept.names[key := case_key(suite, at)] = case.name
                    runs = kept.runs.setdefault(key, {})
                    for number in set(range(1, self._repeat + 1)) - runs.keys():
                        if suite.exercise in attempted:
                            requests.append(len(case.requests()))
                        else:
                            runs[number] = Run(
                                passed=False,
                                problem=i18n.text("feedback.untouched", marks.lang),
                                is_attempted=False,
                            )
            self._results.save(content, kept)
            if requests:
                waiting[self._results.path(content)] = student, len(requests), sum(requests)
        return waiting

    def _share_out(self, students: list[str], advance: Callable[[], None]) -> None:
        """Threads are enough: the time goes on waiting for the model."""
        size, hide = min(self._options.jobs, len(students)), [self._course.root]
        preload = self._exam.preload
        idle: queue.SimpleQueue[Launcher] = queue.SimpleQueue()

        def work(student: str) -> None:
            launcher = idle.get()
            try:
                for _, content, marks in [] if self._stop.is_set() else self._hand_ins([student]):
                    self._run_notebook(launcher, content, marks, advance)
            finally:
                idle.put(launcher)

        with ExitStack() as stack:
            for control in stack.enter_context(
                open_fork_servers(size, self._options.isolation, hide, preload)
            ):
                idle.put(stack.enter_context(closing(launcher_on(control, self._options.isolation, hide))))
            threads = stack.enter_context(ThreadPoolExecutor(size))
            stack.callback(self._stop.set)  # after Ctrl-C, the cases under way are finished and kept
            for future in [threads.submit(work, student) for student in students]:
                future.result()

    def _run_notebook(
        self, launcher: Launcher, content: bytes, marks: Marks, advance: Callable[[], None]
    ) -> None:
        exam = self._exam
        program = read_program(content, "", exam, launcher)
        kept, suites = self._results.load(content), self._suites(marks.lang)
        for number in range(1, self._repeat + 1):

            def wanted(suite: LiveSuite, at: int, number: int = number) -> bool:
                return not self._stop.is_set() and number not in kept.runs[case_key(suite, at)]

            if not any(wanted(one, at) for one in suites for at in range(len(one.suite.cases))):
                continue
            # A world and a child for each run, so that no run meets the sessions of the one before.
            with closing(run_live(exam.states(marks.lang), program, self._model, suites, wanted)) as results:
                for suite, at, result in results:
                    if self._has_verdict(result):
                        problem = result.crash.error if result.crash else next(iter(result.problems), "")
                        run = Run(passed=result.passed, problem=clip(problem, MAX_PROBLEM))
                        kept.runs[case_key(suite, at)][number] = run
                        self._results.save(content, kept)
                        advance()

    def _has_verdict(self, result: Result) -> bool:
        """A failure of the model's service, or the end of the budget, is never held against a student."""
        self._troubles = self._troubles + 1 if result.trouble else 0
        if self._model.is_spent.is_set() or self._troubles >= TROUBLES_IN_A_ROW:
            self._stop.set()
        if result.trouble and not self._model.is_spent.is_set():
            self._outcome.trouble = result.trouble
        return not result.trouble
