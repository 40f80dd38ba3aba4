"""From a download to submitted/: find each file's student, and place each student's hand-in."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.batch.choice import Chooser
from grader.course.folder import Course, typed
from grader.course.students import save_students
from grader.gradebook.book import open_gradebook
from grader.gradebook.typed import read_zone
from grader.lms.archives import Download, Entry, read_download
from grader.lms.enrol import enrol
from grader.lms.lateness import Deadline
from grader.lms.ledger import load_ledger, save_ledger
from grader.lms.matching import Matcher
from grader.lms.owners import Owner
from grader.lms.placing import Collected, Placer
from grader.lms.reassign import drop_unused, follow_accounts, reassign
from grader.lms.sheets import read_sheet
from grader.lms.worksheet import Worksheet, is_worksheet
from labkit.base.errors import LabError
from labkit.programs.project import Project, looks_like_a_notebook
from labkit.schema.notebook import MAX_NOTEBOOK

_SAMPLE = 30  # notebooks that are read to tell which lab a download is for


@dataclass(frozen=True)
class Options:
    timestamps: bool = False  # each file's own time, in this machine's zone, is when it was handed in
    sheet: Path | None = None  # Moodle's grading worksheet
    timezone: str | None = None  # of the worksheet's times
    owners: Mapping[str, Sequence[str]] = field(default_factory=dict)  # students, by a file's name
    roster: Path | None = None  # if it is Moodle's worksheet, it serves as that too


def collect(course: Course, lab: str, path: Path | None, options: Options = Options()) -> Collected:
    """With no `path`, only the worksheet is read, for the hand-ins that are there already."""
    chooser = Chooser.of(course, course.require(lab))
    zone = None if options.timezone is None else read_zone(options.timezone)
    with ExitStack() as stack:
        download = Download()
        if path:
            download = read_download(path, Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
            if not download.entries and not download.refused:
                raise LabError(
                    f"{path} has no files in it. Give the platform's zip, or a folder of notebooks."
                )
            _require_this_lab(course, chooser, download.entries, path)
        stack.enter_context(course.locked())
        gradebook = stack.enter_context(open_gradebook(course))
        done, deadline = Collected(unplaced=download.refused), Deadline.of(course, lab, gradebook)

        matcher = Matcher(course, lab, gradebook, done)
        uploads = matcher.uploads(download.entries)
        moodle = matcher.moodle_owners(uploads)
        if worksheet := _worksheet(options, moodle):
            deadline.require_readable(worksheet)
        by_student = matcher.match(uploads, options.owners, worksheet)

        enrol(gradebook, matcher.new_people)
        save_students(course, matcher.notes)
        reassign(course, gradebook, lab, matcher.moves)
        follow_accounts(course, gradebook, set(course.labs()) - {lab}, matcher.accounts)
        drop_unused(course, gradebook, matcher.left_behind)

        ledger = load_ledger(course, lab)
        try:
            placer = Placer(course, chooser, ledger, options.timestamps, done)
            for student, own in sorted(by_student.items()):
                placer.place(student, own)
            if worksheet:
                worksheet.remember_groups({one.account: one.name for one in moodle}, ledger.groups)
                ledger.timezone = zone or ledger.timezone
                done.late += deadline.note_times(worksheet, ledger)
                if not ledger.timezone and ledger.clock_times:
                    zone = datetime.now().astimezone().tzname()
                    done.notices.append(
                        f"The worksheet's times were read as {zone}. --timezone names another zone."
                    )
            elif done.new and any(one.platform == "moodle" for one in ledger.receipts.values()):
                done.notices.append(
                    "Moodle's download says nothing of groups or lateness. --sheet reads both from its worksheet."
                )
        finally:
            save_ledger(course, lab, ledger)
        return done


def _worksheet(options: Options, owners: list[Owner]) -> Worksheet | None:
    names = [owner.name for owner in owners]
    if options.sheet:
        return Worksheet(read_sheet(options.sheet), str(options.sheet), names)
    if options.roster and is_worksheet(sheet := read_sheet(options.roster)):
        worksheet = Worksheet(sheet, str(options.roster), names)
        # Another assignment's is still a good roster.
        if any(worksheet.behind(owner.account, owner.name, {}) for owner in owners):
            return worksheet
    if options.timezone:
        raise LabError("--timezone is for the times in Moodle's worksheet. Add --sheet, or leave it out.")
    return None


def _require_this_lab(course: Course, chooser: Chooser, entries: list[Entry], path: Path) -> None:
    """One student may hand in the wrong lab. If most did, the download is another lab's."""
    labs: Counter[str] = Counter()
    notebooks = [entry for entry in entries if looks_like_a_notebook(entry.parts[-1])]
    # A student's own zip may hold every lab.
    loose = [entry for entry in notebooks if entry.container is None] or notebooks
    for entry in loose[:: len(loose) // _SAMPLE + 1]:
        with suppress(LabError):  # listed when its student is placed
            labs[chooser.effort(Project(entry.read(MAX_NOTEBOOK))).other_lab or chooser.lab] += 1
    for other, count in labs.most_common(1):
        if count > 3 * labs[chooser.lab]:
            raise LabError(
                f"{path} holds notebooks of {other}, not of {chooser.lab}, so nothing was collected. Download "
                f"{chooser.lab}'s, or run `grader collect {typed(course.given)} {typed(other)} {typed(path)}`."
            )
