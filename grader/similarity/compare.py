"""Find the hand-ins that share far more than independent work does."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from grader.similarity.fingerprints import METHODS, fingerprints, given_fingerprints
from grader.similarity.index import Counts, Index
from grader.similarity.parts import Kind, Part

ALIKE = 0.6  # of a part. The kit's different solutions to one exercise share under half
PLENTY = 3  # so many times a method's `enough` counts in a part of any length
SAME = 0.8  # of two hand-ins' code, for them to count as one solution
MAJORITY = 6  # fewer students than this with one solution are never "most of the class"


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    weight: float  # what they share, in multiples of the least that is reported


@dataclass(frozen=True)
class Group:
    """Students joined by alike pairs. Each is paired with their closest match, the strongest pair first."""

    students: list[str]
    pairs: list[Pair]


@dataclass
class HandIn:
    student: str
    prints: dict[Part, set[int]] = field(default_factory=dict)

    def held(self, kind: Kind | None = None) -> set[int]:
        return {value for part, own in self.prints.items() if kind in (None, part.kind) for value in own}


class Similarity:
    """`work` is each student's parts. A team in `teams` is not compared with its members, nor they with each other."""

    def __init__(
        self,
        work: Iterable[tuple[str, list[Part]]],
        given: Iterable[Part],
        teams: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        handed_out = given_fingerprints(given)
        self._hand_ins = [
            HandIn(student, {part: fingerprints(part).keys() - handed_out for part in parts})
            for student, parts in work
        ]
        self._places = {one.student: place for place, one in enumerate(self._hand_ins)}
        self._teams = self._team_numbers(teams or {})
        self._index = Index([one.held() for one in self._hand_ins])
        # By a part's name and kind, the students whose part is one that most of the class has.
        self.common: dict[tuple[str, Kind], list[str]] = {}
        self._leave_out_what_most_share()
        self.groups = self._groups()

    def __getitem__(self, student: str) -> HandIn:
        return self._hand_ins[self._places[student]]

    def _team_numbers(self, teams: Mapping[str, Collection[str]]) -> Counts:
        numbers = np.arange(len(self._hand_ins))
        for team, members in teams.items():
            places = [self._places[name] for name in (team, *members) if name in self._places]
            numbers[places] = min(places, default=0)
        return numbers

    def _leave_out_what_most_share(self) -> None:
        solutions = self._solutions()
        worked = [bool(one.held()) for one in self._hand_ins]
        common = self._index.held_by_more_than(max(2, len(set(solutions[worked])) / 2), solutions)
        for one in self._hand_ins:
            for part, own in one.prints.items():
                if len(own & common) >= max(SAME * len(own), METHODS[part.kind].enough):
                    self.common.setdefault((part.name, part.kind), []).append(one.student)
                own -= common

    def _solutions(self) -> Counts:
        """A number for each hand-in. Copies of one program have the same, so a ring cannot outvote a small class."""
        code = [one.held("code") for one in self._hand_ins]
        sizes = np.array([len(own) for own in code])
        numbers = np.arange(len(code))
        for place, own in enumerate(code):
            if numbers[place] == place and len(own) >= METHODS["code"].enough:
                is_same = self._index.shared(own) >= SAME * np.maximum(sizes, len(own))
                numbers[is_same] = place
        for number, count in Counter(numbers.tolist()).items():
            if count >= MAJORITY and count > np.count_nonzero(sizes) / 2:
                numbers[numbers == number] = np.flatnonzero(numbers == number) + len(code)
        return numbers[self._teams]

    def _weights(self, place: int) -> np.ndarray:
        """How much of this hand-in each other one holds, counting only parts that are alike."""
        weights = {kind: np.zeros(len(self._hand_ins)) for kind in METHODS}
        for part, own in self._hand_ins[place].prints.items():
            enough, shared = METHODS[part.kind].enough, self._index.shared(own)
            weights[part.kind] += shared / enough * (shared >= min(ALIKE * len(own), PLENTY * enough))
        total = np.sum([one * (one >= 1) for one in weights.values()], 0)
        return np.where(self._teams == self._teams[place], 0, total)

    def _groups(self) -> list[Group]:
        names = list(self._places)
        numbers = np.arange(len(names))
        closest: dict[tuple[int, int], float] = {}
        for place in range(len(names)):
            weights = self._weights(place).round(6)
            if weights.any():
                numbers[np.isin(numbers, numbers[weights > 0])] = numbers[place]
                match = int(weights.argmax())
                pair = min(place, match), max(place, match)
                closest[pair] = max(closest.get(pair, 0), float(weights[match]))
        pairs = defaultdict(list)
        for (first, second), weight in sorted(closest.items(), key=lambda item: -item[1]):
            pairs[numbers[first]].append(Pair(names[first], names[second], weight))
        return [
            Group([names[place] for place in np.flatnonzero(numbers == number)], found)
            for number, found in pairs.items()
        ]
