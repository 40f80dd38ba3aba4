"""`labkit serve`."""

import signal
import time
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from labkit import worlds
from labkit.cli import hosting
from labkit.cli.console import show, warn
from labkit.editions import say
from labkit.models.live import LiveModel
from labkit.models.replay import Recorder
from labkit.server.kit import OUTSIDE
from labkit.server.scene import Scene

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
    with suppress(KeyboardInterrupt), hosted as kit:
        kit.on_served = _log
        label = say("views.stand_in" if kit.model.stand_in else "views.model", model=kit.model.name)
        show(say("cli.serving", url=kit.url, model=label))
        world = worlds.every()[kit.worlds.main]
        for name in (*world.agents, *kit.handlers.names()):
            show(f"  POST {kit.url}/webhook/{name}" + (" (off)" if name in setting.faults else ""))
        for route in world.routes(kit):
            show(f"  {'POST' if 'POST' in (route.methods or ()) else 'GET '} {kit.url}{route.path}")
        if isinstance(kit.model, LiveModel | Recorder):
            warn(say("live.serving_open"))
        while True:
            time.sleep(3600)


def _log(name: str, scene: Scene) -> None:
    if outcome := scene.outcome:
        cause = scene.trouble or (outcome.crash.text() if outcome.crash else None)
        line = f"{name} · HTTP {outcome.status} · {scene.trace.now():.2f}s"
        show("\n".join(filter(None, [line, outcome.printed.rstrip(), cause])))
