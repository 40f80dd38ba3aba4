"""Run the saved notebook as the grader will, say what it scores, and write the file to hand in."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path
from urllib.parse import quote

from labkit.base import files, hosts, i18n
from labkit.base.errors import LabError, error
from labkit.base.kernel import own_notebook
from labkit.base.settings import read_settings
from labkit.programs.code import Code, written_file
from labkit.programs.history import cells_run, exercise_of
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.opened import Opened, open_program
from labkit.programs.project import Project
from labkit.programs.saving import has_editor, save_notebook
from labkit.programs.spawn import Spawned
from labkit.programs.typed_keys import key_notices
from labkit.programs.written import misplaced, questions
from labkit.runner.checks import cases_of
from labkit.schema.catalog import Exercise, LabManifest
from labkit.schema.crashes import Crash
from labkit.schema.results import Report
from labkit.schema.submission import ExerciseScore, Submission
from labkit.server.environment import Environment
from labkit.server.server import Server

HAND_IN = "hand-in"

_NOT_FOUND = re.compile(r"(?:ModuleNotFoundError: No module named|FileNotFoundError: .*?) '([^']{1,300})'")
_LINKED_PICTURE = re.compile(
    r"""(?:!\[[^\]\n]*\]\(|<img\b[^<>]*?\bsrc=["'])(?!<?(?:attachment|data):)([^)"'\n]{1,200})"""
)


def submit(path: Path) -> Submission:
    with suppress(LabError):
        read_settings()  # so that the student's own key is known, whatever its shape
    opened = open_program(path, to_hand_in=True)
    i18n.set_language(opened.lang)
    given, code = opened.given, opened.code
    project = opened.project.without(given)
    if (manifest := opened.manifest) is None:
        raise error("notebook.not_a_lab", where=path)
    with (
        Server() as server,
        NotebookRun(server, Environment(opened.states), Spawned, {**code.files, **given}) as run,
    ):
        found = {
            name: _score(manifest.exercise(name), manifest, opened, run) for name in run.follow(code.plan)
        }
    exercises = [found[exercise.id] for exercise in manifest.exercises]
    crashes = [failed.crash for failed in run.crashes]
    crashes += [result.crash for row in exercises for result in row.report.results if result.crash]
    warnings = [
        *key_notices(project.content, code.files),
        *(project.notes() or _not_taken(crashes, path.parent)),
        *opened.project.replaced_by(given),
        *_stale(code, exercises),
        *(failed.text() for failed in run.crashes),
        *(notice for row in exercises for notice in row.report.notices),
        *(repair.text() for repair in code.plan.repairs if repair.kind.startswith("retyped")),
        *_about_written(code, manifest.lab),
    ]
    saved_at = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
    return Submission(
        lang=opened.lang,
        lab=manifest.lab,
        saved_at=saved_at,
        hand_in=str(_write(project, manifest.lab, path)),
        files=list(project.files),
        exercises=exercises,
        warnings=warnings,
        has_written=bool(questions(code.pristine)),
    )


def _write(project: Project, lab: str, source: Path) -> Path:
    """One file to upload. An earlier one of another kind goes, so that it cannot be uploaded by mistake."""
    folder = source.parent if source.absolute().parent.name == HAND_IN else source.parent / HAND_IN
    hand_in = folder / (f"{lab}.zip" if project.files else project.name(lab))
    files.write(hand_in, project.packed(lab) if project.files else project.content)
    for earlier in {folder / f"{lab}{suffix}" for suffix in (".ipynb", ".py", ".zip")} - {hand_in}:
        if folder != source.parent:
            earlier.unlink(missing_ok=True)
    return hand_in


def _score(exercise: Exercise, manifest: LabManifest, opened: Opened, run: NotebookRun) -> ExerciseScore:
    cases = cases_of(opened.catalog, manifest, exercise, run.target)
    report = run.check(cases.suite, exercise.id)
    report.notices += cases.notes
    if cases.refused or not report.total:
        return ExerciseScore(exercise=exercise, report=report, score=0)
    score = None if exercise.own_cases else exercise.points * (report.passed / report.total)
    return ExerciseScore(exercise=exercise, report=report, score=score)


def _not_taken(crashes: list[Crash], folder: Path) -> list[str]:
    """For files that the code finds at home, and did not find in the hand-in."""
    missed = dict.fromkeys(found[1] for crash in crashes if (found := _NOT_FOUND.match(crash.error)))
    return [
        i18n.text("project.not_taken", name=name)
        for name in missed
        if any(os.path.exists(folder / f"{name}{suffix}") for suffix in ("", ".py"))  # noqa: PTH110  (it never raises)
    ]


def _stale(code: Code, exercises: list[ExerciseScore]) -> list[str]:
    """Exercises whose saved output shows more passes than a fresh run gives.

    Own cases are left out: they are meant to fail until a later exercise mends the code.
    """
    shown = {str(result.get("exercise")): result for cell in code.notebook.cells for result in cell.results}
    return [
        i18n.text(
            "notebook.stale",
            exercise=row.exercise.id,
            before=before,
            now=row.report.passed,
            total=row.report.total,
            cause=_cause(row.report),
        )
        for row in exercises
        if row.exercise.own_cases is None
        and isinstance(before := shown.get(row.exercise.id, {}).get("passed"), int)
        and before > row.report.passed
    ]


def _cause(report: Report) -> str:
    failure = next(report.failures(), None)
    if failure is None:
        return "-"
    return failure.crash.error if failure.crash else failure.problems[0]


def _about_written(code: Code, lab: str) -> Iterator[str]:
    answers = code.written
    unwritten = [name for name in questions(code.pristine) if name not in answers]
    if code.script and unwritten:
        yield i18n.text("project.unwritten", name=written_file(lab))
    else:
        yield from (i18n.text("notebook.unwritten", name=name) for name in unwritten)
    yield from (repair.text() for repair in misplaced(answers))
    for name, cells in answers.items():
        for cell in cells:
            for file in _LINKED_PICTURE.findall(cell.source) if cell.kind != "code" else ():
                yield i18n.text("notebook.linked_picture", name=name, file=file)


def submit_from_kernel(lab: str, notebook: str | PathLike[str] | None) -> Submission:
    """Save the notebook that this kernel belongs to, and submit it. One that is named need not be saved."""
    if hosts.in_colab():
        submission = submit(Path(notebook)) if notebook else _submit_from_colab()
        hosts.colab_download(Path(submission.hand_in))
        return submission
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
    if is_edited:
        with suppress(ValueError):  # it is on another drive
            inside = os.path.relpath(submission.hand_in, own_notebook(lab).parent)
            submission.link = quote(Path(inside).as_posix())
    return submission


def _submit_from_colab() -> Submission:
    copy = Path(f".{uuid.uuid4().hex[:12]}.ipynb")  # here, beside the student's own modules
    files.write(copy, hosts.colab_notebook())
    try:
        return submit(copy)
    finally:
        copy.unlink()


def _unsaved(path: Path) -> list[str]:
    """Warnings of the answers that were run but are not in the file."""
    latest = {exercise_of(source): source for source in cells_run()}
    return [
        i18n.text("notebook.unsaved", exercise=exercise)
        for exercise, cells in open_program(path).code.plan.answers.items()
        if exercise in latest and latest[exercise] not in [cell.source.strip() for cell in cells]
    ]
