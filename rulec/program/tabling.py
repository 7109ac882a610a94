"""Rewrites large trees as tables of splits, for a language in which every row would otherwise take every test.

It adds two operators. `follow` takes the number of a forest, and the number or test to hold in each of its slots.
It gives the leaves that are reached. `leaf` takes those, the number of a tree, and the number of a list of values.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulec.program.nodes import Case, Const, Node, Op, Ref, extent, is_split, references
from rulec.program.program import Program, Step
from rulec.spec.names import Namer

_SPLITS_FOR_A_LEVEL = 8
"""Following one level of a table costs about as much as taking this many tests for every row."""
_SMALLEST = 100


class Split(NamedTuple):
    """Each way on is the position of another split or, counting down from -1, of a leaf."""

    slot: int
    cut: float
    up_to_cut: int
    above_cut: int
    if_blank: int


@dataclass
class Forest:
    """Trees that can be followed together, since none needs anything that is computed after the first."""

    name: str
    position: int
    """Where among the steps it is followed."""
    trees: dict[tuple[Split, ...], int] = field(default_factory=dict)
    """The number of each tree. The classes of a random forest share theirs."""
    slots: dict[Node, int] = field(default_factory=dict)

    def add(self, forks: list["_Fork"], leaves: list[Const]) -> int:
        position = {id(fork): at for at, fork in enumerate(forks)} | {id(leaf): ~at for at, leaf in enumerate(leaves)}
        splits = tuple(
            Split(self.slots.setdefault(x.subject, len(self.slots)), x.cut, *[position[id(way)] for way in x.ways])
            for x in forks
        )
        return self.trees.setdefault(splits, len(self.trees))


class Tables(NamedTuple):
    forests: list[Forest]
    leaves: list[list[Const]]


@dataclass(slots=True, eq=False)
class _Fork:
    subject: Node
    cut: float
    ways: tuple["_Way", "_Way", "_Way"]


_Way = _Fork | Node


def tabled(program: Program) -> tuple[Program, Tables]:
    tables, namer, steps, since_forest = Tables([], []), Namer(program.names()), list[Step](), set[str]()
    for step in program.steps:
        if tree := _large_tree(step):
            if not tables.forests or since_forest & references(step.node):
                tables.forests.append(Forest(namer.fresh("leaves"), len(steps)))
                since_forest.clear()
            forest = tables.forests[-1]
            numbers = Const(float(forest.add(*tree))), Const(float(len(tables.leaves)))
            step = replace(step, node=Op("leaf", (Ref(forest.name), *numbers)))
            tables.leaves.append(tree[1])
        steps.append(step)
        since_forest.add(step.name)
    for number, forest in reversed(list(enumerate(tables.forests))):
        steps.insert(forest.position, Step(forest.name, Op("follow", (Const(float(number)), *forest.slots))))
    return replace(program, steps=tuple(steps)), tables


def _large_tree(step: Step) -> tuple[list[_Fork], list[Const]] | None:
    """Its forks and leaves, if it is a tree of numbers that is quicker to follow than to test throughout."""
    if step.is_text or not isinstance(step.node, Case) or extent(step.node).size < _SMALLEST:
        return None
    forks, ends, mean_depth = _numbered(_forked(step.node))
    leaves = [end for end in ends if isinstance(end, Const)]
    return (forks, leaves) if len(leaves) == len(ends) and len(forks) > _SPLITS_FOR_A_LEVEL * mean_depth else None


def _forked(node: Node) -> _Way:
    if not isinstance(node, Case):
        return node
    way = _forked(node.default)
    for test, value in reversed(node.arms):
        way = _asking(test, _forked(value), way)
    return way


def _asking(test: Node, yes: _Way, no: _Way) -> _Way:
    assert isinstance(test, Op)
    word, operands = test.operator, test.operands
    if word in ("and", "or"):
        for each in reversed(operands):
            yes, no = (_asking(each, yes, no), no) if word == "and" else (yes, _asking(each, yes, no))
        return yes if word == "and" else no
    if word == "not":
        return _asking(operands[0], no, yes)
    if word == "blank":
        return _fork(operands[0], math.inf, no, no, yes)
    if word != "==" and is_split(test) and isinstance(limit := operands[1], Const) and isinstance(limit.value, float):
        cut = math.nextafter(limit.value, -math.inf) if word in ("<", ">=") else limit.value
        return _fork(operands[0], cut, *((yes, no) if word[0] == "<" else (no, yes)), no)
    return _fork(test, 0.5, no, yes, no)


def _fork(subject: Node, cut: float, low: _Way, high: _Way, blank: _Way) -> _Fork:
    """A test for a blank and a split of the same number, one straight after the other, become one fork."""
    if isinstance(blank, _Fork) and blank.subject == subject:
        blank = blank.ways[2]
    if cut == math.inf and isinstance(low, _Fork) and low.subject == subject:
        return _Fork(subject, low.cut, (low.ways[0], low.ways[1], blank))
    low, high = (
        x.ways[0] if isinstance(x, _Fork) and x.cut == math.inf and x.subject == subject else x for x in (low, high)
    )
    return _Fork(subject, cut, (low, high, blank))


def _numbered(root: _Way) -> tuple[list[_Fork], list[Node], float]:
    """The forks and leaves, nearest first, and how deep the leaves lie on average."""
    depths, found = {id(root): 0}, [root]
    for each in found:
        for way in each.ways if isinstance(each, _Fork) else ():
            if id(way) not in depths:
                depths[id(way)] = depths[id(each)] + 1
                found.append(way)
    forks, leaves = [x for x in found if isinstance(x, _Fork)], [x for x in found if not isinstance(x, _Fork)]
    return forks, leaves, max(sum(depths[id(leaf)] for leaf in leaves) / len(leaves), 1)
