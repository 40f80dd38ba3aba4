"""Validate the kit's own formats, with errors that name the place and the fix."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from labkit.base import i18n
from labkit.base.errors import LabError, error, suggest
from labkit.base.files import to_json

M = TypeVar("M", bound=BaseModel)

_KINDS = {
    "dict": "formats.object",
    "model": "formats.object",
    "list": "formats.list",
    "string": "formats.text",
    "int": "formats.number",
    "float": "formats.number",
    "bool": "formats.boolean",
}
_LIMITS = ("greater_than_equal", "less_than_equal", "literal_error")


class Strict(BaseModel):
    """A format that people write: a key that we don't know is a typo, never ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def validate(model: type[M], data: Any, where: str, at: Sequence[str | int] = ()) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        # A misspelt key also leaves the right one missing; the typo is the one to report.
        problem = min(invalid.errors(), key=lambda found: found["type"] != "extra_forbidden")
        path = problem["loc"][:-1] if problem["type"] in ("extra_forbidden", "missing") else problem["loc"]
        raise located(where, [*at, *path], _explain(model, problem)) from None


def located(where: str, path: Sequence[str | int], what: str) -> LabError:
    place = ".".join(map(str, path)) or i18n.text("formats.top")
    return error("formats.at", where=where, place=place, what=what)


def check_version(data: Any, newest: int, where: str) -> None:
    version = data.get("version", 1) if isinstance(data, dict) else 1
    whole = re.match(r"\d{1,9}", str(version))  # a later kit may write it as 2.0 or "2"
    if whole and int(whole[0]) > newest:
        raise error("formats.newer", where=where, version=version, newest=newest)


def _explain(model: type[BaseModel], problem: ErrorDetails) -> str:
    kind, path = problem["type"], problem["loc"]
    if kind == "extra_forbidden":
        return i18n.text("formats.unknown_key", key=path[-1], fix=suggest(path[-1], _keys(model, path[:-1])))
    if kind == "missing":
        return i18n.text("formats.missing_key", key=path[-1])
    if kind == "value_error":
        return str(problem["ctx"]["error"])
    found = repr(problem["input"]) if isinstance(problem["input"], bytes) else _short(problem["input"])
    if wanted := _KINDS.get(kind.split("_")[0]):
        return i18n.text("formats.wrong_type", found=found, wanted=i18n.text(wanted))
    cause = i18n.text(f"formats.{kind}", **problem["ctx"]) if kind in _LIMITS else problem["msg"]
    return i18n.text("formats.wrong_value", found=found, cause=cause)


def _short(value: Any) -> str:
    try:
        return to_json(value)[:60]
    except TypeError:
        return repr(value)[:60]


def _keys(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    for part in path:
        if field := model.model_fields.get(str(part)):
            model = next(_models_in(field.annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
