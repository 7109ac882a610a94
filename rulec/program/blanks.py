"""Reasoning about blanks, which lets SQL leave out the tests that could change nothing.

It adds two operators, which no other language needs.

| operator | operands | gives |
|---|---|---|
| `present` | a number as read, which may be NaN | that number, or a blank for NaN |
| `not_in` | a number or text, then constants | a test, false if the first is blank |
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from rulec.program.nodes import (
    BLANK,
    FALSE,
    Case,
    Const,
    Node,
    Op,
    Ref,
    all_of,
    any_of,
    case,
    children,
    is_split,
    negation,
    references,
    with_children,
)

_EMPTY = Const("")


def is_blank_given(node: Node, blank: Container[str], unlisted: Container[str] = ()) -> bool:
    """True if the node must be blank when the steps in `blank` are, and the texts in `unlisted` are no level."""
    if isinstance(node, Const):
        return node.value is None
    if isinstance(node, Ref):
        return node.name in blank
    if isinstance(node, Op):
        return any(is_blank_given(operand, blank, unlisted) for operand in node.operands)
    for test, value in node.arms:
        outcome = _outcome(test, blank, unlisted)
        if outcome is not False and not is_blank_given(value, blank, unlisted):
            return False
        if outcome:
            return True
    return is_blank_given(node.default, blank, unlisted)


def _outcome(test: Node, blank: Container[str], unlisted: Container[str]) -> bool | None:
    assert isinstance(test, Op)
    if test.operator in ("and", "or", "not"):
        outcomes = {_outcome(each, blank, unlisted) for each in test.operands}
        decisive = test.operator == "or"
        outcome = decisive if decisive in outcomes else None if None in outcomes else not decisive
        return not outcome if test.operator == "not" and outcome is not None else outcome
    subject = test.operands[0]
    if test.operator == "in" and isinstance(subject, Ref) and subject.name in unlisted:
        return False
    return test.operator.startswith("blank") if is_blank_given(test, blank, unlisted) else None


def is_present_given(node: Node, present: Container[str]) -> bool:
    """True if a look-up cannot be blank unless one of the steps in `present` is."""
    node = Readings(frozenset(), frozenset(), present).cleaned(node)
    values = [*(value for _, value in node.arms), node.default] if isinstance(node, Case) else [node]
    return all(isinstance(value, Const) and value != BLANK for value in values)


def passing(check: Node) -> Node | None:
    """The test that a number is present and passes its check, if the check is a simple one. NaN fails it."""
    match check:
        case Op("not_in", operands):
            return Op("in", operands)
        case Op("or", (Op("<", (Ref(), Const())) as low, Op(">", (Ref(), Const())) as high, *rest)):
            if all(isinstance(test, Op) and test.operator == "<" for test in rest):
                whole = [Op(">=", children(test)) for test in rest]
                return all_of([Op(">=", low.operands), Op("<=", high.operands), *whole])
    return None


def reads_per_row(nodes: Iterable[Node]) -> Counter[str]:
    """About how often a row reads each name, taking each test of a case to hold half of the time."""
    reads: dict[str, float] = {}

    def count(node: Node, chance: float) -> None:
        if isinstance(node, Case):
            for test, value in node.arms:
                count(test, chance)
                if type(value) is not Const:
                    count(value, chance / 2)
                chance /= 1 if value is BLANK else 2
            count(node.default, chance)
        elif isinstance(node, Op):
            for operand in node.operands:
                count(operand, chance)
        elif isinstance(node, Ref):
            reads[node.name] = reads.get(node.name, 0.0) + chance

    for node in nodes:
        count(node, 1.0)
    return Counter({name: round(count) for name, count in reads.items()})


class Readings(NamedTuple):
    """Inputs as they are read, with NaN and empty text not yet made blank. Most tests can use them just so."""

    numbers: frozenset[str]
    texts: frozenset[str]
    present: Container[str] = ()
    """The names that are known not to be blank."""

    def cleaned(self, node: Node) -> Node:
        if isinstance(node, Const):
            return node
        if isinstance(node, Ref):
            if node.name in self.texts:
                return case([(Op("not_in", (node, _EMPTY)), node)])
            return Op("present", (node,)) if node.name in self.numbers else node
        if isinstance(node, Case):
            arms = [(self.cleaned(test), self.cleaned(value)) for test, value in node.arms]
            return case(arms, self.cleaned(node.default))
        if node.operator in ("<", "<=", "==") and is_split(node):
            return node  # Some engines sort NaN above every number, and none sorts it below.
        return self._test(node) or with_children(node, self.cleaned)

    def _in_turn(self, tests: Iterable[Node]) -> Iterator[Node]:
        """A number that has passed one comparison is not NaN in the tests that must hold with it."""
        readings = self
        for test in tests:
            yield readings.cleaned(test)
            if is_split(test) and isinstance(number := children(test)[0], Ref) and number.name in readings.numbers:
                readings = Readings(readings.numbers - {number.name}, self.texts, self.present)

    def invalid(self, name: str, test: Node) -> Node:
        """An input's check, which asks about NaN only of a value that has failed it."""
        if name in self.numbers and references(test) == {name}:
            return all_of([test, negation(Op("blank", (Op("present", (Ref(name),)),)))])
        return self.cleaned(test)

    def _test(self, test: Op) -> Node | None:
        word = test.operator
        if word == "or":
            return any_of(map(self.cleaned, test.operands))
        if word == "and":
            return self._about_one_input(*test.operands) or all_of(self._in_turn(test.operands))
        match word, test.operands:
            case "blank" | "blank_text", (Ref(name),) if name in self.present:
                return FALSE
            case "in", (Ref(), *_):
                return test
            case "blank_text", (Ref(name) as text,) if name in self.texts:
                return any_of([test, Op("in", (text, _EMPTY))])
            case "not", (Op("blank_text", (Ref(name) as text,)),) if name in self.texts:
                return Op("not_in", (text, _EMPTY))
        return None

    def _about_one_input(self, *tests: Node) -> Node | None:
        match tests:
            case Op(">=", (Ref() as x, Const())), Op("<=", (same, Const())) if x == same:
                return Op("and", tests)
            case Op("not", (Op("blank_text", (Ref() as x,)),)), Op("not", (Op("in", (same, *levels)),)) if x == same:
                return Op("not_in", (x, *levels, _EMPTY))
        return None
