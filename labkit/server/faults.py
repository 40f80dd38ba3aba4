"""Which faults there are, and for what."""

from collections.abc import Mapping

from labkit import worlds
from labkit.base import i18n
from labkit.base.errors import suggest
from labkit.server.agents import AGENT_FAULTS
from labkit.server.model_faults import MODEL_FAULTS


def choices(world: str | None = None) -> dict[str, tuple[str, ...]]:
    """With `world`, the other worlds' model faults are left out."""
    own = worlds.every()[world].model_faults if world else worlds.model_faults()
    return {"model": (*MODEL_FAULTS, *own), **dict.fromkeys(worlds.agents(), AGENT_FAULTS)}


def mistake(faults: Mapping[str, str]) -> str | None:
    """What is wrong with these faults, if anything."""
    known = choices()
    for target, fault in faults.items():
        if target not in known:
            return i18n.text("server.no_fault_target", name=target, fix=suggest(target, known))
        if fault not in known[target]:
            return i18n.text("server.no_fault", name=fault, target=target, fix=suggest(fault, known[target]))
    return None
