"""One research world: its documents, its threads, and the runs under way."""

import asyncio
import secrets
from pathlib import Path

from labkit.base.i18n import Lang
from labkit.worlds.research.corpus import Data, sample
from labkit.worlds.research.threads import Threads


class Research:
    def __init__(self, lang: Lang, data: Data) -> None:
        self.id = secrets.token_hex(8)  # names its checkpoint file in the student's process
        self.documents = [*data.documents, *sample()]
        self.has_own_documents = bool(data.documents)
        self.busy: set[str] = set()  # the threads that have a run in this process
        self.running: dict[str, asyncio.Task[None]] = {}  # by run
        self._threads: Threads | None = None

    def threads(self, file: Path | None) -> Threads:
        if self._threads is None:
            self._threads = Threads(file)
        return self._threads
