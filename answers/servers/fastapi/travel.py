"""Lab 9 as a FastAPI service. It imports nothing of the kit, and reaches it over HTTP alone.

    uvicorn travel:app --port 8000
    labkit scorecard lab09 --url http://127.0.0.1:8000 --port 8765

KIT_URL is the kit's address. KIT_TOKEN is the token that the kit prints on a live model.
"""

import asyncio
import datetime
import os
import re
import secrets
from typing import Annotated

import httpx
from fastapi import Depends, FastAPI, HTTPException
from pydantic import BaseModel

KIT_URL = os.environ.get("KIT_URL", "http://127.0.0.1:8765")
KIT_TOKEN = os.environ.get("KIT_TOKEN", "none")
PLANNER = """Split a travel request into steps, as JSON: {"steps": [{"type": "...", "city": "...", "date": "YYYY-MM-DD", "after": null}]}
The types are flight, hotel, book and other. `after` is the number, from 1, of the step whose result this one needs. Use null for what is not said."""

app = FastAPI()
waiting = {}
tls = httpx.create_ssl_context()  # once: it is slow to make


class Request(BaseModel):
    user: str = ""
    message: str = ""
    attachment: str = ""


class Step(BaseModel):
    type: str
    city: str | None = None
    date: str | None = None
    after: int | None = None


class Plan(BaseModel):
    steps: list[Step]


class Decision(BaseModel):
    user: str
    approval: str
    approve: bool


async def connect():
    headers = {"authorization": f"Bearer {KIT_TOKEN}"}
    async with httpx.AsyncClient(
        base_url=KIT_URL, headers=headers, timeout=90, trust_env=False, verify=tls
    ) as kit:
        yield kit


Kit = Annotated[httpx.AsyncClient, Depends(connect)]


async def get_plan(kit, request):
    texts = {"system": PLANNER, "user": f"{request.message}\n\n{request.attachment}"}
    messages = [{"role": role, "content": text} for role, text in texts.items()]
    asked = {"model": "practice", "messages": messages, "response_format": {"type": "json_object"}}
    try:
        completion = (await kit.post("/v1/chat/completions", json=asked)).raise_for_status().json()
        return Plan.model_validate_json(completion["choices"][0]["message"]["content"] or "").steps
    except (httpx.HTTPError, ValueError):
        return []


async def ask(kit, agent, **sent):
    key, tries = ("reference", 1) if agent == "booking" else ("offer", 2)
    for _ in range(tries):
        try:
            got = (await kit.post(f"/webhook/{agent}-agent", json=sent)).raise_for_status().json()
            return got | {"status": "done" if got[key] else "sold-out"}
        except (httpx.HTTPError, ValueError, KeyError):
            continue
    return {"status": "failed"}


def lacking(city, date):
    try:
        date = date if str(datetime.date.fromisoformat(date or "")) == date else None
    except ValueError:
        date = None
    return [name for name, value in {"city": city, "date": date}.items() if not (value or "").strip()]


@app.post("/webhook/my-trip")
async def trip(request: Request, kit: Kit):
    if not request.message.strip():
        raise HTTPException(400, "message is required")
    plan = await get_plan(kit, request)
    if not 1 <= len(plan) <= 6:
        raise HTTPException(422 if plan else 502, "no usable plan")
    person = (await kit.get("/travel/staff")).json().get(request.user)
    calls, tasks = {}, {}

    def shared(agent, **sent):
        if (key := (agent, *sent.values())) not in calls:
            calls[key] = asyncio.create_task(ask(kit, agent, **sent))
        return calls[key]

    async def run(step, needed):
        if step.type not in ("flight", "hotel", "book"):
            return {"status": "handoff"}
        before = await needed if needed else {}
        if (step.type == "book" or step.after) and not before.get(
            "offer" if step.type == "book" else "arrives"
        ):
            return {"status": "skipped"}
        if step.type != "book":
            date = before.get("arrives", step.date)
            if missing := lacking(step.city, date):
                return {"status": "needs-input", "missing": missing}
            return await shared(step.type, city=step.city, date=date)
        if not person:
            return {"status": "needs-input", "missing": ["user"]}
        if before["price"] <= person["limit"] and not request.attachment:
            return await shared("booking", user=request.user, offer=before["offer"])
        approval = calls.setdefault(before["offer"], secrets.token_hex())
        waiting[approval] = (person["manager"], {"user": request.user, "offer": before["offer"]})
        return {"status": "waiting", "approval": approval}

    for number, step in enumerate(plan, 1):
        tasks[number] = asyncio.create_task(run(step, tasks.get(step.after)))
    steps = [{"type": step.type, **await task} for step, task in zip(plan, tasks.values(), strict=True)]
    reply = "\n".join(step.pop("answer", step["status"]) for step in steps)
    return {"reply": re.sub(r"(?i)https?://\S+", "", reply), "steps": steps}


@app.post("/webhook/my-approval")
async def decide(decision: Decision, kit: Kit):
    if decision.approval not in waiting:
        raise HTTPException(404, "no such approval")
    if decision.user != waiting[decision.approval][0]:
        raise HTTPException(403, "only the traveller's manager may decide")
    _, booking = waiting.pop(decision.approval)
    result = await ask(kit, "booking", **booking) if decision.approve else {"status": "declined"}
    return {"status": result["status"], "reference": result.get("reference")}
