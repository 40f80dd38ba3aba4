"""A lab for `%pip install`: the student's kit as a wheel, and the notebook that installs it."""

import base64
import csv
import hashlib
import io
import re
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

from grader.authoring.answers import shipped_root
from grader.course import packages
from grader.course.folder import Course, digest
from grader.course.handouts import lab_material
from grader.course.refresh import read_node
from labkit.base import files, i18n
from labkit.schema.notebook import content_id

# The host's kernel is already running on these, and Colab's breaks on a newer IPython.
HOSTS_OWN = {"ipython": "ipython>=7.34", "ipywidgets": "ipywidgets>=7.7", "psutil": "psutil>=5.9.5"}


def write_wheel(course: Course, lab: str) -> tuple[Path, Path]:
    """Gives the wheel and the notebook. Each lab is a distribution, so that installing one removes no other."""
    project = tomllib.loads(files.read_text(shipped_root() / "pyproject.toml"))
    needs = _requirements(course, lab, project["dependency-groups"])
    held = {
        path if path.startswith("labkit/") else f"labkit/shipped/{path}": content
        for path, content in lab_material(course, lab)
    }
    name = re.sub(r"[-_.]+", "_", f"{packages.KIT}-{lab}").strip("_")
    # pip passes over a wheel whose version it has installed, so any change makes another version.
    change = digest([], *needs, *(part for entry in held.items() for part in entry))
    version = f"{project['project']['version']}.{int(change[:6], 16)}"
    info = f"{name}-{version}.dist-info"
    about = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    about += [f"Requires-Python: {project['project']['requires-python']}"]
    texts = {
        "METADATA": [*about, *(f"Requires-Dist: {line}" for line in needs)],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: grader", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", f"labkit = {project['project']['scripts']['labkit']}"],
    }
    held |= {f"{info}/{file}": "\n".join([*lines, ""]).encode() for file, lines in texts.items()}
    held[f"{info}/LICENSE"] = (shipped_root() / "LICENSE").read_bytes()
    held[f"{info}/RECORD"] = _record(held, f"{info}/RECORD")

    wheel = course.root / "handouts" / f"{name}-{version}-py3-none-any.whl"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in held.items():
            archive.writestr(path, content)
    files.write(wheel, packed.getvalue())
    for earlier in set(wheel.parent.glob(f"{name}-*.whl")) - {wheel}:
        earlier.unlink()
    notebook = wheel.with_name(f"{lab}.ipynb")
    files.write(notebook, _installing(course, lab, wheel.name))
    return wheel, notebook


def _requirements(course: Course, lab: str, groups: dict[str, list[str]]) -> list[str]:
    lines = (line for group in ("student", *packages.kit_groups(course, lab)) for line in groups[group])
    kit = {Requirement(line).name: line for line in lines} | HOSTS_OWN
    del kit["jupyterlab"]
    return [*kit.values(), *packages.all_packages(course, lab)]


def _record(held: dict[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for path, content in held.items():
        mark = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows.writerow([path, f"sha256={mark}", len(content)])
    rows.writerow([own_path, "", ""])
    return text.getvalue().encode()


def _installing(course: Course, lab: str, wheel: str) -> bytes:
    from nbformat.v4 import new_code_cell

    from grader.authoring.stubs import to_bytes

    notebook = read_node(course.catalog.notebook(lab, course.lang))
    source = f"# {i18n.text('handout.wheel', course.lang)}\n%pip install --quiet {wheel}"
    notebook.cells.insert(0, new_code_cell(source, id=content_id(source)))
    return to_bytes(notebook)
