"""Score a student's own cases: run them on a correct program, then on programs with planted faults.

A lab's answers/LAB/subjects.py defines a class `CORRECT` and a list of classes `FAULTY`. Each is made anew for
every case, as `Program(http, lang)`, where `http` is an `httpx.AsyncClient` for the kit. It names its `webhooks`
and has `async def handle(name, body, emit)`, which returns `body, status`. A faulty one also states the `rule`
that it breaks, by edition.
"""

import types
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any

import httpx

from grader.schema.marks import CaseMark
from labkit.base import i18n
from labkit.base.clock import Clock
from labkit.runner.own import Vetted
from labkit.runner.run import run_case
from labkit.runner.targets import KitTarget
from labkit.schema.cases import Case
from labkit.schema.crashes import crash_of
from labkit.schema.outcomes import Invocation, OnEvent, Outcome, crashed
from labkit.schema.results import Result
from labkit.server.direct import DirectTransport


@lru_cache(maxsize=8)
def _module(source: str) -> Any:
    module = types.ModuleType("subjects")
    exec(compile(source, "subjects.py", "exec"), vars(module))
    return module


class _Subject:
    """One of the instructor's programs as the kit's webhooks. It is trusted, so it runs in the kit's own loop."""

    def __init__(self, program: Any) -> None:
        self._program = program
        self.clock = Clock()

    def names(self) -> Collection[str]:
        return list(self._program.webhooks)

    def recover(self) -> None:
        pass

    async def handle(self, invocation: Invocation, emit: OnEvent | None = None) -> Outcome:
        try:
            body, status = await self._program.handle(invocation.name, invocation.body, emit)
        except Exception as problem:
            return crashed(crash_of(problem))
        return Outcome(status=status, body=body)


def _client(target: KitTarget) -> httpx.AsyncClient:
    headers, transport = (
        {"authorization": f"Bearer {target.token}"},
        DirectTransport(target.server, target.lang),
    )
    return httpx.AsyncClient(transport=transport, base_url=target.server.url, headers=headers)


def score_own_cases(vetted: Vetted, subjects: str, target: KitTarget) -> tuple[list[CaseMark], list[str]]:
    """Whether each planted fault was caught, and notes for the student."""
    module, http = _module(subjects), _client(target)

    def run(case: Case, program: Any) -> Result:
        with target.server.serving(
            replace(target.environment, handlers=_Subject(program(http, target.lang)))
        ):
            return run_case(case, vetted.suite, target)

    notes = list(vetted.notes)
    sound = []
    for case in [] if vetted.refused else vetted.suite.cases:
        result = run(case, module.CORRECT)
        if result.passed:
            sound.append(case)
        else:
            notes.append(
                i18n.text(
                    "cases.own_wrong",
                    target.lang,
                    case=case.name[:80],
                    problems="; ".join(result.problems)[:400],
                )
            )
    caught = []
    for program in module.FAULTY:
        at = next((at for at, case in enumerate(sound) if not run(case, program).passed), None)
        caught.append(CaseMark(name=program.rule[target.lang], passed=at is not None))
        if at is not None:  # cases tend to follow the order of the rules, so the next is the likeliest
            sound = sound[at + 1 :] + sound[: at + 1]
    if sound:
        notes += [
            i18n.text("cases.own_missed", target.lang, rule=fault.name)
            for fault in caught
            if not fault.passed
        ]
    return caught, notes
