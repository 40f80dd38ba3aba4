"""Fixtures that several areas share."""

import dataclasses
import functools
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from httpx_sse import EventSource
from pydantic import TypeAdapter

from grader.grading.grade import Grader
from grader.sandbox.launcher import open_launcher
from labkit.base import i18n
from labkit.programs import session
from labkit.runner.targets import KitTarget
from labkit.server import clients
from labkit.server.environment import Environment, new_token
from labkit.server.server import Server
from labkit.world.registry import Registry
from labkit.world.states import WorldStates

# No test may spend a developer's key, whatever their shell or .env file says.
for _name in [name for name in os.environ if name.startswith(("OPENAI_", "LABKIT_", "TAVILY_"))]:
    del os.environ[_name]
os.environ["LABKIT_MODEL"] = "practice"
os.environ["LABKIT_CLASS"] = "off"
# The tests start hundreds of Pythons, each of which would compile the kit anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def _english():
    i18n.set_language("en")


class Kit:
    """One token on a server. It reads as that token's environment, which `change` replaces."""

    def __init__(self, server):
        self.server, self.url, self.port, self.token = server, server.url, server.port, new_token()

    def __getattr__(self, name):
        return getattr(self.server.environments[self.token], name)

    def change(self, **fields):
        self.server.serve(dataclasses.replace(self.server.environments[self.token], **fields))


@pytest.fixture(scope="session")
def server():
    with Server() as server:
        yield server


@pytest.fixture
def kit(server):
    """An English helpdesk with no webhooks. Register one with `kit.handlers.functions[name] = function`."""
    kit = Kit(server)
    with server.serving(Environment(token=kit.token)):
        yield kit


@pytest.fixture
def target(kit):
    with closing(KitTarget(kit.server, kit.token)) as target:
        yield target


@pytest.fixture
def in_kit(kit, target, monkeypatch):
    """Every `Lab` of this test is served by `kit`."""
    monkeypatch.setattr(session, "_session", session.Session(kit.url, kit.token, "practice", (), target))
    monkeypatch.setattr(session, "webhooks", kit.handlers)


@pytest.fixture
def llm(kit):
    with clients.llm(kit.url, kit.token) as client:
        yield client


@pytest.fixture
def http(kit):
    with clients.http(kit.url, kit.token) as client:
        yield client


@pytest.fixture
def respond(http):
    """Call /v1/responses, whole or streamed, and give the response once it has fitted the openai package's types."""
    from openai.types.responses import Response, ResponseStreamEvent

    def respond(**body):
        reply = http.post("/v1/responses", json={"model": "m"} | body)
        assert reply.status_code == 200, reply.text
        if not body.get("stream"):
            Response.model_validate(reply.json(), strict=True)
            return reply.json()
        sent = list(EventSource(reply).iter_sse())
        respond.events = events = [event.json() for event in sent]
        for event in events:
            _adapter(ResponseStreamEvent).validate_python(event, strict=True)
        assert [(one["type"], one["sequence_number"]) for one in events] == [
            (event.event, at) for at, event in enumerate(sent)
        ]
        response = events[-1]["response"]
        if response["status"] != "failed":
            _assert_deltas_add_up(events, response["output"])
        return response

    return respond


_adapter = functools.cache(TypeAdapter)


def _assert_deltas_add_up(events, output):
    assert [event["item"] for event in events if event["type"] == "response.output_item.done"] == output
    for at, item in enumerate(output):
        own = [event for event in events if event.get("output_index") == at]
        assert {event.get("item_id") or event["item"]["id"] for event in own} == {item["id"]}
        parts = [*item.get("summary", []), *item.get("content", [])]
        whole = item.get("arguments") or "".join(
            part.get("text") or part.get("refusal", "") for part in parts
        )
        assert "".join(event.get("delta", "") for event in own) == whole


@pytest.fixture
def solved(in_kit, trials):
    """`solved(lab, lang)` runs the solved notebook's code against the kit, and gives its names."""
    names = {}

    def run(lab, lang):
        for cell in trials(lab, lang).notebook().cells:
            is_shown = "demo" in cell.metadata.get("tags", []) or cell.id.endswith("-check")
            if cell.cell_type == "code" and not is_shown:
                exec(cell.source, names)
        return names

    yield run
    if lab := names.get("lab"):
        for client in (lab.http, lab.llm, lab._session.target):
            client.close()


@pytest.fixture(scope="session")
def grader():
    preload = [
        module
        for world in WorldStates.of_all("en", Registry()).served()
        for module in world.definition.preload
    ]
    with open_launcher(preload=preload) as launcher, Grader(launcher) as grader:
        yield grader


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium. Module-wide, because Playwright keeps an event loop running while it is open."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=quiet)) as opened,
    ):
        yield opened


@pytest.fixture(scope="session")
def run():
    """Run `labkit ...` or `grader ...` as a user would."""

    def run(package, *arguments, cwd=None, env=None):
        command = [sys.executable, "-m", package, *map(str, arguments)]
        environment = os.environ | (env or {})
        return subprocess.run(
            command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=600
        )

    return run


@pytest.fixture(scope="session")
def trials():
    """`trials(lab, lang)`: that lab's notebooks, solved, blank and anything between."""
    from grader.authoring.trials import Trials

    return functools.cache(Trials.shipped)


@pytest.fixture(scope="session")
def _new_courses(tmp_path_factory):
    from grader.course.create import create

    labs = ("lab01", "lab02", "lab03")
    return functools.cache(lambda lang: create(tmp_path_factory.mktemp("course"), lang, labs))


@pytest.fixture(scope="session")
def new_course(_new_courses, tmp_path_factory):
    """`new_course(lang)`: a course of your own with Labs 1-3, in a folder with a space and Hangul in its name."""
    from grader.course.folder import Course

    def new_course(lang="en"):
        return Course.open(
            shutil.copytree(_new_courses(lang).root, tmp_path_factory.mktemp("c") / "내 course")
        )

    return new_course
