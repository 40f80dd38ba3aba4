"""The part of LangGraph's server API that the course uses."""

import sqlite3
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from pydantic import BaseModel

from labkit.world import Context, Refused, Reply, route
from labkit.worlds.research.bodies import NewRun, NewThread, Page, ThreadSearch, ThreadUpdate, parsed
from labkit.worlds.research.openapi import describe
from labkit.worlds.research.runs import Runner, file_of
from labkit.worlds.research.state import Research
from labkit.worlds.research.threads import ASSISTANT_ID, GRAPH_ID, Run, Thread, new_id, now

Serve = Callable[..., Awaitable[Any]]
_STARTED = now()


def _thread(ctx: Context[Research], thread_id: str) -> Thread:
    if thread := Runner(ctx).threads.thread(thread_id):
        return thread
    raise Refused(404, ctx.text("research.no_thread", id=thread_id[:80]))


def _check_assistant(ctx: Context[Research], name: str) -> None:
    if name not in (GRAPH_ID, ASSISTANT_ID):
        raise Refused(404, ctx.text("research.no_assistant", id=name[:80]))


async def _start(ctx: Context[Research], thread_id: str, body: Any) -> Run:
    thread, asked = _thread(ctx, thread_id), parsed(NewRun, body)
    _check_assistant(ctx, asked.assistant_id)
    return await Runner(ctx).start(thread, asked)


def _about(run: Run, body: Any) -> Reply:
    """The SDK's `on_run_created` reads the new run's id from this header."""
    return Reply(200, body, headers={"content-location": f"/threads/{run.thread_id}/runs/{run.run_id}"})


async def create_thread(ctx: Context[Research], body: Any) -> Any:
    """Create a thread."""
    new = parsed(NewThread, {} if body is None else body)
    thread_id = str(new.thread_id or new_id())
    thread = Runner(ctx).threads.thread(thread_id)
    if thread and new.if_exists == "raise":
        raise Refused(409, ctx.text("research.thread_exists", id=thread_id))
    if thread is None:
        thread = Thread(thread_id=thread_id, metadata=new.metadata or {})
        Runner(ctx).threads.save(thread)
    return thread.model_dump() | {"values": None, "interrupts": {}}


async def get_thread(ctx: Context[Research], thread_id: str) -> Any:
    """A thread's status and values."""
    contents = await _contents(ctx, _thread(ctx, thread_id))
    return _record(ctx, _thread(ctx, thread_id)) | contents


async def update_thread(ctx: Context[Research], thread_id: str, body: Any) -> Any:
    """Merge keys into a thread's metadata."""
    update = parsed(ThreadUpdate, body)
    with Runner(ctx).threads.changing(_thread(ctx, thread_id)) as thread:
        thread.metadata |= update.metadata
    return _record(ctx, thread)


async def search_threads(ctx: Context[Research], body: Any) -> Any:
    """Threads by id, status and metadata. The one that changed last comes first."""
    search = parsed(ThreadSearch, {} if body is None else body)
    matches = [
        (thread, record)
        for thread in Runner(ctx).threads.threads()
        if (search.ids is None or thread.thread_id in search.ids)
        and search.status in (None, (record := _record(ctx, thread))["status"])
        and search.metadata.items() <= thread.metadata.items()
    ]
    found = []
    for thread, record in matches[search.offset : search.offset + search.limit]:
        if not search.select or {"values", "interrupts"} & set(search.select):
            record |= await _contents(ctx, thread)
        found.append({key: record.get(key) for key in search.select or record})
    return found


def _record(ctx: Context[Research], thread: Thread) -> dict[str, Any]:
    return thread.model_dump() | {"status": "busy" if Runner(ctx).is_busy(thread) else thread.status}


async def _contents(ctx: Context[Research], thread: Thread) -> dict[str, Any]:
    state = (await Runner(ctx).state(thread)).model_dump()
    return {
        "values": state["values"] or None,
        "interrupts": {task["id"]: task["interrupts"] for task in state["tasks"] if task["interrupts"]},
    }


async def get_state(ctx: Context[Research], thread_id: str) -> Any:
    """The latest checkpoint: values, next and interrupts."""
    return (await Runner(ctx).state(_thread(ctx, thread_id))).model_dump()


async def create_run(ctx: Context[Research], thread_id: str, body: Any) -> Any:
    """Start a run in the background."""
    run = await _start(ctx, thread_id, body)
    return _about(run, run.model_dump(mode="json"))


async def wait_for_run(ctx: Context[Research], thread_id: str, body: Any) -> Any:
    """Start a run, and give the thread's values when it ends."""
    run = await _start(ctx, thread_id, body)
    return _about(run, await Runner(ctx).join(_thread(ctx, thread_id), run.run_id))


async def list_runs(
    ctx: Context[Research], thread_id: str, limit: str = "10", offset: str = "0", status: str | None = None
) -> Any:
    """A thread's runs, the newest first. Takes limit, offset and status."""
    runs = Runner(ctx).threads.runs(_thread(ctx, thread_id).thread_id)
    page = parsed(Page, {"limit": limit, "offset": offset, "status": status}, "query")
    wanted = [run for run in runs if page.status in (None, run.status)]
    return [run.model_dump() for run in wanted[page.offset : page.offset + page.limit]]


async def get_run(ctx: Context[Research], thread_id: str, run_id: str) -> Any:
    """One run."""
    return Runner(ctx).run(_thread(ctx, thread_id), run_id).model_dump()


async def join_run(ctx: Context[Research], thread_id: str, run_id: str) -> Any:
    """Wait for a run to end, and give the thread's values."""
    return await Runner(ctx).join(_thread(ctx, thread_id), run_id)


async def get_assistant(ctx: Context[Research], assistant_id: str) -> Any:
    """The one assistant."""
    _check_assistant(ctx, assistant_id)
    names = {"assistant_id": ASSISTANT_ID, "graph_id": GRAPH_ID, "name": GRAPH_ID, "description": None}
    dates = {"created_at": _STARTED, "updated_at": _STARTED, "version": 1}
    return names | dates | {"config": {}, "context": {}, "metadata": {"created_by": "system"}}


async def restart(ctx: Context[Research], assistant_id: str) -> Any:
    """The kit's own addition: drop the graph and build it again on the same checkpoint file."""
    _check_assistant(ctx, assistant_id)
    await Runner(ctx).restart()
    return {"restarted": True}


async def openapi(ctx: Context[Research]) -> Any:
    """This document."""
    return describe(API)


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


def _with_file_errors(serve: Serve) -> Serve:
    @wraps(serve)
    async def served(ctx: Context[Research], **arguments: Any) -> Any:
        try:
            return await serve(ctx, **arguments)
        except sqlite3.Error as problem:
            raise Refused(500, ctx.text("research.bad_file", path=file_of(ctx), cause=problem)) from None

    return served


# Detached: a caller that hangs up stops nothing, and one that polls never joins a run's request.
ROUTES = [
    route(f"{method} {path}", _with_file_errors(serve), kind="detached") for method, path, serve, _ in API
]
