"""A model's reply as a Response object."""

import time
from typing import Any

from labkit.models.quirks import FILTERED, why_unfinished
from labkit.schema.model import REASONING_FIELDS, ModelReply
from labkit.schema.responses import OWN_ID, Item, ResponsesRequest, calls_in, text_in, text_key
from labkit.schema.tokens import total_tokens, usage_of

# A response repeats these options of its request, with these values where the request has none.
_ECHOED: dict[str, Any] = {
    "instructions": None,
    "max_output_tokens": None,
    "metadata": {},
    "parallel_tool_calls": True,
    "previous_response_id": None,
    "reasoning": None,
    "store": True,
    "temperature": None,
    "text": {"format": {"type": "text"}},
    "tool_choice": "auto",
    "tools": [],
    "top_p": None,
    "truncation": "disabled",
}
# The kit keeps the conversation, whoever answers.
_ALWAYS_OWN = ("id", "object", "previous_response_id", "store")
_INCOMPLETE = dict.fromkeys(("length", "model_length", "max_tokens"), "max_output_tokens")
_INCOMPLETE |= dict.fromkeys(FILTERED, "content_filter")


def begun(request: ResponsesRequest, model: str) -> dict[str, Any]:
    sent = request.body
    return {
        "id": request.response_id,
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "in_progress",
        "error": None,
        "incomplete_details": None,
        "output": [],
        "usage": None,
        **{name: usual if sent.get(name) is None else sent[name] for name, usual in _ECHOED.items()},
    }


def finished(request: ResponsesRequest, reply: ModelReply, model: str) -> dict[str, Any]:
    theirs = reply.passed.response
    output = theirs.get("output")
    # A fault may have changed the reply. The provider's reasoning then belongs to items that are gone.
    if output is None or (text_in(output), calls_in(output)) != (reply.content, reply.calls):
        output = _items(request.response_id, reply)
    own = begun(request, model)
    passed = {name: value for name, value in reply.passed.reply.items() if name != "created"} | theirs
    response = own | {
        name: value
        for name, value in passed.items()
        if name not in own or (value is not None and name not in _ALWAYS_OWN)
    }
    response |= {"output": output, "usage": _usage(request, reply)}
    if reply.finish and not theirs:
        response["finish_reason"] = reply.finish  # this API has no status for most providers' own reasons
    if reply.has_failed:
        return response | failure(why_unfinished(reply))
    if reason := _INCOMPLETE.get(reply.finish_reason):
        return response | {"status": "incomplete", "incomplete_details": {"reason": reason}}
    if theirs.get("status") == "incomplete":
        return response | {"status": "incomplete", "incomplete_details": theirs.get("incomplete_details")}
    return response | {"status": "completed"}


def failure(message: str) -> dict[str, Any]:
    return {"status": "failed", "error": {"code": "server_error", "message": message}}


def empty_item(kind: str, response_id: str) -> Item:
    """The one message, or the one reasoning item, that the kit makes for a response."""
    if kind == "reasoning":
        return {"id": _own_id("rs", response_id), "type": kind, "summary": [], "content": []}
    own = {"id": _own_id("msg", response_id), "type": kind}
    return own | {"role": "assistant", "status": "completed", "content": []}


def part(kind: str, text: str) -> dict[str, Any]:
    return {"type": kind, text_key(kind): text, **({"annotations": []} if kind == "output_text" else {})}


def _own_id(prefix: str, response_id: str) -> str:
    return prefix + OWN_ID + response_id.removeprefix("resp_")


def _items(response_id: str, reply: ModelReply) -> list[Item]:
    items = []
    if thoughts := next(filter(None, map(reply.extras.get, REASONING_FIELDS)), None):
        items.append(empty_item("reasoning", response_id) | {"content": [part("reasoning_text", thoughts)]})
    texts = {"output_text": reply.content, "refusal": reply.extras.get("refusal")}
    if parts := [part(kind, text) for kind, text in texts.items() if text is not None]:
        items.append(empty_item("message", response_id) | {"content": parts})
    for at, (call, envelope) in enumerate(zip(reply.calls, reply.envelopes, strict=True)):
        own = {"id": f"{_own_id('fc', response_id)}{at}", "type": "function_call", "status": "completed"}
        items.append(own | {"call_id": envelope["id"], "name": call.name, "arguments": call.arguments})
    if items and reply.finish_reason in _INCOMPLETE:
        items[-1]["status"] = "incomplete"
    return items


def _usage(request: ResponsesRequest, reply: ModelReply) -> dict[str, Any]:
    prompt, said = usage_of(request, reply)
    stated = dict(reply.passed.usage)

    def details(name: str, *required: str) -> dict[str, Any]:
        given = stated.pop(name, None)
        counts = given if isinstance(given, dict) else {}
        return counts | {key: counts.get(key) or 0 for key in required}

    counts = {
        "input_tokens": prompt,
        "input_tokens_details": details("prompt_tokens_details", "cached_tokens", "cache_write_tokens"),
        "output_tokens": said,
        "output_tokens_details": details("completion_tokens_details", "reasoning_tokens"),
        "total_tokens": total_tokens(request, reply),
    }
    others = stated.keys() - {"prompt_tokens", "completion_tokens"}
    return {name: stated[name] for name in sorted(others)} | counts
