"""The notebook that formgrader shows: the release, with the student's work in it and the verdicts below."""

import json
import re
from typing import Any

from grader.grading.pictures import pieces
from grader.grading.work import fenced
from grader.schema.marks import ExerciseMark, Marks, Work
from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.labels import mark, verdict
from labkit.schema.catalog import CHECK_SUFFIX

# Formgrader renders Markdown's HTML inside the instructor's Jupyter session. A word joiner keeps it text.
_MARKUP = re.compile(r"<(?!br\s*/?>)(?!\s)|!(?=\[)|(?<=!\[)\]")
_NOT_LABEL = re.compile(r"[^\w .,-]")
# Formgrader runs a table's columns together, and cuts off a wide picture or a long line.
_STYLE = """<style>
#notebook td, #notebook th {padding: 3px 10px; border: 1px solid #ddd}
#notebook img {max-width: 100%}
#notebook pre {white-space: pre-wrap; word-break: normal}
</style>"""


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
            cell.update(_shown(marks.work.written[name], marks.work))
    if marks.work.other:
        notebook["cells"].append(
            _cell("markdown", "other", f"## {i18n.text('report.other_cells', marks.lang)}")
        )
        for at, (kind, source) in enumerate(marks.work.other):
            cell = _cell(kind, f"other-{at}", source)
            notebook["cells"].append(cell if kind == "code" else cell | _shown(source, marks.work))
    if notes := [*_causes(marks), *marks.notes]:
        heading = f"## {i18n.text('feedback.notes', marks.lang)}"
        notebook["cells"].insert(
            0, _cell("markdown", "notes", _as_text("\n\n".join([heading, *map(fenced, notes)])))
        )
    notebook["cells"].append(_cell("markdown", "table-style", _STYLE))
    return json.dumps(notebook, ensure_ascii=False, indent=1)


def _shown(markdown: str, work: Work) -> dict[str, Any]:
    """A cell's source and attachments. Only the pictures that the hand-in itself held are loaded."""
    source, attachments = "", {}
    for text, name in pieces(markdown, work.pictures):
        if name:
            source += f"![{_NOT_LABEL.sub(' ', text)}](attachment:{name})"
            attachments[name] = {work.pictures[name].mime: work.pictures[name].data}
        else:
            source += _as_text(text)
    return {"source": source, "attachments": attachments} if attachments else {"source": source}


def _as_text(markdown: str) -> str:
    return _MARKUP.sub("\\g<0>\u2060", markdown)


def _causes(marks: Marks) -> list[str]:
    return [
        f"{one.id}: {i18n.text('report.stopped_by', marks.lang, error=one.cause.crash.error)}"
        for one in marks.exercises
        if one.cause
    ]


def _verdict(exercise: ExerciseMark, lang: Lang) -> str:
    lines = [exercise.cause.text(lang), ""] if exercise.cause else []
    lines += [f"{mark(case.passed)} {case.name}" for case in exercise.cases]
    return "\n".join([*lines, *exercise.notes, verdict(exercise.passed, exercise.total, lang), ""])


def _cell(kind: str, name: str, source: str) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": name, "metadata": {}, "source": source}
    return cell | {"outputs": [], "execution_count": None} if kind == "code" else cell
