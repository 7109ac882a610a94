"""A lowered rule. A scorer runs it in this order:

1. Read each input. What cannot be read as a number becomes infinity, which no range admits.
2. For each gate, compute its steps. If any cause holds, that is the status, and every result is blank.
3. Compute the steps and the results. Unless `incomplete` holds, the status is `ok`.
4. The status is the first of the reasons with a cause that holds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rulec.program.nodes import Node, extent, references
from rulec.spec.faults import Place

ValueType = Literal["number", "integer", "boolean", "text"]
"""An integer is a double that is whole, and a boolean is one that is 0 or 1."""


@dataclass(frozen=True)
class Parameter:
    """An input as a scorer receives it, before any check."""

    name: str
    column: str
    kind: Literal["number", "flag", "text"]
    """A flag is read as a number, with true as 1. Empty text is blank, and a number given for text is spelled out."""
    comment: str
    texts: tuple[str, ...] = ()
    """Every text that the rule recognises."""


@dataclass(slots=True)
class Step:
    name: str
    node: Node
    is_text: bool = False
    comment: str = ""


@dataclass(frozen=True)
class Status:
    """Reads `word: a, b`, with the names of the causes that hold. A lone cause with no name reads `word`."""

    word: str
    steps: tuple[Step, ...]
    causes: tuple[tuple[str, Node], ...]


@dataclass(frozen=True)
class Result:
    name: str
    node: Node
    type: ValueType
    role: Literal["output", "derived", "term", "leaf", "row", "low", "high"] = "output"
    """All but outputs explain a result: a derived value, a term's contribution, the number of a tree's leaf or of a
    table's or list's row (from 1, in the order written), or an end of a 95% interval."""
    place: Place = ()
    """The part of the spec that this is the value of."""


@dataclass(frozen=True, eq=False)
class Program:
    name: str
    title: str
    version: str
    digest: str
    parameters: tuple[Parameter, ...]
    gates: tuple[Status, ...]
    steps: tuple[Step, ...]
    results: tuple[Result, ...]
    incomplete: Node
    reasons: tuple[Status, ...]
    ignored: tuple[str, ...] = ()
    """Names that a scorer of one row accepts and disregards."""

    def all_steps(self) -> Iterator[Step]:
        """Every step, each after those that it refers to."""
        for gate in self.gates:
            yield from gate.steps
        yield from self.steps
        for reason in self.reasons:
            yield from reason.steps

    def names(self) -> list[str]:
        parts: list[Parameter | Step | Result] = [*self.parameters, *self.all_steps(), *self.results]
        return [*(part.name for part in parts), "status"]

    def all_nodes(self) -> Iterator[Node]:
        yield from (step.node for step in self.all_steps())
        yield from (result.node for result in self.results)
        yield from (test for status in (*self.gates, *self.reasons) for _, test in status.causes)
        yield self.incomplete

    def uses(self) -> Counter[str]:
        """How often each name is referred to."""
        uses: Counter[str] = Counter()
        for node in self.all_nodes():
            uses.update(extent(node).uses)
        return uses


def needed(steps: Sequence[Step], *roots: Node) -> tuple[Step, ...]:
    """The steps that the roots need, in order."""
    names, kept = references(*roots), []
    for step in reversed(steps):
        if step.name in names:
            names |= references(step.node)
            kept.append(step)
    return tuple(reversed(kept))
