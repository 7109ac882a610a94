"""The expression grammar: a closed subset of Python's syntax, parsed and never evaluated."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rulec.spec.faults import shortened
from rulec.spec.slips import as_typed, expression_slip, for_python

MAX_LENGTH = 20_000
MAX_DEPTH = 100


class ExpressionError(Exception):
    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    text: str


@dataclass(frozen=True, slots=True)
class Quoted:
    text: str


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Operation:
    """`+ - * / **` on two operands, `-` and `not` on one, `and` and `or` on several."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A chain such as `9 <= rr <= 11`, with one operator fewer than operands."""

    operators: tuple[str, ...]
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Membership:
    """The first operand is, or is not, one of the others."""

    negated: bool
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Call:
    function: Name
    operands: tuple["Expression", ...]


Expression = Number | Quoted | Name | Operation | Comparison | Membership | Call

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_SPLIT = re.compile(
    r"(?P<name>[A-Za-z]\w*) (?P<sign>[<>]=?) (?P<cut>[-+.\deE]+)(?: or (?P<blank>missing)\((?P<again>(?P=name))\))?",
    re.ASCII,
)
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "-",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip


def as_number(text: str) -> float | None:
    """The finite number that the whole of `text` spells, if it spells one."""
    if _NUMBER.fullmatch(text) and math.isfinite(value := float(text)):
        return value
    return None


@lru_cache(maxsize=4096)
def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


@lru_cache(maxsize=65_536)
def parse(text: str) -> Expression:
    if (value := as_number(text)) is not None:
        return Number(value, text)
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"This expression is longer than the limit of {MAX_LENGTH:,} characters.")
    if split := _split_of_a_tree(text):
        return split
    line = as_typed(text.replace("\n", " ")).strip()
    if not line:
        raise ExpressionError("There is nothing here.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(for_python(line), mode="eval")
    except (SyntaxError, ValueError) as error:
        offset = min(getattr(error, "offset", None) or 1, len(line)) - 1
        raise _unreadable(line, "cannot be read as a formula or condition.", 0, offset) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    return _convert(tree.body, line.encode(), MAX_DEPTH)


def _split_of_a_tree(text: str) -> Expression | None:
    """Reads `x <= 1.5` and `x <= 1.5 or missing(x)`, of which an ensemble has thousands, without Python's parser."""
    found = _SPLIT.fullmatch(text)
    if not found or (value := as_number(found["cut"])) is None:
        return None
    test = Comparison((found["sign"],), (Name(found["name"]), Number(value, found["cut"])))
    if not found["blank"]:
        return test
    blank = Call(Name("missing", found.start("blank")), (Name(found["name"], found.start("again")),))
    return Operation("or", (test, blank))


def _unreadable(text: str, complaint: str, start: int, offset: int = 0) -> ExpressionError:
    advice, offset = expression_slip(text) or ("", offset)
    return ExpressionError(f"'{shortened(text)}' {complaint} {advice}".strip(), start + offset)


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    if not isinstance(expression, Number | Quoted | Name):
        for operand in expression.operands:
            yield from walk(operand)


def _too_deep() -> ExpressionError:
    return ExpressionError(f"This expression nests more than {MAX_DEPTH} operations. Name its parts under 'derived'.")


def _convert(node: ast.expr, source: bytes, depth: int) -> Expression:
    if depth == 0:
        raise _too_deep()

    def each(*nodes: ast.expr) -> tuple[Expression, ...]:
        return tuple([_convert(child, source, depth - 1) for child in nodes])

    # The parser counts columns in bytes.
    written = source[node.col_offset : node.end_col_offset].decode(errors="replace")
    offset = len(source[: node.col_offset].decode(errors="replace"))
    match node:
        case ast.Name():
            return Name(written, offset)
        case ast.Constant() | ast.UnaryOp() if (value := as_number(written)) is not None:
            return Number(value, written)
        case ast.Constant(value=bool()):
            return Name(written, offset)
        case ast.Constant(value=str(text)):
            return Quoted(text)
        case ast.Compare(left, operators, others) if all(type(each) in _OPERATORS for each in operators):
            return Comparison(tuple([_OPERATORS[type(each)] for each in operators]), each(left, *others))
        case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.List(items) | ast.Tuple(items) | ast.Set(items)]):
            return Membership(isinstance(test, ast.NotIn), each(left, *items))
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return Operation(_OPERATORS[type(operator)], each(left, right))
        case ast.BoolOp(operator, operands):
            return Operation(_OPERATORS[type(operator)], each(*operands))
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return Operation(_OPERATORS[type(operator)], each(operand))
        case ast.Call(ast.Name(function), arguments, []):
            return Call(Name(function, offset), each(*arguments))
    raise _unreadable(written, "is not part of the rule language.", offset)
