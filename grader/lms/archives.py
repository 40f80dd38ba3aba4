"""The files in a zip or a folder, zips inside it included. An entry's name is never used as a path on disk."""

import os
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from labkit.base import files, zips
from labkit.base.errors import LabError

MAX_DOWNLOAD = 2048 * files.MB  # packed or unpacked
MAX_INNER = 200 * files.MB  # one student's zip, unpacked
MAX_ENTRIES = 100_000
MAX_DEPTH = 3

_LINK = "it is a link, not a file. Ask for the file itself."


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]  # an inner zip counts as a folder
    modified: datetime
    open: Callable[[], IO[bytes]]
    container: "Entry | None" = None  # the inner zip that it came from

    @property
    def uploaded(self) -> datetime:
        """The time of the outermost file, which the student's own zip cannot set."""
        return self.container.uploaded if self.container else self.modified

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self, limit: int) -> bytes:
        try:
            with self.open() as file:
                data = file.read(limit + 1)
        except zips.BAD_ZIP as problem:
            cause = "it has a password" if "encrypted" in str(problem) else str(problem)[:80]
            raise LabError(f"it cannot be unpacked ({cause}). Ask for it again.") from None
        if len(data) > limit:
            raise LabError(
                f"it is over {limit // files.MB} MB. Ask for a smaller one, with its outputs cleared."
            )
        return data


@dataclass
class Download:
    entries: list[Entry] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # each with its reason
    unpacked: int = 0


def read_download(path: Path, scratch: Path, stack: ExitStack) -> Download:
    """The entries stay readable while `stack` is open. Inner zips are copied to `scratch`."""
    download = Download()
    if path.is_dir():
        found = list(_in_folder(path, download))
    elif not path.is_file():
        raise LabError(f"{path}: no such file or folder. Give the zip that the platform made, or a folder.")
    elif path.suffix.lower() in (".ipynb", ".py"):
        found = [_on_disk(path, path.parent)]
    elif path.stat().st_size > MAX_DOWNLOAD:
        raise LabError(f"{path} is over {MAX_DOWNLOAD // files.MB} MB. Download the class in parts.")
    else:
        try:
            archive = stack.enter_context(_opened(path))
            found = _in_zip(archive, None, MAX_DOWNLOAD, download, archive.open)
        except LabError as problem:
            raise LabError(f"{path} was refused, and nothing was collected: {problem}") from None
    _add(found, download, scratch, depth=1)
    return download


def _add(entries: list[Entry], download: Download, scratch: Path, depth: int) -> None:
    for entry in entries:
        if not entry.parts[-1].lower().endswith(".zip"):
            download.entries.append(entry)
            continue
        # One student's bad zip must not cost the others theirs.
        try:
            if depth >= MAX_DEPTH:
                raise LabError(f"zips are nested more than {MAX_DEPTH} deep. Ask for the notebook itself.")
            copy = scratch / f"{uuid.uuid4().hex}.zip"
            files.write(copy, entry.read(MAX_INNER))
            with _opened(copy) as archive:
                inner = _in_zip(archive, entry, MAX_INNER, download, partial(_member, copy))
            _add(inner, download, scratch, depth + 1)
        except LabError as problem:
            download.refused.append((entry.name, str(problem)))


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zips.BAD_ZIP:
        raise LabError("it is not a zip, or it is cut short. Download it again.") from None


def _member(path: Path, info: zipfile.ZipInfo) -> IO[bytes]:
    # Opened anew each time: a class's zips, all open together, would use up the file handles.
    with zipfile.ZipFile(path) as archive:
        return archive.open(info)


def _in_zip(
    archive: zipfile.ZipFile,
    container: Entry | None,
    limit: int,
    download: Download,
    opener: Callable[[zipfile.ZipInfo], IO[bytes]],
) -> list[Entry]:
    listed, above = archive.infolist(), container.parts if container else ()
    size = sum(info.file_size for info in listed)
    if size > limit or download.unpacked + size > 2 * MAX_DOWNLOAD or len(listed) > MAX_ENTRIES:
        raise LabError(
            f"it unpacks to over {limit // files.MB} MB or {MAX_ENTRIES:,} files. Make a smaller one."
        )
    download.unpacked += size
    entries = []
    for parts, info in zips.members(listed):
        if zips.is_link(info):
            download.refused.append(("/".join((*above, *parts)), _LINK))
        else:
            entries.append(Entry((*above, *parts), _time_of(info), partial(opener, info), container))
    return entries


def _in_folder(root: Path, download: Download) -> Iterator[Entry]:
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if zips.matters((name,)))
        for path in (Path(parent, name) for name in sorted(names) if zips.matters((name,))):
            if path.is_symlink() or not path.is_file():
                download.refused.append((path.relative_to(root).as_posix(), _LINK))
            else:
                yield _on_disk(path, root)


def _on_disk(path: Path, root: Path) -> Entry:
    raw = os.fsencode(path.relative_to(root).as_posix())
    parts = tuple(files.tidy(raw.decode(files.encoding_of(raw, files.ALL_CODE_PAGES), "replace")).split("/"))
    return Entry(parts, datetime.fromtimestamp(path.stat().st_mtime), lambda: path.open("rb"))


def _time_of(info: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*info.date_time)
    except ValueError:
        return datetime(1980, 1, 1)
