"""Record a live model, and play it back with its timings."""

import asyncio
import hashlib
import json
import secrets
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from labkit.base import i18n
from labkit.base.budget import Limit
from labkit.base.errors import LabError
from labkit.models.live import LiveModel
from labkit.models.quirks import spoken
from labkit.schema import recordings
from labkit.schema.model import Emit, ModelError, ModelReply, ModelRequest, ProviderError
from labkit.schema.recordings import Entry
from labkit.world import Context
from labkit.world.request import RequestContext

# These do not change what a model says.
_IGNORED = ("model", "stream", "stream_options", "user", "metadata", "store")


class Recorder:
    stand_in = False

    def __init__(self, live: LiveModel, path: Path) -> None:
        self.name, self.limit, self.path = live.name, live.limit, path.absolute()
        self._live = live
        self._sitting = secrets.token_hex(4)
        recordings.begin(self.path, live.name)

    async def generate(
        self, request: ModelRequest, ctx: Context[Any], emit: Emit | None = None
    ) -> ModelReply:
        began = time.perf_counter()
        pieces: list[tuple[float, dict[str, str]]] = []

        def now() -> float:
            return round(time.perf_counter() - began, 3)

        def relay(piece: dict[str, str]) -> None:
            pieces.append((now(), piece))
            if emit:
                emit(piece)

        def keep(**outcome: Any) -> None:
            where = {"sitting": self._sitting, "take": ctx.request.id, "occasion": _occasion(ctx)}
            try:
                recordings.append(self.path, Entry(**where, request=request, seconds=now(), **outcome))
            except LabError as problem:
                raise ProviderError(500, str(problem), "labkit_recording") from None

        try:
            answer = await self._live.generate(request, ctx, relay if request.stream else None)
        except ProviderError:
            keep()
            raise
        except ModelError as problem:
            keep(refusal=(problem.status, str(problem)), refusal_fields=problem.passed)
            raise
        keep(answer=answer, pieces=pieces)
        return answer


class RecordedModel:
    stand_in = False

    def __init__(self, path: Path, limit: Limit) -> None:
        heading, entries = recordings.load(path)
        self.name, self.limit, self.path = f"recorded {heading.model}", limit, path
        self._broken = {entry.take for entry in entries if not (entry.answer or entry.refusal)}
        self.entries = [entry for entry in entries if entry.answer or entry.refusal]
        self._by_request: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self._by_request[_identity(entry.request)].append(entry)
        self._played: Counter[int] = Counter()
        self._takes: WeakKeyDictionary[RequestContext, str] = WeakKeyDictionary()

    async def generate(
        self, request: ModelRequest, ctx: Context[Any], emit: Emit | None = None
    ) -> ModelReply:
        began = time.perf_counter()
        entry = self._pick(request, ctx)
        if emit:
            for seconds, piece in entry.pieces:
                await asyncio.sleep(began + seconds - time.perf_counter())
                emit(piece)
        await asyncio.sleep(began + entry.seconds - time.perf_counter())
        if entry.answer is None:
            assert entry.refusal
            refusal = ModelError(*entry.refusal)
            refusal.passed = entry.refusal_fields
            raise refusal
        return entry.answer

    def _pick(self, request: ModelRequest, ctx: Context[Any]) -> Entry:
        """Among answers to one prompt, stay within a take: its later prompts quote its earlier answers."""
        found = self._by_request.get(_identity(request))
        if not found:
            asked = " ".join(request.messages[-1].text.split())[:80]
            text = i18n.text("live.not_recorded", ctx.lang, path=self.path, asked=asked)
            raise ProviderError(404, text, "labkit_not_recorded")
        take, occasion = self._takes.get(ctx.request), _occasion(ctx)
        found = [entry for entry in found if entry.take == take] or found
        found = [entry for entry in found if entry.take not in self._broken] or found
        found = [entry for entry in found if entry.occasion == occasion] or found
        newest = [entry for entry in found if entry.sitting == found[-1].sitting]
        entry = min(newest, key=lambda one: self._played[id(one)])
        self._played[id(entry)] += 1
        self._takes[ctx.request] = entry.take
        return entry


def _identity(request: ModelRequest) -> str:
    """What a request asks, whatever its tool calls' ids and the order in which their results came."""
    turns: list[Any] = []
    results: dict[str | None, list[str]] = {}
    for message in request.messages:
        if message.role == "tool":
            results.get(message.tool_call_id, []).append(message.text)
            continue
        results = {call.id: [] for call in message.tool_calls or []}
        calls = [
            (call.function.name, call.function.arguments, results[call.id])
            for call in message.tool_calls or []
        ]
        # In older recordings, the agents sent their calls back without the model's thoughts.
        turns.append((message.role, spoken(message.text) if calls else message.content or "", calls))
    options = {
        name: value for name, value in request.wire().items() if name not in _IGNORED and value is not None
    }
    return _digest(options | {"messages": turns})


def _occasion(ctx: Context[Any]) -> str:
    return _digest([ctx.input, dict(ctx.request.options.faults)])


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
