"""The four kinds of node that a printer must know.

A node is a number (a double), a text or a test. Numbers and texts may be blank: NULL in SQL, NaN or None elsewhere.
Tests have two values, since lowering has already spelled out three-valued logic. No node can raise an error.

| operator | operands | gives |
|---|---|---|
| `+` | two or more numbers, added from the left | a number, blank if any operand is |
| `- * / pow` | two numbers | likewise |
| `neg abs ln exp sqrt floor` | one number | likewise |
| `min max` | two or more constants or references | likewise |
| `flush` | one number | that number. An engine on which underflow is an error makes it 0 if below `TINY` |
| `< <= > >= ==` | two numbers | a test, false if either is blank |
| `in` | a text, then text constants | a test, false if the text is blank |
| `blank`, `blank_text` | one number, one text | a test |
| `and or not` | tests | a test. `not` is true whenever its operand is not, so in SQL it is `IS NOT TRUE` |
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

TINY = 1e-151
COMPARISONS = frozenset({"<", "<=", ">", ">=", "=="})
TESTS = COMPARISONS | {"in", "blank", "blank_text", "and", "or", "not"}


class Extent(NamedTuple):
    """What one pass over an expression shows. With it, a rewrite can skip those that it would not change."""

    uses: dict[str, int]
    """How often it refers to each name."""
    depth: int
    width: int
    """The most operands or arms of any part."""
    size: int


# Nodes are never changed. They are not declared frozen because that triples the cost of making one.
@dataclass(slots=True, unsafe_hash=True)
class Const:
    value: float | str | None


@dataclass(slots=True, unsafe_hash=True)
class Ref:
    name: str


@dataclass(slots=True, unsafe_hash=True)
class Op:
    operator: str
    operands: tuple["Node", ...]
    extent: Extent | None = field(default=None, compare=False, repr=False)


@dataclass(slots=True, unsafe_hash=True)
class Case:
    """The value of the first arm whose test is true, or else the default."""

    arms: tuple[tuple["Node", "Node"], ...]
    default: "Node"
    extent: Extent | None = field(default=None, compare=False, repr=False)


Node = Const | Ref | Op | Case

BLANK: Node = Const(None)
ZERO: Node = Const(0.0)
ONE: Node = Const(1.0)
TRUE: Node = Op("and", ())
FALSE: Node = Op("or", ())


def op(operator: str, *operands: Node) -> Node:
    """An operation, or its outcome if an operand is always blank: SQL cannot tell the type of a bare NULL."""
    for operand in operands:
        if operand is BLANK:
            return TRUE if operator.startswith("blank") else FALSE if operator in TESTS else BLANK
    return Op(operator, operands)


def all_of(tests: Iterable[Node]) -> Node:
    return _join("and", tests, TRUE, FALSE)


def any_of(tests: Iterable[Node]) -> Node:
    return _join("or", tests, FALSE, TRUE)


def _join(word: str, tests: Iterable[Node], neutral: Node, decisive: Node) -> Node:
    kept: list[Node] = []
    for test in tests:
        if test is decisive:
            return decisive
        if isinstance(test, Op) and test.operator == word:
            kept.extend(test.operands)
        elif not kept or test != kept[-1]:
            kept.append(test)
    if len(kept) > 1:
        return Op(word, tuple(kept))
    return kept[0] if kept else neutral


def negation(test: Node) -> Node:
    if test is TRUE or test is FALSE:
        return FALSE if test is TRUE else TRUE
    return test.operands[0] if isinstance(test, Op) and test.operator == "not" else op("not", test)


def case(arms: Iterable[tuple[Node, Node]], default: Node = BLANK) -> Node:
    """A case without the arms that cannot be taken, and with a case in its default merged into it."""
    kept = []
    for test, value in arms:
        if test is TRUE:
            default = value
            break
        if test is not FALSE:
            kept.append((test, value))
    while default is BLANK and kept and kept[-1][1] is BLANK:
        kept.pop()
    if isinstance(default, Case):
        return Case((*kept, *default.arms), default.default)
    return Case(tuple(kept), default) if kept else default


def is_test(node: Node) -> bool:
    return isinstance(node, Op) and node.operator in TESTS


def is_split(node: Node) -> bool:
    """Whether it compares a name with a constant, as most of a tree does. Passes stop at these."""
    if type(node) is not Op or node.operator not in COMPARISONS:
        return False
    return type(node.operands[0]) is Ref and type(node.operands[1]) is Const


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Op):
        return node.operands
    if isinstance(node, Case):
        return (*[part for arm in node.arms for part in arm], node.default)
    return ()


def with_children(node: Node, change: Callable[[Node], Node]) -> Node:
    if isinstance(node, Op) and node.operands:
        return Op(node.operator, tuple([change(operand) for operand in node.operands]))
    if isinstance(node, Case):
        return Case(tuple([(change(test), change(value)) for test, value in node.arms]), change(node.default))
    return node


def walk(*roots: Node) -> Iterator[Node]:
    pending = list(roots)
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Op):
            pending += node.operands
        elif isinstance(node, Case):
            pending.append(node.default)
            for arm in node.arms:
                pending += arm


def references(*roots: Node) -> set[str]:
    names: set[str] = set()
    for root in roots:
        names.update(extent(root).uses)
    return names


def extent(root: Node) -> Extent:
    if isinstance(root, Ref | Const):
        return Extent({root.name: 1} if isinstance(root, Ref) else {}, 0, 0, 0)
    root.extent = root.extent or _measured(root)
    return root.extent


def _measured(root: Node) -> Extent:
    uses: dict[str, int] = {}
    level, depth, widths = [root], -1, []
    while level:
        above, level, depth = level, [], depth + 1
        for node in above:
            if type(node) is Ref:
                uses[node.name] = uses.get(node.name, 0) + 1
            elif type(node) is Op:
                level += node.operands
                widths.append(len(node.operands))
            elif type(node) is Case:
                level.append(node.default)
                widths.append(len(node.arms))
                for arm in node.arms:
                    level += arm
    return Extent(uses, depth, max(widths), len(widths))
