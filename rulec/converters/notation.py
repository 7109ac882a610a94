"""Reads the terms of a model formula, such as `np.log(bili)` or `I(age > 70)`. Nothing in them is ever run."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rulec.converters.columns import RESERVED, Column
from rulec.converters.draft import applied
from rulec.converters.features import FUNCTIONS, RISING, Curve, Formula, Step, rising, then
from rulec.converters.refusals import unsupported
from rulec.spec.expression import number_text
from rulec.spec.faults import RulecError
from rulec.spec.names import Namer

Values = Mapping[Column, Any]

# For each operation, how a spec writes it and how to compute it.
_OPERATIONS: dict[Any, tuple[str, Callable[..., Any]]] = {
    ast.Add: ("({} + {})", np.add),
    ast.Sub: ("({} - {})", np.subtract),
    ast.Mult: ("({} * {})", np.multiply),
    ast.Div: ("({} / {})", np.divide),
    ast.Pow: ("({} ** {})", np.power),
    ast.USub: ("(-{})", np.negative),
    ast.BitAnd: ("({} and {})", np.logical_and),
    ast.BitOr: ("({} or {})", np.logical_or),
    ast.Invert: ("(not {})", np.logical_not),
    ast.Lt: ("({} < {})", operator.lt),
    ast.LtE: ("({} <= {})", operator.le),
    ast.Gt: ("({} > {})", operator.gt),
    ast.GtE: ("({} >= {})", operator.ge),
    ast.Eq: ("({} == {})", operator.eq),
    ast.NotEq: ("({} != {})", operator.ne),
    **{name: (FUNCTIONS[name][1], FUNCTIONS[name][0]) for name in RISING},
    "exp": ("exp({})", np.exp),
    "abs": ("abs({})", np.abs),
    "floor": ("floor({})", np.floor),
    "ceil": ("ceil({})", np.ceil),
    "square": ("({} ** 2)", np.square),
    "power": ("({} ** {})", np.power),
    "maximum": ("max({}, {})", np.maximum),
    "minimum": ("min({}, {})", np.minimum),
    "clip": ("clamp({}, {}, {})", np.clip),
    "where": ("({0} * {1} + (not {0}) * {2})", np.where),
}
_OTHER_NAMES = {"ln": "log", "pmax": "maximum", "pmin": "minimum", "ifelse": "where", "absolute": "abs"}


class Written(NamedTuple):
    text: str
    compute: Callable[[Values], Any]
    columns: tuple[Column, ...] = ()


def function_name(node: ast.expr) -> str | None:
    """The name that a call uses, without the module before it."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np" | "numpy" | "pd" | "pandas" | "math"), name)):
            return _OTHER_NAMES.get(name, name)
    return None


def cannot_read(node: ast.expr) -> RulecError:
    return unsupported(f"The term {ast.unparse(node)}", "Compute it as a column of your data, and refit on that.")


class Notation:
    """Makes a column of each name that it meets. A subclass knows more of the names and functions."""

    def __init__(self) -> None:
        self.columns: dict[str, Column] = {}
        self._namer = Namer(RESERVED)

    def column(self, header: str) -> Column:
        if header not in self.columns:
            self.columns[header] = Column(header, self._namer.fresh(header), refuses_blanks=True)
        return self.columns[header]

    def constant(self, node: ast.expr) -> float | None:
        match node:
            case ast.Constant(int() | float() as value):
                return float(value)
            case ast.UnaryOp(ast.USub(), operand) if (size := self.constant(operand)) is not None:
                return -size
        return None

    def remembered(self, node: ast.expr) -> Sequence[Step] | None:
        """The steps of a call that learned something from the training data, such as its mean."""
        return None

    def levels(self, header: str) -> Sequence[str] | None:
        """All the levels of a text column, if they are known."""
        return None

    def curve(self, node: ast.expr) -> Curve:
        """A number. What is only a change of scale stays visible as such, so that it can be folded in."""
        name = function_name(node)
        match node:
            case ast.Name(header) | ast.Call(ast.Name("Q"), [ast.Constant(str(header))]) if self.constant(node) is None:
                return Curve(self.column(header))
            case ast.Call(_, [inner, *_]) if (steps := self.remembered(node)) is not None:
                return then(self.curve(inner), *steps)
            case ast.Call(_, [inner], []) if name == "I":
                return self.curve(inner)
            case ast.Call(_, [inner], []) if name in RISING and self.constant(inner) is None:
                return rising(self.curve(inner), name)
            case ast.BinOp(left, sign, right) if self.constant(left) is None and (step := self._step(sign, right)):
                return then(self.curve(left), step)
        written = self._operation(node)
        return Curve(Formula(written.text, tuple(dict.fromkeys(written.columns)), written.compute))

    def _step(self, sign: ast.operator, node: ast.expr) -> Step | None:
        value = self.constant(node)
        if value is not None and isinstance(sign, ast.Add | ast.Sub):
            return Step("+", (value if isinstance(sign, ast.Add) else -value,))
        if value is not None and value > 0 and isinstance(sign, ast.Mult | ast.Div):
            return Step("*" if isinstance(sign, ast.Mult) else "/", (value,))
        return None

    def _written(self, node: ast.expr) -> Written:
        if (value := self.constant(node)) is not None:
            return Written(number_text(value) if value >= 0 else f"({number_text(value)})", lambda _: value)
        curve = self.curve(node)
        source = curve.source
        if isinstance(source, Formula):
            return Written(applied(curve.steps, source.text), lambda x: curve.at(source.compute(x)), source.columns)
        assert isinstance(source, Column)
        return Written(applied(curve.steps, source.name), lambda x: curve.at(x[source]), (source,))

    def _operation(self, node: ast.expr) -> Written:
        key: Any
        match node:
            case ast.Compare(subject, [ast.Eq() | ast.NotEq() as sign], [ast.Constant(str()) as level]):
                return self._among(subject, [level], negated=isinstance(sign, ast.NotEq))
            case ast.Call(ast.Attribute(subject, "isin"), [ast.List(levels) | ast.Tuple(levels)]):
                return self._among(subject, levels, negated=False)
            case ast.Call(ast.Attribute(subject, "astype"), [ast.Name("int" | "float")]) if _is_test(subject):
                return self._written(subject)
            case ast.BinOp(left, sign_, right):
                key, operands = type(sign_), [left, right]
            case ast.Compare(left, [sign], [right]):
                key, operands = type(sign), [left, right]
            case ast.UnaryOp(sign__, operand):
                key, operands = type(sign__), [operand]
            case ast.Call(_, operands, []):
                key = function_name(node)
            case _:
                raise cannot_read(node)
        template, function = _OPERATIONS.get(key, ("", np.add))
        if not template or len(operands) != (template.count("{}") or 3):
            raise cannot_read(node)
        parts = [self._written(operand) for operand in operands]
        columns = tuple(column for part in parts for column in part.columns)
        text = template.format(*(part.text for part in parts))
        return Written(text, lambda x: function(*(part.compute(x) for part in parts)), columns)

    def _among(self, subject: ast.expr, options: Sequence[ast.expr], negated: bool) -> Written:
        curve = self.curve(subject)
        column, wanted = curve.source, [getattr(option, "value", None) for option in options]
        if not isinstance(column, Column) or curve.steps or not all(isinstance(x, str | int | float) for x in wanted):
            raise cannot_read(subject)
        if texts := [level for level in wanted if isinstance(level, str)]:
            known = self.levels(column.header)
            column.encode(list(dict.fromkeys([*(known or ()), *texts])), closed=known is not None)
        text = f"({column.name} {'not in' if negated else 'in'} {wanted!r})"
        return Written(text, lambda x: np.isin(x[column], np.array(wanted, object), invert=negated), (column,))


def _is_test(node: ast.expr) -> bool:
    logical = isinstance(node, ast.BinOp | ast.UnaryOp) and isinstance(node.op, ast.BitAnd | ast.BitOr | ast.Invert)
    return logical or isinstance(node, ast.Compare)
