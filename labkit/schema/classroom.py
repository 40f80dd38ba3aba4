"""What passes between a notebook and the class server, and the .env line that joins them."""

import hashlib
import re
import ssl
from typing import Annotated, Self

import httpx
from pydantic import BaseModel, ConfigDict, Field, model_validator

SETTING = "LABKIT_CLASS"
# Shaped like a provider's key, so that `submit` and `collect` take it out of a notebook.
TOKEN = re.compile(r"sk-class-[0-9a-f]{40}")
PIN = "?cert="  # before the fingerprint of the one certificate that the line trusts
# Begins the `code` of each error that the class server words itself.
CODE_PREFIX = "labkit_class_"
MAX_NAME, MAX_LISTED, MAX_CASES = 200, 50, 100_000

Name = Annotated[str, Field(max_length=MAX_NAME)]


class _Message(BaseModel):
    # Unknown keys are dropped, so that a later kit can talk to this server and nothing unasked-for is kept.
    model_config = ConfigDict(frozen=True, strict=True)


class Join(_Message):
    lab: Name | None = None  # None: a command that only wants the model


class Welcome(_Message):
    student: str
    model: str | None  # None: the server has no provider
    budget: int
    left: int


class Check(_Message):
    """All that the board learns of a check."""

    lab: Name
    exercise: Name
    passed: int = Field(ge=0)
    total: int = Field(ge=0, le=MAX_CASES)
    ok: bool  # passing every case is not enough where the student's own cases have flaws
    failed: list[Name] = Field([], max_length=MAX_LISTED)  # the names of the course's cases
    errors: list[Name] = Field([], max_length=MAX_LISTED)  # the types of exceptions

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.passed > self.total or (self.ok and not 0 < self.total == self.passed):
            raise ValueError("passed, total and ok disagree")
        return self


def env_line(url: str, token: str, pin: str | None = None) -> str:
    # As a fragment, the token is in no log if somebody opens the line as a link.
    return f"{SETTING}={url}/{PIN + pin if pin else ''}#{token}"


def fingerprint(certificate: str) -> str:
    """Of one certificate, as PEM."""
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()


def server_url(text: str) -> str | None:
    """A server's address with no slash at its end, or None if `text` is not one."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        return None
    is_plain = not (url.userinfo or url.query or url.fragment or "%" in url.host)
    if url.scheme in ("http", "https") and url.host and (url.port or 0) <= 65535 and is_plain:
        return str(url).rstrip("/#?")
    return None
