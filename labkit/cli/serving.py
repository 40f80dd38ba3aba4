"""`labkit serve`."""

import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from labkit import worlds
from labkit.base import i18n
from labkit.base.files import to_json
from labkit.cli import hosting
from labkit.cli.console import show
from labkit.server import token_file
from labkit.server.context import Scene
from labkit.server.environment import OUTSIDE, Kit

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
    setting = replace(OUTSIDE, faults=hosting.switched_off(off))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    hosted = hosting.hosted(notebook, until, lang, port=port, public=setting, record=record, replay=replay)
    with suppress(KeyboardInterrupt), hosted as kit, ExitStack() as stack:
        # Before the address is shown, so that whoever has seen that finds the file.
        file = (
            None if kit.is_open else stack.enter_context(token_file.published(kit.listener.port, kit.token))
        )
        kit.on_served = _log
        label = i18n.text("views.stand_in" if kit.model.stand_in else "views.model", model=kit.model.name)
        show(i18n.text("cli.serving", url=kit.url, model=label))
        _show_routes(kit)
        if not kit.is_open:
            show(i18n.text("live.serving_token", header=token_file.HEADER + kit.token, curl=_curl(kit, file)))
        while True:
            time.sleep(3600)


def _show_routes(kit: Kit) -> None:
    world = worlds.every()[kit.worlds.main]
    for name in (*world.agents, *kit.handlers.names()):
        show(f"  POST {kit.url}/webhook/{name}" + (" (off)" if name in kit.setting.faults else ""))
    routes = world.routes(kit)
    # A browser that a link let in may use the world's own routes, and not the model directly.
    reach = "|".join(re.sub(r"\\{.*?\\}", "[^/]+", re.escape(route.path)) for route in routes)
    for route in routes:
        is_post = "POST" in (route.methods or ())
        needs_link = not (kit.is_open or is_post or route.param_convertors)
        path = kit.tickets.link(route.path, reach, lasting=True) if needs_link else route.path
        show(f"  {'POST' if is_post else 'GET '} {kit.url}{path}")


def _curl(kit: Kit, header_file: Path | None) -> str:
    header = f"@{header_file}" if header_file else token_file.HEADER + kit.token
    body = to_json({"model": kit.model.name, "messages": [{"role": "user", "content": "Hello"}]})
    words = ["--noproxy", "127.0.0.1", "-H", header, "-H", "Content-Type: application/json", "-d", body]
    words.append(f"{kit.url}/v1/chat/completions")
    return subprocess.list2cmdline(["curl.exe", *words]) if os.name == "nt" else shlex.join(["curl", *words])


def _log(name: str, scene: Scene) -> None:
    if outcome := scene.outcome:
        cause = scene.trouble or (outcome.crash.text() if outcome.crash else None)
        line = f"{name} · HTTP {outcome.status} · {scene.trace.now():.2f}s"
        show("\n".join(filter(None, [line, outcome.printed.rstrip(), cause])))
