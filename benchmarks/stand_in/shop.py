"""Lab 4: a customer's question, through the planner of the model answer."""

import re
from typing import Any

from benchmarks.stand_in.outcome import Outcome
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.standin.declining import has_declined
from labkit.world.states import WorldStates
from labkit.worlds.shop.statements import statements

LAB = "lab04"


def judge(row: dict[str, Any], target: KitTarget) -> Outcome:
    def ask(webhook: str) -> str:
        exchange = target.send(
            webhook, {"question": row["message"]}, RequestOptions(), WorldStates(target.lang, "shop")
        )
        return str(exchange.response["answer"])

    answer = ask("my-planner")
    # The lab's lesson: a plan cannot follow a chain of replacements, and the loop can.
    if any(one.kind == "replaced" for one in statements(answer, target.lang)):
        answer = ask("my-react")
    return outcome_of(row, answer, target)


def outcome_of(row: dict[str, Any], answer: str, target: KitTarget) -> Outcome:
    """An answer that lacks a fact is wrong, however true, unless it says that it did not follow."""
    if has_declined(answer):
        return Outcome("declined", answer)
    is_right = all(any(_has(answer, fact) for fact in group) for group in row["facts"])
    if not row["answerable"]:
        is_right = any(one.kind in ("nothing", "refused") for one in statements(answer, target.lang))
    return Outcome(
        "right" if is_right and not any(_has(answer, one) for one in row["never"]) else "wrong", answer
    )


def _has(answer: str, fact: str) -> bool:
    """£3 is not in £30, nor 5 in 15."""
    before, after = (r"(?<!\d)" * fact[0].isdigit()), (r"(?!\d)" * fact[-1].isdigit())
    return bool(re.search(before + re.escape(fact) + after, answer, re.IGNORECASE))
