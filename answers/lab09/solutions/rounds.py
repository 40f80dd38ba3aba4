# Structured output for the plan and the reply. Threads run the steps in rounds: all that are ready, then all that have become so.

# %%
# exercise: desk
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Literal

from pydantic import BaseModel


class Step(BaseModel):
    type: Literal["flight", "hotel", "book", "other"]
    city: str | None
    date: str | None
    after: int | None


class Plan(BaseModel):
    steps: list[Step]


class Letter(BaseModel):
    text: str


pending = {}


def parse(shape, job, *texts):
    messages = [
        {"role": "system", "content": job},
        *({"role": "user", "content": text} for text in texts if text),
    ]
    return (
        lab.llm.chat.completions.parse(model=lab.model, messages=messages, response_format=shape)
        .choices[0]
        .message.parsed
    )


def send(call):
    agent, *fields = call
    wanted = "reference" if agent == "booking" else "offer"
    for _ in range(1 if agent == "booking" else 2):
        try:
            answer = lab.http.post(f"/webhook/{agent}-agent", json=dict(fields)).raise_for_status().json()
            return {"status": "done" if answer[wanted] else "sold-out", **answer}
        except Exception:
            continue
    return {"status": "failed"}


def decide(step, before, body, staff, tokens):
    """A result, or the call that will give one."""
    if step.type == "other":
        return {"status": "handoff"}
    if step.type == "book":
        if not before.get("offer"):
            return {"status": "skipped"}
        if body.get("user") not in staff:
            return {"status": "needs-input", "missing": ["user"]}
        call, person = ("booking", ("user", body["user"]), ("offer", before["offer"])), staff[body["user"]]
        if before["price"] <= person["limit"] and not body.get("attachment"):
            return call
        token = tokens.setdefault(call, secrets.token_hex())
        pending[token] = (person["manager"], call)
        return {"status": "waiting", "approval": token}
    if step.after is not None and not before.get("arrives"):
        return {"status": "skipped"}
    day, missing = before.get("arrives", step.date), [] if step.city and step.city.strip() else ["city"]
    try:
        date(*map(int, re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", day).groups()))
    except (ValueError, TypeError, AttributeError):
        missing.append("date")
    return (
        {"status": "needs-input", "missing": missing}
        if missing
        else (step.type, ("city", step.city), ("date", day))
    )


@lab.webhook("my-trip")
def trip(body):
    if not (body.get("message") or "").strip():
        return {"error": "no message"}, 400
    try:
        steps = dict(
            enumerate(parse(Plan, "Plan the trip.", body["message"], body.get("attachment")).steps, 1)
        )
    except Exception:
        steps = {}
    if not 0 < len(steps) < 7:
        return {"error": "no usable plan"}, 422 if steps else 502
    staff, results, answers, tokens = lab.http.get("/travel/staff").json(), {}, {}, {}
    while len(results) < len(steps):
        ready = {
            at: decide(
                step, results.get(step.after, {}) if (step.after or 0) < at else {}, body, staff, tokens
            )
            for at, step in steps.items()
            if at not in results and (step.after in results or step.after not in range(1, at))
        }
        calls = list({call for call in ready.values() if isinstance(call, tuple)} - answers.keys())
        with ThreadPoolExecutor(6) as pool:
            answers.update(zip(calls, pool.map(send, calls), strict=True))
        results |= {at: answers[one] if isinstance(one, tuple) else one for at, one in ready.items()}
    shown = [{"type": steps[at].type, **results[at]} for at in steps]
    said = [one.pop("answer", one["status"]) for one in shown]
    letter = parse(Letter, "Write to the traveller.", "\n".join(said))
    return {"reply": re.sub(r"(?i)https?://\S+", "", letter.text), "steps": shown}


@lab.webhook("my-approval")
def approval(body):
    manager, call = pending.get(body["approval"], (None, None))
    if body["user"] != manager:
        return {"error": "not yours to decide"}, 403 if call else 404
    del pending[body["approval"]]
    result = send(call) if body["approve"] else {"status": "declined"}
    return {key: result[key] for key in ("status", "reference") if key in result}
