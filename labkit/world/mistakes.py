"""A mistake in a world, as one line: the file, the place and the fix."""

import inspect
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from labkit.base import i18n
from labkit.base.errors import LabError


class WorldError(LabError):
    """A mistake of the world's author, never of a student."""


def at(path: Path | str, line: int | None, what: str) -> WorldError:
    text = " ".join(what.split())
    return WorldError(i18n.text("world.at", path=path, line=line, what=text) if line else f"{path}: {text}")


def in_function(function: Callable[..., Any], key: str, **values: object) -> WorldError:
    code = inspect.unwrap(function).__code__
    what = i18n.text(f"world.{key}", function=function.__name__, **values)
    return at(code.co_filename, code.co_firstlineno, what)


def raised(problem: BaseException, source: Path) -> WorldError:
    """`problem` came out of the world at `source`, a file or a folder."""
    if isinstance(problem, WorldError):
        return problem
    if isinstance(problem, SyntaxError):
        return at(problem.filename or source, problem.lineno, i18n.text("world.syntax", cause=problem.msg))
    frames = traceback.extract_tb(problem.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(source)]
    path, line = (own[-1].filename, own[-1].lineno) if own else (source, None)
    if isinstance(problem, LabError):
        return at(path, line, str(problem))
    key = "world.crashed"
    if isinstance(problem, ModuleNotFoundError):
        key = "world.no_package"
    elif "coroutine" in str(problem):
        key = "world.not_awaited"
    return at(path, line, i18n.text(key, cause=f"{type(problem).__name__}: {str(problem)[:300].rstrip('.')}"))
