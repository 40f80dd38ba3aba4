"""What a stand-in finds in a prompt: sources, sections, the user's words, and the instructions around them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from labkit.base.files import nfc, to_json
from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.declining import declined
from labkit.standin.prompts import data_in, prompt_contains
from labkit.standin.shapes import prose
from labkit.world import Context
from labkit.worlds.research import i18n
from labkit.worlds.research.corpus import Document
from labkit.worlds.research.run_state import RunState, Section, run_state_in, section_in
from labkit.worlds.research.state import Research

MAX_PROMPT = 200_000
_OPENING = 30  # characters by which a source is known, since a prompt may cut it short


class Script(Strict):
    """How the scripted model reads the user. Sections go by their titles."""

    outline: list[str] | None = None  # what the request asks for
    add: list[str] | None = None  # what the remarks ask for
    drop: list[str] | None = None
    change: str | None = None  # the section that a later message is about
    note: str = ""  # and what it should add there


@dataclass(frozen=True)
class Source:
    document: Document
    sentences: list[str]  # those that are in the prompt
    cited_as: str  # its id, or its title, if the prompt has one


def sentences_of(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text.strip())


@lru_cache(maxsize=1024)
def _spellings(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([text, to_json(text)[1:-1], json.dumps(text)[1:-1], repr(text)[1:-1]]))


class PromptContents:
    def __init__(self, request: ModelRequest, ctx: Context[Research]) -> None:
        self.request = request
        self.script = None if ctx.script is None else Script.model_validate(ctx.script)
        self.edition: Lang = ctx.lang
        self._text = self._rest = nfc(request.text[:MAX_PROMPT])
        run = run_state_in(ctx)
        self.in_run = run is not None
        self.run = run or _guessed(request)
        self.message = nfc(self.run.message) if prompt_contains(request, self.run.message) else ""
        self.remarks = nfc(self.run.remarks) if prompt_contains(request, self.run.remarks) else ""
        known = self.run.written or self.run.proposed
        # Each find is blanked, long texts first, so that a title inside one does not count as a mention.
        self._contents = {one.title for one in known if self._take(one.content)}
        self.sources = self._sources(ctx.state.documents)
        self.documents = [source.document for source in self.sources]
        described = {one.title for one in known if self._take(one.description)}
        for words in (self.run.message, self.run.remarks):
            if words not in (one.title for one in known):
                self._take(words)
        self._mentions = {
            one.title: self._take(one.title) for one in sorted(known, key=lambda one: -len(one.title))
        }
        self.sections = [
            one if one.title in self._contents else one.model_copy(update={"content": ""})
            for one in known
            if self._mentions[one.title] or one.title in described | self._contents
        ]
        self.told = f"{self._rest}\n{to_json(request.output_schema)}" if request.output_schema else self._rest
        self.lang: Lang = self.sources[0].document.lang if self.sources else ctx.lang

    def _take(self, text: str) -> list[int]:
        """Where `text` is in the prompt."""
        places = []
        for spelling in _spellings(text) if text.strip() else []:
            if spelling not in self._rest:
                continue
            places += [found.start() for found in re.finditer(re.escape(spelling), self._rest)]
            self._rest = self._rest.replace(spelling, " " * len(spelling))
        return sorted(places)

    def _has(self, text: str) -> bool:
        return any(spelling in self._text for spelling in _spellings(text))

    def _sources(self, documents: list[Document]) -> list[Source]:
        """In the prompt's order."""
        found = []
        for document in documents:
            if places := self._take(document.text) or self._take(document.text[:_OPENING]):
                sentences = [one for one in sentences_of(document.text) if self._has(one)]
                title = document.title if self._take(document.title) else ""
                cited_as = document.id if self._has(document.id) else title
                found.append((places[0], Source(document, sentences, cited_as)))
        return [source for _, source in sorted(found, key=lambda pair: pair[0])]

    def loose_answer(self, lacking: list[str]) -> ModelReply:
        """What a model says when the prompt does not name these JSON keys."""
        why = i18n.text("research.unnamed", self.edition, names=", ".join(lacking))
        return prose(self.request, i18n.text("research.loose_answer", self.lang), why)

    def declined(self, text: str, kind: str, name: str) -> str:
        return declined(self.edition, text, i18n.text(f"research.{kind}_that_works", self.lang, name=name))

    def singled_out(self) -> dict[str, Section]:
        """The sections that a prompt for a single one may mean, by where it has their titles and ids."""
        ticked = [one for one in self.sections if one.id in (self.run.ticked or [])]
        places = [(self._named_at(one), one) for one in ticked or self.sections]
        return {
            "the one named most": max(places, key=lambda pair: (len(pair[0]), pair[0][-1:]))[1],
            "the one named first": min(places, key=lambda pair: pair[0][:1])[1],
            "the one named last": max(places, key=lambda pair: pair[0][-1:])[1],
        }

    def _named_at(self, section: Section) -> list[int]:
        ids = re.finditer(rf"{re.escape(section.id)}(?!\d)", self.told) if section.id else ()
        return sorted([*self._mentions[section.title], *(found.start() for found in ids)])


def _guessed(request: ModelRequest) -> RunState:
    """Outside a run, the prompt is all there is: the sections in its JSON, and its plain words."""
    data = [value for message in request.messages for value in _data(message.text[:MAX_PROMPT])]
    sections = [
        section
        for key, item in _walk(data)
        if (section := section_in(item, key))
        and (section.description or section.content)
        and re.search(r"\d", section.id)  # else it is the prompt's example
    ]
    texts = {key: item for key, item in _walk(data) if isinstance(item, str)}
    last = next((message.text for message in reversed(request.messages) if message.role == "user"), "")
    return RunState(
        message=texts.get("message") or texts.get("request") or last.strip().partition("\n")[0][:500],
        remarks=texts.get("remarks", ""),
        proposed=[section for section in sections if not section.content],
        written=[section for section in sections if section.content],
    )


def _data(text: str) -> list[Any]:
    whole = data_in(text)
    if not isinstance(whole, str):
        return [whole]
    return [data_in(found[0]) for found in re.finditer(r"[\[{].*", text)]


def _walk(value: Any) -> Iterator[tuple[str, Any]]:
    pairs = value.items() if isinstance(value, dict) else (("", item) for item in value)
    for key, item in pairs:
        yield str(key), item
        if isinstance(item, dict | list):
            yield from _walk(item)
