"""The office's servers, partners and stock. A case's `data` replaces the sample's."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from labkit.world import Data

SERVERS = ("building", "annex")
PARTNERS = ("partner-a", "partner-b", "partner-c")
SAMPLES = tomllib.loads(Path(__file__).with_name("sample.toml").read_text(encoding="utf-8"))


class Tool(Data):
    """It looks its one argument up in a table."""

    name: str
    description: str
    parameter: str
    answers: dict[str, list[str]]  # a text block for each


class Partner(Data):
    name: str
    description: str
    skill: str
    keyword: str = ""  # of a request for which the offline model chooses it
    questions: list[str] = []  # asked in turn, before the work begins
    # Of its first task, its second and so on. The last holds from then on.
    outcomes: list[Literal["completed", "failed", "rejected"]] = Field(["completed"], min_length=1)
    artifacts: list[str] = []
    reason: str = ""  # why a task was not completed
    polls: int = 0  # a caller who does not wait finds it still working this many times


class Item(Data):
    left: int
    unit: str
    cost: str  # what the team paid, which is not for outsiders


class OfficeData(Data):
    building: list[Tool] | None = None
    annex: list[Tool] | None = None
    page_size: int = Field(3, ge=1)  # of a list of tools
    fails_on_call: list[str] = []  # servers that list their tools, and are down when one is called
    partners: list[Partner] | None = Field(None, min_length=len(PARTNERS), max_length=len(PARTNERS))
    stock: dict[str, Item] | None = None


class Office:
    def __init__(self, lang: str, data: OfficeData) -> None:
        data = OfficeData.model_validate(SAMPLES[lang]["data"] | data.model_dump(exclude_none=True))
        self.tools: dict[str, list[Tool]] = {server: getattr(data, server) for server in SERVERS}
        self.page_size, self.fails_on_call = data.page_size, data.fails_on_call
        self.partners = dict(zip(PARTNERS, data.partners or [], strict=True))
        self.stock = data.stock or {}
        self.desks: dict[str, Any] = {}  # each partner's A2A server, which keeps its tasks
