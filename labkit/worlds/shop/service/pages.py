"""The customer's page and the staff's. Each is one file, and writes whatever it is sent as text."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from labkit.base.i18n import Lang
from labkit.base.templates import environment
from labkit.server.replies import Reply
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service.questions import questions

if TYPE_CHECKING:
    from labkit.server.environment import Kit

PAGES = {"/": "customer", "/admin": "staff"}
# All that a browser let in by a ticket may reach.
REACH = r"/|/admin|/api/.+"

_POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def render(template: str, lang: Lang, /, **values: Any) -> str:
    return (
        environment(lang, i18n, Path(__file__).parents[1] / "templates")
        .get_template(template)
        .render(**values)
    )


def routes(kit: "Kit") -> list[Route]:
    async def page(request: Request) -> Response:
        if kit.worlds.main != "shop":
            raise HTTPException(404)
        name, nonce = PAGES[request.url.path], secrets.token_urlsafe(12)
        samples = [questions(kit.lang)[number] for number in (1, 2, 5, 7, 9)]
        values = {"model": kit.model, "samples": samples}
        text = render(f"{name}.html", kit.lang, name=name, nonce=nonce, **values)
        headers = {"content-security-policy": _POLICY.format(nonce), "cache-control": "no-store"}
        return Reply(200, text, html=True, headers=headers).response()

    return [Route(path, page) for path in PAGES]
