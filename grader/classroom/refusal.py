"""What the server answers when it does not do as it was asked, in OpenAI's shape."""

import math
from typing import Any

from starlette.responses import Response

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.base.i18n import Lang
from labkit.schema.classroom import CODE_PREFIX

# After these, the same request may succeed in a moment.
_PASSING = ("too_fast", "too_many", "busy")
_TYPES = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}


class Refusal(Exception):
    """`kind` names the message in classroom.toml, and ends the error's `code`."""

    def __init__(self, status: int, kind: str, *, wait: float | None = None, **values: object) -> None:
        super().__init__(kind)
        self.status, self.kind, self.wait, self.values = status, kind, wait, values

    def text(self, lang: Lang) -> str:
        return i18n.text(f"classroom.{self.kind}", lang, **self.values)

    def error(self, lang: Lang) -> dict[str, Any]:
        is_quota = self.status == 429 and self.kind not in _PASSING
        usual = _TYPES.get(self.status, _TYPES[400] if self.status < 500 else "server_error")
        return {
            "message": self.text(lang),
            "type": "insufficient_quota" if is_quota else usual,
            "param": self.values.get("param"),
            "code": CODE_PREFIX + self.kind,
        }

    def response(self, lang: Lang) -> Response:
        headers = {"x-should-retry": "true" if self.kind in _PASSING else "false"}
        if self.wait is not None:
            headers["retry-after"] = str(math.ceil(self.wait))
        body = to_json({"error": self.error(lang)}).encode("utf-8", "replace")
        return Response(body, self.status, headers, "application/json")
