"""What an instructor gives out: a lab's zip before class, and its executed answers after."""

import io
import os
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from packaging.requirements import Requirement

import labkit
from grader.authoring.answers import Answers, package_files, shipped_root
from grader.course import packages, worlds
from grader.course.extra_files import extra_files
from grader.course.folder import Course
from grader.course.refresh import read_source
from grader.course.wheels import Target, wheels_for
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
    for path in packages.student_pins():
        yield f"requirements/{path.name}", path.read_bytes()
    # Also when empty, to replace an earlier zip's.
    yield "requirements/course.txt", "\n".join(packages.course_packages(course)).encode()
    borrowed = [] if lab in Answers.shipped().labs() else packages.kit_pins(course, lab)
    yield (
        f"requirements/course/{lab}.txt",
        "\n".join([*borrowed, *packages.lab_packages(course, lab)]).encode(),
    )
    yield from package_files(shipped_root() / "bootstrap")
    yield from lab_material(course, lab)


def lab_material(course: Course, lab: str) -> Iterator[tuple[str, bytes]]:
    """The kit and one lab, for a student: no answer, and no hidden case."""
    worlds.refuse_private(course, lab)
    yield from package_files(Path(labkit.__file__).parent)
    yield from ((f"worlds/{name}", content) for name, content in worlds.world_files(course, lab).items())
    notebooks, cases = course.catalog.notebooks(course.lang), course.catalog.cases(course.lang)
    suites = [cases / f"{name}.json" for name in course.manifest(lab).suites]
    listed = (
        case for suite in suites for case in files.parse_json(files.read_text(suite), str(suite))["cases"]
    )
    requests = {cases / case["request"] for case in listed if "request" in case}
    own = [notebooks / "AGENTS.md", *notebooks.glob(f"{lab}.*"), *(cases / lab).glob("*.json")]
    own += [course.catalog.files_folder(lab, course.lang) / name for name in course.manifest(lab).files or []]
    for path in sorted({*own, *suites, *requests}):
        yield path.relative_to(course.root).as_posix(), path.read_bytes()


def _refuse_clashes(course: Course, lab: str) -> None:
    own = course.catalog.extra_files(lab, course.lang)
    names = {name.casefold(): name for name in own}
    for other in course.labs() if own else []:
        for name, content in extra_files(course, other).given.items():
            if name.casefold() in names and own.get(name) != content:
                raise LabError(
                    f"{lab} and {other} bring different files named {name}, and a student has all labs in one "
                    "folder. Rename one, or put it in a subfolder."
                )


def _wheels(
    course: Course, lab: str, target: Target, tell: Callable[[str], None]
) -> Iterator[tuple[str, bytes]]:
    groups = (path for path in packages.student_pins() if path.stem in ("installer", "student"))
    pins = [pin for path in groups for pin in packages.pins_in(path)]
    pins += map(Requirement, packages.kit_pins(course, lab))
    added = list(map(Requirement, packages.all_packages(course, lab)))
    return wheels_for(target, pins, added, tell)


def write_zip(
    course: Course, lab: str, offline: Target | None = None, tell: Callable[[str], None] = lambda step: None
) -> Path:
    """With `offline`, the zip also holds the packages for those computers."""
    _refuse_clashes(course, lab)
    packages.refuse_conflicts(course, lab)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in _student_files(course, lab):
            archive.writestr(f"{FOLDER}/{name}", data)
        for name, data in _wheels(course, lab, offline, tell) if offline else ():
            archive.writestr(f"{FOLDER}/wheels/{name}", data, zipfile.ZIP_STORED)
    path = course.root / "handouts" / (f"{lab}-{offline.platform}.zip" if offline else f"{lab}.zip")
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
    if until and trials.manifest.answer:
        raise LabError(
            f"One program answers every exercise of {lab}, so it cannot be given in part. Leave out --until."
        )
    names = [exercise.id for exercise in trials.manifest.exercises]
    solved = names[: names.index(trials.manifest.exercise(until).id) + 1] if until else list(trials.solved)
    notebook = trials.notebook(
        (), {name: _AUTHORING.sub("", trials.solved[name]).rstrip() for name in solved}
    )
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip() != "lab.submit()"]
    # Inside the course, so that its own cases are the ones shown.
    with tempfile.TemporaryDirectory(dir=course.root, prefix=".running-") as folder:
        for name, content in course.catalog.extra_files(lab, course.lang).items():
            files.write(Path(folder, name), content)
        client = NotebookClient(
            notebook, timeout=600, store_widget_state=False, resources={"metadata": {"path": folder}}
        )
        try:
            client.execute(
                env=os.environ | {"LABKIT_MODEL": "practice", "LABKIT_CLASS": "off"},
                stderr=subprocess.DEVNULL,
            )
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
