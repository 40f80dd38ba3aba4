"""The worlds that the labs play in. A world is a subpackage whose `world` module has a `WORLD`."""

import pkgutil
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from starlette.routing import Route

from labkit.base.i18n import Lang
from labkit.schema.model import ModelReply, ModelRequest
from labkit.schema.trace import Call
from labkit.server.context import Scene
from labkit.server.replies import Reply

if TYPE_CHECKING:
    from labkit.server.environment import Kit

DEFAULT_WORLD = "helpdesk"

Agent = Callable[[Scene, Call, dict[str, Any]], Awaitable[Reply]]
# One kind of call that the offline models can answer. None: this call is of another kind.
Skill = Callable[[ModelRequest, Scene], ModelReply | None]
# A way for the model to misbehave that makes sense in one world alone.
WorldFault = Callable[[ModelRequest, ModelReply, Scene], ModelReply]


@dataclass(frozen=True)
class World:
    data: type[BaseModel]  # what a case's `data` may hold
    reading: type[BaseModel]  # what a case's `model` may hold
    build: Callable[[Lang, Any], object]  # fresh state from the sample data and a case's `data`
    skills: Sequence[Skill]
    routes: Callable[["Kit"], Sequence[Route]]
    agents: Mapping[str, Agent] = field(default_factory=dict)
    model_faults: Mapping[str, WorldFault] = field(default_factory=dict)
    preload: tuple[str, ...] = ()  # slow imports of its labs, which the grader makes once for a whole class


@cache
def every() -> dict[str, World]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return {name: import_module(f"{__name__}.{name}.world").WORLD for name in names}


@cache
def agents() -> dict[str, Agent]:
    return {name: agent for world in every().values() for name, agent in world.agents.items()}


@cache
def model_faults() -> dict[str, WorldFault]:
    return {name: fault for world in every().values() for name, fault in world.model_faults.items()}


class Worlds:
    """The state of each world, built on first use. A case gets its own; `data` changes the main world."""

    def __init__(self, lang: Lang, main: str = DEFAULT_WORLD, data: Mapping[str, Any] | None = None) -> None:
        self.lang: Lang = lang
        self.main = main
        self.beside: Path | None = None  # the notebook, next to which a world may keep what must last
        self._data = data or {}
        self._built: dict[str, Any] = {}

    def state(self, name: str) -> Any:
        if name not in self._built:
            world = every()[name]
            data = world.data.model_validate(self._data if name == self.main else {})
            self._built[name] = world.build(self.lang, data)
        return self._built[name]
