"""The student's notebook: nbgrader's own preprocessors, with stubs that do not raise."""

import copy
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from traitlets.config import Config

from labkit.base.i18n import Lang

CODE_STUBS: dict[Lang, str] = {"en": "# YOUR CODE HERE", "ko": "# 여기에 코드를 쓰세요"}
TEXT_STUBS: dict[Lang, str] = {
    "en": "*Double-click here and write your answer.*",
    "ko": "*여기를 더블클릭해서 답을 쓰세요.*",
}

# What `nbgrader generate_assignment` runs, less the steps that need a course.
_STEPS = (
    "LockCells",
    "ClearSolutions",
    "ClearOutput",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ComputeChecksums",
)


def stub_config(lang: Lang) -> dict[str, Any]:
    return {"code_stub": {"python": CODE_STUBS[lang]}, "text_stub": TEXT_STUBS[lang]}


def release_notebook(source: NotebookNode, lang: Lang) -> NotebookNode:
    config = Config({"ClearSolutions": stub_config(lang)})
    notebook = copy.deepcopy(source)
    for step in _STEPS:
        notebook, _ = getattr(preprocessors, step)(config=config).preprocess(notebook, {})
    return notebook


def to_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()
