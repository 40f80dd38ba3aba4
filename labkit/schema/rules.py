"""A case's `model` in this world: rules about the prompt, of which the first that fits gives the answer."""

from typing import Any, Self

from pydantic import Field, model_validator

from labkit.base import i18n
from labkit.base.validation import Strict
from labkit.schema.cases import Needles


class Rule(Strict):
    when: Needles = []  # the prompt has all of these
    unless: Needles = []  # and none of these
    text: str | None = None
    json_: Any = Field(None, alias="json")
    tool: str | None = None
    arguments: dict[str, Any] = {}

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        answers = sum(answer is not None for answer in (self.text, self.json_, self.tool))
        if answers != 1 or (self.arguments and self.tool is None):
            raise ValueError(i18n.text("rules.one_answer"))
        return self


class Script(Strict):
    rules: list[Rule] = []
