"""Rewrites a program to fit a language's limits on nesting and length, without changing what it computes."""

import math
from collections.abc import Iterable
from dataclasses import replace

from rulec.program.nodes import ONE, ZERO, Case, Const, Node, Op, Ref, extent, is_split, is_test, op, with_children
from rulec.program.program import Program, Status, Step
from rulec.spec.names import Namer

CASE_DEPTH = 4
"""What a case, or an operation that SQL writes as one, adds to a node's depth."""
_OPERATION_DEPTH = 2
"""What any other adds. The two are in the ratio of what they take of SQLite's parser stack, the tightest limit."""

_WRITTEN_AS_CASE = {"min", "max", "not"}
# A guarded power is smaller than this, and must not be parted from its guard.
_WORTH_A_STEP = 8


def fit(program: Program, depth: int, width: int, size: float = math.inf) -> Program:
    """Moves what nests deeper than `depth`, has more than `width` arms or tests, or takes an expression past about
    `size` operations, into steps of its own."""
    return _Fitter(program, depth, width, size).fitted()


class _Fitter:
    def __init__(self, program: Program, depth: int, width: int, size: float) -> None:
        self._program, self._depth, self._width, self._size = program, depth, width, size
        self._namer = Namer(program.names())
        self._texts = {step.name for step in program.all_steps() if step.is_text}
        self._texts |= {parameter.name for parameter in program.parameters if parameter.kind == "text"}
        self._steps: list[Step] = []
        self._owner = "status"

    def fitted(self) -> Program:
        program = self._program
        gates = tuple(map(self._status, program.gates))
        self._add(program.steps)
        results = tuple(replace(result, node=self._whole(result.node)) for result in program.results)
        incomplete = self._whole(program.incomplete)
        steps = self._flush()
        reasons = tuple(map(self._status, program.reasons))
        return replace(program, gates=gates, steps=steps, results=results, incomplete=incomplete, reasons=reasons)

    def _status(self, status: Status) -> Status:
        self._add(status.steps)
        causes = tuple((name, self._whole(test)) for name, test in status.causes)
        return Status(status.word, self._flush(), causes)

    def _add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self._owner = step.name
            node = self._whole(step.node)
            self._steps.append(Step(step.name, node, step.is_text, step.comment))
        self._owner = "status"

    def _flush(self) -> tuple[Step, ...]:
        steps, self._steps = tuple(self._steps), []
        return steps

    def _whole(self, node: Node) -> Node:
        _, depth, width, size = extent(node)
        fits = (depth + 1) * CASE_DEPTH <= self._depth and width <= self._width and size <= self._size
        return node if fits else self._fit(node)[0]

    def _fit(self, node: Node) -> tuple[Node, int, int]:
        """The node within the limits, its depth and its size."""
        if isinstance(node, Const | Ref):
            return node, 0, 0
        if is_split(node):
            return node, 1, 1
        node = self._narrowed(node)
        own = CASE_DEPTH if isinstance(node, Case) or node.operator in _WRITTEN_AS_CASE else _OPERATION_DEPTH
        deepest, total = 0, 1

        def fit_child(child: Node) -> Node:
            nonlocal deepest, total
            if isinstance(child, Const | Ref):
                return child
            child, depth, size = self._fit(child)
            # Leave room for the case that turns a test into a step.
            if depth + own > self._depth - CASE_DEPTH or (size >= _WORTH_A_STEP and total + size > self._size):
                child, depth, size = self._hoisted(child), 1, 1
            deepest, total = max(deepest, depth), total + size
            return child

        return with_children(node, fit_child), own + deepest, total

    def _narrowed(self, node: Op | Case) -> Op | Case:
        width = self._width
        while isinstance(node, Case) and len(node.arms) > width:
            start = (len(node.arms) - 1) // width * width
            node = Case(node.arms[:start], self._hoisted(self._fit(Case(node.arms[start:], node.default))[0]))
        while isinstance(node, Op) and node.operator in ("and", "or") and len(node.operands) > width:
            groups = (Op(node.operator, node.operands[at : at + width]) for at in range(0, len(node.operands), width))
            node = Op(node.operator, tuple(self._hoisted(self._fit(group)[0]) for group in groups))
        return node

    def _hoisted(self, node: Node) -> Node:
        name = self._namer.fresh(f"{self._owner}_branch")
        if is_test(node):
            self._steps.append(Step(name, Case(((node, ONE),), ZERO)))
            return op("==", Ref(name), ONE)
        if is_text := self._is_text(node):
            self._texts.add(name)
        self._steps.append(Step(name, node, is_text))
        return Ref(name)

    def _is_text(self, node: Node) -> bool:
        if isinstance(node, Case):
            return any(map(self._is_text, [*(value for _, value in node.arms), node.default]))
        if isinstance(node, Ref):
            return node.name in self._texts
        return isinstance(node, Const) and isinstance(node.value, str)
