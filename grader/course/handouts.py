"""What an instructor gives out: a lab's zip before class, and its executed answers after."""

import io
import os
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import labkit
from grader.authoring.answers import package_files, shipped_root
from grader.course.folder import Course
from grader.course.refresh import read_source
from labkit.base import files, i18n
from labkit.base.errors import LabError

FOLDER = "orchestration-labs"  # the same in every lab's zip, so that they unpack into one environment

_AUTHORING = re.compile(
    r"^.*(?:### (?:BEGIN|END) SOLUTION|# (?:replace this line|이 줄을 바꾸세요)).*\n?", re.MULTILINE
)


def _student_files(course: Course, lab: str) -> Iterator[tuple[str, bytes]]:
    yield "README.txt", i18n.text("handout.readme", course.lang).replace("\n", "\r\n").encode("utf-8-sig")
    for name in ("start.py", "start.bat", "LICENSE"):
        yield name, (shipped_root() / name).read_bytes()
    # Every lab's pins, so that an earlier zip's are never left at other versions. start.py installs those it needs.
    pins = shipped_root() / "requirements"
    for path in (pins / "student.txt", *sorted(pins.glob("lab*.txt"))):
        yield f"requirements/{path.name}", path.read_bytes()
    yield from package_files(Path(labkit.__file__).parent)
    notebooks, cases = course.catalog.notebooks(course.lang), course.catalog.cases(course.lang)
    suites = [cases / f"{name}.json" for name in course.manifest(lab).suites]
    listed = (
        case for suite in suites for case in files.parse_json(files.read_text(suite), str(suite))["cases"]
    )
    requests = {cases / case["request"] for case in listed if "request" in case}
    own = [notebooks / "AGENTS.md", *notebooks.glob(f"{lab}.*"), *(cases / lab).glob("*.json")]
    for path in sorted({*own, *suites, *requests}):
        yield path.relative_to(course.root).as_posix(), path.read_bytes()


def write_zip(course: Course, lab: str) -> Path:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in _student_files(course, lab):
            archive.writestr(f"{FOLDER}/{name}", data)
    path = course.root / "handouts" / f"{lab}.zip"
    files.write(path, content.getvalue())
    return path


def write_answers(course: Course, lab: str, until: str | None = None) -> list[Path]:
    """The lab solved and run offline, as a notebook and a page. With `until`, solved up to that exercise."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError
    from nbconvert import HTMLExporter

    from grader.authoring.stubs import to_bytes
    from grader.authoring.trials import Trials

    trials = Trials(course.answers, lab, course.lang, read_source(course, lab))
    names = [exercise.id for exercise in trials.manifest.exercises]
    solved = names[: names.index(trials.manifest.exercise(until).id) + 1] if until else list(trials.solved)
    notebook = trials.notebook(
        (), {name: _AUTHORING.sub("", trials.solved[name]).rstrip() for name in solved}
    )
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip() != "lab.submit()"]
    # Inside the course, so that its own cases are the ones shown.
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".running-") as folder:
        client = NotebookClient(
            notebook, timeout=600, store_widget_state=False, resources={"metadata": {"path": folder}}
        )
        try:
            client.execute(env=os.environ | {"LABKIT_MODEL": "practice"}, stderr=subprocess.DEVNULL)
        except CellExecutionError as problem:
            cause = f"{problem.ename}: {problem.evalue}"
            raise LabError(f"The answers to {lab} fail ({cause}). Correct {course.source(lab)}.") from None
    for cell in notebook.cells:
        if cell.cell_type == "code":  # a widget is dead without its kernel
            cell.outputs = [
                out for out in cell.outputs if not any("widget-view" in kind for kind in out.get("data", {}))
            ]
    exporter = HTMLExporter(mathjax_url="", require_js_url="", mermaid_js_url="", jupyter_widgets_base_url="")
    stem = course.root / "handouts" / (f"{lab}-answers-until-{until}" if until else f"{lab}-answers")
    written = {stem.with_suffix(".ipynb"): to_bytes(notebook)}
    written[stem.with_suffix(".html")] = exporter.from_notebook_node(
        notebook, {"metadata": {"name": stem.name}}
    )[0].encode()
    for path, content in written.items():
        files.write(path, content)
    return list(written)
