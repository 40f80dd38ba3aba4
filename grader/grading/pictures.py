"""Take the pictures out of a student's Markdown, so that pages can show them while the rest stays text."""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, unquote_to_bytes

from grader.schema.marks import Picture
from labkit.schema.notebook import Cell

# How a picture stands in the text of `Work`.
SHOWN = re.compile(r"!\[([^\]\n]*)\]\(attachment:(\w+)\)")

_DATA = (
    r"data:(?P<mime>image/[\w.+-]+)(?:;[\w=-]+){0,3}?;base64,"
    r"(?P<data>(?:[A-Za-z0-9+/=%\s]++(?=[)\"'>])|[A-Za-z0-9+/=%]++))"
)
_NAME = r"attachment:(?P<name>picture_[0-9a-f]{16})"
_FORMS = (
    rf"!\[(?P<label>[^\]\n]{{0,2000}})\]\(\s*<?{_NAME}>?(?:\s+[\"'][^\n)]{{0,2000}})?\s*\)",
    rf"<img\b(?P<label>)[^<>]{{0,2000}}?{_NAME}[^<>]{{0,2000}}>",
    rf"^ {{0,3}}\[(?P<label>[^\]\n]{{1,200}})\]:\s*<?{_NAME}>?",
    rf"(?<!\]\()(?P<label>){_NAME}",
)


def extract_pictures(cell: Cell, pictures: dict[str, Picture]) -> str:
    """The cell's text, with each picture added to `pictures` and written in the one form of `SHOWN`."""

    def kept(mime: str, encoded: str) -> str | None:
        if not (content := _decoded(mime, encoded)):
            return None
        name = f"picture_{hashlib.sha256(content).hexdigest()[:16]}"
        pictures[name] = Picture(mime=mime, data=base64.b64encode(content).decode("ascii"))
        return f"attachment:{name}"

    text = re.sub(_DATA, lambda found: kept(found["mime"], found["data"]) or found[0], cell.source)
    for name in sorted(cell.attachments, key=len, reverse=True):
        spellings = "|".join(map(re.escape, (name, quote(name), name.replace(" ", "%20"))))
        used = re.compile(f"attachment:(?:{spellings})")
        if used.search(text) and (target := kept(*cell.attachments[name])):
            text = used.sub(target, text)
    for form in _FORMS:
        text = re.sub(form, r"![\g<label>](attachment:\g<name>)", text, flags=re.MULTILINE | re.IGNORECASE)
    return text


def pieces(text: str, pictures: dict[str, Picture]) -> Iterator[tuple[str, str | None]]:
    """Plain text with None, and a picture's label with its name. A picture is shown once, where it first is."""
    start, seen = 0, set()
    for found in SHOWN.finditer(text):
        if found[2] in pictures and found[2] not in seen:
            yield text[start : found.start()], None
            yield found[1], found[2]
            start = found.end()
            seen.add(found[2])
    yield text[start:], None


def _decoded(mime: str, encoded: str) -> bytes | None:
    if not re.fullmatch(r"image/[\w.+-]+", mime, re.ASCII):
        return None
    if encoded.lstrip().startswith("<"):  # an SVG may be stored as it is
        return encoded.encode("utf-8", "replace")
    with suppress(binascii.Error, UnicodeError):
        return base64.b64decode(unquote_to_bytes(encoded) + b"==")
    return None
