"""Links to the service's pages. They are made by a click and shown only in the widget, so none is saved."""

import ipywidgets

from labkit.base import hosts
from labkit.display.widgets.panel import Panel, row
from labkit.runner.targets import KitTarget
from labkit.server.login_links import LINK_SECONDS
from labkit.service.html import render
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service.pages import PAGES, REACH


class PageLinks(Panel):
    def __init__(self, target: KitTarget) -> None:
        super().__init__(target.lang)
        self._target = target
        self._note = i18n.text("service.links_idle", self.lang, minutes=LINK_SECONDS // 60)
        self.make = ipywidgets.Button(
            description=i18n.text("service.make_links", self.lang), button_style="primary"
        )
        self.make.on_click(lambda _: self._make())
        self.arrange(row([self.make]))
        self.tell(self._note)

    def _make(self) -> None:
        server, tickets = self._target.server, self._target.environment.links
        tickets.proxy_path = hosts.proxy_path(server.port) or ""
        origin = "" if tickets.proxy_path else server.url
        links = {name: origin + tickets.link(path, REACH) for path, name in PAGES.items()}
        self.view.value = render("links.html", self.lang, links=links, note=self._note)
