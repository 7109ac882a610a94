"""Decision diagrams over number lines: a function of several inputs, in a form where equal functions are one object.

Each branching cuts one axis into stretches. A test is a diagram whose leaves are `YES` and `NO`, so it can hold
exactly when it is not `NO`.
"""

import math
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

_LEAF = sys.maxsize
# Each fraction in a sum doubles its totals. A high price for a new one ends such a hopeless listing early.
_STEPS_FOR_A_LEAF = 30

Path = dict[int, tuple[float, float]]
"""For each axis that matters, where a stretch starts and where the next one does."""


class TooTangled(Exception):
    """The work allowed has run out."""


@dataclass(slots=True, eq=False)
class Diagram:
    axis: int = _LEAF
    starts: tuple[float, ...] = ()
    branches: tuple["Diagram", ...] = ()
    axes: int = 0
    """A bit for each axis that it depends on."""
    value: Any = None

    def at(self, position: Callable[[int], float]) -> "Diagram":
        here = self
        while here.axes:
            here = here.branches[max(0, bisect_right(here.starts, position(here.axis)) - 1)]
        return here

    def leaves(self) -> list["Diagram"]:
        seen, pending = {self: None}, [self]
        for each in pending:
            for branch in each.branches:
                if branch not in seen:
                    seen[branch] = None
                    pending.append(branch)
        return [each for each in seen if not each.axes]

    def paths(self) -> Iterator[Path]:
        """The ways to make a test hold. Those that need a blank, which lies at minus infinity, come last."""
        if self is YES:
            yield {}
        stretches = zip(self.starts, (*self.starts[1:], math.inf), self.branches, strict=False)
        for start, end, branch in sorted(stretches, key=lambda stretch: stretch[0] == -math.inf):
            for path in branch.paths():
                yield {self.axis: (start, end), **path}


YES, NO = Diagram(value=True), Diagram(value=False)
Settle = Callable[[Diagram, Diagram], Diagram | None]
"""Gives the outcome for two diagrams, or None to look further into them. It must give one for two leaves."""


def _and(a: Diagram, b: Diagram) -> Diagram | None:
    return a if a is NO or b is YES or a is b else b if b is NO or a is YES else None


def _or(a: Diagram, b: Diagram) -> Diagram | None:
    return a if a is YES or b is NO or a is b else b if b is YES or a is NO else None


def _only_if(test: Diagram, value: Diagram) -> Diagram | None:
    return value if test is YES else NO if test is NO else None


def _first(a: Diagram, b: Diagram) -> Diagram | None:
    return b if a is NO else a if not a.axes or b is NO else None


class Diagrams:
    """Makes diagrams, each only once, and counts the work."""

    def __init__(self) -> None:
        self._made: dict[Any, Diagram] = {}
        self._conjunctions: dict[tuple[Diagram, Diagram], Diagram] = {}
        """Each side of a split is joined to its context for the split's own proof, and again for those below it."""
        self.allowance = math.inf

    def within(self, steps: float, work: Callable[[], T]) -> T:
        """Does some work, or raises `TooTangled` once it has taken this many steps."""
        before, self.allowance = self.allowance, steps
        try:
            return work()
        except RecursionError:
            raise TooTangled from None
        finally:
            self.allowance = before

    def spend(self, steps: int) -> None:
        self.allowance -= steps
        if self.allowance < 0:
            raise TooTangled

    def leaf(self, value: float | str | bool | None) -> Diagram:
        if value is True or value is False:
            return YES if value else NO
        if value not in self._made:
            self.spend(_STEPS_FOR_A_LEAF)
            self._made[value] = Diagram(value=value)
        return self._made[value]

    def branching(self, axis: int, stretches: Iterable[tuple[float, Diagram]]) -> Diagram:
        """From the start of each stretch, in order, and what lies there."""
        starts, branches, axes, last = [], [], 1 << axis, None
        for start, branch in stretches:
            if branch is not last:
                starts.append(start)
                branches.append(last := branch)
                axes |= branch.axes
        if len(branches) == 1:
            return branches[0]
        key = axis, tuple(starts), tuple(branches)
        return self._made.get(key) or self._made.setdefault(key, Diagram(*key, axes))

    def both(self, a: Diagram, b: Diagram) -> Diagram:
        return _and(a, b) or self._combine(_and, a, b, self._conjunctions)

    def either(self, a: Diagram, b: Diagram) -> Diagram:
        return _or(a, b) or self._combine(_or, a, b, {})

    def all_of(self, tests: Sequence[Diagram]) -> Diagram:
        return self._fold(_and, tests) if tests else YES

    def any_of(self, tests: Sequence[Diagram]) -> Diagram:
        return self._fold(_or, tests) if tests else NO

    def negation(self, test: Diagram) -> Diagram:
        return self.mapped(lambda holds: not holds, test)

    def select(self, arms: Sequence[tuple[Diagram, Diagram]]) -> Diagram:
        """The value of the first arm whose test holds, or else `NO`."""
        return self._fold(_first, [self._combine(_only_if, test, value, {}) for test, value in arms])

    def mapped(self, change: Callable[[Any], Any], diagram: Diagram) -> Diagram:
        done: dict[Diagram, Diagram] = {}

        def visit(each: Diagram) -> Diagram:
            if not each.axes:
                return done.setdefault(each, self.leaf(change(each.value)))
            self.spend(len(each.branches))
            branches = [done.get(branch) or visit(branch) for branch in each.branches]
            return done.setdefault(each, self.branching(each.axis, zip(each.starts, branches, strict=True)))

        return visit(diagram)

    def reduced(self, operate: Callable[[Any, Any], Any], operands: Sequence[Diagram]) -> Diagram:
        """Applies an operation from the left. A blank, which is None, gives a blank.

        It branches on the running total before it adds a term of later axes, so that the work on a sum of points
        grows with the number of totals and not with the number of patients.
        """
        blank, done = self.leaf(None), dict[tuple[int, Diagram], Diagram]()
        pairs: dict[tuple[Diagram, Diagram], Diagram] = {}
        earliest = [_LEAF] * (len(operands) + 1)
        for index in reversed(range(len(operands))):
            earliest[index] = min(earliest[index + 1], operands[index].axis)

        def settle(a: Diagram, b: Diagram) -> Diagram | None:
            if a is blank or b is blank:
                return blank
            return None if a.axes or b.axes else self.leaf(operate(a.value, b.value))

        def finish(index: int, total: Diagram) -> Diagram:
            while index < len(operands) and total.axis >= earliest[index] and total is not blank:
                index, total = index + 1, self._combine(settle, total, operands[index], pairs)
            if index == len(operands) or total is blank:
                return total
            self.spend(len(total.branches))
            branches = [
                done.get((index, branch)) or done.setdefault((index, branch), finish(index, branch))
                for branch in total.branches
            ]
            return self.branching(total.axis, zip(total.starts, branches, strict=True))

        return finish(1, operands[0])

    def _fold(self, settle: Settle, diagrams: Sequence[Diagram]) -> Diagram:
        """By halves, since adding one at a time would go over the growing result again for each."""
        if len(diagrams) == 1:
            return diagrams[0]
        half = len(diagrams) // 2
        return self._combine(settle, self._fold(settle, diagrams[:half]), self._fold(settle, diagrams[half:]), {})

    def _combine(self, settle: Settle, a: Diagram, b: Diagram, done: dict[tuple[Diagram, Diagram], Diagram]) -> Diagram:
        if known := settle(a, b) or done.get((a, b)):
            return known
        axis, stretches = min(a.axis, b.axis), []
        starts = sorted({*a.starts, *b.starts}) if a.axis == b.axis else a.starts if a.axis == axis else b.starts
        self.spend(len(starts))
        for start in starts:
            x = a.branches[bisect_right(a.starts, start) - 1] if a.axis == axis else a
            y = b.branches[bisect_right(b.starts, start) - 1] if b.axis == axis else b
            stretches.append((start, settle(x, y) or self._combine(settle, x, y, done)))
        return done.setdefault((a, b), self.branching(axis, stretches))
