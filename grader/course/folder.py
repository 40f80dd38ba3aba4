"""Where everything in a course folder is. Opening one imports nothing of nbgrader, which takes seconds."""

import hashlib
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field

from grader.authoring.answers import Answers
from labkit.base import files
from labkit.base.errors import LabError, suggest
from labkit.base.i18n import Lang
from labkit.base.validation import Strict, check_version, validate
from labkit.schema.catalog import COURSE_FILE, Catalog, LabManifest

_LOCK = ".grader.lock"


class Settings(Strict):
    version: int = 1
    lang: Lang
    seed: str = Field(
        min_length=16
    )  # secret: it decides the hidden twins, for the whole class and every regrade


@dataclass(frozen=True)
class Course:
    root: Path
    settings: Settings
    given: Path = field(compare=False)  # as the instructor named it, for the commands that we suggest

    @classmethod
    def open(cls, root: Path) -> "Course":
        path = root / COURSE_FILE
        if not path.is_file():
            raise LabError(
                f"{root} is not a course folder: it has no {COURSE_FILE}. Make one with `grader init {typed(root)}`."
            )
        data = files.parse_json(files.read_text(path), str(path))
        check_version(data, 1, str(path))
        return cls(root.resolve(), validate(Settings, data, str(path)), root)

    @property
    def lang(self) -> Lang:
        return self.settings.lang

    @property
    def answers(self) -> Answers:
        return Answers(self.root / "answers")

    @property
    def catalog(self) -> Catalog:
        return Catalog(self.root)

    @property
    def config_file(self) -> Path:
        return self.root / "nbgrader_config.py"

    def own_modules(self) -> list[Path]:
        """nbgrader_config.py, and the instructor's Python files that it may import."""
        return [*self.root.glob("*.py"), *self.root.glob("[!.]*/*.py")]

    def labs(self) -> list[str]:
        return sorted(
            path.stem for path in self.root.glob("source/*/*.ipynb") if path.stem == path.parent.name
        )

    def graded_labs(self) -> list[str]:
        """All but those that are known to have no exercises."""
        built = self.catalog.labs(self.lang)
        return [lab for lab in self.labs() if lab not in built or self.manifest(lab).exercises]

    def has_work(self, lab: str) -> bool:
        """Whether anything may be handed in, or was graded."""
        return any(self.root.glob(f"submitted/*/{lab}/*")) or any(self.results(lab).glob("*.json"))

    def require(self, lab: str) -> str:
        if lab not in self.labs():
            raise LabError(f'{self.root} has no lab "{lab}". {suggest(lab, self.labs())}')
        return lab

    def manifest(self, lab: str) -> LabManifest:
        return self.catalog.manifest(lab, self.lang)

    def source(self, lab: str) -> Path:
        return self.root / "source" / lab / f"{lab}.ipynb"

    def release(self, lab: str) -> Path:
        return self.root / "release" / lab / f"{lab}.ipynb"

    def is_released(self, lab: str) -> bool:
        """Whether its zip was made, with or without a platform's packages."""
        return any(any(self.root.glob(f"handouts/{name}.zip")) for name in (lab, f"{lab}-*"))

    def submitted(self, student: str, lab: str) -> Path:
        return self.root / "submitted" / student / lab

    def autograded(self, student: str, lab: str) -> Path:
        return self.root / "autograded" / student / lab

    def results(self, lab: str) -> Path:
        return self.root / "results" / lab

    def stamp(self, name: str) -> Path:
        """A note of what was last done. Deleting one only costs doing it again."""
        return self.root / ".stamps" / name

    def submitters(self) -> list[str]:
        folders = (path for path in (self.root / "submitted").glob("*") if path.is_dir())
        return sorted(path.name for path in folders if not path.name.startswith((".", "__MACOSX")))

    @property
    def is_writable(self) -> bool:
        paths = (self.root, self.root / "gradebook.db", self.root / ".stamps", self.root / _LOCK)
        return all(os.access(path, os.W_OK) for path in paths if path.exists())

    @contextmanager
    def writable(self) -> Iterator["Course"]:
        """The course itself; if it is read-only, a passing copy in which penalties can be worked out."""
        if self.is_writable:
            yield self
            return
        with tempfile.TemporaryDirectory() as scratch:
            for parent, folders, names in os.walk(self.root):
                folders[:] = [name for name in folders if Path(parent, name) not in self._outputs()]
                copy = Path(scratch, Path(parent).relative_to(self.root))
                copy.mkdir(exist_ok=True)
                for name in names:
                    shutil.copy2(Path(parent, name), copy / name, follow_symlinks=False)
                    if not (copy / name).is_symlink():
                        (copy / name).chmod(0o600)
            yield replace(self, root=Path(scratch).resolve())

    def _outputs(self) -> list[Path]:
        names = ("older", "handouts", "feedback", "reports", "exports", ".git", ".venv")
        return [self.root / name for name in names]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lets go of the lock when its process ends, however it ends."""
        lock = FileLock(self.root / _LOCK, timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise LabError(
                f"Another grader is working on {self.root}. Wait for it to end, then try again."
            ) from None
        except OSError as problem:
            raise LabError(
                f"{self.root} cannot be written ({problem.strerror}). Check the disk and permissions."
            ) from None
        try:
            yield
        finally:
            lock.release()


def typed(argument: Path | str) -> str:
    """A folder or a name as it must be typed in a command."""
    text = str(argument)
    if re.fullmatch(r"[\w./:=@+,-]+", text):
        return text
    # Double quotes serve every shell, unless a POSIX one would expand what is inside them.
    return f'"{text}"' if os.name == "nt" or not re.search(r'["$`!\\]', text) else shlex.quote(text)


def digest(paths: Iterable[Path], *more: str | bytes) -> str:
    """One hash of these files' contents, and of `more`. Moving the folder does not change it."""
    whole = hashlib.sha256()
    for part in (*(path.read_bytes() for path in sorted(paths) if path.is_file()), *more):
        whole.update(
            hashlib.sha256(
                part.encode("utf-8", "surrogateescape") if isinstance(part, str) else part
            ).digest()
        )
    return whole.hexdigest()
