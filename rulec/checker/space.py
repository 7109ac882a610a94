"""Turns lowered tests into diagrams over a rule's inputs.

A computed value that takes only a list of values, such as a total of points, is worked out exactly from the inputs.
Any other gets an axis of its own, and is taken to range freely between its bounds.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulec.checker.axes import BLANK_POSITION, Axis, Typed
from rulec.checker.diagrams import NO, YES, Diagram, Diagrams, TooTangled
from rulec.checker.outlines import Outlines
from rulec.program.logic import HOLDS, MIRRORED
from rulec.program.lowering import Lowering
from rulec.program.nodes import COMPARISONS, Case, Const, Node, Op, Ref
from rulec.program.quantity import always_needed

STEPS_FOR_A_VALUE = 300_000
_MOST_FAILED_VALUES = 3
_UNARY: dict[str, Callable[[float], float]] = {
    "neg": operator.neg,
    "abs": abs,
    "floor": lambda x: float(math.floor(x)),
    "flush": float,
}
_BINARY: dict[str, Callable[[float, float], float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "min": min, "max": max,
}  # fmt: skip

StandIns = Mapping[str, int]
"""The axis that stands for each of some computed values."""


class _Continuous(Exception):
    """The value is not one of a short list."""


class Space(Diagrams):
    def __init__(self, lowering: Lowering, expand: bool = True) -> None:
        super().__init__()
        self.axes: list[Axis] = []
        self.ledger, self._spec = lowering.ledger, lowering.spec
        self.outlines = Outlines(lowering)
        self._numbers: dict[object, int] = {}
        self._tests: dict[int, tuple[Node, Diagram]] = {}
        self._definitions: dict[str, Diagram | None] = {}
        self._failures_left = _MOST_FAILED_VALUES if expand else 0

    def add_axis(self, axis: Axis) -> int:
        self.axes.append(axis)
        return len(self.axes) - 1

    def holds(self, test: Node, stand_ins: StandIns) -> Diagram:
        if stand_ins:
            return self._translated(test, stand_ins)
        # Each test is met again on the way to what lies below it. Keeping the node keeps its id from being reused.
        if (known := self._tests.get(id(test))) is None:
            known = self._tests[id(test)] = test, self._translated(test, stand_ins)
        return known[1]

    def _translated(self, test: Node, stand_ins: StandIns) -> Diagram:
        assert isinstance(test, Op)
        word, operands = test.operator, test.operands
        if word in ("and", "or"):
            return (self.all_of if word == "and" else self.any_of)([self.holds(x, stand_ins) for x in operands])
        if word == "not":
            return self.negation(self.holds(operands[0], stand_ins))
        if word in COMPARISONS and not (isinstance(operands[1], Const) and isinstance(operands[0], Ref)):
            return self._between_two(word, *operands)
        constants = [each.value for each in operands if isinstance(each, Const)]
        if not isinstance(operands[0], Ref):
            return self.mapped(_predicate(word, constants), self._values(operands[0]))
        name = operands[0].name
        if name not in stand_ins and (definition := self.definition(name)):
            return self.mapped(_predicate(word, constants), definition)
        axis = stand_ins[name] if name in stand_ins else self._axis(name)
        return self._along(axis, word, constants, self._default(name))

    def definition(self, name: str) -> Diagram | None:
        """A step's value for every input, if it can be listed. A fitted model's is never looked into."""
        if name in self.ledger.input_behind:
            return None
        if name not in self._definitions:
            self._definitions[name] = None
            try:
                if self._failures_left > 0 and name not in self.outlines.fitted:
                    with suppress(_Continuous):
                        node = self.ledger.nodes[name]
                        self._definitions[name] = self.within(STEPS_FOR_A_VALUE, lambda: self._values(node))
            except TooTangled:
                self._failures_left -= 1
        return self._definitions[name]

    def known_facts(self, test: Diagram) -> Diagram:
        """What else holds of the free values in a test: a model's bounds, and the inputs that a value needs."""
        facts = []
        for number in self.numbers_of(test.axes):
            if self.axes[number].kind in ("value", "expression"):
                name = self.axes[number].name
                needs = [self._axis(cause[1]) for cause in always_needed(self.outlines.quantity(name).gaps)]
                given = [self.negation(self._along(each, "blank", ())) for each in sorted(needs)]
                within = self.all_of([self._within(number, self.outlines.tight_axis(name)), *given])
                facts.append(self.either(self._along(number, "blank", ()), within))
        return self.all_of(facts)

    def numbers_of(self, axes: int) -> Iterator[int]:
        while axes:
            yield (axes & -axes).bit_length() - 1
            axes &= axes - 1

    def _axis(self, name: str) -> int:
        name = self.ledger.input_behind.get(name, name)
        if name not in self._numbers:
            self._numbers[name] = self.add_axis(self.outlines.loose_axis(name))
        return self._numbers[name]

    def _default(self, name: str) -> Any:
        """What a blank counts as in the step that fills in an input's default."""
        node, behind = self.ledger.nodes.get(name), self.ledger.input_behind.get(name)
        has_default = node and behind and self._spec.inputs[behind].default is not None
        if behind and has_default and self.ledger.quantities[behind].node == Ref(name):
            return node.arms[0][1].value if isinstance(node, Case) and isinstance(node.arms[0][1], Const) else None
        return None

    def _along(self, number: int, word: str, constants: Sequence[Any], default: Typed = None) -> Diagram:
        """A test of one axis."""
        axis, predicate = self.axes[number], _predicate(word, constants)
        starts = {axis.first}
        for constant in constants:
            mark = axis.word_positions.get(constant, axis.low) if word == "in" else constant
            if word not in ("<=", ">"):
                starts.add(axis.first_from(mark))
            if word not in ("<", ">="):
                starts.add(axis.first_from(math.nextafter(mark, math.inf)))
        starts.discard(math.inf)
        stretches = [(x, YES if predicate(axis.words[int(x)] if word == "in" else x) else NO) for x in sorted(starts)]
        if axis.can_be_blank or not starts:
            stretches.insert(0, (BLANK_POSITION, YES if predicate(default) else NO))
        return self.branching(number, stretches)

    def _within(self, number: int, tight: Axis) -> Diagram:
        if tight.words:
            return YES
        if tight.listed is not None:
            return self.any_of([self._along(number, "==", [position]) for position in tight.listed])
        return self.both(self._along(number, ">=", [tight.low]), self._along(number, "<=", [tight.high]))

    def _between_two(self, sign: str, left: Node, right: Node) -> Diagram:
        def worked_out() -> Diagram:
            return self.mapped(bool, self.reduced(HOLDS[sign], [self._values(left), self._values(right)]))

        with suppress(_Continuous, TooTangled):
            return self.within(STEPS_FOR_A_VALUE // 10, worked_out)
        if (right, left) in self._numbers:
            sign, left, right = MIRRORED[sign], right, left
        if (left, right) not in self._numbers:
            self._numbers[left, right] = self.add_axis(Axis("", "comparison", -1.0, 1.0, 0))
        return self._along(self._numbers[left, right], sign, [0.0])

    def _values(self, node: Node) -> Diagram:
        match node:
            case Const(value):
                return self.leaf(value)
            case Ref(name):
                return self.definition(name) or self._listed_input(name)
            case Case(arms, default):
                values = [self._values(value) for value in (*(value for _, value in arms), default)]
                return self.select(list(zip([*(self.holds(test, {}) for test, _ in arms), YES], values, strict=True)))
            case Op("+", operands):
                return self._sum(operands)
            case Op(word, (operand,)) if word in _UNARY:
                return self.mapped(lambda x: None if x is None else _UNARY[word](x), self._values(operand))
            case Op(word, operands) if word in _BINARY:
                return self.reduced(_guarded(_BINARY[word]), [self._values(operand) for operand in operands])
        raise _Continuous

    def _listed_input(self, name: str) -> Diagram:
        if name not in self.ledger.input_behind:
            raise _Continuous
        number = self._axis(name)
        axis = self.axes[number]
        if (positions := axis.positions()) is None:
            raise _Continuous
        values = [(x, self.leaf(word if isinstance(word := axis.value_at(x), str) else x)) for x in positions]
        return self.branching(number, [(BLANK_POSITION, self.leaf(self._default(name))), *values])

    def _sum(self, operands: Sequence[Node]) -> Diagram:
        """Terms that add without rounding may be taken in any order, and that of the axes is far the quickest."""
        terms = [self._values(term) for term in self._flattened(operands)]
        values = [leaf.value for term in terms for leaf in term.leaves() if leaf.value is not None]
        if all((value * 1024).is_integer() and abs(value) < 2**30 for value in values):
            return self.reduced(operator.add, sorted(terms, key=lambda term: term.axis if term.axes else -1))
        return self.reduced(operator.add, [self._values(operand) for operand in operands])

    def _flattened(self, terms: Sequence[Node]) -> Iterator[Node]:
        self.spend(len(terms))
        for term in terms:
            inner = term
            while isinstance(inner, Ref) and not (
                inner.name in self.ledger.input_behind or inner.name in self.outlines.fitted
            ):
                inner = self.ledger.nodes[inner.name]
            yield from self._flattened(inner.operands) if isinstance(inner, Op) and inner.operator == "+" else [term]


def _predicate(word: str, constants: Sequence[Any]) -> Callable[[Any], bool]:
    if word == "in":
        return set(constants).__contains__
    if word in COMPARISONS:
        return lambda value: value is not None and HOLDS[word](value, constants[0])
    return lambda value: value is None


def _guarded(operate: Callable[[float, float], float]) -> Callable[[float, float], float | None]:
    """Here a branch is also computed for the inputs that do not take it, and those are not guarded against 0."""
    return lambda a, b: None if operate is operator.truediv and b == 0 else operate(a, b)
