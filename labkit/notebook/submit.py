"""Run the saved notebook as the grader will, say what it scores, and write the file to hand in."""

import os
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path

from pydantic import BaseModel

from labkit import editions, files
from labkit.cases.checks import published
from labkit.cases.load import load_suite
from labkit.cases.report import Report, Shown
from labkit.editions import say
from labkit.errors import LabError, error
from labkit.material import Exercise, Outline
from labkit.models.settings import read_settings
from labkit.notebook.history import cells_run, exercise_of
from labkit.notebook.opened import Opened, open_notebook
from labkit.notebook.read import MAX_NOTEBOOK
from labkit.notebook.sitting import Sitting
from labkit.notebook.spawn import Spawned
from labkit.notebook.typed_keys import key_notices, without_keys
from labkit.server.kit import Kit

HAND_IN = "hand-in"


class Standing(BaseModel):
    exercise: Exercise
    report: Report
    score: float | None  # None: only the grader can tell

    @property
    def ok(self) -> bool:
        return self.score in (None, self.exercise.points)


class Submission(Shown):
    lab: str
    saved_at: str
    hand_in: str
    standings: list[Standing]
    warnings: list[str]
    has_written: bool

    @property
    def ok(self) -> bool:
        return all(row.ok for row in self.standings)

    @property
    def score(self) -> float:
        return sum(row.score or 0 for row in self.standings)

    @property
    def max_score(self) -> float:
        return sum(row.exercise.points for row in self.standings if row.score is not None)


def submit(path: Path) -> Submission:
    with suppress(LabError):
        read_settings()  # so that the student's own key is known, whatever its shape
    content = without_keys(files.read_bytes(path, MAX_NOTEBOOK)).content
    opened = open_notebook(path)
    editions.speak(opened.lang)
    if (outline := opened.outline) is None:
        raise error("notebook.not_a_lab", where=path)
    with Kit(opened.lang, world=outline.world) as kit, Sitting(kit, Spawned) as sitting:
        found = {
            name: _standing(outline.exercise(name), outline, opened, sitting)
            for name in sitting.follow(opened.plan)
        }
    standings = [found[exercise.id] for exercise in outline.exercises]
    blanks = _written_blanks(opened)
    warnings = [
        *key_notices(content),
        *_stale(opened, standings),
        *(failed.text() for failed in sitting.crashes),
        *(notice for row in standings for notice in row.report.notices),
        *_unwritten(opened, blanks),
    ]
    folder = path.parent if path.absolute().parent.name == HAND_IN else path.parent / HAND_IN
    hand_in = folder / f"{outline.lab}.ipynb"
    saved_at = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
    files.write(hand_in, content)
    return Submission(
        lang=opened.lang,
        lab=outline.lab,
        saved_at=saved_at,
        hand_in=str(hand_in),
        standings=standings,
        warnings=warnings,
        has_written=bool(blanks),
    )


def _standing(exercise: Exercise, outline: Outline, opened: Opened, sitting: Sitting) -> Standing:
    if exercise.own_cases is None:
        report = sitting.check(
            load_suite(opened.material.suite(outline.lab, exercise.id, opened.lang)), exercise.id
        )
        return Standing(
            exercise=exercise, report=report, score=exercise.points * (report.passed / report.total)
        )
    vetted = sitting.own_cases(
        exercise.own_cases, outline.world, published(opened.material, outline, opened.lang)
    )
    report = sitting.check(vetted.suite, exercise.id)
    report.notices += vetted.notes
    return Standing(exercise=exercise, report=report, score=0 if vetted.refused or not report.total else None)


def _stale(opened: Opened, standings: list[Standing]) -> list[str]:
    """Exercises whose saved output shows more passes than a fresh run gives.

    Own cases are left out: they are meant to fail until a later exercise mends the code.
    """
    shown = {str(result.get("exercise")): result for cell in opened.notebook.cells for result in cell.results}
    return [
        say(
            "notebook.stale",
            exercise=row.exercise.id,
            before=before,
            now=row.report.passed,
            total=row.report.total,
            cause=_cause(row.report),
        )
        for row in standings
        if row.exercise.own_cases is None
        and isinstance(before := shown.get(row.exercise.id, {}).get("passed"), int)
        and before > row.report.passed
    ]


def _cause(report: Report) -> str:
    failure = next(report.failures(), None)
    if failure is None:
        return "-"
    return failure.crash.error if failure.crash else failure.problems[0]


def _written_blanks(opened: Opened) -> dict[str, str]:
    """The text that each written answer is handed out with."""
    return {
        cell.grade_id: cell.source.strip()
        for cell in opened.pristine
        if cell.kind == "markdown" and cell.grade_id
    }


def _unwritten(opened: Opened, blanks: dict[str, str]) -> list[str]:
    return [
        say("notebook.unwritten", name=cell.grade_id)
        for cell in opened.notebook.cells
        if cell.grade_id in blanks and cell.source.strip() in ("", blanks[cell.grade_id])
    ]


def submit_from_kernel(lab: str, notebook: str | PathLike[str] | None) -> Submission:
    """Submit the notebook that this kernel belongs to, and warn of answers that were run but not saved."""
    own = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    is_known = own.suffix == ".ipynb" and own.is_file()
    path = Path(notebook or (own if is_known else f"{lab}.ipynb"))
    if not path.is_file():
        raise error("notebook.which_file", path=path)
    submission = submit(path)
    latest = {exercise_of(source): source for source in cells_run()}
    for exercise, cells in open_notebook(path).plan.answers.items():
        if exercise in latest and latest[exercise] not in [cell.source.strip() for cell in cells]:
            submission.warnings.insert(0, say("notebook.unsaved", exercise=exercise))
    return submission
