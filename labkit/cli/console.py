"""What both commands share: output that any terminal can show, and the exit statuses."""

import codecs
import io
import sys
from enum import StrEnum

import typer

from labkit.base import keys
from labkit.base.errors import LabError, error
from labkit.base.i18n import Lang
from labkit.display.text import safe

NEEDS_ATTENTION = 1
COULD_NOT_RUN = 2

_PLAINER = {"✔": "+", "✘": "x", "·": "-", "→": ">", "←": "<", "…": "...", "≈": "~"}


class Edition(StrEnum):
    en = "en"
    ko = "ko"

    @property
    def lang(self) -> Lang:
        return "ko" if self is Edition.ko else "en"


def make_app(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )


def run(app: typer.Typer, name: str) -> None:
    _prepare_streams()
    try:
        app(prog_name=name)
    except LabError as problem:
        warn(str(problem))
        sys.exit(COULD_NOT_RUN)
    except PermissionError as problem:  # on Windows, from any file that another program has open
        if problem.filename is None:
            raise
        warn(str(error("files.refused", path=problem.filename, cause=problem.strerror)))
        sys.exit(COULD_NOT_RUN)


def show(text: str) -> None:
    print(safe(keys.hide(text)), flush=True)


def warn(text: str) -> None:
    print(safe(keys.hide(text)), file=sys.stderr, flush=True)


def finish(ok: bool) -> None:
    if not ok:
        raise typer.Exit(NEEDS_ATTENTION)


def _plainer(problem: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(problem, UnicodeEncodeError)
    char = problem.object[problem.start]
    # A file name that the locale could not decode goes back out as the bytes that it came as.
    plain = bytes([ord(char) - 0xDC00]) if "\udc80" <= char <= "\udcff" else _PLAINER.get(char, "?")
    return plain, problem.start + 1


def _prepare_streams() -> None:
    """Keep an encoding that has Hangul, such as cp949; replace one that hasn't with UTF-8."""
    codecs.register_error("plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            has_hangul = bool("한".encode(stream.encoding, "ignore"))
            stream.reconfigure(encoding=stream.encoding if has_hangul else "utf-8", errors="plainer")
