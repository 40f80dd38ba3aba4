"""How the offline models answer the calls that the IT and meeting agents make."""

from typing import Any, NamedTuple

from labkit.schema.model import ModelReply, ModelRequest, calling
from labkit.standin.declining import MAX_QUOTE
from labkit.standin.prompts import data_in, find_user_message, instructions, missing_names
from labkit.standin.schemas import text_fields
from labkit.standin.shapes import prose, structured
from labkit.world import Context
from labkit.worlds.helpdesk.data import TICKET_ID, Helpdesk
from labkit.worlds.helpdesk.faq_reading import faq_query
from labkit.worlds.helpdesk.language import read_actions, read_tasks
from labkit.worlds.helpdesk.script import Action, not_followed, script_of

MINUTES_KEYS = ("summary", "actions", "owner", "task", "due")
MAX_LOOKUPS = 10


class _Lookup(NamedTuple):
    tool: str
    query: str
    words: str  # the user's own


def look_up(request: ModelRequest, ctx: Context[Helpdesk]) -> ModelReply | None:
    if not {"Search_FAQ", "Get_ticket"} & request.functions.keys():
        return None
    user_message = find_user_message(request, None, "question")
    if user_message is None:
        return prose(
            request,
            ctx.text("helpdesk.which_request"),
            ctx.text("helpdesk.no_message"),
        )
    lookups, remarks = _lookups(user_message.text, ctx)
    made = request.exchanges()
    if not made and (wanted := [lookup for lookup in lookups if lookup.tool in request.functions]):
        fields = {name: text_fields(tool.parameters) or ["query"] for name, tool in request.functions.items()}
        return ModelReply(calls=tuple(calling(one.tool, {fields[one.tool][0]: one.query}) for one in wanted))
    asked = {one.query: one.words for one in lookups}
    findings = []
    for call, result in made:
        arguments = data_in(call.arguments)
        query = str(next(iter(arguments.values()), "") if isinstance(arguments, dict) else arguments)
        findings.append(_finding(data_in(result), ctx) or _no_answer(asked.get(query, query), ctx))
    return ModelReply(" ".join(dict.fromkeys([*findings, *remarks])) or ctx.text("helpdesk.nothing_found"))


def _lookups(question: str, ctx: Context[Helpdesk]) -> tuple[list[_Lookup], list[str]]:
    """What to look up, and what to say about the rest of the question."""
    if ctx.script is not None:
        # A script has settled what the tasks are, and the student's code may word the question as it likes.
        return _tickets(question) or [_Lookup("Search_FAQ", question, question)], []
    lookups, remarks = [], []
    for task in read_tasks(question):
        if task.followed and task.type != "it":
            remarks.append(_no_answer(task.text, ctx))
        elif task.followed and (tickets := _tickets(task.text)):
            lookups += tickets
        elif task.followed and (query := faq_query(task, ctx.state)):
            lookups.append(_Lookup("Search_FAQ", query, task.text))
        else:
            remarks.append(not_followed(task.text, ctx))
    remarks += [not_followed(one.words, ctx) for one in lookups[MAX_LOOKUPS : MAX_LOOKUPS + 1]]
    return lookups[:MAX_LOOKUPS], remarks


def _tickets(text: str) -> list[_Lookup]:
    ids = dict.fromkeys(f"T-{number}" for number in TICKET_ID.findall(text))
    return [_Lookup("Get_ticket", one, one) for one in ids][: MAX_LOOKUPS + 1]


def _no_answer(text: str, ctx: Context[Helpdesk]) -> str:
    return ctx.text("helpdesk.no_answer_to", text=text[:MAX_QUOTE])


def _finding(result: Any, ctx: Context[Helpdesk]) -> str:
    if isinstance(result, str):
        return result
    if isinstance(result, dict) and result.keys() >= {"id", "subject", "status", "assignee", "note"}:
        return ctx.text("helpdesk.ticket", **result).strip()
    entries = result.get("results") if isinstance(result, dict) else result
    return " ".join(str(entry.get("answer", "")) for entry in entries or [] if isinstance(entry, dict))


def take_minutes(request: ModelRequest, ctx: Context[Helpdesk]) -> ModelReply | None:
    user_message = find_user_message(request, ctx.input, "notes", MINUTES_KEYS)
    told = instructions(request, user_message.text if user_message else "")
    # A splitter's prompt may describe the meeting type in these very words.
    if user_message is None or missing_names(told, MINUTES_KEYS) or not missing_names(told, ("type", "text")):
        return None
    actions = script_of(ctx).actions if user_message.is_request else None
    if actions is None:
        actions = [
            Action(owner=one.owner, task=one.task, due=one.due) for one in read_actions(user_message.text)
        ]
    summary = ctx.text("helpdesk.summary", count=len(actions))
    return structured(request, {"summary": summary, "actions": [action.model_dump() for action in actions]})
