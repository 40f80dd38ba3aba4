"""Which files a piece of code names, by importing them or in a string. Found without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from labkit.programs.names import without_magics

# A plain word is the name of a folder or a module only where code would give one.
_TAKES_A_PATH = re.compile(
    r"(?:\w*Path|open|join|joinpath|listdir|scandir|walk|r?glob|chdir|files|import_module|__import__|\w+Loader"
    r"|path\.(?:append|insert))$"
)
# These do nothing while a hand-in is graded, so their files are not needed.
_IDLE = re.compile(r"Lab|lab\.(?:test|compare|submit)")
_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
_RUN = re.compile(r"""^[ \t]*%run(?: +-\w+)* +["']?([^\s"']+)""", re.MULTILINE)
_PATTERN = re.compile(r"[^*?/]+/.*|.*[*?].*\.\w+")
_MAX_NAME = 300


def references(source: str) -> set[str]:
    """Paths with forward slashes, which may hold `*`. Most will be no file's."""
    found = [*_RUN.findall(source), *(name for module in _IMPORT.findall(source) for name in _module(module))]
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        found += _named(ast.parse(without_magics(source)), is_path=False)
    paths = (re.sub(r"^(?:\./|\*/)+", "", name.replace("\\", "/")) for name in found if len(name) < _MAX_NAME)
    return {path for path in paths if not {"*", "?"} & set(path) or _PATTERN.fullmatch(path)}


def _module(name: str) -> tuple[str, str]:
    top = name.partition(".")[0]
    return f"{top}.py", top


def _named(node: ast.AST, is_path: bool) -> Iterator[str]:
    match node:
        case ast.Import(names):
            yield from (name for alias in names for name in _module(alias.name))
        case ast.ImportFrom(module=str(module)):
            yield from _module(module)
        case ast.Constant(str(text)) if is_path:
            yield from (text, f"{text}.py", text.replace(".", "/") + ".py")
        case ast.Constant(str(text)) if re.search(r"[./\\]", text):
            yield text
        case ast.JoinedStr(values):
            yield "".join(str(part.value) if isinstance(part, ast.Constant) else "*" for part in values)
            yield from (
                name
                for part in values
                if isinstance(part, ast.FormattedValue)
                for name in _named(part, False)
            )
        case ast.Call(func) if _IDLE.fullmatch(_dotted(func)):
            pass
        case _:
            is_path = (
                isinstance(node, ast.Assign | ast.AnnAssign)
                or (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div))
                or (isinstance(node, ast.Call) and bool(_TAKES_A_PATH.search(_dotted(node.func))))
            )
            yield from (name for child in ast.iter_child_nodes(node) for name in _named(child, is_path))


def _dotted(node: ast.expr) -> str:
    return (
        f"{_dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")
    )
