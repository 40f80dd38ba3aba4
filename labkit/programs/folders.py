"""One view of a student's files, whether they are on disk or in a zip. Nothing is read until it is wanted."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path

from labkit.base import files, zips
from labkit.base.errors import error

MAX_ENTRIES = 100_000
MAX_DEPTH = 12

Reader = Callable[[int], bytes]  # it raises LabError for a file of more bytes than it is given
Folder = Mapping[str, "Reader | Folder"]


class DiskFolder(Mapping[str, "Reader | Folder"]):
    """It has no links: one could point at the answers, or at another student's work."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _listed(self) -> dict[str, Path]:
        with suppress(OSError):
            found = (path for path in self._path.iterdir() if zips.matters([path.name]))
            return {
                files.tidy(path.name): path
                for path in sorted(found)
                if not path.is_symlink() and (path.is_file() or path.is_dir())
            }
        return {}

    def __getitem__(self, name: str) -> "Reader | Folder":
        path = self._listed[name]
        return DiskFolder(path) if path.is_dir() else partial(files.read_bytes, path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


def folder_of(entries: Iterable[tuple[Sequence[str], Reader]]) -> Folder:
    """Of two files with one name, the later counts."""
    root: dict[str, Reader | Folder] = {}
    for parts, read in entries:
        folder = root
        for part in parts[:-1]:
            if not isinstance(below := folder.get(part), dict):
                below = folder[part] = {}
            folder = below
        folder[parts[-1]] = read
    return root


def zip_folder(content: bytes, where: str) -> Folder:
    def read(info: zipfile.ZipInfo, name: str, limit: int) -> bytes:
        if info.file_size > limit:
            raise error("files.too_big", path=name, limit=limit // files.MB)
        try:
            with archive.open(info) as file:
                return file.read(limit)
        except zips.BAD_ZIP:
            raise error("files.bad_zip", where=where) from None

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zips.BAD_ZIP:
        raise error("files.bad_zip", where=where) from None
    if len(listed := archive.infolist()) > MAX_ENTRIES:
        raise error("files.zip_too_many", where=where, limit=MAX_ENTRIES)
    return folder_of(
        (parts, partial(read, info, "/".join(parts)))
        for parts, info in zips.members(listed)
        if not zips.is_link(info)
    )


def walk(found: Reader | Folder, parts: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Reader]]:
    """Every file at or below it, but for installed packages."""
    if not isinstance(found, Mapping):
        yield parts, found
    elif len(parts) < MAX_DEPTH and not {"site-packages", "node_modules"} & set(parts):
        for name, below in found.items():
            yield from walk(below, (*parts, name))


def matching(
    found: Reader | Folder, pattern: Sequence[str], parts: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Reader]]:
    """The files that a path's parts name, with all that is in a folder that they name."""
    if not pattern:
        yield from walk(found, parts)
    elif isinstance(found, Mapping):
        first, *rest = pattern
        if first == "**":
            rest = []
        names = [name for name in found if fnmatchcase(name, first)] if "*" in first else [first]
        for name in filter(found.__contains__, names):
            yield from matching(found[name], rest, (*parts, name))


def below(folder: Folder, parts: Sequence[str]) -> Folder:
    for part in parts:
        found = folder[part]
        folder = found if isinstance(found, Mapping) else {}
    return folder
