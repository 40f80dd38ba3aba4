import asyncio
import logging
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from labkit.schema.options import RequestOptions
from labkit.server import clients


@pytest.fixture
def send(kit, target):
    def send(function, body=None, **options):
        kit.handlers.functions["mine"] = function
        return target.send("mine", {} if body is None else body, RequestOptions(**options))

    return send


class Task(BaseModel):
    type: str


async def awaited(body):
    await asyncio.sleep(0)
    return {"a": 1}


def events(body):
    yield {"n": 1}
    yield {"n": 2}


@pytest.mark.parametrize(
    ("function", "status", "response"),
    [
        (lambda body: {"a": 1}, 200, {"a": 1}),
        (awaited, 200, {"a": 1}),
        (lambda body: ({"error": "e"}, 400), 400, {"error": "e"}),
        (lambda body: (400, {"error": "e"}), 400, {"error": "e"}),
        (lambda body: {"tasks": [Task(type="it")]}, 200, {"tasks": [{"type": "it"}]}),
        (events, 200, {"events": [{"n": 1}, {"n": 2}]}),
    ],
)
def test_what_a_webhook_may_return(send, function, status, response):
    exchange = send(function)
    assert (exchange.status, exchange.response) == (status, response)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda body: None, "returned None"),
        (lambda body: ({}, "400"), "not a body and a status"),
        (lambda body: {"a": object()}, "cannot be sent as JSON"),
        (lambda body: {"a": float("nan")}, "cannot be sent as JSON"),
        (lambda body: {"a": awaited(body)}, "without `await`"),
        (lambda body: sys.exit(), "SystemExit"),
        (lambda body: next(iter([])), "StopIteration"),
        (lambda: {}, "positional argument"),
    ],
)
def test_a_mistake_is_a_500_that_names_it(send, function, cause):
    exchange = send(function)
    assert exchange.status == 500
    assert cause in exchange.crash.error


def test_a_crash_shows_the_students_lines_and_no_librarys(send, http):
    namespace = {"http": http}
    source = "def ask():\n    http.post('/webhook/it-agent', json={}).raise_for_status()\ndef mine(body):\n    ask()"
    exec(compile(source, "<mine>", "exec"), namespace)
    crash = send(namespace["mine"]).crash
    assert [(line.function, line.number) for line in crash.lines] == [("mine", 4), ("ask", 2)]
    assert crash.error.startswith("HTTPStatusError: Client error '400")


def test_prints_and_logs_stay_with_their_request(send, capsys):
    log = logging.Logger("mine")
    log.addHandler(logging.StreamHandler(sys.stderr))

    def noisy(body):
        print("here")
        thread = threading.Thread(target=log.warning, args=("and here",))
        thread.start()
        thread.join()
        return {}

    assert send(noisy).printed == "here\nand here\n"
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("is_async", [False, True])
def test_an_endless_loop_is_stopped(send, is_async):
    stopped = threading.Event()

    def spin(body):
        try:
            while True:
                time.sleep(0.001)
        finally:
            stopped.set()

    async def spin_async(body):
        spin(body)

    exchange = send(spin_async if is_async else spin, timeout=0.3)
    assert (exchange.status, exchange.timed_out) == (504, True)
    assert stopped.wait(10)
    assert send(awaited).status == 200


def test_an_async_webhook_may_block_and_may_share_a_client_between_loops(send, kit, http):
    shared = clients.async_http(kit.url, kit.token)
    assert asyncio.run(shared.get("/health")).status_code == 200

    async def mixed(body):
        return [http.get("/faq?q=vpn").status_code, (await shared.get("/faq?q=vpn")).status_code]

    exchange = send(mixed)
    assert (exchange.response, len(exchange.trace)) == ([200, 200], 2)


def test_a_call_left_over_from_one_request_never_joins_the_next(send, http):
    assert http.get("/faq?q=vpn", headers={"x-labkit-scene": "over"}).status_code == 410


def test_a_webhook_may_call_another(send, kit, http):
    kit.handlers.functions["inner"] = lambda body: {"inner": True}
    exchange = send(lambda body: http.post("/webhook/inner", json={}).json())
    assert (exchange.response, [call.name for call in exchange.trace]) == ({"inner": True}, ["inner"])


def test_bad_requests_say_what_to_do(kit, http):
    kit.handlers.functions["my-split"] = dict
    assert 'Did you mean "my-split"' in http.post("/webhook/my_split", json={}).json()["error"]
    assert http.post("/webhook/my-split", content=b"{").json() == {"error": "the body must be a JSON object"}


@pytest.mark.parametrize(
    ("name", "keyword", "status", "advice"),
    [("it_agent", "json", 404, 'Did you mean "it-agent"?'), ("it-agent", "data", 400, "`json=`")],
)
def test_a_slip_in_calling_an_agent_is_explained(kit, http, target, name, keyword, status, advice):
    kit.handlers.functions["my-router"] = lambda body: http.post(f"/webhook/{name}", **{keyword: body}).json()
    exchange = target.send("my-router", {"question": "VPN?", "user": "Omar Haddad"}, RequestOptions())
    assert [call.status for call in exchange.trace] == [status]
    assert advice in exchange.notes()[0]


def test_a_wrong_address_shows_in_the_trace(send, http):
    exchange = send(lambda body: http.post("/it-agent", json={}).json()["route"])
    assert "POST /webhook/NAME" in exchange.notes()[0]


def test_requests_from_outside_never_cut_off_each_others_untagged_calls(kit, http):
    def mine(body):
        with ThreadPoolExecutor(1) as pool:  # its thread knows nothing of the request
            return pool.submit(http.post, "/webhook/it-agent", json=body).result().json()

    kit.handlers.functions["mine"] = mine
    kit.change(options=RequestOptions({"it-agent": "slow"}, timeout=60))
    with ThreadPoolExecutor(6) as pool:
        sent = [
            pool.submit(http.post, "/webhook/mine", json={"question": "vpn", "user": "A"}) for _ in range(18)
        ]
    assert [one.result().json().get("route") for one in sent] == ["auto"] * 18
