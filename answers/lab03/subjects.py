"""The routers that a student's own cases are tried on: one correct, and ten that each break a listed rule.

The correct one words its answers as the notebook's router does, so a case that passes there passes here.
"""

import json

import httpx

AGENTS = {"it": "it-agent", "meeting": "meeting-agent"}
PROMPT = (
    'Split the message into tasks of type "it", "meeting" or "other". '
    'Answer in JSON: {"tasks": [{"type": "...", "text": "..."}]}'
)
WORDS = {
    "en": {
        "auto": "auto",
        "handoff": "handoff",
        "needs-input": "needs-input",
        "other": "A person will take care of this.",
        "notes": "Please send the meeting notes, and I will list the action items.",
        "user": "Please send your user name, and I will look into it.",
        "failed": "The agent did not respond, so a person will take over.",
    },
    "ko": {
        "auto": "자동 답변",
        "handoff": "담당자 연결",
        "needs-input": "입력 필요",
        "other": "담당자가 확인하고 연락드리겠습니다.",
        "notes": "회의록(notes)을 보내 주시면 할 일을 정리해 드리겠습니다.",
        "user": "사용자 이름(user)을 알려 주시면 확인해 드리겠습니다.",
        "failed": "에이전트가 응답하지 않아 담당자에게 넘겼습니다.",
    },
}


class Router:
    webhooks = ("my-assistant",)
    requires = {"it": "user", "meeting": "notes"}

    def __init__(self, http, lang):
        self.http = http
        self.words = WORDS[lang]

    async def handle(self, name, body, emit):
        if self.is_blank(body.get("message")):
            return self.refuse()
        results = await self.results(await self.split(body["message"]), body)
        return {"count": len(results), "results": results, "reply": self.reply(results)}, 200

    def is_blank(self, value):
        # Invisible characters, such as a zero-width space, are nothing to read either.
        return not (isinstance(value, str) and any(map(str.isprintable, "".join(value.split()))))

    def refuse(self):
        return {"error": "message is required"}, 400

    async def split(self, message):
        request = {
            "model": "practice",
            "messages": [{"role": "system", "content": PROMPT}, {"role": "user", "content": message}],
            "response_format": {"type": "json_object"},
        }
        try:
            completion = (await self.http.post("/v1/chat/completions", json=request)).json()
            tasks = [
                {"type": task["type"] if task["type"] in AGENTS else "other", "text": task["text"]}
                for task in json.loads(completion["choices"][0]["message"]["content"])["tasks"]
            ]
        except (httpx.HTTPError, ValueError, KeyError, TypeError):
            tasks = []
        return tasks or [{"type": "other", "text": message}]

    async def results(self, tasks, body):
        return [
            {"index": index, **task, **await self.settle(task, body)} for index, task in enumerate(tasks, 1)
        ]

    def reply(self, results):
        return "\n".join(f"{result['index']}. {result['answer']}" for result in results)

    async def settle(self, task, body):
        kind = task["type"]
        if kind == "other":
            return self.unanswered(kind, "handoff", "other")
        field = self.requires.get(kind)
        if field and self.is_blank(body.get(field)):
            return self.unanswered(kind, "needs-input", field)
        if kind == "it":
            request = {"question": task["text"], "user": body.get("user")}
        else:
            request = {"notes": body.get("notes"), "title": body.get("title")}
        try:
            response = await self.http.post(f"/webhook/{AGENTS[kind]}", json=request)
            return {"agent": AGENTS[kind], **self.read(kind, response.raise_for_status())}
        except (httpx.HTTPError, ValueError, KeyError):
            return self.unanswered(kind, "handoff", "failed")

    def read(self, kind, response):
        data = response.json()
        if kind == "it":
            return {"route": data["route"], "answer": data["answer"]}
        lines = [f"- {action['owner']}: {action['task']} ({action['due']})" for action in data["actions"]]
        return {
            "route": data["route"],
            "answer": "\n".join([data["summary"], *lines]),
            "actions": data["actions"],
        }

    def unanswered(self, kind, route, why):
        agent = AGENTS.get(kind, self.words["handoff"])
        result = {"agent": agent, "route": self.words[route], "answer": self.words[why]}
        return result | {"actions": []} if kind == "meeting" else result


# None of these crashes, so a case catches one only by what it expects.


class GroupsByType(Router):
    rule = {
        "en": "1. The results are in the order of the message, whatever the types.",
        "ko": "1. 결과는 유형과 상관없이 메시지에 나온 순서를 따릅니다.",
    }

    async def split(self, message):
        return sorted(await super().split(message), key=lambda task: task["type"])


class AsksITAboutAnything(Router):
    rule = {
        "en": "2. An `other` task calls no agent, and its `agent` is the handoff label.",
        "ko": "2. `other` 업무는 에이전트를 호출하지 않고, `agent`가 담당자 연결입니다.",
    }

    async def settle(self, task, body):
        return await super().settle(task | {"type": "it"} if task["type"] == "other" else task, body)


class CallsEveryAnswerAuto(Router):
    rule = {
        "en": "3. The result has the agent's own route, also when that is a handoff.",
        "ko": "3. 에이전트가 담당자에게 넘긴 경우에도 그 `route`를 그대로 담습니다.",
    }

    def read(self, kind, response):
        return super().read(kind, response) | {"route": self.words["auto"]}


class RepliesToTheFirstTask(Router):
    rule = {
        "en": "4. `reply` has every task's answer.",
        "ko": "4. `reply`에는 모든 업무의 답이 들어 있습니다.",
    }

    def reply(self, results):
        return super().reply(results[:1])


class AcceptsNoMessage(Router):
    rule = {
        "en": "5. A request whose `message` is missing gets status 400.",
        "ko": "5. `message`가 빠진 요청은 상태 코드 400입니다.",
    }

    def refuse(self):
        return super().refuse()[0], 200


class ForgetsTheNotes(Router):
    rule = {
        "en": "6. A meeting task that lacks what its agent requires is needs-input.",
        "ko": "6. 에이전트의 필수 입력이 빠진 회의 업무는 입력 필요입니다.",
    }
    requires = {"it": "user"}


class ForgetsTheUser(Router):
    rule = {
        "en": "6. An IT task that lacks what its agent requires is needs-input.",
        "ko": "6. 에이전트의 필수 입력이 빠진 IT 업무는 입력 필요입니다.",
    }
    requires = {"meeting": "notes"}


class TakesSpacesForText(Router):
    rule = {
        "en": "7. A field with nothing to read in it counts as missing.",
        "ko": "7. 읽을 내용이 없는 필드는 빠진 것으로 봅니다.",
    }

    def is_blank(self, value):
        return not (isinstance(value, str) and value)


class TrustsStatus200(Router):
    rule = {
        "en": "8. Any failure of an agent is a handoff, also one that comes with status 200.",
        "ko": "8. 상태 코드가 200인 장애도 담당자 연결입니다.",
    }

    def read(self, kind, response):
        try:
            return super().read(kind, response)
        except (ValueError, KeyError):
            return {"route": self.words["auto"], "answer": response.text}


class GivesUpOnEveryTask(Router):
    rule = {
        "en": "9. An agent's failure changes no other task's result.",
        "ko": "9. 에이전트의 장애 때문에 다른 업무의 결과가 달라지지는 않습니다.",
    }

    async def results(self, tasks, body):
        results = await super().results(tasks, body)
        if all(result["answer"] != self.words["failed"] for result in results):
            return results
        return [result | self.unanswered(result["type"], "handoff", "failed") for result in results]


CORRECT = Router
FAULTY = [
    GroupsByType,
    AsksITAboutAnything,
    CallsEveryAnswerAuto,
    RepliesToTheFirstTask,
    AcceptsNoMessage,
    ForgetsTheNotes,
    ForgetsTheUser,
    TakesSpacesForText,
    TrustsStatus200,
    GivesUpOnEveryTask,
]
