"""Marks as Gradescope's results.json. It says what the feedback page says, so nothing of a hidden twin."""

import textwrap
from collections.abc import Iterator
from typing import Any

from grader.schema.marks import ExerciseMark, Marks
from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.json_lines import clip
from labkit.display.labels import mark, verdict
from labkit.display.text import exchange_text, safe
from labkit.schema.results import Result

MAX_EXCHANGE = 6000
MAX_PROBLEMS = 8


def results(marks: Marks) -> dict[str, Any]:
    opening = i18n.text("feedback.how" if marks.status == "graded" else "gradescope.not_graded", marks.lang)
    return {
        "score": round(marks.score or 0, 4),  # Gradescope takes no result without one
        "output": safe("\n\n".join([opening, *marks.notes])),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"version": 1, "status": marks.status, "isolation": marks.isolation},
        "tests": [
            {
                "name": f"{exercise.id} · {verdict(exercise.passed, exercise.total, marks.lang)}",
                "score": round(exercise.score, 4),
                "max_score": exercise.points,
                "output": safe("\n".join(_lines(exercise, marks.lang))),
            }
            for exercise in marks.exercises
        ],
    }


def _lines(exercise: ExerciseMark, lang: Lang) -> Iterator[str]:
    if exercise.cause:
        yield f"{exercise.cause.text(lang)}\n"
    yield from exercise.notes
    if exercise.counts_faults:
        yield i18n.text("feedback.caught", lang)
    yield from (f"{mark(case.passed)} {case.name}" for case in exercise.cases)
    for visible in exercise.explained():
        yield f"\n{mark(False)} {visible.case}"
        yield textwrap.indent("\n".join(_explained(visible, lang)), "    ")


def _explained(visible: Result, lang: Lang) -> Iterator[str]:
    if visible.passed:
        yield i18n.text("feedback.twin_only", lang)
    # After a crash, all the problems but the first only follow from it.
    yield from (f"- {clip(problem)}" for problem in visible.problems[: 1 if visible.crash else MAX_PROBLEMS])
    if visible.hint:
        yield f"{i18n.text('views.hint', lang)}: {visible.hint}"
    if visible.path:
        steps = (*visible.earlier, visible.last_step())
        yield from (clip(exchange_text(step), MAX_EXCHANGE) for step in steps)
