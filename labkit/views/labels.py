"""The short labels that every view shares."""

from collections.abc import Iterable

from labkit.cases.report import Exchange
from labkit.editions import say


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1000:.0f} ms" if 0.001 <= seconds < 1 else "<1 ms" if seconds < 1 else f"{seconds:.1f} s"
    )


def mark(passed: bool) -> str:
    return "✔" if passed else "✘"


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def model_labels(exchanges: Iterable[Exchange]) -> list[str]:
    """Which models answered. A stand-in and a simulated timing always say so."""
    labels = []
    for exchange in exchanges:
        if exchange.model:
            key = "views.stand_in" if exchange.stand_in else "views.model"
            labels.append(say(key, exchange.lang, model=exchange.model))
        if exchange.simulated:
            labels.append(say("views.simulated", exchange.lang))
    return list(dict.fromkeys(labels))


def fault_labels(exchange: Exchange) -> list[str]:
    return [
        say("views.fault", exchange.lang, target=target, fault=fault)
        for target, fault in exchange.faults.items()
    ]
