"""The routes that every lab shares. Any other address is looked for among the worlds' routes."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from labkit.base import i18n
from labkit.base.errors import suggest
from labkit.schema.outcomes import Outcome
from labkit.server import apps, gateway, mounts, world_routes
from labkit.server.adapters import Adapter
from labkit.server.adapters.chat_completions import CHAT_COMPLETIONS
from labkit.server.agents import call_agent
from labkit.server.endpoints import context_for, joined, own_url, read_body, while_wanted
from labkit.server.environment import Environment
from labkit.world import Context
from labkit.world.mistakes import WorldError
from labkit.world.replies import DROPPED, Refused, Reply, refusal
from labkit.world.request import APPS, RequestContext


async def respond(environment: Environment, request: Request) -> Reply | Response:
    with i18n.language(environment.lang):
        try:
            reply = await _dispatch(environment, request)
        except Refused as refused:
            reply = refused.reply
        except WorldError as mistake:
            reply = refusal(500, str(mistake))
        except ClientDisconnect:
            reply = Reply(DROPPED, None)
    return reply


async def _dispatch(environment: Environment, request: Request) -> Reply | Response:
    path = request.scope["path"].rstrip("/") or "/"
    method = "GET" if request.method == "HEAD" else request.method
    key = "/webhook/{name}" if path.rpartition("/")[0] == "/webhook" else path
    if serve := ROUTES.get((method, key)):
        return await serve(environment, request)
    if path.startswith(APPS):
        return await apps.serve(environment, request)
    is_known = any(key == known for _, known in ROUTES)
    context = joined(environment, request)
    for world in () if is_known else (context.states if context else environment.states).served():
        for mount in world.definition.mounts:
            if f"{path}/".startswith(f"{mount.path}/"):
                return await mounts.serve(environment, request, world, mount)
        for route in world.definition.routes:
            if (found := route.pattern.fullmatch(path)) and route.method == method:
                return await world_routes.serve(environment, request, world, route, found.groupdict())
            is_known |= bool(found)
    key = "server.no_api" if path.startswith("/v1/") else "server.no_route"
    reply = refusal(405 if is_known else 404, i18n.text(key, method=request.method, path=path))
    # The caller sees only a bare 404, so the trace says what was wrong with the address.
    if context and context.input is not None:
        with context.trace.record("data", f"{request.method} {path[:80]}", None) as call:
            call.note = reply.noted(call).body["error"]
    return reply


async def _webhook(environment: Environment, request: Request) -> Reply | Response:
    name, body = request.scope["path"].rstrip("/").rpartition("/")[2], await read_body(request)
    context = joined(environment, request)
    states = context.states if context else environment.states
    # A webhook of the student's hides no agent of the lab's own world, and loads no other world.
    is_own = name in environment.webhooks() and name not in states.main.definition.agents_by_name
    home = None if is_own else states.home_of(name)
    with context_for(environment, request, is_new=home is None) as context:
        if home:
            work = call_agent(context, home, name, body, own_url(request))
        else:
            work = _students(environment, context, name, body)
        return await while_wanted(environment, context, request, work)


async def _invoke(environment: Environment, context: RequestContext, name: str, body: Any) -> Outcome:
    # Another program meant one of the agents. Sent back to it, its call could go round for ever.
    if environment.remote and name not in environment.webhooks():
        fix = suggest(name, context.states.agents())
        raise Refused(404, i18n.text("remote.no_agent", name=name[:80], fix=fix).strip())
    return await environment.invoke(context, name, body)


async def _students(environment: Environment, context: RequestContext, name: str, body: Any) -> Reply:
    if not isinstance(body, dict):
        return refusal(400, "the body must be a JSON object")
    if context.input is None:
        context.input = body
        outcome = await _invoke(environment, context, name, body)
        environment.on_served(name, context)
        return Reply(outcome.status, outcome.body)
    with context.trace.record("webhook", name, body) as call:
        try:
            outcome = await _invoke(environment, context, name, body)
        except Refused as refused:
            # The caller's own error is a KeyError or a bare 404, which hides the misspelt name.
            call.note = str(refused)
            return refused.reply.noted(call)
        return Reply(outcome.status, outcome.body).noted(call)


async def _model_call(environment: Environment, request: Request, adapter: Adapter) -> Reply | Response:
    body = await read_body(request)
    with context_for(environment, request) as context:
        work = gateway.serve(environment.model, Context(context, context.states.main), adapter, body)
        return await while_wanted(environment, context, request, work)


async def _models(environment: Environment, request: Request) -> Reply:
    listed = {"id": environment.model.name, "object": "model", "created": 0, "owned_by": "labkit"}
    return Reply(200, {"object": "list", "data": [listed]})


async def _health(environment: Environment, request: Request) -> Reply:
    is_ready = environment.is_ready()
    state = {
        "status": "ok" if is_ready else "starting",
        "model": environment.model.name,
        "stand_in": environment.model.stand_in,
        "lang": environment.lang,
        "agents": environment.states.agents(),
        "webhooks": list(environment.webhooks()),
    }
    return Reply(200 if is_ready else 503, state)


ROUTES: dict[tuple[str, str], Callable[[Environment, Request], Awaitable[Reply | Response]]] = {
    ("POST", "/webhook/{name}"): _webhook,
    ("POST", "/v1/chat/completions"): lambda environment, request: _model_call(
        environment, request, CHAT_COMPLETIONS
    ),
    ("POST", "/v1/responses"): lambda environment, request: _model_call(
        environment, request, environment.responses
    ),
    ("GET", "/v1/models"): _models,
    ("GET", "/health"): _health,
}
