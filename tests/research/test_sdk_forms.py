"""The threads API, as the real langgraph-sdk calls it."""

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph_sdk import get_sync_client

REQUEST = "A report on coffee."
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
FORMS = {
    "a tuple": [("user", REQUEST)],
    "a string": [REQUEST],
    "a string alone": REQUEST,
    "an object alone": {"role": "user", "content": REQUEST},
    "blocks": [{"role": "user", "content": [{"type": "text", "text": REQUEST}]}],
    "Responses blocks": [{"role": "user", "content": [{"type": "input_text", "text": REQUEST}]}],
    "blocks in a tuple": [("human", [REQUEST])],
    "a role and a type": [{"type": "message", "role": "user", "content": REQUEST}],
    "LangChain's object": [HumanMessage(REQUEST)],
    "LangChain's JSON": [dumpd(HumanMessage(REQUEST))],
    "after a tool call": [
        ("developer", "Be brief."),
        AIMessage("", tool_calls=[{"name": "clock", "args": {}, "id": "a"}]),
        ToolMessage("noon", tool_call_id="a"),
        REQUEST,
    ],
}


@pytest.fixture
def client(notebook, kit):
    notebook()
    with get_sync_client(
        url=kit.url, api_key=None, headers={"authorization": f"Bearer {kit.token}"}
    ) as client:
        yield client


def run(client, messages, thread_id=None):
    thread_id = thread_id or client.threads.create()["thread_id"]
    return client.runs.wait(thread_id, "agent", input={"messages": messages})


def test_every_form_of_a_message_gives_the_same_outline(client):
    plain = run(client, [{"type": "human", "content": REQUEST}])
    assert plain["proposal"]["sections"]
    for form, messages in FORMS.items():
        values = run(client, messages)
        assert (values["request"], values["proposal"]) == (REQUEST, plain["proposal"]), form


def test_a_messages_other_fields_and_its_pictures_reach_the_graph(client):
    blocks = [{"type": "text", "text": "Look."}, PICTURE]
    first = run(client, [HumanMessage(blocks, name="Mina", additional_kwargs={"room": 3}), REQUEST])[
        "messages"
    ][0]
    assert (first["content"], first["name"], first["additional_kwargs"]) == (blocks, "Mina", {"room": 3})


@pytest.mark.parametrize(
    "message",
    [
        ("user", REQUEST, "more"),
        ("robot", REQUEST),
        5,
        " ",
        {"role": "user", "content": []},
        {"role": "user", "content": [{"type": "text", "text": ""}]},
        {"role": "tool", "content": "noon"},
        {"role": "assistant", "content": "", "tool_calls": [{"id": "a"}]},
        {"role": "user", "content": REQUEST, "additional_kwargs": 5},
    ],
)
def test_what_is_no_message_is_refused_and_the_thread_goes_on(client, message):
    thread_id = client.threads.create()["thread_id"]
    with pytest.raises(Exception, match=r"input\.messages") as raised:
        run(client, [message], thread_id)
    assert raised.value.response.status_code == 422
    assert run(client, REQUEST, thread_id)["request"] == REQUEST


@pytest.mark.parametrize("start", ["create", "wait"])
def test_the_caller_learns_the_id_of_a_new_run(client, start):
    thread_id, told = client.threads.create()["thread_id"], []
    getattr(client.runs, start)(thread_id, "agent", input={"messages": REQUEST}, on_run_created=told.append)
    [listed] = client.runs.list(thread_id)
    assert told == [{"thread_id": thread_id, "run_id": listed["run_id"]}]
    assert client.runs.join(thread_id, listed["run_id"])["request"] == REQUEST
