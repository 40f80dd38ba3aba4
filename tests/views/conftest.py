import pytest

from labkit import Lab, Report, Result
from labkit.programs import session
from labkit.schema.trace import Call
from labkit.server.webhooks import Webhooks


@pytest.fixture
def open_lab(monkeypatch, tmp_path):
    """Labs on a kit of their own, with `my-router`, which asks the IT agent and hands off if that fails."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(session, "_session", None)
    monkeypatch.setattr(session, "webhooks", Webhooks())
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, "127.0.0.1")

    def open_one(name="lab02", lang="en"):
        lab = Lab(name, lang)

        @lab.webhook("my-router")
        def router(body):
            asked = lab.http.post("/webhook/it-agent", json={"question": body["message"], "user": "Kim"})
            return asked.json() if asked.is_success else {"route": "handoff"}

        return lab

    yield open_one
    if session._session:
        session._session.local.server.close()


@pytest.fixture
def lab(open_lab):
    return open_lab()


@pytest.fixture
def call():
    def make(id, start=0, seconds=1, kind="agent", status=200, **fields):
        return Call(
            id=id,
            kind=kind,
            name=fields.pop("name", kind),
            start=start,
            seconds=seconds,
            status=status,
            **fields,
        )

    return make


@pytest.fixture
def result():
    def make(case="a case", passed=True, **fields):
        usual = {"webhook": "mine", "path": "/webhook/mine", "status": 200, "seconds": 1, "trace": []}
        return Result(case=case, passed=passed, **usual | {"problems": [] if passed else ["wrong"]} | fields)

    return make


@pytest.fixture
def report():
    return lambda *results, **fields: Report(cases="suite", results=list(results), **fields)
