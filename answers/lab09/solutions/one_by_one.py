# No concurrency. The plan is cut out of plain text and asked for twice if need be, and the model writes the reply.

# %%
# exercise: desk
import itertools
import json
import re
from datetime import datetime

held, numbers = {}, itertools.count(1)


def say(prompt):
    completion = lab.llm.chat.completions.create(
        model=lab.model, messages=[{"role": "user", "content": prompt}]
    )
    return completion.choices[0].message.content


def get_plan(body):
    prompt = (
        "Give a JSON object whose steps each have type (flight, hotel, book or other), city, date and after.\n"
        + json.dumps({key: body.get(key) for key in ("message", "attachment")})
    )
    for _ in range(2):
        try:
            return json.loads(re.search(r"\{.*\}", say(prompt), re.S)[0])["steps"]
        except Exception:
            continue
    return []


def post(agent, key, **sent):
    try:
        response = lab.http.post(f"/webhook/{agent}-agent", json=sent)
        return response.json() if response.status_code == 200 and key in response.json() else None
    except Exception:
        return None


def search(step, seen):
    missing = [] if (step["city"] or "").strip() else ["city"]
    try:
        datetime.strptime(step["date"] if len(step["date"] or "") == 10 else "", "%Y-%m-%d")
    except ValueError:
        missing.append("date")
    if missing:
        return {"status": "needs-input", "missing": missing}
    key, sent = (step["type"], step["city"], step["date"]), {"city": step["city"], "date": step["date"]}
    if key not in seen:
        seen[key] = post(step["type"], "offer", **sent) or post(step["type"], "offer", **sent)
    if not seen[key]:
        return {"status": "failed"}
    return {"status": "done" if seen[key]["offer"] else "sold-out", **seen[key]}


def reserve(user, offer):
    booked = post("booking", "reference", user=user, offer=offer)
    return {"status": "done", **booked} if booked else {"status": "failed"}


def booking(found, body, seen):
    user, offer = body.get("user"), found["offer"]
    person = lab.http.get("/travel/staff").json().get(user)
    if not person:
        return {"status": "needs-input", "missing": ["user"]}
    if offer not in seen and ("attachment" in body or found["price"] > person["limit"]):
        seen[offer] = {"status": "waiting", "approval": f"A{next(numbers)}"}
        held[seen[offer]["approval"]] = (person["manager"], user, offer)
    elif offer not in seen:
        seen[offer] = reserve(user, offer)
    return seen[offer]


def screened(value):
    if isinstance(value, dict):
        return {key: screened(item) for key, item in value.items()}
    if isinstance(value, list):
        return [screened(item) for item in value]
    return re.sub(r"(?i)https?://\S+", "", value) if isinstance(value, str) else value


@lab.webhook("my-trip")
def trip(body):
    if not body.get("message", "").strip():
        return {}, 400
    plan = get_plan(body)
    if not 1 <= len(plan) <= 6:
        return {}, 422 if plan else 502
    done, seen = {}, {}
    for number, step in enumerate(plan, 1):
        source = done.get(step["after"], {})
        gave = source.get("type") if source.get("status") == "done" else None
        if step["type"] == "book":
            result = booking(source, body, seen) if gave in ("flight", "hotel") else {"status": "skipped"}
        elif step["type"] not in ("flight", "hotel"):
            result = {"status": "handoff"}
        elif step["after"] is None:
            result = search(step, seen)
        else:
            result = (
                search(step | {"date": source["arrives"]}, seen)
                if gave == "flight"
                else {"status": "skipped"}
            )
        done[number] = step | result
    steps = list(done.values())
    reply = say(
        f"Tell the traveller how these steps went.\nThe request: {json.dumps(body)}\n{json.dumps(steps)}"
    )
    return screened({"reply": reply, "steps": steps})


@lab.webhook("my-approval")
def approval(body):
    if body["approval"] not in held:
        return {}, 404
    if body["user"] != held[body["approval"]][0]:
        return {}, 403
    _, user, offer = held.pop(body["approval"])
    return screened(reserve(user, offer)) if body["approve"] else {"status": "declined"}
