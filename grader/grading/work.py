"""What the student wrote, picked out of their notebook for the instructor to read."""

import re

from grader.grading.pictures import extract_pictures
from grader.schema.marks import Work
from labkit.base import i18n
from labkit.programs.code import Code
from labkit.programs.project import Project
from labkit.programs.written import own_cells
from labkit.schema.notebook import MAX_CODE, Cell

MAX_DATA = 4000  # bytes of a data file that are shown: enough for a prompt


def work_in(code: Code, project: Project) -> Work:
    work, cells, plan = Work(), code.notebook.cells, code.plan

    def prose(cell: Cell) -> str:
        return fenced(cell.source) if cell.kind == "code" else extract_pictures(cell, work.pictures)

    own = {cell.number: cell for cell in own_cells(cells, code.pristine) if not cell.file}
    for name, found in plan.answers.items():
        if typed := [cell.source for cell in found if own.pop(cell.number, None)]:
            work.answers[name] = "\n\n".join(typed)
    if plan.shared and plan.shared not in work.answers and any(one.kind == "code" for one in own.values()):
        work.answers[plan.shared] = i18n.text("project.see_cells")
    for name, found in code.written.items():
        work.written[name] = "\n\n".join(map(prose, found))
        for cell in found:
            own.pop(cell.number, None)
    work.other = [
        ("code", cell.source) if cell.kind == "code" else ("markdown", prose(cell)) for cell in own.values()
    ]
    if code.script:
        pointer = i18n.text("project.see_script", file=code.script)
        work.answers = {plan.answer_to(step): pointer for step in plan.steps if isinstance(step, str)}
        work.other.append(("code", f"# {code.script}\n{cells[0].source}"))
    shown = {code.script, *(cell.file for found in code.written.values() for cell in found)}
    # A script that counts in its notebook's place was not searched for the files that it names.
    used = (
        project.used if project.is_script or not code.script else [n for n in code.files if n.endswith(".py")]
    )
    for name in sorted(set(used) - shown):
        text = code.files[name][: MAX_CODE if name.endswith(".py") else MAX_DATA].decode(
            "utf-8-sig", "replace"
        )
        if "\0" not in text:
            work.other.append(
                ("code", f"# {name}\n{text}")
                if name.endswith(".py")
                else ("markdown", fenced(f"{name}\n\n{text}"))
            )
    return work


def fenced(text: str) -> str:
    """Markdown that shows this text as it is."""
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}\n{text}\n{fence}"
