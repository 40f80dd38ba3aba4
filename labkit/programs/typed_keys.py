"""Take API keys out of a notebook before it leaves the student's hands, and again when it is collected."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from labkit.base import i18n, keys
from labkit.base.errors import LabError
from labkit.schema.notebook import cells_in, parse_notebook

PLACEHOLDER = "KEY_REMOVED_BY_LABKIT"

# OpenAI, Anthropic, OpenRouter and DeepSeek; Tavily; Groq; xAI; Perplexity; NVIDIA; Cerebras; Fireworks;
# Together; Upstage; Replicate; Hugging Face; LangSmith; Pinecone; GitHub; Google; AWS.
_PREFIX = (
    r"(?:sk-(?:proj-|svcacct-|admin-|ant-|or-v1-)?|tvly-|gsk_|xai-|pplx-|nvapi-|csk-|fw_|tgp_v1_|up_"
    r"|r8_|hf_|lsv2_|pcsk_|gh[pousr]_|github_pat_|AIza|AKIA)"
)
_VALUE = r"[\w+/~-][\w.+/~-]{14,}[\w+/~-]=*"
_SHAPED = re.compile(rf"(?:(?<![\w-])|(?<=\\[nt])){_PREFIX}[\w-]{{16,}}", re.ASCII)
# NAME = "v", NAME: str = "v", "NAME": "v", env["NAME"] = "v", setdefault("NAME", "v"), %env NAME v, Bearer v
_ASSIGNED = re.compile(
    r"(?:(?:api|secret|access|subscription|openai|azure|tavily)[_ -]?(?:key|키)|(?:api|access|auth|hf)[_-]?token"
    r"|bearer)(?:_?\d)?[\"'\]]{0,2}(?:: ?str)?[\s:=,]{1,40}(?:SecretStr\(|\(\s{0,40})?"
    rf"(?:[rfb]?(?P<quote>[\"'`“‘]{{1,3}}))?(?P<value>{_VALUE})",
    re.ASCII | re.IGNORECASE,
)
_LONG_WORD = re.compile(r"(?<![\w.+/~-])[\w.+/~-]{15}", re.ASCII)
_DUMMY = re.compile(rf"{PLACEHOLDER}|(?<![a-z0-9])your|example|placeholder|needed|required", re.IGNORECASE)
# Colour codes come between a traceback's name and its value, and a picture's text may look like anything.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|;base64,[\w+/=]+")
_BINARY = re.compile(r"(?:image|audio|video)/(?!svg)|application/pdf")


@dataclass(frozen=True)
class Cleaned:
    content: bytes
    # The cells that held a key, by their numbers from 1. None stands for the notebook's own metadata.
    places: tuple[int | None, ...] = ()


def without_keys(content: bytes) -> Cleaned:
    """The notebook with a placeholder for each key. The same bytes if it has no key."""
    try:
        document = parse_notebook(content, "")
        found = {key for text in set(_texts(document)) if len(text) > 15 for key in _keys_in(text)}
        if not found:
            return Cleaned(content)
        pattern = re.compile("|".join(map(re.escape, sorted(found, key=len, reverse=True))))
        cleaned = _mapped(document, lambda text: pattern.sub(lambda key: _placeholder(key[0]), text))
        text = json.dumps(cleaned, ensure_ascii=False, indent=1) + "\n"
        return Cleaned(text.encode("utf-8", "backslashreplace"), _places(document, pattern))
    except (LabError, RecursionError):
        return Cleaned(text_without_keys(content))  # a damaged notebook is kept for the instructor to mend


def text_without_keys(content: bytes) -> bytes:
    """Only the keys' own bytes change. Windows' UTF-16 has a zero after each of them."""
    found = set(_keys_in(content.replace(b"\0", b"").decode("latin-1").replace('\\"', '"')))
    for key in sorted(found, key=len, reverse=True):
        for encoding in ("utf-8", "utf-16-le"):
            content = content.replace(key.encode(encoding), _placeholder(key).encode(encoding))
    return content


def key_notices(content: bytes, beside: Mapping[str, bytes] = {}) -> list[str]:
    """What to tell the student about the keys that were taken out of a notebook and its files, whenever that was."""
    names = [name for name, held in beside.items() if PLACEHOLDER.encode() in held.replace(b"\0", b"")]
    notices = [i18n.text("project.key_in_files", names=", ".join(names)[:300])] if names else []
    with suppress(LabError, RecursionError):
        places = (
            _places(parse_notebook(content, ""), re.compile(PLACEHOLDER))
            if PLACEHOLDER.encode() in content
            else ()
        )
        if cells := [str(place) for place in places if place]:
            notices.append(i18n.text("notebook.key_in_cells", cells=", ".join(cells)))
        elif places:
            notices.append(i18n.text("notebook.key_in_metadata"))
    return notices


def _keys_in(text: str) -> Iterator[str]:
    text = _NOT_TEXT.sub("", text)
    if not _LONG_WORD.search(text):  # most cells, and the patterns below are slow
        return
    for match in _SHAPED.finditer(text):
        # With an underscore, the prefix may also begin a Python name.
        if _is_secret(match[0]) and ("-" in match[0] or _is_random(match[0])):
            yield match[0]
    for match in _ASSIGNED.finditer(text):
        if _is_secret(value := match["value"]) and (match["quote"] or _is_random(value)):
            yield value
    if keys.any_known():  # the student's own key, printed bare
        words = re.findall(_VALUE, text, re.ASCII)
        yield from (word for word in words if keys.hide(word) == keys.HIDDEN and _is_secret(word))


def _is_secret(value: str) -> bool:
    """A dummy is made of words, as in sk-no-key-here, or of filler, as in sk-xxxx."""
    pieces = [
        piece for piece in re.findall("[A-Za-z0-9]+", value) if not re.fullmatch(r"[xX]+|(\d)\1*", piece)
    ]
    return not _DUMMY.search(value) and (_is_random(value) or any(len(piece) >= 16 for piece in pieces))


def _is_random(value: str) -> bool:
    """Whether it changes between digits, capitals and small letters more often than a name does."""
    pieces = re.findall("[A-Za-z0-9]{8,}", value)
    runs = sum(len(re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]", piece)) for piece in pieces)
    is_mixed = len(re.findall(r"\d[A-Za-z]|[A-Za-z]\d", " ".join(pieces))) >= 3
    return is_mixed or runs >= 10


def _placeholder(key: str) -> str:
    """It keeps the key's prefix and length, which the student's code may check."""
    prefix = re.match(_PREFIX, key)
    return f"{prefix[0] if prefix else ''}{PLACEHOLDER}".ljust(len(key), "x")


def _places(document: dict[str, Any], pattern: re.Pattern[str]) -> tuple[int | None, ...]:
    rest = {name: value for name, value in document.items() if name not in ("cells", "worksheets")}
    parts: list[tuple[int | None, Any]] = [*enumerate(cells_in(document), 1), (None, rest)]
    return tuple(place for place, part in parts if any(map(pattern.search, _texts(part))))


def _texts(value: Any) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    _mapped(value, note)
    return found


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    """Parsed JSON with each of its texts changed. A text that is stored as lines is changed as a whole."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        if value and all(isinstance(line, str) for line in value):
            whole = "".join(value)
            if whole.splitlines(keepends=True) == value:
                return change(whole).splitlines(keepends=True)
        return [_mapped(item, change) for item in value]
    if isinstance(value, dict):
        return {
            change(name): item if _BINARY.match(name) else _mapped(item, change)
            for name, item in value.items()
        }
    return value
