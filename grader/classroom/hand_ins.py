"""Find the notebook in a student's folder, whatever it is called and wherever it was put. Nothing is modified."""

import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser

from grader.course.folder import Course, digest
from grader.grading.marks import Status
from labkit import files
from labkit.editions import say
from labkit.errors import LabError
from labkit.notebook.plan import make_plan
from labkit.notebook.read import MAX_NOTEBOOK, load_notebook

TIMESTAMP_FILE = "timestamp.txt"
MAX_CANDIDATES = 20

_IGNORED = (".", "__MACOSX", "__pycache__")


@dataclass(frozen=True)
class HandIn:
    student: str
    status: Status  # "graded": there is a file to grade
    name: str = ""
    content: bytes = b""
    timestamp: datetime | None = None  # UTC, without a zone, as nbgrader keeps it
    notes: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return digest([], self.status, self.name, self.content, str(self.timestamp))


def find_hand_in(course: Course, lab: str, student: str) -> HandIn:
    folder = course.submitted(student, lab)
    present = _files_in(folder)
    if not present:
        return HandIn(student, "missing")
    names = {path: files.tidy(path.relative_to(folder).as_posix()) for path in present}
    # A browser or a mail program may add an extension of its own.
    notebooks = [path for path in present if ".ipynb" in path.name.lower() or path.suffix.lower() == ".json"]
    # A link could point at the answers, or at another student's work.
    notebooks = [path for path in notebooks if path.is_file() and not path.is_symlink()]
    if not notebooks:
        return HandIn(
            student, "unreadable", notes=[say("repairs.no_notebook", found=", ".join(names.values())[:300])]
        )
    chosen = notebooks[0] if len(notebooks) == 1 else _best(course, lab, folder, notebooks)
    notes = []
    if len(notebooks) > 1:
        notes.append(say("repairs.chosen", count=len(notebooks), name=names[chosen]))
    elif names[chosen] != f"{lab}.ipynb":
        notes.append(say("repairs.renamed", name=names[chosen], lab=lab))
    try:
        content = files.read_bytes(chosen, MAX_NOTEBOOK)
        return HandIn(student, "graded", names[chosen], content, _timestamp(folder / TIMESTAMP_FILE), notes)
    except LabError as problem:
        return HandIn(
            student, "unreadable", names[chosen], notes=[str(problem).replace(f"{folder}{os.sep}", "")]
        )


def _files_in(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_IGNORED)]
        found += [Path(parent, name) for name in names if not name.startswith(".") and name != TIMESTAMP_FILE]
    return sorted(found)


def _best(course: Course, lab: str, folder: Path, notebooks: list[Path]) -> Path:
    """This lab's notebook with the most exercises attempted; among equals, the rightly named, then the newest."""
    pristine = load_notebook(course.material.notebook(lab, course.lang)).cells
    exercises = [exercise.id for exercise in course.outline(lab).exercises]
    untouched = {cell.source.strip() for cell in pristine}

    def by_name(path: Path) -> tuple[bool, bool, float]:
        return path == folder / f"{lab}.ipynb", ".ipynb" in path.name.lower(), path.stat().st_mtime

    def attempted(path: Path) -> int:
        try:
            notebook = load_notebook(path)
        except LabError:
            # Above a blank notebook: a damaged answer must be looked at, not replaced by a zero.
            return 1 if ".ipynb" in path.name.lower() else -2
        if notebook.lab not in (lab, None):
            return -1
        answers = make_plan(notebook.cells, exercises, pristine).answers.values()
        return 2 * sum(any(cell.source.strip() not in untouched for cell in cells) for cells in answers)

    return max(sorted(notebooks, key=by_name, reverse=True)[:MAX_CANDIDATES], key=attempted)


def _timestamp(path: Path) -> datetime | None:
    text = files.read_text(path).strip() if path.is_file() else ""
    try:
        moment = parser.parse(text) if text else None
    except (ValueError, OverflowError):
        raise LabError(say("repairs.bad_timestamp", path=path, text=text[:40])) from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment
