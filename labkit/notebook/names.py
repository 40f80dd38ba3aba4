"""Which global names a cell defines and uses, found without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
_WEBHOOK = re.compile(r"""\blab\.webhook\(["']([\w.-]+)|^@[\w.]+\(lab\)""", re.MULTILINE)
_BINDING = re.compile(r"^(\w+) *[=:]|\b(?:def|class|import|as) +(\w+)", re.MULTILINE)


class Names(NamedTuple):
    defined: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def names_in(source: str) -> Names:
    # symtable refuses top-level await, which a notebook allows.
    code = re.sub(r"\b(?:await|async) ", "", _MAGIC.sub(r"\1pass", source))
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


class Statement(NamedTuple):
    last_line: int  # as IPython counts, without the blank lines that begin the cell
    defined: frozenset[str]
    needed: frozenset[str]
    webhooks: list[str]  # "" for what a world serves under names of its own, as with @research.graph(lab)


def statements_in(source: str) -> list[Statement]:
    """A cell's top-level statements. One that is not Python is a single statement, read by its look."""
    code = _MAGIC.sub(r"\1pass", re.sub(r"\A\s*\n", "", source))
    lines = code.split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            ends = [node.end_lineno or node.lineno for node in ast.parse(code).body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        defined = frozenset(bound or imported for bound, imported in _BINDING.findall(code))
        return [Statement(len(lines), defined, frozenset(), _WEBHOOK.findall(code))]
    texts = (("\n".join(lines[start:end]), end) for start, end in pairwise([0, *ends]))
    return [
        Statement(end, names_in(text).defined, names_in(text).needed, _WEBHOOK.findall(text))
        for text, end in texts
    ]


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (
        symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced() and symbol.is_global()
    )
    for child in table.get_children():
        yield from _globals(child)
