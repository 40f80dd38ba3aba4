"""Find the notebook in a student's folder, whatever it is called and wherever it was put. Nothing is modified."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser

from grader.course.folder import Course, digest
from grader.grading.marks import Status
from labkit import files
from labkit.editions import say
from labkit.errors import LabError
from labkit.material import Outline
from labkit.notebook.plan import make_plan
from labkit.notebook.read import MAX_NOTEBOOK, Cell, load_notebook

TIMESTAMP_FILE = "timestamp.txt"
LATE_FILE = "late.txt"  # the learning platform marked it late, but did not say by how much
MAX_CANDIDATES = 20
IGNORED = (".", "__MACOSX", "__pycache__")


@dataclass(frozen=True)
class HandIn:
    student: str
    status: Status  # "graded": there is a file to grade
    name: str = ""
    content: bytes = b""
    timestamp: datetime | None = None  # UTC, without a zone, as nbgrader keeps it
    marked_late: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def digest(self) -> str:
        return digest([], self.status, self.name, self.content, f"{self.timestamp} {self.marked_late}")


def looks_like_a_notebook(name: str) -> bool:
    # A browser or a mail program may add an extension of its own.
    return ".ipynb" in name.lower() and not name.lower().endswith((".zip", ".pdf", ".html"))


@dataclass(frozen=True)
class Finder:
    outline: Outline
    pristine: Sequence[Cell]

    @classmethod
    def of(cls, course: Course, lab: str) -> "Finder":
        return cls(course.outline(lab), load_notebook(course.material.notebook(lab, course.lang)).cells)

    def find(self, folder: Path, student: str) -> HandIn:
        lab = self.outline.lab
        names = {path: files.tidy(path.relative_to(folder).as_posix()) for path in _files_in(folder)}
        if not names:
            return HandIn(student, "missing")
        # A link could point at the answers, or at another student's work.
        regular = [path for path in names if path.is_file() and not path.is_symlink()]
        notebooks = [path for path in regular if looks_like_a_notebook(path.name)]
        notebooks = notebooks or [path for path in regular if path.suffix.lower() in (".json", ".txt", "")]
        if not notebooks:
            found = ", ".join(names.values())[:300]
            return HandIn(student, "unreadable", notes=[say("repairs.no_notebook", found=found)])
        notebooks.sort(key=lambda path: (path == folder / f"{lab}.ipynb", path.stat().st_mtime), reverse=True)
        chosen = notebooks[0] if len(notebooks) == 1 else max(notebooks[:MAX_CANDIDATES], key=self.effort)
        notes = []
        if len(notebooks) > 1:
            notes.append(say("repairs.chosen", count=len(notebooks), name=names[chosen]))
        elif names[chosen] != f"{lab}.ipynb":
            notes.append(say("repairs.renamed", name=names[chosen], lab=lab))
        try:
            content, timestamp = files.read_bytes(chosen, MAX_NOTEBOOK), read_timestamp(folder)
        except LabError as problem:
            cause = str(problem).replace(f"{folder}{os.sep}", "")
            return HandIn(student, "unreadable", names[chosen], notes=[cause])
        return HandIn(
            student, "graded", names[chosen], content, timestamp, (folder / LATE_FILE).exists(), notes
        )

    def effort(self, path: Path) -> float:
        """How many exercises this notebook attempts; -1 for another lab's."""
        try:
            notebook = load_notebook(path)
        except LabError:
            return 0.5  # above a blank notebook: a damaged answer must be looked at, not replaced by a zero
        if notebook.lab not in (self.outline.lab, None):
            return -1
        untouched = {cell.source.strip() for cell in self.pristine}
        plan = make_plan(notebook.cells, [exercise.id for exercise in self.outline.exercises], self.pristine)
        if notebook.lab is None and not plan.answers:
            return -1
        return sum(
            any(cell.source.strip() not in untouched for cell in cells) for cells in plan.answers.values()
        )


def _files_in(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(IGNORED)]
        found += [Path(parent, name) for name in names if not name.startswith(IGNORED)]
    return sorted(path for path in found if path.name not in (TIMESTAMP_FILE, LATE_FILE))


def write_timestamp(folder: Path, moment: datetime) -> None:
    """In UTC, the one zone that nbgrader reads rightly however it is spelt."""
    files.write(folder / TIMESTAMP_FILE, f"{moment} UTC")


def read_timestamp(folder: Path) -> datetime | None:
    path = folder / TIMESTAMP_FILE
    text = files.read_text(path).strip() if path.is_file() else ""
    try:
        moment = parser.parse(text) if text else None
    except (ValueError, OverflowError):
        raise LabError(say("repairs.bad_timestamp", path=path, text=text[:40])) from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment and moment.tzinfo else moment
