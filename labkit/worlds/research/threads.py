"""The record of threads and runs. What a graph has done so far is in its checkpoints, not here."""

import sqlite3
import uuid
import weakref
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

VERSION = 1
ASSISTANT_ID = "fe096781-5601-53d2-b2f6-0d3403f7e9ca"
GRAPH_ID = "agent"

_TABLES = f"""
CREATE TABLE IF NOT EXISTS labkit_threads (id TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS labkit_runs (id TEXT PRIMARY KEY, thread TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS labkit_runs_by_thread ON labkit_runs (thread);
PRAGMA user_version = {VERSION};
"""


def now() -> str:
    return datetime.now(UTC).isoformat()


def new_id() -> str:
    return str(uuid.uuid4())


class _Record(BaseModel):
    thread_id: str
    created_at: str = Field(default_factory=now)
    updated_at: str = Field(default_factory=now)
    metadata: dict[str, Any] = {}


class Thread(_Record):
    status: Literal["idle", "busy", "interrupted", "error"] = "idle"


class Run(_Record):
    run_id: str = Field(default_factory=new_id)
    assistant_id: str = ASSISTANT_ID
    status: Literal["pending", "running", "success", "error", "timeout", "interrupted"] = "pending"
    multitask_strategy: str = "reject"
    error: dict[str, str] | None = None


class Threads:
    """In memory, or in a file that outlives the server."""

    def __init__(self, file: Path | None) -> None:
        self._db = sqlite3.connect(file or ":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise sqlite3.DatabaseError(f"version {version} is newer than this kit's {VERSION}")
        self._db.executescript(_TABLES)
        # A run that the last server left unfinished will never end.
        for (record,) in self._db.execute("SELECT record FROM labkit_runs").fetchall():
            run = Run.model_validate_json(record)
            if run.status in ("pending", "running"):
                self.save(run.model_copy(update={"status": "interrupted"}))

    def save(self, record: Thread | Run) -> None:
        record.updated_at = now()
        values = [record.thread_id, record.model_dump_json()]
        if isinstance(record, Run):
            self._db.execute(
                "INSERT INTO labkit_runs VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                [record.run_id, *values],
            )
        else:
            self._db.execute("INSERT OR REPLACE INTO labkit_threads VALUES (?, ?)", values)

    def thread(self, thread_id: str) -> Thread | None:
        row = self._db.execute("SELECT record FROM labkit_threads WHERE id = ?", [thread_id]).fetchone()
        return Thread.model_validate_json(row[0]) if row else None

    def runs(self, thread_id: str) -> list[Run]:
        """The newest first."""
        rows = self._db.execute(
            "SELECT record FROM labkit_runs WHERE thread = ? ORDER BY rowid DESC", [thread_id]
        )
        return [Run.model_validate_json(record) for (record,) in rows]
