"""A Responses request but for its input: what is refused, and the rest as Chat Completions has it."""

from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from labkit.base import i18n
from labkit.schema.model import NAME, InvalidRequest
from labkit.standin.openai_rules import MAX_TOOLS
from labkit.standin.schema_rules import check_schema

M = TypeVar("M", bound=BaseModel)

# These need OpenAI's own storage or services.
_NOT_SERVED = ("background", "context_management", "conversation", "image", "moderation", "prompt")
# Chat Completions' name for an option, and its name here.
_RENAMED = {
    "messages": "input",
    "max_tokens": "max_output_tokens",
    "max_completion_tokens": "max_output_tokens",
    "reasoning_effort": "reasoning.effort",
    "response_format": "text.format",
}
# Only a provider's own Responses API gets these. Any other option goes to Chat Completions as it is.
_RESPONSES_ONLY = frozenset(
    (
        *("access_programs", "background_options", "include", "max_tool_calls", "metadata"),
        *("prompt_cache_key", "prompt_cache_options", "prompt_cache_retention", "safety_identifier"),
        *("service_tier", "storage_routing", "stream_options", "top_logprobs", "truncation", "user"),
    )
)


class Open(BaseModel):
    model_config = ConfigDict(extra="allow", strict=True)


class _Function(Open):
    type: Literal["function"]
    name: str = Field(pattern=NAME)
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class _Format(Open):
    type: Literal["text", "json_object", "json_schema"]


class _Schema(Open):
    name: str = Field(pattern=NAME)
    schema_: dict[str, Any] = Field(alias="schema")
    strict: bool | None = None


class _Text(Open):
    format: _Format | None = None


class _Reasoning(Open):
    effort: str | None = None


class _Allowed(Open):
    mode: Literal["auto", "required"] = "auto"
    tools: list[dict[str, Any]] = Field(min_length=1)


class Body(Open):
    model: str
    input: str | list[Any] | None = None
    instructions: str | None = None
    previous_response_id: str | None = None
    tools: list[_Function] | None = None
    tool_choice: str | dict[str, Any] | None = None
    parallel_tool_calls: bool | None = None
    text: _Text | None = None
    reasoning: _Reasoning | None = None
    max_output_tokens: int | None = None
    store: bool | None = None
    stream: bool | None = None

    @property
    def format(self) -> dict[str, Any]:
        return self.text.format.model_dump() if self.text and self.text.format else {"type": "text"}


class _Ranges(Open):
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    top_logprobs: int | None = Field(None, ge=0, le=20)
    max_output_tokens: int | None = Field(None, ge=16)
    metadata: dict[str, str] | None = Field(None, max_length=16)
    truncation: Literal["auto", "disabled"] | None = None


def refusal(key: str, param: str, code: str | None = None, **values: Any) -> InvalidRequest:
    return InvalidRequest(i18n.text(key, param=param, **values), param, code)


def validated(model: type[M], data: Any, at: str = "") -> M:
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        # The name of a union's branch is no part of the place.
        steps = [step for step in problem["loc"] if step != "str" and "[" not in str(step)]
        place = at + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        raise refusal("responses.invalid", place.lstrip(".") or "body", cause=problem["msg"]) from None


def read_body(body: Any) -> Body:
    if isinstance(body, dict):
        _refuse_by_name(body)
    asked = validated(Body, body)
    if asked.input in (None, []) and not asked.previous_response_id:
        raise refusal("responses.no_input", "input", "missing_required_parameter")
    if asked.format["type"] == "json_schema":
        if "json_schema" in asked.format:
            raise refusal("responses.nested_format", "text.format")
        validated(_Schema, asked.format, "text.format")
    return asked


def _refuse_by_name(body: dict[str, Any]) -> None:
    for name in filter(body.get, _NOT_SERVED):
        raise refusal("responses.option_not_served", name, "unsupported_parameter")
    for name in filter(body.get, _RENAMED):
        raise refusal("responses.renamed", name, "unsupported_parameter", name=_RENAMED[name])
    for at, tool in enumerate(body["tools"] if isinstance(body.get("tools"), list) else []):
        if isinstance(tool, dict) and (kind := tool.get("type", "function")) != "function":
            raise refusal(
                "responses.tool_not_served", f"tools[{at}]", "unsupported_value", kind=str(kind)[:60]
            )
        if isinstance(tool, dict) and "function" in tool and "name" not in tool:
            raise refusal("responses.nested_tool", f"tools[{at}].name", "missing_required_parameter")


def options_of(asked: Body) -> dict[str, Any]:
    others = {
        name: value
        for name, value in (asked.model_extra or {}).items()
        if name not in _RESPONSES_ONLY and name not in _NOT_SERVED
    }
    options = others | {
        "model": asked.model,
        **_tools_of(asked),
        "response_format": _format_of(asked.format),
        # Of the two names for this, the older is the one that every server knows.
        "max_tokens": asked.max_output_tokens,
        "reasoning_effort": asked.reasoning and asked.reasoning.effort,
        "stream": asked.stream,
    }
    return {name: value for name, value in options.items() if value is not None}


def _format_of(given: dict[str, Any]) -> dict[str, Any] | None:
    kind = given.pop("type")
    if kind == "json_schema":
        return {"type": kind, kind: given}
    return {"type": kind} if kind == "json_object" else None


def _tools_of(asked: Body) -> dict[str, Any]:
    tools, choice = asked.tools or [], asked.tool_choice
    names = [tool.name for tool in tools]
    is_valid = choice in (None, "auto", "none") or (choice == "required" and bool(tools))
    if isinstance(choice, dict) and choice.get("type") == "function":
        is_valid = choice.get("name") in names
        choice = {"type": "function", "function": {"name": choice.get("name")}}
    elif isinstance(choice, dict) and choice.get("type") == "allowed_tools":
        allowed = validated(_Allowed, choice, "tool_choice")
        wanted = [tool.get("name") for tool in allowed.tools]
        is_valid = all(name in names for name in wanted)
        tools, choice = [tool for tool in tools if tool.name in wanted], allowed.mode
    if not is_valid:
        raise refusal("responses.bad_choice", "tool_choice", "invalid_value", names=", ".join(names) or "-")
    if not tools:
        return {}  # this API takes an empty list, and options for tools without any; the other does not
    fields = {"name", "description", "parameters", "strict"}
    functions = [tool.model_dump(include=fields, exclude_none=True) for tool in tools]
    return {
        "tools": [{"type": "function", "function": function} for function in functions],
        "tool_choice": choice,
        "parallel_tool_calls": asked.parallel_tool_calls,
    }


def check_as_openai(asked: Body, messages: list[dict[str, Any]]) -> None:
    """What OpenAI refuses and other servers may take. `messages` are those of the input alone."""
    validated(_Ranges, (asked.model_extra or {}) | {"max_output_tokens": asked.max_output_tokens})
    if len(asked.tools or []) > MAX_TOOLS:
        raise refusal("refusals.too_many_tools", "tools", "array_above_max_length", most=MAX_TOOLS)
    for at, tool in enumerate(asked.tools or []):
        if tool.parameters:
            param = f"tools[{at}].parameters"
            check_schema(tool.parameters, param, "invalid_function_parameters", bool(tool.strict))
    given = asked.format
    if given["type"] == "json_schema" and given.get("strict"):
        check_schema(given["schema"], "text.format.schema", "invalid_json_schema", strict=True)
    if given["type"] == "json_object" and not any("json" in str(one["content"]).lower() for one in messages):
        raise refusal("responses.json_unmentioned", "input")
