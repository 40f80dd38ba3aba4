"""`grader prove` and `grader ladder`."""

import secrets
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from grader.authoring.answers import Answers
from grader.authoring.exam import set_exam
from grader.cli.left_out import warn_of_left_out
from grader.cli.options import LabName, Language, console
from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.course.refresh import read_source, refresh
from grader.schema.exam import Exam
from labkit.base.errors import LabError, suggest
from labkit.base.i18n import LANGS
from labkit.cli.console import Edition, finish, show
from labkit.display.labels import mark
from labkit.schema import catalog

if TYPE_CHECKING:
    from grader.authoring.trials import Trials


def prove(
    lab: LabName,
    folder: Annotated[
        Path | None,
        typer.Option("--course", metavar="COURSE", help="A course's own lab; by default the kit's."),
    ] = None,
    lang: Annotated[
        Edition | None, typer.Option(help="One edition of the kit's lab; by default both.")
    ] = None,
    only: Annotated[str, typer.Option(metavar="TEXT", help="Only the faults whose name has this.")] = "",
) -> None:
    """Prove a lab sound: answers 100%, untouched 0, no solution in the release, each planted fault caught."""
    from grader.grading.grade import Grader
    from grader.proof.prove import Proof
    from grader.sandbox.launcher import open_launcher

    editions = list(_of_course(Course.open(folder), lab) if folder else _of_kit(lab, lang))
    if not editions[0][1].manifest.exercises:
        raise LabError(f"{lab} has no exercises, so there is nothing to prove.")
    verdicts = []
    preload = editions[0][1].preload
    with open_launcher(preload=preload) as launcher, Grader(launcher) as grader:
        for trials, exam in editions:
            proof = Proof(trials, exam, grader)
            for finding in proof.faults(only) if only else proof.findings():
                if finding.lacks:
                    fix = f"pip install {' '.join(finding.lacks)}"
                    show(f"- {lab} {trials.lang}: not tried, whether {finding.claim}. It needs: {fix}")
                    continue
                show(f"{mark(not finding.flaws)} {lab} {trials.lang}: {finding.claim}")
                for flaw in finding.flaws:
                    show(textwrap.indent(flaw, "    "))
                verdicts.append(not finding.flaws)
    if not verdicts:
        raise LabError(
            f'No planted fault of {lab} has "{only}" in its name. Leave --only out to run them all.'
        )
    finish(all(verdicts))


def _of_course(course: Course, lab: str) -> Iterator[tuple["Trials", Exam]]:
    from grader.authoring.trials import Trials

    with course.locked():
        refresh(course, lab)
    warn_of_left_out(course, lab)
    yield Trials(course.answers, lab, course.lang, read_source(course, lab)), exam_of(course, lab)


def _of_kit(lab: str, lang: Edition | None) -> Iterator[tuple["Trials", Exam]]:
    from grader.authoring.trials import Trials

    answers = Answers.shipped()
    if lab not in answers.labs():
        raise LabError(
            f'The kit has no lab "{lab}". {suggest(lab, answers.labs())} For your own, add --course.'
        )
    for edition in [lang.lang] if lang else LANGS:
        exam = set_exam(answers, lab, edition, secrets.token_hex(16), {edition: catalog.shipped()})
        yield Trials.shipped(lab, edition), exam


def ladder(
    lang: Language = None,
    cases: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The seven suites; by default the kit's.")
    ] = None,
) -> None:
    """Run the answers at each stage of Labs 1-3, and print what is measured beside what is expected."""
    from grader.proof.ladder import run_stages

    rungs = list(run_stages(lang.lang if lang else "en", cases))
    table = Table("", "stage", "suite", "measured", "expected", box=box.SIMPLE_HEAD, pad_edge=False)
    for rung in rungs:
        run = rung.run
        suite = (
            run.suite
            + (f" to {run.webhook}" if run.webhook else "")
            + (f" ({run.off} off)" if run.off else "")
        )
        expected = (
            f"{run.passed}/{run.total}" if rung.exact else "all" if run.passed == run.total else "not all"
        )
        measured = f"{rung.report.passed}/{rung.report.total}"
        table.add_row(
            mark(rung.holds), f"{rung.stage.lab} until {rung.stage.until}", suite, measured, expected
        )
    console().print(table)
    for rung in (rung for rung in rungs if not rung.holds):
        show(f"{rung.stage.lab} until {rung.stage.until}, {rung.run.suite}:\n{rung.report}")
    show(f"{sum(rung.holds for rung in rungs)}/{len(rungs)} as expected, on the practice model (a stand-in)")
    finish(all(rung.holds for rung in rungs))
