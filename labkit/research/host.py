"""Holds a student's graph and its checkpointer, in the student's process. Only this module needs LangGraph."""

import logging
import re
import sqlite3
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from types import FunctionType
from typing import Any

from langchain_core.messages import convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, Interrupt, StateSnapshot
from pydantic_core import to_jsonable_python

from labkit.base.errors import LabError
from labkit.world.replies import Refused
from labkit.worlds.research import i18n
from labkit.worlds.research.bodies import parsed
from labkit.worlds.research.commands import GraphCommand

MAX_STEPS = 50
_NO_SUCH_NODE = re.compile(r"Task (\S+) .* unknown channel branch:to:(.*), ignoring it")

Graph = CompiledStateGraph[Any, Any, Any, Any]
Build = Callable[[BaseCheckpointSaver[str]], Graph]


class Saver(SqliteSaver):
    """Serves async graphs too. A write to a local file is too short to be worth a thread."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self.get_tuple(config)

    async def alist(self, *args: Any, **options: Any) -> AsyncIterator[CheckpointTuple]:
        for found in list(self.list(*args, **options)):
            yield found

    async def aput(self, *args: Any, **options: Any) -> RunnableConfig:
        return self.put(*args, **options)

    async def aput_writes(self, *args: Any, **options: Any) -> None:
        self.put_writes(*args, **options)


class Store:
    """One world's checkpoint file, and the graph built on it."""

    def __init__(self, world: str, file: Path | None) -> None:
        self.world = world
        self.threads: set[str] = set()
        self._scratch = None if file else tempfile.TemporaryDirectory(prefix="labkit-graph-")
        self._file = Path(self._scratch.name, "checkpoints.sqlite") if self._scratch else Path(file or "")
        self._saver: Saver | None = None
        self._graph: Graph | None = None
        self._code: list[object] = []

    def graph(self, build: Build) -> Graph:
        # A graph keeps the nodes that it was built with, so running a node's cell again must rebuild it.
        names = dict(getattr(build, "__globals__", {}))
        code = [build, *(value for value in names.values() if type(value) is FunctionType)]
        if self._graph is None or code != self._code:
            self._saver = self._saver or self._connect()
            self._graph, self._code = _checked(build(self._saver)), code
        return self._graph

    def _connect(self) -> Saver:
        connection = sqlite3.connect(self._file, check_same_thread=False)
        if self._scratch:
            connection.execute("PRAGMA synchronous = OFF")
        return Saver(connection)

    def stop(self) -> None:
        """Lose what the end of the process would lose."""
        if self._graph and isinstance(self._graph.checkpointer, InMemorySaver):
            for thread_id in self.threads:
                self._graph.checkpointer.delete_thread(thread_id)
        if self._saver:
            self._saver.conn.close()
        self._saver = self._graph = None

    def close(self) -> None:
        self.stop()
        if self._scratch:
            self._scratch.cleanup()


class Host:
    def __init__(self, build: Build, notebook: Callable[[], Path | None]) -> None:
        """`notebook` gives None in a served notebook's process, which starts in its folder."""
        self.build = build
        self._notebook = notebook
        self._folder = Path.cwd()
        # The notebook's own world, and the case under way.
        self._stores: dict[bool, Store] = {}
        self._lock = threading.Lock()
        logging.getLogger("langgraph").addFilter(_in_plain_words)

    def __call__(self, body: Any) -> Any:
        try:
            command = parsed(GraphCommand, body)
            _check_messages(command.input or {})
        except Refused as refused:
            return refused.reply.body, refused.reply.status
        with self._lock:
            store = self._store(command)
            if command.op == "restart":
                store.stop()
            graph = store.graph(self.build)
        if command.op == "restart":
            return {"restarted": True}
        config: RunnableConfig = {
            "configurable": {"thread_id": command.thread_id},
            "recursion_limit": MAX_STEPS,
        }
        if command.op == "run":
            store.threads.add(command.thread_id)
            given: Any = command.input if command.resume is None else Command(resume=command.resume)
            if not _is_sync(graph):
                return _run_async(graph, given, config)
            # In this thread, so that the kit can stop a node that never ends and say where it was.
            graph.invoke(given, config, durability="sync")
        return _plain(graph.get_state(config))

    def _store(self, command: GraphCommand) -> Store:
        store = self._stores.get(command.is_case)
        if store is None or store.world != command.world:
            if store:
                store.close()
            folder = notebook.parent if (notebook := self._notebook()) else self._folder
            file = folder / command.file if command.file else None
            store = self._stores[command.is_case] = Store(command.world, file)
        return store

    def close(self) -> None:
        while self._stores:
            self._stores.popitem()[1].close()


def _check_messages(given: dict[str, Any]) -> None:
    """Before a run, because LangGraph saves an input before it reads it."""
    for index, message in enumerate(given.get("messages", [])):
        try:
            convert_to_messages([message])
        except (ValueError, KeyError, TypeError, AttributeError) as problem:
            cause = " ".join(f"{type(problem).__name__}: {problem}".split())[:300]
            raise Refused(422, i18n.text("research.bad_message", index=index, cause=cause)) from None


def _in_plain_words(record: logging.LogRecord) -> bool:
    """A wrong node name ends a run with only a warning about channels, which a student has never met."""
    if found := _NO_SUCH_NODE.match(record.getMessage()):
        record.msg, record.args = i18n.text("research.no_such_node", node=found[1], name=found[2]), None
    return True


def _checked(graph: object) -> Graph:
    if not isinstance(graph, CompiledStateGraph):
        raise LabError(i18n.text("research.not_compiled", found=type(graph).__name__))
    if not isinstance(graph.checkpointer, BaseCheckpointSaver):
        raise LabError(i18n.text("research.no_checkpointer"))
    return graph


def _is_sync(graph: Graph) -> bool:
    builder = graph.builder
    steps = [
        *(node.runnable for node in builder.nodes.values()),
        *(branch.path for branches in builder.branches.values() for branch in branches.values()),
    ]
    return all(getattr(step, "func", None) for step in steps)


async def _run_async(graph: Graph, given: Any, config: RunnableConfig) -> Any:
    await graph.ainvoke(given, config, durability="sync")
    return _plain(await graph.aget_state(config))


def _plain(state: StateSnapshot) -> Any:
    """A snapshot as LangGraph's server gives it."""

    def interrupts(found: tuple[Interrupt, ...]) -> list[dict[str, Any]]:
        return [{"id": one.id, "value": one.value} for one in found]

    def checkpoint(config: RunnableConfig | None) -> dict[str, Any] | None:
        keys = ("thread_id", "checkpoint_ns", "checkpoint_id")
        return {key: config["configurable"].get(key) for key in keys} if config else None

    tasks = [
        {"id": task.id, "name": task.name, "error": task.error, "interrupts": interrupts(task.interrupts)}
        for task in state.tasks
    ]
    snapshot = {
        "values": state.values,
        "next": state.next,
        "interrupts": interrupts(state.interrupts),
        "tasks": tasks,
        "metadata": state.metadata or {},
        "created_at": state.created_at,
        "checkpoint": checkpoint(state.config),
        "parent_checkpoint": checkpoint(state.parent_config),
    }
    return to_jsonable_python(snapshot, fallback=repr)
