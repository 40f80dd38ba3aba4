"""Do once, in the fork server, whatever a notebook's first run would pay for."""

import asyncio
import gc
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

import openai
from openai.types.responses import ResponseFunctionToolCall
from pydantic import BaseModel, ValidationError

from labkit import Lab
from labkit.base import i18n
from labkit.programs import session
from labkit.programs.shell import Shell, make_shell
from labkit.schema.outcomes import Invocation
from labkit.server.environment import Environment
from labkit.server.server import Server

_USUAL = (
    "IPython.display",
    "_strptime",
    "concurrent.futures.process",
    "encodings.idna",
    "labkit.charts",
    "pprint",
    "sqlite3",
    "statistics",
)
# No `await` among them: IPython would keep its event loop, and every child would share that loop's sockets.
_CELLS = ("%pip install nothing\n!true\nprint(end='')", "1 / 0")
_ASKED: dict[str, Any] = {"model": "practice", "messages": [{"role": "user", "content": "JSON"}]}
_INPUT: dict[str, Any] = {"model": "practice", "instructions": "JSON", "input": _ASKED["messages"]}


class _Shape(BaseModel):
    words: list[str] = []


def warm_up(preload: Sequence[str]) -> Shell:
    for name in (*_USUAL, *preload):
        import_module(name)
    for path in i18n.MESSAGES.glob("*.toml"):
        i18n.KIT.catalogue(path.stem)
    shell = make_shell(os.environ["HOME"])
    for source in _CELLS:
        shell.run(0, source)
    with Server() as server, server.serving(Environment()) as environment:
        session.attach(server.url, environment.token, environment.model.name, environment.lang)
        lab = Lab("warm-up")
        lab.webhook("warm-up")(lambda body: _use(lab))
        with (
            lab.llm,
            lab.http,
            environment.exclusive_request(environment.options, environment.states) as context,
        ):
            asyncio.run(_use_async(lab, Invocation("warm-up", {}, context.id, context.timeout)))
        session.webhooks.functions.clear()
    _await_solitude()
    gc.collect()
    gc.freeze()  # or the first collection in a child would copy every page
    return shell


def _use(lab: Lab) -> Any:
    completions = lab.llm.chat.completions
    tool = openai.pydantic_function_tool(_Shape)
    completions.create(**_ASKED, temperature=0, response_format={"type": "json_object"}).model_dump()
    completions.create(**_ASKED, tools=[tool], tool_choice="required").model_dump()
    list(completions.create(**_ASKED, stream=True))
    with ThreadPoolExecutor() as pool:
        # The stand-in need not answer in this shape: the way there and back is what counts.
        pool.submit(lambda: completions.parse(**_ASKED, response_format=_Shape)).exception()
    _use_responses(lab.llm)
    return lab.http.post("/health", json={}).json()


def _use_responses(llm: openai.OpenAI) -> None:
    """The client builds a schema for each type of item, tool and event when it first meets one."""
    tools: Any = [{"type": "function", "name": "f", "parameters": {"type": "object"}}]
    first = llm.responses.create(**_INPUT, text={"format": {"type": "json_object"}})
    call: Any = {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "1", "output": ""}
    turn: dict[str, Any] = {"input": [*first.output, ResponseFunctionToolCall(**call), output]}
    llm.responses.create(**_INPUT | turn, tools=tools, previous_response_id=first.id).model_dump()
    with llm.responses.stream(**_INPUT, tools=tools) as events:
        events.get_final_response()
    with suppress(ValidationError):
        llm.responses.parse(**_INPUT, text_format=_Shape)


async def _use_async(lab: Lab, invocation: Invocation) -> None:
    await session.webhooks.handle(invocation)  # a failure in it only leaves the children colder
    async with lab.async_llm as llm, lab.async_http as http:
        await asyncio.gather(
            llm.chat.completions.create(**_ASKED), llm.responses.create(**_INPUT), http.get("/health")
        )


def _await_solitude() -> None:
    """A fork keeps no other thread, but keeps the locks that they held."""
    deadline = time.monotonic() + 10
    while len(os.listdir("/proc/self/task")) > 1:  # noqa: PTH208
        if time.monotonic() > deadline:
            names = ", ".join(thread.name for thread in threading.enumerate()[1:])
            raise RuntimeError(f"a preloaded module left a thread running ({names or 'not one of Python'})")
        time.sleep(0.002)
