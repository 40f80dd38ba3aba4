"""Notebooks as students might hand them in: the answers, other correct solutions, and planted faults."""

import copy
import io
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode

from grader.authoring.answers import Answers, package_files, read_yaml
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

_THE_ANSWER = re.compile(r"^# the answer$", re.MULTILINE)


class Fault(Strict):
    """A mistake made in an exercise's answer, and the case that must point to it."""

    name: str
    exercise: str
    solution: str = ""  # made in this solution, and not in the answer
    replace: dict[str, str] = {}
    append: str = ""
    caught_by: str = ""  # the case's name, in English if it has two; an exercise in writing cases has none
    zero: bool = False  # it must fail every case of its exercise
    alone: bool = False  # it must cost nothing in any other exercise
    says: str  # part of a problem, a crash or a note


@dataclass(frozen=True)
class Solution:
    """A file in solutions/."""

    answers: dict[str, str]  # by exercise
    needs: list[str]  # packages that the course does not install
    shares_faults: bool  # the answers' faults are planted in it too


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

    @cached_property
    def all_solutions(self) -> dict[str, Solution]:
        paths = sorted((self.answers.root / self.lab / "solutions").glob("*.py"))
        return {path.stem: self._solution(path) for path in paths}

    def projects(self) -> dict[str, bytes]:
        """Each folder in solutions/, which holds LAB.py and its other files, as the zip to hand in."""
        found = {}
        for script in sorted((self.answers.root / self.lab / "solutions").glob(f"*/{self.lab}.py")):
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w") as archive:
                for name, data in package_files(script.parent):
                    text = data.decode("utf-8", "surrogateescape")
                    archive.writestr(name, in_edition(text, self.lang).encode("utf-8", "surrogateescape"))
            found[script.parent.name] = content.getvalue()
        return found

    def solutions(self) -> dict[str, dict[str, str]]:
        """The answers of each solution that is written another way, and runs wherever the lab does."""
        return {
            name: one.answers
            for name, one in self.all_solutions.items()
            if not (one.needs or one.shares_faults)
        }

    def _solution(self, path: Path) -> Solution:
        texts = [cell.source for cell in read_cells(path, self.lang).cells]
        cells = {text.split()[2]: text for text in texts if text.startswith("# exercise: ")}
        if not cells or not cells.keys() <= self.solved.keys():
            raise LabError(
                f'{path}: begin each cell with "# exercise: ID", for one of {", ".join(self.solved)}.'
            )
        heading = dict(re.findall(r"^# (needs|faults): (.+)", texts[0], re.MULTILINE))
        answers = {
            name: self.solved[name].partition("\n")[2].join(_THE_ANSWER.split(text))
            for name, text in cells.items()
        }
        return Solution(answers, heading.get("needs", "").split(), "faults" in heading)

    def faults(self) -> list[Fault]:
        """Those of the answers."""
        return [fault for fault in self._written_faults if not fault.solution]

    def faults_in_solutions(self) -> Iterator[Fault]:
        """Those written for a solution, and each of the answers' that fits a solution that shares them."""
        for name, solution in self.all_solutions.items():
            own = [fault for fault in self._written_faults if fault.solution == name]
            yield from own
            rewritten = {(fault.exercise, fault.name) for fault in own}
            for fault in self.faults() if solution.shares_faults else ():
                text = solution.answers.get(self.manifest.answer_to(fault.exercise))
                fits = text and all(in_edition(old, self.lang) in text for old in fault.replace)
                if fits and (fault.exercise, fault.name) not in rewritten:
                    yield fault.model_copy(update={"solution": name})

    @cached_property
    def _written_faults(self) -> list[Fault]:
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
            if fault.solution:
                answer = self.manifest.answer_to(fault.exercise)
                able = [name for name, one in self.all_solutions.items() if answer in one.answers]
                if fault.solution not in able:
                    what = f'no solution "{fault.solution}" answers {fault.exercise}.'
                    raise located(str(path), [at], f"{what} {suggest(fault.solution, able)}")
        return faults

    def planted(self, fault: Fault) -> dict[str, str]:
        """The faulty answer by its exercise, after the answers before it of the solution that it is in."""
        given = self.all_solutions[fault.solution].answers if fault.solution else {}
        answer = self.manifest.answer_to(fault.exercise)
        earlier = takewhile(lambda name: name != answer, self.solved)
        text = (self.solved | given)[answer]
        whose = f'the solution "{fault.solution}"' if given else f"the answer to {fault.exercise}"
        for old, new in fault.replace.items():
            if in_edition(old, self.lang) not in text:
                raise LabError(
                    f'The fault "{fault.name}" replaces {old!r}, which {whose} lacks. '
                    f"Correct it in {self.answers.root / self.lab / 'faults.yaml'}."
                )
            text = text.replace(in_edition(old, self.lang), in_edition(new, self.lang))
        faulty = f"{text}\n{in_edition(fault.append, self.lang)}"
        return {name: given[name] for name in earlier if name in given} | {answer: faulty}
