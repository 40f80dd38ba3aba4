"""What was collected for a lab: collected/LAB.json."""

from datetime import datetime

from pydantic import BaseModel

from grader.course.folder import Course
from labkit import files
from labkit.formats import check_version, validate


class Receipt(BaseModel):
    """The upload that counts."""

    name: str  # as it was in the download
    digest: str
    upload: int = 0
    modified: datetime


class Ledger(BaseModel):
    version: int = 1
    receipts: dict[str, Receipt] = {}  # by student
    participants: dict[str, str] = {}  # the student behind each of Moodle's participant ids


def load_ledger(course: Course, lab: str) -> Ledger:
    path = course.root / "collected" / f"{lab}.json"
    if not path.is_file():
        return Ledger()
    data = files.parse_json(files.read_text(path, 50 * files.MB), str(path))
    check_version(data, 1, str(path))
    return validate(Ledger, data, str(path))


def save_ledger(course: Course, lab: str, ledger: Ledger) -> None:
    files.write(course.root / "collected" / f"{lab}.json", ledger.model_dump_json(indent=1))
