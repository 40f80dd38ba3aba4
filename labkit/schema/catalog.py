"""Where the notebooks and visible cases are, and what each lab consists of."""

from dataclasses import dataclass
from pathlib import Path

from labkit.base import files
from labkit.base.errors import error, suggest
from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import Strict, check_version, validate

PACKAGE = Path(__file__).parents[1]
COURSE_FILE = "course.json"
MANIFEST_FILE = "lab.json"
CHECK_SUFFIX = "-check"  # an exercise's points sit on the cell ID-check


class OwnCases(Strict):
    """An exercise in which the student writes cases. Only the grader can score it."""

    webhook: str  # gives the student's cases
    against: str | None = None  # the webhook that they test
    also: list[str] = []  # other webhooks that a step may name
    scripted: bool = False  # a case may say what the model does
    fewest: int = 5
    most: int = 20


class Exercise(Strict):
    id: str
    points: float
    challenge: bool = False
    own_cases: OwnCases | None = None


class LabManifest(Strict):
    version: int = 1
    lab: str
    world: str
    exercises: list[Exercise]
    suites: list[str] = []  # the unscored case files that come with it
    files: list[str] | None = None  # the instructor's own, by their paths from the notebook
    answer: str | None = None  # the one cell that answers every exercise, which are then aspects of a program
    timed: str | None = None  # the suite on which a scorecard and the class report measure a design

    def answer_to(self, exercise: str) -> str:
        """The id of its answer cell."""
        return self.answer or exercise

    def exercise(self, name: str) -> Exercise:
        for exercise in self.exercises:
            if exercise.id == name:
                return exercise
        fix = suggest(name, [exercise.id for exercise in self.exercises])
        raise error("kit.no_exercise", name=name, lab=self.lab, fix=fix)


@dataclass(frozen=True)
class Catalog:
    """A folder with notebooks/LANG/ and cases/LANG/."""

    root: Path

    def editions(self) -> list[Lang]:
        return [lang for lang in LANGS if self.labs(lang)]

    def labs(self, lang: Lang) -> list[str]:
        return sorted(path.parent.name for path in self.cases(lang).glob(f"*/{MANIFEST_FILE}"))

    def cases(self, lang: Lang) -> Path:
        return self.root / "cases" / lang

    def notebooks(self, lang: Lang) -> Path:
        return self.root / "notebooks" / lang

    def notebook(self, lab: str, lang: Lang) -> Path:
        return self.notebooks(lang) / f"{lab}.ipynb"

    def suite(self, lab: str, exercise: str, lang: Lang) -> Path:
        return self.cases(lang) / lab / f"{exercise}.json"

    def files_folder(self, lab: str, lang: Lang) -> Path:
        return self.notebooks(lang) / lab

    def extra_files(self, lab: str, lang: Lang) -> dict[str, bytes]:
        """What lies beside the lab's notebook wherever it runs."""
        folder, names = self.files_folder(lab, lang), self.manifest(lab, lang).files or []
        return {name: files.read_bytes(folder / name, 64 * files.MB) for name in names}

    def manifest(self, lab: str, lang: Lang) -> LabManifest:
        if lab not in self.labs(lang):
            raise error("kit.no_lab", lab=lab, lang=lang, fix=suggest(lab, self.labs(lang)))
        path = self.cases(lang) / lab / MANIFEST_FILE
        data = files.parse_json(files.read_text(path), str(path))
        check_version(data, 1, str(path))
        return validate(LabManifest, data, str(path))


def shipped() -> Catalog:
    """The material inside the wheel, or beside the package in a checkout or a student's folder."""
    return Catalog(PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent)


def course_around(folder: Path) -> Path | None:
    """The instructor's course folder that holds `folder`, if there is one."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / COURSE_FILE).is_file() and (root / "cases").is_dir():
            return root
    return None


def find(lab: str, lang: Lang, near: Path) -> Catalog:
    """Inside a course folder, the course's own version of a lab; elsewhere the shipped one."""
    course = course_around(near)
    if course and lab in Catalog(course).labs(lang):
        return Catalog(course)
    return shipped()
