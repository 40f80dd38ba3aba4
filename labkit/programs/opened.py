"""A notebook file together with the lab that it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from labkit.base.i18n import Lang
from labkit.programs.plan import Plan, make_plan
from labkit.schema import catalog
from labkit.schema.catalog import Catalog, LabManifest
from labkit.schema.notebook import Cell, Notebook, load_notebook
from labkit.world.registry import Registry
from labkit.world.states import WorldStates


@dataclass(frozen=True)
class Opened:
    notebook: Notebook
    lang: Lang
    catalog: Catalog
    registry: Registry
    manifest: LabManifest | None  # None: not one of the labs
    plan: Plan
    pristine: Sequence[Cell] = ()  # the lab as it was handed out

    @property
    def states(self) -> WorldStates:
        """A lab serves its own world alone."""
        if self.manifest is None:
            return WorldStates.of_all(self.lang, self.registry)
        return WorldStates(self.lang, self.manifest.world, registry=self.registry)


def open_notebook(path: Path, lang: Lang | None = None) -> Opened:
    notebook = load_notebook(path)
    edition = notebook.lang or lang or "en"
    lab = notebook.lab or ""
    found = catalog.find(lab, edition, path.parent)
    registry = Registry.near(path.parent)
    if lab not in found.labs(edition):
        return Opened(notebook, lang or edition, found, registry, None, make_plan(notebook.cells, []))
    manifest = found.manifest(lab, edition)
    pristine = load_notebook(found.notebook(lab, edition))
    plan = make_plan(notebook.cells, [exercise.id for exercise in manifest.exercises], pristine.cells)
    return Opened(notebook, lang or edition, found, registry, manifest, plan, pristine.cells)
