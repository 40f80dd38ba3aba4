"""Add a lab of the instructor's own to a course, from the template."""

import re
from pathlib import Path

from grader.authoring.answers import Answers
from grader.authoring.source import in_edition, source_notebook
from grader.authoring.stubs import to_bytes
from grader.course.folder import Course
from grader.course.refresh import refresh
from labkit.base import files
from labkit.base.errors import LabError

PLACEHOLDER = "NEW_LAB"

# These are other things in answers/, cases/ or notebooks/, or cannot name a file on Windows.
_RESERVED = re.compile(r"pools|suites|requests|demo|template|agents|con|prn|aux|nul|(com|lpt)\d")


def add_lab(course: Course, lab: str) -> list[Path]:
    """Gives the files to edit, all in the course's one language."""
    _check_name(course, lab)
    template = Answers.shipped().root / "template"
    notebook = source_notebook(template / "lab.py", course.lang, lab)
    for cell in notebook.cells:
        cell.source = cell.source.replace(PLACEHOLDER, lab)
    written = {course.source(lab): to_bytes(notebook)}
    for pattern in ("cases/*.yaml", "solutions/*.py", "faults.yaml"):
        for path in sorted(template.glob(pattern)):
            text = in_edition(files.read_text(path), course.lang)
            written[course.answers.root / lab / path.relative_to(template)] = text.encode()
    with course.locked():
        for path, content in written.items():
            files.write(path, content)
        refresh(course, lab)
    return list(written)


def _check_name(course: Course, lab: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", lab):
        raise LabError(
            f'"{lab[:60]}" cannot name a lab, whose name goes into file names on every system. Use up to 40 '
            "lower-case English letters, digits, - and _, beginning with a letter, such as writer."
        )
    for folder in (course.source(lab).parent, course.answers.root / lab):
        if any(folder.glob("*")) and not _RESERVED.fullmatch(lab):
            raise LabError(f"{folder} already exists, and nothing was changed. Choose another name.")
    if _RESERVED.fullmatch(lab) or lab in Answers.shipped().labs():
        raise LabError(f'The name "{lab}" is reserved. Choose another, such as writer.')
