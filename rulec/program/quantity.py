"""A lowered value or condition, with what is known about it before any row is scored."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulec.program.nodes import BLANK, FALSE, TRUE, Const, Node, all_of, any_of, op
from rulec.program.program import ValueType
from rulec.program.thresholds import Noise

LARGEST_INTEGER = 1e15
SMALLEST = 5e-324

Cause = tuple[Literal["missing", "undefined"], str]
Gaps = Mapping[Cause, Node]
"""Each reason why a value can be blank, and the test of whether it applies. For a missing input the test takes that
input's being blank for granted, so it is `TRUE` where the input is always needed."""


@dataclass(slots=True)
class Quantity:
    node: Node
    type: ValueType
    low: float = -math.inf
    high: float = math.inf
    least: float = SMALLEST
    """The smallest size that it can have without being 0."""
    noise: Noise = Noise.NONE
    levels: tuple[str, ...] = ()
    gaps: Gaps = field(default_factory=dict)
    decimals: int | None = None
    """The places that it has been rounded to."""

    @property
    def size(self) -> float:
        return max(-self.low, self.high)

    @property
    def whole(self) -> bool:
        return self.type in ("integer", "boolean")

    @property
    def constant(self) -> float | None:
        return self.node.value if isinstance(self.node, Const) and isinstance(self.node.value, float) else None

    def is_blank(self) -> Node:
        if isinstance(self.node, Const):
            return TRUE if self.node == BLANK else FALSE
        return op("blank_text" if self.type == "text" else "blank", self.node)

    def at(self, node: Node, gaps: Gaps | None = None) -> "Quantity":
        """The same facts about another node."""
        kept = self.gaps if gaps is None else gaps
        return Quantity(node, self.type, self.low, self.high, self.least, self.noise, self.levels, kept, self.decimals)


@dataclass(slots=True)
class Condition:
    """A three-valued condition, as two-valued tests."""

    true: Node
    false: Node
    unknown: Node
    gaps: Gaps
    needed_for_true: frozenset[Cause]
    """The inputs that cannot be blank when it is true."""
    needed_for_false: frozenset[Cause]


def constant(value: float) -> Quantity:
    whole = value.is_integer() and abs(value) <= LARGEST_INTEGER
    return Quantity(Const(value), "integer" if whole else "number", value, value, abs(value) or math.inf)


def level(text: str) -> Quantity:
    return Quantity(Const(text), "text", levels=(text,))


def always_needed(gaps: Gaps) -> frozenset[Cause]:
    return frozenset([cause for cause, test in gaps.items() if test is TRUE and cause[0] == "missing"])


def merge(several: Iterable[Gaps]) -> Gaps:
    present = [gaps for gaps in several if gaps]
    if len(present) < 2:
        return present[0] if present else {}
    tests: dict[Cause, list[Node]] = {}
    for gaps in present:
        for cause, test in gaps.items():
            tests.setdefault(cause, []).append(test)
    return {cause: any_of(each) if len(each) > 1 else each[0] for cause, each in tests.items()}


def only_when(test: Node, gaps: Gaps) -> Gaps:
    return {cause: all_of([test, further]) for cause, further in gaps.items()}


def one_of(node: Node, choices: Sequence[Quantity], gaps: Gaps) -> Quantity:
    """The facts about a node that takes the value of one of the choices."""
    types, noises, low, high, least, rounded = set(), set(), math.inf, -math.inf, math.inf, False
    for choice in choices:
        types.add(choice.type)
        noises.add(choice.noise)
        low, high, least = min(low, choice.low), max(high, choice.high), min(least, choice.least)
        rounded |= choice.decimals is not None
    if "text" in types:
        levels = dict.fromkeys(text for choice in choices for text in choice.levels)
        return Quantity(node, "text", levels=tuple(levels), gaps=gaps)
    if isinstance(node, Const) and isinstance(node.value, float):
        # The choice was settled on the spot, and arithmetic takes a constant's bounds for its value.
        return next(x for x in [*choices, constant(node.value)] if x.node == node).at(node, gaps)
    if len(noises) > 1 and {Noise.STORED, Noise.ROUNDING} <= noises:
        noises.add(Noise.COMPUTED)
    kind: ValueType = "number" if "number" in types else "integer" if "integer" in types else "boolean"
    return Quantity(node, kind, low, high, least, max(noises), (), gaps, _decimals(choices) if rounded else None)


def _decimals(choices: Sequence[Quantity]) -> int | None:
    places = max(x.decimals for x in choices if x.decimals is not None)
    others = [x.constant for x in choices if x.decimals is None and not x.whole]
    return places if all(x is not None and round(x, places) == x for x in others) else None
