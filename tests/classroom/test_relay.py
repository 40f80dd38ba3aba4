"""Both model APIs, through the real `openai` client, and what must not get through."""

import asyncio
import json
import threading

import openai
import pytest
from starlette.responses import JSONResponse

from grader.classroom import relay, upstream
from labkit.server.listener import bind

HI = [{"role": "user", "content": "Hi"}]


def chat(llm):
    return llm.chat.completions.create(model="dear", messages=HI).choices[0].message.content


def chat_stream(llm):
    chunks = llm.chat.completions.create(model="dear", messages=HI, stream=True)
    return "".join(chunk.choices[0].delta.content for chunk in chunks)


def response(llm):
    return llm.responses.create(model="dear", input="Hi").output_text


def response_stream(llm):
    events = llm.responses.create(model="dear", input="Hi", stream=True)
    return "".join(event.delta for event in events if event.type == "response.output_text.delta")


@pytest.mark.parametrize("ask", [chat, chat_stream, response, response_stream])
def test_a_call_goes_to_the_classs_model_with_its_key_and_is_counted_to_its_student(ask, serve, provider):
    served = serve()
    with served.llm("bo") as llm:
        assert ask(llm) == "Hello"
    assert provider.paths == ["/v1/chat/completions" if "chat" in ask.__name__ else "/v1/responses"]
    assert provider.bodies[0]["model"] == "tiny-1"
    assert provider.headers[0]["authorization"] == f"Bearer {provider.key}"
    assert served.tokens["bo"] not in str([provider.bodies, provider.headers])
    assert served.spent() == {"bo": 42}


def test_the_usage_of_a_stream_reaches_a_student_who_asks(serve):
    text = serve().chat(stream=True, stream_options={"include_usage": True}).text
    assert json.loads(text.split("data: ")[-2])["usage"]["total_tokens"] == 42


def test_a_stream_is_passed_on_as_it_comes_and_a_hang_up_stops_it(serve, provider, until):
    stopped = threading.Event()

    async def endless():
        try:
            yield 'data: {"choices": [{"delta": {"content": "Hel"}}]}\n\n'
            await asyncio.Event().wait()
        finally:
            stopped.set()

    served, provider.respond = serve(), lambda body: provider.stream(endless())
    with served.llm() as llm, llm.chat.completions.create(model="m", messages=HI, stream=True) as chunks:
        assert next(chunks).choices[0].delta.content == "Hel"
    assert stopped.wait(30)
    until(lambda: served.room.relay.slots.running == 0)
    assert served.spent()["ada"] > 4096  # the provider may have finished, and billed, the whole answer


def test_a_stream_is_counted_by_its_last_event_though_the_provider_lingers(serve, provider):
    async def lingering():
        yield 'data: {"choices": [], "usage": {"total_tokens": 42}}\n\ndata: [DONE]\n\n'
        await asyncio.Event().wait()

    served, provider.respond = serve(), lambda body: provider.stream(lingering())
    headers = {"authorization": f"Bearer {served.tokens['ada']}"}
    body = {"messages": HI, "stream": True}
    with served.http.stream("POST", "/v1/chat/completions", json=body, headers=headers) as answer:
        lines = answer.iter_lines()
        assert (next(lines), served.spent()) == ("data: [DONE]", {"ada": 42})


def test_a_stream_that_breaks_off_ends_in_an_error(serve, provider):
    async def broken():
        yield 'data: {"choices": [{"delta": {"content": "Hel"}}]}\n\n'
        raise ConnectionError

    provider.respond = lambda body: provider.stream(broken())
    with serve().llm() as llm, pytest.raises(openai.APIError, match="lost its connection"):
        chat_stream(llm)


def test_a_provider_that_wants_other_options_is_asked_its_way(serve, provider):
    def respond(body):
        for name, words in (
            ("max_tokens", "Use max_completion_tokens"),
            ("stream_options", "stream_options?"),
        ):
            if name in body:
                return JSONResponse({"error": {"message": words}}, 400)
        return provider.chat(body, 0)

    served, provider.respond = serve(), respond
    with served.llm() as llm:
        assert [chat_stream(llm), chat_stream(llm)] == ["Hello", "Hello"]
    assert len(provider.bodies) == 4
    assert provider.bodies[-1]["max_completion_tokens"] == 4096
    assert "2 call(s) were cut off or came with no usage" in served.view().text


@pytest.mark.parametrize("status", [200, 400, 401, 403, 429, 500])
@pytest.mark.parametrize("stream", [False, True])
def test_the_key_never_leaves(status, stream, serve, provider):
    words = f"Bad: {provider.key}, or {provider.key[:12]}***{provider.key[-4:]}"
    provider.refuse(status, words, {"x-request-id": provider.key, "openai-organization": "org-mine"})
    if stream and status == 200:
        provider.respond = lambda body: provider.stream(
            [f"data: {json.dumps({'error': {'message': words}})}\n\n"]
        )
    served = serve()
    answer = served.chat(stream=stream)
    seen = f"{answer.headers.items()} {answer.text} {served.view().text}"
    assert "error" in answer.text
    assert [part for part in (provider.key[8:12], provider.key[-4:], "org-mine") if part in seen] == []


@pytest.mark.parametrize(
    ("status", "words", "told"),
    [(401, "Incorrect API key", "does not accept the key"), (429, "insufficient_quota", "no credit left")],
)
def test_a_fault_of_the_account_is_free_and_explained_to_the_instructor(status, words, told, serve, provider):
    served = serve()
    provider.refuse(status, words)
    answer = served.chat()
    assert (answer.status_code, answer.json()["error"]["code"]) == (502, "labkit_class_provider_refuses")
    assert served.spent() == {"ada": 0}
    assert told in served.view().text
    provider.respond = None
    served.chat()
    assert told not in served.view().text


def test_a_providers_own_refusal_is_passed_on(serve, provider):
    provider.refuse(429, "Slow down", {"retry-after": "7"})
    answer = serve().chat()
    assert (answer.status_code, answer.headers["retry-after"]) == (429, "7")
    assert answer.json() == {"error": {"message": "Slow down"}}


def test_a_provider_that_is_down_costs_nothing(serve):
    with bind() as sock:
        stopped = f"http://127.0.0.1:{sock.getsockname()[1]}/v1"
    served = serve(stopped)
    assert served.chat().status_code == 502
    assert served.spent() == {"ada": 0}


def test_a_provider_that_never_answers_gives_up_its_slot(serve, provider, monkeypatch):
    monkeypatch.setattr(relay, "MAX_CALL", 0.05)
    served, provider.is_holding = serve(), True
    assert served.chat().status_code == 504
    assert served.room.relay.slots.running == 0


PICTURE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]


@pytest.mark.parametrize(
    ("api", "options"),
    [
        ("chat/completions", {"messages": PICTURE}),
        ("chat/completions", {"messages": "Hi"}),
        ("chat/completions", {"messages": HI, "models": ["dear"]}),
        ("chat/completions", {"messages": HI, "n_predict": -1}),
        ("chat/completions", {"messages": HI, "service_tier": "priority"}),
        *(("chat/completions", {"messages": HI, "max_tokens": n}) for n in (0, -1, "9", 1.5, True)),
        ("chat/completions", {"messages": HI, "n": 100}),
        ("responses", {"input": "Hi", "background": True}),
        ("responses", {"input": "Hi", "tools": [{"type": "web_search"}]}),
        ("responses", {"input": "Hi", "conversation": "conv_1"}),
        ("responses", {"input": [{"role": "user", "content": [{"type": "input_file", "file_id": "f"}]}]}),
    ],
)
def test_what_has_no_known_cost_is_refused_by_name(api, options, serve, provider):
    answer = serve().post(f"/v1/{api}", options)
    assert answer.status_code == 400
    assert answer.json()["error"]["param"] == list(options)[-1]
    assert provider.bodies == []


def test_a_stored_response_is_its_students_alone(serve, provider):
    served = serve()
    first = served.post("/v1/responses", {"input": "My secret"}).json()
    follow_ups = [
        {"input": "Again", "previous_response_id": first["id"]},
        {"input": [{"type": "item_reference", "id": first["output"][0]["id"]}]},
    ]
    assert [served.post("/v1/responses", body, "bo").status_code for body in follow_ups] == [400, 400]
    assert len(provider.bodies) == 1
    assert [served.post("/v1/responses", body).status_code for body in follow_ups] == [200, 200]
    headers = {"authorization": f"Bearer {served.tokens['bo']}"}
    for path in (f"/v1/responses/{first['id']}", "/v1/files"):
        assert served.http.get(path, headers=headers).status_code == 404


def test_a_models_thoughts_can_be_sent_back_by_their_student_though_nothing_is_stored(serve, provider):
    thought = {"id": "rs_1", "type": "reasoning", "summary": []}
    usage = {"input_tokens": 3000, "output_tokens": 10}
    served = serve(budget=4000)
    provider.respond = lambda body: {"id": "resp_1", "output": [thought], "usage": usage}
    served.post("/v1/responses", {"input": "Hi", "store": False})
    again = {"input": [*HI, thought], "store": False}
    assert [served.post("/v1/responses", again, who).status_code for who in ("bo", "ada")] == [400, 200]


def test_neither_a_redirect_nor_a_cookie_is_followed(serve, provider):
    provider.refuse(307, "Moved", {"location": f"{provider.url}/elsewhere", "set-cookie": "who=ada"})
    served = serve()
    assert [served.chat(student).status_code for student in ("ada", "bo")] == [502, 502]
    assert provider.paths == ["/v1/chat/completions"] * 2
    assert "cookie" not in provider.headers[1]


def test_a_remote_provider_is_reached_through_the_proxy(serve, provider, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(upstream, "is_this_machine", lambda host: False)
    monkeypatch.setenv("http_proxy", provider.url.removesuffix("/v1"))
    with bind() as sock:
        stopped = f"127.0.0.1:{sock.getsockname()[1]}"
    assert serve(f"http://{stopped}/v1").chat().status_code == 200
    assert provider.headers[0]["host"] == stopped


def test_bad_requests_get_an_error_that_names_the_cause(serve, provider):
    served = serve()
    bodies = [b"", b"[]", b"{", b"\xff", b"[" * 100_000, b'{"messages": [], "top_p": NaN}']
    answers = [served.post("/v1/chat/completions", body) for body in bodies]
    answers += [served.chat("sk-class-" + "0" * 40), served.chat(user="x" * 1_100_000)]
    assert [
        (one.status_code, one.json()["error"]["code"].removeprefix("labkit_class_")) for one in answers
    ] == [
        *[(400, "not_json")] * len(bodies),
        (401, "unknown_token"),
        (413, "too_big"),
    ]
    assert served.http.post("/v1/responses", json={"input": "Hi"}).status_code == 401
    assert provider.bodies == []


def test_no_prompt_reply_token_or_key_is_stored(serve, provider, course):
    served = serve()
    assert served.post("/v1/responses", {"input": "My secret"}).status_code == 200
    stored = b"".join(path.read_bytes() for path in course.root.glob("classroom.sqlite*"))
    assert b"Ada Lovelace" in stored
    for text in ("My secret", "Hello", provider.key, served.tokens["ada"][9:]):
        assert text.encode() not in stored
