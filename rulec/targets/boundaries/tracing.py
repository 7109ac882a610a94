"""The generated Python scorer, with a record of each test that a row passes through."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rulec.program.nodes import Const, Op, Ref, references
from rulec.program.program import Program, Step
from rulec.program.reshape import fit
from rulec.targets import python
from rulec.targets.printer import ATOM, COMPARISON, Printed
from rulec.targets.running import load_module

Row = Mapping[str, float | str | None]
Trace = dict[int, tuple[bool, Any, Any]]
"""For each test that was made, its outcome and, if it is a comparison, its two sides."""

_RECORDERS = """
def _compared(index, a, b, holds):
    _trace[index] = outcome = holds(a, b), a, b
    return outcome[0]

def _tested(index, outcome):
    _trace[index] = outcome, None, None
    return outcome

from operator import eq as _op_eq, ge as _op_ge, gt as _op_gt, le as _op_le, lt as _op_lt
"""
_OPERATORS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq"}


@dataclass(frozen=True)
class Test:
    node: Op
    inputs: tuple[str, ...]
    """Those that its outcome depends on."""
    input: str | None
    """The input that it tests just as given, against constants, if that is all it does."""


class _Recording(python.PythonPrinter):
    def __init__(self) -> None:
        super().__init__()
        self.tests: list[Op] = []

    def comparison(self, node: Op) -> Printed:
        index, (a, b) = self._numbered(node), node.operands
        return f"_compared({index}, {self(a)}, {self(b)}, _op_{_OPERATORS[node.operator]})", ATOM

    def operation(self, node: Op) -> Printed:
        if node.operator not in ("in", "blank", "blank_text"):
            return super().operation(node)
        return f"_tested({self._numbered(node)}, {super().operation(node)[0]})", COMPARISON

    def _numbered(self, test: Op) -> int:
        self.tests.append(test)
        return len(self.tests) - 1


class Variant:
    """The scorer's steps as another printer writes them. `run` gives the results, or None for a refused row."""

    def __init__(self, program: Program, code: python.PythonPrinter) -> None:
        self.program = fit(program, python.MAX_DEPTH // 2, python.MAX_WIDTH)
        body = "\n".join(_lines(self.program, code))
        arguments = ", ".join(each.name for each in program.parameters)
        module = load_module(program.name, f"{_RECORDERS}\ndef _run({arguments}):\n{body}\n{python.render(program)}")
        self.names, self.run, self.score = vars(module), module._run, module.score

    def arguments(self, row: Row) -> list[Any]:
        blank = self.names["_BLANK"]
        return [blank if value is None or value == "" else value for value in row.values()]


class Tracer:
    def __init__(self, program: Program) -> None:
        code = _Recording()
        self.program, self._variant = program, Variant(program, code)
        self.score, self.tests = self._variant.score, _described(self._variant.program, code.tests)

    def trace(self, row: Row) -> Trace:
        trace: Trace = {}
        self._variant.names["_trace"] = trace
        self._variant.run(*self._variant.arguments(row))
        return trace


def _lines(program: Program, code: python.PythonPrinter) -> Iterator[str]:
    def assignments(steps: tuple[Step, ...]) -> Iterator[str]:
        return (code.assignment(step.name, step.node) for step in steps)

    for gate in program.gates:
        yield from assignments(gate.steps)
        for _, test in gate.causes:
            yield f"    if {code(test)}: return"
    yield from assignments(program.steps)
    yield f"    return ({', '.join(code(result.node) for result in program.results)},)"


def _described(program: Program, tests: list[Op]) -> list[Test]:
    order = {each.name: position for position, each in enumerate(program.parameters)}
    sources = {name: {name} for name in order}
    for step in program.all_steps():
        sources[step.name] = set().union(*(sources[name] for name in references(step.node)))

    def described(node: Op) -> Test:
        subject, *others = node.operands
        if isinstance(subject, Ref) and subject.name in order and all(isinstance(x, Const) for x in others):
            return Test(node, (subject.name,), subject.name)
        inputs = set[str]().union(*(sources[name] for name in references(node)))
        return Test(node, tuple(sorted(inputs, key=order.__getitem__)), None)

    return list(map(described, tests))
