"""The routes that every lab shares. Each world adds its own."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from labkit import worlds
from labkit.base import i18n
from labkit.server import gateway
from labkit.server.agents import call_agent
from labkit.server.context import CONTEXT_HEADER, Scene
from labkit.server.endpoints import endpoint, invoke
from labkit.server.replies import Refused, Reply, refusal

if TYPE_CHECKING:
    from labkit.server.environment import Kit


def build_app(kit: "Kit") -> Starlette:
    def is_students(request: Request) -> bool:
        return request.path_params["name"] not in worlds.agents()

    async def webhook(scene: Scene, request: Request, body: Any) -> Reply:
        name = request.path_params["name"]
        if not is_students(request):
            return await call_agent(scene, name, body)
        if not isinstance(body, dict):
            return refusal(400, "the body must be a JSON object")
        if scene.request is not None:
            with scene.trace.record("webhook", name, body) as call:
                try:
                    outcome = await invoke(kit, scene, name, body)
                except Refused as refused:
                    # The caller's own error is a KeyError or a bare 404, which hides the misspelt name.
                    call.note = str(refused)
                    return refused.reply.noted(call)
                return Reply(outcome.status, outcome.body).noted(call)
        scene.request = body
        outcome = await invoke(kit, scene, name, body)
        kit.on_served(name, scene)
        return Reply(outcome.status, outcome.body)

    async def chat(scene: Scene, request: Request, body: Any) -> Reply | Response:
        return await gateway.serve(scene, body)

    async def health(request: Request) -> Response:
        state = {
            "status": "ok" if kit.ready else "starting",
            "model": kit.model.name,
            "stand_in": kit.model.stand_in,
            "lang": kit.lang,
            "agents": list(worlds.agents()),
            "webhooks": list(kit.handlers.names()),
        }
        return Reply(200 if kit.ready else 503, state).response()

    async def models(request: Request) -> Response:
        listed = {"id": kit.model.name, "object": "model", "created": 0, "owned_by": "labkit"}
        return Reply(200, {"object": "list", "data": [listed]}).response()

    async def no_route(request: Request, problem: Exception) -> Response:
        assert isinstance(problem, HTTPException)
        key = "server.only_chat" if request.url.path.startswith("/v1/") else "server.no_route"
        text = i18n.text(key, kit.lang, method=request.method, path=request.url.path)
        reply = refusal(problem.status_code, text)
        # The caller sees only a bare 404, so the trace says what was wrong with the address.
        with suppress(Refused), kit.join(request.headers.get(CONTEXT_HEADER)) as scene:
            if scene.request is not None:
                with scene.trace.record("data", f"{request.method} {request.url.path[:80]}", None) as call:
                    call.note = text
                    reply.noted(call)
        return reply.response()

    routes = [
        Route("/webhook/{name}", endpoint(kit, webhook, is_students), methods=["POST"]),
        Route("/v1/chat/completions", endpoint(kit, chat), methods=["POST"]),
        Route("/v1/models", models),
        Route("/health", health),
        *(route for world in worlds.every().values() for route in world.routes(kit)),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: no_route})
