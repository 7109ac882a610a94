"""Rewrites large trees as tables of splits, for a language in which every row would otherwise take every test.

It adds one operator. `tabled` takes the number of a table, the number of a list of leaves, and then pairs of a slot and
the number or test that is held there. It gives the leaf that the table leads to.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulec.program.nodes import Case, Const, Node, Op, extent, is_split
from rulec.program.program import Program, Step

_SPLITS_FOR_A_LEVEL = 14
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
class Tables:
    splits: dict[tuple[Split, ...], int] = field(default_factory=dict)
    """The number of each table. The trees of a forest's classes share theirs."""
    leaves: list[list[float | str | None]] = field(default_factory=list)
    slots: dict[Node, int] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class _Fork:
    subject: Node
    cut: float
    ways: tuple["_Way", "_Way", "_Way"]


_Way = _Fork | Node


def tabled(program: Program) -> tuple[Program, Tables]:
    tables = Tables()
    return replace(program, steps=tuple(_step(step, tables) for step in program.steps)), tables


def _step(step: Step, tables: Tables) -> Step:
    if step.is_text or not isinstance(step.node, Case) or extent(step.node).size < _SMALLEST:
        return step
    forks, leaves, mean_depth = _numbered(_forked(step.node))
    if len(forks) < _SPLITS_FOR_A_LEVEL * mean_depth or not all(isinstance(leaf, Const) for leaf in leaves):
        return step
    position = {id(fork): at for at, fork in enumerate(forks)} | {id(leaf): ~at for at, leaf in enumerate(leaves)}
    slots = {fork.subject: tables.slots.setdefault(fork.subject, len(tables.slots)) for fork in forks}
    splits = tuple(Split(slots[x.subject], x.cut, *[position[id(way)] for way in x.ways]) for x in forks)
    numbers = tables.splits.setdefault(splits, len(tables.splits)), len(tables.leaves)
    tables.leaves.append([leaf.value for leaf in leaves if isinstance(leaf, Const)])
    held = [
        part for subject in sorted(slots, key=slots.__getitem__) for part in (Const(float(slots[subject])), subject)
    ]
    return replace(step, node=Op("tabled", (*(Const(float(number)) for number in numbers), *held)))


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
