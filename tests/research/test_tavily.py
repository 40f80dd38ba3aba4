import os
from contextlib import closing

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from labkit.base.settings import Settings
from labkit.models.live import LiveModel
from labkit.schema.options import RequestOptions
from labkit.server.listener import Listener
from labkit.world.states import WorldStates

KEY = "tvly-not-a-real-key-123"
PAGE = {"title": "Beans", "url": "https://example.org/beans", "content": "From the web.", "score": 0.9}


@pytest.fixture
def tavily(kit, monkeypatch, tmp_path):
    async def tavily(request):
        tavily.asked.append((request.headers["authorization"], await request.json()))
        return JSONResponse(*tavily.answer)

    tavily.asked, tavily.answer = [], ({"results": [PAGE]}, 200)
    with closing(Listener(Starlette(routes=[Route("/search", tavily, methods=["POST"])]))) as mock:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("TAVILY_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        for name in ("TAVILY_BASE_URL", "OPENAI_BASE_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{mock.port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield tavily


def search(target, query="coffee", worlds=None):
    return target.send("search-agent", {"query": query}, RequestOptions(), worlds)


def test_only_a_live_model_searches_the_web(tavily, kit, target):
    assert search(target).response["results"][0]["id"].startswith("CUP")
    kit.change(model=LiveModel("any", Settings()))
    own = {"documents": [{"id": "X", "topic": "Kites", "heading": "Wind", "text": "They fly."}]}
    assert search(target, "kites", WorldStates("en", "research", own)).response["results"][0]["id"] == "X"
    assert not tavily.asked
    found = search(target, "coffee " * 100).response
    assert found == {"results": [{"id": PAGE["url"], "title": "Beans", "text": "From the web."}]}
    [(authorization, body)] = tavily.asked
    assert (authorization, len(body["query"])) == (f"Bearer {KEY}", 400)


@pytest.mark.parametrize("answer", [({"detail": f"bad key {KEY}"}, 401), ({"results": "none"}, 200)])
def test_a_failure_names_the_setting_and_never_the_key(tavily, kit, target, answer):
    kit.change(model=LiveModel("any", Settings()))
    tavily.answer = answer
    failed = search(target)
    assert failed.status == 502 and "TAVILY_API_KEY" in failed.trouble
    assert KEY not in failed.model_dump_json()


def test_a_personal_key_does_not_reach_the_files_server(tavily, kit, target, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text(f"TAVILY_BASE_URL={os.environ['TAVILY_BASE_URL']}", encoding="utf-8")
    monkeypatch.delenv("TAVILY_BASE_URL")
    kit.change(model=LiveModel("any", Settings()))
    found = search(target)
    assert found.response["results"][0]["id"].startswith("CUP") and not tavily.asked
    assert "TAVILY_API_KEY that is set was not sent" in found.trace[0].note
