"""`labkit serve`."""

import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from labkit.base import i18n
from labkit.base.files import to_json
from labkit.cli import hosting
from labkit.cli.console import show
from labkit.server import token_file
from labkit.server.environment import Environment
from labkit.world.request import APPS, RequestContext

DEFAULT_PORT = 8765


def serve(
    notebook: hosting.Notebook = None,
    until: hosting.Until = None,
    lang: hosting.Language = None,
    off: hosting.Off = None,
    port: Annotated[
        int, typer.Option(metavar="P", min=0, max=65535, help="0 picks a free one.")
    ] = DEFAULT_PORT,
    record: hosting.Record = None,
    replay: hosting.Replay = None,
) -> None:
    """Serve the agents, and a notebook's webhooks, on this machine until Ctrl-C."""
    hosting.edition(lang)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    hosted = hosting.hosted(notebook, until, lang, off, port=port, log=_log, record=record, replay=replay)
    with suppress(KeyboardInterrupt), hosted as target, ExitStack() as stack:
        environment, server, file = target.environment, target.server, None
        if not environment.is_open:
            # Before the address is shown, so that whoever has seen that finds the file.
            file = stack.enter_context(token_file.published(server.port, target.token))
        model = environment.model
        label = i18n.text("views.stand_in" if model.stand_in else "views.model", model=model.name)
        show(i18n.text("cli.serving", url=server.url, model=label))
        _show_routes(environment, server.url)
        if not environment.is_open:
            header = token_file.HEADER + target.token
            curl = _curl(server.url, model.name, f"@{file}" if file else header)
            show(i18n.text("live.serving_token", header=header, curl=curl))
        while True:
            time.sleep(3600)


def _show_routes(environment: Environment, url: str) -> None:
    for name in (*environment.states.agents(), *environment.webhooks()):
        show(f"  POST {url}/webhook/{name}" + (" (off)" if name in environment.options.faults else ""))
    for name in environment.apps():
        show(f"  APP  {url}{APPS}{name}")
    for world in environment.states.served():
        for mount in () if world.definition.missing_packages() else world.definition.mounts:
            show(f"  APP  {url}{mount.path}" + (" (off)" if mount.name in environment.options.faults else ""))
    routes = environment.states.main.definition.routes
    # A browser that a link let in may use the world's own routes, and not the model directly.
    reach = "|".join(re.sub(r"\\{.*?\\}", "[^/]+", re.escape(route.path)) for route in routes)
    for route in routes:
        needs_link = route.method == "GET" and not (environment.is_open or route.pattern.groups)
        path = environment.links.link(route.path, reach, lasting=True) if needs_link else route.path
        show(f"  {route.method:4} {url}{path}")


def _curl(url: str, model: str, header: str) -> str:
    body = to_json({"model": model, "messages": [{"role": "user", "content": "Hello"}]})
    words = ["--noproxy", "127.0.0.1", "-H", header, "-H", "Content-Type: application/json", "-d", body]
    words.append(f"{url}/v1/chat/completions")
    return subprocess.list2cmdline(["curl.exe", *words]) if os.name == "nt" else shlex.join(["curl", *words])


def _log(name: str, context: RequestContext) -> None:
    if outcome := context.outcome:
        cause = context.trouble or (outcome.crash.text() if outcome.crash else None)
        line = f"{name} · HTTP {outcome.status} · {context.trace.now():.2f}s"
        show("\n".join(filter(None, [line, outcome.printed.rstrip(), cause])))
