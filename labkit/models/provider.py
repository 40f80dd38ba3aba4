"""The server behind a live model: how to reach it, and what its failures mean."""

import ipaddress
import re
import ssl
from functools import cached_property
from typing import Any

import httpx

from labkit.base import i18n, keys
from labkit.base.errors import LabError, error
from labkit.base.files import json_or_text
from labkit.base.i18n import Lang
from labkit.base.settings import SERVERS, Settings
from labkit.schema.model import ModelError, ProviderError

KEY = "OPENAI_API_KEY"
TIMEOUT = 60
# The kit's clients wait 90 s, and must hear from the gateway first.
MAX_TIMEOUT = 85
MAX_QUOTED = 300

_NO_CREDIT = re.compile(
    r"insufficient.(quota|balance|credit|fund)|credit balance|billing.(hard|not)|no credit"
)
_WRONG_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(not.valid|invalid|expired)")
_NO_MODEL = re.compile(
    r"model.not.found|(unknown|invalid|no such|not a valid) model|decommissioned|access to model"
    r"|model\b.{0,80}(not found|not exist|deprecated|retired|no longer|not loaded)"
)
_NO_TOOLS = re.compile(r"not support (tool|function)|--jinja|enable-auto-tool-choice")


class Provider:
    def __init__(self, model: str, settings: Settings) -> None:
        self.model = model
        self.url = _endpoint(settings)
        self.address = self.url.netloc.decode()
        self.timeout = settings.number("LABKIT_TIMEOUT", TIMEOUT, MAX_TIMEOUT)
        self._key = settings.get(KEY)
        self._settings = settings
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise error("live.bad_key", source=settings.source(KEY))
        if not self._key and self.url.host == httpx.URL(SERVERS[KEY][1]).host:
            raise LabError(str(self.trouble("no_key", None)))

    def client(self) -> httpx.AsyncClient:
        """A new one for each call: a client belongs to one event loop, and a model may serve several."""
        headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
        proxied = not is_this_machine(self.url.host)
        return httpx.AsyncClient(headers=headers, verify=self._tls, trust_env=proxied, timeout=None)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Certificates take 30 ms to load.
        is_plain = self.url.scheme == "http"
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if is_plain else httpx.create_ssl_context()

    def trouble(self, kind: str, lang: Lang | None, cause: str = "", status: int = 502) -> ProviderError:
        text = i18n.text(
            f"live.{kind}",
            lang,
            model=self.model,
            address=self.address,
            source=self._settings.source(KEY),
            seconds=self.timeout,
            cause=_quoted(cause),
        )
        if kind in ("no_key", "forbidden") and (withheld := self._settings.withheld(KEY, lang)):
            text = f"{text} {withheld}"
        return ProviderError(status, text, f"labkit_{kind}")

    def refusal(self, status: int, body: bytes | str, lang: Lang) -> ModelError:
        """What an error from the server means. Only a complaint about the request itself is not trouble."""
        said = json_or_text(body)
        kind = self._kind(status, str(said)[:2000].lower())
        if kind is None:
            return ModelError(status, _quoted(_message(said)))
        return self.trouble(kind, lang, f"HTTP {status}: {_message(said)}", status if status >= 400 else 502)

    def _kind(self, status: int, text: str) -> str | None:
        if status == 402 or _NO_CREDIT.search(text):
            return "no_credit"
        if status == 429:
            return "rate_limit"
        if status == 401 or _WRONG_KEY.search(text):
            return "wrong_key" if self._key else "no_key"
        if _NO_TOOLS.search(text):
            return "no_tools"
        if _NO_MODEL.search(text) and "parameter" not in text:
            return "no_model"
        if status in (400, 413, 422):
            return None
        if status >= 500:
            return "server_error"
        return {403: "forbidden", 407: "dead", 408: "timeout"}.get(status, "not_chat")


def _message(said: Any) -> str:
    while isinstance(said, dict | list) and said:
        if isinstance(said, list):
            said = said[0]
        elif inner := said.get("error") or said.get("message") or said.get("detail"):
            said = inner
        else:
            break
    return str(said)


def _quoted(text: str) -> str:
    # Hidden before it is cut, or the cut could leave half a key.
    return " ".join(keys.hide_echoes(text[: MAX_QUOTED * 10]).split())[:MAX_QUOTED].rstrip(".")


def _endpoint(settings: Settings) -> httpx.URL:
    try:
        url = httpx.URL(settings.server(KEY))
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise error("live.bad_url", source=settings.source("OPENAI_BASE_URL"))
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")


def is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
