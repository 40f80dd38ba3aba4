"""Make a course folder."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from grader.authoring.answers import Answers
from grader.authoring.instructor import instructor_files
from grader.authoring.source import source_notebook
from grader.authoring.stubs import stub_config, to_bytes
from grader.course.folder import Course, Settings
from grader.course.refresh import ADDED, added_later, refresh, settings_in
from labkit.base import files
from labkit.base.errors import LabError
from labkit.base.i18n import Lang
from labkit.schema import catalog
from labkit.schema.cases import DEFAULT_WORLD
from labkit.schema.catalog import COURSE_FILE


def create(root: Path, lang: Lang | None = None, labs: Sequence[str] | None = None) -> Course:
    """Run again on a course, it adds what is absent and changes nothing that is there."""
    if root.is_file() or (not (root / COURSE_FILE).is_file() and any(root.glob("[!.]*"))):
        raise LabError(f"{root} is not empty and is not a course folder. Name a new folder.")
    if not (root / COURSE_FILE).is_file():
        _make_private(root)
        settings = Settings(lang=lang or "en", seed=secrets.token_hex(16))
        files.write(root / COURSE_FILE, settings.model_dump_json(indent=2) + "\n")
    course = Course.open(root)
    if lang not in (None, course.lang):
        raise LabError(
            f"{root} is a course in the {course.lang} edition. Name a new folder for --lang {lang}."
        )
    shipped = Answers.shipped()
    with course.locked():
        _add(course.config_file, _config(course.lang))
        _copy_answers(shipped, course)
        for lab in labs or shipped.labs():
            if not course.source(lab).exists():
                files.write(course.source(lab), to_bytes(source_notebook(shipped.source(lab), course.lang)))
            refresh(course, lab)
        for name, content in instructor_files(shipped, course.lang):
            _add(course.root / "instructor" / name, content)
        (course.root / "submitted").mkdir(exist_ok=True)
    return course


def name_clashes(course: Course) -> list[str]:
    """The instructor's own labs whose names the kit has since given to labs in other worlds."""
    shipped = catalog.shipped()
    return [
        lab
        for lab in course.labs()
        if lab in shipped.labs(course.lang)
        and settings_in(course.source(lab)).get("world", DEFAULT_WORLD)
        != shipped.manifest(lab, course.lang).world
    ]


def _make_private(root: Path) -> None:
    """Before the seed is written: other accounts could read it, and the solutions."""
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        root.chmod(0o700)
    except OSError as problem:
        raise LabError(
            f"{root} cannot be made a private folder ({problem.strerror}). Name a folder of your own."
        ) from None


def _add(path: Path, content: str | bytes) -> None:
    if not path.exists():
        files.write(path, content)


def _config(lang: Lang) -> str:
    template = Path(__file__).with_name("nbgrader_config.py.txt").read_text(encoding="utf-8")
    # As ASCII, so that the file reads the same in any locale.
    return template.format(**{name: ascii(value) for name, value in stub_config(lang).items()})


def _copy_answers(shipped: Answers, course: Course) -> None:
    """All but the labs' text, which is a notebook in source/. A lab that the course has gets nothing more."""
    texts = {shipped.source(lab) for lab in shipped.labs()}
    present = course.labs()
    found = (path for path in shipped.root.rglob("*") if path.is_file() and path not in texts)
    absent = [
        inside
        for inside in (path.relative_to(shipped.root) for path in found)
        if not {"__pycache__", "demo", "template"} & set(inside.parts)
        and inside.parts[0] not in present
        and not (course.answers.root / inside).exists()
    ]
    labs = shipped.labs()
    if present and (shared := {inside.as_posix() for inside in absent if inside.parts[0] not in labs}):
        files.write(
            course.stamp(ADDED), "".join(f"{name}\n" for name in sorted(shared | added_later(course)))
        )
    for inside in absent:
        files.write(course.answers.root / inside, (shipped.root / inside).read_bytes())
