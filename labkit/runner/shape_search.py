"""Where a prompt leaves the shape of the model's reply open, a suite gets its best result over the shapes.

A stand-in cannot read from prose which shape was meant, but the code that reads the reply shows it.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product

from labkit.schema.results import Result
from labkit.schema.shape_choice import ShapeChoice

MAX_TRIES = 24
MAX_COMBINATIONS = 1000


@dataclass(frozen=True)
class _FirstRun:
    run: Callable[[ShapeChoice], Result]
    result: Result
    open: frozenset[str]  # the choices that it met; other shapes can change nothing else


class ShapeSearch:
    """Give each case to `run`, then ask for the `best`. With `known` shapes, no others are tried."""

    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        self.shapes = dict(known or {})
        self._is_settled = known is not None
        self._firsts: list[_FirstRun] = []
        self._offered: dict[str, list[str]] = {}

    @property
    def is_open(self) -> bool:
        """Whether `best` may differ from what `run` has given."""
        return bool(self._offered) and not self._is_settled

    @property
    def winners(self) -> dict[str, str]:
        """The best shape for every choice that was met."""
        return {name: labels[0] for name, labels in self._offered.items()} | self.shapes

    def run(self, run: Callable[[ShapeChoice], Result]) -> Result:
        choice = ShapeChoice(self.shapes)
        result = run(choice)
        self._note(choice)
        # A hang is not tried again: it would cost its whole time limit for each shape.
        self._firsts.append(_FirstRun(run, result, frozenset(() if result.timed_out else choice.offered)))
        return result

    def add(self, result: Result) -> None:
        """A result that no shape can change."""
        self.run(lambda shapes: result)

    def best(self) -> list[Result]:
        best = [first.result for first in self._firsts]
        tried = [self.shapes]
        while self.is_open and len(tried) <= MAX_TRIES and self._can_improve(best):
            untried = (shapes for shapes in self._combinations() if shapes not in tried)
            shapes = min(untried, key=lambda one: len(one.items() ^ self.shapes.items()), default=None)
            if shapes is None:
                break
            tried.append(shapes)
            results = self._try(shapes, _failures(best))
            if any(new.timed_out and first.open for new, first in zip(results, self._firsts, strict=False)):
                break
            if _failures(results) < _failures(best):
                best, self.shapes = results, shapes
        return best

    def _can_improve(self, results: list[Result]) -> bool:
        return any(first.open and not one.passed for first, one in zip(self._firsts, results, strict=True))

    def _combinations(self) -> Iterator[dict[str, str]]:
        """Each names only the choices in which it departs from the first shape."""
        for labels in islice(product(*self._offered.values()), MAX_COMBINATIONS):
            pairs = zip(self._offered.items(), labels, strict=True)
            yield {name: label for (name, offered), label in pairs if label != offered[0]}

    def _try(self, shapes: dict[str, str], to_beat: int) -> list[Result]:
        """The results, as far as they could still be the best."""
        results: list[Result] = []
        for first in self._firsts:
            if first.open.isdisjoint(shapes):
                results.append(first.result)
            else:
                choice = ShapeChoice(shapes)
                results.append(first.run(choice))
                self._note(choice)  # a plan that is read at last leads on to further prompts
                if results[-1].timed_out:
                    break
            if _failures(results) >= to_beat:
                break
        return results

    def _note(self, choice: ShapeChoice) -> None:
        for name, labels in choice.offered.items():
            self._offered[name] = list(dict.fromkeys([*self._offered.get(name, []), *labels]))


def _failures(results: list[Result]) -> int:
    return sum(not result.passed for result in results)
