"""Every model call goes through here: it is checked, limited, answered, spoiled on request and traced."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from starlette.responses import Response

from labkit.editions import say
from labkit.models.chat import Answer, ModelError, parse_chat
from labkit.models.completions import chunks, completion
from labkit.models.faults import MODEL_FAULTS
from labkit.server.replies import Reply, event_stream
from labkit.server.scene import Scene
from labkit.server.trace import Call

MAX_CALLS = 60

# Fitted to gpt-4.1-mini: about 1.1 s to split a request, and 3.5 s to split and answer one task.
PACE_SECONDS = 0.9
PACE_PER_TOKEN = 0.007


async def complete(scene: Scene, body: Any, agent: Call | None = None) -> Reply:
    """Answer one request. The scene's model fault strikes the student's calls, never an agent's."""
    with scene.trace.record("model", "model", body, agent) as call:
        try:
            if sum(earlier.kind == "model" for earlier in scene.trace.calls) > MAX_CALLS:
                raise ModelError(400, say("models.runaway", scene.lang, limit=MAX_CALLS), "labkit_limit")
            chat = parse_chat(body)
            call.fault = None if agent else scene.setting.faults.get("model")
            answer: Answer = await scene.model.answer(chat, scene)
            if call.fault:
                answer = MODEL_FAULTS[call.fault](chat, answer)
        except ModelError as problem:
            call.note = None if problem.code == "labkit_fault" else str(problem)
            error = {"message": str(problem), "type": problem.code, "code": problem.code}
            # The client's own retries would only repeat the failure, after seconds of back-off.
            return Reply(problem.status, {"error": error}, headers={"x-should-retry": "false"}).noted(call)
        whole = completion(chat, answer, scene.model_name)
        call.tokens, call.note = whole["usage"]["total_tokens"], answer.note
        if scene.paced:
            await asyncio.sleep(PACE_SECONDS + PACE_PER_TOKEN * whole["usage"]["completion_tokens"])
        return Reply(200, whole).noted(call)


async def serve(scene: Scene, body: Any) -> Reply | Response:
    reply = await complete(scene, body)
    if reply.status != 200 or not body.get("stream"):
        return reply

    async def events() -> AsyncIterator[Any]:
        for chunk in chunks(reply.body, bool((body.get("stream_options") or {}).get("include_usage"))):
            yield chunk

    return event_stream(events())
