"""What the course knows of its students beyond the gradebook: students.json."""

from pydantic import BaseModel

from grader.course.folder import Course
from labkit.base import files
from labkit.base.validation import check_version, validate

FILE = "students.json"


class Students(BaseModel):
    version: int = 1
    # The school's id of each student whose folder was named before the roster came.
    school_ids: dict[str, str] = {}
    # Whose a platform's account or a file is, where the instructor said so.
    owners: dict[str, list[str]] = {}
    # By lab, the members of each team. A team is one student in the gradebook, so that it is marked once.
    teams: dict[str, dict[str, list[str]]] = {}


def load_students(course: Course) -> Students:
    path = course.root / FILE
    if not path.is_file():
        return Students()
    data = files.parse_json(files.read_text(path, 50 * files.MB), str(path))
    check_version(data, 1, str(path))
    return validate(Students, data, str(path))


def save_students(course: Course, students: Students) -> None:
    if students != load_students(course):
        files.write(course.root / FILE, students.model_dump_json(indent=1))
