"""`labkit test --url --port`: every case applies to a program that is not the kit's."""

import asyncio
import json
import re
import shlex
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse

from labkit.runner.targets import Target
from labkit.schema.options import RequestOptions
from labkit.server import token_file
from labkit.server.listener import Listener, bind

ROOT = Path(__file__).parents[2]
QUESTION = {"question": "The printer won't print.", "user": "Ada"}


def app_of(routes):
    app = FastAPI()
    for path, function in routes.items():
        app.post(path)(function)
    return app


@pytest.fixture
def kit_post(port):
    return lambda path, body, **options: httpx.post(
        f"http://127.0.0.1:{port}{path}", json=body, trust_env=False, **options
    )


@pytest.fixture
def run_cases(command, port):
    """Gives the status, what was printed, and the report."""

    def run(url, *cases, flags=(), **suite):
        Path("c.json").write_text(json.dumps({"webhook": "mine", "cases": cases} | suite), encoding="utf-8")
        ran = command("labkit", "test", "c.json", "--url", url, "--port", port, "--report", "r.json", *flags)
        return *ran, json.loads(Path("r.json").read_text(encoding="utf-8"))

    return run


@pytest.mark.parametrize("page", ["other-programs.md", "other-programs.ko.md"])
def test_the_example_that_opens_the_page(page, command, port, tmp_path):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    with bind() as sock:
        text = text.replace("8765", str(port)).replace("8000", str(sock.getsockname()[1]))
    code, cases, commands = re.findall(r"```\w+\n(.*?)```", text, re.S)[:3]
    (tmp_path / "app.py").write_text(code, encoding="utf-8")
    (tmp_path / "down.json").write_text(cases, encoding="utf-8")
    start, test = (shlex.split(line, comments=True) for line in commands.splitlines()[-2:])
    with subprocess.Popen([sys.executable, "-m", *start], cwd=tmp_path) as program:
        try:
            status, printed = command(*test)
        finally:
            program.terminate()
    assert (status, "2/2" in printed, f"http://127.0.0.1:{port}/v1" in printed) == (0, True, True), printed


def test_no_case_is_skipped_and_a_program_that_ignores_the_kit_fails(command, solution, port):
    cases = [ROOT / "cases/en/lab03/isolate.json", ROOT / "cases/en/lab02/fanout.json"]
    status, printed = command(
        "labkit", "test", *cases, "--url", solution, "--port", port, "--report", "r.json"
    )
    report = json.loads(Path("r.json").read_text(encoding="utf-8"))
    listed = sum(len(json.loads(path.read_text(encoding="utf-8"))["cases"]) for path in cases)
    assert (status, report["passed"], report["skipped"], report["notices"]) == (0, listed, [], [])
    assert {call["kind"] for one in report["results"] for call in one["trace"]} >= {"model", "agent"}
    assert ("any text" in printed, "Bearer" in printed, "No call reached" in printed) == (True, False, False)
    status, printed = command("labkit", "test", cases[1], "--url", solution, "--port", 0)
    assert (status, "No call reached the kit" in printed) == (1, True)


def test_data_faults_and_counts_apply_and_the_kit_answers_for_its_own(run_cases, serve, kit_post):
    def mine():
        return {"status": kit_post("/webhook/it-agent", QUESTION).status_code}

    url = serve(app_of({"/webhook/mine": mine, "/own/path": mine}))
    ticket = {"id": "T-9", "requester": "Ada", "subject": "Lamp", "status": "open", "assignee": "Bo"}
    *_, report = run_cases(
        url,
        {"body": {}, "faults": {"it-agent": "http-500"}, "expect": {"equals": {"status": 500}}},
        {"path": "/own/path", "body": {}, "expect": {"equals": {"status": 200}, "calls": {"it-agent": 1}}},
        {"path": "/tickets/T-9?requester=Ada", "method": "GET", "data": {"tickets": [ticket]}},
        {"webhook": "it-agent", "body": QUESTION},
        {"body": {}, "expect": {"calls": {"it-agent": 0}}},
    )
    assert [one["passed"] for one in report["results"]] == [True] * 4 + [False]
    off = run_cases(url, {"body": {}, "expect": {"equals": {"status": 404}}}, flags=["--off", "it-agent"])
    assert off[0] == 0


def test_a_misspelt_agent_is_named_and_never_sent_back(run_cases, serve, kit_post):
    def mine():
        return kit_post("/webhook/it_agent", QUESTION).json()

    [result] = run_cases(serve(app_of({"/hook/7f3a": mine})) + "/hook/7f3a", {"body": {}})[2]["results"]
    assert "it-agent" in result["response"]["error"]
    assert result["trace"][0]["note"] == result["response"]["error"]


def test_a_program_that_hangs_fails_its_case_and_a_late_call_can_be_kept_out(
    run_cases, serve, port, monkeypatch
):
    monkeypatch.setattr("labkit.runner.remote.REMOTE_TIMEOUT", 1)
    tags = []

    async def mine(request: Request):
        tags.append(request.headers["x-labkit-scene"])
        if len(tags) == 1:
            await asyncio.sleep(3)
        async with httpx.AsyncClient(trust_env=False, verify=False) as client:
            url = f"http://127.0.0.1:{port}/webhook/it-agent"
            return (await client.post(url, json=QUESTION, headers={"x-labkit-scene": tags[0]})).status_code

    hung, next_one = run_cases(serve(app_of({"/webhook/mine": mine})), {"body": {}}, {"body": {}})[2][
        "results"
    ]
    assert (hung["problems"], next_one["response"], next_one["trace"]) == (
        ["no response within 1 s"],
        410,
        [],
    )


@pytest.mark.parametrize("form", ["stream", "list", "missing"])
def test_a_worlds_route_calls_the_program_for_its_events(form, run_cases, serve):
    events = [{"type": "delegate", "agent": "a", "request": "b"}, {"type": "answer", "text": "안녕"}]
    frames = [f"data: {json.dumps(event)}\n\n" for event in events]
    replies = {
        "stream": lambda: StreamingResponse(iter(frames), media_type="text/event-stream"),
        "list": lambda: {"events": events},
        "missing": lambda: JSONResponse({"detail": "No such hook"}, 404),
    }
    case = {"path": "/api/chat", "body": {"session_id": "s", "message": "Hi"}}
    [result] = run_cases(serve(app_of({"/webhook/my-chat": replies[form]})), case, world="shop")[2]["results"]
    if form == "missing":
        assert "/webhook/my-chat with HTTP 404" in result["crash"]["error"]
    else:
        assert result["response"]["events"] == [*events, {"type": "done"}]


def test_a_graph_cannot_be_another_programs(command, serve, port):
    cases = ROOT / "cases/en/lab06/propose.json"
    status, printed = command("labkit", "test", cases, "--url", serve(FastAPI()), "--port", port, "-v")
    assert (status, "Use --notebook" in printed) == (1, True)


def test_a_live_model_needs_the_token(run_cases, serve, port, kit_post, monkeypatch, tmp_path):
    answer = {"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]}
    provider, key = serve(app_of({"/v1/chat/completions": lambda: answer})), "sk-not-a-real-key-0123456789"
    settings = {"LABKIT_MODEL": "tiny-1", "OPENAI_BASE_URL": f"{provider}/v1", "OPENAI_API_KEY": key}
    for name, value in (settings | {"JUPYTER_RUNTIME_DIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("labkit.base.keys._known", set())

    def mine():
        mine.token, asked = token_file.token_at(port), {"messages": [{"role": "user", "content": "Hi"}]}
        headers = [{}, {"authorization": f"Bearer {mine.token}"}]
        return [
            kit_post("/v1/chat/completions", asked | {"model": "m"}, headers=one).status_code
            for one in headers
        ]

    _, printed, report = run_cases(serve(app_of({"/webhook/mine": mine})), {"body": {}})
    assert report["results"][0]["response"] == [401, 200]
    assert (f"API key:  {mine.token}" in printed, key in printed, token_file.token_at(port)) == (
        True,
        False,
        None,
    )


def test_the_program_may_start_after_the_kit(command, port, monkeypatch):
    with bind() as sock:
        own = sock.getsockname()[1]
    call = ["labkit", "call", "mine", "--url", f"127.0.0.1:{own}", "--port", port]
    with monkeypatch.context() as patch:
        patch.setattr("labkit.runner.remote.START_SECONDS", 0.3)
        status, printed = command(*call)
    assert (status, f"Nothing answered at 127.0.0.1:{own}" in printed) == (2, True)
    started = []
    threading.Timer(
        0.5, lambda: started.append(Listener(app_of({"/webhook/mine": lambda: "up"}), own))
    ).start()
    status, _ = command(*call)
    with closing(started[0]):
        assert status == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--port {port}", "Add --url"),
        ("--url localhost:{port} --port {port}", "both name port"),
        ("--url {url} --port {taken}", "Choose another with --port"),
        ("--url {url} --port {port} --notebook a.ipynb", "cannot go with --url"),
        ("--url ftp://127.0.0.1 --port {port}", "ftp://127.0.0.1"),
    ],
)
def test_flags_that_cannot_work_are_refused(flags, words, command, serve, port):
    url = serve(FastAPI())
    flags = flags.format(port=port, url=url, taken=url.rpartition(":")[2]).split()
    status, printed = command("labkit", "test", ROOT / "cases/en/lab01.json", *flags)
    assert (status, words in printed) == (2, True), printed


@pytest.mark.parametrize(
    "frames",
    [
        'data: {"a": 1}\n\ndata: end',
        '\ufeff: hello\r\n\r\nevent: x\r\ndata: {"a":\r\ndata: 1}\r\n\r\nevent: ping\r\n\r\ndata:end\r\n\r\n',
    ],
)
def test_another_servers_events_are_read_as_the_standard_says(frames, serve):
    url = serve(app_of({"/webhook/mine": lambda: Response(frames, media_type="text/event-stream")}))
    with closing(Target(url, "en")) as target:
        assert target.send("mine", {}, RequestOptions()).response == {"events": [{"a": 1}, "end"]}


def test_a_response_past_the_limit_is_given_up(serve, kit, target, monkeypatch):
    for module in ("labkit.runner.targets", "labkit.server.direct"):
        monkeypatch.setattr(f"{module}.MAX_RESPONSE", 1000)
    kit.handlers.functions["mine"] = lambda body: "x" * 2000
    with closing(Target(serve(app_of({"/webhook/mine": lambda: "x" * 2000})), "en")) as other:
        for exchange in (one.send("mine", {}, RequestOptions()) for one in (target, other)):
            assert (exchange.status, "over 0 MB" in exchange.failure) == (None, True)
