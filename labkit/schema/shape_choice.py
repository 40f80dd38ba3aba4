"""Which shape the stand-in gives to a reply whose prompt leaves that open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class ShapeChoice:
    """The shapes for one run of a case, and a record of the choices that its prompts left open."""

    wanted: Mapping[str, str] = field(default_factory=dict)  # a shape's label, by the name of the choice
    offered: dict[str, list[str]] = field(default_factory=dict)

    def pick(self, name: str, labels: Sequence[str]) -> str:
        self.offered[name] = list(dict.fromkeys([*self.offered.get(name, []), *labels]))
        wanted = self.wanted.get(name)
        return wanted if wanted is not None and wanted in labels else labels[0]
