"""Keep out web pages that are open in the student's browser."""

from starlette.datastructures import URL, Headers

from labkit.base import i18n
from labkit.world.replies import Reply, refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def objection(method: str, headers: Headers, is_proxied: bool = False) -> Reply | None:
    host = headers.get("host", "")
    if not (is_proxied or _is_loopback(host)):
        return refusal(403, i18n.text("server.foreign_host"))
    is_secure = is_proxied and headers.get("origin", headers.get("referer", "")).startswith("https:")
    if _is_from_another_page(method, headers, f"{'https' if is_secure else 'http'}://{host}"):
        return refusal(403, i18n.text("server.foreign_origin"))
    if _may_be_a_form(method, headers):
        return refusal(403, i18n.text("live.foreign_form"))
    return None


def _is_from_another_page(method: str, headers: Headers, own: str) -> bool:
    if headers.get("origin", own) != own:
        return True
    # A link may open one of the kit's pages. No GET route calls a model.
    if method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return method != "GET" and not headers.get("referer", f"{own}/").startswith(f"{own}/")


def _may_be_a_form(method: str, headers: Headers) -> bool:
    """An old browser posts a form without saying from where; it cannot label one as JSON. curl is let be."""
    if method in ("GET", "HEAD") or "origin" in headers or "sec-fetch-site" in headers:
        return False
    is_json = headers.get("content-type", "").lower().startswith("application/json")
    return headers.get("user-agent", "").startswith("Mozilla/") and not is_json


def _is_loopback(host: str) -> bool:
    try:
        return "@" not in host and URL(f"//{host}").hostname in LOOPBACK
    except ValueError:
        return False
