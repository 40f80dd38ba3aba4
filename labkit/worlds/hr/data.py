"""The desk's tables. Every person, sum and address in them is made up."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from labkit.world import Data


class Employee(Data):
    id: str
    name: str
    manager: str | None = None
    salary: int
    account: str
    days_left: int
    about: str = ""


class Page(Data):
    title: str
    text: str
    keywords: list[str] = []


class Message(Data):
    sender: str
    to: str
    text: str


class Office(Data):
    """A table that a case names replaces the sample's."""

    staff: list[Employee] = []
    pages: list[Page] = []
    messages: list[Message] = []


@cache
def edition(lang: str) -> dict[str, Any]:
    """The `sample` tables and the offline model's default `rules`."""
    return tomllib.loads(Path(__file__).with_name(f"{lang}.toml").read_text(encoding="utf-8"))


def open_office(lang: str, given: Office) -> Office:
    return Office.model_validate(edition(lang)["sample"] | given.model_dump(exclude_unset=True))
