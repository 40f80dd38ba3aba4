"""Which of a student's notebooks counts. `collect` and `grade` share this one rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from grader.course.folder import Course
from grader.grading.work import work_in
from labkit.base.errors import LabError
from labkit.programs.code import as_notebook, read_code
from labkit.programs.project import Project
from labkit.schema.catalog import LabManifest
from labkit.schema.notebook import Cell, load_notebook

DRAFT = re.compile(r"(?<![a-z])(?:draft|old|backup|bak|wip|scratch|checkpoint)(?![a-z])|초안|임시|백업", re.I)


class Content(IntEnum):
    """What a file holds. One of a higher kind counts before one of a lower kind, whatever their ages."""

    UNRELATED = 0  # another lab's notebook, or no notebook
    BLANK = 1
    DAMAGED = 2  # above a blank one: a damaged answer must be looked at, not replaced by a zero
    WORK = 3


@dataclass(frozen=True)
class Effort:
    content: Content
    attempted: int = 0  # exercises and written answers
    passed: dict[str, int] = field(default_factory=dict)  # by exercise, in the checks that were saved
    other_lab: str | None = None


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    project: Project
    age: tuple[float, ...]  # greater is newer


@dataclass(frozen=True)
class Chooser:
    manifest: LabManifest
    pristine: Sequence[Cell]

    @classmethod
    def of(cls, course: Course, lab: str) -> "Chooser":
        return cls(course.manifest(lab), load_notebook(course.catalog.notebook(lab, course.lang)).cells)

    @property
    def lab(self) -> str:
        return self.manifest.lab

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        """The most attempted; then the one not named a draft, the best saved checks, and the newest."""
        if len(candidates) == 1:
            return candidates[0]
        efforts = {one: self.effort(one.project) for one in candidates}
        ranks = {one: (it.content, it.attempted, not DRAFT.search(one.name)) for one, it in efforts.items()}
        tied = [one for one in candidates if ranks[one] == max(ranks.values())]
        # Only checks that all of them show: a finished notebook may have had its outputs cleared.
        shown = set.intersection(*(set(efforts[one].passed) for one in tied))

        def rank(one: Candidate) -> tuple[object, ...]:
            # Among files of one age, "lab01 (2)" and "lab01-2" came after "lab01".
            return sum(efforts[one].passed[name] for name in shown), one.age, len(one.name), one.name

        return max(tied, key=rank)

    def effort(self, project: Project) -> Effort:
        try:
            notebook = as_notebook(project, "", project.name(self.lab))
        except LabError:
            return Effort(Content.DAMAGED)
        try:
            code = read_code(project, "", self.manifest, {"en": self.pristine}, "en")
        except LabError:
            return Effort(Content.UNRELATED, other_lab=notebook.lab)
        work = work_in(code, project)
        if code.script:  # it may be only an export of a notebook that came with it, which then counts
            return Effort(Content.WORK, len(work.written))
        attempted = len(work.answers) + len(work.written)
        passed = {
            str(result.get("exercise")): result["passed"]
            for cell in notebook.cells
            for result in cell.results
            if isinstance(result.get("passed"), int)
        }
        return Effort(Content.WORK if attempted else Content.BLANK, attempted, passed)
