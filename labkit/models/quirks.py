"""Read what a compatible server sends, whole or streamed, however loosely it keeps to the format."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ConfigDict

from labkit.base import keys
from labkit.base.files import json_or_text, to_json
from labkit.base.remote_errors import quoted, words_of
from labkit.models.fragments import joined, without_keys
from labkit.schema.model import REASONING_FIELDS, TEXT_FIELDS, Called, Emit, ModelReply, PassedOn

_USUAL_FINISHES = ("stop", "tool_calls", "length")
FILTERED = ("content_filter", "recitation")


class _Part(BaseModel):
    """The declared fields are the ones that the kit reads. The rest are passed on."""

    model_config = ConfigDict(extra="allow")

    def rest(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class _Function(_Part):
    name: str | None = None
    arguments: Any = None


class _Fragment(_Part):
    index: int | None = None
    id: str | None = None
    type: Any = None
    function: _Function | None = None


class _Said(_Part):
    role: Any = None
    content: str | list[dict[str, Any]] | None = None
    tool_calls: list[_Fragment] | None = None


class _Choice(_Part):
    index: int | None = None
    message: _Said | None = None
    delta: _Said | None = None
    finish_reason: str | None = None


class _Usage(_Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(_Part):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


@dataclass
class _Draft:
    index: int | None
    name: str = ""
    arguments: str = ""
    id: str | None = None
    around: list[dict[str, Any]] = field(default_factory=list)  # each fragment's other fields
    within: list[dict[str, Any]] = field(default_factory=list)  # and those of its function

    @property
    def is_whole(self) -> bool:
        return bool(self.name) and isinstance(json_or_text(self.arguments), dict)


class Reader:
    """Builds one answer. Raises ValueError on anything that is not Chat Completions."""

    def __init__(self, emit: Emit | None = None) -> None:
        self.finish: str | None = None
        self._emit = emit
        self._texts: dict[str, str] = {}
        self._held: dict[str, str] = {}
        self._drafts: list[_Draft] = []
        self._usage: tuple[int, int] | None = None
        self._messages: list[dict[str, Any]] = []
        self._choices: list[dict[str, Any]] = []
        self._usage_rest: dict[str, Any] = {}
        self._reply: dict[str, Any] = {}

    def read(self, data: Any) -> None:
        """Take a whole completion, or one chunk of a stream."""
        chunk = _Chunk.model_validate(data)
        for name, value in chunk.rest().items():
            # Each chunk repeats these in full. Azure's first one leaves its id and model blank.
            if value or name not in (*self._reply, "id", "created", "model"):
                self._reply[name] = value
        self._usage_rest |= chunk.usage.rest() if chunk.usage else {}
        if chunk.usage and chunk.usage.prompt_tokens:
            self._usage = (max(chunk.usage.prompt_tokens, 0), max(chunk.usage.completion_tokens or 0, 0))
        for choice in (chunk.choices or [])[:1]:
            if choice.index:
                continue
            self.finish = choice.finish_reason or self.finish
            self._choices.append(choice.rest())
            if said := choice.delta or choice.message:
                self._add_message(said, is_streamed=choice.delta is not None)

    def _add_message(self, said: _Said, is_streamed: bool) -> None:
        fields, content = said.rest(), said.content
        if isinstance(content, list):
            # Beside the message, because a provider may refuse a message with a field that it never sent.
            if others := [part for part in content if "text" not in part]:
                self._choices.append({"content_parts": others})
            content = "".join(str(part.get("text", "")) for part in content)
        if content is not None:
            fields["content"] = content
        for name in TEXT_FIELDS:
            if isinstance(fields.get(name), str):
                self._add_text(name, fields.pop(name))
        self._messages.append(fields)
        for fragment in said.tool_calls or []:
            self._add_fragment(fragment, is_streamed)

    def _add_text(self, name: str, text: str, is_last: bool = False) -> None:
        text = keys.hide(self._held.get(name, "") + text)
        cut = len(text) - (0 if is_last else keys.unfinished(text))
        self._texts[name] = self._texts.get(name, "") + text[:cut]
        self._held[name] = text[cut:]
        if cut and self._emit:
            self._emit({name: text[:cut]})

    def _add_fragment(self, fragment: _Fragment, is_streamed: bool) -> None:
        function = fragment.function or _Function()
        given = function.arguments
        arguments = given if isinstance(given, str) else "" if given is None else to_json(given)
        draft = self._continued(fragment, function.name, arguments) if is_streamed else None
        if draft is None:
            draft = _Draft(fragment.index)
            self._drafts.append(draft)
        draft.name = draft.name or function.name or ""
        draft.arguments += arguments
        draft.id = draft.id or fragment.id
        draft.around.append(fragment.rest())
        draft.within.append(function.rest())

    def _continued(self, fragment: _Fragment, name: str | None, arguments: str) -> _Draft | None:
        """The call that a fragment goes on with. Some servers give every call index 0, or none, or one id."""
        drafts = [draft for draft in self._drafts if fragment.index in (None, draft.index)]
        if fragment.id:
            same = [draft for draft in drafts if draft.id == fragment.id]
            # A new id without a name cannot start a call: some servers make up an id for each fragment.
            drafts = same if same or name else drafts
        if not drafts:
            return None
        last = drafts[-1]
        if name and last.name and name != last.name:
            return None
        starts_again = name and last.is_whole and (arguments or not fragment.id)
        return None if starts_again else last

    def answer(self) -> ModelReply:
        if not self._messages:
            raise ValueError("no message")
        for name in list(self._held):
            self._add_text(name, "", is_last=True)
        ids_differ = len({draft.id for draft in self._drafts}) == len(self._drafts)
        calls, envelopes = [], []
        for draft in self._drafts:
            function = joined(draft.within) | {"name": draft.name, "arguments": draft.arguments or "{}"}
            calls.append(Called.model_validate(without_keys(function)))
            own_id = {"id": draft.id} if draft.id and ids_differ else {}
            envelopes.append(without_keys(own_id | joined(draft.around)))
        message = joined(self._messages, texts=True)
        message = {name: value for name, value in message.items() if name not in self._texts}
        passed = map(without_keys, [message, joined(self._choices), self._usage_rest, self._reply])
        content = self._texts.get("content")
        return ModelReply(
            content=(content or None) if self._drafts else content,
            calls=tuple(calls),
            truncated=self.finish == "length",
            usage=self._usage,
            extras={name: text for name, text in self._texts.items() if name != "content"},
            envelopes=tuple(envelopes),
            finish=None if self.finish in _USUAL_FINISHES else keys.hide(self.finish),
            passed=PassedOn(*passed),
        )


def without_thoughts(answer: ModelReply) -> ModelReply:
    """An answer as the kit's agents need it. A student gets the thoughts too: coping is an exercise."""
    if answer.calls:
        return answer  # it goes back to the model, which may want its thoughts
    text = answer.content or ""
    if not text.strip() and not answer.truncated:
        # A server that misreads where the thoughts end files the whole answer under them.
        text = next((answer.extras[name] for name in REASONING_FIELDS if answer.extras.get(name)), "")
    return replace(answer, content=spoken(text) or None)


def why_unfinished(answer: ModelReply) -> str:
    """In the provider's own words, where it gave any."""
    choice = answer.passed.choice
    words = words_of(choice.get("error") or answer.passed.response.get("error"))
    return words or quoted(f"finish_reason: {choice.get('native_finish_reason') or answer.finish_reason}")


def spoken(text: str) -> str:
    return re.sub(r"<think>.*", "", text.rpartition("</think>")[2], flags=re.DOTALL).strip()
