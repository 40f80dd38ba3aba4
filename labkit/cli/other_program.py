"""What a command says to the user whose own program is to call the kit."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from labkit.base import i18n
from labkit.cli.console import show
from labkit.runner.remote import RemoteTarget
from labkit.server import token_file
from labkit.world.registry import LoadedWorld


@contextmanager
def introduced(target: RemoteTarget, worlds: Iterable[LoadedWorld]) -> Iterator[None]:
    """Print the settings for the program, and wait until it is there."""
    environment, url = target.environment, target.server.url
    model = environment.model
    with ExitStack() as stack:
        if not environment.is_open:
            stack.enter_context(token_file.published(target.server.port, target.token))
        label = i18n.text("views.stand_in" if model.stand_in else "views.model", model=model.name)
        key = i18n.text("remote.any_key") if environment.is_open else target.token
        show(i18n.text("remote.settings", label=label, url=url, key=key, model=model.name))
        for world in (one.definition for one in worlds):
            addresses = [("POST", f"/webhook/{name}") for name in world.agents_by_name]
            addresses += [(route.method, route.path) for route in world.routes if route.kind == "data"]
            for method, path in addresses:
                show(f"    {method:4} {url}{path}")
        if not environment.is_open:
            show(i18n.text("remote.token", header=token_file.HEADER + target.token))
            if sys.stdin and sys.stdin.isatty():
                show(i18n.text("remote.press_enter"))
                sys.stdin.readline()
        target.wait_for_program(show)
        yield
    if not target.was_called:
        show(i18n.text("remote.never_called", url=url))
