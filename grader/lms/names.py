"""Compare people's names as platforms and students write them, and make folder names of them."""

import hashlib
import re
import unicodedata

from labkit.base import files

MAX_ID = 100  # characters
MAX_ID_BYTES = 240  # file systems allow 255, and results/ adds ".json"

# What Windows forbids in a folder's name, and what nbgrader would read as a pattern.
_UNFIT = re.compile(r'[\\/:*?"<>|\[\]\x00-\x1f\x7f]')
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def as_id(text: str) -> str:
    """`text` as a folder's name on any system. Two long texts that begin alike stay apart."""
    name = _UNFIT.sub("_", files.tidy(text)).strip(" .")
    if len(name) > MAX_ID or len(name.encode()) > MAX_ID_BYTES:
        start = name[: MAX_ID - 9].encode()[: MAX_ID_BYTES - 9].decode(errors="ignore")
        name = f"{start}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return f"{name}_" if not name or _RESERVED.fullmatch(name) else name


def key(text: str) -> str:
    return files.nfc(text).strip().casefold()


def words(text: str) -> list[str]:
    """Combining marks belong to their word, which `\\w` does not know: Thai and Devanagari are full of them."""
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in key(text)).split()


def joined(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """A name with its words run together, starting from each: "Doe, Jane" meets "Jane Doe" and "doejane"."""
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def could_be_one(name: str, other: str) -> bool:
    """Whether one name is the other, perhaps with a middle name, a login or a group's name added."""
    return any(
        set(words(short)) <= set(words(long)) or any(one in joined(long) for one in spellings(short))
        for short, long in ((name, other), (other, name))
    )
