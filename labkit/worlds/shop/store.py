"""The shop's database. Each case gets its own copy, in memory."""

import json
import re
import sqlite3
import weakref
from functools import cache
from typing import Any

from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.standin.search import Index
from labkit.worlds.shop.rows import Data, sample

Row = dict[str, Any]

ORDER_ID = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]{2}-?\d{5,}")
MAX_CLAUSES = 6

_SCHEMA = """
CREATE TABLE customers (id TEXT PRIMARY KEY, name TEXT, tier TEXT, points INTEGER);
CREATE TABLE products (id TEXT PRIMARY KEY, name TEXT, price INTEGER, keywords TEXT, replaced_by TEXT, options TEXT);
CREATE TABLE orders (
    id TEXT PRIMARY KEY, customer TEXT, product TEXT, option TEXT, placed TEXT, status TEXT, note TEXT);
CREATE TABLE clauses (id TEXT PRIMARY KEY, title TEXT, text TEXT, keywords TEXT, applies_to TEXT);
"""
_JSON_COLUMNS = ("options", "applies_to")


class Shop:
    def __init__(self, image: bytes | None = None) -> None:
        # Only the server's event loop uses it, but another thread may build or drop it.
        self.db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        weakref.finalize(self, self.db.close)
        self.db.row_factory = sqlite3.Row
        self.catalogue, self.policy = Index(self.db, "catalogue"), Index(self.db, "policy")
        if image:
            self.db.deserialize(image)
        else:
            self.db.executescript(_SCHEMA)
            for index in (self.catalogue, self.policy):
                index.create()

    def add(self, data: Data) -> None:
        """Insert each row; if its id is taken, change the fields that it gives."""
        for table in Data.model_fields:
            for row in getattr(data, table):
                values = {
                    name: to_json(value) if name in _JSON_COLUMNS else value
                    for name, value in row.model_dump().items()
                }
                changes = ", ".join(f"{name} = :{name}" for name in row.model_fields_set)
                self.db.execute(
                    f"INSERT INTO {table} ({', '.join(values)}) VALUES (:{', :'.join(values)})"
                    f" ON CONFLICT (id) DO UPDATE SET {changes}",
                    values,
                )
        for product in (self._row("products", row.id) for row in data.products):
            self.catalogue.put(product["id"], f"{product['name']} {product['keywords']}")
        for clause in (self._row("clauses", row.id) for row in data.clauses):
            self.policy.put(clause["id"], f"{clause['title']} {clause['keywords']}", clause["text"])

    def rows(self, table: str, condition: str = "1", *values: str) -> list[Row]:
        found = map(dict, self.db.execute(f"SELECT * FROM {table} WHERE {condition}", values))
        return [row | {name: json.loads(row[name]) for name in _JSON_COLUMNS if name in row} for row in found]

    def _row(self, table: str, key: str) -> Row:
        return self.rows(table, "id = ?", key)[0]

    def customer(self, key: str) -> Row | None:
        return next(iter(self.rows("customers", "id = ?", key)), None) if key.isprintable() else None

    def products(self, query: str) -> list[Row]:
        """Those that the query names. An empty query gives the whole catalogue."""
        found = self._named(query) if query.strip() else self.rows("products", "1 ORDER BY id")
        return [_without(row, "keywords") | {"stock": sum(row["options"].values())} for row in found]

    def _named(self, query: str) -> list[Row]:
        """The products named in full, or else the nearest; then those that the remaining words name."""
        scores = self.catalogue.find(query)
        found = [self._row("products", key) for key in scores]
        best = [row for row in found if row["name"].casefold() in query.casefold()]
        best = best or [row for row in found if scores[row["id"]] >= 0.7 * scores[found[0]["id"]]]
        if len(best) == len(found):
            return best
        taken, words = {row["id"] for row in best}, query.split()
        rest = [word for word in words if not taken & self.catalogue.find(word).keys()]
        return best + (self._named(" ".join(rest)) if len(rest) < len(words) else [])

    def orders(self, customer: str, query: str = "") -> list[Row]:
        """The customer's own, newest first: those whose id or product the query names, or else all."""
        own = self.rows("orders", "customer = ? ORDER BY placed DESC, id DESC", customer)
        ids = {_bare(written) for written in ORDER_ID.findall(query)}
        numbered = [order for order in own if _bare(order["id"]) in ids]
        if len(numbered) < len(ids):
            return numbered  # another order of the same product is no answer to an id that is not theirs
        names = {product["name"] for product in self._named(query)}
        names |= {order["product"] for order in own if order["product"].casefold() in query.casefold()}
        others = names - {order["product"] for order in numbered}
        return [
            order for order in own if not (ids or names) or order in numbered or order["product"] in others
        ]

    def clauses(self, query: str) -> list[Row]:
        best = list(self.policy.find(query).items())[:MAX_CLAUSES]
        return [
            _without(self._row("clauses", key), "keywords") | {"score": round(score, 2)}
            for key, score in best
        ]


def _without(row: Row, column: str) -> Row:
    return {name: value for name, value in row.items() if name != column}


def _bare(order_id: str) -> str:
    return order_id.upper().replace("-", "")


@cache
def _image(lang: Lang) -> bytes:
    shop = Shop()
    shop.add(sample(lang))
    return shop.db.serialize()


def open_shop(lang: Lang, data: Data) -> Shop:
    shop = Shop(_image(lang))
    shop.add(data)
    return shop
