"""Which global names a cell defines and uses, found without running it."""

import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)


class Names(NamedTuple):
    defined: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()


def without_magics(source: str) -> str:
    return _MAGIC.sub(r"\1pass", source)


@lru_cache(maxsize=1024)
def names_in(source: str) -> Names:
    # symtable refuses top-level await, which a notebook allows.
    code = re.sub(r"\b(?:await|async) ", "", without_magics(source))
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(code, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    bound = [symbol for symbol in top.get_symbols() if symbol.is_assigned() or symbol.is_imported()]
    defined = frozenset(symbol.get_name() for symbol in bound)
    functions = frozenset(symbol.get_name() for symbol in bound if symbol.is_namespace())
    # `PROMPT = PROMPT + "..."` and `PROMPT += "..."` need the name that they define.
    rebound = {match[1] for match in re.finditer(r"^(\w+) *(?:[+|]=|=.*\b\1\b)", code, re.MULTILINE)}
    return Names(defined, functions, frozenset(_globals(top)) - defined | rebound)


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced() and symbol.is_global()
    )
    for child in table.get_children():
        yield from _globals(child)
