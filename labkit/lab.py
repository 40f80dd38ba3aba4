"""The one object that a notebook needs."""

import os
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import httpx

from labkit.base import i18n
from labkit.base.errors import LabError, error, suggest
from labkit.base.i18n import LANGS, Lang
from labkit.base.kernel import own_notebook, running_shell
from labkit.display.html import page_path, save_scorecard
from labkit.display.notebook import announce, present
from labkit.models.choose import choose_model
from labkit.models.membership import membership
from labkit.programs import session
from labkit.programs.history import cells_run, out_of_step
from labkit.runner.checks import check, published, scorecard
from labkit.runner.load import given_body, load_suite
from labkit.runner.reporting import reporter, summary
from labkit.runner.run import MAX_REPEAT, run_suite
from labkit.runner.targets import Target
from labkit.schema import catalog
from labkit.schema.comparison import Comparison, compare
from labkit.schema.notebook import load_notebook
from labkit.schema.options import RequestOptions
from labkit.schema.results import Exchange, Report
from labkit.schema.scorecard import Scorecard
from labkit.schema.submission import Submission
from labkit.server import apps, clients
from labkit.server import faults as known_faults
from labkit.submit import HAND_IN, submit_from_kernel
from labkit.workspace import place_files
from labkit.world.registry import Registry
from labkit.world.request import APPS
from labkit.world.states import WorldStates

if TYPE_CHECKING:
    import ipywidgets
    import openai

F = TypeVar("F", bound=Callable[..., Any])


class Lab:
    """Starts the embedded server, says which model answers, and holds the clients and the checks.

    `url` and `token` are all that a client of your own needs: the model is at `url + "/v1"`, and the
    token is its API key and the bearer token of every other route.
    """

    def __init__(
        self,
        name: str,
        lang: Lang = "en",
        *,
        model: str | None = None,
        record: str | PathLike[str] | None = None,
        replay: str | PathLike[str] | None = None,
    ) -> None:
        if lang not in LANGS:
            raise error("kit.no_edition", lang=lang, fix=suggest(lang, LANGS))
        i18n.set_language(lang)
        clients.bypass_proxy()
        clients.stop_tracing()
        self.name = name
        self.pace = False  # give offline calls a real model's latency; never in a check
        self.lang: Lang = lang
        self._catalog = catalog.find(name, lang, Path.cwd())
        member = None if session.attached() or session.under_nbgrader() else membership(name)
        self._session = session.attached() or session.start(
            WorldStates(lang, self._manifest.world, registry=Registry.near()),
            lambda: choose_model(model, record, replay, member),
            _kept_beside(name),
        )
        self.url: str = self._session.url
        self.token: str = self._session.token
        self.model: str = self._session.model
        self.http: httpx.Client = clients.http(self.url, self.token)
        self.llm: openai.OpenAI = clients.llm(self.url, self.token)
        self.llm.chat.completions  # noqa: B018  (imported on first use, which would count towards a case's time)
        if local := self._session.local:
            if self._catalog == catalog.shipped() and (notebook := _kept_beside(name)):
                place_files(notebook.parent, self._catalog.extra_files(name, lang))
            announce(name, lang, local.environment.model, member)
            reporter.follow(member)

    @cached_property
    def _manifest(self) -> catalog.LabManifest:
        # Never read while being graded: the course folder, which may hold this lab, is then out of reach.
        return self._catalog.manifest(self.name, self.lang)

    @cached_property
    def async_http(self) -> httpx.AsyncClient:
        return clients.async_http(self.url, self.token)

    @cached_property
    def async_llm(self) -> "openai.AsyncOpenAI":
        return clients.async_llm(self.url, self.token)

    def webhook(self, name: str) -> Callable[[F], F]:
        """Serve the decorated function at /webhook/NAME, in place of any before it.

        It takes the request's JSON body and returns the response's, or `body, status`. It may be async.
        """
        if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name):
            raise error("kit.webhook_name")
        if name in self._session.agents:
            raise error("kit.webhook_taken", name=name)

        def register(function: F) -> F:
            session.webhooks.functions[name] = function
            return function

        return register

    def app(self, name: str) -> Callable[[F], F]:
        """Serve the ASGI app that the decorated function returns, such as an MCP server, under /apps/NAME.

        The function runs for each request, and a response is sent when it is whole.
        """
        if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise error("server.app_name")

        def register(function: F) -> F:
            session.webhooks.functions[APPS + name] = apps.as_handler(function)
            return function

        return register

    def call(
        self,
        webhook: str,
        body: Mapping[str, Any] | str,
        *,
        faults: Mapping[str, str] | None = None,
        pace: bool | None = None,
        timeout: float | None = None,
    ) -> Exchange:
        """Send one request to an agent or to your webhook. `faults` hold for this request alone."""
        sent, local = given_body(body), self._session.local
        options = replace(options_for(self, faults, pace), timeout=timeout)
        if local and local.environment.is_busy and threading.current_thread() is not threading.main_thread():
            # Called from inside a webhook: the call belongs to the request under way.
            return self._inner.send(webhook, sent, options)
        return self._session.target.send(webhook, sent, options)

    def check(self, exercise: str, *, repeat: int = 1) -> Report:
        """Run an exercise's cases against your webhooks."""
        if not (target := self._session.own_target):
            return Report(lang=self.lang, cases=exercise)
        found = self._manifest.exercise(exercise)
        report = check(self._catalog, self._manifest, found, target, _runs(repeat))
        listing = [found.own_cases.webhook] if found.own_cases else []
        if stale := session.failed_cells.notes(listing, self.lang, self._manifest.answer_to(exercise)):
            report.mark_stale(stale)
        elif not (report.ok or report.trouble or report.stale) and (ran := cells_run()):
            pristine = load_notebook(self._catalog.notebook(self.name, self.lang)).cells
            report.notices[:0] = filter(None, [out_of_step(exercise, ran, pristine)])
        if not report.trouble:  # which says nothing of the student's work
            errors = session.failed_cells.errors(stale or report.stale, self.lang)
            reporter.send(summary(self.name, report, bool(found.own_cases), errors))
        return report

    def test(
        self,
        cases: str | PathLike[str],
        *,
        webhook: str | None = None,
        faults: Mapping[str, str] | None = None,
        repeat: int = 1,
        pace: bool | None = None,
    ) -> Report:
        """Run a case file: one of yours by its path, or one of the kit's by its name, such as "lab02"."""
        if not (target := self._session.own_target):
            return Report(lang=self.lang, cases=str(cases))
        options = options_for(self, faults, pace)
        named = self._catalog.cases(self.lang) / f"{cases}.json"
        suite = load_suite(named if named.is_file() else Path(cases), target.environment.states.registry)
        return run_suite(
            suite,
            target,
            name=str(cases),
            webhook=webhook,
            faults=options.faults,
            repeat=_runs(repeat),
            paced=options.paced,
        )

    def compare(
        self,
        webhooks: Mapping[str, str],
        cases: str | PathLike[str],
        repeat: int = 1,
        pace: bool | None = None,
    ) -> Comparison:
        """Run one case file against each webhook: `lab.compare({"router": "my-assistant", ...}, "lab02")`."""
        if not (target := self._session.own_target):
            return Comparison(lang=self.lang, cases=str(cases))
        compared = compare(webhooks, lambda name: self.test(cases, webhook=name, repeat=repeat, pace=pace))
        served = {*session.webhooks.names(), *target.environment.states.agents()}
        for name in dict.fromkeys(webhooks.values()):
            if name not in served:
                compared.notices.append(i18n.text("views.compare_unserved", self.lang, name=name))
        return compared

    def scorecard(self, path: str | PathLike[str] | None = None) -> Scorecard | None:
        """Run every check, and time your design. With `path`, also save the result as a web page."""
        if not (target := self._session.own_target):
            return None
        page = None if path is None else page_path(Path(path))
        card = scorecard(self._catalog, self._manifest, target)
        card.stale = card.stale or session.failed_cells.notes([], self.lang, self._manifest.answer)
        if page:
            save_scorecard(card, page)
        return card

    def inspect(self, subject: Exchange | Report | Comparison) -> "ipywidgets.Widget | None":
        """Explore what `call`, `check`, `test` or `compare` returned: each case, each repeat, each call."""
        if self._session.is_being_graded:
            return None
        if not isinstance(subject, Exchange | Report | Comparison):
            raise error("widgets.inspect_takes", given=type(subject).__name__)
        from labkit.display.widgets.inspector import Inspector

        return Inspector(subject)

    def playground(
        self, webhook: str | None = None, body: Mapping[str, Any] | str | None = None
    ) -> "ipywidgets.Widget | None":
        """Send requests by hand, switch faults on, and watch the calls. Checks ignore its switches."""
        if not (target := self._session.own_target):
            return None
        if not isinstance(webhook, str | None):
            raise error("widgets.playground_takes")
        from labkit.display.widgets.playground import Playground
        from labkit.display.widgets.samples import samples_of

        samples = samples_of(published(self._catalog, self._manifest, self.lang))
        return Playground(target, samples, webhook, given_body(body), self.pace)

    def present(self) -> None:
        """Fit this notebook to a projector, whenever JupyterLab is in Presentation Mode."""
        present(self.lang)

    def submit(self, notebook: str | PathLike[str] | None = None) -> Submission | None:
        """Run the saved notebook in a fresh process, show its scores and write the file to hand in."""
        return None if self._session.is_being_graded else submit_from_kernel(self.name, notebook)

    @cached_property
    def _inner(self) -> Target:
        return Target(self.url, self.lang, self.token)

    def __repr__(self) -> str:
        return f"Lab({self.name!r}, lang={self.lang!r})"


def _kept_beside(lab: str) -> Path | None:
    """A script keeps nothing, nor does a hand-in or a notebook in a read-only folder."""
    notebook = own_notebook(lab).absolute()
    can_keep = notebook.parent.name != HAND_IN and os.access(notebook.parent, os.W_OK)
    return notebook if running_shell() and can_keep else None


def _runs(repeat: int) -> int:
    if not isinstance(repeat, int) or not 1 <= repeat <= MAX_REPEAT:
        raise error("views.bad_repeat", given=repeat, most=MAX_REPEAT)
    return repeat


def session_of(lab: Lab) -> session.Session:
    """For the modules that add to a lab, such as `labkit.service`."""
    return lab._session


def options_for(lab: Lab, faults: Mapping[str, str] | None, pace: bool | None) -> RequestOptions:
    local = lab._session.local
    if local and (mistake := known_faults.mistake(faults or {}, local.environment.states.served())):
        raise LabError(mistake)
    is_paced = lab.pace if pace is None else pace
    return RequestOptions(faults or {}, paced=is_paced and not lab._session.is_being_graded)
