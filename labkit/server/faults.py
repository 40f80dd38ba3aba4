"""Which faults there are, and for what."""

from collections.abc import Iterable, Mapping

from labkit.base import i18n
from labkit.base.errors import suggest
from labkit.server.agents import AGENT_FAULTS
from labkit.server.model_faults import MODEL_FAULTS
from labkit.world.registry import LoadedWorld


def choices(worlds: Iterable[LoadedWorld]) -> dict[str, tuple[str, ...]]:
    known = {"model": tuple(MODEL_FAULTS)}
    for world in worlds:
        known["model"] += tuple(world.definition.model_faults)
        known |= dict.fromkeys(world.definition.callees, AGENT_FAULTS)
    return known


def mistake(faults: Mapping[str, str], worlds: Iterable[LoadedWorld]) -> str | None:
    """What is wrong with these faults, if anything. It looks no further into `worlds` than it must."""
    reached: list[LoadedWorld] = []
    what = None
    for world in worlds if faults else ():
        reached.append(world)
        if not (what := _mistake(faults, choices(reached))):
            break
    return what


def _mistake(faults: Mapping[str, str], known: Mapping[str, tuple[str, ...]]) -> str | None:
    for target, fault in faults.items():
        if target not in known:
            return i18n.text("server.no_fault_target", name=target, fix=suggest(target, known))
        if fault not in known[target]:
            return i18n.text("server.no_fault", name=fault, target=target, fix=suggest(fault, known[target]))
    return None
