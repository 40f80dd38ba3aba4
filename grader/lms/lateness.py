"""When Moodle work was handed in. Its download does not say; its worksheet does, on a clock of unknown zone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from grader.batch.hand_ins import LATE_FILE
from grader.course.folder import Course, typed
from grader.gradebook.penalties import Penalties
from grader.gradebook.timestamps import TIMESTAMP_FILE, in_utc, write_timestamp
from grader.lms.ledger import Ledger, Receipt
from grader.lms.worksheet import Participant, Worksheet
from labkit.base import files
from labkit.base.errors import LabError

_WIDEST_OFFSET = timedelta(hours=14)


def mark_late(course: Course, lab: str, student: str, is_late: bool) -> None:
    path = course.submitted(student, lab) / LATE_FILE
    if is_late:
        files.write(path, "The platform marked this hand-in late. Delete this file to excuse it.\n")
    else:
        path.unlink(missing_ok=True)


def time_needed(course: Course, lab: str, due: datetime | None, student: str) -> str:
    """The command that settles how late a hand-in is that the platform only marked late."""
    where = f"{typed(course.given)} {lab}"
    return f"grader received {where} {typed(student)} WHEN" if due else f"grader due {where} WHEN"


@dataclass(frozen=True)
class Deadline:
    course: Course
    lab: str
    due: datetime | None

    @classmethod
    def of(cls, course: Course, lab: str, gradebook: Any) -> "Deadline":
        return cls(course, lab, next((one.duedate for one in gradebook.assignments if one.name == lab), None))

    def note_times(self, worksheet: Worksheet, ledger: Ledger) -> list[str]:
        """Write each hand-in's time, unless the same was written before. Gives those who are late."""
        zone = ZoneInfo(ledger.timezone) if ledger.timezone else None
        late = []
        for student, receipt, participant in _timed(worksheet, ledger):
            folder, clock = self.course.submitted(student, self.lab), participant.clock_time()
            if not _is_about_what_counts(ledger, student, clock):
                receipt.time = receipt.time or ""
                continue
            # nbgrader knows nothing of Moodle's extensions, so there Moodle's own verdict counts.
            time = in_utc(clock, zone) if clock and not participant.has_extension else None
            is_marked = participant.is_late and not (time and self.due)
            if clock and time:
                ledger.clock_times[student] = clock
            else:
                ledger.clock_times.pop(student, None)
            if (noted := f"{time or participant.time}") != receipt.time:
                if time:
                    write_timestamp(folder, time)
                elif participant.has_extension:
                    (folder / TIMESTAMP_FILE).unlink(missing_ok=True)
                receipt.time = noted
            if is_marked != receipt.late:
                mark_late(self.course, self.lab, student, is_marked)
                receipt.late = is_marked
            if is_marked or (time and self.due and time > self.due):
                late.append(student)
        return late

    def require_readable(self, worksheet: Worksheet) -> None:
        unread = (one.time for one in worksheet.participants if one.time and not one.clock_time())
        if self.due and (time := next(unread, None)):
            raise LabError(
                f'{worksheet.where}: "{time}" cannot be read as a time. '
                "Set Moodle's language to English or Korean, and download the worksheet again."
            )

    def require_known(self, ledger: Ledger, worksheet: Worksheet | None) -> None:
        """Refuse an export whose late penalties depend on what the course has not been told."""
        moodle = {student: one for student, one in ledger.receipts.items() if one.platform == "moodle"}
        if not moodle or not (penalties := Penalties(self.course, self.lab)).are_set:
            return
        if worksheet:
            unknown = [
                student
                for student, receipt, one in _timed(worksheet, ledger)
                if receipt.time is None
                and (one.is_late or (one.time and self._may_be_late(one.clock_time())))
            ]
        else:
            unknown = [student for student, receipt in moodle.items() if self.due and receipt.time is None]
        unknown = [
            one for one in unknown if not (self.course.submitted(one, self.lab) / TIMESTAMP_FILE).exists()
        ]
        # By the day, the zone decides the penalty of any late hand-in, and not only whether it is late.
        depends_on_zone = self._may_be_late if penalties.policy else self._is_near
        near = [
            one
            for one, clock in ledger.clock_times.items()
            if one in moodle and depends_on_zone(clock) and not ledger.timezone
        ]
        where, sheet = (
            f"{typed(self.course.given)} {self.lab}",
            typed(worksheet.where if worksheet else "FILE"),
        )
        if unknown:
            raise LabError(
                f"{self.lab} has a late penalty, and only Moodle's grading worksheet says when {_some(unknown)} "
                f"handed in. Run `grader collect {where} --sheet {sheet}`, then `grader grade {where}`."
            )
        if worksheet and (again := self._handed_in_again(worksheet, ledger)):
            raise LabError(
                f"{worksheet.where} shows that {_some(again)} handed {self.lab} in again since it was collected. "
                f"Download the submissions again, and run `grader collect {where} ZIP --sheet {sheet}`."
            )
        if near:
            raise LabError(
                f"The penalty of {_some(near)} in {self.lab} depends on the time zone of Moodle's worksheet. "
                f"Run `grader collect {where} --sheet {sheet} --timezone ZONE`, with a zone such as Asia/Seoul, "
                f"then `grader grade {where}`."
            )

    def _handed_in_again(self, worksheet: Worksheet, ledger: Ledger) -> list[str]:
        clocks = {student: one.clock_time() for student, _, one in _timed(worksheet, ledger)}
        return [
            student
            for student, clock in clocks.items()
            if clock
            and clock > ledger.clock_times.get(student, clock)
            and _is_about_what_counts(ledger, student, clock)
        ]

    def _is_near(self, clock: datetime) -> bool:
        return self.due is not None and abs(clock - self.due) <= _WIDEST_OFFSET

    def _may_be_late(self, clock: datetime | None) -> bool:
        return self.due is not None and (clock is None or clock > self.due - _WIDEST_OFFSET)


def _timed(worksheet: Worksheet, ledger: Ledger) -> Iterator[tuple[str, Receipt, Participant]]:
    for student, receipt in ledger.receipts.items():
        behind = (
            worksheet.behind(receipt.account, receipt.account_name, ledger.groups)
            if receipt.platform == "moodle"
            else []
        )
        if behind:
            yield student, receipt, max(behind, key=lambda one: bool(one.time))


def _is_about_what_counts(ledger: Ledger, student: str, clock: datetime | None) -> bool:
    """Not if the worksheet is an old one, or its time is that of a later upload that replaced nothing."""
    counted = ledger.receipts[student]
    is_old = clock is not None and clock < ledger.clock_times.get(student, clock)
    later = (one for one in ledger.others.get(student, []) if one.modified > counted.modified)
    return not is_old and all(one.account != counted.account for one in later)


def _some(students: list[str]) -> str:
    return students[0] + (f" and {len(students) - 1} more" if students[1:] else "")
