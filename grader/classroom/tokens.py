"""The students' tokens. Only their hashes are kept, so a token can be checked but never shown again."""

import hashlib
import secrets
import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class Holder:
    student: str
    is_valid: bool  # False once it has been replaced


def new_token() -> str:
    return f"sk-class-{secrets.token_hex(20)}"


def holder(db: sqlite3.Connection, token: str) -> Holder | None:
    row = db.execute("SELECT student, is_valid FROM tokens WHERE hash = ?", (_hash(token),)).fetchone()
    return Holder(row[0], bool(row[1])) if row else None


def names(db: sqlite3.Connection) -> dict[str, str]:
    """The name of everybody who has a token, by id."""
    return dict(db.execute("SELECT student, name FROM students ORDER BY student"))


def enter(db: sqlite3.Connection, students: dict[str, str], tokens: dict[str, str]) -> None:
    """Bring the names up to date, and put each token in the place of its student's last."""
    with db:
        db.executemany("REPLACE INTO students VALUES (?, ?)", students.items())
        db.executemany("UPDATE tokens SET is_valid = 0 WHERE student = ?", [(one,) for one in tokens])
        db.executemany("INSERT INTO tokens VALUES (?, ?, 1)", [(_hash(t), one) for one, t in tokens.items()])


def _hash(token: str) -> str:
    # A token is 160 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
