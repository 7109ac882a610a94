"""A scorer for whole columns that needs only NumPy. Text is held as positions in one list of all the rule's texts."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import ClassVar

from rulec.program.nodes import BLANK, Case, Const, Node, Op, Ref, references, walk
from rulec.program.program import Program, Step
from rulec.program.reshape import fit
from rulec.program.tabling import Split, tabled
from rulec.targets import python
from rulec.targets.printer import ATOM, COMPARISON, LOOSEST, SIGN, SUM, Printed, Printer, one_line
from rulec.targets.running import load_module

_INDENT = "    "


class NumpyPrinter(Printer):
    blank, true, false = "_BLANK", "_np.True_", "_np.False_"
    functions: ClassVar = {
        **{name: f"_np.{name}" for name in ("abs", "exp", "sqrt", "floor")},
        **{name: f"_{name}" for name in ("min", "max")},
        "blank": "_rows.blank",
        "blank_text": "_rows.blank_text",
        "in": "_among",
        "ln": "_np.log",
        "pow": "_np.power",
        "and": "_all",
        "or": "_any",
    }

    def __init__(self, program: Program) -> None:
        nodes, uses = walk(*program.all_nodes()), program.uses()
        constants = {node.value for node in nodes if isinstance(node, Const) and isinstance(node.value, str)}
        self.texts = sorted(constants.union(*(parameter.texts for parameter in program.parameters)))
        # A term that only its sum uses is written inside that sum, so that its array is freed once it is added.
        steps = {step.name: step for step in program.steps}
        addends = (term.name for step in program.steps for term in _addends(step.node) if isinstance(term, Ref))
        self._terms = {name: steps[name] for name in addends if uses[name] == 1 and name in steps}
        self._terms = {name: step for name, step in self._terms.items() if not _addends(step.node)}

    def number(self, value: float) -> str:
        return repr(value + 0.0)

    def text(self, value: str) -> str:
        return f"_CODE[{value!r}]"

    def comparison(self, node: Op) -> Printed:
        left, right = node.operands
        return f"{self._numpy_typed(left, SUM)} {node.operator} {self.side(right)}", COMPARISON

    def operation(self, node: Op) -> Printed:
        match node.operator, node.operands:
            case "follow", (forest, *slots):
                return f"_FORESTS[{self._index(forest)}].leaves(_rows, {', '.join(map(self, slots))})", ATOM
            case "leaf", (leaves, tree, values):
                return f"_VALUES[{self._index(values)}].take({self(leaves)}[{self._index(tree)}])", ATOM
            case "not", (test,):
                return f"~{self(test, ATOM)}", SIGN
            case "or", (Op("<", (Ref() as x, Const() as low)), Op(">", (same, Const() as high)), *rest) if x == same:
                outside = self.call("_rows.outside", x, low, high)[0]
                return f"_any({', '.join([outside, *map(self, rest)])})" if rest else outside, ATOM
            case "and" | "or", (_, *_):
                return self.call(self.functions[node.operator], *node.operands)
        return super().operation(node)

    def _index(self, number: Node) -> str:
        return self(number).removesuffix(".0")

    def rows(self, splits: Iterable[Split]) -> str:
        return ", ".join(repr(tuple(split)) for split in splits).replace("inf", "_np.inf")

    def case(self, node: Case) -> Printed:
        return self.value(node, is_text=False), ATOM

    def value(self, node: Node, is_text: bool, indent: str | None = None) -> str:
        """With an indent, a case has a line for each arm."""
        if not isinstance(node, Case):
            return self._arms(node, is_text, None) if is_text else self._numpy_typed(node, LOOSEST)
        return f"_case{self._arms(node, is_text, indent)}"

    def _numpy_typed(self, node: Node, at_least: int) -> str:
        """Python's own floats would raise on division by zero, and its own bools do not invert with `~`."""
        varies = isinstance(node, Ref) or references(node)
        return self(node, at_least) if varies else f"_np.float64({self(node)})"

    def _arms(self, node: Node, is_text: bool, indent: str | None) -> str:
        if not isinstance(node, Case):
            return "_CODE[None]" if is_text and node == BLANK else self(node)
        inner = None if indent is None else indent + _INDENT
        arms = [f"{self(test)}, {self._arms(value, is_text, inner)}" for test, value in node.arms]
        arms.append(self._arms(node.default, is_text, None))
        if inner is None or (not any(isinstance(value, Case) for _, value in node.arms) and len(arms) < 3):
            return f"({', '.join(arms)})"
        return "(" + "".join(f"\n{inner}{arm}," for arm in arms) + f"\n{indent})"

    def statements(self, steps: Iterable[Step]) -> Iterator[str]:
        for step in steps:
            if step.name in self._terms:
                continue
            yield from _comment(step)
            if not any(isinstance(term, Ref) and term.name in self._terms for term in _addends(step.node)):
                yield f"{step.name} = {self.value(step.node, step.is_text, _INDENT)}"
                continue
            for index, term in enumerate(_addends(step.node)):
                if isinstance(term, Ref) and term.name in self._terms:
                    yield from _comment(self._terms[term.name])
                    term = self._terms[term.name].node
                code = self.value(term, False, _INDENT) if isinstance(term, Case) else self(term)
                yield f"{step.name} += {code}" if index else f"{step.name} = _rows.filled({code})"


def _addends(node: Node) -> tuple[Node, ...]:
    return node.operands if isinstance(node, Op) and node.operator == "+" else ()


def _comment(step: Step) -> list[str]:
    return [f"# {one_line(step.comment)}"] if step.comment else []


def render(program: Program, templates: Path | None = None) -> str:
    program, tables = tabled(program)
    program = fit(program, python.MAX_DEPTH, python.MAX_WIDTH)
    return NumpyPrinter(program).render("scorer_numpy.py", program, templates, tables=tables)


def scorer(program: Program) -> ModuleType:
    """The module, with its `score` and `score_coded`."""
    return load_module(program.name, render(program))
