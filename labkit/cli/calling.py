"""`labkit test` and `labkit call`."""

import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from labkit.base import files, i18n
from labkit.base.errors import LabError, error
from labkit.cli import hosting
from labkit.cli.console import finish, show
from labkit.display.labels import verdict
from labkit.display.text import closing_text, exchange_text, result_text
from labkit.runner.load import load_body, load_suite
from labkit.runner.run import MAX_REPEAT, run_suite
from labkit.schema.options import RequestOptions
from labkit.schema.results import Report
from labkit.world.registry import Registry


def test(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Case files.")],
    notebook: hosting.Notebook = None,
    until: hosting.Until = None,
    url: hosting.Url = None,
    port: hosting.Port = None,
    lang: hosting.Language = None,
    off: hosting.Off = None,
    webhook: Annotated[str | None, typer.Option(metavar="W", help="Send every case to this webhook.")] = None,
    repeat: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_REPEAT, help="Run each case N times.")
    ] = 1,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save the report; else in runs/.")
    ] = None,
    verbose: Annotated[bool, typer.Option("-v", "--verbose", help="Show each request and response.")] = False,
    record: hosting.Record = None,
    replay: hosting.Replay = None,
) -> None:
    """Run case files against a notebook's webhooks, the agents, or any server."""
    hosting.edition(lang)
    registry = Registry.near(notebook.parent if notebook else None)
    suites = [(path, load_suite(path, registry)) for path in paths]
    faults = hosting.switched_off(off)
    if report and report.resolve() in {path.resolve() for path in (*paths, notebook, record, replay) if path}:
        raise error("cli.report_over_input", path=report)
    if not notebook and not url and port is None:
        states = hosting.without_lab(lang)
        for path, suite in suites:
            steps = (step for case in suite.cases for step in case.requests())
            if any(
                not replace(states, world=suite.world).home_of(webhook or step.webhook or suite.webhook or "")
                for step in steps
                if not step.path
            ):
                raise error("cli.no_target", what=path)
    reports = []
    worlds = [suite.world for _, suite in suites]
    with hosting.targeted(notebook, until, url, lang, off, record, replay, port, worlds) as target:
        for path, suite in suites:
            show(i18n.text("cli.running", path=path, count=len(suite.cases), repeat=repeat))
            reports.append(
                run_suite(
                    suite,
                    target,
                    name=str(path),
                    webhook=webhook,
                    faults=faults,
                    repeat=repeat,
                    on_result=lambda result: show(result_text(result, verbose)),
                )
            )
            if reports[-1].trouble:
                break
            show(closing_text(reports[-1]))
    whole = _joined(reports)
    if len(reports) > 1 and not whole.trouble:
        show(f"{i18n.text('cli.all_files')}\n{verdict(whole.passed, whole.total, whole.lang)}")
    saved = report or _unused(Path("runs"), paths[0].stem)
    files.write(saved, files.to_json(files.tidy(whole.model_dump()), indent=2) + "\n")
    show(i18n.text("views.report_file", path=saved))
    if whole.trouble:
        raise LabError(whole.notices[-1])
    finish(whole.ok)


def _joined(reports: list[Report]) -> Report:
    return Report(
        lang=reports[0].lang,
        cases=", ".join(report.cases for report in reports),
        webhook=", ".join(dict.fromkeys(report.webhook for report in reports if report.webhook)) or None,
        results=[result for report in reports for result in report.results],
        skipped=[name for report in reports for name in report.skipped],
        notices=[notice for report in reports for notice in report.notices],
        trouble=reports[-1].trouble,
    )


def _unused(folder: Path, stem: str) -> Path:
    name = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    taken = len(list(folder.glob(f"{name}*.json")))
    return folder / (f"{name}-{taken + 1}.json" if taken else f"{name}.json")


def call(
    webhook: Annotated[str, typer.Argument(help="Such as it-agent or my-assistant.")],
    body: Annotated[str, typer.Argument(metavar="[JSON|FILE]", help="The request's body.")] = "{}",
    notebook: hosting.Notebook = None,
    until: hosting.Until = None,
    url: hosting.Url = None,
    port: hosting.Port = None,
    lang: hosting.Language = None,
    off: hosting.Off = None,
    record: hosting.Record = None,
    replay: hosting.Replay = None,
) -> None:
    """Send one request and show the response."""
    hosting.edition(lang)
    # In a locale that cannot decode them, the argument's own bytes still say what was typed.
    typed = (
        body
        if body == files.tidy(body) or Path(body).suffix == ".json"
        else files.decode(os.fsencode(body), "JSON")
    )
    sent = load_body(typed, [Path.cwd()])
    faults = hosting.switched_off(off)
    if not notebook and not url and port is None and not hosting.without_lab(lang).home_of(webhook):
        raise error("cli.no_target", what=webhook)
    with hosting.targeted(notebook, until, url, lang, off, record, replay, port) as target:
        exchange = target.send(webhook, sent, RequestOptions(faults))
    if exchange.trouble:
        raise LabError(exchange.trouble)
    show(exchange_text(exchange))
    finish(exchange.status is not None and exchange.status < 400)
