"""Compare people's names as platforms and students write them, and make folder names of them."""

import hashlib
import re
import unicodedata

from labkit.base import files, windows_names

MAX_ID = 100  # characters
MAX_ID_BYTES = 240  # file systems allow 255, and results/ adds ".json"

_UNFIT = re.compile(r"[\[\]\x7f]")  # nbgrader would read brackets as a pattern


def as_id(text: str) -> str:
    """`text` as a folder's name on any system. Two long texts that begin alike stay apart."""
    name = windows_names.allowed(_UNFIT.sub("_", files.tidy(text)).lstrip(" ."))
    if len(name) > MAX_ID or len(name.encode()) > MAX_ID_BYTES:
        start = name[: MAX_ID - 9].encode()[: MAX_ID_BYTES - 9].decode(errors="ignore")
        name = f"{start}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return name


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
