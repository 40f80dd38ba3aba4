"""A world's agents, tools and routes are plain functions. Their signatures give their schemas."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, BeforeValidator, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import PydanticCustomError

from labkit.world.mistakes import in_function
from labkit.world.replies import Refused


def _filled(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise PydanticCustomError("missing", "blank")
    return value.strip()


Text = Annotated[str, BeforeValidator(_filled)]  # a string that is not blank, without the spaces around it


class _Untitled(GenerateJsonSchema):
    """A recording matches a tool word for word, so its schema has nothing that pydantic made up."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> dict[str, Any]:
        found: dict[str, Any] = {"required": []} | super().model_schema(schema)
        return {key: value for key, value in found.items() if key != "title"}


class Signature:
    """The parameters after `ctx`, without those that are `fixed`."""

    def __init__(self, function: Callable[..., Any], fixed: frozenset[str]) -> None:
        self._function = function
        parameters = dict(inspect.signature(function).parameters)
        if next(iter(parameters), None) != "ctx":
            raise in_function(function, "no_ctx")
        del parameters["ctx"]
        for name in fixed - parameters.keys():
            raise in_function(function, "no_parameter", name=name)
        for one in parameters.values():
            if one.kind not in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY) or one.annotation is one.empty:
                raise in_function(function, "untyped", name=one.name)
        try:
            hints = get_type_hints(function, include_extras=True)
            self.types = {name: hints[name] for name in parameters if name not in fixed}
            # By alias, since a parameter may be called `json` or `copy`, as a model's own members are.
            fields: dict[str, Any] = {
                f"p{at}": (
                    Annotated[kind, Field(alias=name)],
                    ... if parameters[name].default is inspect.Parameter.empty else parameters[name].default,
                )
                for at, (name, kind) in enumerate(self.types.items())
            }
            self._model: type[BaseModel] = create_model("Arguments", **fields)
        except (NameError, PydanticUserError) as problem:
            raise in_function(function, "bad_type", cause=str(problem).partition(". ")[0]) from None
        self.required = [str(one.alias) for one in self._model.model_fields.values() if one.is_required()]

    def check(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments to call with. Other keys are ignored, as a real service would."""
        try:
            values = self._model.model_validate(given)
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            place = ".".join(map(str, problem["loc"]))
            is_missing = problem["type"] == "missing"
            raise Refused(
                400, f"{place} is required" if is_missing else f"{place}: {problem['msg']}"
            ) from None
        return {name: value for name, (_, value) in zip(self.types, values, strict=True)}

    @cached_property
    def described(self) -> dict[str, Any]:
        """The `description` and `parameters` of a tool's declaration."""
        import docstring_parser

        docstring = docstring_parser.parse(inspect.getdoc(self._function) or "")
        schema = self._model.model_json_schema(schema_generator=_Untitled)
        for one in docstring.params:
            if one.arg_name in self.types and one.description:
                schema["properties"][one.arg_name]["description"] = one.description
        return {"description": (docstring.description or "").strip(), "parameters": schema}


_signature = lru_cache(maxsize=512)(Signature)


@dataclass(frozen=True)
class Function:
    run: Callable[..., Any]
    name: str
    fixed: Mapping[str, Any] = field(default_factory=dict)

    @property
    def signature(self) -> Signature:
        return _signature(self.run, frozenset(self.fixed))

    def declaration(self) -> dict[str, Any]:
        """As a model is told of a tool."""
        return {"type": "function", "function": {"name": self.name, **self.signature.described}}


def tool(function: Callable[..., Any], /, *, name: str | None = None, **fixed: Any) -> Function:
    """A function under another `name`, or with arguments that the model must not choose."""
    return Function(function, name or function.__name__, fixed)
