"""Who holds each fingerprint. A part is compared with the whole class at once, not pair by pair."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.intp]


class Index:
    """Hand-ins go by their place in `held`."""

    def __init__(self, held: Sequence[Iterable[int]]) -> None:
        holders = defaultdict(list)
        for place, prints in enumerate(held):
            for value in prints:
                holders[value].append(place)
        self._size = len(held)
        self._holders = {value: np.array(places) for value, places in holders.items() if len(places) > 1}

    def shared(self, prints: Iterable[int]) -> Counts:
        """How many of these each hand-in holds, of those that at least two do."""
        lists = [self._holders[value] for value in prints if value in self._holders]
        return np.bincount(np.concatenate([np.empty(0, np.intp), *lists]), minlength=self._size)

    def held_by_more_than(self, count: float, counted_as: Counts) -> set[int]:
        """Hand-ins that have the same number in `counted_as` count once."""
        return {
            value
            for value, places in self._holders.items()
            if len(places) > count and len(np.unique(counted_as[places])) > count
        }
