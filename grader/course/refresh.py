"""Keep a lab's release, gradebook cells and visible cases in step with its source notebook and templates."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.course.extra_files import extra_files, files_digest
from grader.course.folder import Course, digest
from grader.course.worlds import all_worlds_digest, check_portable
from labkit.base import files
from labkit.base.errors import LabError
from labkit.base.json_paths import resolve
from labkit.schema.cases import DEFAULT_WORLD
from labkit.schema.notebook import MAX_NOTEBOOK, refuse_later_version

if TYPE_CHECKING:
    from nbformat import NotebookNode

ADDED = "answers.added"


def inputs(course: Course, lab: str) -> list[Path]:
    """The files that decide what a lab is."""
    answers = course.answers.root
    shared = [*answers.glob("*.*"), *answers.glob("pools/*.yaml"), *answers.glob("suites/*.yaml")]
    if added := added_later(course):
        # What came with a newer lab must not make this one look edited, and its grades out of date.
        unused = added - _used_by(course, lab)
        shared = [path for path in shared if path.relative_to(answers).as_posix() not in unused]
    return [course.source(lab), *answers.glob(f"{lab}/cases/*.yaml"), course.answers.subjects(lab), *shared]


def added_later(course: Course) -> set[str]:
    """The shared files of answers/ that `grader init` added to a course which already had labs."""
    stamp = course.stamp(ADDED)
    return set(files.read_text(stamp).splitlines()) if stamp.is_file() else set()


def settings_in(path: Path) -> dict[str, Any]:
    """A source notebook's `labkit` metadata, without the seconds that importing nbformat takes."""
    found = resolve(files.parse_json(files.read_text(path, MAX_NOTEBOOK), str(path)), "metadata.labkit")
    return found if isinstance(found, dict) else {}


def _used_by(course: Course, lab: str) -> set[str]:
    settings = settings_in(course.source(lab))
    suites = (f"suites/{name}.yaml" for name in settings.get("suites", []))
    pool = f"pools/{settings.get('world', DEFAULT_WORLD)}.yaml"
    return {pool, *suites, "requests.yaml", f"AGENTS.{course.lang}.md"}


def read_source(course: Course, lab: str) -> "NotebookNode":
    refuse_later_version(course.source(lab))
    return read_node(course.source(lab))


def read_node(path: Path) -> "NotebookNode":
    import nbformat

    try:
        notebook: NotebookNode = nbformat.reads(files.read_text(path, MAX_NOTEBOOK), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as problem:
        raise LabError(f"{path} is not a valid notebook ({str(problem)[:100]}). Restore it.") from None
    return notebook


def is_edited(course: Course, lab: str) -> bool:
    """Whether the lab is known to have changed since its release was made."""
    return _stamped(course, f"{lab}.built") not in ("", digest(inputs(course, lab)))


def _stamped(course: Course, name: str) -> str:
    return course.stamp(name).read_text(encoding="ascii") if course.stamp(name).is_file() else ""


def points_in(path: Path) -> dict[str, float]:
    """What each graded cell of one of the course's own notebooks is worth."""
    cells = files.parse_json(files.read_text(path, MAX_NOTEBOOK), str(path))["cells"]
    graded = (cell["metadata"].get("nbgrader", {}) for cell in cells)
    return {one["grade_id"]: float(one.get("points", 0)) for one in graded if one.get("grade")}


def refresh(course: Course, lab: str) -> None:
    # Separate stamps: a course from before labs had files would otherwise count as edited since it was graded.
    now = {
        f"{lab}.built": digest(inputs(course, course.require(lab))),
        f"{lab}.files": files_digest(course, lab),
        f"{lab}.worlds": all_worlds_digest(course),
    }
    made = (course.release(lab), course.catalog.notebook(lab, course.lang))
    if all(path.is_file() for path in made) and all(_stamped(course, name) == now[name] for name in now):
        return
    from grader.authoring.build import lab_files, write_files
    from grader.authoring.source import manifest_of
    from grader.authoring.wiring import check_wiring

    source = read_source(course, lab)
    check_wiring(course.answers, lab, source, str(course.source(lab)))
    check_portable(course, manifest_of(source, lab).world)
    extra = extra_files(course, lab).given
    generate_assignment(course, lab)
    release = read_node(course.release(lab))
    generated = dict(lab_files(course.answers, lab, course.lang, source, release, extra))
    shutil.rmtree(course.catalog.files_folder(lab, course.lang), ignore_errors=True)
    write_files(course.root, generated.items())
    for path in (course.catalog.cases(course.lang) / lab).glob("*.json"):
        if path.relative_to(course.root).as_posix() not in generated:  # of an exercise that was removed
            path.unlink()
    for name, state in now.items():
        files.write(course.stamp(name), state)


def generate_assignment(course: Course, lab: str) -> None:
    """What `nbgrader generate_assignment LAB --force` does. If it fails, the release before it stays."""
    from nbgrader.converters import GenerateAssignment, NbGraderException

    from grader.course.config import Collected, course_directory, load_config, quiet_log

    config, log, errors = load_config(course), quiet_log(), Collected()
    log.addHandler(errors)
    before = course.release(lab).read_bytes() if course.release(lab).is_file() else None
    directory = course_directory(config, assignment_id=lab, notebook_id=lab)
    try:
        GenerateAssignment(coursedir=directory, config=config, log=log, force=True).start()
    except NbGraderException as problem:
        if before:
            files.write(course.release(lab), before)
        cause = next(
            (line for line in errors.lines if not line.startswith("There was an error")), str(problem)
        )
        raise LabError(
            f"nbgrader cannot release {course.source(lab)}: {cause.rstrip('.')}. Correct the notebook; once there are "
            "submissions, its graded cells cannot be added or removed."
        ) from None
