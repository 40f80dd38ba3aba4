"""What a provider's error means. Its words and codes count before its status, which each provider picks for itself."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from labkit.base import keys
from labkit.base.files import to_json
from labkit.base.remote_errors import layers, words_of

MAX_PASSED = 20_000  # characters of an error's other fields

# The model wrote a tool call or JSON that the provider could not read. Its next try may be good.
BAD_OUTPUT = "bad_output"
# The provider objects to the request itself, which is for the caller's code to handle.
BAD_REQUEST = "bad_request"
_PASSING = ("rate_limit", "server_error", BAD_OUTPUT)

_NO_CREDIT = re.compile(
    r"insufficient.(quota|balance|credit|fund)|credit balance|billing.(hard|not)|no credit"
)
_RATE_LIMIT = re.compile(
    r"rate.?limit.?(reached|exceeded|error)|too.many.requests|resource.exhausted|throttl(ed|ing)"
    r"|(tokens|requests) per (sec|min|hour|day)"
)
_BAD_OUTPUT = re.compile(
    r"(tool_use|json_validate|output_parse)_failed|failed_generation|malformed.function.call"
    r"|(error parsing|failed to parse) tool call|invalid.tool.generation"
)
_FILTERED = re.compile(r"content.(filter|policy)|moderation")
_WRONG_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(not.valid|invalid|expired)")
_NO_TOOLS = re.compile(
    r"(not|that) supports? (tool|function)|--jinja|enable-auto-tool-choice"
    r"|(tool|function).(use|call\w*)\W+(is|are) not (supported|enabled)"
)
_NO_MODEL = re.compile(
    r"(model|deployment).?not.?(found|available)|(unknown|invalid|no such|not a valid) model|decommissioned"
    r"|access to model|no endpoints found for"
    r"|(model|deployment)\b.{0,80}(not found|not exist|deprecated|retired|no longer|not loaded)"
)
# No request would do, though the status blames this one.
_NOT_OFFERED = re.compile(
    r"(location|country|region|territory) (is )?not supported|failed_precondition|operationnotsupported"
)
_NO_PATH = re.compile(
    r"^\W*(404\W*)?(\w+ )?not.found\b|(invalid|unknown|unrecognized).{0,10}(url|path|route)"
)
_NOT_IMPLEMENTED = re.compile(r"^not implemented|unexpected endpoint")


class Failure(Exception):
    """An error that a provider sent, as its response or inside it."""

    def __init__(self, response: httpx.Response, said: Any) -> None:
        self.said, self.words = said, words_of(said)
        self.status = _status_in(said) if response.is_success else response.status_code
        advice = response.headers.get("x-should-retry")
        is_final = self.status == 429 and advice == "false"
        self.kind = "limit_reached" if is_final else _kind(self.status, said, self.words.lower())
        self.may_pass = advice == "true" if advice else self.kind in _PASSING
        self.wait = _wait_asked(said, response.headers)


def _kind(status: int, said: Any, words: str) -> str:
    """One of the two kinds above, or the name of a message in live.toml."""
    # Not the whole error, which may quote the prompt or the answer.
    codes = [one.get(name) for one in _objects(said) for name in ("code", "type", "status")]
    text = " ".join([words, *(code[:100].lower() for code in codes if isinstance(code, str))])
    if _BAD_OUTPUT.search(text):
        return BAD_OUTPUT
    if status == 402 or _NO_CREDIT.search(text):
        return "no_credit"
    if status == 429 or _RATE_LIMIT.search(text):
        return "rate_limit"
    if status == 401 or _WRONG_KEY.search(text):
        return "wrong_key"
    if _NO_TOOLS.search(text):
        return "no_tools"
    if _NO_MODEL.search(text) and "parameter" not in text:
        return "no_model"
    if status == 400 and _NOT_OFFERED.search(text):
        return "refused"
    if status in (400, 413, 422) or (status == 403 and _FILTERED.search(text) and _objects(said)):
        return BAD_REQUEST
    if status == 501 or _NOT_IMPLEMENTED.search(words):
        return "no_path"
    if status >= 500 or status == 498:  # Groq's "no capacity"
        return "server_error"
    if status == 405 or (status == 404 and (not _objects(said) or not words or _NO_PATH.search(words))):
        return "no_path"
    by_status = {403: "forbidden", 407: "proxy_login", 408: "server_error"}
    return by_status.get(status, "refused" if status >= 400 else "moved")


def _status_in(said: Any) -> int:
    """The status of an error that came with HTTP 200, as one in a stream does."""
    for one in _objects(said):
        for code in (str(one.get(name)) for name in ("code", "status_code", "status")):
            if re.fullmatch(r"[45]\d\d", code):
                return int(code)
    return 400 if any(one.get("type") == "invalid_request_error" for one in _objects(said)) else 500


def fields_of(said: Any) -> dict[str, Any]:
    """All that the error holds besides its message, such as `code` and `metadata`."""
    outer = next(iter(_objects(said)), {})
    error = outer["error"] if isinstance(outer.get("error"), dict) else outer
    fields = {name: value for name, value in error.items() if name not in ("message", "error")}
    return keys.hide_echoes(fields) if len(to_json(fields)) <= MAX_PASSED else {}


def _wait_asked(said: Any, headers: Mapping[str, str]) -> float | None:
    """The seconds for which the provider asks to be left alone, if it says."""
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    gemini = re.search(r'"retryDelay": "(\d+(\.\d+)?)s"', to_json(said))
    return float(gemini[1]) if gemini else None


def _objects(said: Any) -> list[dict[str, Any]]:
    return [layer for layer in layers(said) if isinstance(layer, dict)]
