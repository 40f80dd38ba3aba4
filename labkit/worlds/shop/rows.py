"""What the shop's tables hold, and so what a case's `data` may add to them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import Strict

DEFAULT_CUSTOMER = "C001"


class Customer(Strict):
    id: str
    name: str = ""
    tier: str = ""
    points: int = 0


class Product(Strict):
    id: str
    name: str = ""
    price: int = 0
    keywords: str = ""
    replaced_by: str = ""  # the name of the product that is sold in its place
    options: dict[str, int] = {}  # each option's stock


class Order(Strict):
    id: str
    customer: str = DEFAULT_CUSTOMER
    product: str = ""  # its name
    option: str = ""
    placed: str = ""  # YYYY-MM-DD
    status: str = ""
    note: str = ""


class Clause(Strict):
    id: str
    title: str = ""
    text: str = ""
    keywords: str = ""
    applies_to: list[str] = []  # tiers, or statuses of an order; none: it holds for everybody


class Data(Strict):
    """Added to the sample data. A row with a sample's id changes the fields that it gives."""

    customers: list[Customer] = []
    products: list[Product] = []
    orders: list[Order] = []
    clauses: list[Clause] = []


@cache
def sample(lang: Lang) -> Data:
    def edition(node: Any) -> Any:
        if isinstance(node, dict):
            return node[lang] if node.keys() == set(LANGS) else {key: edition(node[key]) for key in node}
        return [edition(item) for item in node] if isinstance(node, list) else node

    text = Path(__file__).with_name("sample.toml").read_text(encoding="utf-8")
    return Data.model_validate(edition(tomllib.loads(text)))
