"""Find the notebook in a student's folder, whatever it is called and wherever it was put. Nothing is modified."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.batch.choice import Candidate, Chooser
from grader.course.folder import digest
from grader.gradebook.timestamps import TIMESTAMP_FILE, read_timestamp
from grader.schema.marks import Status
from labkit.base import files, i18n
from labkit.base.errors import LabError
from labkit.schema.notebook import MAX_NOTEBOOK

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


def find_hand_in(folder: Path, student: str, chooser: Chooser) -> HandIn:
    lab = chooser.lab
    names = {path: files.tidy(path.relative_to(folder).as_posix()) for path in files_in(folder)}
    if not names:
        return HandIn(student, "missing")
    # A link could point at the answers, or at another student's work.
    regular = [path for path in names if path.is_file() and not path.is_symlink()]
    notebooks = [path for path in regular if looks_like_a_notebook(path.name)]
    notebooks = notebooks or [path for path in regular if path.suffix.lower() in (".json", ".txt", "")]
    if not notebooks:
        found = ", ".join(names.values())[:300]
        return HandIn(student, "unreadable", notes=[i18n.text("repairs.no_notebook", found=found)])
    notebooks.sort(key=lambda path: (path.name == f"{lab}.ipynb", path.stat().st_mtime), reverse=True)
    candidates, causes = [], []
    for path in notebooks[:MAX_CANDIDATES]:
        try:
            content = files.read_bytes(path, MAX_NOTEBOOK)
            candidates.append(Candidate(names[path], content, (path.stat().st_mtime,)))
        except LabError as problem:
            causes.append(str(problem))
    try:
        if not candidates:
            raise LabError(causes[0])
        chosen, timestamp = chooser.choose(candidates), read_timestamp(folder)
    except LabError as problem:
        cause = str(problem).replace(f"{folder}{os.sep}", "")
        return HandIn(student, "unreadable", names[notebooks[0]], notes=[cause])
    notes = []
    if len(notebooks) > 1:
        notes.append(i18n.text("repairs.chosen", count=len(notebooks), name=chosen.name))
    elif chosen.name != f"{lab}.ipynb":
        notes.append(i18n.text("repairs.renamed", name=chosen.name, lab=lab))
    is_late = (folder / LATE_FILE).exists()
    return HandIn(student, "graded", chosen.name, chosen.content, timestamp, is_late, notes)


def files_in(folder: Path) -> list[Path]:
    """What the student handed in, without the notes on when."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(IGNORED)]
        found += [Path(parent, name) for name in names if not name.startswith(IGNORED)]
    return sorted(path for path in found if path.name not in (TIMESTAMP_FILE, LATE_FILE))
