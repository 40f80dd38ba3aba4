"""Put a download's notebooks into submitted/. The newest counts; the others are kept in older/."""

import os
import tempfile
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from grader.classroom.book import open_gradebook
from grader.classroom.hand_ins import (
    LATE_FILE,
    MAX_CANDIDATES,
    TIMESTAMP_FILE,
    Finder,
    looks_like_a_notebook,
    read_timestamp,
    write_timestamp,
)
from grader.course.folder import Course, digest
from grader.lms.archives import Entry, read_download
from grader.lms.identify import identify
from grader.lms.ledger import Ledger, Receipt, load_ledger, save_ledger
from grader.lms.owners import Claim, claims
from grader.lms.people import People, Person, as_id
from grader.lms.roster import enrol
from labkit import files
from labkit.errors import LabError
from labkit.notebook.read import MAX_NOTEBOOK

Upload = tuple[Entry, Claim]


@dataclass
class Collected:
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    older: int = 0
    strangers: list[str] = field(default_factory=list)  # placed, but they match nobody on the roster
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # each with its reason
    extras: list[str] = field(default_factory=list)  # other files of students whose notebook was placed


def collect(course: Course, lab: str, path: Path, timestamps: bool = False) -> Collected:
    """With `timestamps`, each file's own time, in this machine's zone, is when it was handed in."""
    course.require(lab)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        download = read_download(path, scratch, stack)
        if not download.entries and not download.refused:
            raise LabError(f"{path} has no files in it. Give the platform's zip, or a folder of notebooks.")
        stack.enter_context(course.locked())
        gradebook = stack.enter_context(open_gradebook(course))
        enrolled = {student.id: Person.of(student) for student in gradebook.students}
        people = People(
            [*(Person(name) for name in course.submitters() if name not in enrolled), *enrolled.values()]
        )
        placer = _Placer(course, lab, scratch, timestamps, Collected(unplaced=download.refused))

        uploads: list[Upload] = []
        for entry, claim in zip(
            download.entries, claims([one.parts for one in download.entries], lab), strict=True
        ):
            if claim:
                uploads.append((entry, claim))
            else:
                placer.done.unplaced.append(
                    (entry.name, f"nothing says whose it is. Name it STUDENT_{lab}.ipynb.")
                )
        # Without a platform's word for it, a stray README is no student.
        owners = [
            claim.owner for entry, claim in uploads if claim.owner.platform != "plain" or _is_notebook(entry)
        ]
        students = identify(dict.fromkeys(owners), people, placer.ledger)
        by_student: dict[str, list[Upload]] = defaultdict(list)
        for entry, claim in uploads:
            if claim.owner in students:
                by_student[students[claim.owner].id].append((entry, claim))
            else:
                placer.done.unplaced.append(
                    (entry.name, "it is not a notebook, and no notebook came with it.")
                )

        enrol(gradebook, [person for person in students.values() if person != enrolled.get(person.id)])
        placer.ledger.participants |= {
            one.id: person.id for one, person in students.items() if one.platform == "moodle"
        }
        placer.done.strangers = sorted(by_student.keys() - enrolled.keys()) if enrolled else []
        try:
            for student, own in sorted(by_student.items()):
                placer.place(student, own)
        finally:
            save_ledger(course, lab, placer.ledger)
        return placer.done


def _is_notebook(entry: Entry) -> bool:
    return looks_like_a_notebook(entry.parts[-1])


class _Placer:
    def __init__(self, course: Course, lab: str, scratch: Path, timestamps: bool, done: Collected) -> None:
        self.ledger: Ledger = load_ledger(course, lab)
        self.done = done
        self._course, self._lab, self._scratch, self._timestamps = course, lab, scratch, timestamps
        self._finder = Finder.of(course, lab)

    def place(self, student: str, uploads: list[Upload]) -> None:
        notebooks = [upload for upload in uploads if _is_notebook(upload[0])]
        notebooks.sort(
            key=lambda upload: (
                upload[1].upload,
                upload[0].uploaded,
                upload[0].modified,
                _copy_number(upload[0]),
            ),
            reverse=True,
        )
        wanted = notebooks or uploads[:1]
        for entry, _ in wanted[MAX_CANDIDATES:]:
            self.done.unplaced.append((entry.name, f"{student} has more than {MAX_CANDIDATES} notebooks."))
        read = [
            (*upload, content)
            for upload in wanted[:MAX_CANDIDATES]
            if (content := self._read(upload[0])) is not None
        ]
        if not read:
            return
        # Newest first; but not another lab's notebook, nor the blank one that lay beside the student's own.
        counted = read[0] if len(read) == 1 else max(read, key=lambda one: min(self._effort(one[2]), 0.5))
        entry, claim, content = counted
        if notebooks:
            self.done.extras += [
                one.name for one, _ in uploads if not _is_notebook(one) and not _is_note(one)
            ]
        else:
            self.done.unplaced.append((entry.name, f"it is not a notebook, so {student} will be unreadable."))
        for other in read:
            if other is not counted and other[2] != content:
                self._keep(student, other[0].parts[-1], other[2])

        receipt = Receipt(
            name=entry.name, digest=digest([], content), upload=claim.upload, modified=entry.uploaded
        )
        before = self.ledger.receipts.get(student)
        folder = self._course.submitted(student, self._lab)
        target = folder / (f"{self._lab}.ipynb" if notebooks else as_id(entry.parts[-1]))
        if target.is_file() and target.read_bytes() == content:
            self.done.unchanged.append(student)
        elif (
            before
            and folder.is_dir()
            and (before.upload, before.modified) > (receipt.upload, receipt.modified)
        ):
            self._keep(student, entry.parts[-1], content)
            self.done.unchanged.append(student)
            return
        else:
            self._replace(student, target, content)
        self.ledger.receipts[student] = receipt
        self._note_time(student, folder, counted[:2], uploads)

    def _read(self, entry: Entry) -> bytes | None:
        try:
            return entry.read(MAX_NOTEBOOK)
        except LabError as problem:
            self.done.unplaced.append((entry.name, str(problem)))
            return None

    def _effort(self, content: bytes) -> float:
        (self._scratch / "candidate").write_bytes(content)
        return self._finder.effort(self._scratch / "candidate")

    def _keep(self, student: str, name: str, content: bytes) -> None:
        folder, prefix = self._course.root / "older" / student / self._lab, digest([], content)[:8]
        if not any(folder.glob(f"{prefix}-*")):
            files.write(folder / f"{prefix}-{as_id(name[-80:])}", content)
            self.done.older += 1

    def _replace(self, student: str, target: Path, content: bytes) -> None:
        earlier = [Path(parent, name) for parent, _, names in os.walk(target.parent) for name in names]
        for path in earlier:
            if path.is_file() and path.name not in (TIMESTAMP_FILE, LATE_FILE):
                self._keep(student, path.name, path.read_bytes())
        files.write(target, content)
        for path in earlier:
            if path != target:
                path.unlink()
        self.done.new.append(student)

    def _note_time(self, student: str, folder: Path, counted: Upload, uploads: list[Upload]) -> None:
        entry, claim = counted
        if claim.late:
            files.write(
                folder / LATE_FILE, "The platform marked this hand-in late. Delete this file to excuse it.\n"
            )
            self.done.late.append(student)
        elif claim.owner.platform == "canvas":
            (folder / LATE_FILE).unlink(missing_ok=True)
        beside = (one for one, _ in uploads if one.parts == (*entry.parts[:-1], TIMESTAMP_FILE))
        # Only a folder that the instructor made is trusted to say when: a student's zip could say anything.
        is_instructors = claim.owner.platform == "plain" and not any(
            p.lower().endswith(".zip") for p in entry.parts
        )
        if is_instructors and (note := next(beside, None)) and (text := self._read(note)):
            files.write(folder / TIMESTAMP_FILE, text)
            with suppress(LabError):  # grading says what is wrong with it
                if moment := read_timestamp(folder):
                    write_timestamp(folder, moment)
        elif self._timestamps:
            write_timestamp(folder, entry.uploaded.astimezone(UTC).replace(tzinfo=None, microsecond=0))


def _is_note(entry: Entry) -> bool:
    return entry.parts[-1] == TIMESTAMP_FILE


def _copy_number(entry: Entry) -> tuple[int, str]:
    """Among files of one age, "lab01 (2)" and "lab01-2" came after "lab01"."""
    return len(entry.name), entry.name
