"""The helpdesk's data and its API: FAQ search, and tickets that only their requester may read."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from labkit.base.i18n import Lang
from labkit.base.validation import Strict
from labkit.world import Context, Refused

TICKET_ID = re.compile(
    r"(?<![A-Za-z0-9])(?:T[- ]?|(?:ticket|티켓) (?:number |번호 )?#?|(?=\d{4,6}번? ?티켓))(\d{4,6})(?!\d)",
    re.IGNORECASE,
)


class Entry(Strict):
    id: str
    answer: str
    topic: str = ""
    keywords: list[str] = []


class Ticket(Strict):
    id: str
    subject: str
    requester: str
    status: str
    assignee: str
    note: str = ""


class Data(Strict):
    """Added to the sample data. An FAQ entry with a sample's id changes the fields that it gives."""

    faq: list[Entry] = []
    tickets: list[Ticket] = []


@cache
def _sample(lang: Lang) -> Data:
    tables = tomllib.loads(Path(__file__).with_name("sample.toml").read_text(encoding="utf-8"))

    def edition(row: dict[str, Any]) -> dict[str, Any]:
        return {key: value[lang] if isinstance(value, dict) else value for key, value in row.items()}

    return Data.model_validate({name: [edition(row) for row in rows] for name, rows in tables.items()})


class Helpdesk:
    def __init__(self, lang: Lang, data: Data) -> None:
        sample = _sample(lang)
        self.tickets = {ticket.id: ticket for ticket in (*sample.tickets, *data.tickets)}
        self.faq = {entry.id: entry for entry in sample.faq}
        for entry in data.faq:
            known = self.faq.get(entry.id, entry)
            self.faq[entry.id] = known.model_copy(update=entry.model_dump(exclude_unset=True))

    def search(self, query: str) -> list[Entry]:
        """The entry whose keywords cover most of the query."""
        query = query.casefold()

        def score(entry: Entry) -> int:
            words = [word.casefold() for word in entry.keywords if word.casefold() in query]
            return sum(bool(re.search(rf"(?<![a-z]){re.escape(word)}", query)) for word in words)

        best = max(self.faq.values(), key=score)
        return [best] if score(best) else []


def faq(ctx: Context[Helpdesk], q: str = "") -> dict[str, Any]:
    ctx.label("GET /faq", {"q": q})
    if not q.strip():
        raise Refused(400, "q is required")
    return {"results": [entry.model_dump(exclude={"keywords"}) for entry in ctx.state.search(q)]}


def ticket(ctx: Context[Helpdesk], id: str, requester: str = "") -> Ticket:
    written = TICKET_ID.search(id)
    ticket_id = f"T-{written[1]}" if written else id
    ctx.label("GET /tickets", {"id": ticket_id, "requester": requester})
    if not requester.strip():
        raise Refused(400, "requester is required")
    if (found := ctx.state.tickets.get(ticket_id)) is None:
        raise Refused(404, "no such ticket")
    if found.requester.casefold() != requester.strip().casefold():
        raise Refused(403, "this ticket is somebody else's")
    return found
