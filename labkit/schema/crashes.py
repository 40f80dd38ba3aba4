"""A crash as a student needs to see it: the error and their own lines, without the libraries' frames."""

import linecache
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

from pydantic import BaseModel

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.base.kernel import running_shell

MAX_LINES = 6
MAX_TEXT = 1000

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    str(Path(__file__).parents[1]),
    "<frozen",
    "<string>",
)


class Line(BaseModel):
    where: str
    number: int
    function: str
    source: str

    def place(self, lang: Lang | None = None) -> str:
        return i18n.text(
            "views.code_line", lang, where=self.where, number=self.number, function=self.function
        )


class Crash(BaseModel):
    error: str
    lines: list[Line] = []  # outermost first

    def text(self, lang: Lang | None = None) -> str:
        lines = [f"{line.place(lang)}: {line.source}" for line in self.lines]
        return "\n".join([*lines, self.error])


def crash_of(problem: BaseException) -> Crash:
    frames = list(traceback.walk_tb(problem.__traceback__))
    was_grouped = isinstance(problem, BaseExceptionGroup)
    while isinstance(problem, BaseExceptionGroup):
        problem = problem.exceptions[0]
        frames += traceback.walk_tb(problem.__traceback__)
    try:
        detail = str(problem).partition("\nFor more information check")[0]
    except Exception:
        detail = ""
    text = f"{type(problem).__name__}: {detail}" if detail else type(problem).__name__
    if was_grouped:
        text = i18n.text("views.in_group", error=text, kind=type(problem).__name__)
    return Crash(error=_printable(text), lines=own_lines(frames))


def own_lines(frames: Iterable[tuple[FrameType, int]]) -> list[Line]:
    own = [
        (frame.f_code, number)
        for frame, number in frames
        if not frame.f_code.co_filename.startswith(_LIBRARIES)
        and "site-packages" not in frame.f_code.co_filename
    ]
    return [
        Line(
            where=_cell_name(code.co_filename),
            number=number or 0,
            function=code.co_name,
            source=_printable(linecache.getline(code.co_filename, number or 0).strip()),
        )
        for code, number in own[-MAX_LINES:]
    ]


def _printable(text: str) -> str:
    return text[:MAX_TEXT].encode("utf-8", "replace").decode("utf-8")


def _cell_name(filename: str) -> str:
    shell = running_shell()
    if shell and hasattr(shell.compile, "format_code_name"):
        number = (shell.compile.format_code_name(filename) or (None, None))[1]
    elif shell:  # Colab's IPython 7 does not say which cell a file is
        source, ran = "".join(linecache.getlines(filename)).strip(), shell.history_manager.input_hist_parsed
        number = max((at for at, cell in enumerate(ran) if source and cell.strip() == source), default=None)
    else:
        number = None
    return i18n.text("views.cell", name=number) if number else Path(filename).name
