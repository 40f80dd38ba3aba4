"""What a stand-in can tell from a prompt: the names that it mentions, and the user's message in it."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from labkit.base.files import json_or_text, nfc, to_json
from labkit.schema.model import ModelRequest

_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|["'\\/nrt])""")
_LABEL = re.compile(
    r"(?:^|(?<=[\n.]))[^\n.:]{0,30}(?:message|request|question|input|notes|요청|메시지|질문|문장|입력|회의록)\s*:\s*",
    re.IGNORECASE,
)
_WRAPPING = re.compile(r"^\s*(?:<\w+>|[\"'`]+)|(?:</\w+>|[\"'`]+)\s*$")


def missing_names(text: str, names: Iterable[str]) -> list[str]:
    """The names that `text` leaves out. `it` is found in `it으로`, but not in `split`."""
    return [
        name for name in names if not re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text, re.I)
    ]


def flat(text: str) -> str:
    """`text` in a form to compare: a message may reach the prompt inside JSON, or with its spaces tidied."""

    def unescaped(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) == 5 else " " if code in "nrt" else code

    text = _ESCAPE.sub(unescaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(nfc(text).casefold().split())


def prompt_contains(request: ModelRequest, text: str) -> bool:
    """Whether `text` reached the model."""
    return bool(text.strip()) and (text in request.text or flat(text) in flat(request.text))


def instructions(request: ModelRequest, message: str = "") -> str:
    """Everything that the model was told, but for the user's own words."""
    told = request.text.replace(message, " ") if message.strip() else request.text
    return f"{told}\n{to_json(request.output_schema)}" if request.output_schema else told


@dataclass(frozen=True)
class UserMessage:
    text: str
    is_request: bool  # the message of the request under way, whole


def find_user_message(
    request: ModelRequest, sent: Any, key: str, names: Iterable[str] = ()
) -> UserMessage | None:
    """The user's message in this prompt. `sent[key]` is what the webhook was given, if one is running.

    `names` mark instructions: a last message that has them all is a prompt with the user's words at its end.
    """
    known = sent.get(key) if isinstance(sent, dict) else None
    if isinstance(known, str) and prompt_contains(request, known):
        return UserMessage(known.strip(), is_request=True)
    last = next((message.text for message in reversed(request.messages) if message.role == "user"), "")
    wrapped = data_in(last)
    if isinstance(wrapped, dict) and isinstance(wrapped.get(key), str):
        text = wrapped[key]
    elif (names := list(names)) and not missing_names(last, names):
        text = "" if isinstance(known, str) else _tail(last)
    else:
        label = _LABEL.match(last)
        text = last[label.end() :] if label else last
    text = _WRAPPING.sub("", text).strip()
    return UserMessage(text, is_request=False) if text else None


def _tail(prompt: str) -> str:
    if labels := list(_LABEL.finditer(prompt)):
        return prompt[labels[-1].end() :]
    *before, last = re.split(r"\n\s*\n" if "\n\n" in prompt else r"\n", prompt.strip())
    return last if before else ""


def data_in(text: str) -> Any:
    """`text` parsed, if it is JSON or Python's own print of a dict or list; else `text`."""
    value = json_or_text(text)
    if isinstance(value, str) and text.lstrip().startswith(("{", "[")) and len(text) < 100_000:
        try:
            return ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return text
    return value
