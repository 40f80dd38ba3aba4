"""The files beside a lab's source notebook, which go to students with it. Nothing private may be among them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.course.folder import Course, digest
from grader.course.packages import REQUIREMENTS
from labkit.base import files, windows_names
from labkit.base.errors import LabError
from labkit.programs.typed_keys import without_keys
from labkit.schema.notebook import load_notebook

# Every submission gets a copy, in a sandbox whose disk is small.
MAX_BYTES = 10 * files.MB
MAX_FILES = 500
MIN_SOLUTION = 50  # characters; a helper module may share a shorter one by chance

# What editors, systems and a run of the notebook leave behind. Nobody is told of these.
_LITTER = re.compile(
    r"\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|~\$.*|.*~|#.*#|.*\.(?:py[co]|bak|orig|swp|tmp)"
    r"|hand-in|.*\.threads\.sqlite.*",
    re.IGNORECASE,
)
# Each is tried on a file's name, and on the names of the folders above it.
_PRIVATE_NAMES = {
    r".*\.ipynb": "it is a notebook, which may hold the answers",
    r".*(?:(?<![a-z])(?:solutions?|solved|answers?|rubrics?)(?![a-z])|answerkey|정답|해답|답안|풀이).*": (
        "its name suggests answers. If it has none, rename it"
    ),
    r"(?:.*\.)?env(?:\.txt)?|.*\.(?:pem|key|p12|pfx)|id_(?:rsa|ecdsa|ed25519)"
    r"|(?:credentials|secrets?|(?:api.?)?keys?)\.\w+": (
        "its name suggests a key file. If it is none, rename it"
    ),
}
_KIT_NAMES = ("agents.md", "cases", "labkit", "worlds")
_SOLUTION = re.compile(r"BEGIN SOLUTION(.*?)#+ END SOLUTION", re.DOTALL)
_MARKERS = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")


@dataclass
class ExtraFiles:
    """Both by path below source/LAB/, composed and with forward slashes."""

    given: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason


def extra_files(course: Course, lab: str) -> ExtraFiles:
    found = ExtraFiles()
    paths = dict(_by_name(course, lab, found.left_out))
    _refuse_too_much(course.source(lab).parent, paths)
    solutions = solutions_in(course.source(lab)) if paths else []
    for name, path in paths.items():
        content = files.read_bytes(path, MAX_BYTES)
        if reason := private_content(content, solutions):
            found.left_out[name] = reason
        else:
            found.given[name] = content
    return found


def files_digest(course: Course, lab: str) -> str:
    """Changes with any of the files, and is empty for a lab that has none."""
    paths = dict(_by_name(course, lab, {}))
    return digest([], *(f"{name}:{digest([path])}" for name, path in paths.items())) if paths else ""


def walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: files.nfc(path.name)):
        if not _LITTER.fullmatch(path.name):
            yield from walk(path) if path.is_dir() and not path.is_symlink() else [path]


def _by_name(course: Course, lab: str, left_out: dict[str, str]) -> Iterator[tuple[str, Path]]:
    source, seen = course.source(lab), dict[str, str]()
    for path in walk(source.parent):
        if path in (source, source.with_name(REQUIREMENTS)):
            continue
        name = files.nfc(path.relative_to(source.parent).as_posix())
        if reason := _private_name(name, lab):
            left_out[name] = reason
        elif path.is_symlink() or not path.is_file():
            left_out[name] = "it is a link. Put a copy in its place"
        elif name.casefold() in seen:
            left_out[name] = f"on Windows and macOS it is the same file as {seen[name.casefold()]}. Rename it"
        else:
            seen[name.casefold()] = name
            yield name, path


def _private_name(name: str, lab: str) -> str | None:
    parts = PurePosixPath(name.lower()).parts
    if parts[0] in _KIT_NAMES:
        return "the kit uses that name in a student's folder. Rename it"
    if re.fullmatch(rf"{re.escape(lab)}(?:-copy\d+)?\.(?:py|md|html|pdf|tex|slides\.html)", parts[-1]):
        return "it is named like an export of the source notebook. If it is none, rename it"
    for pattern, reason in _PRIVATE_NAMES.items():
        if any(re.fullmatch(pattern, part, re.DOTALL) for part in parts):
            return reason
    return None if all(map(windows_names.is_allowed, parts)) else "Windows allows no such name. Rename it"


def solutions_in(source: Path) -> list[str]:
    found = (part for cell in load_notebook(source).cells for part in _SOLUTION.findall(cell.source))
    return [text for text in map(_squeezed, found) if len(text) >= MIN_SOLUTION]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def private_content(content: bytes, solutions: list[str]) -> str | None:
    content = content.replace(b"\0", b"")  # which leaves the ASCII of a UTF-16 file
    text = content.decode("utf-8", "replace")
    squeezed = _squeezed(text)
    if _MARKERS.search(text) or any(solution in squeezed for solution in solutions):
        return "it holds a solution. Take that out"
    if "PRIVATE KEY-----" in text or without_keys(content).content != content:
        return "it holds what looks like a key. Take that out"
    return None


def _refuse_too_much(folder: Path, paths: dict[str, Path]) -> None:
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise LabError(
            f"A lab can bring {MAX_FILES} files and {MAX_BYTES // files.MB} MB, and {folder}{os.sep} has "
            f"{len(sizes)} and {sum(sizes.values()) / files.MB:.1f} MB. The largest is {largest}. "
            "Move what students do not need out of that folder."
        )
