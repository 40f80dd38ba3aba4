"""What a call or a run gives back. These show themselves in a notebook and are saved as JSON."""

from collections.abc import Callable, Iterable, Iterator
from math import comb
from statistics import fmean
from typing import Any, ClassVar

from pydantic import BaseModel, Field, SerializerFunctionWrapHandler, computed_field, model_serializer

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.schema.crashes import Crash
from labkit.schema.trace import Call


class Shown(BaseModel):
    """A result that shows itself. `labkit.display` supplies the two views."""

    as_bundle: ClassVar[Callable[["Shown"], tuple[dict[str, str], dict[str, Any]]]]
    as_text: ClassVar[Callable[["Shown"], str]]

    lang: Lang = "en"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return Shown.as_bundle(self)

    def __repr__(self) -> str:
        return Shown.as_text(self)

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
    held_in_vain: bool = Field(False, exclude=True)  # a call was held for another, which never came
    failure: str | None = None  # why there was no response
    trouble: str | None = None  # the model's service failed, through no fault of the code under test
    stale: list[str] = []  # a note for each failed cell whose older code ran in its place

    def notes(self) -> list[str]:
        """What the model and the agents had to say about the calls that they got."""
        return list(dict.fromkeys(call.note for call in self.trace or [] if call.note))


def stale_notes(exchanges: Iterable[Exchange]) -> list[str]:
    return list(dict.fromkeys(note for exchange in exchanges for note in exchange.stale))


class Result(Exchange):
    """A case's verdict, with its last request: the first one that failed, if any did."""

    case: str
    run: int = 1
    passed: bool
    problems: list[str] = []
    # The same problems, never stored: one `says` of a planted fault is looked for in both editions.
    in_english: list[str] = Field([], exclude=True)
    paths: list[str] = []  # the places in the response that the problems are about
    hint: str | None = None
    earlier: list[Exchange] = []  # the steps before this one

    def model_post_init(self, _: Any) -> None:
        self.stale = stale_notes([*self.earlier, self])

    def last_step(self) -> Exchange:
        """The last request with its own time; `seconds` counts every step."""
        return self.model_copy(update={"seconds": self.seconds - sum(step.seconds for step in self.earlier)})


class Reliability(BaseModel):
    """How far a result holds when its cases are run again."""

    repeat: int
    pass_ratio: float
    pass_k: dict[int, float]  # for each k, the chance that k runs of a case all pass, averaged over the cases
    flaky: list[str]  # the cases that both passed and failed

    def text(self, lang: Lang) -> str:
        flaky = ", ".join(self.flaky) or i18n.text("live.none", lang)
        always = self.pass_k.get(self.repeat, 0)
        return i18n.text(
            "live.reliability", lang, ratio=self.pass_ratio, k=self.repeat, all=always, flaky=flaky
        )


class Report(Shown):
    version: int = 1
    cases: str  # the file, or the exercise
    webhook: str | None = None
    exercise: str | None = None
    results: list[Result] = []
    skipped: list[str] = []  # cases that need the kit's server, when the target was another
    notices: list[str] = []
    has_flaws: bool = False  # some of a student's own cases need mending, as the notices say
    trouble: str | None = None  # why the run stopped early; the case that met it is not among the results

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def total(self) -> int:
        return len(self.results)

    @property
    def stale(self) -> list[str]:
        return stale_notes(self.results)

    @property
    def ok(self) -> bool:
        return 0 < self.total == self.passed and not (self.trouble or self.has_flaws or self.stale)

    def mark_stale(self, notes: list[str]) -> None:
        for result in self.results:
            result.stale = list(dict.fromkeys([*notes, *result.stale]))
        if not self.results:
            self.notices[:0] = notes

    def failures(self) -> Iterator[Result]:
        return (result for result in self.results if not result.passed)

    def by_case(self) -> list[list[Result]]:
        """The runs of each case. Two cases may share a name, so it is the run's number that tells them apart."""
        cases: list[list[Result]] = []
        for result in self.results:
            if result.run == 1 or not cases:
                cases.append([])
            cases[-1].append(result)
        return cases

    def reliability(self) -> Reliability:
        """The pass ratio, pass^k and the flaky cases."""
        cases = self.by_case()
        counts = [(sum(result.passed for result in runs), len(runs)) for runs in cases]
        repeat = max(map(len, cases), default=0)
        return Reliability(
            repeat=repeat,
            pass_ratio=self.passed / (self.total or 1),
            pass_k={
                k: fmean(comb(passes, k) / comb(runs, k) for passes, runs in counts if runs >= k)
                for k in range(1, repeat + 1)
            },
            flaky=[runs[0].case for runs in cases if len({result.passed for result in runs}) > 1],
        )

    @model_serializer(mode="wrap")
    def _with_reliability(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields: dict[str, Any] = serialize(self)
        if any(result.run > 1 for result in self.results):
            fields |= self.reliability().model_dump(mode="json")
        return fields
