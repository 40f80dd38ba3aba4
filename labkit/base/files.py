"""Read files as people save them, and write files so that a crash leaves the old one whole."""

import codecs
import json
import os
import re
import unicodedata
import uuid
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import chardet

from labkit.base.errors import error

MB = 1024 * 1024
MAX_DEPTH = 100

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# The fewer there are to choose from, the less text it takes. The kit's own files are in English or Korean;
# people's names are in any language.
OWN_CODE_PAGES = ("cp949", "cp1252")
ALL_CODE_PAGES = ("cp949", "cp932", "gb18030", "big5", "cp874", *(f"cp{page}" for page in range(1250, 1258)))


def nfc(text: str) -> str:
    """Compose Hangul, which macOS often saves as separate letters."""
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=1)  # a notebook is asked about several times in a row
def encoding_of(data: bytes, code_pages: Sequence[str] = OWN_CODE_PAGES) -> str:
    # ASCII says nothing of a code page, and much of it drowns the few words that do.
    data = re.sub(rb"([\x01-\x7f])[\x01-\x7f]+([\x01-\x7f])", rb"\1\2", data)
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=(*_UNICODE, *code_pages))[
        "encoding"
    ]
    return "utf-8" if found in ("ascii", None) else codecs.lookup(str(found)).name


def decode(data: bytes, where: str, code_pages: Sequence[str] = OWN_CODE_PAGES) -> str:
    try:
        text = data.decode(encoding_of(data, code_pages))
    except UnicodeDecodeError as problem:
        raise error("files.not_text", where=where, byte=problem.start) from None
    return nfc(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def read_bytes(path: Path, limit: int) -> bytes:
    if path.is_dir():
        raise error("files.folder", path=path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise error("files.missing", path=path, cwd=Path.cwd()) from None
    except OSError as problem:
        raise error("files.unreadable", path=path, cause=problem.strerror) from None
    if len(data) > limit:
        raise error("files.too_big", path=path, limit=limit // MB)
    return data


def read_text(path: Path, limit: int = 5 * MB) -> str:
    return decode(read_bytes(path, limit), str(path))


def parse_json(text: str, where: str) -> Any:
    """Parse JSON that a person typed. A repeated key is refused: its first value would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise error("files.repeated_key", where=where, key=key)
            found[key] = value
        return found

    if not text.strip():
        raise error("files.empty", where=where)
    try:
        value = json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as problem:
        raise error(
            "files.bad_json", where=where, line=problem.lineno, column=problem.colno, cause=problem.msg
        ) from None
    except RecursionError:
        raise error("files.too_deep", where=where, limit=MAX_DEPTH) from None
    except ValueError:
        raise error("files.long_number", where=where) from None
    try:
        return tidy(value)
    except RecursionError:
        raise error("files.too_deep", where=where, limit=MAX_DEPTH) from None


def tidy(value: Any, depth: int = 0) -> Any:
    """Parsed JSON, safe to compare, show and save: composed, with no lone surrogate, and not too deep."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, str):
        return value if value.isascii() else nfc(value.encode("utf-8", "replace").decode("utf-8"))
    if isinstance(value, list):
        return [tidy(item, depth + 1) for item in value]
    if isinstance(value, dict):
        # Most keys and texts are ASCII, and are spared a call: this runs on every message.
        return {
            key if type(key) is str and key.isascii() else tidy(key): (
                item if type(item) is str and item.isascii() else tidy(item, depth + 1)
            )
            for key, item in value.items()
        }
    return value


def json_or_text(data: bytes | str) -> Any:
    """What came over the wire: its JSON if it is JSON, else its text."""
    text = data.decode("utf-8-sig", "replace") if isinstance(data, bytes) else data
    try:
        return tidy(json.loads(text))
    except (ValueError, RecursionError):
        return text


def to_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def write(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    data = content.encode("utf-8") if isinstance(content, str) else content
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as problem:
        raise error("files.unwritable", path=path, cause=problem.strerror) from None
