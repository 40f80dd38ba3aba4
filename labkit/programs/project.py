"""What a student hands in: a notebook or a script, with the modules and data files that go with it."""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePosixPath

from labkit.base import files, i18n, windows_names, zips
from labkit.base.errors import LabError, error
from labkit.programs.folders import Folder, Reader, below, matching, walk, zip_folder
from labkit.programs.references import references
from labkit.programs.typed_keys import text_without_keys, without_keys
from labkit.schema.notebook import MAX_CODE, MAX_NOTEBOOK, read_notebook

# For all the files beside the notebook or the script, together.
MAX_FILES = 200
MAX_BYTES = 5 * files.MB
MAX_NAME = 80  # characters, of each file or folder

# From a folder that the student chose to upload, these are taken even if no code names them.
_TEXT = re.compile(r"\.(?:py|txt|md|jsonl?|[ct]sv|toml|ya?ml|xml|ini|cfg|sql|j2|jinja2?)$", re.IGNORECASE)
# The first two would stand in for the kit; the others tell the grader when work came in.
_RESERVED = re.compile(r"(?:labkit|grader)(?:\.py)?|timestamp\.txt|late\.txt", re.IGNORECASE)
_NOT_OWN = re.compile(r"hand-in/.*|.*\.ipynb.*|.*\.threads\.sqlite.*|.*\.py[co]", re.IGNORECASE)


def looks_like_a_notebook(name: str) -> bool:
    # A browser or a mail program may add an extension of its own.
    return ".ipynb" in name.lower() and not name.lower().endswith((".zip", ".pdf", ".html"))


def looks_like_a_script(name: str, lab: str) -> bool:
    """LAB.py, with whatever a platform puts before it, and the number that a second copy gets."""
    pattern = rf"(?:^|[\W_])(?<!test_){re.escape(lab)}(?: ?\(\d+\)|-\d+)?\.py(?:\.txt)?$"
    return bool(re.search(pattern, name, re.IGNORECASE))


def looks_like_a_program(name: str, lab: str) -> bool:
    return looks_like_a_notebook(name) or looks_like_a_script(name, lab)


@dataclass(frozen=True)
class Project:
    content: bytes  # the notebook's or the script's
    is_script: bool = False
    files: Mapping[str, bytes] = field(default_factory=dict)  # by their paths from it
    used: Collection[str] = ()  # those of them that the code names
    left_out: Mapping[str, str] = field(default_factory=dict)  # for each, a message in messages/project.toml

    def name(self, lab: str) -> str:
        return f"{lab}.py" if self.is_script else f"{lab}.ipynb"

    def all_files(self, lab: str) -> dict[str, bytes]:
        return {**self.files, self.name(lab): self.content}

    def packed(self, lab: str) -> bytes:
        """One file: a notebook that needs nothing else, or a zip."""
        return zips.pack(self.all_files(lab)) if self.files or self.is_script else self.content

    def without_keys(self) -> "Project":
        return replace(
            self,
            content=text_without_keys(self.content) if self.is_script else without_keys(self.content).content,
            files={name: text_without_keys(content) for name, content in self.files.items()},
        )

    def without(self, given: Collection[str]) -> "Project":
        """Less its copies of the lab's own files, which the grader has."""
        return replace(
            self,
            files={name: content for name, content in self.files.items() if name not in given},
            used=[name for name in self.used if name not in given],
            left_out={name: cause for name, cause in self.left_out.items() if name not in given},
        )

    def replaced_by(self, given: Mapping[str, bytes]) -> list[str]:
        """A note for each of the lab's own files of which it has another version."""
        changed = (name for name, content in given.items() if self.files.get(name, content) != content)
        return [i18n.text("project.replaced", name=name) for name in changed]

    def notes(self) -> list[str]:
        by_cause: dict[str, list[str]] = {}
        for name, cause in self.left_out.items():
            by_cause.setdefault(cause, []).append(name)
        limits = {"files": MAX_FILES, "size": MAX_BYTES // files.MB}
        return [i18n.text(cause, names=", ".join(names)[:300], **limits) for cause, names in by_cause.items()]


def gather(
    content: bytes,
    folder: Folder,
    *,
    script: str | None = None,
    also: Collection[str] = (),
    is_uploaded: bool = True,
) -> Project:
    """A notebook, or the script called `script`, with what it needs of the folder that it lies in.

    The folder where a student works may hold anything, so of that only what the code names is taken, and `also`.
    """
    beside = {
        name: found for name, found in folder.items() if name != script and not _NOT_OWN.fullmatch(name)
    }
    taken = _Taken()
    waiting: list[tuple[str, tuple[str, ...]]] = [(name, ()) for name in also]
    waiting += (
        [(name, ()) for source in _sources(content, script) for name in references(source)] if beside else []
    )
    for name, near in waiting:
        pattern = [part for part in name.split("/") if part not in ("", ".")]
        for start in {(), near} if pattern and not name.startswith("/") else ():
            for parts, read in islice(matching(below(beside, start), pattern, start), 2 * MAX_FILES):
                if (new := taken.add(parts, read)) and parts[-1].endswith(".py"):
                    waiting += [
                        (other, parts[:-1])
                        for source in _sources(new, parts[-1])
                        for other in references(source)
                    ]
    used, left_out = list(taken.files), dict(taken.left_out)
    if is_uploaded:
        for parts, read in sorted(islice(_text_files(beside), 20 * MAX_FILES), key=_code_first):
            taken.add(parts, read)
    return Project(content, script is not None, dict(sorted(taken.files.items())), used, left_out)


def _text_files(folder: Folder) -> Iterator[tuple[tuple[str, ...], Reader]]:
    return ((parts, read) for parts, read in walk(folder) if _TEXT.search(parts[-1]))


def _code_first(file: tuple[tuple[str, ...], Reader]) -> tuple[object, ...]:
    parts, _ = file
    return not parts[-1].endswith(".py"), len(parts), parts


def _sources(content: bytes, script: str | None) -> list[str]:
    with suppress(LabError):  # whoever reads it next says what is wrong
        if script:
            return [files.decode(content[:MAX_CODE], script)]
        return [cell.source for cell in read_notebook(content, "").cells if cell.kind == "code"]
    return []


@dataclass
class _Taken:
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    room: int = MAX_BYTES

    def add(self, parts: tuple[str, ...], read: Reader) -> bytes | None:
        """Its content, if it is taken now."""
        name = "/".join(parts)
        if name in self.files or name in self.left_out or _NOT_OWN.fullmatch(name):
            return None
        if _RESERVED.fullmatch(parts[0]):
            self.left_out[parts[0]] = "project.reserved"
        elif name.endswith(".py") and parts[0].removesuffix(".py") in sys.stdlib_module_names:
            self.left_out[name] = "project.hides_python"
        elif any(len(part) > MAX_NAME or not windows_names.is_allowed(part) for part in parts):
            self.left_out[name] = "project.bad_name"
        else:
            try:
                content = read(self.room if len(self.files) < MAX_FILES else -1)
            except LabError:
                self.left_out[name] = "project.too_much"
                return None
            self.files[name], self.room = content, self.room - len(content)
            return content
        return None


def unpack(content: bytes, labs: Collection[str], where: str) -> Project:
    """A notebook's bytes, or those of a zip that has the notebook or the script of one of `labs`."""
    if not zips.is_zip(content):
        return Project(content)
    folder = zip_folder(content, where)
    found = dict(walk(folder))
    own = [parts for parts in found if any(looks_like_a_script(parts[-1], lab) for lab in labs)]
    notebooks = [parts for parts in found if looks_like_a_notebook(parts[-1])]
    own = [*(parts for parts in notebooks if PurePosixPath(parts[-1]).stem in labs), *own] or notebooks
    if not own:
        raise error("project.no_program", where=where, example=min(labs, default="LAB"))
    first, *others = [parts for parts in own if len(parts) == min(map(len, own))]
    if rivals := [parts for parts in others if _without_suffix(parts) != _without_suffix(first)]:
        raise error("project.several", where=where, names=", ".join(map("/".join, [first, *rivals]))[:300])
    script = None if first in notebooks else first[-1]
    return gather(found[first](MAX_NOTEBOOK), below(folder, first[:-1]), script=script)


def _without_suffix(parts: tuple[str, ...]) -> PurePosixPath:
    return PurePosixPath(*parts).with_suffix("")
