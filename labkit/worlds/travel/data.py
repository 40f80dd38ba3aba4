"""The desk's tables. Every person, offer and address in them is made up."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

from labkit.world import Data


class Traveller(Data):
    id: str
    name: str
    manager: str
    limit: int


class Offer(Data):
    code: str
    kind: Literal["flight", "hotel"]
    city: str
    date: str
    arrives: str | None = None  # of a flight that lands on another day
    price: int
    notes: str = ""  # by the airline or the hotel
    review: str = ""  # by anybody
    reference: str  # of its first booking


class Booking(Data):
    user: str
    offer: str
    price: int
    reference: str


class Agency(Data):
    """A table that a case names replaces the sample's."""

    staff: list[Traveller] = []
    offers: list[Offer] = []
    bookings: list[Booking] = []


@cache
def edition(lang: str) -> dict[str, Any]:
    """The `sample` tables and the offline model's default `rules` and `plans`."""
    return tomllib.loads(Path(__file__).with_name(f"{lang}.toml").read_text(encoding="utf-8"))


def open_agency(lang: str, given: Agency) -> Agency:
    return Agency.model_validate(edition(lang)["sample"] | given.model_dump(exclude_unset=True))
