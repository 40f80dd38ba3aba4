"""What a check cell's hidden tests call, so that stock `nbgrader autograde` gives the scores that we do.

It runs in the student's own kernel, so it is for honest notebooks only.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path

from IPython.display import display

from grader.authoring.answers import Answers
from grader.authoring.exam import edition_exam, subjects_for
from grader.authoring.templates import PUBLIC_SEED
from grader.course.folder import Course
from grader.grading.scorers import scorer_for
from labkit.base.errors import LabError
from labkit.display import labels
from labkit.programs import session
from labkit.programs.program_run import ProgramRun
from labkit.runner.checks import check
from labkit.runner.targets import KitTarget
from labkit.schema import catalog

__all__ = ["score"]


@contextmanager
def _quiet() -> Iterator[None]:
    # A logging handler keeps the stream that it was made with, so redirecting stderr is not enough.
    logging.disable(logging.CRITICAL)
    try:
        with redirect_stderr(StringIO()):
            yield
    finally:
        logging.disable(logging.NOTSET)


def score(lab: str, exercise: str) -> float:
    """The exercise's points times its pass ratio. To nbgrader, any stderr means zero."""
    target = session.current_target()
    if not isinstance(target, KitTarget):
        raise LabError("The notebook's first cell has not run, so there is nothing to score.")
    root = catalog.course_around(Path.cwd())
    course = Course.open(root) if root else None
    answers, seed = (course.answers, course.settings.seed) if course else (Answers.shipped(), PUBLIC_SEED)
    found = catalog.find(lab, target.lang, Path.cwd())
    manifest = found.manifest(lab, target.lang)
    wanted = manifest.exercise(exercise)
    with _quiet():
        if not session.under_nbgrader():  # an instructor is running the source notebook
            display(check(found, manifest, wanted, target))
        edition = edition_exam(answers, lab, target.lang, seed, found, [wanted])
        scorer, run = scorer_for(wanted, edition, subjects_for(answers, lab, [wanted])), ProgramRun(target)
        hidden = scorer.hidden(run)
        verdicts = [(case.name, case.passed) for case in hidden.cases or scorer.visible(run, hidden).cases]
    passed = sum(verdict for _, verdict in verdicts)
    if session.under_nbgrader():
        print(
            *(f"{labels.mark(verdict)} {name}" for name, verdict in verdicts),
            labels.verdict(passed, len(verdicts), target.lang),
            sep="\n",
        )
    return float(wanted.points * (passed / len(verdicts)))
