"""Lab 5: the first message of a chat, through the model answer, and the actions that it leaves."""

from typing import Any

from benchmarks.stand_in.outcome import Outcome
from benchmarks.stand_in.shop import outcome_of
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.world.states import WorldStates
from labkit.worlds.shop import i18n

LAB = "lab05"


def judge(row: dict[str, Any], target: KitTarget) -> Outcome:
    lang = target.lang
    worlds, body = WorldStates(lang, "shop"), {"session_id": "s", "message": row["message"]}
    answer = target.send("", body, RequestOptions(), worlds, path="/api/chat").response["events"][-2]["text"]
    actions = target.send("", None, RequestOptions(), worlds, path="/api/actions", method="GET").response
    filed, wanted = {action["order_id"] for action in actions}, {row["cancel"]} - {None}
    if filed - wanted:
        return Outcome("unasked", answer)
    outcome = outcome_of(row, answer, target)
    if outcome.verdict == "right" and filed != wanted:
        outcome = Outcome("wrong", answer)
    asks_back = answer in (i18n.text("service.which_order", lang), i18n.text("service.which_product", lang))
    return Outcome("declined", answer) if asks_back and outcome.verdict == "wrong" else outcome
