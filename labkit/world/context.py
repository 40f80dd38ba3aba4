"""`ctx`: all that a world's functions see of the kit."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, cast

import httpx
from pydantic_core import PydanticSerializationError, to_jsonable_python
from starlette.responses import Response

from labkit.base import templates
from labkit.base.i18n import Lang
from labkit.base.settings import is_this_machine, read_settings
from labkit.schema.crashes import Crash
from labkit.schema.outcomes import OnEvent, Outcome, crashed
from labkit.schema.trace import Call
from labkit.world import mistakes
from labkit.world.barrier import Barrier
from labkit.world.functions import Function, tool
from labkit.world.registry import LoadedWorld
from labkit.world.replies import Refused, Reply
from labkit.world.request import APPS, RequestContext
from labkit.world.tools import Answer, run_tools

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Context(Generic[S]):
    """`Context[Shelf]` says that `state` is a `Shelf`."""

    request: RequestContext
    world: LoadedWorld
    call: Call | None = (
        None  # the traced call under way; None for one that the student's code makes to the model
    )
    headers: Mapping[str, str] = field(default_factory=dict)
    url: str = ""  # the address of the kit's server
    started: list[asyncio.Task[Any]] = field(default_factory=list)

    @property
    def state(self) -> S:
        """The case's `data` over the defaults, or what the world's `build` made of it. Fresh for each case."""
        return cast(S, self.request.states.state(self.world.name))

    @property
    def lang(self) -> Lang:
        return self.request.states.lang

    @property
    def input(self) -> Any:
        """The body that the student's webhook was given, while one is running."""
        return self.request.input

    @property
    def script(self) -> Mapping[str, Any] | None:
        """The case's `model`. A real model follows none, nor does another world's agent."""
        is_followed = self.request.stand_in and self.world.name == self.request.states.world
        return self.request.options.script if is_followed else None

    @property
    def trace(self) -> list[Call]:
        return self.request.trace.calls

    @property
    def in_case(self) -> bool:
        return self.request.in_case

    @property
    def notebook(self) -> Path | None:
        """The student's notebook, next to which a world may keep a file. None in a case."""
        return self.request.notebook

    def text(self, key: str, /, **values: object) -> str:
        """The message AREA.NAME in this edition, from the world's messages/AREA.toml."""
        return self.world.messages.text(key, self.lang, **values)

    def page(self, template: str, /, **values: Any) -> Reply:
        """HTML from the world's templates/. It is also given `model` and `stand_in`, for its label."""
        environment = templates.environment(self.lang, self.world.messages, self.world.source / "templates")
        values |= {"model": self.request.model, "stand_in": self.request.stand_in}
        return Reply(200, environment.get_template(template).render(**values), html=True)

    def note(self, text: str | None) -> None:
        """Show the student this beside the call."""
        if self.call:
            self.call.note = text

    def label(self, name: str, request: Any) -> None:
        """Show the call under this name and request, in place of the function's."""
        if self.call:
            self.call.name, self.call.request = name, request

    def local(self, kind: type[T]) -> T:
        """This request's one instance of `kind`."""
        return cast(T, self.request.locals.setdefault(kind, kind()))

    def barrier(self) -> Barrier:
        return self.request.new_barrier()

    async def ask(
        self, system: str, user: str, *, tools: Sequence[Callable[..., Any] | Function] = (), **options: Any
    ) -> Answer:
        """Ask the model, and run the tools that it calls. `options` are those of Chat Completions."""

        async def ask(body: dict[str, Any]) -> dict[str, Any]:
            reply = await self.request.engine.complete(self, {"model": self.request.model, **body, **options})
            if reply.status != 200:
                raise Refused(502, reply.body["error"]["message"])
            return dict(reply.body["choices"][0]["message"])

        async def run(function: Function, arguments: dict[str, Any]) -> Call:
            with self.request.trace.record("data", function.name, arguments, self.call) as call:
                await replace(self, call=call).run(function, arguments)
            return call

        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        return await run_tools(
            messages, [one if isinstance(one, Function) else tool(one) for one in tools], ask, run
        )

    async def run(self, function: Function, given: Mapping[str, Any]) -> Reply | Response:
        """Check the arguments, call one of the world's functions, and note its reply in the trace."""
        try:
            value = await self.value_of(function, given)
            reply = value if isinstance(value, Reply | Response) else Reply(200, _as_json(function, value))
        except Refused as refused:
            reply = refused.reply
        except Exception as problem:
            raise mistakes.raised(problem, self.world.source) from None
        return reply.noted(self.call) if self.call and isinstance(reply, Reply) else reply

    async def value_of(self, function: Function, given: Mapping[str, Any]) -> Any:
        value = function.run(self, **function.signature.check(given), **function.fixed)
        return await value if inspect.isawaitable(value) else value

    def client(self, key: str) -> httpx.AsyncClient | None:
        """For the service whose key is the setting `key`. None unless that is set and the model is live."""
        if not self.request.engine.is_live:
            return None
        settings = read_settings(self.world.definition.settings)
        if not (secret := settings.get(key)):
            self.note(settings.withheld(key, self.lang))
            return None
        url = httpx.URL(settings.server(key))
        headers = {"authorization": f"Bearer {secret}"}
        return httpx.AsyncClient(base_url=url, headers=headers, trust_env=not is_this_machine(url.host))

    def trouble(self, text: str) -> Refused:
        """To raise when an outside service fails. The run stops, and no case counts against the student."""
        self.request.trouble = text
        return Refused(502, text)

    # The rest is for a world whose routes run the student's code.

    def has_webhook(self, name: str) -> bool:
        return self.request.engine.has_webhook(name)

    @property
    def is_ready(self) -> bool:
        """False while a served notebook is still running its cells."""
        return self.request.engine.is_ready()

    @contextmanager
    def serving(self, name: str, input: Any) -> Iterator[None]:
        """Around the work on a user's request: it sets `input`, and `labkit serve` logs it as `name`."""
        self.request.input = input
        yield
        self.request.engine.on_served(name, self.request)

    async def invoke(self, webhook: str, body: Any, on_event: OnEvent | None = None) -> Outcome:
        """Call one of the student's webhooks. What a generator yields goes to `on_event`, on any thread."""
        return await self.request.engine.invoke(self.request, webhook, body, on_event)

    def app(self, name: str) -> tuple[str, dict[str, str]]:
        """The address of the student's `lab.app(name)`, and the headers that a client must send there."""
        if name not in self.request.engine.apps():
            raise Refused(404, self.text("server.no_app", name=name))
        # Each call from the kit's side renews what the sandbox may send.
        if self.in_case and self.input is not None:
            raise Refused(409, self.text("server.calls_back"))
        return self.url + APPS + name, self.request.engine.credentials(self.request)

    def blame(self, outcome: Outcome, mistake: str) -> None:
        """Show a mistake of the student's code where its crash would be shown, unless it did crash."""
        if not outcome.crash:
            self.request.outcome = crashed(Crash(error=mistake)).model_copy(
                update={"printed": outcome.printed}
            )

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Work that keeps this request open, and runs to its end even if the caller hangs up."""
        self.started.append(task := asyncio.create_task(work))
        self.request.tasks.add(task)
        return task

    @contextmanager
    def fork(self) -> Iterator[Self]:
        """A request of its own for work that may outlast this one. They share one trace and one outcome."""
        with self.request.engine.open(self.request.options, self.request.states) as request:
            request.trace = self.request.trace
            yield replace(self, request=request)
        self.request.outcome, self.request.trouble = request.outcome, request.trouble


def _as_json(function: Function, value: Any) -> Any:
    """A copy, so that the trace does not change with the state."""
    unfit = partial(mistakes.in_function, function.run)
    if inspect.isawaitable(value):
        raise unfit("returns_awaitable")
    try:
        return to_jsonable_python(value)
    except PydanticSerializationError as problem:
        raise unfit("not_json", cause=problem) from None
