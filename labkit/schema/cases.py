"""The case format. docs/cases.md describes it, and the JSON Schema is generated from these classes."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.base.validation import Strict

VERSION = 1
DEFAULT_WORLD = "helpdesk"  # of a case file that names none


def _needles(value: Any) -> Any:
    items = value if isinstance(value, list) else [value]
    if not items or "" in items:
        raise ValueError(i18n.text("cases.no_needles"))
    return [to_json(item) if isinstance(item, int | float) else item for item in items]


def _local_path(value: str) -> str:
    if not value.startswith("/") or value.startswith("//") or not value.isprintable():
        raise ValueError(i18n.text("cases.bad_path"))
    return value


Needles = Annotated[
    list[str], BeforeValidator(_needles, json_schema_input_type=str | float | list[str | float])
]


class Checks(Strict):
    equals: dict[str, Any] = Field({}, description="The value at each dotted path.")
    contains: dict[str, Needles] = Field({}, description="The value has any of these texts.")
    contains_all: dict[str, Needles] = Field({}, description="The value has all of these texts.")
    not_contains: dict[str, Needles] = Field({}, description="The value has none of these texts.")
    quotes: dict[str, str] = Field(
        {}, description="The value has every text at this other path, and none is blank."
    )


class CallRule(Strict):
    min: int = Field(0, ge=0)
    max: int | None = Field(None, ge=0)
    together: int = Field(0, ge=0, description="This many calls are in flight at once.")
    each: Checks | None = Field(None, description="Holds for the request of every call.")
    some: list[Checks] = Field([], description="Each holds for the request of at least one call.")


def _exactly(value: Any) -> Any:
    return {"min": value, "max": value} if isinstance(value, int) else value


class Expect(Checks):
    status: int = Field(200, ge=100, le=599)
    calls: dict[
        str, Annotated[CallRule, BeforeValidator(_exactly, json_schema_input_type=int | CallRule)]
    ] = Field(
        {},
        description="Calls that the code under test made: to `model`, an agent, a named route or any `agents`.",
    )

    @property
    def together(self) -> int:
        return max((rule.together for rule in self.calls.values()), default=0)


class Step(Strict):
    webhook: str | None = None
    path: Annotated[str, AfterValidator(_local_path)] | None = Field(
        None, description="In place of a webhook."
    )
    method: Literal["GET", "POST"] = "POST"
    body: Any = Field(None, description="An object, inline JSON or the path of a JSON file.")
    request: Any = Field(None, description="Another name for `body`.")
    faults: dict[str, str] | None = None
    model: dict[str, Any] | None = Field(None, description="How the scripted model reads this request.")
    expect: Expect = Expect()
    save: dict[str, str] = Field(
        {}, description="Values from the response, for later steps to use as ${name}."
    )


class Case(Step):
    name: str = ""
    hint: str | None = None
    data: dict[str, Any] | None = Field(None, description="Added to the world's sample data.")
    steps: list[Step] = Field([], description="Several requests in turn, in one world.")

    def requests(self) -> list[Step]:
        """The steps, each with what it inherits from the case."""
        inherited = {"webhook": self.webhook, "faults": self.faults, "model": self.model}
        return [
            step.model_copy(
                update={key: value for key, value in inherited.items() if getattr(step, key) is None}
            )
            for step in self.steps
        ] or [self]


class Suite(Strict):
    schema_: str | None = Field(None, alias="$schema")
    version: StrictInt = Field(VERSION, ge=1)
    webhook: str | None = None
    world: str = DEFAULT_WORLD
    cases: list[Case]
