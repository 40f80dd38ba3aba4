"""Send a request by hand, with any agent or the model misbehaving, and watch its calls appear."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import ipywidgets

from labkit.base import i18n
from labkit.base.errors import LabError, error
from labkit.base.files import MB, parse_json
from labkit.display import labels
from labkit.display.html import render
from labkit.display.json_lines import clip
from labkit.display.text import plain
from labkit.display.widgets.background_request import BackgroundRequest
from labkit.display.widgets.drafts import Edit, drafts_of
from labkit.display.widgets.panel import Panel, checkbox, dropdown, offer, row
from labkit.display.widgets.samples import Sample
from labkit.runner.targets import KitTarget
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange
from labkit.server import faults
from labkit.server.webhooks import MAX_BODY
from labkit.world.states import WorldStates


def _agents_of(states: WorldStates, samples: Sequence[Sample]) -> list[str]:
    """Labs may share a world without sharing all its agents. A lab whose cases name none gets them all."""
    agents = states.main.definition.callees
    return [name for name in agents if any(name in sample.named for sample in samples)] or agents


class Playground(Panel):
    """Its switches go into each request's own `RequestOptions` and nowhere else, so no check can see them."""

    def __init__(
        self, target: KitTarget, samples: Sequence[Sample], webhook: str | None, body: Any, paced: bool
    ) -> None:
        super().__init__(target.lang)
        lang, self._target, states = self.lang, target, target.environment.states
        self._agents = _agents_of(states, samples)
        self._running: BackgroundRequest | None = None
        self._drafts, self._is_loading = drafts_of(target.server), False
        own = Sample(i18n.text("widgets.own_request", lang), {} if body is None else body, webhook)
        self._samples = [own, *samples] if body is not None or not samples else list(samples)
        served = [webhook] if webhook else target.environment.webhooks()
        first = (
            self._samples[0]
            if body is not None
            else next((s for s in samples if s.webhook in served), self._samples[0])
        )

        self.request = dropdown(i18n.text("widgets.request", lang), grow=3)
        self.webhook = dropdown(i18n.text("widgets.webhook", lang))
        self.body = ipywidgets.Textarea(
            description=i18n.text("widgets.body", lang), rows=6, layout={"width": "auto"}
        )
        known = faults.choices([states.main])
        self.faults = {name: self._switch(name, known[name]) for name in [*self._agents, "model"]}
        self.pace = checkbox(i18n.text("widgets.pace", lang), paced and target.environment.model.stand_in)
        self.pace.disabled = not target.environment.model.stand_in
        self.run = ipywidgets.Button(description=i18n.text("widgets.run", lang), button_style="primary")
        self.stop = ipywidgets.Button(description=i18n.text("widgets.stop", lang), disabled=True)
        self.restore = ipywidgets.Button(description=i18n.text("widgets.restore", lang))
        self.add_class("lk-playground")
        self.arrange(
            row([self.request, self.webhook]),
            self.body,
            row(list(self.faults.values())),
            row([self.run, self.stop, self.restore, self.pace]),
        )

        self._list_webhooks(webhook)
        self._load(first, Sample("", None, first.webhook if webhook else None))
        self.request.observe(self._picked, "value")
        for control in (self.body, self.webhook, *self.faults.values()):
            control.observe(self._keep, "value")
        self.restore.on_click(self._restore)
        self.run.on_click(self._start)
        self.stop.on_click(lambda _: self._running and self._running.stop())
        self.tell(i18n.text("widgets.idle", lang))

    def _switch(self, name: str, choices: Sequence[str]) -> ipywidgets.Dropdown:
        options = [(i18n.text("widgets.no_fault", self.lang), ""), *((fault, fault) for fault in choices)]
        return dropdown(
            i18n.text("widgets.fault", self.lang, target=labels.callee(name, self.lang)), options=options
        )

    def _list_webhooks(self, chosen: str | None) -> None:
        paths = [sample.webhook for sample in self._samples if (sample.webhook or "").startswith("/")]
        environment = self._target.environment
        agents = [name for name in self._agents if name in environment.states.main.definition.agents_by_name]
        names = [*environment.webhooks(), *paths, *agents, *filter(None, [chosen])]
        with self.webhook.hold_sync():
            self.webhook.options = list(dict.fromkeys(names))
            self.webhook.value = chosen or next(iter(names), None)

    def _picked(self, change: Any) -> None:
        if not self._is_loading:
            self._load(change.new, change.old)

    def _load(self, sample: Sample, before: Sample) -> None:
        """Bring an edit back whole. Else change only what differs, so that the student's own choices stand."""
        edit = self._drafts.edits.get(sample.key)
        self._is_loading = True
        try:
            self._list_requests(sample)
            self.body.value, self.restore.disabled = edit.text if edit else sample.text, not edit
            webhook = (edit or sample).webhook
            if (edit or webhook != before.webhook) and webhook in self.webhook.options:
                self.webhook.value = webhook
            for name, switch in self.faults.items():
                if edit or sample.faults.get(name) != before.faults.get(name):
                    switch.value = (edit or sample).faults.get(name, "")
        finally:
            self._is_loading = False

    def _list_requests(self, chosen: Sample) -> None:
        """The samples, then the edits of any others: those set aside, and those of another playground."""
        edits = self._drafts.edits
        listed = {sample.key: sample for sample in self._samples}
        listed |= {key: edit.sample for key, edit in edits.items() if key not in listed}
        listed[chosen.key] = chosen
        options = [(f"{'✎ ' * (key in edits)}{clip(one.name, 100)}", one) for key, one in listed.items()]
        offer(self.request, options, chosen)

    def _keep(self, _: object) -> None:
        if self._is_loading:
            return
        sample, edits = self.request.value, self._drafts.edits
        if self.body.value != sample.text:
            edits[sample.key] = Edit(sample, self.body.value, self.webhook.value, self._chosen_faults())
        elif not self.restore.disabled:  # it was typed back to what it had been
            edits.pop(sample.key, None)
        self.restore.disabled = self.body.value == sample.text

    def _restore(self, _: object) -> None:
        if (sample := self.request.value).key in self._drafts.edits:
            self._drafts.set_aside(sample, self.lang)
            self.view.value = self.message(i18n.text("widgets.restored", self.lang))
        self._load(sample, sample)

    def _chosen_faults(self) -> dict[str, str]:
        return {name: switch.value for name, switch in self.faults.items() if switch.value}

    def _start(self, _: object) -> None:
        if self._running:
            return
        self._list_webhooks(self.webhook.value)
        try:
            self._running = self._prepare()
        except LabError as problem:
            self.view.value = self.message(str(problem), wrong=True)
            return
        self.run.disabled, self.stop.disabled = True, False
        threading.Thread(
            target=self._follow, args=[self._running], name="labkit-playground", daemon=True
        ).start()

    def _prepare(self) -> BackgroundRequest:
        if not self.webhook.value:
            raise error("widgets.no_webhook")
        if len(self.body.value) > MAX_BODY:
            raise error("widgets.too_long", limit=MAX_BODY // MB)
        if self.body.value.lstrip()[:1].isalpha():
            raise error("widgets.plain_text")
        body = parse_json(self.body.value, i18n.text("widgets.body", self.lang))
        sample: Sample = self.request.value
        options = RequestOptions(
            faults=self._chosen_faults(),
            script=sample.script if body == sample.body else None,  # it is a reading of that very request
            paced=self.pace.value,
        )
        states = replace(self._target.environment.states, data=sample.data) if sample.data else None
        return BackgroundRequest(self._target, self.webhook.value, body, options, states)

    def _follow(self, request: BackgroundRequest) -> None:
        try:
            exchange = request.follow(self._progress)
            self.show(render("played.html", self.lang, shown=exchange, running=False), plain(exchange))
        except Exception as problem:  # no cell is running, so nothing else would show it
            self.view.value = self.message(f"{type(problem).__name__}: {problem}", wrong=True)
        finally:
            self._running = None
            self.stop.disabled, self.run.disabled = True, False

    def _progress(self, so_far: Exchange | None) -> None:
        if so_far:
            self.view.value = render("played.html", self.lang, shown=so_far, running=True)
        else:
            self.view.value = self.message(i18n.text("widgets.waiting", self.lang))
