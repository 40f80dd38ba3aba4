"""The notebook that formgrader shows: the release, with the student's work in it and the verdicts below."""

import json
import re
from typing import Any

from grader.grading.marks import ExerciseMark, Marks
from labkit.editions import Lang
from labkit.material import CHECK_SUFFIX
from labkit.views.labels import mark, verdict

# Formgrader renders Markdown's HTML inside the instructor's Jupyter session. A word joiner keeps it text.
_MARKUP = re.compile(r"<(?!br\s*/?>)(?=\S)|!(?=\[)")
# Formgrader runs a table's columns together, and written answers are often tables.
_STYLE = "<style>#notebook td, #notebook th {padding: 3px 10px; border: 1px solid #ddd}</style>"


def autograded_notebook(release: str, marks: Marks) -> str:
    """`release` is the release notebook's JSON, which holds no hidden test."""
    notebook = json.loads(release)
    verdicts = {exercise.id + CHECK_SUFFIX: exercise for exercise in marks.exercises}
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name in verdicts:
            text = _verdict(verdicts[name], marks.lang)
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
        elif name in marks.work.answers:
            cell["source"] = marks.work.answers[name]
        elif name in marks.work.written:
            cell["source"] = _as_text(marks.work.written[name])
    if marks.work.other:
        notebook["cells"].append(
            _cell("markdown", "other", "## Other cells that the student added or changed")
        )
        for at, (kind, source) in enumerate(marks.work.other):
            notebook["cells"].append(
                _cell(kind, f"other-{at}", source if kind == "code" else _as_text(source))
            )
    notebook["cells"].append(_cell("markdown", "table-style", _STYLE))
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def _as_text(markdown: str) -> str:
    return _MARKUP.sub("\\g<0>\u2060", markdown)


def _verdict(exercise: ExerciseMark, lang: Lang) -> str:
    lines = [f"{mark(case.passed)} {case.name}" for case in exercise.cases]
    return "\n".join([*lines, *exercise.notes, verdict(exercise.passed, exercise.total, lang), ""])


def _cell(kind: str, name: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": name, "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell
