"""A student's side of the class server: the line in .env, joining, and the model that the server relays."""

import os
import re
import ssl
from functools import cached_property

import httpx
from pydantic import ValidationError

from labkit.base import i18n
from labkit.base.errors import LabError
from labkit.base.files import json_or_text
from labkit.base.i18n import Lang
from labkit.base.remote_errors import quoted, words_of
from labkit.base.settings import Settings, is_this_machine, read_settings
from labkit.models import failures
from labkit.models.failures import Failure
from labkit.models.live import LiveModel
from labkit.models.provider import Provider
from labkit.schema.classroom import CODE_PREFIX, PIN, SETTING, TOKEN, Join, Welcome, fingerprint, server_url
from labkit.schema.model import ModelError, ProviderError

OFF = "off"
SECONDS = 3  # the longest that a first cell waits at each step of reaching the server


class Membership:
    """The server is asked once, when its answer is first needed."""

    def __init__(self, settings: Settings, lab: str | None) -> None:
        address, _, self._token = (settings.get(SETTING) or "").partition("#")
        address, _, self._pin = address.partition(PIN)
        self.url = server_url(address) or ""
        self.problem: str | None = None  # why joining failed
        self.is_refused = False  # trying again would not help
        self.is_relaying = False  # the class's model was chosen
        self._settings, self._lab = settings, lab
        if not (self.url and TOKEN.fullmatch(self._token) and re.fullmatch("([0-9a-f]{64})?", self._pin)):
            self._refuse(i18n.text("classroom.bad_line", source=settings.source(SETTING)))

    @cached_property
    def welcome(self) -> Welcome | None:
        if self.is_refused:
            return None
        try:
            with self.client() as client:
                response = client.post("/class/join", json=Join(lab=self._lab).model_dump())
            said = json_or_text(response.content)
            if response.status_code in (401, 403) and _is_the_servers(said):
                self._refuse(f"{words_of(said)}.")
                return None
            if response.is_success:
                return Welcome.model_validate(said)
            cause = words_of(said) if _is_the_servers(said) else f"HTTP {response.status_code}"
        except ValidationError:
            cause = i18n.text("classroom.other_server")
        except (httpx.HTTPError, OSError) as problem:
            cause = quoted(str(problem)) or type(problem).__name__
        except (ImportError, ValueError, httpx.InvalidURL) as problem:
            cause = type(problem).__name__  # a bad proxy setting, whose text may quote a password
        self.problem = i18n.text("classroom.unreachable", url=self.url, cause=cause)
        return None

    def model(self) -> "ClassModel | None":
        """None if the server relays no model, or is away: work goes on without it."""
        welcome = self.welcome
        if self.is_refused:
            raise LabError(f"{self.problem} {i18n.text('classroom.or_leave')}")
        if welcome is None or welcome.model is None:
            return None
        self.is_relaying = True
        return ClassModel(welcome.model, self._settings.with_server(f"{self.url}/v1", self._token), self._tls)

    def client(self) -> httpx.Client:
        return httpx.Client(
            base_url=self.url,
            headers={"authorization": f"Bearer {self._token}"},
            verify=self._tls,
            trust_env=not is_this_machine(httpx.URL(self.url).host),
            timeout=SECONDS,
        )

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        if not self._pin:
            return httpx.create_ssl_context()
        url = httpx.URL(self.url)
        shown = ssl.get_server_certificate((url.host, url.port or 443), timeout=SECONDS)
        if fingerprint(shown) != self._pin:
            raise httpx.ConnectError(i18n.text("classroom.other_certificate"))
        # It alone is trusted, so the names in it do not matter: a laptop's address changes with the room.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.load_verify_locations(cadata=shown)
        return context

    def _refuse(self, problem: str) -> None:
        self.problem, self.is_refused = problem, True


def membership(lab: str | None = None) -> Membership | None:
    """None without the line. A damaged .env file is for `choose_model` to report."""
    try:
        settings = Settings() if os.environ.get(SETTING, "").strip() else read_settings()
    except LabError:
        return None
    if (settings.get(SETTING) or OFF).lower() == OFF:
        return None
    return Membership(settings, lab)


class ClassModel(LiveModel):
    def __init__(self, name: str, settings: Settings, tls: ssl.SSLContext) -> None:
        super().__init__(name, settings)
        self.provider = _ClassProvider(name, settings, tls)


class _ClassProvider(Provider):
    """A student has no key, address or model to correct, so the usual advice would mislead."""

    def __init__(self, model: str, settings: Settings, tls: ssl.SSLContext) -> None:
        super().__init__(model, settings)
        self._tls = tls

    def trouble(self, kind: str, lang: Lang | None, cause: str = "", status: int = 502) -> ProviderError:
        if kind in ("bad_proxy", "proxy_login"):
            return super().trouble(kind, lang, cause, status)
        key = f"classroom.model_{kind}" if kind in ("dead", "timeout") else "classroom.model_failed"
        text = i18n.text(key, lang, address=self.address, cause=quoted(cause), seconds=self.timeout)
        return ProviderError(status, f"{text} {i18n.text('classroom.meanwhile', lang)}", f"labkit_{kind}")

    def explained(self, failure: Failure, lang: Lang) -> ModelError:
        if failure.kind == failures.BAD_REQUEST or not _is_the_servers(failure.said):
            return super().explained(failure, lang)
        return ProviderError(failure.status, f"{failure.words}.", failure.said["error"]["code"])


def _is_the_servers(said: object) -> bool:
    """Whether the class server worded this error, and not a provider or a proxy."""
    error = said.get("error") if isinstance(said, dict) else None
    return isinstance(error, dict) and str(error.get("code")).startswith(CODE_PREFIX)
