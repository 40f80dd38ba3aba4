"""Real httpx and openai clients, pointed at the kit."""

import os
import ssl
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import httpx

from labkit.server.guard import LOOPBACK

if TYPE_CHECKING:
    import openai

TIMEOUT = 90.0
CONTEXT_HEADER = "x-labkit-scene"
# Lets the kit's own clients say which request a call belongs to.
current_context: ContextVar[str | None] = ContextVar("current_context", default=None)
_NO_TRACING = {
    "OPENAI_AGENTS_DISABLE_TRACING": "true",
    "LANGSMITH_TRACING_V2": "false",  # the first that LangChain reads of four names
    "LANGCHAIN_TRACING": "false",  # LangChain refuses to run with only this one on
}


def loopback_options() -> dict[str, Any]:
    # No proxy may capture loopback; and plain HTTP needs no certificates, which take 30 ms to load.
    return {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def bypass_proxy() -> None:
    """Keep HTTP_PROXY from capturing a client that the student makes."""
    listed = ",".join(os.environ.get(name, "") for name in ("NO_PROXY", "no_proxy"))
    hosts = [host for host in dict.fromkeys(map(str.strip, listed.split(","))) if host]
    if "*" not in hosts:
        os.environ["NO_PROXY"] = os.environ["no_proxy"] = ",".join(dict.fromkeys([*hosts, *LOOPBACK[:2]]))


def stop_tracing() -> None:
    """Keep agent frameworks from sending prompts to their makers, also if another project switched that on."""
    os.environ.update(_NO_TRACING)


def _tag(request: Any) -> None:
    if context := current_context.get():
        request.headers[CONTEXT_HEADER] = context


async def _tag_async(request: Any) -> None:
    _tag(request)


def _options(hook: Any) -> dict[str, Any]:
    return {**loopback_options(), "timeout": TIMEOUT, "event_hooks": {"request": [hook]}}


def http(url: str, token: str) -> httpx.Client:
    return httpx.Client(base_url=url, headers={"authorization": f"Bearer {token}"}, **_options(_tag))


def async_http(url: str, token: str) -> httpx.AsyncClient:
    return httpx.AsyncClient(
        base_url=url, headers={"authorization": f"Bearer {token}"}, **_options(_tag_async)
    )


def llm(url: str, token: str) -> "openai.OpenAI":
    import openai

    client = openai.DefaultHttpxClient(**_options(_tag))
    return openai.OpenAI(
        base_url=f"{url}/v1", api_key=token, max_retries=0, timeout=TIMEOUT, http_client=client
    )


def async_llm(url: str, token: str) -> "openai.AsyncOpenAI":
    import openai

    client = openai.DefaultAsyncHttpxClient(**_options(_tag_async))
    return openai.AsyncOpenAI(
        base_url=f"{url}/v1", api_key=token, max_retries=0, timeout=TIMEOUT, http_client=client
    )
