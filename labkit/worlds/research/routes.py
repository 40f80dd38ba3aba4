"""The part of LangGraph's server API that the course uses."""

import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from labkit.server.context import CONTEXT_HEADER, Scene
from labkit.server.endpoints import read_body
from labkit.server.replies import DROPPED, Refused, Reply, refusal
from labkit.worlds.research import i18n
from labkit.worlds.research.bodies import NewRun, NewThread, Page, ThreadSearch, ThreadUpdate, parsed
from labkit.worlds.research.openapi import describe
from labkit.worlds.research.runs import Runner, file_of
from labkit.worlds.research.threads import ASSISTANT_ID, GRAPH_ID, Run, Thread, new_id, now

if TYPE_CHECKING:
    from labkit.server.environment import Kit

_STARTED = now()


@dataclass
class Asked:
    scene: Scene
    request: Request
    body: Any
    runner: Runner

    def thread(self) -> Thread:
        thread_id = self.request.path_params["thread_id"]
        if thread := self.runner.threads.thread(thread_id):
            return thread
        raise Refused(404, i18n.text("research.no_thread", self.scene.lang, id=thread_id[:80]))

    def check_assistant(self, name: str) -> None:
        if name not in (GRAPH_ID, ASSISTANT_ID):
            raise Refused(404, i18n.text("research.no_assistant", self.scene.lang, id=name[:80]))

    async def start(self) -> Run:
        thread, asked = self.thread(), parsed(NewRun, self.body)
        self.check_assistant(asked.assistant_id)
        return await self.runner.start(thread, asked)


async def create_thread(asked: Asked) -> Any:
    """Create a thread."""
    new = parsed(NewThread, {} if asked.body is None else asked.body)
    thread_id = str(new.thread_id or new_id())
    thread = asked.runner.threads.thread(thread_id)
    if thread and new.if_exists == "raise":
        raise Refused(409, i18n.text("research.thread_exists", asked.scene.lang, id=thread_id))
    if thread is None:
        thread = Thread(thread_id=thread_id, metadata=new.metadata or {})
        asked.runner.threads.save(thread)
    return thread.model_dump() | {"values": None, "interrupts": {}}


async def get_thread(asked: Asked) -> Any:
    """A thread's status and values."""
    contents = await _contents(asked, asked.thread())
    return _record(asked, asked.thread()) | contents


async def update_thread(asked: Asked) -> Any:
    """Merge keys into a thread's metadata."""
    update = parsed(ThreadUpdate, asked.body)
    with asked.runner.threads.changing(asked.thread()) as thread:
        thread.metadata |= update.metadata
    return _record(asked, thread)


async def search_threads(asked: Asked) -> Any:
    """Threads by id, status and metadata. The one that changed last comes first."""
    search = parsed(ThreadSearch, {} if asked.body is None else asked.body)
    matches = [
        (thread, record)
        for thread in asked.runner.threads.threads()
        if (search.ids is None or thread.thread_id in search.ids)
        and search.status in (None, (record := _record(asked, thread))["status"])
        and search.metadata.items() <= thread.metadata.items()
    ]
    found = []
    for thread, record in matches[search.offset : search.offset + search.limit]:
        if not search.select or {"values", "interrupts"} & set(search.select):
            record |= await _contents(asked, thread)
        found.append({key: record.get(key) for key in search.select or record})
    return found


def _record(asked: Asked, thread: Thread) -> dict[str, Any]:
    return thread.model_dump() | {"status": "busy" if asked.runner.is_busy(thread) else thread.status}


async def _contents(asked: Asked, thread: Thread) -> dict[str, Any]:
    state = (await asked.runner.state(thread)).model_dump()
    return {
        "values": state["values"] or None,
        "interrupts": {task["id"]: task["interrupts"] for task in state["tasks"] if task["interrupts"]},
    }


async def get_state(asked: Asked) -> Any:
    """The latest checkpoint: values, next and interrupts."""
    return (await asked.runner.state(asked.thread())).model_dump()


async def create_run(asked: Asked) -> Any:
    """Start a run in the background."""
    return (await asked.start()).model_dump()


async def wait_for_run(asked: Asked) -> Any:
    """Start a run, and give the thread's values when it ends."""
    run = await asked.start()
    return await asked.runner.join(asked.thread(), run.run_id)


async def list_runs(asked: Asked) -> Any:
    """A thread's runs, the newest first. Takes limit, offset and status."""
    runs = asked.runner.threads.runs(asked.thread().thread_id)
    page = parsed(Page, dict(asked.request.query_params), "query")
    wanted = [run for run in runs if page.status in (None, run.status)]
    return [run.model_dump() for run in wanted[page.offset : page.offset + page.limit]]


async def get_run(asked: Asked) -> Any:
    """One run."""
    return asked.runner.run(asked.thread(), asked.request.path_params["run_id"]).model_dump()


async def join_run(asked: Asked) -> Any:
    """Wait for a run to end, and give the thread's values."""
    return await asked.runner.join(asked.thread(), asked.request.path_params["run_id"])


async def get_assistant(asked: Asked) -> Any:
    """The one assistant."""
    asked.check_assistant(asked.request.path_params["assistant_id"])
    names = {"assistant_id": ASSISTANT_ID, "graph_id": GRAPH_ID, "name": GRAPH_ID, "description": None}
    dates = {"created_at": _STARTED, "updated_at": _STARTED, "version": 1}
    return names | dates | {"config": {}, "context": {}, "metadata": {"created_by": "system"}}


async def restart(asked: Asked) -> Any:
    """The kit's own addition: drop the graph and build it again on the same checkpoint file."""
    asked.check_assistant(asked.request.path_params["assistant_id"])
    await asked.runner.restart()
    return {"restarted": True}


async def openapi(asked: Asked) -> Any:
    """This document."""
    return describe(API)


Serve = Callable[[Asked], Awaitable[Any]]

API: list[tuple[str, str, Serve, type[BaseModel] | None]] = [
    ("POST", "/threads", create_thread, NewThread),
    ("POST", "/threads/search", search_threads, ThreadSearch),
    ("GET", "/threads/{thread_id}", get_thread, None),
    ("PATCH", "/threads/{thread_id}", update_thread, ThreadUpdate),
    ("GET", "/threads/{thread_id}/state", get_state, None),
    ("POST", "/threads/{thread_id}/runs", create_run, NewRun),
    ("GET", "/threads/{thread_id}/runs", list_runs, None),
    ("POST", "/threads/{thread_id}/runs/wait", wait_for_run, NewRun),
    ("GET", "/threads/{thread_id}/runs/{run_id}", get_run, None),
    ("GET", "/threads/{thread_id}/runs/{run_id}/join", join_run, None),
    ("GET", "/assistants/{assistant_id}", get_assistant, None),
    ("POST", "/assistants/{assistant_id}/restart", restart, None),
    ("GET", "/openapi.json", openapi, None),
]


def routes(kit: "Kit") -> list[Route]:
    return [Route(path, _endpoint(kit, serve), methods=[method]) for method, path, serve, _ in API]


def _endpoint(kit: "Kit", serve: Serve) -> Callable[[Request], Awaitable[Response]]:
    """Unlike a webhook's: a caller that hangs up stops nothing, and one that polls never joins a run's scene."""

    async def route(request: Request) -> Response:
        tag = request.headers.get(CONTEXT_HEADER)
        try:
            body = await read_body(request)
            with kit.join(tag) if tag else kit.open(kit.setting, kit.worlds, listed=False) as scene:
                reply = Reply(200, await serve(Asked(scene, request, body, Runner(kit, scene))))
        except ClientDisconnect:
            reply = Reply(DROPPED, None)
        except Refused as refused:
            reply = refused.reply
        except sqlite3.Error as problem:
            reply = refusal(500, i18n.text("research.bad_file", kit.lang, path=file_of(scene), cause=problem))
        return reply.response()

    return route
