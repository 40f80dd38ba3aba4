"""`grader prove`."""

import secrets
import textwrap
from typing import Annotated

import typer

from labkit.cli.console import Edition, finish, show
from labkit.editions import LANGS
from labkit.views.labels import mark


def prove(
    lab: Annotated[str, typer.Argument(metavar="LAB")],
    lang: Annotated[Edition | None, typer.Option(help="One edition; by default both.")] = None,
    only: Annotated[str, typer.Option(metavar="TEXT", help="Only the faults whose name has this.")] = "",
) -> None:
    """Prove a lab sound: answers 100%, untouched 0, no solution in the release, each planted fault caught."""
    from grader.authoring.prove import Proof
    from grader.authoring.trials import Trials
    from grader.containment.launcher import open_launcher
    from grader.grading.exam import set_exam
    from grader.grading.grade import Grader
    from labkit.material import shipped

    sound = True
    with open_launcher() as launcher, Grader(launcher) as grader:
        for edition in [lang.lang] if lang else LANGS:
            trials = Trials.shipped(lab, edition)
            exam = set_exam(trials.answers, lab, edition, secrets.token_hex(16), {edition: shipped()})
            proof = Proof(trials, exam, grader)
            chosen = (proof.fault(fault) for fault in trials.faults() if only in fault.name)
            for finding in chosen if only else proof.findings():
                show(f"{mark(not finding.flaws)} {lab} {edition}: {finding.claim}")
                for flaw in finding.flaws:
                    show(textwrap.indent(flaw, "    "))
                    sound = False
    finish(sound)
