"""The official MCP and A2A clients against `labkit serve`, and Lab 7's packages kept to Lab 7."""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, get_message_text, new_text_message
from a2a.types import CancelTaskRequest, Role, SendMessageRequest, TaskState
from a2a.utils.errors import UnsupportedOperationError
from mcp import Client, MCPError

from labkit.runner.load import load_suite
from labkit.runner.run import run_suite
from labkit.schema import catalog

WITHOUT = "import sys; sys.modules.update(mcp=None, a2a=None); "


@contextmanager
def serving(*arguments, before=""):
    """Its address, and the routes that it printed."""
    command = [sys.executable, "-c", f"{before}from labkit.cli import main; main()", "serve", "--port", "0"]
    environment = os.environ | {"NO_PROXY": "127.0.0.1", "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [*command, *map(str, arguments)], stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0], process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def url():
    with pytest.MonkeyPatch.context() as patch, serving() as (url, _):
        patch.setenv("no_proxy", "127.0.0.1")
        yield url


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_mcp_client_lists_pages_and_meets_both_kinds_of_error(url, mode):
    async def use():
        async with Client(f"{url}/mcp/building", mode=mode) as client:
            first = await client.list_tools()
            last = await client.list_tools(cursor=first.next_cursor)
            assert (len(first.tools), [one.name for one in last.tools], last.next_cursor) == (
                3,
                ["get_menu"],
                None,
            )
            found = await client.call_tool("check_room", {"room": "Maple"})
            assert (found.is_error, found.content[1].text) == (False, "It seats 8.")
            assert (await client.call_tool("check_room", {})).is_error
            for refused in (client.call_tool("room_status", {}), client.list_tools(cursor="made up")):
                with pytest.raises(MCPError) as raised:
                    await refused
                assert raised.value.code == -32602

    asyncio.run(use())


def test_the_a2a_client_answers_a_question_and_cancels_a_task(url):
    async def use():
        async with httpx.AsyncClient(trust_env=False) as http:
            client = await create_client(
                f"{url}/a2a/partner-b", ClientConfig(httpx_client=http, streaming=False)
            )

            async def send(text, task=None):
                message = new_text_message(text, task_id=task and task.id, role=Role.ROLE_USER)
                return [one async for one in client.send_message(SendMessageRequest(message=message))][
                    -1
                ].task

            asked, other = await send("Posters"), await send("Flyers")
            assert asked.status.state == TaskState.TASK_STATE_INPUT_REQUIRED
            assert "A1 or A2" in get_message_text(asked.status.message)
            await asyncio.sleep(1.2)  # a waiting task is put away, and must come back
            done = await send("A2", asked)
            assert (done.id, done.status.state) == (asked.id, TaskState.TASK_STATE_COMPLETED)
            assert "You told us: A2" in map(get_artifact_text, done.artifacts)
            with pytest.raises(UnsupportedOperationError):
                await send("A1 after all", done)
            canceled = await client.cancel_task(CancelTaskRequest(id=other.id))
            assert canceled.status.state == TaskState.TASK_STATE_CANCELED

    asyncio.run(use())


@pytest.mark.slow
def test_the_mcp_client_uses_a_served_notebook_s_server(url, trials, tmp_path):
    (notebook := tmp_path / "lab07.ipynb").write_bytes(trials("lab07", "ko").hand_in())

    async def use(own):
        async with Client(f"{own}/apps/my-stock/mcp") as client:
            return await client.call_tool("take_stock", {"item": "토너", "count": 3})

    with serving("--notebook", notebook) as (own, _):
        assert '"left":1' in asyncio.run(use(own)).content[0].text.replace(" ", "")
        asked = {"tool": "count_stock", "arguments": {"item": "토너"}}
        assert httpx.post(f"{own}/webhook/concierge", json=asked, trust_env=False).json()["data"]["left"] == 1


def test_without_the_packages_the_rest_is_served_and_the_cause_is_named():
    with serving(before=WITHOUT) as (url, process), httpx.Client(base_url=url, trust_env=False) as http:
        assert http.post("/webhook/it-agent", json={"question": "VPN", "user": "Ada"}).status_code == 200
        refused = http.post("/mcp/building", json={})
        assert (refused.status_code, "not installed: mcp, a2a" in refused.json()["error"]) == (501, True)
        process.terminate()
        assert "/mcp/" not in process.stdout.read()


def test_loading_every_world_imports_neither_package():
    code = (
        "import sys; from labkit.cli import hosting; list(hosting.without_lab(None).served());"
        "print({'mcp', 'a2a'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_practice_model_passes_the_unscored_suites(target, solved, lang):
    solved("lab07", lang)
    for name in catalog.shipped().manifest("lab07", lang).suites:
        report = run_suite(load_suite(catalog.shipped().cases(lang) / f"{name}.json"), target, name=name)
        assert [result.problems for result in report.results] == [[]] * report.total
