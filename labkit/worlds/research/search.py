"""The search agent: the kit's corpus, or the web through Tavily."""

from typing import Any

import httpx
from pydantic import BaseModel

from labkit.base.settings import read_settings
from labkit.models.live import LiveModel
from labkit.models.provider import is_this_machine
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply, refusal
from labkit.worlds.research import corpus, i18n
from labkit.worlds.research.state import research_of

TAVILY_KEY = "TAVILY_API_KEY"
TAVILY_SECONDS = 30.0
TAVILY_MAX_QUERY = 400
MAX_TEXT = 2000


class _Page(BaseModel):
    title: str
    url: str
    content: str


class _Pages(BaseModel):
    results: list[_Page]


async def search_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    query = body.get("query")
    if not isinstance(query, str) or not query.strip():
        return refusal(400, "query is required")
    research = research_of(scene)
    # A case's own documents are not on the web, and a recording could not play the web back.
    if isinstance(scene.model, LiveModel) and not research.has_own_documents:
        settings = read_settings()
        if key := settings.get(TAVILY_KEY):
            return await _tavily(scene, call, settings.server(TAVILY_KEY), key, query)
        call.note = settings.withheld(TAVILY_KEY, scene.lang)
    found = corpus.search(research.documents, query)
    if not found and not call.note:
        topics = dict.fromkeys(one.topic for one in corpus.sample() if one.lang == scene.lang)
        call.note = i18n.text("research.not_in_corpus", scene.lang, topics=", ".join(topics))
    return Reply(200, {"results": [{"id": one.id, "title": one.title, "text": one.text} for one in found]})


async def _tavily(scene: Scene, call: Call, base: str, key: str, query: str) -> Reply:
    try:
        proxied = not is_this_machine(httpx.URL(base).host)
        async with httpx.AsyncClient(base_url=base, timeout=TAVILY_SECONDS, trust_env=proxied) as client:
            response = await client.post(
                "/search",
                headers={"authorization": f"Bearer {key}"},
                json={"query": query[:TAVILY_MAX_QUERY], "max_results": corpus.MAX_RESULTS},
            )
        pages = _Pages.model_validate_json(response.raise_for_status().content).results
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as problem:
        # The exception's own text may quote the key.
        is_status = isinstance(problem, httpx.HTTPStatusError)
        cause = f"HTTP {response.status_code}" if is_status else type(problem).__name__
        scene.trouble = i18n.text("research.tavily_failed", scene.lang, cause=cause)
        return refusal(502, scene.trouble)
    call.note = i18n.text("research.from_tavily", scene.lang)
    results = [{"id": page.url, "title": page.title, "text": page.content[:MAX_TEXT]} for page in pages]
    return Reply(200, {"results": results[: corpus.MAX_RESULTS]})
