"""Find the work in a student's folder, whatever it is called and wherever it was put. Nothing is modified."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from grader.batch.choice import Candidate, Chooser
from grader.course.folder import digest
from grader.gradebook.records import Record
from grader.gradebook.timestamps import TIMESTAMP_FILE, read_timestamp
from grader.schema.marks import Marks, Status
from labkit.base import files, i18n
from labkit.base.errors import LabError
from labkit.base.zips import IGNORED
from labkit.programs.folders import DiskFolder, Folder, below, folder_of, walk, zip_folder
from labkit.programs.project import gather, looks_like_a_notebook, looks_like_a_program, looks_like_a_script
from labkit.schema.notebook import MAX_NOTEBOOK

LATE_FILE = "late.txt"  # the learning platform marked it late, but did not say by how much
MAX_CANDIDATES = 20

Parts = tuple[str, ...]


@dataclass(frozen=True)
class HandIn:
    student: str
    status: Status  # "graded": there is a file to grade
    name: str = ""
    content: bytes = b""  # a notebook, or a zip of a notebook or a script with its files
    timestamp: datetime | None = None  # UTC, without a zone, as nbgrader keeps it
    marked_late: bool = False
    notes: list[str] = field(default_factory=list)
    main: bytes = b""  # the notebook or the script alone

    @property
    def digest(self) -> str:
        return self.digest_with(self.content)

    def record(self, marks: Marks, exam_digest: str, url: str | None = None) -> Record:
        return Record(
            student=self.student,
            hand_in=self.digest,
            exam=exam_digest,
            file=self.name,
            timestamp=self.timestamp,
            marked_late=self.marked_late,
            url=url,
            marks=marks,
        )

    def digest_with(self, content: bytes) -> str:
        return digest([], self.status, self.name, content, f"{self.timestamp} {self.marked_late}")


def find_hand_in(folder: Path, student: str, chooser: Chooser) -> HandIn:
    lab = chooser.lab
    paths = {tuple(map(files.tidy, path.relative_to(folder).parts)): path for path in files_in(folder)}
    if not paths:
        return HandIn(student, "missing")
    name = ""
    try:
        tree, programs = _programs(DiskFolder(folder), lab)
        if not programs:
            raise LabError(
                i18n.text("repairs.no_notebook", found=", ".join(map("/".join, paths))[:300], lab=lab)
            )
        times = {parts: paths[parts].stat().st_mtime if parts in paths else 0.0 for parts in programs}
        programs.sort(key=lambda parts: (parts[-1] == f"{lab}.ipynb", times[parts]), reverse=True)
        name = "/".join(programs[0])
        chosen = chooser.choose(
            _candidates(tree, {parts: times[parts] for parts in programs[:MAX_CANDIDATES]}, lab)
        )
        timestamp = read_timestamp(folder)
    except LabError as problem:
        return HandIn(student, "unreadable", name, notes=[str(problem).replace(f"{folder}{os.sep}", "")])
    project, notes = chosen.project, chosen.project.notes()
    if (count := sum(not looks_like_a_script(parts[-1], lab) for parts in programs)) > 1:
        notes.append(i18n.text("repairs.chosen", count=count, name=chosen.name))
    elif chosen.name != project.name(lab):
        notes.append(i18n.text("repairs.renamed", name=chosen.name, graded=project.name(lab)))
    is_late = (folder / LATE_FILE).exists()
    return HandIn(
        student, "graded", chosen.name, project.packed(lab), timestamp, is_late, notes, project.content
    )


def _programs(tree: Folder, lab: str) -> tuple[Folder, list[Parts]]:
    """Those in the folder; failing that, those in its zips; failing that, files that may be a notebook."""
    found = {parts: read for parts, read in walk(tree) if parts[-1] not in (TIMESTAMP_FILE, LATE_FILE)}
    if not any(looks_like_a_program(parts[-1], lab) for parts in found):
        for parts in [parts for parts in found if parts[-1].lower().endswith(".zip")][:MAX_CANDIDATES]:
            found |= walk(zip_folder(found.pop(parts)(MAX_NOTEBOOK), "/".join(parts)), parts)
    programs = [parts for parts in found if looks_like_a_program(parts[-1], lab)]
    if not programs and not any(parts[-1].endswith(".py") for parts in found):
        programs = [
            parts for parts in found if PurePosixPath(parts[-1]).suffix.lower() in (".json", ".txt", "")
        ]
    return folder_of(found.items()), programs


def _candidates(tree: Folder, times: dict[Parts, float], lab: str) -> list[Candidate]:
    candidates, problems = [], []
    for parts, time in times.items():
        beside = dict(below(tree, parts[:-1]))
        read = beside.pop(parts[-1])
        assert callable(read)
        script = (
            parts[-1]
            if looks_like_a_script(parts[-1], lab) and not looks_like_a_notebook(parts[-1])
            else None
        )
        try:
            candidates.append(
                Candidate("/".join(parts), gather(read(MAX_NOTEBOOK), beside, script=script), (time,))
            )
        except LabError as problem:
            problems.append(problem)
    if not candidates:
        raise problems[0]
    return candidates


def files_in(folder: Path) -> list[Path]:
    """What the student handed in, without the notes on when."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(IGNORED)]
        found += [Path(parent, name) for name in names if not name.startswith(IGNORED)]
    return sorted(path for path in found if path.name not in (TIMESTAMP_FILE, LATE_FILE))
