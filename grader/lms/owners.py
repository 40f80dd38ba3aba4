"""Whose a file is, going by the name that the platform or the student gave it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?:(?P<upload>\d+)_.+|(?:text|link)\.html)"
)
_CANVAS = re.compile(
    r"(?P<name>\w*?)(?P<late>_(?:LATE|late))?_(?P<id>\d+)_(?:(?P<upload>\d+)_.+|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_.*)?")
_EXTENSION = re.compile(r"\.ipynb.*$|\.[A-Za-z][A-Za-z0-9]{1,3}$", re.IGNORECASE)
_COPY = re.compile(
    r" ?\(\d+\)|[-_ ]+(?:copy ?\d*|final|최종본?|수정본?|사본|복사본|v\d+)(?![^\W_])", re.IGNORECASE
)
# Folders that a student's own zip brings along.
_NOBODY = {
    "",
    "my-work",
    "hand-in",
    "orchestration-labs",
    "submitted",
    "submission",
    "submissions",
    "untitled",
}


@dataclass(frozen=True)
class Owner:
    platform: Literal["canvas", "moodle", "plain"]
    id: str  # Canvas: the user's. Moodle: the participant's, which differs from one assignment to the next
    name: str


@dataclass(frozen=True)
class Claim:
    owner: Owner
    upload: int = 0  # Canvas numbers its uploads in order
    late: bool = False


def claims(names: Sequence[Sequence[str]], lab: str) -> list[Claim | None]:
    """A claim for each path, given as its parts; None where nothing says whose it is."""
    by_platform = [next(filter(None, map(_platforms, parts)), None) for parts in names]
    if any(by_platform):
        return by_platform
    # A folder around the whole class is nobody's, as long as the names below it tell the students apart.
    skip = 0
    while len({tuple(parts[: skip + 1]) for parts in names}) == 1 and any(
        _plain(parts[skip + 1 :], lab) for parts in names if ".ipynb" in parts[-1].lower()
    ):
        skip += 1
    return [_plain(parts[skip:], lab) for parts in names]


def _platforms(part: str) -> Claim | None:
    if found := _MOODLE.fullmatch(part):
        return Claim(Owner("moodle", found["id"], found["name"]))
    if found := _CANVAS_ANONYMOUS.fullmatch(part):
        return Claim(
            Owner("canvas", f"anon-{found['id']}", ""), int(found["upload"] or 0), bool(found["late"])
        )
    if found := _CANVAS.fullmatch(part):
        return Claim(
            Owner("canvas", found["id"], found["name"]), int(found["upload"] or 0), bool(found["late"])
        )
    return None


def _plain(parts: Sequence[str], lab: str) -> Claim | None:
    for at, part in enumerate(parts):
        is_file = at == len(parts) - 1 or part.lower().endswith(".zip")
        name = _COPY.sub("", _EXTENSION.sub("", part)) if is_file else part
        name = re.sub(
            rf"(?<![A-Za-z])(?:{re.escape(lab)}|(?:lab|실습)[ _-]?\d\d?)(?!\d)(?:-\d$)?", "", name, flags=re.I
        )
        name = name.strip(" _-.")
        if name.lower() not in _NOBODY:
            return Claim(Owner("plain", name, name))
    return None
