"""ASGI apps: one that a world mounts, and one of the student's."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from labkit import Lab, LabError
from labkit.schema.options import RequestOptions
from labkit.world import World, mount
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

WORLD = """
import asyncio
from typing import Any

import httpx
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from labkit.world import Context, Data, Refused, World, event_stream, mount, route

class Shelf(Data):
    title: str = "Dune"

released = asyncio.Event()

def books(ctx: Context[Shelf], body: Any):
    if body == {"closed": True}:
        raise Refused(503, "closed")

    async def echo(request):
        return JSONResponse({"title": ctx.state.title, "got": await request.json()})

    async def ticks():
        yield 1
        await released.wait()
        yield 2

    return Starlette(routes=[
        Route("/", echo, methods=["POST"]),
        Route("/ticks", lambda request: event_stream(ticks())),
        Route("/broken", lambda request: 1 / 0),
    ])

def release(ctx: Context):
    released.set()
    return {}

async def visitor(ctx: Context):
    url, headers = ctx.app("mine")
    async with httpx.AsyncClient(headers=headers, trust_env=False) as http:
        return {"url": url, "said": (await http.post(url + "/echo", content="hello")).text}

WORLD = World(
    data=Shelf, agents=[visitor], mounts=[mount("/lib/books", books)], routes=[route("POST /release", release)]
)
"""


@pytest.fixture(autouse=True)
def _library(kit, tmp_path):
    (tmp_path / "library.py").write_text(WORLD, encoding="utf-8")
    kit.change(states=WorldStates("en", "library", registry=Registry(tmp_path)))


def test_a_mounted_app_answers_from_the_case_s_data_and_is_traced(kit, target):
    states = WorldStates("en", "library", {"title": "Emma"}, kit.states.registry)
    exchange = target.send("", {"q": 1}, RequestOptions(), states, "/lib/books")
    [call] = exchange.trace
    assert exchange.response == call.response == {"title": "Emma", "got": {"q": 1}}
    assert (call.kind, call.name, call.status, call.request) == ("agent", "books", 200, {"q": 1})


@pytest.mark.parametrize(
    ("fault", "status"), [("off", 404), ("http-500", 500), ("drop", None), ("slow", 200)]
)
def test_a_mounted_app_takes_an_agent_s_faults(target, fault, status):
    exchange = target.send("", {}, RequestOptions({"books": fault}), path="/lib/books")
    assert (exchange.status, exchange.trace[0].fault) == (status, fault)


def test_a_mounted_app_s_stream_comes_before_it_ends(http):
    with http.stream("GET", "/lib/books/ticks") as response:
        lines = filter(None, response.iter_lines())
        assert next(lines) == "data: 1"
        http.post("/release")
        assert list(lines) == ["data: 2"]


def test_a_mount_s_refusal_and_its_crash_are_answers(http):
    assert http.post("/lib/books", json={"closed": True}).json() == {"error": "closed"}
    assert "library.py, line" in http.get("/lib/books/broken").json()["error"]
    assert http.get("/lib/bookshelf").status_code == 404


def test_a_mount_that_cannot_be_served_is_refused_at_once():
    def app(ctx): ...

    for path in ("books", "/books/", "/v1/books", "/apps"):
        with pytest.raises(LabError, match="cannot be mounted"):
            mount(path, app)
    with pytest.raises(LabError, match='cannot be served as "books"'):
        World(mounts=[mount("/a/books", app), mount("/b/books", app)])


@pytest.fixture
def lab(in_kit, kit):
    states, lab = kit.states, Lab("lab01")
    kit.change(states=states)

    @asynccontextmanager
    async def lifespan(app):
        yield {"opened": "yes"}

    async def echo(request):
        seen = {"x-opened": request.state.opened, "x-seen": json.dumps(list(request.headers))}
        return Response(await request.body(), 201, seen | dict(request.query_params))

    lab.app("mine")(lambda: Starlette(routes=[Route("/echo", echo, methods=["POST"])], lifespan=lifespan))
    with lab.http, lab.llm:
        yield lab


def test_a_student_s_app_gets_the_request_and_its_bytes_come_back(lab, kit):
    response = lab.http.post("/apps/mine/echo?x-query=1", content=bytes(range(256)))
    assert (response.status_code, response.content) == (201, bytes(range(256)))
    assert (response.headers["x-opened"], response.headers["x-query"]) == ("yes", "1")
    assert "authorization" not in response.headers["x-seen"]
    assert (kit.webhooks(), kit.apps()) == ([], ["mine"])


def test_a_world_calls_the_student_s_app_within_the_request(lab, kit, http):
    exchange = lab.call("visitor", {})
    assert exchange.response == {"url": f"{kit.url}/apps/mine", "said": "hello"}
    assert [(call.name, call.status) for call in exchange.trace] == [("visitor", 200), ("mine", 201)]
    assert http.post("/webhook/visitor", json={}, headers={"host": "localhost"}).json() == exchange.response


def test_in_a_case_the_student_s_code_cannot_have_itself_called(lab, kit, target):
    lab.webhook("loop")(lambda body: {"status": lab.http.post("/webhook/visitor", json={}).status_code})
    states = WorldStates("en", "library", {}, kit.states.registry)
    assert target.send("loop", {}, RequestOptions(), states).response == {"status": 409}


def test_a_student_s_mistakes_with_an_app_are_named(lab, target):
    assert 'no app "mien"' in lab.http.get("/apps/mien/echo").json()["error"]
    lab.app("mine")(lambda: None)
    exchange = target.send("", {}, RequestOptions(), path="/apps/mine/echo")
    assert (exchange.status, "not an ASGI app" in exchange.crash.error) == (500, True)
    with pytest.raises(LabError, match="Give the app a name"):
        lab.app("a/b")


def test_an_app_that_never_answers_is_stopped(lab, target):
    lab.app("mine")(lambda: lambda scope, receive, send: asyncio.Event().wait())
    exchange = target.send("", {}, RequestOptions(timeout=0.2), path="/apps/mine/")
    assert (exchange.status, exchange.timed_out) == (httpx.codes.GATEWAY_TIMEOUT, True)
