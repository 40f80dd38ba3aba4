"""Tell the class's board how each check went, from a thread, so that no check waits for the server."""

import atexit
import contextvars
import re
import threading
from collections.abc import Iterable
from contextlib import suppress

import httpx

from labkit.models.membership import Membership
from labkit.schema.classroom import MAX_LISTED, MAX_NAME, Check
from labkit.schema.results import Report

RETRY_SECONDS = 15
EXIT_SECONDS = 1
_ERROR_TYPE = re.compile(r"(\w+)(?::|\Z)")


def summary(lab: str, report: Report, has_own_cases: bool, cell_errors: Iterable[str] = ()) -> Check:
    """All that leaves the notebook. An error's message, and the names of a student's own cases, stay in it."""
    cases = report.by_case()
    failed = [runs[0].case for runs in cases if not all(run.passed for run in runs)]
    errors = [*cell_errors]
    for result in report.failures():
        errors.append("TimeoutError" if result.timed_out else result.crash.error if result.crash else "")
    return Check(
        lab=lab,
        exercise=report.exercise or "",
        passed=len(cases) - len(failed),
        total=len(cases),
        ok=report.ok,
        failed=[] if has_own_cases else _listed(failed),
        errors=_listed(found[1] for error in errors if (found := _ERROR_TYPE.match(error))),
    )


def _listed(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name[:MAX_NAME] for name in names))[:MAX_LISTED]


class Reporter:
    """While the server is away, each exercise's latest check is kept for it."""

    def __init__(self) -> None:
        self._member: Membership | None = None
        self._waiting: dict[tuple[str, str], Check] = {}
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._is_away = False

    def follow(self, member: Membership | None) -> None:
        """Report to this server from now on. With None, to nobody."""
        with self._changed:
            self._member = member if member and not member.is_refused else None
            if self._member is None:
                self._waiting.clear()
            self._changed.notify_all()

    def send(self, check: Check) -> None:
        with self._changed:
            if self._member is None:
                return
            self._waiting.pop((check.lab, check.exercise), None)
            self._waiting[check.lab, check.exercise] = check
            self._changed.notify_all()
            if self._thread is None:
                # An empty context, or a kernel would tie the thread to the cell that started it.
                self._thread = threading.Thread(
                    target=contextvars.Context().run, args=(self._run,), name="labkit-reports", daemon=True
                )
                self._thread.start()
                atexit.register(self.wait, EXIT_SECONDS)

    def wait(self, seconds: float) -> None:
        """Until all is sent, or the server is known to be away. A script may end right after its check."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_away or not self._waiting, seconds)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                member, (key, check) = self._member, next(iter(self._waiting.items()))
            is_settled = member is None or _post(member, check)
            with self._changed:
                if is_settled and self._waiting.get(key) is check:
                    del self._waiting[key]
                self._is_away = not is_settled
                self._changed.notify_all()
                if self._is_away:
                    self._changed.wait(RETRY_SECONDS)


def _post(member: Membership, check: Check) -> bool:
    """False if it is worth sending again."""
    with (
        suppress(httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError),
        member.client() as client,
    ):
        status = client.post("/class/checks", json=check.model_dump()).status_code
        return status in (204, 400, 401, 413)
    return False


reporter = Reporter()
