"""Run the answers at each stage of Labs 1-3, beside the original course's record."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.templates import suite_from
from grader.authoring.trials import Trials
from grader.containment.launcher import open_launcher
from labkit import editions, material
from labkit.cases.format import Suite
from labkit.cases.load import load_suite
from labkit.cases.report import Report
from labkit.cases.run import run_suite
from labkit.editions import Lang
from labkit.formats import Strict, validate
from labkit.notebook.plan import make_plan
from labkit.notebook.read import read_notebook
from labkit.notebook.sitting import Sitting
from labkit.server.kit import Kit


class Run(Strict):
    suite: str
    passed: int
    total: int
    webhook: str | None = None
    off: str | None = None


class Stage(Strict):
    lab: str
    until: str
    runs: list[Run]


@dataclass(frozen=True)
class Rung:
    stage: Stage
    run: Run
    report: Report
    exact: bool  # the suite is the record's own; another need only be perfect at the same steps

    @property
    def holds(self) -> bool:
        if self.exact:
            return (self.report.passed, self.report.total) == (self.run.passed, self.run.total)
        return self.report.ok == (self.run.passed == self.run.total)


def climb(lang: Lang, cases: Path | None = None) -> Iterator[Rung]:
    answers = Answers.shipped()
    path = answers.root / "ladder.yaml"
    stages = validate(RootModel[list[Stage]], read_yaml(path), str(path)).root

    def suite(name: str) -> Suite:
        if cases:
            return load_suite(cases / f"{name}.json")
        return suite_from(answers, answers.suite(name), lang, folders=[material.shipped().cases(lang)])

    suites = {
        name: suite(name) for name in dict.fromkeys(run.suite for stage in stages for run in stage.runs)
    }
    trials = {lab: Trials.shipped(lab, lang) for lab in {stage.lab for stage in stages}}
    with editions.speaking(lang), open_launcher() as launcher, Kit(lang) as kit:
        for stage in stages:
            lab = trials[stage.lab]
            cells, pristine = (read_notebook(lab.hand_in(solved), stage.lab).cells for solved in (None, ()))
            plan = make_plan(cells, [exercise.id for exercise in lab.outline.exercises], pristine)
            with Sitting(kit, lambda: launcher.launch(kit)) as sitting:
                for cell in plan.cells(stage.until):
                    sitting.run(cell)
                for run in stage.runs:
                    faults = {run.off: "off"} if run.off else {}
                    report = run_suite(
                        suites[run.suite], sitting.target, name=run.suite, webhook=run.webhook, faults=faults
                    )
                    yield Rung(stage, run, report, exact=cases is not None and report.total == run.total)
