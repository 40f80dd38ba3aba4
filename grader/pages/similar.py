"""What the class report shows of alike hand-ins. However many there are, the page stays short."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.similarity.compare import Pair, Similarity
from grader.similarity.side_by_side import Row, side_by_side

MAX_PAIRS = 40  # side by side, on the whole page
MAX_PAIRS_IN_GROUP = 3


@dataclass(frozen=True)
class ShownPair:
    first: str
    second: str
    rows: list[Row]


@dataclass(frozen=True)
class ShownGroup:
    students: list[str]
    pairs: list[ShownPair]
    others: list[tuple[str, str]]  # the pairs that are only named


class SimilarView:
    """`labels` gives what to call each student."""

    def __init__(self, similarity: Similarity, labels: Mapping[str, str]) -> None:
        self._similarity, self._labels = similarity, labels

    def common(self) -> list[tuple[str, str, list[str]]]:
        return [
            (name, kind, [self._labels[student] for student in students])
            for (name, kind), students in self._similarity.common.items()
        ]

    def groups(self) -> list[ShownGroup]:
        groups = self._similarity.groups
        # Every group's strongest pair has a place before any group's second.
        ranked = [
            pair for at in range(MAX_PAIRS_IN_GROUP) for one in groups for pair in one.pairs[at : at + 1]
        ]
        shown = set(ranked[:MAX_PAIRS])
        return [
            ShownGroup(
                [self._labels[student] for student in group.students],
                [self.pair(pair.first, pair.second) for pair in group.pairs if pair in shown],
                [self._names(pair) for pair in group.pairs if pair not in shown],
            )
            for group in groups
        ]

    def pair(self, first: str, second: str) -> ShownPair:
        rows = side_by_side(self._similarity[first], self._similarity[second])
        return ShownPair(self._labels[first], self._labels[second], rows)

    def _names(self, pair: Pair) -> tuple[str, str]:
        return self._labels[pair.first], self._labels[pair.second]
