"""What OpenAI refuses and other servers may take. The stand-ins refuse it too."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from labkit.base import i18n
from labkit.schema.model import NAME, InvalidRequest, Message, ModelRequest
from labkit.standin.schema_rules import check_schema

MAX_TOOLS = 128
# Each option, and the one without which it is refused.
_NEEDS = {
    "tool_choice": "tools",
    "parallel_tool_calls": "tools",
    "stream_options": "stream",
    "top_logprobs": "logprobs",
}


class _Exact(BaseModel):
    model_config = ConfigDict(strict=True)


class _NamedSchema(_Exact):
    name: str = Field(pattern=NAME)
    strict: bool | None = None


class _Format(_Exact):
    json_schema: _NamedSchema | None = None


class _Options(_Exact):
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, ge=0, le=1)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    n: int | None = Field(None, ge=1, le=128)
    seed: int | None = None
    stop: Annotated[list[str], Field(max_length=4)] | str | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = Field(None, ge=0, le=20)
    response_format: _Format | None = None


def check(request: ModelRequest) -> None:
    sent = {name: value for name, value in request.wire().items() if value is not None}
    try:
        options = _Options.model_validate(sent)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        param = ".".join(str(part) for part in problem["loc"] if "[" not in str(part))
        raise _refusal("bad_option", param, "invalid_value", cause=problem["msg"]) from None
    if options.max_tokens and options.max_completion_tokens:
        raise _refusal("two_limits", "max_tokens", "invalid_parameter_combination")
    _check_filled(request.tools, "tools")
    for name, needed in _NEEDS.items():
        if name in sent and not sent.get(needed):
            raise _refusal("needs_option", name, None, needed=needed)
    _check_tools(request)
    for at, message in enumerate(request.messages):
        _check_message(message, f"messages[{at}]")
    if request.response_format and request.response_format.type == "json_schema":
        if (named := request.response_format.json_schema) is None:
            raise _refusal("missing", "response_format.json_schema", "missing_required_parameter")
        if (named.model_extra or {}).get("strict"):
            check_schema(named.schema_, "response_format", None, strict=True)


def _refusal(key: str, param: str, code: str | None, **values: Any) -> InvalidRequest:
    return InvalidRequest(i18n.text(f"refusals.{key}", param=param, **values), param, code)


def _check_filled(value: Any, param: str) -> None:
    if value == []:
        raise _refusal("empty", param, "empty_array")


def _check_tools(request: ModelRequest) -> None:
    functions = [tool.function for tool in request.tools or []]
    if len(functions) > MAX_TOOLS:
        raise _refusal("too_many_tools", "tools", "array_above_max_length", most=MAX_TOOLS)
    for at, function in enumerate(functions):
        if function.parameters:
            param = f"tools[{at}].function.parameters"
            check_schema(function.parameters, param, "invalid_function_parameters", bool(function.strict))
    choice = request.tool_choice
    if isinstance(choice, dict):
        is_valid = choice.get("type") == "allowed_tools" or (
            choice.get("type") == "function" and request.output_tool
        )
    else:
        is_valid = choice in (None, "none", "auto", "required")
    if not is_valid:
        names = ", ".join(function.name for function in functions)
        raise _refusal("bad_choice", "tool_choice", "invalid_value", names=names)


def _check_message(message: Message, param: str) -> None:
    _check_filled(message.tool_calls, f"{param}.tool_calls")
    _check_filled(message.content, f"{param}.content")
    others = (message.model_extra or {}).get
    if message.content is None and not (
        message.tool_calls or any(map(others, ("function_call", "audio", "refusal")))
    ):
        raise _refusal("silent_assistant", f"{param}.content", None)
    for at, part in enumerate(message.content if isinstance(message.content, list) else []):
        kind = part.get("type")
        # A part keeps its value under the name of its type.
        if not isinstance(kind, str) or not isinstance(part.get(kind), str if kind == "text" else str | dict):
            raise _refusal("bad_part", f"{param}.content[{at}]", "invalid_value")
