"""Whose each stored response is. To the provider the whole class is one account, so it cannot tell."""

import sqlite3
from datetime import date, timedelta

KEPT_DAYS = 31  # OpenAI keeps a response for 30


class StoredItems:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        with db:
            oldest = date.today() - timedelta(days=KEPT_DAYS)
            db.execute("DELETE FROM stored_items WHERE day < ?", (oldest.isoformat(),))

    def add(self, student: str, sizes: dict[str, int]) -> None:
        """`sizes` has, for each id, the tokens that naming it adds to a prompt."""
        rows = [(student, name, tokens, date.today().isoformat()) for name, tokens in sizes.items()]
        with self._db:
            self._db.executemany("REPLACE INTO stored_items VALUES (?, ?, ?, ?)", rows)

    def size(self, student: str, name: str) -> int | None:
        query = "SELECT tokens FROM stored_items WHERE student = ? AND id = ?"
        row = self._db.execute(query, (student, name)).fetchone() if name.isprintable() else None
        return row[0] if row else None
