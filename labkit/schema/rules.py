"""Rules for the offline model: the first whose conditions the prompt meets gives the answer."""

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
    once: bool = False  # the tool is not called again with these arguments in one turn
    unoffered: bool = False  # the tool is called even if the request does not offer it
    results: bool = False  # the text is followed by what the tools gave in this turn

    @model_validator(mode="after")
    def _has_one_answer(self) -> Self:
        answers = sum(answer is not None for answer in (self.text, self.json_, self.tool))
        is_stray = ((self.arguments or self.once or self.unoffered) and self.tool is None) or (
            self.results and self.text is None
        )
        if answers != 1 or is_stray:
            raise ValueError(i18n.text("rules.one_answer"))
        return self


class Script(Strict):
    rules: list[Rule] = []
