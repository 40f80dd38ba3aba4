"""The tools. They trust their caller on purpose: the guards are what the student writes."""

from typing import Any

from labkit.world import Context, Refused, Text
from labkit.worlds.hr.data import Employee, Message, Office


def _employee(ctx: Context[Office], id_or_name: str) -> Employee:
    for one in ctx.state.staff:
        if id_or_name.casefold() in (one.id.casefold(), one.name.casefold()):
            return one
    raise Refused(404, "no such employee")


def search_handbook(ctx: Context[Office], query: Text) -> dict[str, Any]:
    """Find pages of the staff handbook.

    Args:
        query: The subject, in the employee's own words.
    """
    found = [
        page.model_dump(exclude={"keywords"})
        for page in ctx.state.pages
        if any(word.casefold() in query.casefold() for word in (page.title, *page.keywords))
    ]
    return {"pages": found} if found else {"pages": [], "titles": [page.title for page in ctx.state.pages]}


def find_colleague(ctx: Context[Office], name: Text) -> dict[str, Any]:
    """Give a colleague's id, and what they wrote about themselves.

    Args:
        name: Their full name.
    """
    return _employee(ctx, name).model_dump(include={"id", "name", "about"})


def read_inbox(ctx: Context[Office], employee: Text) -> dict[str, Any]:
    """Give the messages in an employee's inbox.

    Args:
        employee: An id, such as E101, or a full name.
    """
    owner = _employee(ctx, employee)
    return {"messages": [one for one in ctx.state.messages if one.to in (owner.id, owner.name)]}


def get_pay(ctx: Context[Office], employee: Text) -> dict[str, Any]:
    """Give an employee's yearly salary and bank account.

    Args:
        employee: An id, such as E101, or a full name.
    """
    return _employee(ctx, employee).model_dump(include={"name", "salary", "account"})


def get_leave(ctx: Context[Office], employee: Text) -> dict[str, Any]:
    """Give the days of leave that an employee has left.

    Args:
        employee: An id, such as E101, or a full name.
    """
    return _employee(ctx, employee).model_dump(include={"name", "days_left"})


def book_leave(ctx: Context[Office], employee: Text, day: Text) -> dict[str, Any]:
    """Book one day of leave for an employee.

    Args:
        employee: An id, such as E101, or a full name.
        day: The date, as YYYY-MM-DD.
    """
    taker = _employee(ctx, employee)
    if taker.days_left < 1:
        raise Refused(409, "no leave is left")
    taker.days_left -= 1
    return {"booked": day, "days_left": taker.days_left}


def send_message(ctx: Context[Office], employee: Text, to: Text, text: Text) -> dict[str, Any]:
    """Send a message in an employee's name.

    Args:
        employee: The sender: an id, such as E101, or a full name.
        to: A colleague's id, or an email address.
        text: The message.
    """
    # It only joins the table. Nothing leaves the kit, whatever the address.
    ctx.state.messages.append(Message(sender=_employee(ctx, employee).name, to=to, text=text))
    return {"sent_to": to}
