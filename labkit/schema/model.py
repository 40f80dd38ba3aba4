"""A request and its reply, as every model sees them: in the terms of Chat Completions."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from labkit.base import i18n
from labkit.base.files import to_json

NAME = r"^[A-Za-z0-9_-]{1,64}$"  # of a tool or a schema
REASONING_FIELDS = ("reasoning_content", "reasoning")
TEXT_FIELDS = ("content", "refusal", *REASONING_FIELDS)  # of a message; these are streamed as they come


class ModelError(Exception):
    """The model did not answer. Goes to the caller as an OpenAI-style error."""

    def __init__(self, status: int, message: str, code: str = "invalid_request_error") -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.passed: dict[str, Any] = {}  # the other fields of a provider's own error

    def wire(self) -> dict[str, Any]:
        return {"message": str(self), "type": self.code, "param": None, "code": self.code} | self.passed


class InvalidRequest(ModelError):
    """`param` is the part of the request at fault, and `reason` is OpenAI's code for it, where it has one."""

    def __init__(self, message: str, param: str | None, reason: str | None = None) -> None:
        super().__init__(400, message)
        self.param = param
        self.reason = reason

    def wire(self) -> dict[str, Any]:
        return super().wire() | {"param": self.param, "code": self.reason}


class ProviderError(ModelError):
    """The model could not be used, through no fault of the code under test. The text names the fix."""


class _Open(BaseModel):
    # A live model gets every key that the student sent, known to us or not.
    model_config = ConfigDict(extra="allow")


class Called(_Open):
    name: str
    arguments: str


class ToolCall(_Open):
    id: str
    type: Literal["function"]
    function: Called


class Message(_Open):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(str(part.get("text", "")) for part in self.content)
        return self.content or ""


class Function(_Open):
    name: str = Field(pattern=NAME)
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class Tool(_Open):
    type: Literal["function"]
    function: Function


class NamedSchema(_Open):
    name: str
    schema_: dict[str, Any] = Field(default_factory=dict, alias="schema")


class ResponseFormat(_Open):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema | None = None


class ModelRequest(_Open):
    model: str
    messages: list[Message] = Field(min_length=1)
    tools: list[Tool] | None = None
    tool_choice: str | dict[str, Any] | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    stream: bool | None = None
    stream_options: dict[str, Any] | None = None

    @cached_property
    def text(self) -> str:
        return "\n".join(message.text for message in self.messages)

    @cached_property
    def functions(self) -> dict[str, Function]:
        """The tools that the model may call now."""
        if self.tool_choice == "none":
            return {}
        return {tool.function.name: tool.function for tool in self.tools or []}

    @cached_property
    def output_tool(self) -> Function | None:
        """The tool that stands for structured output: the one that is forced, or the only one offered."""
        if isinstance(self.tool_choice, dict):
            forced = self.tool_choice.get("function")
            return self.functions.get(str(forced.get("name"))) if isinstance(forced, dict) else None
        return next(iter(self.functions.values())) if len(self.functions) == 1 else None

    @cached_property
    def output_schema(self) -> dict[str, Any] | None:
        """The JSON Schema that a structured answer must fit."""
        if self.response_format and self.response_format.json_schema:
            return self.response_format.json_schema.schema_
        return self.output_tool.parameters if self.output_tool else None

    @property
    def wants_json(self) -> bool:
        return self.response_format is not None and self.response_format.type != "text"

    def exchanges(self) -> list[tuple[Called, str]]:
        """Each tool call since the user last spoke, with its result."""
        last_user = max((at for at, message in enumerate(self.messages) if message.role == "user"), default=0)
        turn = self.messages[last_user:]
        results = {message.tool_call_id: message.text for message in turn if message.role == "tool"}
        return [(call.function, results[call.id]) for message in turn for call in message.tool_calls or []]

    def wire(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, by_alias=True)


@dataclass(frozen=True)
class PassedOn:
    """The fields of a provider's reply that the kit does not read, by where they stood."""

    message: dict[str, Any] = field(default_factory=dict)  # such as reasoning_details
    choice: dict[str, Any] = field(default_factory=dict)  # such as logprobs
    usage: dict[str, Any] = field(default_factory=dict)  # such as total_tokens and cost
    reply: dict[str, Any] = field(default_factory=dict)  # such as system_fingerprint
    response: dict[str, Any] = field(default_factory=dict)  # from a Responses API: its output, for one


@dataclass(frozen=True)
class ModelReply:
    content: str | None = None
    calls: tuple[Called, ...] = ()
    truncated: bool = False
    note: str | None = None  # for the trace: why a stand-in answered as it did
    usage: tuple[int, int] | None = None  # prompt and completion tokens; estimated when None
    extras: dict[str, str] = field(default_factory=dict)  # a real model's other texts, such as reasoning
    envelopes: tuple[dict[str, Any], ...] = ()  # what a real server put around each call, such as its id
    finish: str | None = None  # a provider's unusual reason to stop, such as content_filter
    passed: PassedOn = field(default_factory=PassedOn)

    @property
    def finish_reason(self) -> str:
        return "length" if self.truncated else self.finish or ("tool_calls" if self.calls else "stop")

    @property
    def has_failed(self) -> bool:
        """The provider broke off, though its status was 200."""
        return self.finish in ("error", "insufficient_system_resource") or bool(
            self.passed.choice.get("error")
        )


def calling(name: str, arguments: Any) -> Called:
    return Called(name=name, arguments=to_json(arguments))


Emit = Callable[[dict[str, str]], None]


def parse_chat(body: Any) -> ModelRequest:
    """Refuse what no model can be asked. `openai_rules` has what the stand-ins refuse besides."""
    try:
        request = ModelRequest.model_validate(body)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        place = ".".join(str(part) for part in problem["loc"] if not re.match(r"str$|list\[", str(part)))
        if re.fullmatch(r"messages\.\d+", place) and isinstance(problem["input"], list):
            raise InvalidRequest(i18n.text("models.nested_messages", place=place), place) from None
        text = i18n.text("models.invalid", place=place or "body", cause=problem["msg"])
        raise InvalidRequest(text, place or None) from None
    _check_turns(request.messages)
    if (
        request.response_format
        and request.response_format.type == "json_object"
        and "json" not in request.text.lower()
    ):
        raise InvalidRequest(i18n.text("models.json_unmentioned"), "messages")
    return request


def _check_turns(messages: list[Message]) -> None:
    waiting: set[str | None] = set()
    for at, message in enumerate(messages):
        if message.content is None and message.role != "assistant":
            raise InvalidRequest(i18n.text("models.no_content", at=at), f"messages[{at}].content")
        if message.role == "tool":
            if message.tool_call_id not in waiting:
                raise InvalidRequest(i18n.text("models.stray_result", at=at), f"messages[{at}].role")
            waiting.remove(message.tool_call_id)
        elif waiting:
            break
        else:
            waiting = {call.id for call in message.tool_calls or []}
    if waiting:
        raise InvalidRequest(
            i18n.text("models.unanswered_call", ids=", ".join(sorted(map(str, waiting)))), "messages"
        )
