"""Errors in the shapes that providers send them: the provider's words come first, and what may pass is tried again."""

import json
import time
from email.utils import formatdate

import openai
import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from labkit.schema.options import RequestOptions

QUESTION = {"question": "VPN", "user": "Omar"}
TOO_LARGE = "Request too large for model `tiny-1` on tokens per minute (TPM): Limit 6000, Requested 6294"
NO_CALL = "Failed to call a function. Please adjust your prompt"


def error(status, message, headers=None, **more):
    return JSONResponse({"error": {"message": message, **more}}, status, headers)


def routed(status, raw):
    return error(status, "Provider returned error", code=status, metadata={"raw": raw})


@pytest.fixture
def send(go_live, target):
    go_live()
    return lambda webhook="echo", body=None: target.send(webhook, body or {}, RequestOptions())


# The status, the provider's words, the rest of its error, and words of the fix.
EXPLAINED = [
    (404, "No endpoints found that support tool use", {"code": 404}, "cannot call tools"),
    (400, "`tool calling` is not supported with this model", {}, "cannot call tools"),
    (404, "Function calling is not enabled for models/tiny-1", {}, "cannot call tools"),
    (404, "No endpoints found for acme/tiny-1:free", {"code": 404}, "server's list"),
    (
        404,
        "The API deployment for this resource does not exist",
        {"code": "DeploymentNotFound"},
        "server's list",
    ),
    (404, "배포가 없습니다", {"code": "DeploymentNotFound"}, "server's list"),
    (404, "No endpoints available matching your data policy", {}, "another LABKIT_MODEL"),
    (410, "The free period of tiny-1 has ended", {}, "another LABKIT_MODEL"),
    (400, "Unable to access tiny-1", {"code": "model_not_available"}, "server's list"),
    (400, "User location is not supported for the API use", {}, "another LABKIT_MODEL"),
    (400, "This model only makes embeddings", {"code": "OperationNotSupported"}, "another LABKIT_MODEL"),
    (413, TOO_LARGE, {"type": "tokens", "code": "rate_limit_exceeded"}, "lower max_tokens"),
    (400, "Slow down", {"code": "ThrottlingException"}, "Wait a minute"),
    (403, "Over 30 requests per minute", {}, "Wait a minute"),
    (498, "Flex tier capacity exceeded", {}, "in a minute"),
    (401, "This key was revoked on Monday", {}, "current key"),
    (402, "Your trial is over", {}, "Add credit"),
]


@pytest.mark.parametrize(("status", "words", "more", "fix"), EXPLAINED)
def test_the_providers_words_come_first_and_then_the_fix(status, words, more, fix, provider, send):
    provider.refuse(status, f"{words}.", **more)
    for trouble in (send().trouble, send("it-agent", QUESTION).trouble):
        assert trouble.startswith(f"“{words}” (HTTP {status}")
        assert (fix in trouble, "Wi-Fi" in trouble, "OPENAI_BASE_URL" in trouble) == (True, False, False)


@pytest.mark.parametrize(
    "response",
    [
        JSONResponse({"detail": "Not Found"}, 404),
        error(404, "Invalid URL (POST /chat/completions)"),
        error(404, "Resource not found", code="404"),
        HTMLResponse("<style>p {}</style><p>Nothing here</p>", 404),
        Response(None, 405),
    ],
)
def test_only_a_missing_path_is_blamed_on_the_address(response, provider, send):
    provider.respond = lambda body: response
    trouble = send().trouble
    assert ("ends in /v1" in trouble, "Wi-Fi" in trouble, "<" in trouble) == (True, False, False)


@pytest.mark.parametrize(
    ("response", "cause", "fix"),
    [
        (routed(429, "tiny-1 is busy upstream"), "tiny-1 is busy upstream", "Wait a minute"),
        (routed(400, json.dumps([{"error": {"message": "No signature"}}])), "No signature", "it-agent"),
        (routed(502, {"detail": "Out of memory"}), "Out of memory", "read its log"),
        (routed(400, json.dumps({"message": "Unknown model"})), "Unknown model", "server's list"),
    ],
)
def test_a_router_does_not_hide_the_cause(response, cause, fix, provider, send):
    provider.respond = lambda body: response
    exchange = send("it-agent", QUESTION)
    assert f"Provider returned error: {cause}" in exchange.trouble
    assert fix in exchange.trouble
    assert send().trace[0].response["error"]["metadata"] == json.loads(response.body)["error"]["metadata"]


@pytest.mark.parametrize(
    "response",
    [
        error(413, "Request body too large"),
        error(400, "Too long", code="context_length_exceeded", input="Why is my rate limit exceeded?"),
        error(
            403, "tiny-1 requires moderation. Your input was flagged", metadata={"flagged_input": "no credit"}
        ),
    ],
)
def test_an_objection_to_the_request_is_left_to_the_code_that_made_it(response, provider, send):
    provider.respond = lambda body: response
    exchange = send()
    assert (exchange.trouble, exchange.trace[0].status, len(provider.bodies)) == (
        None,
        response.status_code,
        1,
    )


PASSING = {
    "a rate limit as 413": error(413, TOO_LARGE, code="rate_limit_exceeded"),
    "a bad call": error(400, NO_CALL, code="tool_use_failed", failed_generation="<function=model not found"),
    "a call to no tool": error(400, "tool call validation failed: model x not found", code="tool_use_failed"),
    "bad JSON": error(400, "Failed to generate JSON", code="json_validate_failed"),
    "a bad call as 422": JSONResponse({"message": "Invalid tool generation. Try again"}, 422),
    "a bad call in a stream": [
        {"error": {"message": NO_CALL, "code": "tool_use_failed", "status_code": 400}}
    ],
    "an outage with 200": error(200, "Overloaded", code=502),
    "an error event": Response('event: error\ndata: {"message": "Busy"}\n\n', media_type="text/event-stream"),
    "as the server advises": error(409, "Locked", {"x-should-retry": "true"}),
}


@pytest.mark.parametrize("failure", PASSING)
def test_a_passing_failure_stops_nothing(failure, provider, send):
    provider.respond = lambda body: PASSING[failure] if len(provider.bodies) % 2 else "Hello"
    own, agent = send(), send("it-agent", QUESTION)
    assert (own.response, agent.status, agent.trouble) == ({"text": "Hello"}, 200, None)


def test_a_model_that_keeps_writing_bad_calls_is_the_callers_to_handle(go_live, provider, ask):
    go_live()
    provider.refuse(400, NO_CALL, code="tool_use_failed", failed_generation="<function=x")
    with pytest.raises(openai.BadRequestError) as raised:
        ask()
    assert (raised.value.code, raised.value.body["failed_generation"]) == ("tool_use_failed", "<function=x")
    assert len(provider.bodies) == 3


def test_text_that_went_out_is_never_sent_twice(go_live, provider, ask):
    go_live()
    provider.respond = lambda body: [{"content": "a"}, {"error": {"message": "Overloaded"}}]
    with pytest.raises(openai.APIError, match="Overloaded"):
        list(ask(stream=True))
    assert len(provider.bodies) == 1


def busy(seconds):
    """Each way to ask for a wait. Where two are given, the finer one holds."""
    retry_info = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}]
    return {
        "milliseconds": error(429, "Busy", {"retry-after-ms": f"{seconds * 1000:g}", "retry-after": "30"}),
        "seconds": error(429, "Busy", {"retry-after-ms": "soon", "retry-after": str(seconds)}),
        "in the body": error(429, "Busy", details=retry_info),
        "a date": error(503, "Busy", {"retry-after": formatdate(time.time() + seconds, usegmt=True)}),
    }


@pytest.mark.parametrize("way", busy(0))
def test_a_short_wait_is_kept_and_a_long_one_is_not_sat_out(way, provider, send):
    provider.respond = lambda body: busy(60)[way]
    assert ("Busy" in send().trouble, len(provider.bodies)) == (True, 1)
    seconds, times = 1.2 if way == "a date" else 0.2, []

    def respond(body):
        times.append(time.monotonic())
        return "Hello" if times[1:] else busy(seconds)[way]

    provider.respond = respond
    assert send().response == {"text": "Hello"}
    assert times[1] - times[0] >= 0.15


@pytest.mark.parametrize("code", ["insufficient_quota", "rate_limit_exceeded", None])
def test_a_limit_that_the_server_calls_final_is_shown_and_not_tried_again(code, provider, send):
    words = "You have used today's 200,000 tokens. More come at midnight"
    provider.refuse(429, words, {"x-should-retry": "false", "retry-after": "0"}, code=code)
    trouble = send().trouble
    assert (trouble.startswith(f"“{words}”"), len(provider.bodies)) == (True, 1)
    assert ("Wait a minute" in trouble, "Add credit" in trouble) == (False, False)
