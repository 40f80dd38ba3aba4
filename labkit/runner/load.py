"""Read a case file, or say in one line what is wrong with it."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from labkit.base import files, i18n
from labkit.base.errors import LabError, error, suggest
from labkit.base.validation import check_version, located, validate
from labkit.schema.cases import VERSION, Case, Step, Suite
from labkit.server import faults
from labkit.world import World
from labkit.world.definition import RESERVED_NAMES
from labkit.world.registry import LoadedWorld, Registry

S = TypeVar("S", bound=Step)
Place = Sequence[str | int]


@dataclass(frozen=True)
class _Scope:
    """What a case file's cases may name."""

    registry: Registry
    worlds: Sequence[str]  # its own comes first

    @property
    def world(self) -> World:
        return self.registry.get(self.worlds[0]).definition

    def served(self) -> Iterator[LoadedWorld]:
        return self.registry.with_used(*self.worlds)

    def callees(self) -> Iterator[str]:
        yield from RESERVED_NAMES
        for world in self.served():
            yield from world.definition.callees
            yield from (route.name for route in world.definition.routes if route.name)


def load_suite(path: Path, registry: Registry | None = None) -> Suite:
    data = files.parse_json(files.read_text(path), str(path))
    folders = [path.parent, path.absolute().parent.parent, Path.cwd()]
    return parse_suite(data, str(path), folders, registry or Registry.near(path.parent))


def parse_suite(
    data: Any, where: str, folders: Sequence[Path] = (), registry: Registry | None = None
) -> Suite:
    """A suite whose bodies are all inline. Without `folders` a body cannot be a file."""
    if not isinstance(data, dict):
        raise error("cases.not_a_suite", where=where)
    check_version(data, VERSION, where)
    suite = validate(Suite, data, where)
    if not suite.cases:
        raise error("cases.none", where=where)
    registry = registry or Registry()
    if suite.world not in registry.names():
        raise located(where, ["world"], str(registry.unknown(suite.world)))
    # A file that names no world may be for a command with no lab, which serves them all.
    scope = _Scope(registry, [suite.world, *([] if "world" in data else registry.names())])
    cases = [_case(case, scope, where, at, folders) for at, case in enumerate(suite.cases)]
    return suite.model_copy(update={"cases": cases})


def parse_case(data: Any, world: str, registry: Registry, where: str, at: int) -> Case:
    return _case(validate(Case, data, where, ["cases", at]), _Scope(registry, [world]), where, at, ())


def load_body(text: str, folders: Sequence[Path]) -> Any:
    """Inline JSON, or the content of the first file of that name in `folders`."""
    if text.lstrip().startswith(("{", "[")):
        return files.parse_json(text, i18n.text("cases.inline_json"))
    if not folders:
        raise error("cases.inline_only")
    written = text.strip().replace("\\", "/")
    for folder in folders:
        for form in ("NFC", "NFD"):
            path = folder / unicodedata.normalize(form, written)
            if _is_file(path):
                return files.parse_json(files.read_text(path), str(path))
    looked = ", ".join(dict.fromkeys(str(folder.absolute()) for folder in folders))
    raise error("cases.no_request_file", name=" ".join(text[:200].split()), folders=looked)


def given_body(body: Any) -> Any:
    """A body as a notebook gives it: a value, inline JSON, or the name of a file."""
    if isinstance(body, str):
        return load_body(body, [Path.cwd()])
    try:
        files.to_json(body)
    except (TypeError, ValueError) as problem:
        raise error("kit.body_not_json", cause=problem) from None
    return files.tidy(body)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def _case(case: Case, scope: _Scope, where: str, at: int, folders: Sequence[Path]) -> Case:
    place: Place = ["cases", at]
    if case.data is not None:
        validate(scope.world.data, case.data, where, [*place, "data"])
    if case.steps and (
        beside := case.model_fields_set & {"body", "request", "expect", "path", "method", "save"}
    ):
        raise located(where, place, i18n.text("cases.beside_steps", key=min(beside)))
    steps = [_step(step, scope, where, [*place, "steps", n], folders) for n, step in enumerate(case.steps)]
    case = _step(case, scope, where, place, folders, has_steps=bool(steps))
    return case.model_copy(update={"steps": steps, "name": case.name or f"#{at + 1}"})


def _step(
    step: S, scope: _Scope, where: str, place: Place, folders: Sequence[Path], has_steps: bool = False
) -> S:
    if step.model is not None:
        validate(scope.world.script, step.model, where, [*place, "model"])
    if mistake := faults.mistake(step.faults or {}, scope.served()):
        raise located(where, [*place, "faults"], mistake)
    for name in step.expect.calls:
        if name not in scope.callees():
            what = i18n.text("formats.unknown_key", key=name, fix=suggest(name, scope.callees()))
            raise located(where, [*place, "expect", "calls"], what)
    if step.body is not None and step.request is not None:
        raise located(where, place, i18n.text("cases.two_bodies"))
    key, body = ("body", step.body) if step.request is None else ("request", step.request)
    if body is None and step.path is None and not has_steps:
        raise located(where, place, i18n.text("cases.no_body"))
    if isinstance(body, str):
        try:
            body = load_body(body, folders)
        except LabError as problem:
            raise located(where, [*place, key], str(problem)) from None
    return step.model_copy(update={"body": body, "request": None})
