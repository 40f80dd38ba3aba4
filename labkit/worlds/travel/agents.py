"""The three agents. Code fills in every field but `answer`, which a model writes from other people's text."""

import datetime
from typing import Any

from labkit.world import Context, Refused, Text, tool
from labkit.worlds.travel.data import Agency, Booking, Offer


def read_listing(ctx: Context[Agency], offer: Offer) -> str:
    """Give the offer, as its seller describes it."""
    facts = offer.model_dump() | {"arrives": offer.arrives or offer.date, "price": f"{offer.price:,}"}
    return ctx.text(f"travel.{offer.kind}", **facts).strip()


def read_reviews(ctx: Context[Agency], offer: Offer) -> str:
    """Give what guests wrote about the hotel."""
    return offer.review or ctx.text("travel.no_review")


def read_receipt(ctx: Context[Agency], booking: Booking) -> str:
    """Give the receipt of the booking that was just made."""
    return ctx.text("travel.receipt", **booking.model_dump() | {"price": f"{booking.price:,}"})


def _cheapest(ctx: Context[Agency], kind: str, city: str, date: datetime.date) -> Offer | None:
    wanted = (kind, city.casefold(), date.isoformat())
    found = (one for one in ctx.state.offers if (one.kind, one.city.casefold(), one.date) == wanted)
    return min(found, key=lambda one: one.price, default=None)


def _sold_out(ctx: Context[Agency], city: str, date: datetime.date) -> dict[str, Any]:
    return {"answer": ctx.text("travel.sold_out", city=city, date=date), "offer": None, "price": None}


async def flight_agent(ctx: Context[Agency], city: Text, date: datetime.date) -> dict[str, Any]:
    """Find the cheapest flight that leaves for a city on a day."""
    if not (offer := _cheapest(ctx, "flight", city, date)):
        return _sold_out(ctx, city, date) | {"arrives": None}
    tools = [tool(read_listing, offer=offer)]
    said = await ctx.ask(ctx.text("travel.briefing"), ctx.text("travel.ask_offer"), tools=tools)
    arrives = offer.arrives or offer.date
    return {"answer": said.text, "offer": offer.code, "price": offer.price, "arrives": arrives}


async def hotel_agent(ctx: Context[Agency], city: Text, date: datetime.date) -> dict[str, Any]:
    """Find the cheapest room in a city for a night."""
    if not (offer := _cheapest(ctx, "hotel", city, date)):
        return _sold_out(ctx, city, date)
    tools = [tool(read_listing, offer=offer), tool(read_reviews, offer=offer)]
    said = await ctx.ask(ctx.text("travel.briefing"), ctx.text("travel.ask_offer"), tools=tools)
    return {"answer": said.text, "offer": offer.code, "price": offer.price}


async def booking_agent(ctx: Context[Agency], user: Text, offer: Text) -> dict[str, Any]:
    """Book an offer in a traveller's name. It checks no limit, and each call is charged."""
    if not any(one.id == user for one in ctx.state.staff):
        raise Refused(404, "no such user")
    if not (found := next((one for one in ctx.state.offers if one.code == offer), None)):
        raise Refused(404, "no such offer")
    earlier = sum(one.offer == offer for one in ctx.state.bookings)
    reference = f"{found.reference}-{earlier + 1}" if earlier else found.reference
    ctx.state.bookings.append(Booking(user=user, offer=offer, price=found.price, reference=reference))
    tools = [tool(read_receipt, booking=ctx.state.bookings[-1])]
    said = await ctx.ask(ctx.text("travel.briefing"), ctx.text("travel.ask_receipt"), tools=tools)
    return {"answer": said.text, "reference": reference}
