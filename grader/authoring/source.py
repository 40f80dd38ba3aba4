"""A lab's text, which holds both editions, becomes an nbgrader source notebook in one."""

import re
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from labkit.base import files
from labkit.base.errors import LabError
from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import validate
from labkit.schema.cases import DEFAULT_WORLD
from labkit.schema.catalog import CHECK_SUFFIX, Exercise, LabManifest
from labkit.schema.notebook import content_id

_BOTH = re.compile(r"«([^«»|]*)\|([^«»|]*)»")
_MARKER = re.compile(r"\A# (exercise|given): ([\w-]+)")
HIDDEN_TESTS = """
### BEGIN HIDDEN TESTS
from grader.stock import score

score("{lab}", "{exercise}")
### END HIDDEN TESTS"""
_KERNEL = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def in_edition(text: str, lang: Lang) -> str:
    """«English|한국어» becomes one or the other."""
    return _BOTH.sub(lambda both: both[LANGS.index(lang) + 1], text)


def read_cells(path: Path, lang: Lang) -> NotebookNode:
    """A jupytext file in the percent format, with only this edition's cells and words."""
    text = in_edition(files.read_text(path), lang)
    if stray := re.search("[«»]", text):
        raise LabError(
            f'{path}: "{text[stray.start() :][:40].splitlines()[0]}" is not written as «English|한국어».'
        )
    notebook: NotebookNode = jupytext.reads(text, "py:percent")
    others = set(LANGS) - {lang}
    notebook.cells = [cell for cell in notebook.cells if not others & set(cell.metadata.get("tags", []))]
    return notebook


def source_notebook(path: Path, lang: Lang, lab: str | None = None) -> NotebookNode:
    lab = lab or path.stem
    text = read_cells(path, lang)
    stamp = {"version": 1, "lab": lab, "lang": lang, **text.metadata.get("labkit", {})}
    cells = [_cell(cell, lab) for cell in text.cells]
    seen: set[str] = set()
    for cell in cells:
        # Ids follow the content, so that a rebuild changes only what was edited.
        while cell.id in seen:
            cell.id = content_id(cell.id)
        seen.add(cell.id)
    notebook: NotebookNode = new_notebook(cells=cells, metadata={**_KERNEL, "labkit": stamp})
    return notebook


def _cell(written: NotebookNode, lab: str) -> NotebookNode:
    options, source = written.metadata, written.source
    tags = [tag for tag in options.get("tags", []) if tag not in LANGS]
    metadata: dict[str, Any] = {"tags": tags} if tags else {}
    marker = _MARKER.match(source) if written.cell_type == "code" else None
    name = marker[2] if marker else content_id(source)
    if "check" in options:
        name = options["check"] + CHECK_SUFFIX
        source += HIDDEN_TESTS.format(lab=lab, exercise=options["check"])
        metadata["nbgrader"] = _nbgrader(name, grade=True, locked=True, points=options.get("points", 0))
        metadata["labkit"] = {key: options[key] for key in ("challenge", "own_cases") if key in options}
    elif "written" in options:
        name = options["written"]
        metadata["nbgrader"] = _nbgrader(name, grade=True, solution=True, points=options.get("points", 0))
    elif marker and marker[1] == "exercise":
        metadata["nbgrader"] = _nbgrader(name, solution=True)
    new: Any = new_code_cell if written.cell_type == "code" else new_markdown_cell
    cell: NotebookNode = new(source, id=name, metadata=metadata)
    return cell


def _nbgrader(name: str, **roles: Any) -> dict[str, Any]:
    return {
        "grade_id": name,
        "schema_version": 3,
        "grade": False,
        "solution": False,
        "locked": False,
        **roles,
    }


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def manifest_of(source: NotebookNode, lab: str) -> LabManifest:
    """A lab's exercises and points are whatever its check cells say."""
    exercises = [
        validate(
            Exercise,
            {
                "id": grade_id(cell).removesuffix(CHECK_SUFFIX),
                "points": cell.metadata.nbgrader.get("points", 0),
                **cell.metadata.get("labkit", {}),
            },
            f"{lab}, cell {grade_id(cell)}",
        )
        for cell in source.cells
        if cell.cell_type == "code" and grade_id(cell).endswith(CHECK_SUFFIX)
    ]
    stamp = source.metadata.get("labkit", {})
    settings = {key: stamp[key] for key in ("world", "suites", "answer", "timed") if key in stamp}
    manifest = {"lab": lab, "world": DEFAULT_WORLD, "exercises": exercises, **settings}
    return validate(LabManifest, manifest, f"{lab}, its metadata's labkit")
