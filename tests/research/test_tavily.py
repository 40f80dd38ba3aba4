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


@pytest.mark.parametrize(
    ("status", "words", "fix"),
    [
        (401, "Unauthorized: missing or invalid API key", "current key"),
        (429, "Too many requests", "Wait a minute"),
        (432, "This request exceeds your plan's set usage limit", "used up"),
        (433, "This request exceeds the pay-as-you-go limit", "used up"),
        (403, "Not available in your region", "Do as it says"),
        (503, "Down for repairs", "in a minute"),
    ],
)
def test_tavilys_words_come_first_and_then_the_fix(tavily, kit, target, status, words, fix):
    kit.change(model=LiveModel("any", Settings()))
    tavily.answer = ({"detail": {"error": f"{words}."}}, status)
    trouble = search(target).trouble
    assert trouble.startswith(f"“{words}” (HTTP {status}")
    assert (fix in trouble, "current key" in trouble, "network" in trouble) == (True, status == 401, False)


@pytest.mark.parametrize(
    "answer",
    [({"detail": {"error": "Query is too short"}}, 400), ({"detail": [{"msg": "Query is too short"}]}, 422)],
)
def test_a_bad_query_is_left_to_the_code_that_sent_it(tavily, kit, target, answer):
    kit.change(model=LiveModel("any", Settings()))
    tavily.answer = answer
    refused = search(target, "a")
    assert (refused.status, refused.trouble) == (400, None)
    assert refused.response["error"].startswith("“Query is too short”")


def test_a_page_with_no_title_or_no_text_spoils_no_search(tavily, kit, target):
    kit.change(model=LiveModel("any", Settings()))
    tavily.answer = ({"results": [PAGE | {"title": None}, PAGE | {"content": None}, PAGE]}, 200)
    assert [page["title"] for page in search(target).response["results"]] == [PAGE["url"], "Beans"]


def test_a_personal_key_does_not_reach_the_files_server(tavily, kit, target, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text(f"TAVILY_BASE_URL={os.environ['TAVILY_BASE_URL']}", encoding="utf-8")
    monkeypatch.delenv("TAVILY_BASE_URL")
    kit.change(model=LiveModel("any", Settings()))
    found = search(target)
    assert found.response["results"][0]["id"].startswith("CUP") and not tavily.asked
    assert "TAVILY_API_KEY that is set was not sent" in found.trace[0].note
