"""The customer's page and the staff's as widgets, for a browser that cannot reach the kernel's machine."""

from collections.abc import Sequence

import ipywidgets

from labkit.display.html import render
from labkit.runner.targets import KitTarget
from labkit.service.chat_widget import ChatBox
from labkit.service.desk_widget import Desk
from labkit.worlds.shop import i18n


class PageWidgets(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, target: KitTarget, samples: Sequence[str]) -> None:
        def label(key: str) -> ipywidgets.HTML:
            text = i18n.text(f"service.{key}", target.lang)
            return ipywidgets.HTML(render("message.html", target.lang, text=text, wrong=False))

        pages = [label("customer_page"), ChatBox(target, samples, True), label("staff_page"), Desk(target)]
        super().__init__([label("pages_as_widgets"), *pages])
