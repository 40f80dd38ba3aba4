"""Budgets, rates and fair shares."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import openai
import pytest

from grader.classroom import database, relay, shares
from grader.classroom.budgets import Budgets, Need
from grader.classroom.refusal import Refusal
from grader.classroom.shares import Slots


@pytest.fixture
def greedy(provider):
    """A provider that takes a token for each byte of the prompt, and writes the longest answer allowed."""
    billed = []

    def respond(body):
        prompt = len(json.dumps(body.get("messages") or body["input"]))
        billed.append(prompt + (body.get("max_tokens") or body["max_output_tokens"]) * body.get("n", 1))
        return {"choices": [], "usage": {"total_tokens": billed[-1]}}

    provider.respond = respond
    return billed


@pytest.mark.parametrize(
    "options", [{}, {"max_tokens": 10**12}, {"max_completion_tokens": 10**12}, {"max_tokens": 300, "n": 4}]
)
def test_parallel_calls_and_a_huge_limit_cannot_pass_a_budget(options, serve, greedy):
    served = serve(budget=10_000)
    with ThreadPoolExecutor(20) as pool:
        statuses = list(pool.map(lambda _: served.chat(**options).status_code, range(20)))
    assert set(statuses) == {200, 429}
    assert 9_000 < sum(greedy) <= 10_000
    assert served.spent() == {"ada": sum(greedy)}


def test_both_apis_draw_on_one_budget(serve, greedy):
    served = serve(budget=1000)
    assert served.post("/v1/responses", {"input": "Hi", "max_output_tokens": 10**9}).status_code == 200
    assert served.chat().status_code == 429
    assert sum(greedy) <= 1000


def test_parallel_calls_that_fit_are_not_refused_for_what_is_only_reserved(serve):
    served = serve(budget=5000)
    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(lambda _: served.chat().status_code, range(10))) == [200] * 10
    assert served.spent() == {"ada": 420}


def test_a_student_who_runs_out_is_told_so_and_stops_nobody_else(serve, greedy):
    served = serve(budget=1000)
    served.chat()
    with served.llm() as llm, pytest.raises(openai.RateLimitError, match="Your budget for today") as caught:
        llm.with_options(max_retries=2).responses.create(model="m", input="Hi")
    assert caught.value.response.headers["x-should-retry"] == "false"
    assert served.view().text.count("run out") == 1
    assert served.chat("bo").status_code == 200


def test_the_class_has_a_total(serve, greedy):
    served = serve(budget=1000, class_budget=1500)
    answers = [served.chat(student) for student in ("ada", "bo", "cy")]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert "whole class's budget" in answers[2].text
    assert sum(greedy) <= 1500


def test_a_budget_is_renewed_at_midnight_and_a_call_counts_on_the_day_that_it_began(course):
    now = [datetime(2027, 3, 1, 23, 59)]

    async def spend():
        with database.open_database(course) as db:
            budgets = Budgets(db, 1000, now=lambda: now[0])
            budgets.settle(await budgets.reserve("ada", Need(100, 400)), 500, True)
            with pytest.raises(Refusal) as caught:
                await budgets.reserve("ada", Need(450, 400))
            assert caught.value.wait == 60
            late = await budgets.reserve("ada", Need(100, 400))
            now[0] += timedelta(minutes=2)
            budgets.settle(late, 300, True)
            assert budgets.left("ada") == 1000

    asyncio.run(spend())


def test_a_loop_is_slowed_and_others_are_not(serve):
    served = serve(rate=3)
    answers = [served.chat() for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 0 < int(answers[3].headers["retry-after"]) <= 20
    assert served.chat("bo").status_code == 200


def test_a_flood_from_one_student_leaves_room_for_another(serve, provider, until, monkeypatch):
    monkeypatch.setattr(shares, "MAX_OPEN", 10)
    served, provider.is_holding = serve(concurrency=8), True
    with ThreadPoolExecutor(11) as pool:
        calls = [pool.submit(served.chat, user="ada") for _ in range(10)]
        until(lambda: served.room.relay.slots.waiting == 8 and len(provider.bodies) == 2)
        assert served.chat().json()["error"]["code"] == "labkit_class_too_many"
        calls.append(pool.submit(served.chat, "bo", user="bo"))
        until(lambda: len(provider.bodies) == 3)
        assert [body["user"] for body in provider.bodies] == ["ada", "ada", "bo"]
        provider.is_holding = False
        assert {call.result().status_code for call in calls} == {200}


def test_a_call_that_never_gets_its_turn_costs_nothing(serve, provider, until, monkeypatch):
    monkeypatch.setattr(relay, "MAX_WAIT", 0.05)
    served, provider.is_holding = serve(concurrency=1), True
    with ThreadPoolExecutor(1) as pool:
        pool.submit(served.chat)
        until(lambda: provider.bodies)
        assert served.chat("bo").json()["error"]["code"] == "labkit_class_busy"
        provider.is_holding = False
    assert served.spent() == {"ada": 42}
    assert served.chat("bo").status_code == 200


def test_students_take_turns_however_many_calls_each_has_queued():
    order = []

    async def call(slots, student):
        await slots.acquire(student)
        order.append(student)
        await asyncio.sleep(0)
        slots.release(student)

    async def queue():
        slots = Slots(1)
        await asyncio.gather(*(call(slots, student) for student in "aaaabbc"))

    asyncio.run(queue())
    assert "".join(order) == "abcabaa"
