"""Expressions in SQL. A look-up of small whole numbers stays an integer, and all arithmetic is done in doubles."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rulec.program.nodes import BLANK, TINY, Case, Const, Node, Op, Ref, all_of, negation, op
from rulec.program.program import Result, Step
from rulec.targets.printer import AND, ATOM, COMPARISON, OR, PRODUCT, SIGN, SUM, Printed, Printer
from rulec.targets.sql import spelling
from rulec.targets.sql.dialects.base import Dialect

_LINE = 100
_LONGEST_CHAIN = 100
_LONGEST_LIST = 1000
_LARGEST_WHOLE = 2**15
_FUNCTIONS = {
    **{name: name.upper() + "({0})" for name in ("abs", "ln", "exp", "sqrt", "floor")},
    "pow": "POWER({0}, {1})",
    "min": "LEAST({all})",
    "max": "GREATEST({all})",
    "substring": "SUBSTR({0}, 2)",
}
# Adding and taking away this loses a tiny number, and changes no ordinary one.
_ABSORBING = Const(float(f"{TINY * 1e17:.0e}"))


def indented(code: str) -> str:
    return code.replace("\n", "\n  ")


def step_name(name: str) -> str:
    """Steps share a namespace with the table's columns and the engine's keywords, so their names have a prefix."""
    return f"r__{name}"


class SqlPrinter(Printer):
    blank, true, false = "NULL", "(1 = 1)", "(1 = 0)"
    symbols: ClassVar = {"and": "AND", "or": "OR", "==": "="}

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.inlined: dict[str, str] = {}
        """Code to stand in place of a name."""
        self._functions = {**_FUNCTIONS, **dialect.functions}
        self._whole: set[str] = set()
        self._own_texts: set[str] = set()

    def step(self, step: Step) -> str:
        """The value of a step. Steps must be printed in order, since each one's type is noted for those after it."""
        if step.is_text:
            self._own_texts.add(step.name)
            return self._text_value(step.node)
        if self._is_whole(step.node):
            self._whole.add(step.name)
            return self(step.node)
        return self.double(step.node)

    def result(self, result: Result) -> str:
        node, dialect = result.node, self.dialect
        if result.type == "text":
            return self._text_value(node)
        if result.type == "number":
            return self.double(node)
        pattern = dialect.integer_result if result.type == "integer" else dialect.boolean_result
        return pattern.format(self(node, SUM) if self._is_whole(node) else self.double(node, SUM))

    def double(self, node: Node, at_least: int = 0) -> str:
        """Code whose type is certain to be double."""
        if isinstance(node, Const) and isinstance(node.value, float):
            code = spelling.double(self.dialect, node.value)
            return f"({code})" if node.value < 0 and at_least > SIGN else code
        if isinstance(node, Case):
            return self._case(node, self._doubles(_values(node)))
        if node is BLANK or self._is_whole(node):
            return f"CAST({self(node)} AS {self.dialect.double})"
        return self(node, at_least)

    def name(self, name: str) -> str:
        return self.inlined.get(name) or step_name(name)

    def number(self, value: float) -> str:
        return spelling.number(self.dialect, value)

    def text(self, value: str) -> str:
        return spelling.text(self.dialect, value)

    def case(self, node: Case) -> Printed:
        values = _values(node)
        plain = self._is_whole(node) or any(map(self._is_text, values))
        return self._case(node, list(map(self, values)) if plain else self._doubles(values)), ATOM

    def threshold(self, value: float) -> str:
        return spelling.exact_number(self.dialect, value)

    def comparison(self, node: Op) -> Printed:
        return (self.dialect.is_nan and self._about_nan(node, self.dialect.is_nan)) or super().comparison(node)

    def operation(self, node: Op) -> Printed:
        operator, operands = node.operator, node.operands
        if self.dialect.is_nan and (quicker := self._about_nan(node, self.dialect.is_nan)):
            return quicker
        match operator, operands:
            case "and" | "or", (_, *_):
                return self._junction(operator, operands)
            case "+" | "-" | "*" | "/", _:
                return self._arithmetic(operator, operands)
            case "blank" | "blank_text", (x,):
                return f"{self(x, SUM)} IS NULL", COMPARISON
            case "not", (Op("blank" | "blank_text", (x,)),):
                return f"{self(x, SUM)} IS NOT NULL", COMPARISON
            case "not", (test,):
                return f"CASE WHEN {indented(self(test))} THEN 1 ELSE 0 END = 0", COMPARISON
            case "in" | "not_in", (x, *options):
                return self._membership(x, options, operator == "in")
            case "neg", (x,):
                return f"-{self.double(x, ATOM)}", SIGN
            case "present", (x,):
                return self.dialect.present.format(self(x)), ATOM
            case "flush", (x,) if self.dialect.underflow_fails:
                return self.printed(op("-", op("+", x, _ABSORBING), _ABSORBING))
            case "flush" | "note", (*_, x):
                return self.printed(x)
            case "min" | "max", choices:
                # Engines agree on LEAST and GREATEST only where no operand is NULL.
                known = all_of(negation(op("blank", x)) for x in choices if not isinstance(x, Const))
                extreme = self._extreme(operator, [self.double(x) for x in choices])
                return self._case(Case(((known, node),), BLANK), [extreme, "NULL"]), ATOM
            case "first", texts:
                return "COALESCE(" + indented("\n" + ",\n".join(map(self, texts))) + "\n)", ATOM
            case "list", (Const(str(word)), *pairs):
                return self._list(word, pairs), ATOM
            case _, (_, *_):
                return self._functions[operator].format(*map(self.double, operands)), ATOM
        return super().operation(node)

    def _about_nan(self, node: Op, is_nan: str) -> Printed | None:
        match node.operator, node.operands:
            case "blank", (Op("present", (x,)),):
                return f"{self(x)} IS NULL OR {is_nan.format(self(x))}", OR
            case "not", (Op("blank", (Op("present", (x,)),)),):
                return f"NOT {is_nan.format(self(x))}", COMPARISON
            case ">" | ">=", (Op("present", (x,)), Const() as limit):
                return f"{self(op(node.operator, x, limit))} AND NOT {is_nan.format(self(x))}", AND
        return None

    def _is_whole(self, node: Node) -> bool:
        if isinstance(node, Const):
            return isinstance(node.value, float) and node.value.is_integer() and abs(node.value) < _LARGEST_WHOLE
        if isinstance(node, Ref):
            return node.name in self._whole
        if isinstance(node, Op):
            return node.operator in ("note", "flush") and self._is_whole(node.operands[-1])
        values = [value for value in _values(node) if value is not BLANK]
        return bool(values) and all(map(self._is_whole, values))

    def _is_double(self, node: Node) -> bool:
        if isinstance(node, Op) and node.operator == "note":
            return self._is_double(node.operands[1])
        return not isinstance(node, Const) and not self._is_whole(node)

    def _is_text(self, node: Node) -> bool:
        if isinstance(node, Case):
            return any(map(self._is_text, _values(node)))
        if isinstance(node, Ref):
            return node.name in self._own_texts
        return isinstance(node.value, str) if isinstance(node, Const) else node.operator in ("first", "list")

    def _text_value(self, node: Node) -> str:
        if isinstance(node, Case):
            return self._case(node, [self._text_value(x) if x is not BLANK else "NULL" for x in _values(node)])
        return f"CAST(NULL AS {self.dialect.text})" if node is BLANK else self(node)

    def _doubles(self, values: Sequence[Node]) -> list[str]:
        """The values of a case. On most engines, one double among them makes the constants doubles too."""
        if self.dialect.types_each_value:
            return ["NULL" if x is BLANK else self.double(x) for x in values]
        codes = [self(x) if isinstance(x, Const) else self.double(x) for x in values]
        if all(isinstance(x, Const) for x in values):
            first = next((index for index, x in enumerate(values) if x is not BLANK), 0)
            codes[first] = self.double(values[first])
        return codes

    def _case(self, node: Case, values: Sequence[str]) -> str:
        clauses = [f"WHEN {self(test)} THEN {value}" for (test, _), value in zip(node.arms, values, strict=False)]
        clauses += [f"ELSE {values[-1]}"] * (node.default is not BLANK)
        clauses = [clause.replace(" \n", "\n") for clause in clauses]
        line = " ".join(clauses)
        if len(node.arms) == 1 and len(line) < _LINE and "\n" not in line:
            return f"CASE {line} END"
        return "CASE" + indented("\n" + "\n".join(clauses)) + "\nEND"

    def _arithmetic(self, operator: str, operands: Sequence[Node]) -> Printed:
        binding = SUM if operator in "+-" else PRODUCT
        anchored = self._is_double(operands[0]) or self._is_double(operands[1])
        code, space = "", " "
        for index, operand in enumerate(operands):
            note, sign = "", f"{operator} " if index else ""
            if isinstance(operand, Op) and operand.operator == "note":
                label, operand = operand.operands
                note = spelling.comment(str(_constant(label)))
            # Floating point is not associative, so a later operand keeps its brackets.
            term = self(operand, binding + bool(index)) if index or anchored else self.double(operand, binding)
            if sign == "+ " and term.startswith("-"):
                sign, term = "- ", term[1:]
            code += f"\n  {note}\n  {sign}{indented(term).lstrip()}" if note else f"{space * bool(index)}{sign}{term}"
            space = "\n  " if note or len(code) - code.rfind("\n") > _LINE else " "
        return code, binding

    def _junction(self, word: str, tests: Sequence[Node]) -> Printed:
        binding = AND if word == "and" else OR
        parts = list(self._ranges(word, tests))
        if len(parts) == 1:
            return parts[0], COMPARISON
        while len(parts) > _LONGEST_CHAIN:
            groups = (parts[at : at + _LONGEST_CHAIN] for at in range(0, len(parts), _LONGEST_CHAIN))
            parts = ["(" + f"\n{word.upper()} ".join(group) + ")" for group in groups]
        space = "\n  " if sum(map(len, parts)) > _LINE else " "
        return f"{space}{word.upper()} ".join(map(indented, parts)), binding

    def _ranges(self, word: str, tests: Sequence[Node]) -> Iterator[str]:
        """The tests, with each pair that bounds one value written as one."""
        is_and, pending = word == "and", list(reversed(tests))
        while pending:
            test = pending.pop()
            if not pending or not (bounds := _bounds(test, pending[-1], (">=", "<=") if is_and else ("<", ">"))):
                yield self(test, AND if is_and else COMPARISON)
                continue
            pending.pop()
            x, low, high = bounds
            if low == -high:
                yield f"ABS({self(x)}) {'<=' if is_and else '>'} {self.threshold(high)}"
            else:
                yield f"{self(x, SUM)} {'NOT ' * (not is_and)}BETWEEN {self.threshold(low)} AND {self.threshold(high)}"

    def _membership(self, subject: Node, options: Sequence[Node], wanted: bool) -> Printed:
        dialect, code = self.dialect, self(subject, SUM)
        if dialect.empty_is_null:
            options = [option for option in options if option != Const("")]
        if not options:
            return self.false if wanted else f"{code} IS NOT NULL", COMPARISON
        if isinstance(subject, Ref) and subject.name in self._own_texts:
            code = dialect.exact.format(code)
        if dialect.ignores_trailing_spaces and self._is_text(options[0]):
            code = f"({spelling.concatenated(dialect, [code, self.text('|')])})"
            options = [Const(f"{_constant(option)}|") for option in options]
        if len(options) == 1:
            return f"{code} {'=' if wanted else '<>'} {self(options[0])}", COMPARISON
        lists = [
            f"{code} {'IN' if wanted else 'NOT IN'} ({', '.join(map(self, options[at : at + _LONGEST_LIST]))})"
            for at in range(0, len(options), _LONGEST_LIST)
        ]
        return (" OR " if wanted else " AND ").join(lists), COMPARISON if len(lists) == 1 else OR

    def _extreme(self, which: str, choices: list[str]) -> str:
        if len(choices) > _LONGEST_CHAIN:
            half = len(choices) // 2
            choices = [self._extreme(which, choices[:half]), self._extreme(which, choices[half:])]
        return self._functions[which].format(all=", ".join(choices), rows=", ".join(f"({x})" for x in choices))

    def _list(self, word: str, pairs: Sequence[Node]) -> str:
        nothing, heading = self.text(""), self.text(f"{word}:")
        names = [
            f"CASE WHEN {indented(self(test))} THEN {self.text(f', {_constant(name)}')} ELSE {nothing} END"
            for name, test in zip(pairs[::2], pairs[1::2], strict=True)
        ]
        listed = self._functions["substring"].format(indented("\n" + spelling.concatenated(self.dialect, names, "\n")))
        return f"NULLIF({spelling.concatenated(self.dialect, [heading, listed])}, {heading})"


def _bounds(first: Node, second: Node, signs: tuple[str, str]) -> tuple[Node, float, float] | None:
    if isinstance(first, Op) and isinstance(second, Op) and (first.operator, second.operator) == signs:
        match first.operands, second.operands:
            case (x, Const(float(low))), (same, Const(float(high))) if x == same:
                return x, low, high
    return None


def _values(node: Case) -> list[Node]:
    return [*(value for _, value in node.arms), node.default]


def _constant(node: Node) -> object:
    assert isinstance(node, Const)
    return node.value
