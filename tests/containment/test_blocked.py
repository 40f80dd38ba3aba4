"""A wait for calls to overlap ends early only when no further call can come."""

import asyncio
import platform
import sys

import pytest

from labkit.base import blocked, i18n
from labkit.schema.options import RequestOptions
from labkit.standin.model import StandInModel

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="other systems wait the full time"
)

CALLS = """
import asyncio, queue, select
from concurrent.futures import ThreadPoolExecutor, wait

BODY = {"question": "VPN?", "user": "x"}

def ask(agent="it-agent", **options):
    return lab.http.post(f"/webhook/{agent}", json=BODY, **options).status_code

async def ask_async(after=0):
    await asyncio.sleep(after)
    return (await lab.async_http.post("/webhook/it-agent", json=BODY)).status_code

async def in_turn():
    return [await ask_async(), await ask_async()]

async def staggered():
    return await asyncio.gather(ask_async(), ask_async(0.3))

def second_after(pause):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ask)
        pause()
        return [ask(), first.result()]

def work():
    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        pass

def think():
    lab.llm.chat.completions.create(model=lab.model, messages=[{"role": "user", "content": "hi"}])
"""


@pytest.fixture
def send(student):
    def send(code, way="namespaces", **options):
        one = student(way)
        assert one.run(CALLS) is None
        exchange = one.target.send("try", {"code": code}, RequestOptions(timeout=60, **options))
        assert exchange.status == 200, exchange.crash
        return exchange

    return send


@pytest.mark.parametrize(
    ("code", "way"),
    [
        ("[ask(), ask()]", "namespaces"),
        ("[ask(), ask()]", "plain"),
        ("list(ThreadPoolExecutor(1).map(ask, ['it-agent'] * 2))", "namespaces"),
        ("asyncio.run(in_turn())", "namespaces"),
    ],
)
def test_calls_in_turn_are_found_out_without_the_wait(send, code, way):
    exchange = send(code, way, together=2, hold=30)
    assert exchange.held_in_vain
    assert exchange.trace[0].note == i18n.text("server.deadlocked", wanted=2, came=1)


@pytest.mark.parametrize(
    "code",
    [
        "second_after(lambda: time.sleep(0.3))",
        "second_after(lambda: threading.Event().wait(0.3))",
        "second_after(lambda: select.select([], [], [], 0.3))",
        "second_after(lambda: select.poll().poll(300))",
        "second_after(lambda: subprocess.run(['sleep', '0.3'], capture_output=True))",
        "second_after(work)",
        "asyncio.run(staggered())",
    ],
)
def test_a_call_that_comes_after_a_pause_is_waited_for(send, code):
    exchange = send(code, together=2)
    assert (exchange.response, exchange.held_in_vain) == ({"got": [200, 200]}, False)


def test_so_is_one_that_follows_an_answer_which_the_kit_is_slow_to_give(send, monkeypatch):
    generate = StandInModel.generate

    async def slowly(*arguments):
        await asyncio.sleep(0.3)
        return await generate(*arguments)

    monkeypatch.setattr(StandInModel, "generate", slowly)
    assert not send("second_after(think)", together=2).held_in_vain


def test_a_slow_agent_still_answers_after_one_that_is_called_late(send, monkeypatch):
    monkeypatch.setattr("labkit.server.agents.SLOW_SECONDS", 30)
    code = "[ThreadPoolExecutor().submit(ask, 'meeting-agent').result, time.sleep(0.3), ask()][0]()"
    slow, late = (one for one in send(code, faults={"meeting-agent": "slow"}).trace if one.kind == "agent")
    assert late.start + late.seconds < slow.start + slow.seconds < 30


def test_simulated_times_are_those_of_the_full_wait(send, monkeypatch):
    def times():
        code = "[think(), list(ThreadPoolExecutor(2).map(ask, ['it-agent', 'meeting-agent', 'it-agent'])), think()]"
        exchange = send(code, simulated=True)
        return exchange.seconds, sorted((call.start, call.seconds) for call in exchange.trace)

    with monkeypatch.context() as patch:
        patch.setattr("labkit.world.simulation.QUIET_SECONDS", 30)
        early = times()
    monkeypatch.setattr(blocked, "_IS_KNOWN", False)
    assert early == times() and early[0] > 3
