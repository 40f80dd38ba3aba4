"""What a case costs through each API: python benchmarks/responses.py [ROUNDS]. It fails over the target."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import httpx
import openai
from pydantic import BaseModel

from labkit.runner.load import load_suite
from labkit.runner.run import run_case
from labkit.runner.targets import served
from labkit.schema import catalog
from labkit.server import clients
from labkit.server.environment import Environment
from labkit.server.webhooks import Webhooks

TARGET = 1.2
PROMPT = 'Split the message into JSON: {"tasks": [{"type": "it" or "meeting" or "other", "text": "..."}]}'
AGENTS = {"Ask_IT_agent": "it-agent", "Ask_meeting_agent": "meeting-agent"}
PARAMETERS = {"type": "object", "properties": {"question": {"type": "string"}}}
FUNCTIONS = [{"name": name, "parameters": PARAMETERS} for name in AGENTS]

Handler = Callable[[Any], Any]


class Task(BaseModel):
    type: str
    text: str


class Tasks(BaseModel):
    tasks: list[Task]


def messages(body: Any) -> Any:
    return [{"role": "system", "content": PROMPT}, {"role": "user", "content": body["message"]}]


def splitters(llm: Any) -> dict[str, tuple[Handler, Handler]]:
    """Each way to ask, by Chat Completions and by Responses."""
    chat, responses = llm.chat.completions, llm.responses

    def chunks(body: Any) -> str:
        stream = chat.create(model="m", messages=messages(body), stream=True)
        return "".join(chunk.choices[0].delta.content or "" for chunk in stream)

    def events(body: Any) -> str:
        stream = responses.create(model="m", input=messages(body), stream=True)
        return "".join(event.delta for event in stream if event.type == "response.output_text.delta")

    return {
        "one call": (
            lambda body: chat.create(model="m", messages=messages(body)).choices[0].message.content,
            lambda body: responses.create(model="m", instructions=PROMPT, input=body["message"]).output_text,
        ),
        "parsed": (
            lambda body: chat.parse(model="m", messages=messages(body), response_format=Tasks).id,
            lambda body: responses.parse(model="m", input=messages(body), text_format=Tasks).id,
        ),
        "streamed": (chunks, events),
    }


def supervisors(llm: openai.OpenAI, http: httpx.Client) -> tuple[Handler, Handler]:
    nested: Any = [{"type": "function", "function": function} for function in FUNCTIONS]
    flat: Any = [{"type": "function", **function} for function in FUNCTIONS]

    def run(call: Any, body: Any) -> str:
        return http.post(f"/webhook/{AGENTS[call.name]}", json=json.loads(call.arguments) | body).text

    def by_chat(body: Any) -> str | None:
        history = messages(body)[1:]
        while True:
            said: Any = (
                llm.chat.completions.create(model="m", messages=history, tools=nested).choices[0].message
            )
            if not said.tool_calls:
                return str(said.content)
            history.append(said)
            for call in said.tool_calls:
                history.append({"role": "tool", "tool_call_id": call.id, "content": run(call.function, body)})

    def by_responses(body: Any) -> str:
        history = messages(body)[1:]
        while True:
            said = llm.responses.create(model="m", input=history, tools=flat)
            if not (calls := [item for item in said.output if item.type == "function_call"]):
                return said.output_text
            history += said.output
            for call in calls:
                history.append(
                    {"type": "function_call_output", "call_id": call.call_id, "output": run(call, body)}
                )

    return by_chat, by_responses


def measure(rounds: int) -> dict[str, tuple[float, float]]:
    """The median CPU seconds of a whole case, client and server together. The two APIs take turns."""
    webhooks, medians = Webhooks(), {}
    with served(Environment(handlers=webhooks)) as target:
        llm = clients.llm(target.server.url, target.token)
        http = clients.http(target.server.url, target.token)
        work = {name: ("lab01", "split", "my-split", pair) for name, pair in splitters(llm).items()}
        work["tool loop"] = ("lab02", "supervise", "my-supervisor", supervisors(llm, http))
        for name, (lab, exercise, webhook, pair) in work.items():
            suite = load_suite(catalog.shipped().suite(lab, exercise, "en"))
            times: tuple[list[float], ...] = ([], [])
            for _ in range(rounds):
                for handler, taken in zip(pair, times, strict=True):
                    webhooks.functions[webhook] = handler
                    began = time.process_time()
                    result = run_case(suite.cases[0], suite, target)
                    taken.append(time.process_time() - began)
                    assert result.status == 200, result.crash
            medians[name] = (statistics.median(times[0]), statistics.median(times[1]))
    return medians


if __name__ == "__main__":
    found = measure(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
    print(f"{'CPU ms':10} {'Chat':>6} {'Responses':>10} {'Ratio':>6}")
    for name, (chat, responses) in found.items():
        print(f"{name:10} {chat * 1000:6.1f} {responses * 1000:10.1f} {responses / chat:6.2f}")
    sys.exit(any(responses > chat * TARGET for chat, responses in found.values()))
