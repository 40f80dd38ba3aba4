"""The Responses API on the stand-ins."""

import itertools
import json
from typing import Literal

import openai
import pytest
from pydantic import BaseModel

from labkit.display import calls
from labkit.schema.options import RequestOptions
from labkit.server import clients
from labkit.server.adapters import responses_store
from labkit.server.environment import Environment
from labkit.server.model_faults import MODEL_FAULTS

PROMPT = 'Answer in JSON: {"tasks": [{"type": "it|meeting|other", "text": "..."}]}'
MESSAGE = "My laptop won't boot. Please summarise the meeting notes."
PARAMETERS = {"type": "object", "properties": {"question": {"type": "string"}}}
FUNCTIONS = [{"name": name, "parameters": PARAMETERS} for name in ("Ask_IT_agent", "Ask_meeting_agent")]
TOOLS = [{"type": "function", **function} for function in FUNCTIONS]
CALL = {"type": "function_call", "call_id": "c1", "name": "Ask_IT_agent", "arguments": "{}"}
USER = {"role": "user", "content": MESSAGE}
both_ways = pytest.mark.parametrize("stream", [False, True])


def types(response):
    return [task["type"] for task in json.loads(text(response))["tasks"]]


def text(response):
    return response["output"][-1]["content"][0]["text"]


def output(call):
    result = json.dumps({"answer": f"From {call['name']}"})
    return {"type": "function_call_output", "call_id": call["call_id"], "output": result}


def parts(*texts):
    return [{"type": "input_text", "text": text} for text in texts]


@both_ways
@pytest.mark.parametrize(
    "body",
    [
        {"instructions": PROMPT, "input": MESSAGE},
        {"instructions": PROMPT, "input": [USER], "tools": [], "tool_choice": "auto", "include": []},
        {
            "input": [{"role": "developer", "content": PROMPT}, USER],
            "text": {"format": {"type": "json_object"}},
        },
        {"input": [{"role": "system", "content": parts(PROMPT)}, USER | {"content": parts(MESSAGE)}]},
        {"instructions": PROMPT, "input": [USER | {"type": "message"}], "previous_response_id": None},
    ],
)
def test_every_form_of_input_is_read(respond, body, stream):
    assert types(respond(**body, stream=stream)) == ["it", "meeting"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda llm: llm.responses.retrieve("resp_1"), "does not serve GET /v1/responses/resp_1"),
        (lambda llm: llm.conversations.create(), "does not serve POST /v1/conversations"),
        (lambda llm: llm.embeddings.create(model="m", input="Hi"), "does not serve POST /v1/embeddings"),
        (lambda llm: llm.with_options(api_key="old").responses.create(model="m", input="Hi"), "token"),
    ],
)
def test_the_client_s_exception_names_the_cause(llm, call, words):
    with pytest.raises(openai.APIStatusError, match=words):
        call(llm)


def test_the_client_parses_a_reply_whole_and_streamed(llm):
    class Task(BaseModel):
        type: Literal["it", "meeting", "other"]
        text: str

    class Split(BaseModel):
        tasks: list[Task]

    asked = {"model": "m", "instructions": "Split it.", "input": MESSAGE, "text_format": Split}
    with llm.responses.stream(**asked) as events:
        streamed = events.get_final_response()
    assert streamed.output_parsed == llm.responses.parse(**asked).output_parsed
    assert [task.type for task in streamed.output_parsed.tasks] == ["it", "meeting"]


def test_events_come_in_the_real_order(respond):
    def order(**body):
        respond(input=MESSAGE, stream=True, **body)
        return [
            name for name, _ in itertools.groupby(one["type"][len("response.") :] for one in respond.events)
        ]

    def around(*names):
        return ["output_item.added", *names, "output_item.done"]

    said = around("content_part.added", "output_text.delta", "output_text.done", "content_part.done")
    called = around("function_call_arguments.delta", "function_call_arguments.done")
    assert order(instructions=PROMPT) == ["created", "in_progress", *said, "completed"]
    assert order(tools=TOOLS) == ["created", "in_progress", *called, "completed"]


@both_ways
@pytest.mark.parametrize("way", ["items", "previous_response_id", "references"])
def test_a_conversation_goes_on_in_every_way(respond, way, stream):
    items, response = [USER], respond(input=MESSAGE, tools=TOOLS, stream=stream)
    for name in ("Ask_IT_agent", "Ask_meeting_agent"):
        (call,) = response["output"]
        assert call["name"] == name
        items += [{"type": "item_reference", "id": call["id"]} if way == "references" else call, output(call)]
        by_id = {"input": items[-1:], "previous_response_id": response["id"]}
        response = respond(
            **by_id if way == "previous_response_id" else {"input": items}, tools=TOOLS, stream=stream
        )
    assert all(f"From {tool['name']}" in text(response) for tool in TOOLS)


def test_the_items_of_one_turn_are_one_message(kit, target, respond):
    other = CALL | {"call_id": "c2"}
    items = [
        USER,
        {"role": "assistant", "content": "I will ask."},
        CALL,
        other,
        USER,
        output(other),
        output(CALL),
    ]
    kit.handlers.functions["mine"] = lambda body: respond(input=items)
    messages = target.send("mine", {}, RequestOptions()).trace[0].request["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "tool", "user"]
    assert [call["id"] for call in messages[1]["tool_calls"]] == ["c1", "c2"]


def test_instructions_are_not_carried_over(kit, target, respond):
    first = respond(instructions=PROMPT, input=MESSAGE)
    kit.handlers.functions["mine"] = lambda body: respond(input="Thanks", previous_response_id=first["id"])
    (call,) = target.send("mine", {}, RequestOptions()).trace
    assert calls.prompt_of(call, 9) == [("user", MESSAGE), ("assistant", text(first)), ("user", "Thanks")]


def test_a_response_is_kept_for_its_own_token_while_there_is_room(kit, respond, llm, monkeypatch):
    def is_kept(response, client=llm):
        try:
            return bool(client.responses.create(model="m", input="Hi", previous_response_id=response["id"]))
        except openai.BadRequestError as refused:
            assert refused.code == "previous_response_not_found"
            return False

    kept = respond(input="Hi")
    assert (is_kept(kept), is_kept(respond(input="Hi", store=False))) == (True, False)
    with kit.server.serving(Environment()) as other, clients.llm(kit.url, other.token) as client:
        assert not is_kept(kept, client)
    monkeypatch.setattr(responses_store, "MAX_STORED", 5000)
    latest = respond(input="Hi " * 1200)
    assert (is_kept(kept), is_kept(latest)) == (False, True)


@pytest.mark.parametrize("with_tools", [False, True])
@pytest.mark.parametrize("fault", [None, *MODEL_FAULTS])
def test_a_fault_and_its_trace_are_those_of_chat_completions(kit, target, http, fault, with_tools):
    def sent(path, body):
        kit.handlers.functions["mine"] = lambda _: http.post(path, json={"model": "m"} | body).json()
        exchange = target.send(
            "mine", {"message": MESSAGE}, RequestOptions({"model": fault} if fault else {})
        )
        (call,) = exchange.trace
        return exchange.response, (call.request, calls.reply_of(call), call.status, call.tokens, call.fault)

    nested = {"tools": [{"type": "function", "function": one} for one in FUNCTIONS]} if with_tools else {}
    chat, expected = sent(
        "/v1/chat/completions", {"messages": [{"role": "system", "content": PROMPT}, USER]} | nested
    )
    response, traced = sent(
        "/v1/responses", {"instructions": PROMPT, "input": MESSAGE, "tools": TOOLS * with_tools}
    )
    assert traced == expected
    assert response["error"] == chat.get("error")
    for choice in chat.get("choices", []):
        message = choice["message"]
        said = [message["content"], *(one["function"]["arguments"] for one in message.get("tool_calls", []))]
        found = [item.get("arguments") or item["content"][0]["text"] for item in response["output"]]
        assert found == list(filter(None, said))
        assert (response["status"] == "incomplete") == (choice["finish_reason"] == "length")


@both_ways
def test_a_limit_on_tokens_leaves_a_response_incomplete(respond, stream):
    response = respond(instructions=PROMPT, input=MESSAGE, max_output_tokens=16, stream=stream)
    assert (response["status"], response["incomplete_details"]) == (
        "incomplete",
        {"reason": "max_output_tokens"},
    )
    assert len(text(response)) <= 16 * 4


def test_the_limit_on_calls_holds(kit, target, llm):
    kit.handlers.functions["mine"] = lambda _: [
        llm.responses.create(model="m", input="Hi") for _ in range(99)
    ]
    assert [call.status for call in target.send("mine", {}, RequestOptions(timeout=60)).trace] == [
        200
    ] * 60 + [400]


LOOSE = {"type": "json_schema", "name": "a", "strict": True, "schema": PARAMETERS}
REFUSED = [
    ({"tools": [{"type": "web_search"}]}, "tools[0]", "web_search"),
    ({"tools": [*TOOLS, {"type": "mcp", "server_label": "a"}]}, "tools[2]", "mcp"),
    ({"tools": [{"type": "function", "function": FUNCTIONS[0]}]}, "tools[0].name", "flat"),
    ({"tools": [TOOLS[0] | {"strict": True}]}, "tools[0].parameters", "additionalProperties"),
    ({"tools": TOOLS, "tool_choice": {"type": "function", "name": "x"}}, "tool_choice", "Ask_IT_agent"),
    ({"background": True}, "background", "does not serve"),
    ({"conversation": "conv_1"}, "conversation", "does not serve"),
    ({"prompt": {"id": "pmpt_1"}}, "prompt", "does not serve"),
    ({"messages": [USER]}, "messages", "`input`"),
    ({"response_format": {"type": "json_object"}}, "response_format", "text.format"),
    ({"text": {"format": {"type": "json_schema", "json_schema": {}}}}, "text.format", "flat"),
    ({"text": {"format": LOOSE}}, "text.format.schema", "additionalProperties"),
    ({"text": {"format": {"type": "json_object"}}, "instructions": "JSON"}, "input", "instructions"),
    ({"temperature": 3}, "temperature", "2"),
    ({"input": []}, "input", "no `input`"),
    ({"input": 7}, "input", "string"),
    ({"input": ["Hi"]}, "input[0]", "not an item"),
    ({"input": [USER, [CALL]]}, "input[1]", "list"),
    ({"input": [USER, CALL]}, "input", "c1"),
    (
        {"input": [USER, {"type": "function_call_output", "call_id": "c1", "output": ""}]},
        "input[1]",
        "call_id",
    ),
    (
        {"input": [CALL, {"type": "function_call_output", "call_id": "c1", "output": {}}]},
        "input[1].output",
        "string",
    ),
    ({"input": [{"role": "tool", "content": "", "tool_call_id": "c1"}]}, "input[0]", "function_call_output"),
    ({"input": [{"type": "web_search_call", "id": "ws_1"}]}, "input[0]", "web_search_call"),
    (
        {"input": [USER | {"content": [{"type": "input_file", "file_id": "f"}]}]},
        "input[0].content[0].file_id",
        "files",
    ),
]


@pytest.mark.parametrize(("body", "param", "words"), REFUSED)
def test_a_refusal_names_the_part_at_fault(http, body, param, words):
    reply = http.post("/v1/responses", json={"model": "m", "input": "Hi"} | body)
    assert (reply.status_code, reply.json()["error"]["param"]) == (400, param)
    assert words in reply.json()["error"]["message"]


@pytest.mark.parametrize("odd", [None, 1, "x", [], [None], [{}], {}, {"type": []}, [{"type": {}}], True])
def test_no_value_of_a_wrong_type_crashes_the_server(http, odd):
    names = "model input instructions tools tool_choice text reasoning previous_response_id metadata stream_options"
    bodies = [odd, *({name: odd} for name in names.split())]
    bodies += [{"input": [USER | {name: odd}]} for name in ("type", "role", "content", "id")]
    bodies += [{"tools": [TOOLS[0] | {name: odd}]} for name in ("type", "name", "parameters")]
    bodies += [{"text": {"format": LOOSE | {name: odd}}} for name in ("type", "schema", "description")]
    for body in bodies:
        sent = {"model": "m", "input": "Hi"} | body if isinstance(body, dict) else body
        assert http.post("/v1/responses", json=sent).status_code in (200, 400), body
