"""A notebook, a script or a zipped project on the student's own machine, with the lab that it belongs to."""

from dataclasses import dataclass, replace
from pathlib import Path

from labkit.base import files, zips
from labkit.base.i18n import LANGS, Lang
from labkit.programs.code import Code, as_notebook, read_code, written_file
from labkit.programs.folders import DiskFolder
from labkit.programs.plan import make_plan
from labkit.programs.project import Project, gather, unpack
from labkit.schema import catalog
from labkit.schema.catalog import Catalog, LabManifest
from labkit.schema.notebook import MAX_NOTEBOOK, load_notebook
from labkit.world.registry import Registry
from labkit.world.states import WorldStates


@dataclass(frozen=True)
class Opened:
    project: Project
    code: Code
    is_zipped: bool
    catalog: Catalog
    registry: Registry
    manifest: LabManifest | None  # None: not one of the labs

    @property
    def lang(self) -> Lang:
        return self.code.lang

    @property
    def given(self) -> dict[str, bytes]:
        """The lab's own files, which are used in place of any copies in a hand-in."""
        if self.manifest is None:
            return {}
        return self.catalog.extra_files(self.manifest.lab, self.code.notebook.lang or self.lang)

    @property
    def states(self) -> WorldStates:
        """A lab serves its own world alone."""
        if self.manifest is None:
            return WorldStates.of_all(self.lang, self.registry)
        return WorldStates(self.lang, self.manifest.world, registry=self.registry)


def open_program(path: Path, lang: Lang | None = None, *, to_hand_in: bool = False) -> Opened:
    """`to_hand_in` takes the files that it needs from its folder, and takes every key out."""
    content, near = files.read_bytes(path, MAX_NOTEBOOK), path.parent
    if is_zipped := zips.is_zip(content):
        shipped = catalog.find(path.stem, lang or "en", near), catalog.shipped()
        labs = {lab for one in shipped for edition in LANGS for lab in one.labs(edition)}
        project = unpack(content, labs, str(path))
    else:
        project = Project(content, path.suffix.lower() == ".py")
    if not is_zipped and (to_hand_in or project.is_script):
        script = files.nfc(path.name) if project.is_script else None
        lab = as_notebook(project, str(path), path.name).lab or path.stem
        also = [written_file(lab)] if script else []
        project = gather(content, DiskFolder(near), script=script, also=also, is_uploaded=False)
    project = project.without_keys() if to_hand_in else project
    notebook = as_notebook(project, str(path), f"{path.stem}.py")
    edition = notebook.lang or lang or "en"
    lab = notebook.lab or (path.stem if project.is_script else "")
    found, registry = catalog.find(lab, edition, near), Registry.near(near)
    if lab not in found.labs(edition):
        code = Code(lang or edition, notebook, make_plan(notebook.cells, []), project.files)
        return Opened(project, code, is_zipped, found, registry, None)
    manifest = found.manifest(lab, edition)
    pristine = load_notebook(found.notebook(lab, edition)).cells
    code = read_code(project, str(path), manifest, {edition: pristine}, edition)
    return Opened(project, replace(code, lang=lang or edition), is_zipped, found, registry, manifest)
