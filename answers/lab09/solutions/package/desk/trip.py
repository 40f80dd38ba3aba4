"""One request."""

import re
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date

MAX_STEPS = 6


def is_date(text):
    try:
        return str(date.fromisoformat(text or "")) == text
    except ValueError:
        return False


class Trip:
    def __init__(self, body, clients, approvals):
        self.body, self.clients, self.approvals = body, clients, approvals
        self.results, self.locks = {}, defaultdict(threading.Lock)

    def answer(self):
        if not self.body.get("message", "").strip():
            return {"error": "message is required"}, 400
        plan = self.clients.plan(self.body["message"] + "\n" + self.body.get("attachment", ""))
        if not plan or len(plan) > MAX_STEPS:
            return {"error": "no usable plan"}, 422 if plan else 502
        futures = {}
        with ThreadPoolExecutor(MAX_STEPS) as pool:
            for number, step in enumerate(plan, 1):
                futures[number] = pool.submit(self.run, step, futures.get(step["after"]))
        steps = [{"type": step["type"], **futures[at].result()} for at, step in enumerate(plan, 1)]
        reply = "\n".join(step.pop("answer", step["status"]) for step in steps)
        return {"reply": re.sub(r"(?i)https?://\S+", "", reply), "steps": steps}

    def run(self, step, needed):
        if step["type"] not in ("flight", "hotel", "book"):
            return {"status": "handoff"}
        before = needed.result() if needed else {}
        if step["type"] == "book" and before.get("offer"):
            return self.once(self.book, before["offer"], before["price"])
        if step["type"] != "book" and (step["after"] is None or before.get("arrives")):
            return self.once(self.search, step["type"], step["city"], before.get("arrives", step["date"]))
        return {"status": "skipped"}

    def once(self, work, *arguments):
        with self.locks[arguments]:
            if arguments not in self.results:
                self.results[arguments] = work(*arguments)
        return self.results[arguments]

    def search(self, kind, city, day):
        missing = [] if (city or "").strip() else ["city"]
        if not is_date(day):
            missing.append("date")
        return (
            {"status": "needs-input", "missing": missing} if missing else self.clients.search(kind, city, day)
        )

    def book(self, offer, price):
        user = self.body.get("user")
        if not (person := self.clients.person(user)):
            return {"status": "needs-input", "missing": ["user"]}
        if price > person["limit"] or self.body.get("attachment"):
            return self.approvals.hold(person["manager"], user, offer)
        return self.clients.book(user, offer)
