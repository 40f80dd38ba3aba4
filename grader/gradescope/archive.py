"""The autograder zip: two scripts, the kit, and one lab's exam."""

import io
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

import grader
import labkit
from grader.authoring.answers import package_files, shipped_root
from grader.course.exams import exam_of
from grader.course.folder import Course
from grader.course.packages import all_packages, kit_pins, refuse_conflicts
from grader.gradescope.run import EXAM_FILE
from labkit.base import files
from labkit.base.i18n import LANGS
from labkit.schema import catalog

SCRIPTS = Path(__file__).with_name("scripts")


def _public_files(course: Course, lab: str) -> Iterator[tuple[str, bytes]]:
    yield "LICENSE", (shipped_root() / "LICENSE").read_bytes()
    pins = [files.read_text(shipped_root() / "requirements" / name) for name in ("grader.txt", "student.txt")]
    yield "requirements.txt", "\n".join([*pins, *kit_pins(course, lab)]).encode()
    yield "course-requirements.txt", "\n".join(all_packages(course, lab)).encode()
    for package in (labkit, grader):
        yield from package_files(Path(package.__path__[0]))
    # Where the wheel has them: a notebook finds the same visible cases as when it is graded at home.
    shipped = catalog.shipped()
    for path in sorted(path for lang in LANGS for path in shipped.cases(lang).rglob("*.json")):
        yield f"labkit/shipped/{path.relative_to(shipped.root).as_posix()}", path.read_bytes()


def write_autograder(course: Course, lab: str) -> Path:
    refuse_conflicts(course, lab)
    exam = exam_of(course, lab).model_dump_json(by_alias=True, exclude_unset=True).encode("utf-8")
    entries = [(name, (SCRIPTS / name).read_bytes(), 0o755) for name in ("setup.sh", "run_autograder")]
    entries += [(EXAM_FILE, exam, 0o600), *((name, data, 0o644) for name, data in _public_files(course, lab))]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data, mode in entries:
            entry = zipfile.ZipInfo(name)
            # Marked as Unix's even on Windows, or the mode would be ignored.
            entry.create_system, entry.external_attr = 3, (stat.S_IFREG | mode) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    path = course.root / "gradescope" / f"{lab}.zip"
    files.write(path, content.getvalue())
    return path
