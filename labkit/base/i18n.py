"""The two editions of the course, and what the kit says in each."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal, get_args

Lang = Literal["en", "ko"]
LANGS: tuple[Lang, ...] = get_args(Lang)
MESSAGES = Path(__file__).with_name("messages")

_default: Lang = "en"
_chosen: ContextVar[Lang | None] = ContextVar("language", default=None)


def set_language(lang: Lang) -> None:
    """Set the process's edition, for errors, which are raised far from anything that knows it."""
    global _default
    _default = lang
    _chosen.set(None)


@contextmanager
def language(lang: Lang) -> Iterator[None]:
    """Another edition for this thread or task alone."""
    token = _chosen.set(lang)
    try:
        yield
    finally:
        _chosen.reset(token)


@cache
def _read(path: Path) -> dict[str, dict[str, str]]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


class Messages:
    """The message `AREA.NAME` is in AREA.toml: the one in `folder` if there is one, else the kit's."""

    def __init__(self, folder: Path = MESSAGES) -> None:
        self._areas = {path.stem: path for path in folder.glob("*.toml")}

    def catalogue(self, area: str) -> dict[str, dict[str, str]]:
        return _read(self._areas.get(area) or MESSAGES / f"{area}.toml")

    def text(self, key: str, lang: Lang | None = None, /, **values: object) -> str:
        area, name = key.split(".")
        return self.catalogue(area)[name][lang or _chosen.get() or _default].format(**values)


KIT = Messages()
text = KIT.text
