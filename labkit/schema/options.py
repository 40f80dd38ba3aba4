"""What a case or a user asks for during one request."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from labkit.schema.shape_choice import ShapeChoice


@dataclass(frozen=True)
class RequestOptions:
    faults: Mapping[str, str] = field(default_factory=dict)
    script: Mapping[str, Any] | None = None
    together: int = 0  # agents hold their replies until this many calls are in flight
    paced: bool = False
    timeout: float | None = None
    hold: float | None = None  # how long agents wait for each other, if not the usual
    shapes: ShapeChoice | None = None  # None outside a case
    simulated: bool = False  # a stand-in's calls take a real model's time on a simulated clock
