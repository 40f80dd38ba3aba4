"""The routes, with generators and callers that misbehave."""

import json
import socket
import threading
import time

import httpx
import pytest

from labkit import Lab
from labkit.server import login_links
from labkit.world.states import WorldStates
from labkit.worlds.shop.service.pages import REACH

ASKED = {"session_id": "s", "message": "Please cancel my lamp order."}
ANSWER = {"type": "answer", "text": "Yes."}
DELEGATE = {"type": "delegate", "agent": "order-agent", "request": "Where?"}
DONE = {"type": "done"}


def events_in(lines):
    return (json.loads(line[5:]) for line in lines if line)


def chat(http):
    return list(events_in(http.post("/api/chat", json=ASKED).iter_lines()))


def eventually(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_delegation_is_read_before_the_answer_exists(shop, http):
    seen = threading.Event()

    def generator(body):
        yield DELEGATE
        yield ANSWER | {"text": str(seen.wait(30))}

    shop.handlers.functions["my-chat"] = generator
    with http.stream("POST", "/api/chat", json=ASKED) as response:
        events = events_in(response.iter_lines())
        assert next(events) == DELEGATE
        seen.set()
        assert list(events) == [ANSWER | {"text": "True"}, DONE]


def test_a_turn_sent_again_with_its_key_is_taken_once(shop, http):
    taken = []
    shop.handlers.functions["my-chat"] = lambda body: (yield taken.append(body) or ANSWER)
    for key, body in [("a", ASKED), ("a", ASKED), ("b", ASKED), ("a", ASKED | {"session_id": "t"})]:
        response = http.post("/api/chat", json=body, headers={"idempotency-key": key})
        assert list(events_in(response.iter_lines())) == [ANSWER, DONE]
    assert [body["session_id"] for body in taken] == ["s", "s", "t"]


def test_text_cannot_break_the_framing(shop, http):
    event = ANSWER | {"text": 'a\n\ndata: {"type": "done"}\u2028b\x85c'}
    shop.handlers.functions["my-chat"] = lambda body: (yield from [DONE, event])
    assert chat(http) == [event, DONE]


@pytest.mark.parametrize(
    ("generator", "cause"),
    [
        (lambda body: (yield 1 / 0), "ZeroDivisionError"),
        (lambda body: (yield "hello"), "not an event"),
        (lambda body: (yield {"type": "answer"}), "not an event"),
        (lambda body: ANSWER, "without an answer"),
    ],
)
def test_a_failure_ends_in_an_apology_and_done(shop, http, generator, cause):
    served = []
    shop.handlers.functions["my-chat"] = generator
    shop.change(on_served=lambda name, context: served.append(context))
    apology, done = chat(http)
    assert (apology["type"], apology["failed"], done) == ("answer", True, DONE)
    assert cause in served[0].outcome.crash.error


@pytest.mark.parametrize(
    ("path", "content", "status", "says"),
    [
        ("/api/chat", b"{", 400, "JSON object"),
        ("/api/chat", b"\xff\xfe", 400, "JSON object"),
        ("/api/chat", {"message": "hi"}, 400, "session_id is required"),
        ("/api/chat", ASKED | {"message": " \n"}, 400, "message is required"),
        ("/api/chat", ASKED | {"session_id": ["s"]}, 400, "session_id is required"),
        ("/api/chat", ASKED | {"message": "x" * 2001}, 413, "2000"),
        ("/api/approvals/A00001", {"approve": "false"}, 400, "true"),
        ("/api/approvals/A00001", b"", 400, "true"),
        ("/api/approvals/A00002", {"approve": True}, 404, "A00002"),
        ("/api/approvals/A00001%3F", {"approve": True}, 404, "no action"),
        ("/shop/actions/A00001/status", {"status": "approved", "onlyif": "pending"}, 400, "only_if"),
        ("/check/race", {"action_id": "A00001"}, 400, "approve"),
    ],
)
def test_a_bad_request_is_refused_and_loses_no_action(answers, http, path, content, status, says):
    answers()
    chat(http)
    response = http.post(path, content=content if isinstance(content, bytes) else json.dumps(content))
    assert (response.status_code, says in response.json()["error"]) == (status, True)
    assert [action["action_id"] for action in http.get("/api/approvals").json()] == ["A00001"]


def post_raw(kit, path, body, length=None):
    connection = socket.create_connection(("127.0.0.1", kit.port))
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {kit.token}\r\n"
    connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n{body}".encode())
    return connection


def test_an_oversized_body_is_refused_unread(shop):
    with post_raw(shop, "/api/chat", "", length=10**9) as connection:
        assert b" 413 " in connection.recv(100)


@pytest.mark.parametrize(
    ("path", "body", "held_at", "status"),
    [
        ("/api/chat", ASKED, "/webhook/request-agent", "pending"),
        ("/api/approvals/A00001", {"approve": True}, "/cancel", "approved"),
    ],
)
def test_work_is_finished_when_the_caller_hangs_up(answers, shop, http, path, body, held_at, status):
    names, reached, gone = answers(), threading.Event(), threading.Event()
    if status == "approved":
        chat(http)
    hold = lambda request: request.url.path.endswith(held_at) and (reached.set() or gone.wait(30))  # noqa: E731
    names["lab"].http.event_hooks["request"].append(hold)
    with post_raw(shop, path, json.dumps(body)):
        assert reached.wait(30)
    http.get("/health")  # by its answer, the server has seen the other connection close
    gone.set()
    eventually(lambda: not shop.is_busy)
    assert [action["status"] for action in http.get("/api/actions").json()] == [status]
    assert http.get("/shop/refunds").json()["count"] == (status == "approved")
    assert "A00001" in names["HISTORIES"]["s"][-1]["content"]


@pytest.mark.parametrize(
    ("generator", "cleanly"),
    [
        (lambda body: (yield ANSWER), True),
        (lambda body: (event for event in [ANSWER]), True),
        (lambda body: (yield from (ANSWER if left else 1 / 0 for left in (1, 0))), False),
        (lambda body: (yield from [ANSWER, "hello"]), False),
    ],
)
def test_a_check_sees_what_goes_wrong_after_the_answer(shop, http, generator, cleanly):
    shop.handlers.functions["my-chat"] = generator
    checked = http.post("/check/chat", json=ASKED).json()
    assert (checked["events"], checked["ended_cleanly"]) == ([ANSWER, DONE], cleanly)


@pytest.mark.parametrize(
    ("client", "cause"),
    [
        (lambda body: [ANSWER, DONE], "yielded nothing"),
        (lambda body: None, "yielded nothing"),
        (lambda body: (yield from []), "yielded nothing"),
        (lambda body: (yield json.dumps(DONE)), "json.loads"),
        (lambda body: (yield 1 / 0), "ZeroDivisionError"),
    ],
)
def test_a_client_s_slip_is_named(shop, target, client, cause):
    shop.handlers.functions["my-client"] = client
    assert cause in target.send("", {"body": ASKED}, shop.options, path="/check/client").crash.error


def test_each_lab_s_playground_has_its_own_agents(answers):
    workers = ["order-agent", "policy-agent"]
    assert list(answers()["lab"].playground().faults) == [*workers, "request-agent", "model"]
    playground = Lab("lab04", lang="en").playground()
    assert list(playground.faults) == [*workers, "model"]
    assert "request-agent" not in playground.webhook.options


def test_a_check_passes_twice_in_one_kernel(answers):
    assert answers()["lab"].check("sessions", repeat=2).ok


def test_a_page_left_open_stays_out_of_a_running_case(shop, http):
    staged = WorldStates("en", "shop", {"actions": [{"action_id": "A00007", "order_id": "MB-40987"}]})
    with shop.exclusive_request(shop.options, staged):
        assert len(http.get("/api/actions").json()) == 1
        assert http.get("/api/actions", headers={"sec-fetch-site": "same-origin"}).json() == []


def test_a_ticket_works_once_and_opens_only_the_pages_and_their_api(shop):
    link = shop.links.link("/admin", REACH)
    with httpx.Client(base_url=shop.url, trust_env=False) as browser:
        assert browser.get("/admin").status_code == 401
        cookie = browser.get(link).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie and shop.token not in cookie
        statuses = [
            browser.get(path).status_code for path in ("/", "/api/actions", "/v1/models", "/shop/refunds")
        ]
        assert statuses == [200, 200, 401, 401]
        assert (
            browser.post("/api/chat", json=ASKED, headers={"origin": "http://localhost:1"}).status_code == 403
        )
        browser.cookies.clear()
        assert "fresh link" in browser.get(link).json()["error"]


def test_a_ticket_expires(shop, monkeypatch):
    monkeypatch.setattr(login_links, "LINK_SECONDS", -1)
    assert httpx.get(shop.url + shop.links.link("/", REACH), trust_env=False).status_code == 401
