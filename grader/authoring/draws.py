"""Fill a case template with names, ids and facts drawn from a seed."""

import random
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from jinja2 import Environment, StrictUndefined, meta

from labkit.base.i18n import LANGS, Lang

_EXPRESSION = re.compile(r"\{\{((?:(?!\}\}|\{\{).)*)\}\}", re.DOTALL)


def josa(word: Any, particles: str) -> str:
    """The word with the Korean particle that fits it: `particles` is like "이/가", the form after a consonant first."""
    last = str(word)[-1]
    closed = (ord(last) - 0xAC00) % 28 != 0 if "가" <= last <= "힣" else last in "013678"
    return f"{word}{particles.split('/')[0 if closed else 1]}"


def joined(first: Any, then: Any) -> Any:
    """One table from two. Of anything but lists and dicts, the later counts."""
    if isinstance(first, list) and isinstance(then, list):
        return [*first, *then]
    return first | then if isinstance(first, dict) and isinstance(then, dict) else then


_JINJA = Environment(undefined=StrictUndefined, autoescape=False, keep_trailing_newline=True)
_JINJA.filters["josa"] = josa


@lru_cache(maxsize=4096)
def _compiled(text: str) -> tuple[Callable[..., Any], list[str]]:
    """A string that is one {{ expression }} keeps the value's type; any other gives text."""
    names = sorted(meta.find_undeclared_variables(_JINJA.parse(text)))
    whole = _EXPRESSION.fullmatch(text)
    if whole:
        return _JINJA.compile_expression(whole[1], undefined_to_none=False), names
    return _JINJA.from_string(text).render, names


class Draws:
    """The values of one case. A name that is not defined draws from the pool of that name: `faq`, `faq2`."""

    def __init__(self, pools: Mapping[str, Any], lang: Lang, seed: str, avoid: "Draws | None" = None) -> None:
        self.data: dict[str, Any] = {}  # what the drawn entries add to the world
        self._pools = pools
        self._lang = lang
        self._random = random.Random(seed)
        self._used: set[tuple[str, int]] = set()
        self._avoided = avoid._used if avoid else set()
        self._values: dict[str, Any] = {"draw": self.draw, "number": self.number, "lang": lang}

    def _pick(self, pool: str, options: range) -> int:
        # Only random() is promised to give the same sequence in every Python.
        start = int(self._random.random() * len(options))
        for taken in (self._used | self._avoided, self._used):
            for step in range(len(options)):
                option = options[(start + step) % len(options)]
                if (pool, option) not in taken:
                    self._used.add((pool, option))
                    return option
        raise ValueError(f'the pool "{pool}" has too few entries for this case')

    def number(self, low: int = 10000, high: int = 99999) -> int:
        return self._pick("number", range(low, high + 1))

    def draw(self, pool: str) -> Any:
        if pool not in self._pools:
            raise ValueError(f'there is no pool "{pool}"')
        entry = self._edition(self._pools[pool])
        if isinstance(entry, list):
            entry = self._edition(entry[self._pick(pool, range(len(entry)))])
        if not isinstance(entry, dict):
            return self.fill(entry)
        fields: dict[str, Any] = {}
        for key, value in entry.items():
            fields[key] = self.fill(value, fields)
        for table, rows in fields.get("data", {}).items():
            self.data[table] = joined(self.data.get(table), rows)
        return fields

    def define(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            self._values[name] = self.fill(value)

    def fill(self, node: Any, local: Mapping[str, Any] | None = None) -> Any:
        node = self._edition(node)
        if isinstance(node, dict):
            return {str(self.fill(key, local)): self.fill(value, local) for key, value in node.items()}
        if isinstance(node, list):
            return [self.fill(item, local) for item in node]
        if not isinstance(node, str) or ("{{" not in node and "{%" not in node):
            return node
        evaluate, names = _compiled(node)
        local = local or {}
        for name in names:
            if (
                name not in local
                and name not in self._values
                and (pool := name.rstrip("0123456789")) in self._pools
            ):
                self._values[name] = self.draw(pool)
        value = evaluate({**self._values, **local})
        if isinstance(value, StrictUndefined):
            str(value)  # raises, naming what is undefined
        return value

    def _edition(self, node: Any) -> Any:
        is_translated = isinstance(node, dict) and node.keys() == set(LANGS)
        return node[self._lang] if is_translated else node
