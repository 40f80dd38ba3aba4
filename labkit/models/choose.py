"""Which model answers."""

import os
from os import PathLike
from pathlib import Path

from labkit.base import budget, keys
from labkit.base.errors import error
from labkit.base.settings import Settings, read_settings
from labkit.models.live import LiveModel
from labkit.models.membership import Membership
from labkit.models.replay import RecordedModel, Recorder
from labkit.standin.model import StandInModel
from labkit.world.model import Model


def choose_model(
    name: str | None = None,
    record: str | PathLike[str] | None = None,
    replay: str | PathLike[str] | None = None,
    member: Membership | None = None,
) -> Model:
    """An argument wins over the environment, and that over a .env file. A key alone chooses nothing."""
    asked = (name or os.environ.get("LABKIT_MODEL", "")).strip()
    # Asking for the practice model always works, whatever state the file is in.
    settings = Settings() if _is_practice(asked) else read_settings()
    if not (record or replay or _is_practice(name)):
        record, replay = settings.path("LABKIT_RECORD"), settings.path("LABKIT_REPLAY")
    if record and replay:
        raise error("live.record_and_replay")
    if replay:
        return RecordedModel(Path(replay), budget.PER_REQUEST.as_set(settings))
    chosen = (name or "").strip() or settings.get("LABKIT_MODEL")
    # A model that has no key and no server of its own could not answer.
    has_own = chosen and (settings.get("OPENAI_API_KEY") or settings.get("OPENAI_BASE_URL"))
    if member and not (has_own or _is_practice(chosen)) and (relayed := member.model()):
        return Recorder(relayed, Path(record)) if record else relayed
    if not chosen or _is_practice(chosen):
        if record:
            raise error("live.record_offline", path=record)
        return StandInModel()
    if chosen.startswith("sk-") or keys.hide(chosen) != chosen:
        raise error("live.key_as_model")
    live = LiveModel(chosen, settings)
    return Recorder(live, Path(record)) if record else live


def _is_practice(name: str | None) -> bool:
    return (name or "").strip().lower() == StandInModel.name
