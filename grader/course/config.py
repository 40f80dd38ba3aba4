"""nbgrader's own view of a course: its configuration, its folders and its gradebook."""

import logging
from typing import Any

from nbgrader import api, dbutil
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import Config, PyFileConfigLoader

from grader.course.folder import Course
from labkit.errors import LabError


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


def load_config(course: Course) -> Config:
    try:
        config: Config = PyFileConfigLoader(str(course.config_file), log=quiet_log()).load_config()
    except Exception as problem:  # it is a Python file, which may raise anything
        raise LabError(
            f"{course.config_file} does not load ({type(problem).__name__}: {problem}). Correct it."
        ) from None
    config.CourseDirectory.root = str(course.root)
    return config


def course_directory(config: Config, **traits: Any) -> CourseDirectory:
    return CourseDirectory(config=config, log=quiet_log(), **traits)
