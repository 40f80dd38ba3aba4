"""How many tokens a call used: the provider's count, or an estimate."""

from labkit.base.files import to_json
from labkit.schema.model import ModelReply, ModelRequest

BYTES_PER_TOKEN = 4  # of UTF-8, roughly, in English and in Korean


def usage_of(request: ModelRequest, answer: ModelReply) -> tuple[int, int]:
    if answer.usage:
        return answer.usage
    said = (answer.content or "") + "".join(call.name + call.arguments for call in answer.calls)
    return prompt_tokens(request), _estimate(said + "".join(answer.extras.values()))


def total_tokens(request: ModelRequest, answer: ModelReply) -> int:
    """Some providers count a model's thinking in the total alone, and charge for it."""
    stated = answer.passed.usage.get("total_tokens")
    return max(sum(usage_of(request, answer)), stated if isinstance(stated, int) else 0)


def prompt_tokens(request: ModelRequest) -> int:
    tools = to_json([tool.model_dump(exclude_none=True) for tool in request.tools]) if request.tools else ""
    return _estimate(request.text + tools)


def _estimate(text: str) -> int:
    return byte_size(text) // BYTES_PER_TOKEN + 1


def byte_size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
