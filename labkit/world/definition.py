"""What a world consists of."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict
from starlette.routing import compile_path

from labkit.base.errors import error
from labkit.base.i18n import LANGS, Lang
from labkit.base.validation import validate
from labkit.schema.model import NAME, ModelReply, ModelRequest
from labkit.schema.rules import Rule, Script
from labkit.world.functions import Function
from labkit.world.mistakes import in_function

# Each of these takes the `Context` last.
Skill = Callable[
    [ModelRequest, Any], ModelReply | None
]  # None: this call is of a kind that it does not answer
WorldFault = Callable[[ModelRequest, ModelReply, Any], ModelReply]
Rules = Sequence[Mapping[str, Any]]

# data: traced, as a call of the request under way.
# app: the way in to the student's program. A POST is a request of its own.
# detached: it joins no request unasked, and goes on if its caller hangs up.
RouteKind = Literal["data", "app", "detached"]
RESERVED_NAMES = ("model", "agents")  # in a case's `faults` and `calls`
_ROUTE = re.compile(r"(GET|POST|PUT|PATCH|DELETE) (/(?!webhook/|apps/|v1/|health$)\S*)")
_MOUNT = re.compile(r"(?!/(webhook|apps|v1|health)(/|$))(/[\w.-]+)+", re.ASCII)


class Data(BaseModel):
    """A world's fields with their defaults. A case's `data` replaces those that it names."""

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    function: Function
    kind: RouteKind
    name: str | None = None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return compile_path(self.path)[0]


def route(
    address: str, function: Callable[..., Any], *, kind: RouteKind = "data", name: str | None = None
) -> Route:
    """Serve `function` at an address such as "GET /books/{title}".

    Its parameters come from the path, the query and the body's fields. One called `body` gets the whole body.
    A `data` route with a `name` is traced under it, and a case's `calls` can count it.
    """
    if not (found := _ROUTE.fullmatch(address)) or kind not in get_args(RouteKind):
        raise error("world.bad_route", address=address, kinds=", ".join(get_args(RouteKind)))
    if name is not None and (kind != "data" or name in RESERVED_NAMES or not re.match(NAME, name)):
        raise error("world.bad_route_name", address=address, name=name)
    made = Route(found[1], found[2], Function(function, address), kind, name)
    for missing in made.pattern.groupindex.keys() - made.function.signature.types.keys():
        raise in_function(function, "no_parameter", name=missing)
    return made


@dataclass(frozen=True)
class Mount:
    path: str
    function: Function

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def mount(path: str, function: Callable[..., Any] | Function) -> Mount:
    """Serve the ASGI app that `function` returns, such as an MCP server, at `path` and below it.

    The path's last part names it in a trace, and in a case's `faults` and `calls`. The function runs for each
    call, so what must last belongs in `ctx.state`. A parameter called `body` gets the call's JSON.
    """
    if not _MOUNT.fullmatch(path):
        raise error("world.bad_mount", path=path)
    made = Mount(path, function if isinstance(function, Function) else Function(function, path))
    _ = made.function.signature
    return made


@dataclass(frozen=True, kw_only=True, eq=False)
class World:
    data: type[BaseModel] = Data  # what a case's `data` may hold
    agents: Sequence[Callable[..., Any] | Function] = ()
    # For the offline model, where a case brings none: one list, or one for each edition.
    rules: Rules | Mapping[Lang, Rules] = ()
    build: Callable[[Lang, Any], object] | None = None  # `ctx.state`, from a case's data
    routes: Sequence[Route] = ()
    mounts: Sequence[Mount] = ()
    skills: Sequence[Skill] = ()  # offline answers in code; they are tried before any rule
    script: type[BaseModel] = Script  # what a case's `model` may hold
    model_faults: Mapping[str, WorldFault] = field(default_factory=dict)
    # An outside service's key setting, with its address setting and the usual address. See `Context.client`.
    settings: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    preload: Sequence[str] = ()  # slow imports of its labs, which the grader makes once for a whole class
    uses: Sequence[str] = ()  # other worlds, whose agents and routes it also serves

    def __post_init__(self) -> None:
        for name in ("agents", "routes", "mounts", "skills", "preload", "uses"):
            if not isinstance(getattr(self, name), list | tuple):
                raise error("world.not_a_list", name=name)
        for name in ("data", "script"):
            if not (inspect.isclass(kind := getattr(self, name)) and issubclass(kind, BaseModel)):
                raise error("world.not_data", name=name)
        for name, one in self.data.model_fields.items():
            if one.is_required():
                raise error("world.no_default", data=self.data.__name__, name=name)
        if not all(isinstance(one, Route) for one in self.routes):
            raise error("world.not_a_route")
        if not all(isinstance(one, Mount) for one in self.mounts):
            raise error("world.not_a_mount")
        _ = self.default_rules, [agent.signature for agent in self.agents_by_name.values()]
        for mounted in self.mounts:
            if mounted.name in RESERVED_NAMES or self.callees.count(mounted.name) > 1:
                raise in_function(mounted.function.run, "bad_name", name=mounted.name)

    @cached_property
    def callees(self) -> list[str]:
        """What a case may give a fault, or count the calls of."""
        return [*self.agents_by_name, *(one.name for one in self.mounts)]

    def missing_packages(self) -> list[str]:
        """Of those in `preload`. None is imported to find out."""
        packages = dict.fromkeys(module.partition(".")[0] for module in self.preload)
        return [name for name in packages if not find_spec(name)]

    @cached_property
    def default_rules(self) -> dict[Lang, list[Rule]]:
        editions = self.rules if isinstance(self.rules, Mapping) else dict.fromkeys(LANGS, self.rules)
        if editions.keys() != set(LANGS) or not all(
            isinstance(one, list | tuple) for one in editions.values()
        ):
            raise error("world.not_a_list", name="rules")
        return {lang: validate(Script, {"rules": list(editions[lang])}, "World").rules for lang in LANGS}

    @cached_property
    def agents_by_name(self) -> dict[str, Function]:
        found: dict[str, Function] = {}
        for agent in self.agents:
            if inspect.isfunction(agent):
                agent = Function(agent, agent.__name__.replace("_", "-"))
            if not isinstance(agent, Function):
                raise error("world.not_a_function", found=repr(agent)[:60])
            if agent.name in (*found, *RESERVED_NAMES) or not re.match(NAME, agent.name):
                raise in_function(agent.run, "bad_name", name=agent.name)
            found[agent.name] = agent
        return found
