"""Keep API keys out of everything that the kit shows or saves."""

import re
from collections.abc import Callable
from typing import Any

HIDDEN = "[key]"
# Local servers take placeholders such as "ollama", which are no secret and may be ordinary words.
MIN_SECRET = 12
_RUN = 6

_known: set[str] = set()


def remember(key: str) -> None:
    if key:
        _known.add(key)


def any_known() -> bool:
    return bool(_secrets())


def _secrets() -> list[str]:
    return sorted((key for key in _known.copy() if len(key) >= MIN_SECRET), key=len, reverse=True)


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    if isinstance(value, dict):
        return {_each_text(name, change): _each_text(item, change) for name, item in value.items()}
    return change(value) if isinstance(value, str) else value


def hide(value: Any) -> Any:
    """Text or parsed JSON, without any whole key."""
    secrets = _secrets()

    def hidden(text: str) -> str:
        for key in secrets:
            text = text.replace(key, HIDDEN)
        return text

    return _each_text(value, hidden) if secrets else value


def hide_echoes(value: Any) -> Any:
    """A provider's error, without the parts of a key that it may quote, as in sk-ab***wxyz."""
    keys = _known.copy()

    def hidden(found: re.Match[str]) -> str:
        word = found[0].rstrip(".")
        runs = [word[at : at + _RUN] for at in range(len(word) - _RUN + 1)]
        is_echo = word.startswith("sk-") or "**" in word or word in keys
        is_echo |= any(word.endswith(key[-4:]) or any(run in key for run in runs) for key in _secrets())
        return HIDDEN + found[0][len(word) :] if is_echo else found[0]

    return _each_text(hide(value), lambda text: re.sub(r"[\w*.…-]+", hidden, text, flags=re.ASCII))


def unfinished(text: str) -> int:
    """How many characters at the end of a stream so far may turn out to be the start of a key."""
    starts = (size for key in _secrets() for size in range(1, len(key)) if text.endswith(key[:size]))
    return max(starts, default=0)
