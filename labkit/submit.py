"""Run the saved notebook as the grader will, say what it scores, and write the file to hand in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path

from labkit.base import files, i18n
from labkit.base.errors import LabError, error
from labkit.base.kernel import own_notebook
from labkit.base.settings import read_settings
from labkit.programs.history import cells_run, exercise_of
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.opened import Opened, open_notebook
from labkit.programs.saving import has_editor, save_notebook
from labkit.programs.spawn import Spawned
from labkit.programs.typed_keys import key_notices, without_keys
from labkit.programs.written import misplaced, questions, written_answers
from labkit.runner.checks import published
from labkit.runner.load import load_suite
from labkit.schema.catalog import Exercise, LabManifest
from labkit.schema.notebook import MAX_NOTEBOOK
from labkit.schema.results import Report
from labkit.schema.submission import Standing, Submission
from labkit.server.environment import Environment
from labkit.server.server import Server

HAND_IN = "hand-in"

_LINKED_PICTURE = re.compile(
    r"""(?:!\[[^\]\n]*\]\(|<img\b[^<>]*?\bsrc=["'])(?!<?(?:attachment|data):)([^)"'\n]{1,200})"""
)


def submit(path: Path) -> Submission:
    with suppress(LabError):
        read_settings()  # so that the student's own key is known, whatever its shape
    content = without_keys(files.read_bytes(path, MAX_NOTEBOOK)).content
    opened = open_notebook(path)
    i18n.set_language(opened.lang)
    if (manifest := opened.manifest) is None:
        raise error("notebook.not_a_lab", where=path)
    with Server() as server, NotebookRun(server, Environment(opened.states), Spawned) as notebook_run:
        found = {
            name: _standing(manifest.exercise(name), manifest, opened, notebook_run)
            for name in notebook_run.follow(opened.plan)
        }
    standings = [found[exercise.id] for exercise in manifest.exercises]
    warnings = [
        *key_notices(content),
        *_stale(opened, standings),
        *(failed.text() for failed in notebook_run.crashes),
        *(notice for row in standings for notice in row.report.notices),
        *(repair.text() for repair in opened.plan.repairs if repair.kind.startswith("retyped")),
        *_about_written(opened),
    ]
    folder = path.parent if path.absolute().parent.name == HAND_IN else path.parent / HAND_IN
    hand_in = folder / f"{manifest.lab}.ipynb"
    saved_at = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
    files.write(hand_in, content)
    return Submission(
        lang=opened.lang,
        lab=manifest.lab,
        saved_at=saved_at,
        hand_in=str(hand_in),
        standings=standings,
        warnings=warnings,
        has_written=bool(questions(opened.pristine)),
    )


def _standing(
    exercise: Exercise, manifest: LabManifest, opened: Opened, notebook_run: NotebookRun
) -> Standing:
    if exercise.own_cases is None:
        report = notebook_run.check(
            load_suite(opened.catalog.suite(manifest.lab, exercise.id, opened.lang), opened.registry),
            exercise.id,
        )
        return Standing(
            exercise=exercise, report=report, score=exercise.points * (report.passed / report.total)
        )
    vetted = notebook_run.own_cases(exercise.own_cases, published(opened.catalog, manifest, opened.lang))
    report = notebook_run.check(vetted.suite, exercise.id)
    report.notices += vetted.notes
    return Standing(exercise=exercise, report=report, score=0 if vetted.refused or not report.total else None)


def _stale(opened: Opened, standings: list[Standing]) -> list[str]:
    """Exercises whose saved output shows more passes than a fresh run gives.

    Own cases are left out: they are meant to fail until a later exercise mends the code.
    """
    shown = {str(result.get("exercise")): result for cell in opened.notebook.cells for result in cell.results}
    return [
        i18n.text(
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


def _about_written(opened: Opened) -> Iterator[str]:
    answers = written_answers(opened.notebook.cells, opened.pristine, opened.plan)
    yield from (
        i18n.text("notebook.unwritten", name=name)
        for name in questions(opened.pristine)
        if name not in answers
    )
    yield from (repair.text() for repair in misplaced(answers))
    for name, cells in answers.items():
        for cell in cells:
            for file in _LINKED_PICTURE.findall(cell.source) if cell.kind != "code" else ():
                yield i18n.text("notebook.linked_picture", name=name, file=file)


def submit_from_kernel(lab: str, notebook: str | PathLike[str] | None) -> Submission:
    """Save the notebook that this kernel belongs to, and submit it. One that is named need not be saved."""
    path = Path(notebook or own_notebook(lab))
    is_edited = has_editor()
    saved = save_notebook(path) if is_edited else None
    if is_edited and not saved and not notebook:
        raise error("notebook.not_saved", name=path.name)
    if saved and not notebook:
        path = saved
    if not path.is_file():
        raise error("notebook.which_file", path=path)
    submission = submit(path)
    if saved != path:
        submission.warnings[:0] = _unsaved(path)
    return submission


def _unsaved(path: Path) -> list[str]:
    """Warnings of the answers that were run but are not in the file."""
    latest = {exercise_of(source): source for source in cells_run()}
    return [
        i18n.text("notebook.unsaved", exercise=exercise)
        for exercise, cells in open_notebook(path).plan.answers.items()
        if exercise in latest and latest[exercise] not in [cell.source.strip() for cell in cells]
    ]
