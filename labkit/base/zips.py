"""Zips as people make them. An entry's name is checked before anything may use it as a path."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence

from labkit.base import files
from labkit.base.errors import error

BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, OSError, ValueError)
IGNORED = (".", "__MACOSX", "__pycache__")

_UTF8_NAME = 0x800
_CLUTTER = {"thumbs.db", "desktop.ini"}


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def matters(parts: Sequence[str]) -> bool:
    """False for what a system or an editor leaves behind."""
    return (
        bool(parts)
        and not any(part.startswith(IGNORED) for part in parts)
        and parts[-1].lower() not in _CLUTTER
    )


def is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def members(listed: Sequence[zipfile.ZipInfo]) -> Iterator[tuple[tuple[str, ...], zipfile.ZipInfo]]:
    """The files that matter, each with the parts of its name."""
    for info, name in zip(listed, _names_of(listed), strict=True):
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match(r"/|[A-Za-z]:", name):
            raise error("files.zip_leads_out", name=name)
        if not name.endswith("/") and matters(parts):
            yield parts, info


def _names_of(listed: Sequence[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its own code page, and macOS in UTF-8, both without saying so."""
    raw = [
        b"" if info.flag_bits & _UTF8_NAME else info.orig_filename.encode("cp437", "replace")
        for info in listed
    ]
    # Of all together: one name is too short to tell by.
    encoding = files.encoding_of(b"\n".join(raw), files.ALL_CODE_PAGES)
    return [
        files.tidy(name.decode(encoding, "replace") or info.filename).replace("\\", "/")
        for name, info in zip(raw, listed, strict=True)
    ]


def pack(contents: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes on every machine, so nothing is dated or compressed."""
    with io.BytesIO() as buffer:
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in sorted(contents.items()):
                info = zipfile.ZipInfo(name)
                info.create_system, info.external_attr = 3, 0o100644 << 16
                archive.writestr(info, content)
        return buffer.getvalue()
