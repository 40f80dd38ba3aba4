"""Prove a lab sound, by grading notebooks whose scores are known beforehand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import distributions

from grader.authoring.points import misstated_points
from grader.authoring.source import grade_id, in_edition
from grader.authoring.templates import instantiate
from grader.authoring.trials import Fault, Trials
from grader.grading.grade import Grader
from grader.schema.exam import Exam
from grader.schema.marks import ExerciseMark, Marks
from labkit.base.errors import suggest
from labkit.display.text import result_text
from labkit.schema.cases import Suite

MIN_SECRET_LINE = 25  # shorter lines, such as `return result`, give nothing away
_EMPTY_MARKERS = re.compile(r"BEGIN SOLUTION\s*(?:pass\s*)?#+ END SOLUTION")


@dataclass(frozen=True)
class Finding:
    claim: str
    flaws: list[str]  # none: the claim holds
    lacks: tuple[str, ...] = ()  # packages without which it could not be tried


class Proof:
    def __init__(self, trials: Trials, exam: Exam, grader: Grader) -> None:
        self._trials = trials
        self._exam = exam
        self._grader = grader
        self._exercises = [exercise.id for exercise in exam.manifest.exercises]

    def _grade(self, notebook: bytes) -> Marks:
        return self._grader.grade(notebook, self._exam, reveal=True)

    def findings(self) -> Iterator[Finding]:
        yield self.answers()
        yield self.untouched()
        yield from self.stages()
        yield self.release()
        yield Finding(
            "the prose states the points that the cells carry", misstated_points(self._trials.source)
        )
        yield self.templates()
        yield from self.solutions()
        yield from self.faults()

    def answers(self) -> Finding:
        marks = self._grade(self._trials.hand_in())
        untimed = [f'the timed case "{one.case}" fails' for one in marks.timings if not one.passed]
        return Finding("the answers score 100%", [*_short_of_full(marks), *untimed])

    def untouched(self) -> Finding:
        marks = self._grade(self._trials.hand_in(solved=()))
        flaws = [flaw for exercise in marks.exercises for flaw in _passes(exercise)]
        if flaws:
            flaws.append(
                "Move the solution between its markers, or make these cases ask for more than the stub does."
            )
        return Finding("an untouched notebook scores 0", [*flaws, *marks.notes])

    def stages(self) -> Iterator[Finding]:
        if (
            self._exam.manifest.answer
        ):  # one cell has no stages; a fault that is `alone` tells its aspects apart
            return
        for at, name in enumerate(self._exercises[1:], 1):
            marks = self._grade(self._trials.hand_in(solved=self._exercises[:at]))
            flaws = [*_short_of_full(marks, at), *_passes(marks.exercises[at])]
            yield Finding(
                f"solving what comes before {name} earns those exercises and nothing of {name}", flaws
            )

    def release(self) -> Finding:
        cells = self._trials.release.cells
        stubs = {grade_id(cell): cell.source for cell in cells}
        everything = "\n".join(cell.source for cell in cells)
        flaws = [
            f"the release has {word}" for word in ("BEGIN SOLUTION", "HIDDEN TESTS") if word in everything
        ]
        for name, answer in self._trials.solved.items():
            own = [line.strip() for line in answer.splitlines() if line.strip() not in stubs[name]]
            secret = [line for line in own if len(line) >= MIN_SECRET_LINE]
            if stubs[name] == answer or (secret and all(line in everything for line in secret)):
                flaws.append(f"the answer to {name} is in the release")
            elif _EMPTY_MARKERS.search(answer):
                flaws.append(f"the answer to {name} has no code between BEGIN SOLUTION and END SOLUTION")
        return Finding("the release holds no solution", flaws)

    def templates(self) -> Finding:
        folder = self._trials.answers.root / self._trials.lab / "cases"
        flaws = [
            f"{path} is not used: an exercise's cases are in ID.yaml, and its points on a cell ID-check"
            for path in sorted(folder.glob("[!.]*.y*ml"))
            if path.name.removesuffix(".yaml") not in self._exercises
        ]
        return Finding("every case template is scored", flaws)

    def solutions(self) -> Iterator[Finding]:
        for name, solution in self._trials.all_solutions.items():
            claim = f'the solution "{name}" scores 100%'
            if lacks := self._lacks(name):
                yield Finding(claim, [], lacks)
            else:
                yield Finding(claim, _short_of_full(self._grade(self._trials.hand_in(own=solution.answers))))
        for name, project in self._trials.projects().items():
            yield Finding(f'the project "{name}" scores 100%', _short_of_full(self._grade(project)))

    def _lacks(self, solution: str) -> tuple[str, ...]:
        needs = self._trials.all_solutions[solution].needs if solution else []
        return tuple(name for name in needs if not list(distributions(name=name)))

    def faults(self, named: str = "") -> Iterator[Finding]:
        for fault in [*self._trials.faults(), *self._trials.faults_in_solutions()]:
            if named in fault.name:
                yield self.fault(fault)

    def fault(self, fault: Fault) -> Finding:
        says = in_edition(fault.says, self._trials.lang)
        outcome = "scores 0" if fault.zero else "loses marks"
        outcome += " there alone" if fault.alone else ""
        place = fault.exercise + (f' of the solution "{fault.solution}"' if fault.solution else "")
        claim = f'the fault "{fault.name}" in {place} {outcome}, with "{says}"'
        if lacks := self._lacks(fault.solution):
            return Finding(claim, [], lacks)
        case = None
        if fault.caught_by:
            template = self._trials.answers.template(self._trials.lab, fault.exercise)
            names = [case["name"] for case in instantiate(self._trials.answers, template, "en")["cases"]]
            if fault.caught_by not in names:
                return Finding(
                    claim, [f'there is no case "{fault.caught_by}". {suggest(fault.caught_by, names)}']
                )
            case = names.index(fault.caught_by)
        before = self._exercises[: self._exercises.index(fault.exercise)]
        notebook = self._trials.hand_in(
            solved=None if fault.alone else before, own=self._trials.planted(fault)
        )
        exam = _narrowed(self._exam, fault.exercise, None if fault.zero else case, fault.alone)
        marks = self._grader.grade(notebook, exam, reveal=True)
        exercise = marks.exercises[len(before)]
        if fault.zero and exercise.passed:
            return Finding(claim, _passes(exercise))
        others = [one for one in marks.exercises if fault.alone and one is not exercise]
        if lost := [f'{one.id}: "{c.name}" fails' for one in others for c in one.cases if not c.passed]:
            return Finding(claim, lost)
        said = "\n".join(
            [*exercise.notes, *(result_text(twin) for twin in exercise.twins if not twin.passed)]
        )
        in_english = "; ".join(problem for twin in exercise.twins for problem in twin.in_english)
        if exercise.passed < exercise.total and (says in said or says in in_english):
            return Finding(claim, [])
        return Finding(claim, [said or "not caught", *marks.notes])


def _narrowed(exam: Exam, exercise: str, case: int | None, keeps_others: bool) -> Exam:
    """The exam with one exercise's cases, or only one of them: a lab has dozens of faults to try."""
    edition = exam.editions[exam.lang]

    def only(suites: dict[str, Suite]) -> dict[str, Suite]:
        kept = {one.id: Suite(cases=[]) for one in exam.manifest.exercises} | (suites if keeps_others else {})
        if suite := suites.get(exercise):
            kept[exercise] = (
                suite if case is None else suite.model_copy(update={"cases": [suite.cases[case]]})
            )
        return kept

    exercises = [
        one if one.id == exercise else one.model_copy(update={"own_cases": None})
        for one in exam.manifest.exercises
    ]
    narrow = edition.model_copy(
        update={"visible": only(edition.visible), "twins": only(edition.twins), "timed": None}
    )
    manifest = exam.manifest.model_copy(update={"exercises": exercises})
    return exam.model_copy(update={"manifest": manifest, "editions": {exam.lang: narrow}})


def _short_of_full(marks: Marks, first: int | None = None) -> list[str]:
    flaws = list(marks.notes)
    for exercise in marks.exercises[:first]:
        if exercise.passed < exercise.total or not exercise.total:
            flaws += [f"{exercise.id}: {exercise.passed}/{exercise.total}", *exercise.notes]
            flaws += [result_text(twin) for twin in exercise.twins if not twin.passed]
    return flaws


def _passes(exercise: ExerciseMark) -> list[str]:
    return [f'{exercise.id}: "{case.name}" passes' for case in exercise.cases if case.passed]
