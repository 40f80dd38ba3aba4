"""How the offline models answer the calls that the IT and meeting agents make."""

from typing import Any

from labkit.editions import say
from labkit.language import read_actions
from labkit.models.chat import Answer, Chat, calling
from labkit.models.prompts import data_in, hear, instructions, unnamed
from labkit.models.schemas import text_fields
from labkit.models.shapes import prose, structured
from labkit.server.scene import Scene
from labkit.worlds.helpdesk.data import TICKET_ID
from labkit.worlds.helpdesk.reading import Action, script_of

MINUTES_KEYS = ("summary", "actions", "owner", "task", "due")
MAX_TICKETS = 10


def look_up(chat: Chat, scene: Scene) -> Answer | None:
    if not {"Search_FAQ", "Get_ticket"} & chat.functions.keys():
        return None
    heard = hear(chat, None, "question")
    if heard is None:
        return prose(chat, say("helpdesk.which_request", scene.lang), say("helpdesk.no_message", scene.lang))
    if made := chat.exchanges():
        return Answer(" ".join(_finding(data_in(result), scene) for _, result in made))
    tickets = list(dict.fromkeys(f"T-{number}" for number in TICKET_ID.findall(heard.text)))[:MAX_TICKETS]
    name, values = ("Get_ticket", tickets)
    if not tickets or name not in chat.functions:
        name, values = ("Search_FAQ", [heard.text])
    if name not in chat.functions:
        return prose(chat, say("helpdesk.nothing_found", scene.lang))
    field = next(iter(text_fields(chat.functions[name].parameters)), "query")
    return Answer(calls=tuple(calling(name, {field: value}) for value in values))


def _finding(result: Any, scene: Scene) -> str:
    if isinstance(result, str):
        return result
    if isinstance(result, dict) and result.keys() >= {"id", "subject", "status", "assignee", "note"}:
        return say("helpdesk.ticket", scene.lang, **result).strip()
    entries = result.get("results") if isinstance(result, dict) else result
    answers = [str(entry.get("answer", "")) for entry in entries or [] if isinstance(entry, dict)]
    return " ".join(answers) or say("helpdesk.nothing_found", scene.lang)


def take_minutes(chat: Chat, scene: Scene) -> Answer | None:
    heard = hear(chat, scene.request, "notes", MINUTES_KEYS)
    told = instructions(chat, heard.text if heard else "")
    # A splitter's prompt may describe the meeting type in these very words.
    if heard is None or unnamed(told, MINUTES_KEYS) or not unnamed(told, ("type", "text")):
        return None
    actions = script_of(scene).actions if heard.is_request else None
    if actions is None:
        actions = [Action(owner=one.owner, task=one.task, due=one.due) for one in read_actions(heard.text)]
    summary = say("helpdesk.summary", scene.lang, count=len(actions))
    return structured(chat, {"summary": summary, "actions": [action.model_dump() for action in actions]})
