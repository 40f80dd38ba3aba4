"""What was collected for a lab, and what was written into the platform's sheets: collected/LAB.json."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from grader.course.folder import Course
from grader.lms.owners import Platform, canvas_claim, moodle_claim
from labkit.base import files
from labkit.base.validation import check_version, validate

VERSION = 2


class Receipt(BaseModel):
    """One hand-in, as it came."""

    name: str  # as it was in the download
    digest: str  # of the notebook or the script
    files: str = ""  # and of the whole, if other files came with it
    upload: int = 0
    modified: datetime
    platform: Platform = "plain"
    account: str = ""
    account_name: str = ""
    is_by_name: bool = False  # only the name said whose it is
    is_doubtful: bool = False  # and since then a roster has brought a namesake
    is_named: bool = False  # the instructor chose this very file
    # What was last written to late.txt and timestamp.txt, so that the instructor's changes to them stay.
    late: bool = False
    time: str | None = None

    @property
    def work(self) -> tuple[str, str]:
        return self.digest, self.files


class Ledger(BaseModel):
    version: int = VERSION
    receipts: dict[str, Receipt] = {}  # the hand-in that counts, by student
    others: dict[str, list[Receipt]] = {}  # those that it replaced, or that came too late to replace it
    clock_times: dict[str, datetime] = {}  # from a Moodle worksheet, by student, as its clock showed them
    groups: dict[str, list[str]] = {}  # by a Moodle group's account, its members' when it was first seen
    timezone: str | None = None  # of that clock, if the instructor named it
    column: str | None = None  # in the Canvas gradebook, if the instructor named it
    written: dict[str, list[float]] = {}  # by the sheet's cell, our grades that it may still hold

    def all_of(self, student: str) -> list[Receipt]:
        counted = self.receipts.get(student)
        return [*self.others.get(student, []), *([counted] if counted else [])]

    def accounts(self) -> list[tuple[str, Receipt]]:
        """Each student with the hand-in that counts; if that came by e-mail, with their last on a platform."""
        students = dict.fromkeys([*self.others, *self.receipts])
        return list(
            {one: it for one in students for it in self.all_of(one) if it.platform != "plain"}.items()
        )


def load_ledger(course: Course, lab: str) -> Ledger:
    path = course.root / "collected" / f"{lab}.json"
    if not path.is_file():
        return Ledger()
    data = files.parse_json(files.read_text(path, 50 * files.MB), str(path))
    check_version(data, VERSION, str(path))
    ledger = validate(Ledger, data, str(path))
    return _from_version_1(ledger, data, lab) if data.get("version", 1) == 1 else ledger


def _from_version_1(ledger: Ledger, data: dict[str, Any], lab: str) -> Ledger:
    """It had only each file's name, and the student behind each of Moodle's participant ids."""
    for receipt in ledger.receipts.values():
        found = (moodle_claim(part) or canvas_claim(part, lab) for part in receipt.name.split("/"))
        if (claim := next(filter(None, found), None)) and claim.owner:
            receipt.platform, receipt.account = claim.owner.platform, claim.owner.account
            receipt.account_name, receipt.late = claim.owner.name, claim.late
    known = {receipt.account for receipt in ledger.receipts.values()}
    for participant, student in data.get("participants", {}).items():
        if (account := f"moodle:{participant}") not in known:
            receipt = Receipt(name="", digest="", modified=datetime.min, platform="moodle", account=account)
            ledger.others.setdefault(student, []).append(receipt)
    ledger.version = VERSION
    return ledger


def save_ledger(course: Course, lab: str, ledger: Ledger) -> None:
    files.write(course.root / "collected" / f"{lab}.json", ledger.model_dump_json(indent=1))
