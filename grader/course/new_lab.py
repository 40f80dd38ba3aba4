"""Add a lab of the instructor's own to a course, with a world of its own, from the template."""

import re
from itertools import chain, count
from pathlib import Path

from grader.authoring.answers import Answers
from grader.authoring.source import in_edition, source_notebook
from grader.authoring.stubs import to_bytes
from grader.course.folder import Course
from grader.course.refresh import refresh
from labkit.base import files, windows_names
from labkit.base.errors import LabError
from labkit.world.registry import FOLDER

# These are other things in answers/, cases/ or notebooks/.
_RESERVED = ("pools", "suites", "requests", "demo", "template", "agents")


def add_lab(course: Course, lab: str) -> list[Path]:
    """Gives the files to edit, all in the course's one language."""
    _check_name(course, lab)
    template = Answers.shipped().root / "template"
    world = _free_name(course, lab)

    def filled(text: str) -> str:
        return in_edition(text, course.lang).replace("NEW_LAB", lab).replace("NEW_WORLD", world)

    notebook = source_notebook(template / "lab.py", course.lang, lab)
    notebook.metadata.labkit.world = world
    for cell in notebook.cells:
        cell.source = filled(cell.source)
    written: dict[Path, str | bytes] = {
        course.source(lab): to_bytes(notebook),
        course.root / FOLDER / f"{world}.py": filled(files.read_text(template / "world.py")),
    }
    for pattern in ("cases/*.yaml", "solutions/*.py", "faults.yaml"):
        for path in sorted(template.glob(pattern)):
            written[course.answers.root / lab / path.relative_to(template)] = filled(files.read_text(path))
    with course.locked():
        for path, content in written.items():
            files.write(path, content)
        refresh(course, lab)
    return list(written)


def _free_name(course: Course, lab: str) -> str:
    """The lab's own, unless a world has it."""
    names = chain([lab], (f"{lab}-{number}" for number in count(2)))
    taken = course.answers.registry.names()
    return next(name for name in names if name not in taken)


def _check_name(course: Course, lab: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", lab):
        raise LabError(
            f'"{lab[:60]}" cannot name a lab, whose name goes into file names on every system. Use up to 40 '
            "lower-case English letters, digits, - and _, beginning with a letter, such as writer."
        )
    is_reserved = lab in _RESERVED or not windows_names.is_allowed(lab)
    for folder in (course.source(lab).parent, course.answers.root / lab):
        if not is_reserved and any(folder.glob("*")):
            raise LabError(f"{folder} already exists, and nothing was changed. Choose another name.")
    if is_reserved or lab in Answers.shipped().labs():
        raise LabError(f'The name "{lab}" is reserved. Choose another, such as writer.')
