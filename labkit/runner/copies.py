"""Tell a copy of a published case from a student's own.

Spacing, punctuation, capitals and made-up fields never make a request new. A few changed characters may: with
another ticket number, the answer can be another. So a request that is nearly a published one is a copy only if it
also expects what that one does, or a part of it, or all of it and more.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from labkit.base.files import to_json
from labkit.schema.cases import Case, Step, Suite

FEW = 3  # characters; Hangul counts by its letters, so this is one syllable and not a whole name


class _Request(NamedTuple):
    form: str  # where it goes, its faults, and which fields are absent, empty, blank or filled
    letters: str
    claims: frozenset[str]


class Published:
    def __init__(self, suites: Iterable[Suite]) -> None:
        cases = [case.requests() for suite in suites for case in suite.cases]
        self._fields = {name for steps in cases for step in steps for name in _fields(step)}
        # A webhook keeps nothing between requests, so each step to one is a test by itself.
        cases += [[step] for steps in cases if len(steps) > 1 for step in steps if step.path is None]
        self._cases = [[self._request(step) for step in steps] for steps in cases]

    def has(self, case: Case) -> bool:
        """Published cases strung together as steps are still copies."""
        sent = [self._request(step) for step in case.requests()]
        return self._has(sent) or all(self._has([request]) for request in sent)

    def _has(self, sent: Sequence[_Request]) -> bool:
        return any(len(known) == len(sent) and all(map(_repeats, sent, known)) for known in self._cases)

    def _request(self, step: Step) -> _Request:
        fields = sorted((name, value) for name, value in _fields(step).items() if name in self._fields)
        kinds = [(name, _kind(value)) for name, value in fields]
        # Rules say what the model does, which makes another test. Any other script only reads the request.
        script = (step.model or {}).get("rules")
        return _Request(
            to_json([step.path, sorted((step.faults or {}).items()), kinds, _letters(to_json(script))]),
            "|".join(_letters(value) for _, value in fields if isinstance(value, str)),
            _claims(step),
        )


def _fields(step: Step) -> dict[str, Any]:
    return step.body if isinstance(step.body, dict) else {}


def _kind(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return "filled" if value.strip() else "blank" if value else "empty"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _claims(step: Step) -> frozenset[str]:
    checks = step.expect.model_dump(exclude={"status"})
    claims = (to_json([kind, *claim]) for kind, paths in checks.items() for claim in paths.items())
    return frozenset([str(step.expect.status), *claims])


def _repeats(sent: _Request, known: _Request) -> bool:
    if sent.form != known.form or abs(len(sent.letters) - len(known.letters)) > FEW:
        return False
    if sent.letters == known.letters:
        return True
    expects_alike = sent.claims <= known.claims or known.claims <= sent.claims
    return expects_alike and _changes(sent.letters, known.letters) <= FEW


def _changes(one: str, other: str) -> int:
    edits = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return sum(max(end - start, to - since) for kind, start, end, since, to in edits if kind != "equal")
