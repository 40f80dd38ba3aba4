"""A notebook file together with the lab that it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from labkit import material
from labkit.editions import Lang
from labkit.material import Material, Outline
from labkit.notebook.plan import Plan, make_plan
from labkit.notebook.read import Cell, Notebook, load_notebook
from labkit.worlds import DEFAULT_WORLD


@dataclass(frozen=True)
class Opened:
    notebook: Notebook
    lang: Lang
    material: Material
    outline: Outline | None  # None: not one of the labs
    plan: Plan
    pristine: Sequence[Cell] = ()  # the lab as it was handed out

    @property
    def world(self) -> str:
        return self.outline.world if self.outline else DEFAULT_WORLD


def open_notebook(path: Path, lang: Lang | None = None) -> Opened:
    notebook = load_notebook(path)
    edition = notebook.lang or lang or "en"
    lab = notebook.lab or ""
    found = material.find(lab, edition, path.parent)
    if lab not in found.labs(edition):
        return Opened(notebook, lang or edition, found, None, make_plan(notebook.cells, []))
    outline = found.outline(lab, edition)
    pristine = load_notebook(found.notebook(lab, edition))
    plan = make_plan(notebook.cells, [exercise.id for exercise in outline.exercises], pristine.cells)
    return Opened(notebook, lang or edition, found, outline, plan, pristine.cells)
