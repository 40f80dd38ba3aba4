"""Run one notebook's unscripted cases on a real model. The key stays in this process, behind the gateway."""

import threading
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any

from grader.grading.program import HandedIn
from grader.schema.exam import LiveSuite
from labkit.base import i18n
from labkit.models.live import LiveModel
from labkit.programs.program_run import HANGS_PER_EXERCISE
from labkit.schema.model import Emit, ModelReply, ModelRequest, ProviderError
from labkit.schema.results import Result
from labkit.server.environment import Environment
from labkit.server.server import Server
from labkit.world import Context
from labkit.world.states import WorldStates


class GradingModel:
    """The instructor's model. It is no `LiveModel`, so a search stays on the corpus, the same for everybody."""

    stand_in = False

    def __init__(self, model: LiveModel) -> None:
        self.name, self.limit, self._model = model.name, model.limit, model
        self.is_spent = threading.Event()

    async def generate(self, chat: ModelRequest, ctx: Context[Any], emit: Emit | None = None) -> ModelReply:
        try:
            return await self._model.generate(chat, ctx, emit)
        except ProviderError as trouble:
            if trouble.code == "labkit_limit":
                self.is_spent.set()
            raise


def run_live(
    states: WorldStates,
    program: HandedIn,
    model: GradingModel,
    suites: Sequence[LiveSuite],
    wanted: Callable[[LiveSuite, int], bool],
) -> Generator[tuple[LiveSuite, int, Result], None, None]:
    """Each wanted case once, in a fresh child. Cells run on the stand-in, so that only cases cost anything."""
    hangs = 0
    with (
        i18n.language(states.lang),
        Server() as server,
        program.start(server, Environment(states)) as notebook_run,
    ):
        for exercise in notebook_run.follow(program.plan):
            for one in (one for one in suites if one.exercise == exercise):
                for at in (at for at in range(len(one.suite.cases)) if wanted(one, at)):
                    if hangs >= HANGS_PER_EXERCISE:
                        problem = i18n.text("notebook.case_skipped", states.lang)
                        yield (
                            one,
                            at,
                            Result(lang=states.lang, webhook="", case="", passed=False, problems=[problem]),
                        )
                        continue
                    notebook_run.process.recover()
                    with server.serving(replace(notebook_run.environment, model=model)):
                        (result,) = notebook_run.check(one.suite, one.name, at.__eq__).results
                    hangs += result.timed_out and not result.trouble
                    yield one, at, result
