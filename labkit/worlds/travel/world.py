"""The travel desk's parts. docs/travel.md describes them."""

from typing import Any

from labkit.world import Context, World, route
from labkit.worlds.travel.agents import booking_agent, flight_agent, hotel_agent
from labkit.worlds.travel.data import Agency, Booking, edition, open_agency


def staff(ctx: Context[Agency]) -> dict[str, Any]:
    return {one.id: one.model_dump(exclude={"id"}) for one in ctx.state.staff}


def bookings(ctx: Context[Agency]) -> list[Booking]:
    return ctx.state.bookings


def rules(lang: str) -> list[dict[str, Any]]:
    blank = dict.fromkeys(["type", "city", "date", "after"])
    plans = [
        {
            "when": [one["message"], "steps", *blank],
            "json": {"steps": [blank | step for step in one["steps"]]},
        }
        for one in edition(lang)["plans"]
    ]
    return [*edition(lang)["rules"], *plans]


WORLD = World(
    data=Agency,
    build=open_agency,
    agents=[flight_agent, hotel_agent, booking_agent],
    routes=[route("GET /travel/staff", staff), route("GET /travel/bookings", bookings)],
    rules={"en": rules("en"), "ko": rules("ko")},
)
