"""What a kernel has run, which need not be what its notebook shows."""

import re
from collections.abc import Sequence

from labkit.base import files, i18n
from labkit.base.kernel import running_shell
from labkit.programs.names import names_in
from labkit.schema.notebook import Cell

_EXERCISE = re.compile(r"^# exercise: ([\w-]+)", re.MULTILINE)
_WEBHOOK = re.compile(r"""^@lab\.webhook\(["']([\w.-]+)""", re.MULTILINE)


def cells_run() -> list[str]:
    """Oldest first. Empty outside IPython."""
    shell = running_shell()
    inputs = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
    return [files.nfc(source).strip() for source in inputs if source.strip()]


def exercise_of(source: str) -> str | None:
    return found[1] if (found := _EXERCISE.search(source)) else None


def _defined(source: str) -> set[str]:
    return {*names_in(source).functions, *_WEBHOOK.findall(source)}


def out_of_step(exercise: str, ran: Sequence[str], pristine: Sequence[Cell]) -> str | None:
    """Why a check did not meet the student's answer, if the order of running is the cause."""
    handed_out = [cell.source.strip() for cell in pristine if cell.kind == "code"]
    stub = next((source for source in handed_out if exercise_of(source) == exercise), None)
    if stub is None or not ran:
        return None

    def is_answer(source: str) -> bool:
        if named := exercise_of(source):
            return named == exercise
        return source not in handed_out and not _defined(source).isdisjoint(_defined(stub))

    latest = max((at for at, source in enumerate(ran) if is_answer(source)), default=None)
    if latest is None:
        return i18n.text("notebook.answer_not_run", exercise=exercise)
    if ran[latest] == stub:
        return i18n.text("notebook.answer_untouched", exercise=exercise)
    earlier = {exercise_of(source) or source for source in handed_out[: handed_out.index(stub)]}
    for name in sorted(_defined(ran[latest])):
        last = next(one for one in reversed(ran) if name in _defined(one) | names_in(one).defined)
        if (exercise_of(last) or last) in earlier:
            return i18n.text("notebook.answer_replaced", exercise=exercise, name=name)
    return None
