# Each fix wraps or replaces `handle` or the webhook, and leaves the four small functions alone.

# %%
# exercise: missing
plain_handle = handle


def handle(task, body):
    if task["type"] != "meeting" or body.get("notes"):
        return plain_handle(task, body)
    return {"route": NEEDS_INPUT, "answer": "«No notes came.|회의록이 없습니다.»", "missing": ["notes"]}


# %%
# exercise: isolate
checking_handle = handle


def handle(task, body):
    try:
        return checking_handle(task, body)
    except Exception as problem:
        answer = f"{AGENTS[task['type']]}«: did not respond|가 응답하지 않아 넘깁니다»"
        return {"route": HANDOFF, "answer": answer, "actions": [], "cause": repr(problem)}


# %%
# exercise: own-cases
# One long request, varied a field at a time; one case has several steps.
BASE = {
    "message": "«Summarise the meeting notes. What is the status of T-1003? Please order flowers.|회의록을 요약해 주세요. T-1003 진행 상황 알려 주세요. 꽃다발을 주문해 주세요.»",
    "user": "«Priya Nair|최유진»",
    "notes": "«Ben will call the bank today.|민수가 오늘 은행에 전화한다.»",
}


def routes(*wanted):
    return {"equals": {"results.*.route": list(wanted)}}


MY_CASES = [
    {"body": BASE, "expect": {"contains": {"reply": "«received|접수됨»"}, "calls": {"it-agent": 1}}},
    {"body": BASE | {"user": "«Omar Haddad|이준호»"}, "expect": routes(AUTO, HANDOFF, HANDOFF)},
    {"body": BASE | {"user": ""}, "expect": routes(AUTO, NEEDS_INPUT, HANDOFF)},
    {"body": BASE | {"notes": "   "}, "expect": routes(NEEDS_INPUT, AUTO, HANDOFF)},
    {"body": BASE | {"message": ""}, "expect": {"status": 400}},
    {
        "steps": [
            {"body": BASE, "faults": {"meeting-agent": fault}, "expect": routes(HANDOFF, AUTO, HANDOFF)}
            for fault in ("off", "http-500", "drop", "not-json", "no-fields")
        ]
    },
]

# %%
# exercise: harden
guarded_handle = handle
TASK = {"type": "object", "properties": {"type": {"enum": [*AGENTS, "other"]}, "text": {"type": "string"}}}
FORM = {"type": "object", "properties": {"tasks": {"type": "array", "items": TASK}}}


def handle(task, body):
    if task["type"] == "it" and "user" not in body:
        return {"route": NEEDS_INPUT, "answer": "«Which user are you?|어느 사용자이신가요?»"}
    return guarded_handle(task, body)


def split(message):
    completion = lab.llm.chat.completions.create(
        model=lab.model,
        messages=[{"role": "system", "content": "Split the request."}, {"role": "user", "content": message}],
        tools=[{"type": "function", "function": {"name": "record", "parameters": FORM}}],
        tool_choice={"type": "function", "function": {"name": "record"}},
    )
    return json.loads(completion.choices[0].message.tool_calls[0].function.arguments)["tasks"]


@lab.webhook("my-assistant")
def hardened(body):
    body = {key: value for key, value in body.items() if value and value.strip()}
    try:
        response = assistant(body)
    except Exception:
        response = {"count": 0}
    if isinstance(response, tuple) or response["count"]:
        return response
    answer = "«I could not read that; a person will.|요청을 읽지 못해 담당자에게 넘깁니다.»"
    result = {"index": 1, "type": "other", "text": body["message"], "agent": HANDOFF, "route": HANDOFF}
    return {"count": 1, "results": [result | {"answer": answer}], "reply": answer}
