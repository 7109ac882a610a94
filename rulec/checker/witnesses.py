"""What holds on the way to a decision, and inputs that show a fault there."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from rulec.checker.axes import BLANK_POSITION, Axis, Typed
from rulec.checker.diagrams import NO, YES, Diagram, Path
from rulec.checker.space import Space


class Context(NamedTuple):
    """Tests that all hold. They share no axis, so a new test need only be held against those that it touches."""

    tests: tuple[Diagram, ...] = ()
    possible: bool = True

    def joined(self, space: Space, test: Diagram) -> Diagram:
        axes = test.axes
        for each in self.tests:
            if each.axes & axes:
                test = space.both(each, test)
        return test if self.possible else NO

    def admits(self, space: Space, test: Diagram) -> bool:
        return self.joined(space, test) is not NO

    def narrowed(self, space: Space, test: Diagram) -> "Context":
        joined = self.joined(space, test)
        return Context((*[each for each in self.tests if not each.axes & test.axes], joined), joined is not NO)

    def values(self, space: Space, definition: Diagram) -> list[Typed]:
        """Every value that a definition takes here."""
        relevant = space.all_of([each for each in self.tests if each.axes & definition.axes or each is NO])
        return [leaf.value for leaf in space.select([(relevant, definition)]).leaves() if leaf is not NO]


@dataclass(frozen=True)
class Witness:
    space: Space
    path: Path
    positions: dict[int, float]
    tested: int
    """A bit for each axis that the faulty rows test."""
    on_the_way: int
    """Likewise for those that matter only for getting there."""

    def satisfies(self, test: Diagram) -> bool:
        axes = self.space.axes
        return test.at(lambda n: self.positions.get(n, axes[n].first)) is YES

    def neighbours(self) -> Iterator["Witness"]:
        """The same inputs, but with one number moved to just outside its stretch."""
        for number, (start, end) in self.path.items():
            axis = self.space.axes[number]
            if self.tested >> number & 1 and not axis.words and self.positions[number] != BLANK_POSITION:
                below = [math.nextafter(start, -math.inf)] if start > axis.first else []
                for position in [*below, end] if end < math.inf else below:
                    yield replace(self, positions=self.positions | {number: position})

    def others_like_it(self) -> list[Typed]:
        """The rest of its stretch, if only one thing is tested and its values are a list."""
        number = self.tested.bit_length() - 1
        if self.tested.bit_count() != 1 or number not in self.path:
            return []
        axis, (_, end) = self.space.axes[number], self.path[number]
        return [axis.value_at(x) for x in axis.listed or () if self.positions[number] < x < end]

    def shown(self, axes: int) -> list[tuple[Axis, float]]:
        chosen = [(self.space.axes[number], x) for number, x in self.positions.items() if axes >> number & 1]
        return [(axis, position) for axis, position in chosen if axis.kind != "comparison"]

    def inputs(self) -> dict[str, Typed]:
        return {axis.name: axis.value_at(position) for axis, position in self.shown(self.tested | self.on_the_way)}


@dataclass(frozen=True)
class Witnesses:
    space: Space
    context: Context
    summary: tuple[int, Diagram] | None = None
    """An axis that stands for a computed value, and that value's definition."""

    def of(self, test: Diagram, loosely: bool = False) -> Iterator[Witness]:
        """One for each stretch in which a test holds here."""
        space = self.space
        if test is NO:
            return
        facts = YES if loosely or self.summary else space.known_facts(test)
        for path in self.context.joined(space, space.both(test, facts)).paths():
            positions = self._tidy(path)
            for number in space.numbers_of(test.axes):
                positions.setdefault(number, space.axes[number].tidy(-math.inf, math.inf))
            fixed = sum(1 << number for number in positions)
            others = [each for each in self.context.tests if not each.axes & fixed]
            if self.summary and self.summary[0] in positions:
                others = self._giving(positions[self.summary[0]])
            for other in others:
                positions = self._tidy(next(other.paths())) | positions
            way = sum(1 << number for number in positions) & ~test.axes & ~(facts.axes & ~self._context_axes())
            yield Witness(space, path, dict(sorted(positions.items())), test.axes, way)

    def axes_of(self, names: Iterable[str]) -> list[Axis]:
        wanted = {self.space.ledger.input_behind.get(name, name) for name in names}
        return list({axis.name: axis for axis in self.space.axes if axis.name in wanted}.values())

    def _giving(self, position: float) -> list[Diagram]:
        assert self.summary
        value = self.space.axes[self.summary[0]].value_at(position)
        return list(self.context.narrowed(self.space, self.space.mapped(lambda x: x == value, self.summary[1])).tests)

    def _tidy(self, path: Path) -> dict[int, float]:
        return {number: self.space.axes[number].tidy(*stretch) for number, stretch in path.items()}

    def _context_axes(self) -> int:
        return sum(test.axes for test in self.context.tests)
