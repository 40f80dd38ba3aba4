"""Labs 1-3 as a FastAPI service. It imports nothing of the kit, and reaches it over HTTP alone.

    uvicorn helpdesk:app --port 8000
    labkit test cases/en/lab03/harden.json --url http://127.0.0.1:8000 --port 8765

KIT_URL is the kit's address. KIT_TOKEN is the token that the kit prints on a live model.
"""

import asyncio
import json
import os
from pathlib import Path
from typing import Annotated

import httpx
import openai
from fastapi import Depends, FastAPI
from fastapi.responses import JSONResponse

KIT_URL = os.environ.get("KIT_URL", "http://127.0.0.1:8765")
KIT_TOKEN = os.environ.get("KIT_TOKEN", "none")
MAX_STEPS = 6
AGENTS = {"it": "it-agent", "meeting": "meeting-agent"}
NEEDS = {"it": ["user"], "meeting": ["notes"], "other": []}

WORDS = {
    "en": {
        "handoff": "handoff",
        "needs-input": "needs-input",
        "person": "A person will take care of this",
        "silent": "The agent did not respond, so a person will take over.",
        "user": "Please send your user name.",
        "notes": "Please send the meeting notes.",
    },
    "ko": {
        "handoff": "담당자 연결",
        "needs-input": "입력 필요",
        "person": "담당자가 확인하고 연락드리겠습니다",
        "silent": "에이전트가 응답하지 않아 담당자에게 넘겼습니다.",
        "user": "사용자 이름(user)을 알려 주세요.",
        "notes": "회의록을 보내 주세요.",
    },
}

SPLITTER = """Split an employee's message into tasks, in the order of asking. Keep its wording, language and ticket numbers.
The types are it (IT problems and tickets), meeting (working through meeting notes) and other (anything else).
Answer with JSON alone, like this: {"tasks": [{"type": "it", "text": "..."}]}"""
SUPERVISOR = """You run a helpdesk. Call a tool for each task, then report only what the tools returned, in the employee's language.
If no tool covers a task, do not answer it: say that a person will take over, and use the words '{handoff}'."""


def tool(name, description, *arguments):
    properties = {argument: {"type": "string"} for argument in arguments}
    parameters = {"type": "object", "properties": properties, "required": list(arguments)}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


TOOLS = [
    tool(
        "Ask_IT_agent",
        "Answers one question on accounts, devices, networks, software or a ticket.",
        "question",
    ),
    tool("Ask_meeting_agent", "Lists the action items in the meeting notes. It already has the notes."),
]

app = FastAPI()
# Without trust_env, a proxy that is set on this machine cannot capture the calls to the kit.
http = httpx.AsyncClient(
    base_url=KIT_URL, headers={"authorization": f"Bearer {KIT_TOKEN}"}, timeout=90, trust_env=False
)
llm = openai.AsyncOpenAI(
    base_url=f"{KIT_URL}/v1",
    api_key=KIT_TOKEN,
    max_retries=0,
    http_client=openai.DefaultAsyncHttpxClient(trust_env=False),
)


class NoMessage(Exception):
    pass


@app.exception_handler(NoMessage)
def no_message(request, problem):
    return JSONResponse({"error": "message is required"}, 400)


def is_blank(value):
    return not (isinstance(value, str) and value.strip())


async def with_message(body: dict):
    if is_blank(body.get("message")):
        raise NoMessage
    return body


async def edition():
    """The labels in a response are those of the edition that the kit is serving."""
    return (await http.get("/health")).json()["lang"]


Request = Annotated[dict, Depends(with_message)]
Edition = Annotated[str, Depends(edition)]


async def ask_model(messages, **options):
    # The kit answers with its own model, whichever is named.
    return (
        (await llm.chat.completions.create(model="practice", messages=messages, **options)).choices[0].message
    )


async def ask_agent(kind, text, body):
    if kind == "it":
        request = {"question": text, "user": body.get("user")}
    else:
        request = {"title": body.get("title"), "notes": body.get("notes")}
    return (await http.post(f"/webhook/{AGENTS[kind]}", json=request)).raise_for_status().json()


async def split(message):
    try:
        said = await ask_model(
            [{"role": "system", "content": SPLITTER}, {"role": "user", "content": message}]
        )
        text = (said.content or "").split("</think>")[-1]
        tasks = json.loads(text[text.find("{") : text.rfind("}") + 1])["tasks"]
        return [
            {"type": one["type"] if one["type"] in AGENTS else "other", "text": one["text"]} for one in tasks
        ]
    except (openai.APIError, ValueError, KeyError, TypeError):
        return []


def assign(task, body, words):
    missing = [field for field in NEEDS[task["type"]] if is_blank(body.get(field))]
    return task | {"agent": AGENTS.get(task["type"], words["handoff"]), "missing": missing}


@app.post("/webhook/my-split")
async def my_split(body: Request, lang: Edition):
    tasks = [assign(task, body, WORDS[lang]) for task in await split(body["message"])]
    return {"count": len(tasks), "tasks": tasks}


async def outcome_of(task, body, words):
    if task["type"] == "other":
        return {"route": words["handoff"], "answer": f"{words['person']}: {task['text']}"}
    if task["missing"]:
        return {"route": words["needs-input"], "answer": words[task["missing"][0]]}
    try:
        found = await ask_agent(task["type"], task["text"], body)
        if task["type"] == "it":
            return {"route": found["route"], "answer": found["answer"]}
        lines = [f"- {one['owner']}: {one['task']} ({one['due']})" for one in found["actions"]]
        return {
            "route": found["route"],
            "answer": "\n".join([found["summary"], *lines]),
            "actions": found["actions"],
        }
    except (httpx.HTTPError, ValueError, KeyError):
        return {"route": words["handoff"], "answer": words["silent"]}


@app.post("/webhook/my-assistant")
async def my_assistant(body: Request, lang: Edition):
    found = await split(body["message"]) or [{"type": "other", "text": body["message"]}]
    tasks = [assign(task, body, WORDS[lang]) for task in found]
    outcomes = await asyncio.gather(*(outcome_of(task, body, WORDS[lang]) for task in tasks))
    results = [
        {"index": index, **task, **({"actions": []} if task["type"] == "meeting" else {}), **outcome}
        for index, (task, outcome) in enumerate(zip(tasks, outcomes, strict=True), 1)
    ]
    reply = "\n".join(f"{result['index']}. {result['answer']}" for result in results)
    return {"count": len(results), "results": results, "reply": reply}


async def run_tool(call, body, log):
    try:
        kind = {"Ask_IT_agent": "it", "Ask_meeting_agent": "meeting"}[call.name]
        arguments = json.loads(call.arguments)
        result = await ask_agent(kind, arguments["question"] if kind == "it" else None, body)
    except (httpx.HTTPError, ValueError, KeyError, TypeError) as problem:
        return {"error": repr(problem)}
    log.append(AGENTS[kind])
    return result


@app.post("/webhook/my-supervisor")
async def my_supervisor(body: Request, lang: Edition):
    words, log = WORDS[lang], []
    messages = [
        {"role": "system", "content": SUPERVISOR.format(**words)},
        {"role": "user", "content": body["message"]},
    ]
    reply = None
    for _ in range(MAX_STEPS):
        said = await ask_model(messages, tools=TOOLS)
        if not said.tool_calls:
            reply = said.content
            break
        messages.append(said)
        for call in said.tool_calls:
            result = json.dumps(await run_tool(call.function, body, log), ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    reply = reply or f"{words['handoff']}: {words['person']}."
    return {"reply": reply, "agents_used": list(dict.fromkeys(log)), "calls": len(log)}


@app.post("/webhook/my-cases")
def my_cases(lang: Edition):
    return {"cases": json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))[lang]}
