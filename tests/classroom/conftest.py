"""A class server in a thread, with a provider of our own behind it. Both are on loopback."""

import asyncio
import inspect
import json
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from grader.classroom import database, serving, tokens
from grader.classroom.addresses import Address
from grader.classroom.app import ClassServer
from grader.classroom.limits import Limits
from grader.classroom.state import Classroom
from grader.classroom.upstream import Upstream
from labkit import Lab
from labkit.base import budget, keys
from labkit.base.settings import Settings
from labkit.programs import session
from labkit.runner.reporting import reporter
from labkit.schema.classroom import env_line
from labkit.server import clients
from labkit.server.listener import Listener
from labkit.server.webhooks import Webhooks

NAMES = {"ada": "Ada Lovelace", "bo": "김보라", "cy": "Cy Young"}


class Provider:
    """Answers "Hello" for 42 tokens, unless `respond` is set. While `is_holding`, every call waits."""

    key = "sk-proj-Zq81hVn4Tw7Lk20pXc93MbRd55Yf"

    def __init__(self):
        self.listener = Listener(self)
        self.url = f"http://127.0.0.1:{self.listener.port}/v1"
        self.reset()

    def reset(self):
        self.bodies, self.headers, self.paths = [], [], []
        self.respond, self.is_holding = None, False

    def refuse(self, status, message, headers=None, **more):
        self.respond = lambda body: JSONResponse({"error": {"message": message, **more}}, status, headers)

    @staticmethod
    def stream(events):
        return StreamingResponse(events, media_type="text/event-stream")

    async def __call__(self, scope, receive, send):
        request = Request(scope, receive)
        self.bodies.append(body := await request.json())
        self.headers.append(request.headers)
        self.paths.append(scope["path"])
        number = len(self.bodies)
        while self.is_holding:
            await asyncio.sleep(0.005)
        usual = self.chat if scope["path"].endswith("completions") else self.response
        said = self.respond(body) if self.respond else usual(body, number)
        said = await said if inspect.isawaitable(said) else said
        await (said if isinstance(said, Response) else JSONResponse(said))(scope, receive, send)

    def chat(self, body, number):
        usage = {"prompt_tokens": 30, "completion_tokens": 12, "total_tokens": 42}
        if not body.get("stream"):
            message = {"role": "assistant", "content": "Hello"}
            return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}], "usage": usage}
        chunks = [{"choices": [{"index": 0, "delta": {"content": part}}]} for part in ("Hel", "lo")]
        chunks += [{"choices": [], "usage": usage}] if "stream_options" in body else []
        return self.stream([*(f"data: {json.dumps(one)}\n\n" for one in chunks), "data: [DONE]\n\n"])

    def response(self, body, number):
        content = [{"type": "output_text", "text": "Hello", "annotations": []}]
        whole = {
            "id": f"resp_{number}",
            "object": "response",
            "status": "completed",
            "output": [{"id": f"msg_{number}", "type": "message", "role": "assistant", "content": content}],
            "usage": {"input_tokens": 30, "output_tokens": 12, "total_tokens": 42},
        }
        if not body.get("stream"):
            return whole
        events = [{"type": "response.output_text.delta", "delta": part} for part in ("Hel", "lo")]
        events.append({"type": "response.completed", "response": whole})
        return self.stream([f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in events])


class Served:
    def __init__(self, app, url, issued):
        self.room, self.url, self.tokens = app.room, url, issued
        self.links = {view: f"{url}/{app.pages.link(view)}" for view in ("board", "projector")}
        self.http = httpx.Client(base_url=url, timeout=30, **clients.loopback_options())

    def line(self, student="ada"):
        return env_line(self.url, self.tokens[student])

    def post(self, path, body, student="ada"):
        headers = {"authorization": f"Bearer {self.tokens.get(student, student)}"}
        return self.http.post(
            path, headers=headers, **{"content" if isinstance(body, bytes) else "json": body}
        )

    def chat(self, student="ada", **options):
        body = {"model": "any", "messages": [{"role": "user", "content": "Hi"}]}
        return self.post("/v1/chat/completions", body | options, student)

    def llm(self, student="ada"):
        return clients.llm(self.url, self.tokens[student])

    def report(self, student, exercise, passed, total=4, lab="lab02", **more):
        check = {"lab": lab, "exercise": exercise, "passed": passed, "total": total, "ok": passed == total}
        return self.post("/class/checks", check | more, student)

    def view(self, name="board", key=None):
        key = self.links[name].partition("#")[2] if key is None else key
        return self.http.get(f"/{name}/data", headers={"authorization": f"Bearer {key}".strip()})

    def spent(self):
        """What is on the disk, reservations included."""
        with database.open_database(self.room.course) as db:
            return dict(db.execute("SELECT student, sum(tokens) FROM spending GROUP BY student"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(keys, "_known", set())
    return tmp_path / "work"


@pytest.fixture(scope="package")
def _provider():
    provider = Provider()
    yield provider
    provider.listener.close()


@pytest.fixture
def provider(_provider):
    _provider.reset()
    yield _provider
    _provider.is_holding = False


@pytest.fixture(scope="package")
def _course(new_course):
    return new_course()


@pytest.fixture
def course(_course):
    for path in _course.root.glob(f"{database.FILE}*"):
        path.unlink()
    return _course


@pytest.fixture
def serve(course, provider):
    """`serve(**limits)` starts a server. Its `stop()` ends it early, and a second one has the same tokens."""
    issued = {}

    @contextmanager
    def running(upstream_url, address, names, course, limits):
        with database.open_database(course) as db, address.bind() as sock:
            new = {student: tokens.new_token() for student in names if student not in issued}
            tokens.enter(db, names, new)
            issued.update(new)
            settings = Settings().with_server(upstream_url, provider.key) if upstream_url else None
            keys.remember(provider.key)
            room = Classroom(course, db, settings and Upstream("tiny-1", settings), limits)
            app = ClassServer(room, is_behind_proxy=bool(address.proxy))
            server = serving.server_for(app, address)
            url = Address(cert=address.cert).url(sock)
            thread = threading.Thread(target=server.run, args=([sock],), daemon=True)
            thread.start()
            served = Served(app, url, issued)
            try:
                yield served
            finally:
                provider.is_holding = False
                served.http.close()
                while not server.started:
                    time.sleep(0.005)
                server.should_exit = True
                thread.join()

    with ExitStack() as stack:

        def serve(upstream=provider.url, address=None, names=NAMES, course=course, **limits):
            own = stack.enter_context(ExitStack())
            served = own.enter_context(
                running(upstream, address or Address(port=0), names, course, Limits(**limits))
            )
            served.stop = own.close
            return served

        yield serve


@pytest.fixture
def until():
    def until(is_so):
        deadline = time.monotonic() + 30
        while not is_so():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.005)

    return until


@pytest.fixture
def join(folder, monkeypatch):
    """Save a .env file, and run a notebook's first cell."""
    for name in ("LABKIT_MODEL", "LABKIT_CLASS"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(session, "_session", None)
    monkeypatch.setattr(session, "webhooks", Webhooks())
    monkeypatch.setattr(budget, "spent", budget.Tally())

    def join(text, lang="en", **options):
        (folder / ".env").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Lab("lab01", lang, **options)

    yield join
    reporter.follow(None)
    if session._session:
        session._session.local.server.close()
