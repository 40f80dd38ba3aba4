"""The search agent: the kit's corpus, or the web through Tavily."""

from typing import Any

import httpx
from pydantic import BaseModel

from labkit.world import Context, Text
from labkit.worlds.research import corpus
from labkit.worlds.research.state import Research

TAVILY_KEY = "TAVILY_API_KEY"
SETTINGS = {TAVILY_KEY: ("TAVILY_BASE_URL", "https://api.tavily.com")}
TAVILY_SECONDS = 30.0
TAVILY_MAX_QUERY = 400
MAX_TEXT = 2000


class _Page(BaseModel):
    title: str
    url: str
    content: str


class _Pages(BaseModel):
    results: list[_Page]


async def search_agent(ctx: Context[Research], query: Text) -> dict[str, Any]:
    try:
        # A case's own documents are not on the web.
        if not ctx.state.has_own_documents and (client := ctx.client(TAVILY_KEY)):
            return await _tavily(ctx, client, query)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as problem:
        # The exception's own text may quote the key.
        cause = (
            f"HTTP {problem.response.status_code}"
            if isinstance(problem, httpx.HTTPStatusError)
            else type(problem).__name__
        )
        raise ctx.trouble(ctx.text("research.tavily_failed", cause=cause)) from None
    found = corpus.search(ctx.state.documents, query)
    if not found and ctx.call and not ctx.call.note:
        topics = dict.fromkeys(one.topic for one in corpus.sample() if one.lang == ctx.lang)
        ctx.note(ctx.text("research.not_in_corpus", topics=", ".join(topics)))
    return {"results": [{"id": one.id, "title": one.title, "text": one.text} for one in found]}


async def _tavily(ctx: Context[Research], client: httpx.AsyncClient, query: str) -> dict[str, Any]:
    async with client:
        asked = {"query": query[:TAVILY_MAX_QUERY], "max_results": corpus.MAX_RESULTS}
        response = await client.post("/search", json=asked, timeout=TAVILY_SECONDS)
    pages = _Pages.model_validate_json(response.raise_for_status().content).results[: corpus.MAX_RESULTS]
    ctx.note(ctx.text("research.from_tavily"))
    return {
        "results": [{"id": page.url, "title": page.title, "text": page.content[:MAX_TEXT]} for page in pages]
    }
