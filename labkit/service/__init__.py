"""Lab 5: talk to your service from a notebook. No cell ever waits for a click."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from labkit.base import hosts
from labkit.base.errors import LabError
from labkit.lab import Lab, options_for, session_of
from labkit.runner.load import given_body
from labkit.runner.targets import KitTarget
from labkit.service.turn import Turn, send
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service import questions as standard

if TYPE_CHECKING:
    import ipywidgets

__all__ = ["chat", "chat_box", "desk", "pages", "questions", "reset_shop"]


def chat(
    lab: Lab,
    session_id: str,
    message: str,
    *,
    faults: Mapping[str, str] | None = None,
    pace: bool | None = None,
) -> Turn:
    """Send one message to /api/chat, and show when each event left. `faults` and `pace` are as in `lab.call`."""
    _own_target(lab)
    body = given_body({"session_id": session_id, "message": message})
    return send(session_of(lab).target, body, options_for(lab, faults, pace))


def questions(lab: Lab) -> dict[int, str]:
    """The twelve standard questions, by number."""
    _own_target(lab)
    return standard.questions(lab.lang)


def reset_shop(lab: Lab) -> None:
    """Put the orders back as they were, with no actions and no refunds. Checks have shops of their own."""
    if target := _own_target(lab):
        target.environment.states.reset()


def chat_box(lab: Lab) -> "ipywidgets.Widget | None":
    """A conversation with your service, in which each delegation appears as it is made."""
    if not (target := _own_target(lab)):
        return None
    from labkit.service.chat_widget import ChatBox

    return ChatBox(target, list(questions(lab).values()), paced=True)


def desk(lab: Lab) -> "ipywidgets.Widget | None":
    """The pending actions, with buttons that send a decision to your handler."""
    if not (target := _own_target(lab)):
        return None
    from labkit.service.desk_widget import Desk

    return Desk(target)


def pages(lab: Lab) -> "ipywidgets.Widget | None":
    """A button that makes one-time links to the customer page and the staff page.

    Where a browser cannot reach the kernel's machine, as in Colab, it gives the two as widgets.
    """
    if not (target := _own_target(lab)):
        return None
    if hosts.is_hosted() and not hosts.proxy_path(target.server.port):
        from labkit.service.page_widgets import PageWidgets

        return PageWidgets(target, list(questions(lab).values()))
    from labkit.service.page_links import PageLinks

    return PageLinks(target)


def _own_target(lab: Lab) -> KitTarget | None:
    """The server in this process; None while the notebook is being graded."""
    if not isinstance(lab, Lab):
        raise LabError(i18n.text("service.not_a_lab"))
    target = session_of(lab).own_target
    if target and target.environment.states.world != "shop":
        raise LabError(i18n.text("service.not_a_lab"))
    return target
