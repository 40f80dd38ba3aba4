"""What is graded. A notebook, a script and a project are read here; a running server is another `Program`."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from grader.grading.work import work_in
from grader.sandbox.launcher import Launcher
from grader.schema.exam import Exam
from grader.schema.marks import Work
from labkit.base import i18n
from labkit.base.errors import LabError
from labkit.base.i18n import Lang
from labkit.programs.code import Code, read_code
from labkit.programs.notebook_run import NotebookRun
from labkit.programs.plan import Plan
from labkit.programs.program_run import ProgramRun
from labkit.programs.project import Project, unpack
from labkit.programs.typed_keys import key_notices
from labkit.programs.written import misplaced
from labkit.server.environment import Environment
from labkit.server.server import Server


class Program(Protocol):
    lang: Lang
    plan: Plan  # what to run, and when each exercise is due
    work: Work  # what the student wrote
    notes: list[str]  # for the student
    isolation: str

    def start(self, server: Server, environment: Environment) -> AbstractContextManager[ProgramRun]:
        """Serve `environment` with this program's webhooks."""


class Unreadable(LabError):
    def __init__(self, notes: list[str]) -> None:
        super().__init__(notes[0])
        self.notes = notes


@dataclass
class HandedIn:
    """A program that the grader runs itself, in a sandbox."""

    lang: Lang
    plan: Plan
    work: Work
    notes: list[str]
    isolation: str
    files: dict[str, bytes]
    launcher: Launcher

    def start(self, server: Server, environment: Environment) -> NotebookRun:
        return NotebookRun(server, environment, lambda: self.launcher.launch(server), self.files)


def read_program(content: bytes, name: str, exam: Exam, launcher: Launcher) -> HandedIn:
    """`content` is a notebook, or a zip."""
    code, work, notes = read_hand_in(content, name, exam)
    return HandedIn(
        code.lang, code.plan, work, notes, launcher.isolation, {**code.files, **exam.files}, launcher
    )


def read_hand_in(content: bytes, name: str, exam: Exam) -> tuple[Code, Work, list[str]]:
    editions = {lang: edition.pristine for lang, edition in exam.editions.items()}
    project = Project(b"")
    with i18n.language(exam.lang):
        try:
            # A hand-in may have come by a way that takes no key out, and marks quote its code.
            project = unpack(content, [exam.manifest.lab], name).without_keys()
            code = read_code(project, name, exam.manifest, editions, exam.lang)
        except LabError as problem:
            raise Unreadable([str(problem), *key_notices(project.content)]) from None
    with i18n.language(code.lang):
        work, notes = work_in(code, project), _notes(project, code, exam.lang)
        notes += project.replaced_by(exam.files)
    return code, work, notes


def _notes(project: Project, code: Code, expected: Lang) -> list[str]:
    notes = [*key_notices(project.content, code.files), *project.notes()]
    if code.lang != expected:
        notes.append(i18n.text("repairs.edition", lang=code.lang))
    if code.script and not project.is_script:
        notes.append(i18n.text("project.script_counts", file=code.script))
    notes += [i18n.text(f"repairs.{kind}", value=value) for kind, value in code.notebook.quirks.items()]
    return notes + [repair.text() for repair in (*code.plan.repairs, *misplaced(code.written))]
