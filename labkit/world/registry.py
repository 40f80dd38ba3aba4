"""Find a world by its name, and load that one alone."""

import hashlib
import importlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import metadata
from pathlib import Path
from types import ModuleType

from labkit.base import files, i18n
from labkit.base.errors import LabError, error, suggest
from labkit.schema import catalog
from labkit.world import mistakes
from labkit.world.definition import World

FOLDER = "worlds"
ENTRY_POINTS = "labkit.worlds"
_BUILT_IN = Path(__file__).parents[1] / FOLDER


@dataclass(frozen=True, eq=False)
class LoadedWorld:
    name: str
    source: Path  # its file, or its folder
    definition: World

    @cached_property
    def messages(self) -> i18n.Messages:
        return i18n.Messages(self.source / "messages")


class Registry:
    """The worlds in `folder`, those of installed packages, and the built-in ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder.absolute() if folder else None
        self._loaded: dict[str, LoadedWorld] = {}

    @classmethod
    def near(cls, folder: Path | None = None) -> "Registry":
        """Inside a course, the course's. Else where .env is looked for, or where the student's zip put it."""
        here = Path.cwd()
        folder = folder.absolute() if folder else here
        if course := catalog.course_around(folder):
            return cls(course / FOLDER)
        roots = (here, here.parent, folder, folder.parent, catalog.shipped().root)
        found = (root / FOLDER for root in roots if (root / FOLDER).is_dir() and root / FOLDER != _BUILT_IN)
        return cls(next(found, None))

    def names(self) -> list[str]:
        return list(self._places)

    def get(self, name: str) -> LoadedWorld:
        if name not in self._loaded:
            if name not in self._places:
                raise self.unknown(name)
            (place, load), *others = self._places[name].items()
            if others:
                raise error("world.duplicate", name=name, one=place, other=others[0][0])
            self._loaded[name] = LoadedWorld(name, *load())
        return self._loaded[name]

    def unknown(self, name: str) -> LabError:
        return error("world.unknown", name=name[:80], fix=suggest(name, self._places))

    def with_used(self, *names: str) -> Iterator[LoadedWorld]:
        """These worlds and those that they use, each loaded only when it is reached."""
        waiting = list(dict.fromkeys(names))
        for name in waiting:
            yield (world := self.get(name))
            waiting += [used for used in world.definition.uses if used not in waiting]

    def own_files(self, name: str) -> dict[str, bytes]:
        """What must travel with a world: its files in `folder`, and those of the worlds that it uses."""
        sources = [world.source for world in self.with_used(name) if world.source.parent == self.folder]
        return {path: content for source in sources for path, content in _files(source).items()}

    @cached_property
    def _places(self) -> dict[str, dict[str, Callable[[], tuple[Path, World]]]]:
        """For each name, wherever it is defined, and how to load it from there."""
        found: dict[str, dict[str, Callable[[], tuple[Path, World]]]] = {}
        for source in _sources(_BUILT_IN):
            module = f"labkit.{FOLDER}.{source.name}.world"
            found[source.name] = {i18n.text("world.built_in"): partial(_imported, module)}
        for point in _entry_points():
            found.setdefault(point.name, {})[point.value] = partial(_imported, point.module, point.attr)
        for source in _sources(self.folder) if self.folder else ():
            name = files.nfc(source.name.removesuffix(".py"))
            found.setdefault(name, {})[str(source)] = partial(_from_source, source)
        return found


@cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.entry_points(group=ENTRY_POINTS)


def _sources(folder: Path) -> list[Path]:
    paths = sorted([*folder.glob("*.py"), *(path.parent for path in folder.glob("*/world.py"))])
    return [path for path in paths if not path.name.startswith(("_", "."))]


def _files(source: Path) -> dict[str, bytes]:
    """By their paths in the folder of worlds. Hidden files, such as .env, are no part of a world."""
    paths = {path.relative_to(source.parent): path for path in (source, *sorted(source.rglob("*")))}
    return {
        inside.as_posix(): files.read_bytes(path, 20 * files.MB)
        for inside, path in paths.items()
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in inside.parts)
    }


def _imported(name: str, attribute: str | None = None) -> tuple[Path, World]:
    try:
        module = importlib.import_module(name)
    except Exception as problem:
        raise mistakes.raised(problem, Path(name)) from problem
    file = Path(str(module.__file__))
    return file.parent if file.stem in ("world", "__init__") else file, _world_in(
        module, attribute or "WORLD"
    )


def _from_source(source: Path) -> tuple[Path, World]:
    """A module is named after its content, so an edited world is read again and no two courses share one."""
    name = "labkit_world_" + hashlib.sha256(repr((source, _files(source))).encode()).hexdigest()[:16]
    # Bytecode is dated to the second, and would hide a quick edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            file = source
            if source.is_dir():
                module.__path__, module.__package__, file = [str(source)], name, source / "__init__.py"
                importlib.invalidate_caches()
            if file.is_file():
                module.__file__ = str(file)
                exec(compile(files.read_text(file), file, "exec"), vars(module))
        module = importlib.import_module(f"{name}.world" if source.is_dir() else name)
    except (Exception, SystemExit) as problem:
        sys.modules.pop(name, None)
        raise mistakes.raised(problem, source) from None
    finally:
        sys.dont_write_bytecode = before
    return source, _world_in(module, "WORLD")


def _world_in(module: ModuleType, attribute: str) -> World:
    if not isinstance(world := getattr(module, attribute, None), World):
        raise mistakes.at(str(module.__file__), None, i18n.text("world.no_world", name=attribute))
    return world
