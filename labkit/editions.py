"""The two editions of the course, and what the kit says in each."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal, get_args

Lang = Literal["en", "ko"]
LANGS: tuple[Lang, ...] = get_args(Lang)
MESSAGES = Path(__file__).with_name("messages")

_current: Lang = "en"


def speak(lang: Lang) -> None:
    """Set the edition for errors, which are raised far from anything that knows it."""
    global _current
    _current = lang


@contextmanager
def speaking(lang: Lang) -> Iterator[None]:
    before = _current
    speak(lang)
    try:
        yield
    finally:
        speak(before)


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((MESSAGES / f"{area}.toml").read_text(encoding="utf-8"))


def say(key: str, lang: Lang | None = None, /, **values: object) -> str:
    """The message `AREA.NAME` from messages/AREA.toml."""
    area, name = key.split(".")
    return catalogue(area)[name][lang or _current].format(**values)
