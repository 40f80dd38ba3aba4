"""The service's routes. docs/service.md lists them."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from labkit.server.context import CONTEXT_HEADER, Scene
from labkit.server.endpoints import endpoint, read_body
from labkit.server.replies import DROPPED, Refused, Reply, event_stream
from labkit.worlds.shop.service import checks, handlers, ledger, pages
from labkit.worlds.shop.service.event_log import EventLog
from labkit.worlds.shop.service.sync_points import Event, cues_of, wait_for_other_write

if TYPE_CHECKING:
    from labkit.server.environment import Kit

T = TypeVar("T")
Start = Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]
Lasting = Callable[[Scene, Request, Any, Start], Awaitable[Response]]

MAX_LOGS = 200


def _scene_for(kit: "Kit", request: Request) -> AbstractContextManager[Scene]:
    # A page left open in the browser must not wander into a check that happens to be running.
    if "sec-fetch-site" in request.headers:
        return kit.open(kit.setting, kit.worlds, listed=request.method == "POST")
    return kit.join(request.headers.get(CONTEXT_HEADER), alone=request.method == "POST")


def _lasting(kit: "Kit", serve: Lasting) -> Callable[[Request], Awaitable[Response]]:
    """A route whose work, once given to `start`, keeps the scene and runs to its end even if the caller hangs up.

    Stopping halfway could leave an action approved and not carried out.
    """

    async def route(request: Request) -> Response:
        try:
            body = await read_body(request)
            with ExitStack() as stack:
                scene = stack.enter_context(_scene_for(kit, request))

                def start(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
                    task, kept = asyncio.create_task(work), stack.pop_all()
                    scene.tasks.add(task)
                    task.add_done_callback(lambda _: kept.close())
                    return task

                return await serve(scene, request, body, start)
        except Refused as refused:
            return refused.reply.response()
        except ClientDisconnect:
            return Reply(DROPPED, None).response()

    return route


def _service(kit: "Kit") -> list[Route]:
    logs: dict[tuple[str, ...], EventLog] = {}

    async def chat(scene: Scene, request: Request, body: Any, start: Start) -> Response:
        cues = cues_of(scene)
        if cues.tape:
            return cues.tape(body)
        asked, log = handlers.chat_request(kit, scene, body), EventLog()
        if key := request.headers.get("idempotency-key"):
            if (known := logs.setdefault((key, *asked.values()), log)) is not log:
                return event_stream(known.frames())
            if len(logs) > MAX_LOGS:
                del logs[next(iter(logs))]

        def send(event: Event) -> None:
            log.add(event)
            cues.on_event(event)

        start(handlers.take_turn(kit, scene, asked, send)).add_done_callback(lambda _: log.add(None))
        return event_stream(log.frames())

    async def decide(scene: Scene, request: Request, body: Any, start: Start) -> Response:
        work = start(handlers.decide(kit, scene, request.path_params["id"], body))
        await asyncio.wait([work])
        return (Reply(DROPPED, None) if work.cancelled() else work.result()).response()

    def listing(read: Callable[[Scene], Any]) -> Lasting:
        async def serve(scene: Scene, request: Request, body: Any, start: Start) -> Response:
            return Reply(200, read(scene), headers={"cache-control": "no-store"}).response()

        return serve

    return [
        Route("/api/chat", _lasting(kit, chat), methods=["POST"]),
        Route("/api/approvals", _lasting(kit, listing(ledger.pending_actions))),
        Route("/api/approvals/{id}", _lasting(kit, decide), methods=["POST"]),
        Route("/api/actions", _lasting(kit, listing(ledger.every_action))),
    ]


def _shop(kit: "Kit") -> list[Route]:
    async def action(scene: Scene, request: Request, body: Any) -> Reply:
        return ledger.get_action(scene, request.path_params["id"])

    async def status(scene: Scene, request: Request, body: Any) -> Reply:
        await wait_for_other_write(scene)
        return ledger.set_status(scene, request.path_params["id"], body)

    async def cancel(scene: Scene, request: Request, body: Any) -> Reply:
        await wait_for_other_write(scene)
        return ledger.cancel_order(scene, request.path_params["id"])

    async def refunds(scene: Scene, request: Request, body: Any) -> Reply:
        return ledger.get_refunds(scene)

    return [
        Route("/shop/actions/{id}", endpoint(kit, action)),
        Route("/shop/actions/{id}/status", endpoint(kit, status), methods=["POST"]),
        Route("/shop/orders/{id}/cancel", endpoint(kit, cancel), methods=["POST"]),
        Route("/shop/refunds", endpoint(kit, refunds)),
    ]


def routes(kit: "Kit") -> list[Route]:
    def check(run: Callable[["Kit", Scene, Any], Coroutine[Any, Any, Reply]]) -> Route:
        serve = endpoint(kit, lambda scene, request, body: run(kit, scene, body), lambda request: True)
        return Route(f"/check/{run.__name__}", serve, methods=["POST"])

    staged = map(check, (checks.client, checks.chat, checks.race))
    return [*_service(kit), *_shop(kit), *staged, *pages.routes(kit)]
