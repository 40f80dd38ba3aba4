"""The files of a course's worlds that go with a lab. Students get them, so nothing private may be among them."""

import os
from collections.abc import Iterator

from grader.course.extra_files import private_content, solutions_in, walk
from grader.course.folder import Course, digest
from grader.schema.unpacked import registry_of
from labkit.base import files
from labkit.base.errors import LabError
from labkit.schema.cases import DEFAULT_WORLD
from labkit.world.registry import FOLDER


def world_files(course: Course, lab: str) -> dict[str, bytes]:
    """Of the lab's world, and of those that its unscored case files name."""
    if not (course.root / FOLDER).is_dir():
        return {}
    manifest, registry = course.manifest(lab), course.answers.registry
    suites = (course.catalog.cases(course.lang) / f"{name}.json" for name in manifest.suites)
    named = (
        files.parse_json(files.read_text(path), str(path)).get("world", DEFAULT_WORLD) for path in suites
    )
    return {
        path: content
        for name in (manifest.world, *named)
        for path, content in registry.own_files(name).items()
    }


def world_digest(course: Course, lab: str) -> str:
    """Of the world that the lab is graded in. It is empty for a world that is not the course's own."""
    if not (course.root / FOLDER).is_dir():
        return ""
    own = course.answers.registry.own_files(course.manifest(lab).world)
    return digest([], *(part for name in sorted(own) for part in (name, own[name]))) if own else ""


def all_worlds_digest(course: Course) -> str:
    """Known without loading any of them."""
    folder = course.root / FOLDER
    paths = list(walk(folder)) if folder.is_dir() else []
    return digest(paths, *(path.relative_to(folder).as_posix() for path in paths)) if paths else ""


def check_portable(course: Course, world: str) -> None:
    """Refuse a world that loads only inside the course."""
    own = course.answers.registry.own_files(world)
    copy = registry_of(own)
    try:
        list(copy.with_used(world))
    except LabError as problem:
        cause = str(problem).replace(f"{copy.folder}{os.sep}", f"{FOLDER}{os.sep}")
        raise LabError(
            f'The world "{world}" needs a file that is not its own, which students would not get. Make it a folder, '
            f"{FOLDER}/{world}/, with its code in world.py and its files beside that. Elsewhere it fails so: {cause}"
        ) from None


def refuse_private(course: Course, lab: str) -> None:
    solutions = solutions_in(course.source(lab))
    for name, content in world_files(course, lab).items():
        if reason := private_content(content, solutions):
            raise LabError(f"Students get {course.root / FOLDER / name}, and {reason}.")


def stray_files(course: Course) -> Iterator[str]:
    """What lies in worlds/ and belongs to no world."""
    names = course.answers.registry.names()
    for path in sorted((course.root / FOLDER).glob("[!.]*")):
        if path.is_file() and files.nfc(path.name.removesuffix(".py")) not in names:
            yield path.name
