"""The two agents that students call. Their model chooses the words; their code decides the route."""

import json
from typing import Any

from labkit.standin.declining import has_declined, refusals
from labkit.world import Context, Refused, Text, tool
from labkit.worlds.helpdesk.data import Helpdesk, Ticket, faq, ticket

IT_PROMPT = """You are a company's IT helpdesk. Look every question up before you answer: a ticket id with \
Get_ticket, anything else with Search_FAQ. Answer in {language}, in at most three sentences, from the tools' \
results alone. Repeat their steps, names, statuses, codes and numbers exactly."""

MEETING_PROMPT = """Read the meeting notes. Answer with one JSON object, in the notes' language: \
{"summary": "one sentence", "actions": [{"owner": "...", "task": "...", "due": "..."}]}. \
Keep the notes' order, names, dates and numbers exactly. Use null for an owner or a date that they don't give, \
and an empty list when there is nothing to do."""


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def _route(ctx: Context[Helpdesk], answered: bool) -> str:
    return ctx.text("helpdesk.auto" if answered else "helpdesk.handoff")


def search_faq(ctx: Context[Helpdesk], query: str) -> dict[str, Any]:
    """Search the IT FAQ.

    Args:
        query: The problem, in the user's words
    """
    return faq(ctx, query)


def get_ticket(ctx: Context[Helpdesk], ticket_id: str, user: str) -> Ticket:
    """Read one of the user's tickets.

    Args:
        ticket_id: Such as T-1001
    """
    return ticket(ctx, ticket_id, user)


async def it_agent(ctx: Context[Helpdesk], question: Text, user: Text) -> dict[str, Any]:
    # The requester comes from the request: the model has no say in whose tickets it reads.
    tools = [tool(search_faq, name="Search_FAQ"), tool(get_ticket, name="Get_ticket", user=user)]
    reply = await ctx.ask(IT_PROMPT.format(language=ctx.text("helpdesk.language")), question, tools=tools)
    results = [call.response for call in reply.calls if call.status == 200]
    is_forbidden = any(call.status == 403 for call in reply.calls)

    # Only what a tool found may be said, and the model never saw a ticket that is somebody else's.
    ids = (row["id"] for result in results for row in result.get("results", [result]))
    sources = list(dict.fromkeys(ids)) if reply.text else []
    said = [reply.text] if sources else refusals(reply.text)
    if is_forbidden or not said:
        said.append(ctx.text("helpdesk.not_yours" if is_forbidden else "helpdesk.nothing_found"))
    route = _route(ctx, bool(sources) and not is_forbidden and not has_declined(reply.text))
    return {"route": route, "answer": " ".join(said), "tools_used": reply.tools_used, "sources": sources}


async def meeting_agent(ctx: Context[Helpdesk], notes: Any = None, title: Any = None) -> dict[str, Any]:
    if not _text(notes):
        raise Refused(400, "notes are required")
    reply = await ctx.ask(MEETING_PROMPT, _text(notes), response_format={"type": "json_object"})
    read = _object_in(reply.text)
    unknown = ctx.text("helpdesk.unknown")
    listed = read.get("actions")
    actions = [
        {
            "owner": _text(item.get("owner")) or unknown,
            "task": _text(item.get("task")),
            "due": _text(item.get("due")) or unknown,
        }
        for item in (listed if isinstance(listed, list) else [])
        if isinstance(item, dict) and _text(item.get("task"))
    ]
    summary = _text(read.get("summary")) if actions else ctx.text("helpdesk.no_actions")
    title = _text(title) or ctx.text("helpdesk.untitled")
    route = _route(ctx, bool(actions))
    return {"route": route, "title": title, "count": len(actions), "summary": summary, "actions": actions}


def _object_in(text: str) -> dict[str, Any]:
    """The JSON object in a model's text, whatever stands around it."""
    text = text.rpartition("</think>")[2]
    try:
        found = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
