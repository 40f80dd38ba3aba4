"""Every model call goes through here: it is checked, limited, answered, spoiled on request and traced."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from starlette.responses import Response

from labkit import worlds
from labkit.base import budget, i18n, keys
from labkit.models.quirks import without_thoughts
from labkit.schema.model import (
    Emit,
    ModelError,
    ModelReply,
    ModelRequest,
    ProviderError,
    RealModel,
    parse_chat,
)
from labkit.schema.tokens import prompt_tokens, total_tokens
from labkit.schema.trace import Call
from labkit.server import chat_completions
from labkit.server.context import Scene
from labkit.server.model_faults import MODEL_FAULTS
from labkit.server.replies import Reply, event_stream
from labkit.standin import openai_rules
from labkit.standin.length import within_limit

# Fitted to gpt-4.1-mini: about 1.1 s to split a request, and 3.5 s to split and answer one task.
PACE_SECONDS = 0.9
PACE_PER_TOKEN = 0.007


async def complete(scene: Scene, body: Any, agent: Call | None = None, emit: Emit | None = None) -> Reply:
    """Answer one request. The scene's model fault strikes the student's calls, never an agent's."""
    body = keys.hide(body)
    with scene.trace.record("model", "model", body, agent) as call:
        try:
            chat = parse_chat(body)
            if scene.model.stand_in:
                openai_rules.check(chat)
            reserved = _admit(scene, chat)
            call.fault = None if agent else scene.setting.faults.get("model")
            answer = await _answer(scene, chat, call, agent, emit)
            scene.tally.tokens += total_tokens(chat, answer) - reserved
            if call.fault in MODEL_FAULTS:
                answer = MODEL_FAULTS[call.fault](chat, answer)
            elif call.fault:
                answer = worlds.model_faults()[call.fault](chat, answer, scene)
            if scene.model.stand_in:
                answer = within_limit(chat, answer, scene.lang)
        except ModelError as problem:
            if isinstance(problem, ProviderError):
                scene.trouble = scene.trouble or str(problem)
            call.note = None if problem.code == "labkit_fault" else str(problem)
            # The client's own retries would only repeat the failure, after seconds of back-off.
            headers = {"x-should-retry": "false"}
            return Reply(problem.status, {"error": problem.wire()}, headers=headers).noted(call)
        whole = chat_completions.completion(chat, answer, scene.model_name)
        call.tokens, call.note = whole["usage"]["total_tokens"], answer.note
        if scene.paced:
            await asyncio.sleep(PACE_SECONDS + PACE_PER_TOKEN * whole["usage"]["completion_tokens"])
        return Reply(200, whole).noted(call)


def _admit(scene: Scene, chat: ModelRequest) -> int:
    if scene.trouble:
        # Code that tries again would wait out the same failure each time.
        raise ProviderError(503, scene.trouble, "labkit_trouble")
    limit = scene.model.limit if isinstance(scene.model, RealModel) else budget.OFFLINE
    tokens = prompt_tokens(chat)
    if refused := scene.tally.admit(limit, tokens, scene.lang):
        raise ModelError(400, refused, "labkit_limit")
    return tokens


async def _answer(
    scene: Scene, chat: ModelRequest, call: Call, agent: Call | None, emit: Emit | None
) -> ModelReply:
    model = scene.model
    if not isinstance(model, RealModel):
        return await model.answer(chat, _at_home(scene, agent) if agent else scene)
    if call.fault and call.fault.startswith("http-"):
        return ModelReply()  # the fault would throw away an answer that had been paid for
    if agent is None:
        return await model.answer(chat, scene, None if call.fault else emit)
    try:
        return without_thoughts(await model.answer(chat, scene))
    except ProviderError:
        raise
    except ModelError as problem:
        text = i18n.text("live.agent_refused", scene.lang, model=model.name, agent=agent.name, cause=problem)
        raise ProviderError(502, text, "labkit_agent_refused") from None


def _at_home(scene: Scene, agent: Call) -> Scene:
    """A stand-in knows one world's jobs at a time, and an agent may be called from another world's lab."""
    home = next(name for name, world in worlds.every().items() if agent.name in world.agents)
    if home == scene.worlds.main:
        return scene
    return replace(scene, worlds=worlds.Worlds(scene.lang, home), setting=replace(scene.setting, script=None))


async def serve(scene: Scene, body: Any) -> Reply | Response:
    if not isinstance(body, dict) or not body.get("stream"):
        return await complete(scene, body)
    pieces: asyncio.Queue[dict[str, str] | None] = asyncio.Queue()
    work = asyncio.create_task(complete(scene, body, emit=pieces.put_nowait))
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
        head, piece = chat_completions.heading(scene.model_name), first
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
