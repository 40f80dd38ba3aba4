"""What kind of download this is, decided once for all its files, and whose each file says it is."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.lms.file_names import SECTION, name_in
from grader.lms.names import joined, key
from labkit.programs.project import looks_like_a_program

Platform = Literal["canvas", "moodle", "plain"]
Parts = Sequence[str]

_UPLOAD = r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_{_UPLOAD}")
_CANVAS = re.compile(rf"(?P<name>[^\s.]*?)(?P<late>_(?:LATE|late))?_(?P<id>[1-9]\d*)_{_UPLOAD}")
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# Where Canvas has its two numbers, students put a date or a date and a time.
_DATE = re.compile(r"20\d\d_(?:1[0-2]|[1-9])_\d\d?(?!\d)|20\d\d[01]\d[0-3]\d_\d{6}(?!\d)")


@dataclass(frozen=True)
class Owner:
    platform: Platform
    id: str  # Canvas: the user's. Moodle: the participant's or the group's, new for each assignment
    name: str
    school_ids: tuple[str, ...] = ()  # what the platform's sheet gives beside the name
    email: str = ""

    @property
    def account(self) -> str:
        """Ids of different platforms never meet."""
        return f"{self.platform}:{key(self.id)}"


def is_lasting(account: str) -> bool:
    """Whether it is the same person's in every lab. Moodle's and anonymous ids are made for each assignment."""
    return not account.startswith(("moodle:", "canvas:anon-"))


@dataclass(frozen=True)
class Claim:
    owner: Owner | None = None
    upload: int = 0  # Canvas numbers its uploads in order
    late: bool = False
    doubt: str = "nothing says whose it is"  # why there is no owner


def claims(paths: Sequence[Parts], lab: str, students_in: Callable[[str], set[str]]) -> list[Claim]:
    """A claim for each path. `students_in` gives the ids of the known students whom a text could mean."""
    moodle = [next(filter(None, map(moodle_claim, parts)), None) for parts in paths]
    canvas = _canvas_claims(paths, lab)
    if any(moodle) or any(canvas):
        platform, found = ("Moodle", moodle) if any(moodle) else ("Canvas", canvas)
        return [one or Claim(doubt=f"it is not named as {platform} names a hand-in") for one in found]
    return _plain_claims(paths, lab, students_in)


def own_name(name: str, claim: Claim) -> str:
    """A file's name without what the platform put before it."""
    if not claim.owner or claim.owner.platform == "plain":
        return name
    patterns = (_MOODLE,) if claim.owner.platform == "moodle" else (_CANVAS_ANONYMOUS, _CANVAS)
    found = next(filter(None, (pattern.fullmatch(name) for pattern in patterns)), None)
    return (found and claim.owner.id.endswith(found["id"]) and found["file"]) or name


def moodle_claim(part: str) -> Claim | None:
    found = _MOODLE.fullmatch(part)
    return Claim(Owner("moodle", found["id"], found["name"])) if found else None


def canvas_claim(part: str, lab: str) -> Claim | None:
    if found := _CANVAS_ANONYMOUS.fullmatch(part):
        owner = Owner("canvas", f"anon-{found['id']}", "")
    elif (found := _CANVAS.fullmatch(part)) and not _DATE.match(part, found.start("id")):
        if found["name"] and not name_in(found["name"], lab):
            return None
        owner = Owner("canvas", found["id"], found["name"])
    else:
        return None
    return Claim(owner, int(found["upload"] or 0), bool(found["late"]))


def _canvas_claims(paths: Sequence[Parts], lab: str) -> list[Claim | None]:
    """All None, unless the download as a whole is one that Canvas could have made."""
    found: list[Claim | None] = []
    uploads: dict[Parts, Claim | None] = {}  # a student's zip is one upload
    folders: dict[Parts, set[str]] = defaultdict(set)
    has_notebooks = any(looks_like_a_program(parts[-1], lab) for parts in paths)
    for parts in paths:
        at, claim = next(
            ((at, one) for at, part in enumerate(parts) if (one := canvas_claim(part, lab))), (0, None)
        )
        found.append(claim)
        if has_notebooks and not looks_like_a_program(parts[-1], lab):
            continue  # a camera numbers its pictures much as Canvas does
        if claim and claim.owner:
            uploads[tuple(parts[: at + 1])] = claim
            folders[tuple(parts[:at])].add(claim.owner.id)
        else:
            uploads[tuple(parts[:2])] = None
    named = [one for one in uploads.values() if one]
    ids = {(one.owner.id, one.owner.name) for one in named if one.owner}
    numbers = {(one.upload, one.owner.id) for one in named if one.owner and 0 < one.upload < 100}
    is_canvas = (
        2 * len(named) >= len(uploads)
        # Canvas gives a user one name, starts no count anew for each, and makes no folder for each.
        and len(dict(ids)) == len(ids)
        and len(dict(numbers)) == len(numbers)
        and not (len(folders) > 1 and all(len(users) == 1 for users in folders.values()))
    )
    return found if is_canvas else [None] * len(paths)


def _plain_claims(paths: Sequence[Parts], lab: str, students_in: Callable[[str], set[str]]) -> list[Claim]:
    names = [[name_in(part, lab, is_file=part is parts[-1]) for part in parts] for parts in paths]
    notebooks = [own for own, parts in zip(names, paths, strict=True) if looks_like_a_program(parts[-1], lab)]
    # A folder around the whole class is nobody's, as long as the names below it tell the students apart.
    skip = 0
    while (
        len({tuple(parts[: skip + 1]) for parts in paths}) == 1
        and any(any(own[skip + 1 :]) for own in notebooks)
        and not students_in(names[0][skip])
    ):
        skip += 1
    below: dict[str, set[str]] = defaultdict(set)
    for own in notebooks:
        first, *rest = [*filter(None, own[skip:]), ""]
        if rest and rest[0] and not _is_part(first, rest[0]):
            below[first].add(key(rest[0]))
    found = [_plain([*filter(None, own[skip:])], below, students_in) for own in names]
    sections: dict[Owner | None, set[str]] = defaultdict(set)
    for claim, parts in zip(found, paths, strict=True):
        sections[claim.owner].update([*filter(SECTION.fullmatch, parts[:-1])][-1:])
    twice = Claim(doubt="another section has a hand-in under the same name")
    return [twice if claim.owner and len(sections[claim.owner]) > 1 else claim for claim in found]


def _is_part(name: str, other: str) -> bool:
    return joined(name) in joined(other) or joined(other) in joined(name)


def _plain(names: list[str], below: dict[str, set[str]], students_in: Callable[[str], set[str]]) -> Claim:
    """`names` are those in the file's path, the outermost first."""
    known = {name: found for name in names if (found := students_in(name))}
    if known and not set.intersection(*known.values()):
        return Claim(doubt=f"its path names different students ({', '.join(known)})")
    if not names:
        return Claim()
    if not known and len(below.get(names[0], ())) > 1:
        return Claim(doubt=f'"{names[0]}" may be one student, or a folder of several')
    name = min(known, key=lambda one: len(known[one]), default=names[0])
    return Claim(Owner("plain", name, name))
