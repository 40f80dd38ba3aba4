"""Every model call goes through here: it is checked, limited, answered, spoiled on request and traced."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable
from dataclasses import replace
from typing import Any

from starlette.responses import Response, StreamingResponse

from labkit.base import i18n, keys
from labkit.models.quirks import FILTERED, why_unfinished, without_thoughts
from labkit.schema.model import Emit, ModelError, ModelReply, ModelRequest, ProviderError
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.schema.trace import Call
from labkit.server.adapters import Adapter
from labkit.server.adapters.chat_completions import CHAT_COMPLETIONS
from labkit.server.model_faults import spoiled
from labkit.standin.length import within_limit
from labkit.world import Context
from labkit.world.model import Model
from labkit.world.replies import Reply

# Fitted to gpt-4.1-mini: about 1.1 s to split a request, and 3.5 s to split and answer one task.
PACE_SECONDS = 0.9
PACE_PER_TOKEN = 0.007
AGENT_RETRIES = 2


async def complete(model: Model, ctx: Context[Any], body: Any) -> Reply:
    """Answer a world's own request, which is in Chat Completions, as a whole."""
    request = _parse(model, ctx, CHAT_COMPLETIONS, body)
    return request if isinstance(request, Reply) else await _call(model, ctx, CHAT_COMPLETIONS, request)


async def serve(model: Model, ctx: Context[Any], adapter: Adapter, body: Any) -> Reply | Response:
    request = _parse(model, ctx, adapter, body)
    if isinstance(request, Reply):
        return request
    return await (_stream if request.stream else _call)(model, ctx, adapter, request)


def _parse(model: Model, ctx: Context[Any], adapter: Adapter, body: Any) -> ModelRequest | Reply:
    body = keys.hide(body)
    try:
        return adapter.parse(body, model.stand_in)
    except ModelError as problem:
        with ctx.request.trace.record("model", "model", body, ctx.call) as call:
            return _refused(problem, call)


async def _call(
    model: Model, ctx: Context[Any], adapter: Adapter, request: ModelRequest, emit: Emit | None = None
) -> Reply:
    """The trace has the call as Chat Completions, whatever the adapter, so that one case fits every API."""
    context, agent = ctx.request, ctx.call
    with context.trace.record("model", "model", request.wire(), agent) as call:
        try:
            reserved = _admit(model, ctx, request)
            # The model fault strikes the student's calls, never an agent's.
            call.fault = None if agent else context.options.faults.get("model")
            answer = await _answer(model, ctx, request, call, emit)
            context.tally.tokens += total_tokens(request, answer) - reserved
            if call.fault:
                answer = spoiled(ctx, call.fault, request, answer)
            if model.stand_in:
                answer = within_limit(request, answer, ctx.lang)
        except ModelError as problem:
            if isinstance(problem, ProviderError):
                context.trouble = context.trouble or str(problem)
            return _refused(problem, call)
        answer = _with_call_ids(answer)
        whole = CHAT_COMPLETIONS.render(request, answer, context.model_name)
        call.tokens, call.note = whole["usage"]["total_tokens"], answer.note
        seconds = PACE_SECONDS + PACE_PER_TOKEN * whole["usage"]["completion_tokens"]
        if context.simulation:
            await context.simulation.finish(call, seconds)
        elif context.paced:
            await asyncio.sleep(seconds)
        traced = Reply(200, whole).noted(call)
        if adapter is CHAT_COMPLETIONS:
            return traced
        return Reply(200, adapter.render(request, answer, context.model_name))


def _refused(problem: ModelError, call: Call) -> Reply:
    call.note = None if problem.code == "labkit_fault" else str(problem)
    # The client's own retries would only repeat the failure, after seconds of back-off.
    return Reply(problem.status, {"error": problem.wire()}, headers={"x-should-retry": "false"}).noted(call)


def _with_call_ids(answer: ModelReply) -> ModelReply:
    given = dict(enumerate(answer.envelopes))
    envelopes = (
        {"id": f"call_{secrets.token_hex(6)}"} | given.get(at, {}) for at in range(len(answer.calls))
    )
    return replace(answer, envelopes=tuple(envelopes))


def _admit(model: Model, ctx: Context[Any], request: ModelRequest) -> int:
    context = ctx.request
    if context.trouble:
        # Code that tries again would wait out the same failure each time.
        raise ProviderError(503, context.trouble, "labkit_trouble")
    tokens = prompt_tokens(request)
    if refused := context.tally.admit(model.limit, tokens, ctx.lang):
        raise ModelError(400, refused, "labkit_limit")
    return tokens


async def _answer(
    model: Model, ctx: Context[Any], request: ModelRequest, call: Call, emit: Emit | None
) -> ModelReply:
    if model.stand_in:
        return await model.generate(request, ctx)
    if call.fault and call.fault.startswith("http-"):
        return ModelReply()  # the fault would throw away an answer that had been paid for
    if (agent := ctx.call) is None:
        return await model.generate(request, ctx, None if call.fault else emit)
    return await _answer_agent(model, ctx, request, agent.name)


async def _answer_agent(model: Model, ctx: Context[Any], request: ModelRequest, agent: str) -> ModelReply:
    """An agent would report a reply that was broken off as "I found no answer"."""

    def trouble(kind: str, cause: str) -> ProviderError:
        text = i18n.text(f"live.{kind}", ctx.lang, model=model.name, agent=agent, cause=cause)
        return ProviderError(502, text, f"labkit_{kind}")

    try:
        answer = await model.generate(request, ctx)
        for _ in range(AGENT_RETRIES):
            if answer.has_failed:
                ctx.request.tally.tokens += total_tokens(request, answer)
                answer = await model.generate(request, ctx)
    except ProviderError:
        raise
    except ModelError as problem:
        raise trouble("agent_refused", str(problem)) from None
    if answer.has_failed or answer.finish in FILTERED:
        raise trouble("agent_unfinished", why_unfinished(answer))
    return without_thoughts(answer)


async def _stream(
    model: Model, ctx: Context[Any], adapter: Adapter, request: ModelRequest
) -> Reply | Response:
    pieces: asyncio.Queue[dict[str, str] | None] = asyncio.Queue()
    work = asyncio.create_task(_call(model, ctx, adapter, request, pieces.put_nowait))
    work.add_done_callback(lambda _: pieces.put_nowait(None))
    try:
        first = await pieces.get()
    except asyncio.CancelledError:
        work.cancel()
        raise
    # Until the first piece, a failure can still have its own status.
    if first is None and work.result().status != 200:
        return work.result()

    async def events() -> AsyncIterator[bytes]:
        stream, piece = adapter.stream(request, ctx.request.model_name), first
        try:
            while piece:
                yield _encoded(stream.piece(piece))
                piece = await pieces.get()
        finally:
            work.cancel()  # nobody should pay for the rest of an answer that nobody reads
        reply = work.result()
        yield _encoded(stream.end(reply.body) if reply.status == 200 else stream.fail(reply.body["error"]))

    return StreamingResponse(events(), media_type="text/event-stream", headers={"cache-control": "no-store"})


def _encoded(events: Iterable[str]) -> bytes:
    return "".join(events).encode("utf-8", "replace")
