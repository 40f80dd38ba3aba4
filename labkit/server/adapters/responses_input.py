"""The items of a Responses conversation, as the messages of Chat Completions."""

from collections.abc import Callable
from typing import Any, Literal

from labkit.schema.responses import Item
from labkit.server.adapters.responses_options import Open, refusal, validated
from labkit.server.adapters.responses_store import Unread

Message = dict[str, Any]
Content = str | list[dict[str, Any]]

_TEXTS = {"input_text": "text", "output_text": "text", "refusal": "refusal"}


class _Message(Open):
    role: Literal["system", "developer", "user", "assistant"]
    content: str | list[Any]


class _Call(Open):
    call_id: str
    name: str
    arguments: str


class _Output(Open):
    call_id: str
    output: str | list[Any]


def messages_of(earlier: list[Item], new: list[Any], unread: Callable[[str, str], Unread]) -> list[Message]:
    """Here a call's output may come anywhere after it. There it must follow the message that has the call."""
    turns: list[list[Message]] = []  # a message, and the results of its calls
    waiting: dict[str, list[Message]] = {}
    for at, item in enumerate([*earlier, *new], -len(earlier)):
        place = f"input[{at}]" if at >= 0 else "previous_response_id"
        kind = _kind(item, place)
        # One turn of a model is several items.
        is_same_turn = bool(turns) and len(turns[-1]) == 1 and turns[-1][0]["role"] == "assistant"
        if kind == "message":
            said = validated(_Message, item, place)
            content = _content(said.content, f"{place}.content")
            if said.role == "assistant" and is_same_turn and turns[-1][0]["content"] is None:
                turns[-1][0]["content"] = content
            else:
                # A server that lacks this API is likely to lack the newer role too.
                turns.append([{"role": said.role.replace("developer", "system"), "content": content}])
        elif kind == "function_call":
            call = validated(_Call, item, place)
            if call.call_id in waiting:
                raise refusal("responses.repeated_call", place, id=call.call_id[:80])
            if not is_same_turn:
                turns.append([{"role": "assistant", "content": None}])
            message, kept = turns[-1][0], unread(call.call_id, call.arguments)
            function = {"name": call.name, "arguments": call.arguments}
            message.update(kept.message)
            message.setdefault("tool_calls", []).append(
                kept.envelope | {"id": call.call_id, "type": "function", "function": function}
            )
            waiting[call.call_id] = turns[-1]
        elif kind == "function_call_output":
            result = validated(_Output, item, place)
            if result.call_id not in waiting:
                raise refusal("responses.stray_output", place, id=result.call_id[:80])
            content = _content(result.output, f"{place}.output")
            waiting.pop(result.call_id).append(
                {"role": "tool", "tool_call_id": result.call_id, "content": content}
            )
    if waiting:
        raise refusal("responses.unanswered_call", "input", ids=", ".join(waiting)[:200])
    if not turns:
        raise refusal("responses.no_input", "input", "missing_required_parameter")
    return [message for turn in turns for message in turn]


def _kind(item: Any, place: str) -> str:
    if isinstance(item, list):
        raise refusal("models.nested_messages", place, place=place)
    if not isinstance(item, dict):
        raise refusal("responses.not_an_item", place, "invalid_type")
    if item.get("role") == "tool" or item.get("tool_calls"):
        raise refusal("responses.chat_message", place, "invalid_value")
    kind = str(item.get("type") or "message")
    if kind not in ("message", "function_call", "function_call_output", "reasoning"):
        raise refusal("responses.item_not_served", place, "unsupported_value", kind=kind[:60])
    return kind


def _content(given: str | list[Any], place: str) -> Content:
    """A text where it can be one, since not every server takes parts."""
    if isinstance(given, str):
        return given
    parts = [_part(part, f"{place}[{at}]") for at, part in enumerate(given)]
    return "\n".join(part["text"] for part in parts) if all("text" in part for part in parts) else parts


def _part(part: Any, place: str) -> dict[str, Any]:
    given = part if isinstance(part, dict) else {}
    kind = str(given.get("type"))
    if kind in _TEXTS and isinstance(given.get(_TEXTS[kind]), str):
        return {"type": "text", "text": given[_TEXTS[kind]]}
    for name in filter(given.get, ("file_id", "file_url")):
        raise refusal("responses.file_not_served", f"{place}.{name}", "unsupported_parameter")
    if kind == "input_image" and isinstance(given.get("image_url"), str):
        image = {"url": given["image_url"], "detail": given.get("detail") or "auto"}
        return {"type": "image_url", "image_url": image}
    if kind == "input_file" and isinstance(given.get("file_data"), str):
        return {"type": "file", "file": {name: given.get(name) for name in ("filename", "file_data")}}
    raise refusal("responses.bad_part", place, "invalid_value", kind=kind[:60])
