"""All that grading a lab needs, as one value: it can be hashed, and sent to a worker with no shared disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from grader.schema.unpacked import registry_of
from labkit.base.i18n import Lang
from labkit.schema.cases import Suite
from labkit.schema.catalog import LabManifest
from labkit.schema.notebook import Cell
from labkit.world.registry import Registry
from labkit.world.states import WorldStates


class EditionExam(BaseModel):
    """One edition's part."""

    pristine: list[Cell]
    visible: dict[str, Suite]
    twins: dict[str, Suite]
    published: list[Suite]  # what a student's own cases may not copy
    timed: Suite | None = None


class Exam(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    version: int = 1
    lang: Lang
    manifest: LabManifest
    editions: dict[Lang, EditionExam]
    subjects: str | None = None  # the source of the programs that a student's own cases are tried on
    worlds: dict[str, bytes] = {}  # the files of a course's own world, by their paths in worlds/
    files: dict[str, bytes] = {}  # what lies beside the notebook when it runs
    packages: list[str] = []  # the requirements that the course adds to the kit's

    @cached_property
    def registry(self) -> Registry:
        """The exam picks the world, never a hand-in."""
        return registry_of(self.worlds)

    def states(self, lang: Lang) -> WorldStates:
        return WorldStates(lang, self.manifest.world, registry=self.registry)

    @property
    def preload(self) -> Sequence[str]:
        return self.registry.get(self.manifest.world).definition.preload


@dataclass(frozen=True)
class LiveSuite:
    name: str
    exercise: str
    suite: Suite
