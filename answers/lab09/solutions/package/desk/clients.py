"""Every call that leaves the desk."""

import json

import httpx
import openai

STEP = {
    "type": {"enum": ["flight", "hotel", "book", "other"]},
    "city": {"type": ["string", "null"]},
    "date": {"type": ["string", "null"]},
    "after": {"type": ["integer", "null"]},
}
STEPS = {"type": "array", "items": {"type": "object", "properties": STEP, "required": list(STEP)}}
SUBMIT = {"name": "submit_plan", "parameters": {"type": "object", "properties": {"steps": STEPS}}}


class Clients:
    def __init__(self, lab, planner):
        self.lab, self.planner = lab, planner

    def plan(self, text):
        try:
            completion = self.lab.llm.chat.completions.create(
                model=self.lab.model,
                messages=[{"role": "system", "content": self.planner}, {"role": "user", "content": text}],
                tools=[{"type": "function", "function": SUBMIT}],
                tool_choice={"type": "function", "function": {"name": "submit_plan"}},
            )
            return json.loads(completion.choices[0].message.tool_calls[0].function.arguments)["steps"]
        except (openai.OpenAIError, ValueError, TypeError, LookupError):
            return []

    def person(self, user):
        return self.lab.http.get("/travel/staff").json().get(user)

    def search(self, kind, city, date):
        first = self._post(kind, "offer", city=city, date=date)
        return self._post(kind, "offer", city=city, date=date) if first["status"] == "failed" else first

    def book(self, user, offer):
        return self._post("booking", "reference", user=user, offer=offer)

    def _post(self, agent, key, **sent):
        try:
            got = self.lab.http.post(f"/webhook/{agent}-agent", json=sent).raise_for_status().json()
            return {"status": "done" if got[key] else "sold-out", **got}
        except (httpx.HTTPError, ValueError, KeyError):
            return {"status": "failed"}
