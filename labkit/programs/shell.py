"""IPython for a notebook that nobody is watching: no installs, no shell commands, no windows, no output."""

import ast
import re
import sys
from pathlib import Path
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from labkit.base import i18n
from labkit.programs import first_cell
from labkit.schema.crashes import Crash, Line, crash_of

_IGNORED_MAGICS = (
    "pip",
    "uv",
    "conda",
    "mamba",
    "micromamba",
    "matplotlib",
    "load_ext",
    "autoreload",
    "debug",
)
# An escape at the start of a line or after `=`, or a `?` at the end.
_MAY_BE_IPYTHON = re.compile(r"^[^\S\n]*[!?%,;/]|=[\s\\]*[!%]|\?[^\S\n]*(?:#|$)", re.MULTILINE)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Tokenizing a cell in search of IPython's own syntax takes longer than compiling it."""
        if not _MAY_BE_IPYTHON.search("\n".join(lines)):
            return lines
        return super().do_token_transforms(lines)  # type: ignore[no-untyped-call]


class _Compiler(CachingCompiler):
    cell_number = 0
    file: str | None = None

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.file or f"<cell {self.cell_number}>"

    def format_code_name(self, name: str) -> tuple[str, str] | None:
        return ("cell", name[6:-1]) if name.startswith("<cell ") else None


class Shell(InteractiveShell):
    compiler_class = _Compiler
    _passed_over: BaseException | None = None

    def system(self, cmd: str) -> None:
        pass

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return []

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass

    def init_virtualenv(self) -> None:
        pass

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython finds out by compiling the cell, which then is compiled twice."""
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    async def run_ast_nodes(self, nodelist: list[ast.stmt], *args: Any, **options: Any) -> bool:
        """One line that fails in the first cell would otherwise cost every exercise."""
        result: ExecutionResult = options["result"]
        count = first_cell.forgiven(nodelist, bool(_Compiler.file))
        for statement in nodelist[:count]:
            first_cell.drop_model_choice(statement)
            if await super().run_ast_nodes([statement], *args, **options):
                if not isinstance(result.error_in_exec, Exception):  # an interrupt, an exit or bad syntax
                    return True
                self._passed_over, result.error_in_exec = self._passed_over or result.error_in_exec, None
        return bool(await super().run_ast_nodes(nodelist[count:], *args, **options))

    def run(self, number: int, source: str, file: str | None = None) -> Crash | None:
        """With `file`, the cell is that script."""
        _Compiler.cell_number, _Compiler.file = number, file
        if file:
            self.user_ns["__file__"], sys.argv = str(Path(file).absolute()), [file]
            # IPython drops a cell's blank first lines, which would shift the numbers of the rest.
            source = re.sub(r"\A[ \t]*\n", "#\n", source)
        self._passed_over = None
        result = self.run_cell(source, silent=True)  # type: ignore[no-untyped-call]
        problem = result.error_before_exec or result.error_in_exec
        if file and isinstance(problem, SystemExit) and not problem.code:
            problem = None
        if not problem and self._passed_over:
            crash = crash_of(self._passed_over)
            crash.error += f" {i18n.text('notebook.rest_was_run')}"
            return crash
        if isinstance(problem, SyntaxError) and result.error_before_exec:
            text = (problem.text or "").strip()[:200]
            where = file or i18n.text("views.cell", name=number)
            line = Line(where=where, number=problem.lineno or 0, function="<module>", source=text)
            return Crash(error=f"{type(problem).__name__}: {problem.msg}", lines=[line])
        return crash_of(problem) if problem else None


def make_shell(folder: str) -> Shell:
    """`folder` is for IPython's own files."""
    config = Config()
    config.HistoryManager.enabled = False
    shell = Shell.instance(config=config, ipython_dir=folder)
    shell.input_transformer_manager = _Transformer()  # type: ignore[no-untyped-call]
    for name in _IGNORED_MAGICS:
        shell.register_magic_function(lambda line: None, "line", name)
    return shell
