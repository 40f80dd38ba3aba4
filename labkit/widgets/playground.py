"""Send a request by hand, with any agent or the model misbehaving, and watch its calls appear."""

import threading
from collections.abc import Sequence
from typing import Any

import ipywidgets

from labkit import worlds
from labkit.cases.report import Exchange
from labkit.cases.targets import KitTarget
from labkit.editions import say
from labkit.errors import LabError, error
from labkit.files import MB, parse_json, to_json
from labkit.server import faults
from labkit.server.scene import Setting
from labkit.server.webhooks import MAX_BODY
from labkit.views import plain
from labkit.views.html import render
from labkit.views.json_lines import clip
from labkit.widgets.flight import Flight
from labkit.widgets.panel import Panel, checkbox, dropdown, row
from labkit.widgets.samples import Sample


def _agents_of(world: str, samples: Sequence[Sample]) -> list[str]:
    """Labs may share a world without sharing all its agents. A lab whose cases name none gets them all."""
    agents = list(worlds.every()[world].agents)
    return [name for name in agents if any(name in sample.named for sample in samples)] or agents


class Playground(Panel):
    """Its switches go into each request's own `Setting` and nowhere else, so no check can see them."""

    def __init__(
        self, target: KitTarget, samples: Sequence[Sample], webhook: str | None, body: Any, paced: bool
    ) -> None:
        super().__init__(target.lang)
        lang, self._target, self._world = self.lang, target, target.kit.worlds.main
        self._agents = _agents_of(self._world, samples)
        self._flight: Flight | None = None
        own = Sample(say("widgets.own_request", lang), {} if body is None else body, webhook)
        self._samples = [own, *samples] if body is not None or not samples else list(samples)
        served = [webhook] if webhook else target.kit.handlers.names()
        first = (
            self._samples[0]
            if body is not None
            else next((s for s in samples if s.webhook in served), self._samples[0])
        )

        options = [(clip(sample.name, 100), sample) for sample in self._samples]
        self.request = dropdown(say("widgets.request", lang), grow=3, options=options, value=first)
        self.webhook = dropdown(say("widgets.webhook", lang))
        self.body = ipywidgets.Textarea(
            description=say("widgets.body", lang), rows=6, layout={"width": "auto"}
        )
        known = faults.choices(self._world)
        self.faults = {name: self._switch(name, known[name]) for name in [*self._agents, "model"]}
        self.pace = checkbox(say("widgets.pace", lang), paced and target.kit.model.stand_in)
        self.pace.disabled = not target.kit.model.stand_in
        self.run = ipywidgets.Button(description=say("widgets.run", lang), button_style="primary")
        self.stop = ipywidgets.Button(description=say("widgets.stop", lang), disabled=True)
        self.arrange(
            row([self.request, self.webhook]),
            self.body,
            row(list(self.faults.values())),
            row([self.run, self.stop, self.pace]),
        )

        self._list_webhooks(webhook)
        self._load(first, Sample("", None, first.webhook if webhook else None))
        self.request.observe(lambda change: self._load(change.new, change.old), "value")
        self.run.on_click(self._start)
        self.stop.on_click(lambda _: self._flight and self._flight.stop())
        self.tell(say("widgets.idle", lang))

    def _switch(self, name: str, choices: Sequence[str]) -> ipywidgets.Dropdown:
        options = [(say("widgets.no_fault", self.lang), ""), *((fault, fault) for fault in choices)]
        return dropdown(say("widgets.fault", self.lang, target=name), options=options)

    def _list_webhooks(self, chosen: str | None) -> None:
        paths = [sample.webhook for sample in self._samples if (sample.webhook or "").startswith("/")]
        names = [*self._target.kit.handlers.names(), *paths, *self._agents, *filter(None, [chosen])]
        with self.webhook.hold_sync():
            self.webhook.options = list(dict.fromkeys(names))
            self.webhook.value = chosen or next(iter(names), None)

    def _load(self, sample: Sample, before: Sample) -> None:
        """Change only what differs between the two cases, so that the student's own choices stand."""
        self.body.value = to_json(sample.body, indent=2)
        if sample.webhook != before.webhook and sample.webhook in self.webhook.options:
            self.webhook.value = sample.webhook
        for name, switch in self.faults.items():
            if sample.faults.get(name) != before.faults.get(name):
                switch.value = sample.faults.get(name, "")

    def _start(self, _: object) -> None:
        if self._flight:
            return
        self._list_webhooks(self.webhook.value)
        try:
            self._flight = self._prepare()
        except LabError as problem:
            self.view.value = self.message(str(problem), wrong=True)
            return
        self.run.disabled, self.stop.disabled = True, False
        threading.Thread(target=self._fly, args=[self._flight], name="labkit-playground", daemon=True).start()

    def _prepare(self) -> Flight:
        if not self.webhook.value:
            raise error("widgets.no_webhook")
        if len(self.body.value) > MAX_BODY:
            raise error("widgets.too_long", limit=MAX_BODY // MB)
        if self.body.value.lstrip()[:1].isalpha():
            raise error("widgets.plain_text")
        body = parse_json(self.body.value, say("widgets.body", self.lang))
        sample: Sample = self.request.value
        setting = Setting(
            faults={name: switch.value for name, switch in self.faults.items() if switch.value},
            script=sample.script if body == sample.body else None,  # it is a reading of that very request
            paced=self.pace.value,
        )
        staged = worlds.Worlds(self.lang, self._world, sample.data) if sample.data else None
        return Flight(self._target, self.webhook.value, body, setting, staged)

    def _fly(self, flight: Flight) -> None:
        try:
            exchange = flight.follow(self._progress)
            self.show(render("played.html", self.lang, shown=exchange, running=False), plain(exchange))
        except Exception as problem:  # no cell is running, so nothing else would show it
            self.view.value = self.message(f"{type(problem).__name__}: {problem}", wrong=True)
        finally:
            self._flight = None
            self.stop.disabled, self.run.disabled = True, False

    def _progress(self, so_far: Exchange | None) -> None:
        if so_far:
            self.view.value = render("played.html", self.lang, shown=so_far, running=True)
        else:
            self.view.value = self.message(say("widgets.waiting", self.lang))
