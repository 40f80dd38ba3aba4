"""The texts that are compared: what a student wrote, and what the whole class was given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.course.folder import Course
from grader.grading.pictures import SHOWN
from grader.schema.marks import Work
from labkit.base import files
from labkit.base.i18n import LANGS
from labkit.schema import catalog
from labkit.schema.notebook import load_notebook

Kind = Literal["code", "prose"]
MAX_PART = 100_000  # characters; the longest model answer has 2,500

_CODE_IN_MARKDOWN = re.compile(r"(`+)(.+?)\1", re.DOTALL)


@dataclass(frozen=True)
class Part:
    name: str  # an exercise, a written question or a file; empty for what belongs to none
    kind: Kind
    text: str


def parts_of(work: Work) -> list[Part]:
    """All that is compared of one hand-in. A new place for a student's code needs only a line here."""
    found: list[tuple[str, Kind, str]] = [
        *((name, "code", text) for name, text in work.answers.items()),
        ("", "code", "\n\n".join(text for kind, text in work.other if kind == "code")),
        *((name, "prose", text) for name, text in work.written.items()),
        ("", "prose", "\n\n".join(text for kind, text in work.other if kind != "code")),
    ]
    return [Part(name, kind, _tidy(text, kind)) for name, kind, text in found if text.strip()]


def given_parts(course: Course, lab: str) -> Iterator[Part]:
    """The notebook with its hints, and the visible cases, in each edition that a student may have used."""
    for lang in LANGS:
        source = course.catalog if lang == course.lang else catalog.shipped()
        if lab not in source.labs(lang):
            continue
        for cell in load_notebook(source.notebook(lab, lang)).cells:
            yield Part("", "prose", cell.source)
            if cell.kind == "code":
                yield Part("", "code", cell.source)
            else:
                yield from (Part("", "code", code) for _, code in _CODE_IN_MARKDOWN.findall(cell.source))
        for path in (source.cases(lang) / lab).glob("*.json"):
            yield Part("", "code", files.read_text(path))


def _tidy(text: str, kind: Kind) -> str:
    """A picture's name is a hash of it, which is no writing."""
    return (SHOWN.sub(r"\1", text[:MAX_PART]) if kind == "prose" else text[:MAX_PART]).strip("\n")
