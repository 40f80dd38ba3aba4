"""The runner that the notebook, `labkit test` and the grader share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from labkit.base import i18n
from labkit.base.errors import error
from labkit.base.i18n import Lang
from labkit.base.json_paths import resolve
from labkit.runner.carry import filled
from labkit.runner.match import Problem, match
from labkit.runner.shape_search import ShapeSearch
from labkit.runner.targets import KitTarget, Target
from labkit.schema.cases import Case, Expect, Suite
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange, Report, Result
from labkit.schema.shape_choice import ShapeChoice
from labkit.standin.model import StandInModel

MAX_REPEAT = 1000


def run_suite(
    suite: Suite,
    target: Target,
    *,
    name: str,
    webhook: str | None = None,
    faults: Mapping[str, str] | None = None,
    repeat: int = 1,
    paced: bool = False,
    simulated: bool = False,
    on_result: Callable[[Result], None] = lambda result: None,
) -> Report:
    """Run every case `repeat` times. `webhook` overrides the cases' own; `faults` add to theirs.

    A failure of the model's service ends the run: see `Report.trouble`.
    """
    webhook = webhook or target.named_webhook
    for case in suite.cases:
        if not all(step.path or webhook or step.webhook or suite.webhook for step in case.requests()):
            raise error("cases.no_webhook", where=name, case=case.name)
    is_own = isinstance(target, KitTarget)
    report = Report(lang=target.lang, cases=name, webhook=webhook or suite.webhook)
    report.skipped = [case.name for case in suite.cases if not is_own and _needs_kit(case)]
    runnable = [case for case in suite.cases if is_own or not _needs_kit(case)]
    if report.skipped:
        report.notices.append(i18n.text("cases.skipped", target.lang, count=len(report.skipped)))
    if not is_own and any(step.expect.calls for case in runnable for step in case.requests()):
        report.notices.append(i18n.text("cases.calls_unseen", target.lang))

    def attempt(case: Case, run: int, shapes: ShapeChoice) -> Result:
        result = run_case(
            case,
            suite,
            target,
            webhook=webhook,
            faults=faults,
            paced=paced,
            simulated=simulated,
            shapes=shapes,
        )
        result.run = run
        return result

    search = ShapeSearch()
    for case in runnable:
        for run in range(1, repeat + 1):
            result = search.run(partial(attempt, case, run))
            if result.trouble:
                counts = {"done": report.total, "planned": len(runnable) * repeat}
                report.trouble = result.trouble
                report.notices.append(
                    i18n.text("live.stopped", target.lang, trouble=result.trouble, **counts)
                )
                return report
            if not search.is_open:
                report.results.append(result)
                on_result(result)
    for result in search.best()[report.total :]:
        report.results.append(result)
        on_result(result)
    if isinstance(target, KitTarget) and isinstance(target.environment.model, StandInModel):
        target.environment.model.shapes |= search.winners
    if repeat > 1 and report.results:
        report.notices.append(report.reliability().text(target.lang))
    return report


def run_case(
    case: Case,
    suite: Suite,
    target: Target,
    *,
    webhook: str | None = None,
    faults: Mapping[str, str] | None = None,
    paced: bool = False,
    simulated: bool = False,
    timeout: float | None = None,
    hold: float | None = None,
    shapes: ShapeChoice | None = None,
) -> Result:
    shapes = shapes or ShapeChoice()
    states = None
    if isinstance(target, KitTarget):
        states = replace(target.environment.states, world=suite.world, data=case.data)
    saved: dict[str, Any] = {}
    unsaved: list[tuple[int, str]] = []
    exchanges: list[Exchange] = []
    problems: list[Problem] = []
    steps = case.requests()
    for step in steps:
        step = filled(step, saved)
        options = RequestOptions(
            {**(step.faults or {}), **(faults or {})},
            step.model,
            step.expect.together,
            paced,
            timeout,
            hold,
            shapes,
            simulated,
        )
        name = step.path or webhook or step.webhook or suite.webhook or ""
        exchange = target.send(name, step.body, options, states, step.path, step.method)
        exchanges.append(exchange)
        if problems := _problems(step.expect, exchange, target.lang):
            break
        saved |= {key: resolve(exchange.response, path) for key, path in step.save.items()}
        unsaved += [(len(exchanges), path) for key, path in step.save.items() if saved[key] is None]
    number = len(exchanges) if len(steps) > 1 else None

    def lines(lang: Lang) -> list[str]:
        # A path that found nothing is the likely cause of a later step's failure.
        causes = [i18n.text("verdicts.unsaved", lang, number=at, path=path) for at, path in unsaved]
        return [*_lines(_problems(step.expect, exchange, lang), number, lang), *causes] if problems else []

    return Result(
        **dict(exchanges[-1]) | {"seconds": sum(exchange.seconds for exchange in exchanges)},
        case=case.name,
        passed=not problems,
        problems=lines(target.lang),
        in_english=lines("en"),
        paths=[problem.path for problem in problems if problem.path is not None],
        hint=case.hint,
        earlier=exchanges[:-1],
    )


def _problems(expect: Expect, exchange: Exchange, lang: Lang) -> list[Problem]:
    if exchange.trouble or exchange.status is None:
        return [Problem(exchange.trouble or exchange.failure or "")]
    return match(expect, exchange.status, exchange.response, exchange.trace, lang)


def _lines(problems: list[Problem], step: int | None, lang: Lang) -> list[str]:
    return [
        i18n.text("verdicts.step", lang, number=step, problem=one.text) if step else one.text
        for one in problems
    ]


def _needs_kit(case: Case) -> bool:
    return bool(case.data) or any(step.faults for step in case.requests())
