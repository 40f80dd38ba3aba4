"""Read what a compatible server sends, whole or streamed, however loosely it keeps to the format."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel

from labkit.base import keys
from labkit.base.files import json_or_text, to_json
from labkit.schema.model import REASONING_FIELDS, TEXT_FIELDS, Called, Emit, ModelReply


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _Fragment(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: Any = None  # Gemini wants this back with the tool's result


class _Said(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    tool_calls: list[_Fragment] | None = None


class _Choice(BaseModel):
    index: int | None = None
    message: _Said | None = None
    delta: _Said | None = None
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


@dataclass
class _Draft:
    index: int | None
    name: str = ""
    arguments: str = ""
    envelope: dict[str, Any] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        return bool(self.name) and isinstance(json_or_text(self.arguments), dict)


class Reader:
    """Builds one answer. Raises ValueError on anything that is not Chat Completions."""

    def __init__(self, emit: Emit | None = None) -> None:
        self.finish: str | None = None
        self._emit = emit
        self._has_spoken = False
        self._texts: dict[str, str] = {}
        self._held: dict[str, str] = {}
        self._drafts: list[_Draft] = []
        self._usage: tuple[int, int] | None = None

    def read(self, data: Any) -> None:
        """Take a whole completion, or one chunk of a stream."""
        chunk = _Chunk.model_validate(data)
        if chunk.usage and chunk.usage.prompt_tokens:
            self._usage = (max(chunk.usage.prompt_tokens, 0), max(chunk.usage.completion_tokens or 0, 0))
        for choice in (chunk.choices or [])[:1]:
            if choice.index:
                continue
            self.finish = choice.finish_reason or self.finish
            if (said := choice.delta or choice.message) is None:
                continue
            self._has_spoken = True
            for name in TEXT_FIELDS:
                text = getattr(said, name)
                if isinstance(text, list):
                    text = "".join(str(part.get("text", "")) for part in text)
                if text is not None:
                    self._add_text(name, text)
            for fragment in said.tool_calls or []:
                self._add_fragment(fragment, is_streamed=choice.delta is not None)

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
        sent = {"id": fragment.id, "extra_content": fragment.extra_content}
        draft.envelope = {name: value for name, value in sent.items() if value} | draft.envelope

    def _continued(self, fragment: _Fragment, name: str | None, arguments: str) -> _Draft | None:
        """The call that a fragment goes on with. Some servers give every call index 0, or none, or one id."""
        drafts = [draft for draft in self._drafts if fragment.index in (None, draft.index)]
        if fragment.id:
            same = [draft for draft in drafts if draft.envelope.get("id") == fragment.id]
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
        if not self._has_spoken:
            raise ValueError("no message")
        for name in list(self._held):
            self._add_text(name, "", is_last=True)
        ids = {draft.envelope.get("id") for draft in self._drafts}
        if len(ids) < len(self._drafts):
            for draft in self._drafts:
                draft.envelope.pop("id", None)
        content = self._texts.get("content")
        return ModelReply(
            content=(content or None) if self._drafts else content,
            calls=tuple(
                Called(name=keys.hide(draft.name), arguments=keys.hide(draft.arguments) or "{}")
                for draft in self._drafts
            ),
            truncated=self.finish == "length",
            usage=self._usage,
            extras={name: text for name, text in self._texts.items() if text and name != "content"},
            envelopes=tuple(keys.hide(draft.envelope) for draft in self._drafts),
        )


def without_thoughts(answer: ModelReply) -> ModelReply:
    """An answer as the kit's agents need it. A student gets the thoughts too: coping is an exercise."""
    text = answer.content or ""
    if not text.strip() and not answer.calls and not answer.truncated:
        # A server that misreads where the thoughts end files the whole answer under them.
        text = next((answer.extras[name] for name in REASONING_FIELDS if name in answer.extras), "")
    text = re.sub(r"<think>.*", "", text.rpartition("</think>")[2], flags=re.DOTALL)
    return replace(answer, content=text.strip() or None)
