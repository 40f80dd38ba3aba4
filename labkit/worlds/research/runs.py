"""Start a run on a thread, and see it through whether or not its caller waits."""

import asyncio
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from labkit.schema.outcomes import Outcome
from labkit.standin.declining import refusals
from labkit.world import Context
from labkit.world.replies import Refused
from labkit.worlds.research.bodies import NewRun, Review, parsed
from labkit.worlds.research.commands import FILE_SUFFIX, HOST, GraphCommand
from labkit.worlds.research.run_state import run_state_of
from labkit.worlds.research.state import Research
from labkit.worlds.research.threads import GRAPH_ID, Run, Thread, Threads

MAX_REQUEST = 200  # characters, in a list of threads
POLL_SECONDS = 0.1


class Interrupt(BaseModel):
    id: str
    value: Any


class Snapshot(BaseModel):
    model_config = ConfigDict(extra="allow")
    values: dict[str, Any]
    next: list[str]
    interrupts: list[Interrupt]


def file_of(ctx: Context[Research]) -> Path | None:
    notebook = ctx.notebook
    return notebook.with_name(notebook.stem + FILE_SUFFIX) if notebook else None


class Runner:
    """The threads and the graph of one request's world."""

    def __init__(self, ctx: Context[Research]) -> None:
        self._ctx = ctx
        self._research = ctx.state

    @property
    def threads(self) -> Threads:
        return self._research.threads(file_of(self._ctx))

    def is_busy(self, thread: Thread) -> bool:
        return self.threads.under_way(thread.thread_id) is not None

    async def _command(self, ctx: Context[Research], **details: Any) -> Outcome:
        if not ctx.is_ready:
            raise Refused(503, ctx.text("research.starting"))
        if not ctx.has_webhook(HOST):
            raise Refused(404, ctx.text("research.no_graph"))
        file = file_of(ctx)
        command = GraphCommand(
            world=self._research.id, is_case=ctx.in_case, file=file.name if file else None, **details
        )
        outcome = await ctx.invoke(HOST, command.model_dump())
        if outcome.status == 404:  # from another program: only the kit can host a graph
            raise Refused(404, ctx.text("research.not_hosted"))
        return outcome

    async def state(self, thread: Thread, input: dict[str, Any] | None = None) -> Snapshot:
        """Also refuses an `input` whose messages LangChain cannot read."""
        outcome = await self._command(self._ctx, op="state", thread_id=thread.thread_id, input=input)
        if snapshot := _snapshot(outcome):
            return snapshot
        if outcome.status == 422:
            raise Refused(422, outcome.body["error"])
        raise self._broken(outcome)

    async def restart(self) -> None:
        if self._research.busy:
            raise Refused(409, self._ctx.text("research.busy"))
        outcome = await self._command(self._ctx, op="restart")
        if outcome.status != 200:
            raise self._broken(outcome)

    def _broken(self, outcome: Outcome) -> Refused:
        return Refused(500, self._ctx.text("research.not_built", cause=_cause(outcome)))

    async def start(self, thread: Thread, asked: NewRun) -> Run:
        run = Run(thread_id=thread.thread_id, metadata=asked.metadata or {})
        # Locked before the first await, so that of two racing resumes only one gets in.
        if not self.threads.lock(run):
            raise Refused(409, self._ctx.text("research.busy"))
        self._research.busy.add(thread.thread_id)
        try:
            before = await self.state(thread, asked.graph_input())
            review = self._admit(asked, before)
            self.threads.save(run)
        except BaseException:
            self._release(run)
            raise
        request = run_state_of(before.values, asked.input, review).model_dump()
        work = self._see_through(thread, run.model_copy(), asked, request)
        self._research.running[run.run_id] = asyncio.create_task(work)
        return run

    def _release(self, run: Run) -> None:
        self._research.busy.discard(run.thread_id)
        self.threads.unlock(run)

    def _admit(self, asked: NewRun, before: Snapshot) -> Review | None:
        """Refuse what would leave the thread stuck: LangGraph saves a resume value before any node reads it."""
        if asked.command is None:
            if asked.input is None and not before.next:
                raise Refused(422, self._ctx.text("research.input_or_resume"))
            return None
        if not before.interrupts:
            raise Refused(409, self._ctx.text("research.not_waiting"))
        interrupt, answer = before.interrupts[0], asked.command.resume
        if not (isinstance(interrupt.value, dict) and {"sections", "approved"} <= interrupt.value.keys()):
            return None
        by_id = isinstance(answer, dict) and answer.keys() == {interrupt.id}
        return parsed(Review, answer[interrupt.id] if by_id else answer, "command.resume")

    async def _see_through(self, thread: Thread, run: Run, asked: NewRun, request: dict[str, Any]) -> None:
        try:
            with self._ctx.fork() as ctx, ctx.serving(GRAPH_ID, request):
                run.status = "running"
                self.threads.save(run)
                outcome = await self._command(
                    ctx,
                    op="run",
                    thread_id=thread.thread_id,
                    input=asked.graph_input(),
                    resume=asked.command.resume if asked.command else None,
                )
            run.declined = refusals(" ".join(call.note or "" for call in ctx.trace))
            if after := _snapshot(outcome):
                run.status, thread.status = "success", "interrupted" if after.interrupts else "idle"
            else:
                kind, _, message = _cause(outcome).partition(": ")
                run.error = {"error": kind, "message": message}
                run.status, thread.status = "timeout" if outcome.timed_out else "error", "error"
        finally:
            del self._research.running[run.run_id]
            try:
                self.threads.save(run)
                with self.threads.changing(thread) as latest:
                    latest.status = thread.status
                    latest.request = latest.request or request["message"][:MAX_REQUEST]
            finally:
                self._release(run)

    def run(self, thread: Thread, run_id: str) -> Run:
        for run in self.threads.runs(thread.thread_id):
            if run.run_id == run_id:
                return run
        raise Refused(404, self._ctx.text("research.no_run", id=run_id[:80]))

    async def join(self, thread: Thread, run_id: str) -> dict[str, Any]:
        """The thread's values once the run has ended."""
        if task := self._research.running.get(self.run(thread, run_id).run_id):
            await asyncio.wait([task])
        while self.run(thread, run_id).is_open:  # in another process
            await asyncio.sleep(POLL_SECONDS)
        run = self.run(thread, run_id)
        if run.error:
            return {"__error__": run.error}
        # Reading the state must not replace what the run printed.
        outcome, after = self._ctx.request.outcome, await self.state(thread)
        self._ctx.request.outcome = outcome
        extras = {
            "__interrupt__": [one.model_dump() for one in after.interrupts],
            "__declined__": run.declined,
        }
        return after.values | {key: value for key, value in extras.items() if value}


def _snapshot(outcome: Outcome) -> Snapshot | None:
    try:
        return Snapshot.model_validate(outcome.body) if outcome.status == 200 else None
    except ValidationError:
        return None


def _cause(outcome: Outcome) -> str:
    if outcome.crash is None:
        return "TypeError: the state is not an object"
    return f"TimeoutError: {outcome.crash.error}" if outcome.timed_out else outcome.crash.error
