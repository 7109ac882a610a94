"""A Python scorer for one row that needs only the standard library. A blank is NaN until it is returned."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from rulec.program.nodes import Case, Const, Node, Op, is_split
from rulec.program.program import Program
from rulec.program.reshape import fit
from rulec.targets.printer import ATOM, COMPARISON, LOOSEST, OR, SUM, Printed, Printer
from rulec.targets.running import load_module

Score = Callable[..., dict[str, Any]]

# Python allows 100 levels of indentation and 200 of brackets.
MAX_DEPTH = 160
MAX_WIDTH = 100


class PythonPrinter(Printer):
    blank, true, false = "_BLANK", "True", "False"
    functions: ClassVar = {name: f"_{name}" for name in ("abs", "ln", "exp", "sqrt", "floor", "pow", "min", "max")}

    def operation(self, node: Op) -> Printed:
        match node.operator, node.operands:
            case "blank", (x,):
                return f"_isnan({self(x)})", ATOM
            case "blank_text", (x,):
                return f"{self(x, SUM)} is _BLANK", COMPARISON
            case "in", (x, level):
                return f"{self(x, SUM)} == {self(level)}", COMPARISON
            case "in", (x, *levels):
                return f"{self(x, SUM)} in {{{', '.join(map(self, levels))}}}", COMPARISON
            case "not", (Op("blank_text", (x,)),):
                return f"{self(x, SUM)} is not _BLANK", COMPARISON
            case "not", (test,):
                # A test is never an operand of a comparison, so `not` may pass for one.
                return f"not {self(test, COMPARISON)}", COMPARISON
        return super().operation(node)

    def case(self, node: Case) -> Printed:
        arms = [f"{self(value, OR)} if {self(test, OR)} else " for test, value in node.arms]
        return "".join(arms) + self(node.default), LOOSEST

    def assignment(self, name: str, node: Node, indent: str = "    ") -> str:
        """Lines of a function's body."""
        if not isinstance(node, Case) or _is_short(node):
            return f"{indent}{name} = {self(node)}"
        inner = indent + "    "
        arms = [f"{self(test)}:\n{self.assignment(name, value, inner)}\n" for test, value in node.arms]
        return f"{indent}if {f'{indent}elif '.join(arms)}{indent}else:\n{self.assignment(name, node.default, inner)}"


def _is_short(node: Case) -> bool:
    """Whether it chooses between two constants by one comparison, as the last split of a tree does."""
    test, value = node.arms[0]
    return len(node.arms) == 1 and isinstance(value, Const) and isinstance(node.default, Const) and is_split(test)


def render(program: Program, templates: Path | None = None) -> str:
    return PythonPrinter().render("scorer.py", fit(program, MAX_DEPTH, MAX_WIDTH), templates)


def scorer(program: Program) -> Score:
    score: Score = load_module(program.name, render(program)).score
    return score
