"""The suppliers' A2A agents, on the official SDK."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Any

from a2a import types
from a2a.helpers import get_message_text, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.context import ServerCallContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import DefaultServerCallContextBuilder, create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from starlette.applications import Starlette
from starlette.requests import Request

from labkit.world import Context, Refused
from labkit.worlds.office.state import Office, Partner

IDLE_SECONDS = 1.0  # after which a task that waits for input lives on in the store alone
PATIENCE_SECONDS = 2.0  # for a caller who never polls


def app(ctx: Context[Office], address: str) -> Starlette:
    partner = ctx.state.partners[address]
    card = _card(partner, f"{ctx.url}/a2a/{address}/")
    if address not in ctx.state.desks:
        ctx.state.desks[address] = _Desk(partner, card)
    rpc = create_jsonrpc_routes(ctx.state.desks[address], "/", _WithContext(ctx))
    return Starlette(routes=[*create_agent_card_routes(card), *rpc])


def _card(partner: Partner, url: str) -> types.AgentCard:
    bearer = types.SecurityScheme(http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="Bearer"))
    return types.AgentCard(
        name=partner.name,
        description=partner.description,
        version="1.0",
        supported_interfaces=[
            types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=types.AgentCapabilities(streaming=True),
        security_schemes={"bearer": bearer},
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[types.AgentSkill(id="order", name="order", description=partner.skill, tags=["order"])],
    )


class _WithContext(DefaultServerCallContextBuilder):
    """A task outlives the call that began it, so each call brings its own `ctx`."""

    def __init__(self, ctx: Context[Office]) -> None:
        self._ctx = ctx

    def build(self, request: Request) -> ServerCallContext:
        built = super().build(request)
        built.state["ctx"] = self._ctx
        return built


class _Worker(AgentExecutor):
    def __init__(self, partner: Partner) -> None:
        self.polls: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(0))
        self._partner = partner
        self._said: dict[str, list[str]] = {}  # by task, in the order in which they began

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message
        partner, ctx = self._partner, context.call_context.state["ctx"]
        if not (task := context.current_task):
            await event_queue.enqueue_event(task := new_task_from_user_message(context.message))
        update = TaskUpdater(event_queue, task.id, task.context_id)
        said = self._said.setdefault(task.id, [])
        said.append(get_message_text(context.message))

        def saying(text: str) -> types.Message:
            return update.new_agent_message([new_text_part(text)])

        await update.start_work()
        if context.configuration and context.configuration.return_immediately:
            await self._polled(task.id)
        outcome = partner.outcomes[min(list(self._said).index(task.id), len(partner.outcomes) - 1)]
        if outcome == "rejected":
            return await update.reject(saying(partner.reason))
        if len(said) <= len(partner.questions):
            return await update.requires_input(saying(partner.questions[len(said) - 1]))
        for text in [*partner.artifacts, *(ctx.text("office.noted", answer=answer) for answer in said[1:])]:
            await update.add_artifact([new_text_part(text)])
        if outcome == "failed":
            return await update.failed(saying(partner.reason))
        try:
            note = await ctx.ask(ctx.text("office.note_prompt"), "\n".join(said))
        except Refused as refused:
            return await update.failed(saying(str(refused)))
        await update.add_artifact([new_text_part(note.text)])
        await update.complete()

    async def _polled(self, task: str) -> None:
        """Counting polls, not seconds, makes a slow task slow on any machine."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                for _ in range(self._partner.polls):
                    await self.polls[task].acquire()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id or "", context.context_id or "").cancel()


class _Desk(DefaultRequestHandler):
    def __init__(self, partner: Partner, card: types.AgentCard) -> None:
        self._worker = _Worker(partner)
        super().__init__(self._worker, InMemoryTaskStore(), card, interrupted_task_timeout=IDLE_SECONDS)

    async def on_get_task(self, params: types.GetTaskRequest, context: ServerCallContext) -> Any:
        task = await super().on_get_task(params, context)
        self._worker.polls[params.id].release()
        return task
