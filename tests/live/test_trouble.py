"""A failure of the model's service gives one message with its fix, is not a failed case, and shows no key."""

import asyncio
import json
from contextlib import suppress

import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from labkit.base import i18n
from labkit.display import notebook
from labkit.runner.run import run_suite
from labkit.schema.cases import Suite
from labkit.schema.options import RequestOptions
from labkit.world.states import WorldStates

QUESTION = {"question": "VPN", "user": "Omar"}


def error(status, message, **more):
    return JSONResponse({"error": {"message": message, **more}}, status)


# What the server sends, and the words of the fix in each edition.
FAILURES = {
    "wrong key": (error(401, "Incorrect API key provided: sk-proj-****55Yf"), "current key", "키로 바꾸고"),
    "wrong key as 400": (
        JSONResponse([{"error": {"message": "API key not valid."}}], 400),
        "current key",
        "키로 바꾸고",
    ),
    "no credit": (error(429, "You exceeded your quota", code="insufficient_quota"), "Add credit", "충전"),
    "no credit as 402": (error(402, "Payment required"), "Add credit", "충전"),
    "rate limit": (error(429, "Rate limit reached. See your billing page."), "Wait a minute", "1분쯤"),
    "retired": (error(404, "It is gone", code="model_not_found"), "server's list", "목록에 있는"),
    "not pulled": (JSONResponse({"error": "model 'tiny-1' not found"}, 404), "server's list", "목록에 있는"),
    "decommissioned": (error(400, "`tiny-1` has been decommissioned"), "server's list", "목록에 있는"),
    "region": (error(403, "Country not supported"), "permissions", "권한"),
    "no tools": (error(400, "tiny-1 does not support tools"), "--jinja", "--jinja"),
    "outage": (HTMLResponse("<h1>Bad gateway</h1>", 502), "read its log", "로그"),
    "error with 200": (error(200, "Overloaded"), "read its log", "로그"),
    "wrong path": (Response("404 page not found", 404), "ends in /v1", "/v1로"),
    "sign-in page": (HTMLResponse("<h1>Welcome</h1>"), "ends in /v1", "/v1로"),
    "other JSON": (JSONResponse({"output": []}), "ends in /v1", "/v1로"),
    "odd choices": (JSONResponse({"choices": ["Hello"]}), "ends in /v1", "/v1로"),
    "redirect": (Response(None, 307, {"location": "/elsewhere"}), "ends in /v1", "/v1로"),
    "cut off": (Response("{", headers={"content-length": "99"}), "it is running", "켜져 있는지"),
    "cut stream": (
        Response('data: {"choices": [{"delta": {"content": "a"}}]}\n\n', media_type="text/event-stream"),
        "it is running",
        "켜져 있는지",
    ),
}


def suite(webhook, body, count=3):
    cases = [{"name": f"case {number}", "body": body} for number in range(count)]
    return {"webhook": webhook, "cases": cases}


@pytest.fixture
def trouble(kit, target):
    """The message in each edition, which is the same inside an agent and in a student's own call."""

    def trouble():
        found = []
        for lang, webhook, body in (("en", "echo", {}), ("en", "it-agent", QUESTION), ("ko", "echo", {})):
            kit.change(states=WorldStates(lang))
            with i18n.language(lang):
                found.append(target.send(webhook, body, RequestOptions()).trouble)
        assert found[0] == found[1]
        return found[1:]

    return trouble


@pytest.mark.parametrize("failure", FAILURES)
def test_each_failure_names_its_fix(failure, go_live, provider, trouble):
    response, *fixes = FAILURES[failure]
    go_live()
    provider.respond = lambda body: response
    for fix, text in zip(fixes, trouble(), strict=True):
        assert fix in text


def test_a_missing_key(go_live, provider, trouble):
    go_live(OPENAI_API_KEY="")
    provider.refuse(401, "Unauthorized")
    assert all("OPENAI_API_KEY=..." in text for text in trouble())


def test_a_dead_server(go_live, dead_url, trouble):
    go_live(OPENAI_BASE_URL=dead_url.replace("//", "//me:hunter2@"))
    assert all("OPENAI_BASE_URL" in text and "hunter2" not in text for text in trouble())


def test_a_server_that_never_answers(go_live, provider, trouble):
    go_live(LABKIT_TIMEOUT=0.05)
    provider.respond = lambda body: asyncio.sleep(3, "late")
    assert all("LABKIT_TIMEOUT" in text for text in trouble())


def test_a_slow_model_is_not_blamed_on_the_webhook(go_live, provider, target, kit):
    go_live()
    provider.respond = lambda body: asyncio.sleep(5, "late")
    assert "faster LABKIT_MODEL" in target.send("echo", {}, RequestOptions(timeout=1.5)).trouble
    kit.handlers.functions["stuck"] = lambda body: asyncio.sleep(5)
    stuck = target.send("stuck", {}, RequestOptions(timeout=0.05))
    assert (stuck.timed_out, stuck.trouble) == (True, None)


def test_an_error_in_the_middle_of_a_stream(go_live, provider, kit, target, ask):
    go_live()
    provider.respond = lambda body: [{"content": "a"}, {"error": {"message": "Slow down", "code": 429}}]
    kit.handlers.functions["stream"] = lambda body: {"chunks": len(list(ask(stream=True)))}
    exchange = target.send("stream", {}, RequestOptions())
    assert (exchange.status, "Wait a minute" in exchange.trouble) == (500, True)


def test_a_bad_request_is_the_students_unless_an_agent_made_it(go_live, provider, target):
    go_live()
    provider.refuse(400, "Unsupported value: 'temperature'")
    own = target.send("echo", {"temperature": 9}, RequestOptions())
    assert (own.trouble, "temperature" in own.crash.error) == (None, True)
    assert "the kit's it-agent" in target.send("it-agent", QUESTION, RequestOptions()).trouble


def test_a_run_stops_at_once_even_if_the_error_was_swallowed(go_live, provider, kit, target, ask):
    def careless(body):
        for _ in range(3):
            with suppress(Exception):
                return {"text": ask().id}
        return {"text": "sorry"}

    go_live()
    kit.handlers.functions["careless"] = careless
    provider.respond = lambda body: "Hello" if len(provider.bodies) == 1 else FAILURES["no credit"][0]
    report = run_suite(Suite.model_validate(suite("careless", {})), target, name="mine")
    assert (report.passed, report.total, report.ok, len(provider.bodies)) == (1, 1, False, 2)
    for shown in notebook.bundle(report)[0].values():
        assert (shown.count("Add credit"), shown.count("after 1 of 3")) == (1, 1)


def test_the_commands_say_it_once_and_exit_with_2(provider, labkit, folder):
    provider.respond = lambda body: FAILURES["wrong key"][0]
    (folder / "cases.json").write_text(json.dumps(suite("it-agent", QUESTION)), encoding="utf-8")
    for arguments in (
        ["test", "cases.json", "cases.json", "--report", "r.json"],
        ["call", "it-agent", json.dumps(QUESTION)],
    ):
        status, printed = labkit(*arguments)
        assert (status, printed.count("current key"), "✘" in printed) == (2, 1, False)
    assert len(provider.bodies) == 2
    assert "current key" in json.loads((folder / "r.json").read_text(encoding="utf-8"))["trouble"]


def test_the_doctor_finds_it_before_class(provider, labkit, monkeypatch):
    for check in ("_kernel", "_child", "_server", "_labs"):
        monkeypatch.setattr(f"labkit.cli.doctor.{check}", lambda lang: "not tried")
    status, printed = labkit("doctor")
    assert (status, "✘ Model: tiny-1 answers, but it called no tool" in printed) == (1, True)
    call = {"tool_calls": [provider.call("opening_hours", "{}")]}
    provider.respond = lambda body: "At nine." if len(body["messages"]) > 2 else call
    assert labkit("doctor", "--record", "a.jsonl")[0] == 0
    provider.respond = lambda body: FAILURES["no credit"][0]
    status, printed = labkit("doctor", "--lang", "ko")
    assert (status, "충전" in printed) == (1, True)
    status, printed = labkit("doctor", "--replay", "a.jsonl")
    assert (status, "✔ Model: recorded tiny-1 · 2 call(s)" in printed) == (0, True)


@pytest.mark.parametrize("status", [200, 400, 401, 403, 404, 429, 500])
def test_no_part_of_a_key_is_shown_or_saved(status, go_live, provider, target, folder):
    key = provider.key
    go_live(record="take.jsonl")
    provider.refuse(status, f"Bearer {key}, {key[:14]}…, {key[:9]}***{key[-4:]} or one ending in {key[-4:]}.")
    reports = [
        run_suite(Suite.model_validate(suite(webhook, body, 1)), target, name="mine")
        for webhook, body in (("echo", {}), ("it-agent", QUESTION))
    ]
    shown = [*reports, target.send("echo", {}, RequestOptions())]
    text = str([(one.model_dump(), notebook.bundle(one)) for one in shown])
    text += (folder / "take.jsonl").read_text(encoding="utf-8")
    assert [part for part in (key[8:14], key[-4:], "sk-proj") if part in text] == []
    assert status == 401 or "Bearer [key], [key]" in text


def test_a_key_that_a_webhook_or_a_model_repeats_is_hidden(go_live, provider, kit, target, ask, folder):
    key = provider.key

    def leaky(body):
        print(key)
        pieces = [chunk.choices[0].delta.content or "" for chunk in ask(f"My key is {key}", stream=True)]
        return {"key": key, "text": "".join(pieces)}

    go_live(record="take.jsonl")
    kit.handlers.functions["leaky"] = leaky
    provider.respond = lambda body: [{"content": f"It is {key[:20]}"}, {"content": f"{key[20:]}, yes"}]
    exchange = target.send("leaky", {}, RequestOptions())
    assert (exchange.response, exchange.printed) == ({"key": "[key]", "text": "It is [key], yes"}, "[key]\n")
    saved = exchange.model_dump_json() + (folder / "take.jsonl").read_text(encoding="utf-8")
    assert key[8:14] not in saved + str(provider.bodies)
