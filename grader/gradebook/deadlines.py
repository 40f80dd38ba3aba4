"""What nbgrader has no place for: time zones, the penalty by the day, and extensions given before a hand-in.

It is kept in deadlines.json. The due dates themselves are in the gradebook, where formgrader can change them too.
"""

from datetime import timedelta, tzinfo
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from grader.course.folder import Course
from grader.course.students import Students
from grader.gradebook.clocks import zone_named
from labkit.base import files
from labkit.base.validation import Strict, check_version, validate

FILE = "deadlines.json"
MAX_DAYS = 366


def _known(name: str) -> str:
    zone_named(name)
    return name


Amount = Annotated[str, Field(pattern=r"^\d{1,4}(\.\d+)?%?$")]  # points, or a share of the lab's full points
ZoneName = Annotated[str, AfterValidator(_known)]


class Policy(Strict):
    per_day: Amount
    grace_minutes: int = Field(0, ge=0, le=MAX_DAYS * 24 * 60)
    cap: Amount | None = None

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)

    def penalty(self, days: int, full_points: float) -> float:
        def in_points(amount: str) -> float:
            return float(amount[:-1]) * full_points / 100 if amount.endswith("%") else float(amount)

        penalty = days * in_points(self.per_day)
        return min(penalty, in_points(self.cap)) if self.cap else penalty


class LabDeadline(Strict):
    model_config = ConfigDict(frozen=False)

    timezone: ZoneName | None = None  # that its due date was given in
    policy: Policy | None = None  # in place of the course's
    # Days, by student. 0 is an extension that was taken back, which the gradebook must forget too.
    extensions: dict[str, Annotated[float, Field(ge=0, le=MAX_DAYS)]] = {}


class Deadlines(Strict):
    model_config = ConfigDict(frozen=False)

    version: int = 1
    timezone: ZoneName | None = None
    policy: Policy | None = None
    labs: dict[str, LabDeadline] = {}

    def of(self, lab: str) -> LabDeadline:
        return self.labs.setdefault(lab, LabDeadline())

    def zone(self, lab: str) -> tzinfo:
        return zone_named(self.of(lab).timezone or self.timezone or "UTC")

    def policy_of(self, lab: str) -> Policy | None:
        """A lab is exempt from the course's by a penalty of 0."""
        policy = self.of(lab).policy or self.policy
        return policy if policy and policy.penalty(1, 1) else None

    def extension(self, lab: str, student: str, known: Students) -> float | None:
        """A team has the longest of its members'. None if `grader extend` gave none."""
        ids = [student, *known.teams.get(lab, {}).get(student, [])]
        ids += [known.school_ids[one] for one in ids if one in known.school_ids]
        own = {files.nfc(one).casefold() for one in ids}
        given = self.of(lab).extensions
        return max((days for one, days in given.items() if one.casefold() in own), default=None)


def load_deadlines(course: Course) -> Deadlines:
    path = course.root / FILE
    if not path.is_file():
        return Deadlines()
    data = files.parse_json(files.read_text(path), str(path))
    check_version(data, 1, str(path))
    return validate(Deadlines, data, str(path))


def save_deadlines(course: Course, deadlines: Deadlines) -> None:
    labs = {lab: one for lab, one in sorted(deadlines.labs.items()) if one != LabDeadline()}
    kept = deadlines.model_copy(update={"labs": labs})
    files.write(course.root / FILE, kept.model_dump_json(indent=2, exclude_none=True) + "\n")
