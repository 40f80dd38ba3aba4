"""The search agent: the kit's corpus, or the web through Tavily."""

from typing import Any

import httpx
from pydantic import BaseModel

from labkit.base.files import json_or_text
from labkit.base.remote_errors import words_of
from labkit.world import Context, Refused, Text
from labkit.worlds.research import corpus
from labkit.worlds.research.state import Research

TAVILY_KEY = "TAVILY_API_KEY"
SETTINGS = {TAVILY_KEY: ("TAVILY_BASE_URL", "https://api.tavily.com")}
TAVILY_SECONDS = 30.0
TAVILY_MAX_QUERY = 400
MAX_TEXT = 2000
# The fix for each of Tavily's statuses. 432 is the limit of a plan, and 433 that of paying by use.
_FIXES = {400: "bad_query", 422: "bad_query", 401: "wrong_key", 429: "rate_limit"}
_FIXES |= dict.fromkeys((402, 432, 433), "no_credit")


class _Page(BaseModel):
    title: str | None = None
    url: str
    content: str | None = None


class _Pages(BaseModel):
    results: list[_Page]


async def search_agent(ctx: Context[Research], query: Text) -> dict[str, Any]:
    try:
        # A case's own documents are not on the web.
        if not ctx.state.has_own_documents and (client := ctx.client(TAVILY_KEY)):
            return await _tavily(ctx, client, query)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as problem:
        # The exception's own text may quote the key.
        raise ctx.trouble(ctx.text("research.tavily_no_results", cause=type(problem).__name__)) from None
    found = corpus.search(ctx.state.documents, query)
    if not found and ctx.call and not ctx.call.note:
        topics = dict.fromkeys(one.topic for one in corpus.sample() if one.lang == ctx.lang)
        ctx.note(ctx.text("research.not_in_corpus", topics=", ".join(topics)))
    return {"results": [{"id": one.id, "title": one.title, "text": one.text} for one in found]}


async def _tavily(ctx: Context[Research], client: httpx.AsyncClient, query: str) -> dict[str, Any]:
    async with client:
        asked = {"query": query[:TAVILY_MAX_QUERY], "max_results": corpus.MAX_RESULTS}
        response = await client.post("/search", json=asked, timeout=TAVILY_SECONDS)
    if not response.is_success:
        raise _explained(ctx, response)
    pages = _Pages.model_validate_json(response.content).results[: corpus.MAX_RESULTS]
    ctx.note(ctx.text("research.from_tavily"))
    return {
        "results": [
            {"id": page.url, "title": page.title or page.url, "text": page.content[:MAX_TEXT]}
            for page in pages
            if page.content
        ]
    }


def _explained(ctx: Context[Research], response: httpx.Response) -> Refused:
    """Tavily's own words, and then the fix. Only a bad query is for the caller's code to handle."""
    status, words = response.status_code, words_of(json_or_text(response.content))
    said = ctx.text(
        "research.tavily_said" if words else "research.tavily_said_nothing", words=words, status=status
    )
    kind = _FIXES.get(status, "down" if status >= 500 else "refused")
    text = f"{said} {ctx.text(f'research.tavily_{kind}')}"
    return Refused(400, text) if kind == "bad_query" else ctx.trouble(text)
