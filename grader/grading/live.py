"""Run one notebook's unscripted cases on a real model. The key stays in this process, behind the gateway."""

import threading
from collections.abc import Callable, Generator, Sequence

from grader.course.live import LiveSuite
from grader.sandbox.launcher import Launcher
from labkit.base import i18n
from labkit.models.live import LiveModel
from labkit.programs.notebook_run import HANGS_PER_EXERCISE, NotebookRun
from labkit.programs.plan import Plan
from labkit.schema.model import Emit, ModelReply, ModelRequest, ProviderError
from labkit.schema.results import Result
from labkit.server.context import Scene
from labkit.server.environment import Kit


class GradingModel:
    """The instructor's model. It is no `LiveModel`, so a search stays on the corpus, the same for everybody."""

    stand_in = False

    def __init__(self, model: LiveModel) -> None:
        self.name, self.limit, self._model = model.name, model.limit, model
        self.is_spent = threading.Event()

    async def answer(self, chat: ModelRequest, scene: Scene, emit: Emit | None = None) -> ModelReply:
        try:
            return await self._model.answer(chat, scene, emit)
        except ProviderError as trouble:
            if trouble.code == "labkit_limit":
                self.is_spent.set()
            raise


def run_live(
    kit: Kit,
    launcher: Launcher,
    model: GradingModel,
    plan: Plan,
    suites: Sequence[LiveSuite],
    wanted: Callable[[LiveSuite, int], bool],
) -> Generator[tuple[LiveSuite, int, Result], None, None]:
    """Each wanted case once, in a fresh child. Cells run on the stand-in, so that only cases cost anything."""
    stand_in, hangs = kit.model, 0
    with NotebookRun(kit, lambda: launcher.launch(kit)) as notebook_run:
        for exercise in notebook_run.follow(plan):
            for one in (one for one in suites if one.exercise == exercise):
                for at in (at for at in range(len(one.suite.cases)) if wanted(one, at)):
                    if hangs >= HANGS_PER_EXERCISE:
                        problem = i18n.text("notebook.case_skipped", kit.lang)
                        yield (
                            one,
                            at,
                            Result(lang=kit.lang, webhook="", case="", passed=False, problems=[problem]),
                        )
                        continue
                    notebook_run.process.recover()
                    kit.model = model
                    try:
                        (result,) = notebook_run.check(one.suite, one.name, at.__eq__).results
                    finally:
                        kit.model = stand_in
                    hangs += result.timed_out and not result.trouble
                    yield one, at, result
