"""The worlds that are served, each with its state. A case gets fresh ones."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from labkit.base.i18n import Lang
from labkit.schema.cases import DEFAULT_WORLD
from labkit.world.registry import LoadedWorld, Registry


@dataclass(frozen=True, eq=False)
class WorldStates:
    lang: Lang = "en"
    world: str = DEFAULT_WORLD
    data: Mapping[str, Any] | None = None  # for that world alone
    registry: Registry = field(default_factory=Registry)
    others: Sequence[str] = ()  # served too, by a command that has no lab
    _built: dict[str, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of_all(cls, lang: Lang, registry: Registry) -> "WorldStates":
        return cls(lang, registry=registry, others=registry.names())

    @property
    def main(self) -> LoadedWorld:
        return self.registry.get(self.world)

    def served(self) -> Iterator[LoadedWorld]:
        return self.registry.with_used(self.world, *self.others)

    def agents(self) -> list[str]:
        return [name for world in self.served() for name in world.definition.agents_by_name]

    def home_of(self, agent: str) -> LoadedWorld | None:
        return next((world for world in self.served() if agent in world.definition.agents_by_name), None)

    def state(self, name: str) -> Any:
        """Built on first use."""
        if name not in self._built:
            world = self.registry.get(name).definition
            data = world.data.model_validate(copy.deepcopy(self.data or {}) if name == self.world else {})
            self._built[name] = world.build(self.lang, data) if world.build else data
        return self._built[name]

    def reset(self) -> None:
        self._built.clear()
