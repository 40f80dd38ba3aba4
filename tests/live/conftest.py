"""A provider on loopback that can misbehave, and a kit whose live model it is."""

import inspect
import json
import sys

import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from labkit import cli
from labkit.base import budget, keys
from labkit.models.choose import choose_model
from labkit.programs import session
from labkit.server.listener import Listener, bind
from labkit.server.webhooks import Webhooks


class Provider:
    """`respond(body)` gives text, a message, a list or a generator of deltas, or a whole response."""

    key = "sk-proj-Zq81hVn4Tw7Lk20pXc93MbRd55Yf"

    def __init__(self):
        self.listener = Listener(self)
        self.url = f"http://127.0.0.1:{self.listener.port}/v1"
        self.reset()

    def reset(self):
        self.bodies, self.headers, self.paths = [], [], []
        self.respond = lambda body: "Hello"

    def refuse(self, status, message, headers=None, **more):
        self.respond = lambda body: JSONResponse({"error": {"message": message, **more}}, status, headers)

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        body = await request.json()
        self.bodies.append(body)
        self.headers.append(request.headers)
        self.paths.append(scope["path"])
        said = self.respond(body)
        said = await said if inspect.isawaitable(said) else said
        await self.response(said)(scope, receive, send)

    def response(self, said):
        if isinstance(said, Response):
            return said
        if isinstance(said, str | dict):
            message = {"role": "assistant"} | ({"content": said} if isinstance(said, str) else said)
            usage = {"prompt_tokens": 30, "completion_tokens": 12}
            return JSONResponse({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage})
        return StreamingResponse(self.events(said), media_type="text/event-stream")

    async def events(self, deltas):
        async def listed():
            for delta in deltas:
                yield delta

        yield ": keep-alive\r\n\r\n"
        async for delta in listed() if isinstance(deltas, list) else deltas:
            chunk = delta if delta.keys() & {"error", "choices"} else {"choices": [{"delta": delta}]}
            yield f"data: {json.dumps(chunk, ensure_ascii=False)}\r\n\r\n"
        yield "data: [DONE]\r\n\r\n"

    @staticmethod
    def call(name, arguments, **more):
        return {"type": "function", "function": {"name": name, "arguments": arguments}, **more}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working folder, no settings, and a process that has spent nothing."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("LABKIT_MODEL")
    monkeypatch.setattr(budget, "spent", budget.Tally())
    monkeypatch.setattr(keys, "_known", set())
    monkeypatch.setattr("labkit.models.retries.BACKOFF", (0, 0))
    return tmp_path / "work"


@pytest.fixture(scope="package")
def _provider():
    provider = Provider()
    yield provider
    provider.listener.close()


@pytest.fixture
def provider(_provider, monkeypatch):
    _provider.reset()
    monkeypatch.setenv("LABKIT_MODEL", "tiny-1")
    monkeypatch.setenv("OPENAI_BASE_URL", _provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", _provider.key)
    return _provider


@pytest.fixture
def dead_url():
    """The address of a server of ours that has stopped."""
    with bind() as sock:
        return f"http://127.0.0.1:{sock.getsockname()[1]}/v1"


@pytest.fixture
def ask(llm):
    def ask(text="Hi", **options):
        options.setdefault("messages", [{"role": "user", "content": text}])
        return llm.chat.completions.create(model="whatever", **options)

    return ask


@pytest.fixture
def go_live(kit, provider, ask, monkeypatch):
    """Choose the kit's model under these settings. Its webhook `echo` asks the model once."""
    kit.handlers.functions["echo"] = lambda body: {"text": ask(**body).choices[0].message.content}

    def go_live(record=None, replay=None, **settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, str(value))
        kit.change(model=choose_model(None, record, replay))

    return go_live


@pytest.fixture
def labkit(monkeypatch, capsys):
    """Run the command in this process; gives its status and all that it printed."""
    monkeypatch.setattr("labkit.cli.console._prepare_streams", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["labkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def new_session(monkeypatch):
    monkeypatch.setattr(session, "_session", None)
    monkeypatch.setattr(session, "webhooks", Webhooks())
    yield
    if session._session:
        session._session.local.server.close()
