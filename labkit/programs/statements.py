"""What each top-level statement of a cell defines and uses, also in a cell that does not compile."""

import ast
import re
import warnings
from contextlib import suppress
from typing import NamedTuple

from labkit.programs.names import names_in, without_magics
from labkit.world.request import APPS

# A webhook is defined like a name. This one stands for any that the source does not spell out.
UNNAMED_WEBHOOK = "/"

_WEBHOOK = re.compile(r"""\.webhook\(\s*(?:["']([\w.-]+)["'])?|^@[\w.]+\(lab\)""", re.MULTILINE)
_APP = re.compile(r"""\.app\(\s*["']([\w.-]+)["']""")
_IMPORTED = re.compile(r"\b(?:import|as) +(\w+)")
_CHANGED = re.compile(
    r"^[ \t]*(\w+)(?:\[.*\] *[+|]?=(?!=)|\.(?:append|extend|insert|update|setdefault|add\w*)\()", re.MULTILINE
)
_LOOKS_DEFINED = re.compile(
    r"^[ \t]*(?:async +)?(?:def|class) +(\w+)|^(\w+(?:, *\w+)*) *(?::[^=\n]+|\[.*\] *)?[+|]?=(?!=)",
    re.MULTILINE,
)


class Statement(NamedTuple):
    last_line: int  # as IPython counts, without the blank lines that begin the cell
    defines: frozenset[str]
    uses: frozenset[str] = frozenset()
    is_import: bool = False


def webhook_name(name: str) -> str:
    return UNNAMED_WEBHOOK + name


def statements_in(source: str) -> list[Statement]:
    """A cell that is not Python is a single statement, read by its look."""
    source = re.sub(r"\A\s*\n", "", source)
    for code in (source, without_magics(source)):
        with (
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return [_read(node) for node in ast.parse(code).body]
    return [Statement(source.count("\n") + 1, looks_defined(source).union(_IMPORTED.findall(source)))]


def looks_defined(source: str) -> frozenset[str]:
    """What a cell was meant to define, imports aside, going by the look of its lines."""
    listed = " ".join(part for parts in _LOOKS_DEFINED.findall(source) for part in parts)
    return frozenset(re.findall(r"\w+", listed)) | _webhooks(source)


def _read(node: ast.stmt) -> Statement:
    code = ast.unparse(node)
    names = names_in(code)
    # `TOOLS.append(...)` defines TOOLS anew, from what it was.
    changed = set() if names.functions else names.needed & set(_CHANGED.findall(code))
    webhooks = _webhooks(code)
    uses = names.needed | (names.functions if webhooks else frozenset())
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    return Statement(node.end_lineno or node.lineno, names.defined | changed | webhooks, uses, is_import)


def _webhooks(code: str) -> frozenset[str]:
    return frozenset(
        map(webhook_name, [*_WEBHOOK.findall(code), *(APPS + app for app in _APP.findall(code))])
    )
