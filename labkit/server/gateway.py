"""Every model call goes through here: it is checked, limited, answered, spoiled on request and traced."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from starlette.responses import Response

from labkit.base import budget, i18n, keys
from labkit.models.quirks import without_thoughts
from labkit.schema.model import (
    Emit,
    ModelError,
    ModelReply,
    ModelRequest,
    ProviderError,
    parse_chat,
)
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.schema.trace import Call
from labkit.server import chat_completions
from labkit.server.model_faults import spoiled
from labkit.standin import openai_rules
from labkit.standin.length import within_limit
from labkit.world import Context
from labkit.world.model import Model, RealModel
from labkit.world.replies import Reply, event_stream

# Fitted to gpt-4.1-mini: about 1.1 s to split a request, and 3.5 s to split and answer one task.
PACE_SECONDS = 0.9
PACE_PER_TOKEN = 0.007


async def complete(model: Model, ctx: Context[Any], body: Any, emit: Emit | None = None) -> Reply:
    """Answer one request. The model fault strikes the student's calls, never an agent's."""
    body, context, agent = keys.hide(body), ctx.request, ctx.call
    with context.trace.record("model", "model", body, agent) as call:
        try:
            chat = parse_chat(body)
            if model.stand_in:
                openai_rules.check(chat)
            reserved = _admit(model, ctx, chat)
            call.fault = None if agent else context.options.faults.get("model")
            answer = await _answer(model, ctx, chat, call, emit)
            context.tally.tokens += total_tokens(chat, answer) - reserved
            if call.fault:
                answer = spoiled(ctx, call.fault, chat, answer)
            if model.stand_in:
                answer = within_limit(chat, answer, ctx.lang)
        except ModelError as problem:
            if isinstance(problem, ProviderError):
                context.trouble = context.trouble or str(problem)
            call.note = None if problem.code == "labkit_fault" else str(problem)
            # The client's own retries would only repeat the failure, after seconds of back-off.
            headers = {"x-should-retry": "false"}
            return Reply(problem.status, {"error": problem.wire()}, headers=headers).noted(call)
        whole = chat_completions.completion(chat, answer, context.model_name)
        call.tokens, call.note = whole["usage"]["total_tokens"], answer.note
        if context.paced:
            await asyncio.sleep(PACE_SECONDS + PACE_PER_TOKEN * whole["usage"]["completion_tokens"])
        return Reply(200, whole).noted(call)


def _admit(model: Model, ctx: Context[Any], chat: ModelRequest) -> int:
    context = ctx.request
    if context.trouble:
        # Code that tries again would wait out the same failure each time.
        raise ProviderError(503, context.trouble, "labkit_trouble")
    limit = model.limit if isinstance(model, RealModel) else budget.OFFLINE
    tokens = prompt_tokens(chat)
    if refused := context.tally.admit(limit, tokens, ctx.lang):
        raise ModelError(400, refused, "labkit_limit")
    return tokens


async def _answer(
    model: Model, ctx: Context[Any], chat: ModelRequest, call: Call, emit: Emit | None
) -> ModelReply:
    if model.stand_in:
        return await model.generate(chat, ctx)
    if call.fault and call.fault.startswith("http-"):
        return ModelReply()  # the fault would throw away an answer that had been paid for
    if (agent := ctx.call) is None:
        return await model.generate(chat, ctx, None if call.fault else emit)
    try:
        return without_thoughts(await model.generate(chat, ctx))
    except ProviderError:
        raise
    except ModelError as problem:
        text = i18n.text("live.agent_refused", ctx.lang, model=model.name, agent=agent.name, cause=problem)
        raise ProviderError(502, text, "labkit_agent_refused") from None


async def serve(model: Model, ctx: Context[Any], body: Any) -> Reply | Response:
    if not isinstance(body, dict) or not body.get("stream"):
        return await complete(model, ctx, body)
    pieces: asyncio.Queue[dict[str, str] | None] = asyncio.Queue()
    work = asyncio.create_task(complete(model, ctx, body, emit=pieces.put_nowait))
    work.add_done_callback(lambda _: pieces.put_nowait(None))
    try:
        first = await pieces.get()
    except asyncio.CancelledError:
        work.cancel()
        raise
    # Until the first piece, a failure can still have its own status.
    if first is None and work.result().status != 200:
        return work.result()

    async def events() -> AsyncIterator[Any]:
        head, piece = chat_completions.heading(ctx.request.model_name), first
        try:
            if first:
                yield chat_completions.chunk(head, {"role": "assistant", "content": ""})
            while piece:
                yield chat_completions.chunk(head, piece)
                piece = await pieces.get()
        finally:
            work.cancel()  # nobody should pay for the rest of an answer that nobody reads
        reply = work.result()
        if reply.status != 200:
            yield reply.body
            return
        for chunk in () if first else chat_completions.text_chunks(head, reply.body):
            yield chunk
        with_usage = bool((body.get("stream_options") or {}).get("include_usage"))
        for closing in chat_completions.closing_chunks(head, reply.body, with_usage):
            yield closing

    return event_stream(events())
