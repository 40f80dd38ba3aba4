"""The packages that a course adds: COURSE/requirements.txt for every lab, and source/LAB/requirements.txt for one."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from grader.authoring.answers import Answers, shipped_root
from grader.course.folder import Course, typed
from labkit.base import files
from labkit.base.errors import LabError

REQUIREMENTS = "requirements.txt"
KIT = "orchestration-labs"


def course_packages(course: Course) -> list[str]:
    return _read(course.root / REQUIREMENTS)


def lab_packages(course: Course, lab: str) -> list[str]:
    return _read(course.source(lab).with_name(REQUIREMENTS))


def all_packages(course: Course, lab: str) -> list[str]:
    return sorted({*course_packages(course), *lab_packages(course, lab)})


def require_installed(packages: Iterable[str]) -> None:
    """Before grading: a notebook that cannot import a package would lose its points."""
    if lacking := [line for line in packages if not _is_installed(Requirement(line))]:
        raise LabError(
            f"The lab's {REQUIREMENTS} asks for {', '.join(lacking)}, which the grader's Python lacks. "
            f"Install with: {typed(sys.executable)} -m pip install {' '.join(map(typed, lacking))}"
        )


def _is_installed(wanted: Requirement) -> bool:
    if wanted.marker and not wanted.marker.evaluate():
        return True
    try:
        return wanted.specifier.contains(metadata.version(wanted.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def kit_groups(course: Course, lab: str) -> list[str]:
    """What the kit adds for this lab: its own group. A course's lab gets the group that its world preloads."""
    groups = {path.stem: {pin.name for pin in pins_in(path)} for path in student_pins()}
    if lab in Answers.shipped().labs():
        return [lab] if lab in groups else []
    world = course.answers.registry.get(course.manifest(lab).world).definition
    wanted = {canonicalize_name(module.partition(".")[0]) for module in world.preload} - groups["student"]
    return [name for name, pinned in groups.items() if wanted & pinned][:1]


def kit_pins(course: Course, lab: str) -> list[str]:
    folder = shipped_root() / "requirements"
    return [line for group in kit_groups(course, lab) for line in _read(folder / f"{group}.txt")]


def student_pins() -> list[Path]:
    """The kit's files of requirements/ that a student may need."""
    folder = shipped_root() / "requirements"
    return [folder / "installer.txt", folder / "student.txt", *sorted(folder.glob("lab*.txt"))]


def pins_in(path: Path) -> list[Requirement]:
    return list(map(Requirement, _read(path)))


def refuse_conflicts(course: Course, lab: str) -> None:
    """Now, and not when each student's set-up fails."""
    kit = [
        pin
        for path in student_pins()
        if path.stem in ("installer", "student", *course.labs())
        for pin in pins_in(path)
    ]
    own = [Requirement(line) for name in course.labs() for line in all_packages(course, name)]
    for wanted in map(Requirement, all_packages(course, lab)):
        for other in (*kit, *own):
            is_same = canonicalize_name(other.name) == canonicalize_name(wanted.name)
            if is_same and (_rules_out(wanted, other) or _rules_out(other, wanted)):
                whose = "the kit" if other in kit else "the course"
                raise LabError(
                    f"A {REQUIREMENTS} of {lab} asks for {wanted}, but {whose} also installs {other}, and a "
                    "student has one environment for all labs. Allow that version, or leave the package out."
                )


def _rules_out(wanted: Requirement, other: Requirement) -> bool:
    """Whether `other` fixes a version that `wanted` does not allow. Under two markers, they may never meet."""
    fixed = [one.version for one in other.specifier if one.operator == "==" and "*" not in one.version]
    meet = not (wanted.marker and other.marker)
    return meet and any(not wanted.specifier.contains(version, prereleases=True) for version in fixed)


def _read(path: Path) -> list[str]:
    found = []
    for number, line in enumerate(files.read_text(path).split("\n") if path.is_file() else [], 1):
        if text := re.sub(r"(^|\s)#.*", "", line).strip():
            requirement = _parsed(text, f"{path}, line {number}")
            if canonicalize_name(requirement.name) != KIT:  # the zip holds the kit itself
                found.append(str(requirement))
    return found


def _parsed(text: str, where: str) -> Requirement:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise LabError(
            f"{where} does not name a package. Write one on each line, such as pandas==2.3.1. "
            "Options of pip (-r, -e, --index-url, --hash) and paths cannot go to students."
        ) from None
    address = urlsplit(requirement.url or "https://")
    is_public = address.scheme.endswith("https") and "@" not in address.netloc
    if not is_public and canonicalize_name(requirement.name) != KIT:
        raise LabError(
            f"{where} gives an address that students cannot use. Name a version of {requirement.name}, "
            "or give an https address with no password in it."
        )
    return requirement
