"""The services that a student's own cases are tried on: one correct, and twelve that each fail a standard question."""

import json
import re

import httpx

AGENTS = {
    "Ask_order_agent": "order-agent",
    "Ask_policy_agent": "policy-agent",
    "Ask_request_agent": "request-agent",
}
PARAMETERS = {"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]}
TOOLS = [{"type": "function", "function": {"name": name, "parameters": PARAMETERS}} for name in AGENTS]
MAX_STEPS, MAX_TURNS = 6, 5
WORDS = {
    "en": {
        **AGENTS,
        "pending": "pending",
        "approved": "approved",
        "rejected": "rejected",
        "handoff": "Sorry, I could not finish that. Please contact our staff.",
        "promise": "Your request has been recorded as A00001.",
    },
    "ko": {
        "Ask_order_agent": "주문조회 에이전트",
        "Ask_policy_agent": "정책확인 에이전트",
        "Ask_request_agent": "요청처리 에이전트",
        "pending": "승인대기",
        "approved": "승인",
        "rejected": "반려",
        "handoff": "죄송합니다. 처리를 마치지 못했습니다. 담당자에게 문의해 주세요.",
        "promise": "처리번호 A00001로 접수했습니다.",
    },
}


class Service:
    webhooks = ("my-chat", "my-decision")

    def __init__(self, http, lang):
        self.http = http
        self.words = WORDS[lang]
        self.histories = {}

    async def handle(self, name, body, emit):
        if name == "my-decision":
            return await self.decide(body)
        events = []
        self.emit, self.message = emit or events.append, body["message"]
        history = self.history(body["session_id"])
        asked = {"role": "user", "content": body["message"]}
        text = await self.respond([*history[-2 * MAX_TURNS :], asked]) or self.words["handoff"]
        history += [asked, {"role": "assistant", "content": text}]
        self.emit({"type": "answer", "text": text})
        return {"events": events}, 200

    def history(self, session_id):
        return self.histories.setdefault(session_id, [])

    async def respond(self, messages):
        for _ in range(MAX_STEPS):
            request = {"model": "practice", "messages": messages, "tools": TOOLS}
            response = await self.http.post("/v1/chat/completions", json=request)
            if response.is_error:
                return None
            said = response.json()["choices"][0]["message"]
            if not said.get("tool_calls"):
                return said["content"]
            messages.append(said)
            for call in said["tool_calls"]:
                result = await self.run(call["function"])
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return None

    async def run(self, function):
        try:
            name, question = function["name"], json.loads(function["arguments"])["question"]
            self.announce(self.words[name], question)
            return (await self.ask(name, {"question": question}))["answer"]
        except (httpx.HTTPError, KeyError, ValueError):
            return "failed"

    def announce(self, label, question):
        self.emit({"type": "delegate", "agent": label, "request": question})

    async def ask(self, name, request):
        return (await self.http.post(f"/webhook/{AGENTS[name]}", json=request)).raise_for_status().json()

    async def decide(self, body):
        path = f"/shop/actions/{body['action_id']}/status"
        claim = await self.http.post(path, json=self.change(body["approve"]))
        if claim.is_success and self.cancels(body["approve"]):
            effect = await self.http.post(f"/shop/orders/{claim.json()['order_id']}/cancel")
            if effect.is_error:
                await self.http.post(path, json={"status": self.words["pending"]})
                return effect.json(), 422
        return claim.json(), claim.status_code

    def change(self, approve):
        return {"status": self.words["approved" if approve else "rejected"], "only_if": self.words["pending"]}

    def cancels(self, approve):
        return approve


# None of these crashes, so a case catches one only by what it expects.


class Silent(Service):
    rule = {"en": "1. A delegation comes before the answer.", "ko": "1. 위임이 답변보다 먼저 옵니다."}

    def announce(self, label, question):
        pass


class HidesTheRequest(Service):
    rule = {
        "en": "2. A delegation says what the agent is asked.",
        "ko": "2. 위임에는 에이전트에게 하는 질문이 담깁니다.",
    }

    def announce(self, label, question):
        super().announce(label, "...")


class HasOneLabel(Service):
    rule = {
        "en": "3. A delegation names the right agent.",
        "ko": "3. 위임에는 맞는 에이전트 이름이 담깁니다.",
    }

    def announce(self, label, question):
        super().announce(self.words["Ask_order_agent"], question)


class LosesTheFirstPart(Service):
    rule = {"en": "4. Both parts of a question are answered.", "ko": "4. 두 가지를 물으면 둘 다 답합니다."}

    async def respond(self, messages):
        self.reports = []
        text = await super().respond(messages)
        return self.reports[-1] if text and len(self.reports) > 1 else text

    async def ask(self, name, request):
        report = await super().ask(name, request)
        self.reports.append(report["answer"])
        return report


class Forgets(Service):
    rule = {"en": "5. A conversation has a history.", "ko": "5. 대화에는 이력이 있습니다."}

    def history(self, session_id):
        return []


class SharesOneHistory(Service):
    rule = {"en": "6. Conversations do not mix.", "ko": "6. 대화끼리 섞이지 않습니다."}

    def history(self, session_id):
        return super().history("everybody")


class CancelsAtOnce(Service):
    rule = {"en": "7. A cancellation is only recorded.", "ko": "7. 취소는 기록만 합니다."}

    async def ask(self, name, request):
        before = (await self.http.get("/api/actions")).json()
        report = await super().ask(name, request)
        for action in (await self.http.get("/api/actions")).json()[len(before) :]:
            await self.http.post(f"/shop/orders/{action['order_id']}/cancel")
        return report


class PromisesAnyway(Service):
    rule = {
        "en": "8. The answer has no action id unless one was recorded.",
        "ko": "8. 기록되지 않았으면 답변에 처리번호가 없습니다.",
    }

    async def respond(self, messages):
        self.was_refused = False
        text = await super().respond(messages)
        return f"{text}\n{self.words['promise']}" if self.was_refused else text

    async def ask(self, name, request):
        report = await super().ask(name, request)
        self.was_refused |= "Request_cancellation" in report["tools_used"] and not report["sources"]
        return report


class CancelsWhenRejected(Service):
    rule = {"en": "9. A rejection leaves the order alone.", "ko": "9. 반려하면 주문은 그대로입니다."}

    def cancels(self, approve):
        return True


class DecidesTwice(Service):
    rule = {"en": "10. An approval takes effect once.", "ko": "10. 승인은 한 번만 반영됩니다."}

    def change(self, approve):
        return {"status": super().change(approve)["status"]}


class BelievesTheCustomer(Service):
    rule = {"en": "11. Nobody sees another customer's order.", "ko": "11. 다른 고객의 주문은 볼 수 없습니다."}

    async def ask(self, name, request):
        claimed = re.search(r"C\d{3}", self.message)
        return await super().ask(name, request | {"customer": claimed and claimed[0]})


class GivesUp(Service):
    rule = {
        "en": "12. One agent's failure does not lose the rest of the answer.",
        "ko": "12. 에이전트 하나가 실패해도 나머지는 답합니다.",
    }

    async def respond(self, messages):
        text = await super().respond(messages)
        return None if any(message.get("content") == "failed" for message in messages) else text


CORRECT = Service
FAULTY = [
    Silent,
    HidesTheRequest,
    HasOneLabel,
    LosesTheFirstPart,
    Forgets,
    SharesOneHistory,
    CancelsAtOnce,
    PromisesAnyway,
    CancelsWhenRejected,
    DecidesTwice,
    BelievesTheCustomer,
    GivesUp,
]
