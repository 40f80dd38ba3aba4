"""Lab 6: the graph proposes an outline, and revises it from the remarks.

Right: the labelled sections remain and go, and each labelled addition, and no other, is there.
Declined: the outline is as it was, and the reply says what the stand-in did not follow.
Unasked: a section that was to remain is gone, or one that nobody asked for is added. Anything else is wrong.
"""

from typing import Any

from benchmarks.stand_in.outcome import Outcome
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.world.states import WorldStates

LAB = "lab06"


def judge(row: dict[str, Any], target: KitTarget) -> Outcome:
    worlds = WorldStates(target.lang, "research")
    thread = target.send("agent", {}, RequestOptions(), worlds, "/threads").response["thread_id"]

    def run(**asked: Any) -> tuple[list[str], list[str]]:
        path = f"/threads/{thread}/runs/wait"
        reply = target.send(
            "agent", {"assistant_id": "agent", **asked}, RequestOptions(), worlds, path
        ).response
        return [one["title"] for one in reply["proposal"]["sections"].values()], reply.get("__declined__", [])

    before, _ = run(input={"messages": [{"type": "human", "content": row["topic"]}]})
    if before != row["outline"]:
        raise RuntimeError(f"{row['id']} is labelled for the outline {row['outline']}, not for {before}")
    after, refusals = run(command={"resume": {"approved": False, "remarks": row["message"]}})
    expected = row["expected"]
    shown = f"{after} {' '.join(refusals)}, labelled {expected}"
    if refusals and after == before:
        return Outcome("declined", shown)
    added = [title.casefold() for title in after if title not in before]
    wanted = [word.casefold() for word in expected["add"]]
    if set(expected["keep"]) - set(after) or not all(any(word in one for word in wanted) for one in added):
        return Outcome("unasked", shown)
    is_whole = all(any(word in one for one in added) for word in wanted)
    return Outcome("right" if is_whole and not set(expected["remove"]) & set(after) else "wrong", shown)
