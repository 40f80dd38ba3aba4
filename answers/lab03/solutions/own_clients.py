# Clients of the student's own making, replies checked by pydantic, retries, and structured output.

# %%
# exercise: missing
def needs_input(task, body):
    match task["type"], body.get("notes"):
        case "meeting", None | "":
            return (
                "«I cannot see any notes. Could you paste them?|회의록이 보이지 않습니다. 붙여 주시겠어요?»"
            )


# %%
# exercise: isolate
from pydantic import BaseModel

client = httpx.Client(base_url=lab.url, headers={"Authorization": f"Bearer {lab.token}"}, timeout=3)


class ItReply(BaseModel):
    route: str
    answer: str


class MeetingReply(BaseModel):
    route: str
    summary: str
    actions: list[dict]


def once(task, body):
    if task["type"] == "it":
        sent = {"question": task["text"], "user": body.get("user")}
        return ItReply.model_validate_json(client.post("/webhook/it-agent", json=sent).text).model_dump()
    reply = MeetingReply.model_validate_json(client.post("/webhook/meeting-agent", json=body).text)
    lines = ["{owner} / {task} / {due}".format(**action) for action in reply.actions]
    return {"route": reply.route, "answer": "\n".join([reply.summary, *lines]), "actions": reply.actions}


def try_agent(task, body):
    for attempt in (1, 2, 3):
        try:
            return once(task, body)
        except (httpx.TransportError, ValueError):
            print("attempt", attempt, "failed")
    return outcome(
        task, HANDOFF, "«We tried three times; it did not respond.|세 번 모두 응답하지 않아 넘깁니다.»"
    )


# %%
# exercise: own-cases
# Written as JSON, with the bodies as JSON text and under the key's other name.
MY_CASES = json.loads(r"""[
  {"request": {"message": "«Please order flowers. I forgot my password.|꽃다발을 주문해 주세요. 비밀번호를 까먹었어요.»", "user": "A"},
   "expect": {"equals": {"results.0.agent": "«handoff|담당자 연결»"},
              "contains": {"reply": "«Reset password|비밀번호 찾기»"}}},
  {"request": {"message": "«Any news on T-1003?|T-1003 진행 상황 알려 주세요.»", "user": "A"},
   "expect": {"equals": {"results.0.route": "«handoff|담당자 연결»"}}},
  {"request": "{\"message\": \"\\n\"}", "expect": {"status": 400}},
  {"request": {"message": "«I forgot my password. Summarise the meeting notes.|비밀번호를 까먹었어요. 회의록을 요약해 주세요.»"},
   "expect": {"equals": {"results.*.route": ["«needs-input|입력 필요»", "«needs-input|입력 필요»"]}}},
  {"request": {"message": "«I forgot my password. Summarise the meeting notes.|비밀번호를 까먹었어요. 회의록을 요약해 주세요.»",
               "user": "A", "notes": "«Ben will call the bank today.|민수가 오늘 은행에 전화한다.»"},
   "faults": {"meeting-agent": "not-json"},
   "expect": {"equals": {"results.*.route": ["«auto|자동 답변»", "«handoff|담당자 연결»"]}}}
]""")

# %%
# exercise: harden
from typing import Literal

model_client = openai.OpenAI(base_url=lab.url + "/v1", api_key=lab.token)


class Task(BaseModel):
    type: Literal["it", "meeting", "other"]
    text: str


class Tasks(BaseModel):
    tasks: list[Task]


def find_tasks(message):
    prompt = (
        "당신은 사내 헬프데스크의 접수 담당입니다. 직원의 말을 읽고 부탁을 하나씩 나눠 주세요. "
        "컴퓨터 문제는 it으로, 회의록 정리는 meeting으로, 나머지는 other로 분류합니다."
    )
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
    try:
        read = model_client.chat.completions.parse(model=lab.model, messages=messages, response_format=Tasks)
        tasks = read.choices[0].message.parsed
    except openai.OpenAIError:
        tasks = None
    if tasks and tasks.tasks:
        return tasks.model_dump()["tasks"]
    return [{"type": "other", "text": message.strip()}]


def is_empty(value):
    return value is None or not str(value).split()


def needs_input(task, body):
    field = {"it": "user", "meeting": "notes"}[task["type"]]
    name = {"user": "user", "notes": "«notes|회의록»"}[field]
    return f"«Please fill in|다음을 채워 주세요»: {name}" if is_empty(body.get(field)) else None
