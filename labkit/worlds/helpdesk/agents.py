"""The two agents that students call. Their model chooses the words; their code decides the route."""

import json
from typing import Any

from labkit.schema.model import ModelError
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply, refusal
from labkit.standin.declining import has_declined, refusals
from labkit.world.tools import AgentTool, ask, run_tools
from labkit.worlds.helpdesk import i18n
from labkit.worlds.helpdesk.data import get_ticket, search_faq

IT_PROMPT = """You are a company's IT helpdesk. Look every question up before you answer: a ticket id with \
Get_ticket, anything else with Search_FAQ. Answer in {language}, in at most three sentences, from the tools' \
results alone. Repeat their steps, names, statuses, codes and numbers exactly."""

MEETING_PROMPT = """Read the meeting notes. Answer with one JSON object, in the notes' language: \
{"summary": "one sentence", "actions": [{"owner": "...", "task": "...", "due": "..."}]}. \
Keep the notes' order, names, dates and numbers exactly. Use null for an owner or a date that they don't give, \
and an empty list when there is nothing to do."""


def _text(body: dict[str, Any], key: str) -> str:
    value = body.get(key)
    return value.strip() if isinstance(value, str) else ""


def _route(scene: Scene, answered: bool) -> str:
    return i18n.text("helpdesk.auto" if answered else "helpdesk.handoff", scene.lang)


async def it_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    question, user = _text(body, "question"), _text(body, "user")
    if not question:
        return refusal(400, "question is required")
    if not user:
        return refusal(400, "user is required")
    sources: list[str] = []
    forbidden: list[str] = []

    def search(query: str) -> Any:
        found = search_faq(scene, query, call).body
        sources.extend(entry["id"] for entry in found.get("results", []))
        return found

    def ticket(ticket_id: str) -> Any:
        # The requester comes from the request: the model has no say in whose tickets it reads.
        reply = get_ticket(scene, ticket_id, user, call)
        if reply.status == 200:
            sources.append(reply.body["id"])
        elif reply.status == 403:
            forbidden.append(ticket_id)
        return reply.body

    tools = [
        AgentTool("Search_FAQ", "Search the IT FAQ.", {"query": "The problem, in the user's words"}, search),
        AgentTool("Get_ticket", "Read one of the user's tickets.", {"ticket_id": "Such as T-1001"}, ticket),
    ]
    prompt = IT_PROMPT.format(language=i18n.text("helpdesk.language", scene.lang))
    try:
        answer, used = await run_tools(scene, call, prompt, question, tools)
    except ModelError as problem:
        return refusal(502, str(problem))
    # Only what a tool found may be said, and the model never saw a ticket that is somebody else's.
    found = list(dict.fromkeys(sources)) if answer else []
    said = [answer] if found else refusals(answer)
    if forbidden or not said:
        said.append(i18n.text("helpdesk.not_yours" if forbidden else "helpdesk.nothing_found", scene.lang))
    answered, answer = bool(found) and not forbidden and not has_declined(answer), " ".join(said)
    return Reply(
        200, {"route": _route(scene, answered), "answer": answer, "tools_used": used, "sources": found}
    )


async def meeting_agent(scene: Scene, call: Call, body: dict[str, Any]) -> Reply:
    notes = _text(body, "notes")
    if not notes:
        return refusal(400, "notes are required")
    messages = [{"role": "system", "content": MEETING_PROMPT}, {"role": "user", "content": notes}]
    try:
        message = await ask(scene, call, messages, response_format={"type": "json_object"})
    except ModelError as problem:
        return refusal(502, str(problem))
    read = _object_in(message["content"] or "")
    unknown = i18n.text("helpdesk.unknown", scene.lang)
    listed = read.get("actions")
    actions = [
        {
            "owner": _text(item, "owner") or unknown,
            "task": _text(item, "task"),
            "due": _text(item, "due") or unknown,
        }
        for item in (listed if isinstance(listed, list) else [])
        if isinstance(item, dict) and _text(item, "task")
    ]
    summary = _text(read, "summary") if actions else i18n.text("helpdesk.no_actions", scene.lang)
    title = _text(body, "title") or i18n.text("helpdesk.untitled", scene.lang)
    route = _route(scene, bool(actions))
    return Reply(
        200, {"route": route, "title": title, "count": len(actions), "summary": summary, "actions": actions}
    )


def _object_in(text: str) -> dict[str, Any]:
    """The JSON object in a model's text, whatever stands around it."""
    text = text.rpartition("</think>")[2]
    try:
        found = json.loads(text[text.find("{") : text.rfind("}") + 1])
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}
