"""Decide pending actions by hand. Each click is a request to the student's handler."""

from typing import Any

import ipywidgets

from labkit.display.widgets.panel import Panel, dropdown, offer, row
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.service.html import render
from labkit.service.turn import refusal_of
from labkit.worlds.shop import i18n


class Desk(Panel):
    def __init__(self, target: KitTarget) -> None:
        super().__init__(target.lang)
        self._target = target
        self.action = dropdown(i18n.text("service.waiting", self.lang))
        self.approve, self.reject, self.refresh = (
            ipywidgets.Button(description=i18n.text(f"service.{name}", self.lang), button_style=style)
            for name, style in {"approve": "primary", "reject": "", "refresh": ""}.items()
        )
        self.arrange(row([self.action, self.approve, self.reject, self.refresh]))
        self.approve.on_click(lambda _: self._decide(True))
        self.reject.on_click(lambda _: self._decide(False))
        self.refresh.on_click(lambda _: self._load())
        self.action.observe(lambda _: self._enable(), "value")
        self._load()

    def _request(self, path: str, body: Any = None) -> Exchange:
        return self._target.send(path, body, RequestOptions(), path=path, method="POST" if body else "GET")

    def _enable(self) -> None:
        self.approve.disabled = self.reject.disabled = not self.action.value

    def _decide(self, approve: bool) -> None:
        if self.action.value:
            self._load(self._request(f"/api/approvals/{self.action.value}", {"approve": approve}))

    def _load(self, decision: Exchange | None = None) -> None:
        waiting, actions = self._request("/api/approvals").response, self._request("/api/actions").response
        options = [(f"{one['action_id']} · {one['order_id']}", one["action_id"]) for one in waiting]
        ids, chosen = [action_id for _, action_id in options], self.action.value
        if chosen is None or not ids:
            chosen = next(iter(ids), None)
        elif chosen not in ids:
            # No other action takes the chosen one's place, so that a double click cannot decide it too.
            chosen, options = "", [(i18n.text("service.choose_next", self.lang), ""), *options]
        offer(self.action, options, chosen)
        self._enable()
        html = render(
            "desk.html",
            self.lang,
            waiting=waiting,
            actions=actions,
            refunds=self._request("/shop/refunds").response["count"],
            decision=decision,
            refusal=decision and refusal_of(decision),
        )
        lines = [" ".join(one.values()) for one in actions]
        text = "\n".join(lines) or i18n.text("service.none_waiting", self.lang)
        self.show(html, "\n".join([*(decision.stale if decision else []), text]))
