"""Notebooks as students might hand them in: the answers, other correct solutions, and planted faults."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from nbformat import NotebookNode

from grader.authoring.answers import Answers, read_yaml
from grader.authoring.source import (
    grade_id,
    in_edition,
    manifest_of,
    read_cells,
    source_notebook,
)
from grader.authoring.stubs import release_notebook, to_bytes
from labkit.base.errors import LabError, suggest
from labkit.base.i18n import Lang
from labkit.base.validation import Strict, located, validate
from labkit.schema.catalog import CHECK_SUFFIX, LabManifest


class Fault(Strict):
    """A mistake made in an exercise's answer, and the case that must point to it."""

    name: str
    exercise: str
    replace: dict[str, str] = {}
    append: str = ""
    caught_by: str = ""  # the case's name, in English if it has two; an exercise in writing cases has none
    zero: bool = False  # it must fail every case of its exercise
    says: str  # part of a problem, a crash or a note


@dataclass(frozen=True)
class Trials:
    answers: Answers
    lab: str
    lang: Lang
    source: NotebookNode

    @classmethod
    def shipped(cls, lab: str, lang: Lang) -> "Trials":
        answers = Answers.shipped()
        return cls(answers, lab, lang, source_notebook(answers.source(lab), lang))

    @cached_property
    def release(self) -> NotebookNode:
        return release_notebook(self.source, self.lang)

    @cached_property
    def manifest(self) -> LabManifest:
        return manifest_of(self.source, self.lab)

    @cached_property
    def solved(self) -> dict[str, str]:
        """The text of each answer cell, written ones too."""
        cells = (cell for cell in self.source.cells if cell.metadata.get("nbgrader", {}).get("solution"))
        return {grade_id(cell): cell.source for cell in cells if not grade_id(cell).endswith(CHECK_SUFFIX)}

    def notebook(
        self, solved: Collection[str] | None = None, own: Mapping[str, str] | None = None
    ) -> NotebookNode:
        """The student's notebook with these exercises solved (by default all), and `own` in place of answers."""
        texts = {name: text for name, text in self.solved.items() if solved is None or name in solved}
        texts |= own or {}
        notebook = copy.deepcopy(self.release)
        for cell in notebook.cells:
            cell.source = texts.get(grade_id(cell), cell.source)
        return notebook

    def hand_in(self, solved: Collection[str] | None = None, own: Mapping[str, str] | None = None) -> bytes:
        return to_bytes(self.notebook(solved, own))

    def solutions(self) -> dict[str, dict[str, str]]:
        """Each file in solutions/, as its answers by exercise."""
        found: dict[str, dict[str, str]] = {}
        for path in sorted((self.answers.root / self.lab / "solutions").glob("*.py")):
            cells = [
                cell.source
                for cell in read_cells(path, self.lang).cells
                if cell.source.startswith("# exercise: ")
            ]
            found[path.stem] = {text.split()[2]: text for text in cells}
            if not found[path.stem] or not found[path.stem].keys() <= self.solved.keys():
                raise LabError(
                    f'{path}: begin each cell with "# exercise: ID", for one of {", ".join(self.solved)}.'
                )
        return found

    def faults(self) -> list[Fault]:
        path = self.answers.root / self.lab / "faults.yaml"
        written = (read_yaml(path) if path.is_file() else None) or []
        if not isinstance(written, list):
            raise LabError(f"{path} is not a list. Begin each fault with `- name:`.")
        faults = [validate(Fault, fault, str(path), [at]) for at, fault in enumerate(written)]
        names = [exercise.id for exercise in self.manifest.exercises]
        for at, fault in enumerate(faults):
            if fault.exercise not in names:
                fix = suggest(fault.exercise, names)
                raise located(str(path), [at], f'there is no exercise "{fault.exercise}". {fix}')
        return faults

    def planted(self, fault: Fault) -> dict[str, str]:
        """The faulty answer, by its exercise."""
        text = self.solved[fault.exercise]
        for old, new in fault.replace.items():
            if in_edition(old, self.lang) not in text:
                raise LabError(
                    f'The fault "{fault.name}" replaces {old!r}, which the answer to {fault.exercise} lacks. '
                    f"Correct it in {self.answers.root / self.lab / 'faults.yaml'}."
                )
            text = text.replace(in_edition(old, self.lang), in_edition(new, self.lang))
        return {fault.exercise: f"{text}\n{in_edition(fault.append, self.lang)}"}
