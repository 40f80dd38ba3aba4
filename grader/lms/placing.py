"""Put one student's hand-in into submitted/, if it counts. Whatever does not is kept in older/."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.batch.choice import Candidate, Chooser, Content
from grader.batch.hand_ins import LATE_FILE, MAX_CANDIDATES, files_in
from grader.course.folder import Course, digest
from grader.gradebook.timestamps import TIMESTAMP_FILE, in_utc, read_timestamp, write_timestamp
from grader.lms.archives import Entry
from grader.lms.lateness import mark_late
from grader.lms.ledger import Ledger, Receipt
from grader.lms.names import as_id
from grader.lms.uploads import Upload, project_of
from labkit.base import files
from labkit.base.errors import LabError
from labkit.programs.project import Project, looks_like_a_notebook, looks_like_a_program
from labkit.programs.typed_keys import without_keys
from labkit.schema.notebook import MAX_NOTEBOOK


@dataclass
class Collected:
    new: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    late: list[str] = field(default_factory=list)
    older: int = 0
    strangers: list[str] = field(default_factory=list)  # placed, but they match nobody on the roster
    teams: dict[str, list[str]] = field(default_factory=dict)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # each with its reason
    unowned: list[str] = field(default_factory=list)  # those of them that need only an owner
    passed_over: list[tuple[str, str]] = field(default_factory=list)  # new, but an earlier hand-in counts
    chosen: list[str] = field(default_factory=list)  # each counts among several with work in them
    extras: list[str] = field(default_factory=list)  # files that came with a hand-in, and are no part of it
    with_keys: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def keep_older(course: Course, lab: str, student: str, name: str, content: bytes) -> bool:
    """False if it was there already."""
    folder, prefix = course.root / "older" / student / lab, digest([], content)[:8]
    if any(folder.glob(f"{prefix}-*")):
        return False
    files.write(folder / f"{prefix}-{as_id(name[-55:])}", without_keys(content).content)
    return True


class Placer:
    def __init__(
        self, course: Course, chooser: Chooser, ledger: Ledger, timestamps: bool, done: Collected
    ) -> None:
        self._course, self._lab, self._chooser = course, chooser.lab, chooser
        self._ledger, self._timestamps, self._done = ledger, timestamps, done

    def place(self, student: str, uploads: list[Upload]) -> None:
        if not (chosen := self._choose(student, uploads)):
            return
        upload, project = chosen
        entry, owner = upload.entry, upload.claim.owner
        receipt = Receipt(
            name=entry.name,
            digest=digest([], project.content),
            files=digest([], project.packed(self._lab)) if project.files else "",
            upload=upload.claim.upload,
            modified=entry.uploaded,
            platform=owner.platform if owner else "plain",
            account=owner.account if owner else "",
            account_name=owner.name if owner else "",
            is_by_name=upload.is_by_name,
        )
        folder = self._course.submitted(student, self._lab)
        main = project.name(self._lab) if upload.is_program else as_id(entry.parts[-1])
        sent, clean = (
            {folder / name: content for name, content in {**one.files, main: one.content}.items()}
            for one in (project, project.without_keys())
        )
        before = self._ledger.receipts.get(student)
        if clean != sent:
            self._done.with_keys.append(student)
        held = {path: path.read_bytes() for path in files_in(folder) if path.is_file()}
        # Naming a file makes it count once. The same command again must not undo what came after it.
        was_named = receipt.digest in self._named(student)
        is_forced, receipt.is_named = upload.is_named and not was_named, upload.is_named or was_named
        is_held = all(held.get(path) in (sent[path], clean[path]) for path in sent)
        if is_held or (held and before and before.work == receipt.work):
            # The same work again, though the instructor may have mended it since.
            for path in sent:
                if held.get(path) == sent[path] != clean[path]:
                    files.write(path, clean[path])
            self._done.unchanged.append(student)
            if before and before.upload <= receipt.upload:
                receipt.late, receipt.time = before.late, before.time
            elif before:
                return self._remember(student, receipt)
        elif obstacle := None if is_forced else self._obstacle(student, receipt, upload, project, held):
            self._keep_project(student, entry.parts[-1], project)
            self._done.unchanged.append(student)
            if all(one.work != receipt.work for one in self._ledger.all_of(student)):
                self._done.passed_over.append((entry.name, obstacle))
            return self._remember(student, receipt)
        else:
            self._replace(student, clean, held)
            before = None
        self._count(student, receipt)
        self._note_time(student, receipt, before, upload, uploads)
        return None

    def _choose(self, student: str, uploads: list[Upload]) -> tuple[Upload, Project] | None:
        programs = sorted((one for one in uploads if one.is_program), key=lambda one: one.age, reverse=True)
        wanted = programs or sorted(uploads, key=lambda one: not one.entry.name.endswith(".py"))[:1]
        for one in wanted[MAX_CANDIDATES:]:
            self._done.unplaced.append(
                (one.entry.name, f"{student} has more than {MAX_CANDIDATES} notebooks.")
            )
        read, taken = {}, {}
        for one in wanted[:MAX_CANDIDATES]:
            if (content := self._read(one.entry)) is not None:
                project, parts = project_of(one, content, uploads)
                read[candidate := Candidate(one.entry.name, project, one.age)], taken[candidate] = one, parts
        if not read:
            return None
        earlier = self._ledger.receipts.get(student)
        named = [one for one in read if read[one].is_named] or [
            one
            for one in read
            if earlier and earlier.is_named and earlier.digest == digest([], one.project.content)
        ]
        counted = self._chooser.choose(named or list(read))
        others = [one for one in read if one.project != counted.project and read[one] not in taken[counted]]
        for other in others:
            self._keep_project(student, read[other].entry.parts[-1], other.project)
        if any(self._chooser.effort(other.project).content is Content.WORK for other in others):
            self._done.chosen.append(counted.name)
        if programs:
            placed = {id(one) for parts in taken.values() for one in parts}
            rest = (one.entry for one in uploads if not one.is_program and id(one) not in placed)
            self._done.extras += [one.name for one in rest if one.parts[-1] != TIMESTAMP_FILE]
        self._done.notices += [f"{student}: {note}" for note in counted.project.notes()]
        return read[counted], counted.project

    def _named(self, student: str) -> set[str]:
        return {one.digest for one in self._ledger.all_of(student) if one.is_named}

    def _read(self, entry: Entry) -> bytes | None:
        try:
            return entry.read(MAX_NOTEBOOK)
        except LabError as problem:
            self._done.unplaced.append((entry.name, str(problem)))
            return None

    def _obstacle(
        self, student: str, receipt: Receipt, upload: Upload, project: Project, held: dict[Path, bytes]
    ) -> str | None:
        """Why this hand-in does not replace the one that the student has. None if it does."""
        effort = self._chooser.effort(project)
        kind = effort.content if upload.is_program else Content.UNRELATED
        kinds = [
            self._chooser.effort(Project(it, not looks_like_a_notebook(path.name))).content
            for path, it in held.items()
            if looks_like_a_program(path.name, self._lab)
        ]
        held_kind = max(kinds, default=Content.UNRELATED)
        if kind is Content.UNRELATED:
            what = (
                f"it is a notebook of {effort.other_lab}"
                if effort.other_lab
                else f"it is not this lab's notebook, nor a script called {self._lab}.py"
            )
            result = "keeps the earlier hand-in" if held_kind else "will be unreadable"
            self._done.unplaced.append((receipt.name, f"{what}, so {student} {result}."))
        if not held or held_kind < min(kind, Content.DAMAGED):
            return None
        if kind < min(held_kind, Content.DAMAGED):
            return f"it has no work in it, and {student}'s earlier hand-in has"
        return None if self._is_newer(student, receipt, held) else f"{student}'s earlier hand-in is newer"

    def _is_newer(self, student: str, receipt: Receipt, held: dict[Path, bytes]) -> bool:
        seen = self._ledger.all_of(student)
        if alike := [one for one in seen if one.platform == receipt.platform]:
            latest = max(reversed(alike), key=_order)
            again = [one for one in alike if one.work == receipt.work]
            # A platform may have gone back to an earlier version. A copied folder has only new file times.
            is_back = receipt.platform != "plain" and latest not in again and _order(receipt) > _order(latest)
            if _order(receipt) < _order(latest) or (again and not is_back):
                return False
        counted = self._ledger.receipts.get(student)
        if counted and counted.platform == receipt.platform:
            return True
        time = (
            counted.modified
            if counted
            else datetime.fromtimestamp(max(path.stat().st_mtime for path in held))
        )
        # A zip's times have no zone. One that lies ahead is wrong, and cannot hold back what came after it.
        return receipt.modified >= time or time > datetime.now()

    def _keep(self, student: str, name: str, content: bytes) -> None:
        self._done.older += keep_older(self._course, self._lab, student, name, content)

    def _keep_project(self, student: str, name: str, project: Project) -> None:
        for path, content in {**project.files, name: project.content}.items():
            self._keep(student, path.rpartition("/")[2], content)

    def _replace(self, student: str, new: dict[Path, bytes], held: dict[Path, bytes]) -> None:
        folder = self._course.submitted(student, self._lab)
        for path, earlier in held.items():
            self._keep(student, path.name, earlier)
        for path in {*held, folder / LATE_FILE, folder / TIMESTAMP_FILE} - new.keys():
            path.unlink(missing_ok=True)
        for path, content in new.items():
            if path.is_dir():  # an earlier folder of this name, whose files are in older/
                shutil.rmtree(path)
            files.write(path, content)
        self._done.new.append(student)

    def _count(self, student: str, receipt: Receipt) -> None:
        before = self._ledger.receipts.get(student)
        self._ledger.receipts[student] = receipt
        if before and (before.name, before.work) != (receipt.name, receipt.work):
            self._remember(student, before)

    def _remember(self, student: str, receipt: Receipt) -> None:
        known = {(one.work, one.account, one.upload) for one in self._ledger.all_of(student)}
        if (receipt.work, receipt.account, receipt.upload) not in known:
            self._ledger.others.setdefault(student, []).append(receipt)

    def _note_time(
        self, student: str, receipt: Receipt, before: Receipt | None, upload: Upload, uploads: list[Upload]
    ) -> None:
        """Only what is news is written, so a lateness that the instructor excused stays excused."""
        folder, entry, late = self._course.submitted(student, self._lab), upload.entry, upload.claim.late
        is_known = before is not None and (before.account, before.upload) == (receipt.account, receipt.upload)
        # Canvas takes its mark back when the due date is moved, and an old download must not restore it.
        if receipt.platform == "canvas" and late != receipt.late and not (late and is_known):
            mark_late(self._course, self._lab, student, late)
            receipt.late = late
        if late and (folder / LATE_FILE).exists():
            self._done.late.append(student)
        beside = (one.entry for one in uploads if one.entry.parts == (*entry.parts[:-1], TIMESTAMP_FILE))
        # Only a folder that the instructor made is trusted to say when: a student's zip could say anything.
        is_instructors = receipt.platform == "plain" and entry.container is None
        if is_instructors and (note := next(beside, None)) and (text := self._read(note)):
            if (noted := digest([], text)) != receipt.time:
                receipt.time = noted
                files.write(folder / TIMESTAMP_FILE, text)
                with suppress(LabError):  # grading says what is wrong with it
                    if moment := read_timestamp(folder):
                        write_timestamp(folder, moment)
        elif self._timestamps and receipt.time is None:
            moment = in_utc(entry.uploaded, None).replace(microsecond=0)
            write_timestamp(folder, moment)
            receipt.time = str(moment)


def _order(receipt: Receipt) -> tuple[int, datetime]:
    return receipt.upload, receipt.modified
