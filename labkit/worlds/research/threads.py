"""The record of threads and runs. What a graph has done so far is in its checkpoints, not here."""

import os
import sqlite3
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

VERSION = 1
ASSISTANT_ID = "fe096781-5601-53d2-b2f6-0d3403f7e9ca"
GRAPH_ID = "agent"

Status = Literal["idle", "busy", "interrupted", "error"]

_TABLES = f"""
CREATE TABLE IF NOT EXISTS labkit_threads (id TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS labkit_runs (id TEXT PRIMARY KEY, thread TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS labkit_runs_by_thread ON labkit_runs (thread);
CREATE TABLE IF NOT EXISTS labkit_locks (thread TEXT PRIMARY KEY, run TEXT, pid INTEGER, born REAL);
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
    status: Status = "idle"
    request: str = ""  # the kit's own addition: how its first message begins


class Run(_Record):
    run_id: str = Field(default_factory=new_id)
    assistant_id: str = ASSISTANT_ID
    status: Literal["pending", "running", "success", "error", "timeout", "interrupted"] = "pending"
    multitask_strategy: str = "reject"
    error: dict[str, str] | None = None
    declined: list[str] = []  # the kit's own addition: what a stand-in said that it did not follow

    @property
    def is_open(self) -> bool:
        return self.status in ("pending", "running")


class Threads:
    """In memory, or in a file that outlives the process, and that other processes may be using too."""

    def __init__(self, file: Path | None) -> None:
        self._db = sqlite3.connect(file or ":memory:", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._db.close)
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise sqlite3.DatabaseError(f"version {version} is newer than this kit's {VERSION}")
        self._db.executescript(_TABLES)

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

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

    @contextmanager
    def changing(self, thread: Thread) -> Iterator[Thread]:
        """The thread's latest record, which is saved afterwards."""
        with self._exclusively():
            latest = self.thread(thread.thread_id) or thread
            yield latest
            self.save(latest)

    def thread(self, thread_id: str) -> Thread | None:
        row = self._db.execute("SELECT record FROM labkit_threads WHERE id = ?", [thread_id]).fetchone()
        return Thread.model_validate_json(row[0]) if row else None

    def threads(self) -> list[Thread]:
        """The one that changed last comes first."""
        rows = self._db.execute("SELECT record FROM labkit_threads ORDER BY rowid DESC")
        return [Thread.model_validate_json(record) for (record,) in rows]

    def runs(self, thread_id: str) -> list[Run]:
        """The newest first."""
        under_way = self.under_way(thread_id)
        rows = self._db.execute(
            "SELECT record FROM labkit_runs WHERE thread = ? ORDER BY rowid DESC", [thread_id]
        )
        runs = [Run.model_validate_json(record) for (record,) in rows]
        for run in runs:
            if run.is_open and run.run_id != under_way:
                run.status = "interrupted"  # its process ended first
        return runs

    def under_way(self, thread_id: str) -> str | None:
        """The id of the run that a living process has on this thread."""
        row = self._db.execute(
            "SELECT run, pid, born FROM labkit_locks WHERE thread = ?", [thread_id]
        ).fetchone()
        return str(row[0]) if row and _born(row[1]) == row[2] else None

    def lock(self, run: Run) -> bool:
        """Reserve the run's thread for it, unless another run has it."""
        with self._exclusively():
            if self.under_way(run.thread_id):
                return False
            lock = [run.thread_id, run.run_id, os.getpid(), _born(os.getpid())]
            self._db.execute("INSERT OR REPLACE INTO labkit_locks VALUES (?, ?, ?, ?)", lock)
            return True

    def unlock(self, run: Run) -> None:
        self._db.execute("DELETE FROM labkit_locks WHERE run = ?", [run.run_id])


def _born(pid: int) -> float | None:
    """Tells a process from a later one with its number. None if it has ended."""
    import psutil

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except psutil.Error:
        return None
