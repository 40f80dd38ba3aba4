"""The ways in which a model misbehaves. Each spoils a good answer, so it works on any model."""

from dataclasses import replace
from typing import Any

from labkit.schema.model import Called, ModelError, ModelReply, ModelRequest, calling
from labkit.standin.faults import FENCE, Fault, in_json, with_payload
from labkit.standin.model import reported
from labkit.standin.schemas import fit
from labkit.world import Context


def _around(before: str, after: str) -> Fault:
    def fault(request: ModelRequest, answer: ModelReply) -> ModelReply:
        # Structured output rules this out on a real model too.
        if request.wants_json or answer.content is None:
            return answer
        return replace(answer, content=before + FENCE.sub("", answer.content) + after)

    return fault


def _emptied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _emptied(item) for key, item in value.items()}
    return [] if isinstance(value, list) else value


def _mistyped(value: Any) -> Any:
    if isinstance(value, dict):
        if "type" in value:
            return value | {"type": "general_inquiry"}
        return {key: _mistyped(item) for key, item in value.items()}
    return [*value[:-1], _mistyped(value[-1])] if isinstance(value, list) and value else value


def _truncated(request: ModelRequest, answer: ModelReply) -> ModelReply:
    # Cut inside the first item, so that nothing whole can be salvaged.
    def cut(text: str) -> str:
        return text[: min(len(text) // 2, max(text.find("}") - 4, 8))]

    return replace(with_payload(request, answer, cut), truncated=True)


def _unknown_tool(request: ModelRequest, answer: ModelReply) -> ModelReply:
    if not answer.calls or request.exchanges():
        return answer
    return replace(answer, calls=(Called(name="Ask_legal_agent", arguments=answer.calls[0].arguments),))


def _bad_arguments(request: ModelRequest, answer: ModelReply) -> ModelReply:
    if not answer.calls or request.exchanges():
        return answer
    first = answer.calls[0]
    return replace(answer, calls=(Called(name=first.name, arguments=first.arguments[:-1] + ", "),))


def _loop(request: ModelRequest, answer: ModelReply) -> ModelReply:
    if answer.calls or not request.functions:
        return answer
    made = request.exchanges()
    first = next(iter(request.functions.values()))
    again = made[0][0] if made else calling(first.name, fit({}, first.parameters))
    return replace(answer, content=None, calls=(again,))


def _failing(status: int, message: str) -> Fault:
    def fault(request: ModelRequest, answer: ModelReply) -> ModelReply:
        raise ModelError(status, f"{message} (a fault that this request asked for)", "labkit_fault")

    return fault


MODEL_FAULTS: dict[str, Fault] = {
    "fence": _around("```json\n", "\n```"),
    "prose": _around("Sure! Here is the result:\n\n", "\n\nLet me know if you need anything else."),
    "think": _around(
        "<think>\nThe answer should look like {a JSON object}. I will write it.\n</think>\n\n", ""
    ),
    "truncated": _truncated,
    "null-content": lambda request, answer: replace(answer, content=None, calls=()),
    "no-tasks": in_json(_emptied),
    "unknown-type": in_json(_mistyped),
    "unknown-tool": _unknown_tool,
    "bad-arguments": _bad_arguments,
    "loop": _loop,
    "http-429": _failing(429, "Rate limit reached"),
    "http-500": _failing(500, "The model's server had an error"),
}


def spoiled(ctx: Context[Any], fault: str, request: ModelRequest, answer: ModelReply) -> ModelReply:
    if fault in MODEL_FAULTS:
        return MODEL_FAULTS[fault](request, answer)
    for world in ctx.request.states.served():
        if spoil := world.definition.model_faults.get(fault):
            with reported(world):
                return spoil(request, answer, replace(ctx, world=world))
    return answer  # it is a fault of a world that this case is not in
