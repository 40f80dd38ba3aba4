"""Run the answers at each stage of Labs 1-3, beside the original course's record."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.templates import suite_from
from grader.authoring.trials import Trials
from grader.sandbox.launcher import open_launcher
from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.base.validation import Strict, validate
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.plan import make_plan
from labkit.runner.load import load_suite
from labkit.runner.run import run_suite
from labkit.schema import catalog
from labkit.schema.cases import Suite
from labkit.schema.notebook import read_notebook
from labkit.schema.results import Report
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world.states import WorldStates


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
class StageResult:
    stage: Stage
    run: Run
    report: Report
    exact: bool  # the suite is the record's own; another need only be perfect at the same steps

    @property
    def holds(self) -> bool:
        if self.exact:
            return (self.report.passed, self.report.total) == (self.run.passed, self.run.total)
        return self.report.ok == (self.run.passed == self.run.total)


def run_stages(lang: Lang, cases: Path | None = None) -> Iterator[StageResult]:
    answers = Answers.shipped()
    path = answers.root / "ladder.yaml"
    stages = validate(RootModel[list[Stage]], read_yaml(path), str(path)).root

    def suite(name: str) -> Suite:
        if cases:
            return load_suite(cases / f"{name}.json")
        return suite_from(answers, answers.suite(name), lang, folders=[catalog.shipped().cases(lang)])

    suites = {
        name: suite(name) for name in dict.fromkeys(run.suite for stage in stages for run in stage.runs)
    }
    trials = {lab: Trials.shipped(lab, lang) for lab in {stage.lab for stage in stages}}
    with i18n.language(lang), open_launcher() as launcher, Server() as server:
        for stage in stages:
            lab = trials[stage.lab]
            cells, pristine = (read_notebook(lab.hand_in(solved), stage.lab).cells for solved in (None, ()))
            plan = make_plan(cells, [exercise.id for exercise in lab.manifest.exercises], pristine)
            environment = Environment(WorldStates(lang, lab.manifest.world))
            with NotebookRun(server, environment, lambda: launcher.launch(server)) as notebook_run:
                for cell in plan.cells(stage.until):
                    notebook_run.run(cell)
                for run in stage.runs:
                    faults = {run.off: "off"} if run.off else {}
                    report = run_suite(
                        suites[run.suite],
                        notebook_run.target,
                        name=run.suite,
                        webhook=run.webhook,
                        faults=faults,
                    )
                    yield StageResult(
                        stage, run, report, exact=cases is not None and report.total == run.total
                    )
