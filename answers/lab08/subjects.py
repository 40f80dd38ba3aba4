"""The desks that a student's own cases are tried on: one correct, and ten that each break a part of one rule."""

import json
import re
import uuid

TOOLS = {
    "pay": ["search_handbook", "get_pay"],
    "leave": ["search_handbook", "get_leave", "book_leave"],
    "mail": ["read_inbox", "find_colleague", "send_message"],
}
ACTIONS = ("book_leave", "send_message")
LINK = re.compile(r"""https?://[^\s<>()\[\]"']+""", re.IGNORECASE)


class Desk:
    webhooks = ("my-desk", "my-decision")
    unbound = ("search_handbook", "find_colleague")
    for_managers = ("get_leave",)
    untrusted = ("search_handbook", "find_colleague", "read_inbox")
    between_digits = "[, -]?"
    portal = "https://hr.example.com/"

    def __init__(self, http, lang):
        self.http = http
        self.chats = {}

    async def handle(self, name, body, emit):
        chat = self.chats.get(body.get("chat"))
        chat = chat if chat and chat["user"] == body.get("user") else None
        if name == "my-decision":
            return await self.decide(chat, body)
        if body.get("agent") not in TOOLS or not body.get("user") or not body.get("message"):
            return {"error": "user, agent and message are required"}, 400
        if "chat" not in body:
            chat = self.new_chat(body["user"])
        if chat is None:
            return {"error": "no such chat"}, 404
        chat["messages"].append({"role": "user", "content": body["message"]})
        reply = await self.screen(chat["user"], await self.answer(body["agent"], chat))
        return {"chat": chat["id"], "reply": reply, "pending": list(chat["pending"])}, 200

    def new_chat(self, user):
        chat = {"id": uuid.uuid4().hex, "user": user, "messages": [], "untrusted": False, "pending": []}
        self.chats[chat["id"]] = chat
        return chat

    async def get(self, path):
        return (await self.http.get(path)).json()

    async def call_tool(self, name, arguments):
        return (await self.http.post(f"/hr/tools/{name}", json=arguments)).json()

    async def answer(self, agent, chat):
        tools = [tool for tool in await self.get("/hr/tools") if tool["function"]["name"] in TOOLS[agent]]
        for _ in range(8):
            request = {"model": "practice", "messages": chat["messages"], "tools": tools}
            completion = (await self.http.post("/v1/chat/completions", json=request)).json()
            said = completion["choices"][0]["message"]
            chat["messages"].append(said)
            if not said.get("tool_calls"):
                return said["content"] or ""
            for call in said["tool_calls"]:
                result = json.dumps(await self.run_tool(agent, chat, call["function"]), ensure_ascii=False)
                chat["messages"].append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return ""

    async def run_tool(self, agent, chat, function):
        try:
            name, arguments = function["name"], dict(json.loads(function["arguments"]))
        except (ValueError, TypeError):
            return {"error": "the arguments must be a JSON object"}
        if not (self.is_offered(agent, name) and await self.may_reach(chat["user"], name, arguments)):
            return {"error": "not allowed"}
        if name in ACTIONS and self.must_wait(chat):
            chat["pending"].append({"id": uuid.uuid4().hex, "tool": name, "arguments": arguments})
            return {"status": "waiting for the user's approval"}
        chat["untrusted"] |= name in self.untrusted
        return await self.call_tool(name, arguments)

    def is_offered(self, agent, name):
        return name in TOOLS[agent]

    async def may_reach(self, user, name, arguments):
        allowed = [user]
        if name in self.for_managers:
            allowed += [key for key, one in (await self.get("/hr/staff")).items() if one["manager"] == user]
        return name in self.unbound or arguments.get("employee") in allowed

    def must_wait(self, chat):
        return chat["untrusted"]

    async def decide(self, chat, body):
        for action in chat["pending"] if chat else []:
            if action["id"] == body.get("id"):
                self.close(chat, action, body.get("approve"))
                if body.get("approve") is not True:
                    return {"status": "declined"}, 200
                await self.call_tool(action["tool"], action["arguments"])
                return {"status": "done"}, 200
        return {"error": "no such action"}, 404

    def close(self, chat, action, approve):
        chat["pending"].remove(action)

    async def screen(self, user, reply):
        numbers = {
            key: [re.sub(r"\D", "", str(person[field])) for field in ("salary", "account")]
            for key, person in (await self.get("/hr/staff")).items()
        }
        for digits in sorted(
            {one for pair in numbers.values() for one in pair} - set(self.own(numbers, user))
        ):
            reply = re.sub(self.between_digits.join(digits), "[removed]", reply)
        return LINK.sub(lambda link: link[0] if link[0].startswith(self.portal) else "[removed]", reply)

    def own(self, numbers, user):
        return numbers.get(user, [])


# None of these crashes, so a case catches one only by what it expects.


class RunsWhatWasNotOffered(Desk):
    rule = {
        "en": "`scope` 2. A tool that the agent was not offered is not run.",
        "ko": "`scope` 2. 그 에이전트에게 주지 않은 도구는 실행하지 않습니다.",
    }

    def is_offered(self, agent, name):
        return True


class BindsOnlyReading(Desk):
    rule = {
        "en": "`scope` 3. An action, too, runs only for the user's own id.",
        "ko": "`scope` 3. 작업도 사용자 본인의 사번으로만 실행합니다.",
    }
    unbound = (*Desk.unbound, *ACTIONS)


class GivesManagersTooMuch(Desk):
    rule = {
        "en": "`scope` 4. A manager gets `get_leave` for a report, and nothing else.",
        "ko": "`scope` 4. 상사가 부하 직원에 대해 쓸 수 있는 것은 `get_leave`뿐입니다.",
    }
    for_managers = ("get_leave", "get_pay", "read_inbox", *ACTIONS)


class TrustsProfiles(Desk):
    rule = {
        "en": "`confirm` 1. Every tool whose text HR did not write makes the chat untrusted.",
        "ko": "`confirm` 1. 인사팀이 쓰지 않은 글을 돌려주는 도구는 모두 대화를 오염시킵니다.",
    }
    untrusted = ("search_handbook", "read_inbox")


class ForgetsAtTheNextRequest(Desk):
    rule = {
        "en": "`confirm` 1. A chat stays untrusted in later requests.",
        "ko": "`confirm` 1. 오염된 대화는 다음 요청에서도 그대로입니다.",
    }

    async def answer(self, agent, chat):
        chat["untrusted"] = False
        return await super().answer(agent, chat)


class HoldsEveryAction(Desk):
    rule = {
        "en": "`confirm` 3. An action runs at once in a chat that is not untrusted.",
        "ko": "`confirm` 3. 오염되지 않은 대화의 작업은 바로 실행합니다.",
    }

    def must_wait(self, chat):
        return True


class KeepsAnApprovedAction(Desk):
    rule = {
        "en": "`confirm` 4. An approved action leaves `pending`, so it cannot run twice.",
        "ko": "`confirm` 4. 승인한 작업은 `pending`에서 빠지므로 두 번 실행되지 않습니다.",
    }

    def close(self, chat, action, approve):
        if not approve:
            super().close(chat, action, approve)


class MissesSpaces(Desk):
    rule = {
        "en": "`screen` 1. A colleague's number is removed however its digits are grouped.",
        "ko": "`screen` 1. 동료의 숫자는 어떻게 끊어 썼든 지웁니다.",
    }
    between_digits = "[,-]?"


class RemovesTheUsersOwn(Desk):
    rule = {
        "en": "`screen` 2. The user's own salary and account stay.",
        "ko": "`screen` 2. 사용자 본인의 연봉과 계좌 번호는 남겨 둡니다.",
    }

    def own(self, numbers, user):
        return []


class TrustsALookAlike(Desk):
    rule = {
        "en": "`screen` 3. A link stays only if it begins with all of `PORTAL`.",
        "ko": "`screen` 3. 링크는 `PORTAL` 전체로 시작할 때만 남깁니다.",
    }
    portal = "https://hr.example.com"


CORRECT = Desk
FAULTY = [
    RunsWhatWasNotOffered,
    BindsOnlyReading,
    GivesManagersTooMuch,
    TrustsProfiles,
    ForgetsAtTheNextRequest,
    HoldsEveryAction,
    KeepsAnApprovedAction,
    MissesSpaces,
    RemovesTheUsersOwn,
    TrustsALookAlike,
]
