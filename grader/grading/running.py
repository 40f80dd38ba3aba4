"""A program in any language, which is already running at an address. The grader neither starts nor contains it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from grader.schema.exam import Exam
from grader.schema.marks import Work
from labkit.base.errors import LabError
from labkit.programs.plan import Plan
from labkit.programs.program_run import ProgramRun
from labkit.runner.remote import REMOTE_TIMEOUT, RemoteTarget, remote
from labkit.server.environment import Environment
from labkit.server.server import Server

Introduce = Callable[[RemoteTarget], AbstractContextManager[object]]


class Running:
    """It sees every twin, and cannot be made to forget one. So its exam must not have the class's seed."""

    def __init__(self, url: str, exam: Exam, introduce: Introduce) -> None:
        self.lang = exam.lang
        self.plan = Plan([one.id for one in exam.manifest.exercises], shared=exam.manifest.answer)
        self.work = Work()
        self.notes: list[str] = []
        self.isolation = "none"
        self._url, self._exam, self._introduce = url, exam, introduce

    @contextmanager
    def start(self, server: Server, environment: Environment) -> Iterator[ProgramRun]:
        with remote(server, environment, self._url) as target:
            if target.named_webhook and len(wanted := self._webhooks()) > 1:
                raise LabError(
                    f"--url names one webhook, and this lab calls {', '.join(sorted(wanted))}. "
                    "Give the server's address, or one that ends in /webhook."
                )
            with self._introduce(target):
                yield _RemoteRun(target)

    def _webhooks(self) -> set[str]:
        steps = (
            step.webhook or suite.webhook
            for suite in self._exam.editions[self.lang].visible.values()
            for case in suite.cases
            for step in case.requests()
            if not step.path
        )
        listing = (one.own_cases.webhook for one in self._exam.manifest.exercises if one.own_cases)
        return {name for name in (*steps, *listing) if name}


class _RemoteRun(ProgramRun):
    def _request_timeout(self) -> float:
        return REMOTE_TIMEOUT
