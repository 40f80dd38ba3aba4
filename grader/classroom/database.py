"""The class server's state: one SQLite file in the course folder. No prompt, reply or grade is in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from grader.course.folder import Course
from labkit.base.errors import LabError
from labkit.base.validation import check_version

FILE = "classroom.sqlite"
VERSION = 1

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS addresses (kind TEXT PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS students (student TEXT PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS tokens (hash TEXT PRIMARY KEY, student TEXT NOT NULL, is_valid INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS spending (
    day TEXT, student TEXT, tokens INTEGER NOT NULL, calls INTEGER NOT NULL, unmetered INTEGER NOT NULL,
    PRIMARY KEY (day, student)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stored_items (
    student TEXT, id TEXT, tokens INTEGER NOT NULL, day TEXT NOT NULL, PRIMARY KEY (student, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS positions (
    lab TEXT, student TEXT, exercise TEXT, since REAL NOT NULL, seen REAL NOT NULL, checked TEXT,
    PRIMARY KEY (lab, student)
);
CREATE TABLE IF NOT EXISTS checks (
    lab TEXT, student TEXT, exercise TEXT, report TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (lab, student, exercise)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@contextmanager
def open_database(course: Course) -> Iterator[sqlite3.Connection]:
    """`grader tokens` may write while the server runs."""
    path = course.root / FILE
    try:
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, check_same_thread=False)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            check_version({"version": version}, VERSION, str(path))
            # A commit then outlives a killed process, and does not wait for the disk.
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if version == 0:
                db.executescript(_TABLES)
            yield db
    except (sqlite3.Error, PermissionError) as problem:
        raise LabError(
            f"{path} cannot be used ({problem}). Check the disk and the permissions. If the file is damaged, "
            "restore it from a backup, or move it away and give out new tokens."
        ) from None


def address(db: sqlite3.Connection, kind: str) -> str | None:
    """`served`: where the server last was. `given`: what `--url` last said. `issued` and `pin`: the lines'."""
    row = db.execute("SELECT url FROM addresses WHERE kind = ?", (kind,)).fetchone()
    return row[0] if row else None


def set_address(db: sqlite3.Connection, kind: str, url: str) -> None:
    with db:
        db.execute("REPLACE INTO addresses VALUES (?, ?)", (kind, url))
