"""Read a project as code to run. Its edition, its plan and its repairs are settled here, once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from labkit.base import files
from labkit.base.errors import error
from labkit.base.i18n import Lang
from labkit.programs.plan import Plan, make_plan
from labkit.programs.project import Project
from labkit.programs.written import own_cells, questions, written_answers
from labkit.schema.catalog import LabManifest
from labkit.schema.notebook import MAX_CODE, Cell, Notebook, identity, read_notebook


@dataclass(frozen=True)
class Code:
    lang: Lang
    notebook: Notebook  # a script is a notebook of one cell
    plan: Plan
    files: Mapping[str, bytes] = field(default_factory=dict)  # what lies in its folder when it runs
    pristine: Sequence[Cell] = ()  # the lab as it was handed out
    written: Mapping[str, list[Cell]] = field(default_factory=dict)

    @property
    def script(self) -> str | None:
        return self.notebook.cells[0].file if self.notebook.cells else None


def as_notebook(project: Project, where: str, name: str) -> Notebook:
    """`name` is what a script is called."""
    if not project.is_script:
        return read_notebook(project.content, where)
    if len(project.content) > MAX_CODE:
        raise error("notebook.too_much_code", where=where, limit=MAX_CODE // files.MB)
    cell = Cell(1, "code", files.decode(project.content, where), file=name)
    # `Lab(...)` may be in a module that the script imports.
    modules = (project.files[name].decode(errors="replace") for name in project.used if name.endswith(".py"))
    return Notebook([cell], *identity({}, [cell.source, *modules]))


def read_code(
    project: Project, where: str, manifest: LabManifest, editions: Mapping[Lang, Sequence[Cell]], lang: Lang
) -> Code:
    """`editions` has the lab as it was handed out, and `lang` is the edition of a hand-in that names none."""
    lab, exercises, script = (
        manifest.lab,
        [exercise.id for exercise in manifest.exercises],
        f"{manifest.lab}.py",
    )
    notebook = as_notebook(project, where, script)
    if notebook.lab not in (None, lab):
        raise error("repairs.other_lab", where=where, found=str(notebook.lab)[:40], lab=lab)
    own = notebook.lang if notebook.lang and notebook.lang in editions else lang
    pristine = editions[own]
    if project.is_script:
        plan = Plan([*notebook.cells, *exercises], shared=manifest.answer)
        return Code(
            own, notebook, plan, project.all_files(lab), pristine, _written_beside(project, lab, pristine)
        )
    answers = [manifest.answer] if manifest.answer else exercises
    if notebook.lab is None and not make_plan(notebook.cells, answers).answers:
        raise error("repairs.no_lab", where=where, lab=lab)
    plan = make_plan(notebook.cells, answers, pristine)
    plan = plan.sharing(manifest.answer, exercises) if manifest.answer else plan
    written = written_answers(notebook.cells, pristine, plan)
    if script in project.files and not _has_code(notebook, pristine, plan):
        # The notebook was used for the written answer alone.
        rest = {name: content for name, content in project.files.items() if name != script}
        code = read_code(
            Project(project.files[script], True, rest, list(rest)), script, manifest, editions, lang
        )
        return Code(code.lang, code.notebook, code.plan, code.files, code.pristine, written or code.written)
    return Code(own, notebook, plan, project.files, pristine, written)


def _has_code(notebook: Notebook, pristine: Sequence[Cell], plan: Plan) -> bool:
    answers = {cell.number for cells in plan.answers.values() for cell in cells}
    return any(
        cell.number in answers or (cell.kind == "code" and ".webhook(" in cell.source)
        for cell in own_cells(notebook.cells, pristine)
    )


def written_file(lab: str) -> str:
    """Where a script's author puts the written answer."""
    return f"{lab}.md"


def _written_beside(project: Project, lab: str, pristine: Sequence[Cell]) -> dict[str, list[Cell]]:
    name = written_file(lab)
    text = files.decode(project.files.get(name, b""), name).strip()
    cell = Cell(1, "markdown", text, file=name)
    return {question: [cell] for question in questions(pristine) if text}
