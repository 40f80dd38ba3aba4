"""nbgrader's own view of a course: its configuration, its folders and its gradebook."""

import importlib
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader import api, dbutil
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from grader.course.folder import Course
from labkit.base.errors import LabError


def _gradebook_version() -> str:
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


# For a new gradebook nbgrader asks the `alembic` command, which is on PATH only in an activated environment.
api.get_alembic_version = _gradebook_version


class Collected(logging.Handler):
    """Keeps nbgrader's errors, whose exceptions only say to look in the log."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(record.getMessage().strip().splitlines()[-1])


def quiet_log() -> logging.Logger:
    log = logging.Logger("nbgrader")
    log.addHandler(logging.NullHandler())
    return log


@contextmanager
def importing_from(course: Course) -> Iterator[None]:
    """Modules beside nbgrader_config.py can be imported, as when nbgrader runs there, and are read afresh."""
    before, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
    # Bytecode would hide an edit made within the same second.
    sys.dont_write_bytecode = True
    sys.path.append(str(course.root))
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(course.root))
        sys.dont_write_bytecode = writes_bytecode
        own = {path.relative_to(course.root).parts[0].removesuffix(".py") for path in course.own_modules()}
        for name in sys.modules.keys() - before:
            if name.partition(".")[0] in own:
                del sys.modules[name]


def load_config(course: Course) -> Config:
    try:
        with importing_from(course):
            config: Config = PyFileConfigLoader(str(course.config_file), log=quiet_log()).load_config()
    except Exception as problem:  # it is a Python file, which may raise anything
        raise LabError(
            f"{course.config_file} does not load ({type(problem).__name__}: {problem}). Correct it."
        ) from None
    config.CourseDirectory.root = str(course.root)
    return config


def course_directory(config: Config, **traits: Any) -> CourseDirectory:
    return CourseDirectory(config=config, log=quiet_log(), **traits)
