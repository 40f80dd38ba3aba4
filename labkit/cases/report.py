"""What a call or a run gives back. These show themselves in a notebook and are saved as JSON."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, computed_field

from labkit.editions import Lang
from labkit.server.crashes import Crash
from labkit.server.trace import Call


class Shown(BaseModel):
    lang: Lang = "en"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        from labkit.views import bundle

        return bundle(self)

    def __repr__(self) -> str:
        from labkit.views import plain

        return plain(self)

    __str__ = __repr__


class Exchange(Shown):
    """One request, its response, and every call made on the way."""

    webhook: str
    method: str = "POST"
    path: str = ""
    request: Any = None
    status: int | None = None  # None: there was no response
    response: Any = None
    seconds: float = 0
    trace: list[Call] | None = None  # None: the server was not ours, so its calls were out of sight
    model: str | None = None
    stand_in: bool = False
    simulated: bool = False  # the timings are paced, not measured from a real model
    faults: dict[str, str] = {}
    crash: Crash | None = None
    printed: str = ""
    timed_out: bool = False
    failure: str | None = None  # why there was no response
    trouble: str | None = None  # the model's service failed, through no fault of the code under test

    def notes(self) -> list[str]:
        """What the model and the agents had to say about the calls that they got."""
        return list(dict.fromkeys(call.note for call in self.trace or [] if call.note))


class Result(Exchange):
    """A case's verdict, with its last request: the first one that failed, if any did."""

    case: str
    run: int = 1
    passed: bool
    problems: list[str] = []
    paths: list[str] = []  # the places in the response that the problems are about
    hint: str | None = None
    earlier: list[Exchange] = []  # the steps before this one

    def last_step(self) -> Exchange:
        """The last request with its own time; `seconds` counts every step."""
        return self.model_copy(update={"seconds": self.seconds - sum(step.seconds for step in self.earlier)})


class Report(Shown):
    version: int = 1
    cases: str  # the file, or the exercise
    webhook: str | None = None
    exercise: str | None = None
    results: list[Result] = []
    skipped: list[str] = []  # cases that need the kit's server, when the target was another
    notices: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def total(self) -> int:
        return len(self.results)

    @property
    def ok(self) -> bool:
        return 0 < self.total == self.passed

    def failures(self) -> Iterator[Result]:
        return (result for result in self.results if not result.passed)
