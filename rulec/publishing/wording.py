"""Conditions and formulas in words and symbols, with the labels and units that a reader knows."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from rulec.program.expressions import is_condition
from rulec.program.logic import MIRRORED
from rulec.publishing.blocks import POWER
from rulec.publishing.facts import Facts
from rulec.publishing.numbers import constant, plain, raised, signed, with_unit
from rulec.spec.expression import (
    Call,
    Comparison,
    Expression,
    ExpressionError,
    Membership,
    Name,
    Number,
    Operation,
    Quoted,
    as_number,
    number_text,
    parse,
)
from rulec.spec.faults import Place
from rulec.spec.model import TRUTH_WORDS, Row
from rulec.words import counted, listed

Bound = tuple[str, Number]
Describe = Callable[[Row, Place], str]
"""Puts a row in words, or points to where it is spelled out."""

_SINGLE_DIGITS = 7
_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_PHRASE, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_ARITHMETIC = {"+": ("+", _SUM), "-": ("−", _SUM), "*": ("×", _PRODUCT), "/": ("/", _PRODUCT)}
_PHRASES = {
    "abs": ("|{}|", _ATOM),
    "sqrt": ("√({})", _ATOM),
    "floor": ("{}, rounded down", _PHRASE),
    "ceil": ("{}, rounded up", _PHRASE),
    "clamp": ("{}, kept within {} to {}", _PHRASE),
    "highest": ("Highest single item of {}", _POWER),
}


def bounds_of(condition: Expression) -> tuple[Expression, list[Bound]] | None:
    """What a condition compares with numbers, and how, if that is all that it does."""
    match condition:
        case Comparison((sign,), (subject, Number() as limit)):
            return subject, [(sign, limit)]
        case Comparison((sign,), (Number() as limit, subject)):
            return subject, [(MIRRORED[sign], limit)]
        case Comparison((first, second), (Number() as start, subject, Number() as end)):
            return subject, [(MIRRORED[first], start), (second, end)]
        case Operation("and", (left, right)):
            match bounds_of(left), bounds_of(right):
                case (Name(one) as subject, [lower]), (Name(other), [upper]) if one == other:
                    return subject, [lower, upper]
    return None


@dataclass(frozen=True)
class Wording:
    facts: Facts
    subject: str | None = None
    """A name whose label and unit are left out, because a heading has given them."""
    labels: Mapping[str, str] = field(default_factory=dict)
    stacked: bool = False
    """Whether each alternative of a condition starts a line."""
    exact: bool = False
    """Whether constants keep every digit, as they must inside a condition."""

    def heading(self, text: str) -> str:
        """What a table is looked up by, or what a term is."""
        if text in self.facts.declared:
            return self.facts.title(text)
        expression = parse(text)
        return self.condition(expression) if is_condition(expression) else self.formula(expression, _PHRASE)

    def row(self, key: str, by: str | None = None) -> str:
        """The key of a row, which for a table may be a bare level, number or flag of what it is `by`."""
        if key == "else":
            return "Otherwise"
        if by in self.facts.declared and key in self.facts.quantities[by].levels:
            return self.facts.show(by, key)
        if by is not None and key.lower() in TRUTH_WORDS:
            return "Yes" if TRUTH_WORDS[key.lower()] else "No"
        try:
            expression = parse(key)
        except ExpressionError:
            return key
        if isinstance(expression, Number | Quoted):
            return self._option(by or "", expression)
        return self.condition(expression)

    def question(self, text: str) -> tuple[str, bool]:
        """A split as a question, and whether Yes means `then`. It never asks whether something is not so."""
        match parse(text):
            case Operation("not", (operand,)):
                return self.condition(operand), False
            case condition:
                return self.condition(condition), True

    def condition_of_row(self, key: str, by: str | None) -> str:
        """A row's key in full, for where no heading names its subject."""
        text = self.row(key, by)
        is_bare = by in self.facts.declared and key in self.facts.quantities[by].levels
        return text if by is None or (self.facts.named_in(key) and not is_bare) else f"{self.heading(by)}: {text}"

    def value(self, text: str, owner: str | None = None) -> str:
        """What a row gives, as a value of `owner`."""
        if owner and text in self.facts.declared[owner].levels:
            return self.facts.show(owner, text)
        if (number := as_number(text)) is not None:
            if owner is None:
                return constant(text)
            style = self.facts.styles[owner]
            return style.show(number) if style.percent or len(text) > 8 else with_unit(signed(text), style.unit)
        match expression := parse(text):
            case Quoted(level) if owner:
                return self.facts.show(owner, level)
            case Name(name) if self.facts.is_flag(name):
                return self.facts.label(name)
            case Name(name) if name not in self.facts.declared:
                return "Yes" if TRUTH_WORDS[name.lower()] else "No"
        return self.condition(expression) if is_condition(expression) else self.formula(expression, _PHRASE)

    def condition(self, expression: Expression) -> str:
        if not self.exact:
            return replace(self, exact=True).condition(expression)
        if (found := bounds_of(expression)) and (text := self._bounded(*found)):
            return text
        match expression:
            case Operation("and" | "or" as word, operands):
                inner = replace(self, stacked=False)
                clauses = [inner._clause(each, word, index > 0) for index, each in enumerate(operands)]
                return ("\nor " if self.stacked and word == "or" else f" {word} ").join(clauses)
            case Operation("not", (Name(name),)) if name in self.facts.declared:
                return "No" if name == self.subject else f"{self.facts.label(name)}: no"
            case Operation("not", (Call(Name("missing"), (subject,)),)):
                return self._is(subject, "known")
            case Operation("not", (operand,)):
                return f"not ({self.condition(operand)})"
            case Call(Name("missing"), (subject,)):
                return self._is(subject, "blank")
            case Membership(negated, (subject, *options)):
                return self._among(subject, options, negated)
            case Comparison(("==" | "!=" as sign,), (left, right)) if self._has_levels(left) or self._has_levels(right):
                subject, option = (left, right) if self._has_levels(left) else (right, left)
                return self._among(subject, [option], sign == "!=")
            case Comparison(("==" | "!=" as sign,), (flag, Name(word))) if word not in self.facts.declared:
                return self.condition(
                    flag if TRUTH_WORDS[word.lower()] == (sign == "==") else Operation("not", (flag,))
                )
            case Comparison(signs, (first, *others)):
                chain = [f"{_SIGNS[sign]} {self.formula(other)}" for sign, other in zip(signs, others, strict=True)]
                return " ".join([self.formula(first), *chain])
            case Name(name) if name in self.facts.declared:
                return "Yes" if name == self.subject else self.facts.label(name)
            case Name(word):
                return "Always" if TRUTH_WORDS.get(word.lower()) else "Never"
        return self.formula(expression)

    def formula(self, expression: Expression, at_least: int = _SUM) -> str:
        text, binding = self._formula(expression)
        return text if binding >= at_least else f"({text})"

    def _formula(self, expression: Expression) -> tuple[str, int]:
        if is_condition(expression) or (isinstance(expression, Name) and self.facts.is_flag(expression.text)):
            return f"[{Wording(self.facts).condition(expression)}]", _ATOM
        match expression:
            case Number(value, text):
                shown = signed(text) if self.exact else constant(text)
                return shown, _PRODUCT if value < 0 or "×" in shown else _ATOM
            case Name(name) if name in self.facts.declared:
                label = self.labels.get(name) or self.facts.label(name)
                return label, _SUM if re.search(r"[+−×/,]| - ", label) else _POWER if " " in label else _ATOM
            case Operation("-", (operand,)):
                return f"−{self.formula(operand, _POWER)}", _PRODUCT
            case Operation("**", (base, Number(_, digits))) if re.fullmatch(r"-?\d+", digits):
                return self.formula(base, _ATOM) + raised(digits), _POWER
            case Operation("**", (base, exponent)):
                return f"{self.formula(base, _ATOM)}{POWER}{self.formula(exponent, _ATOM)}", _POWER
            case Operation("+" | "-" as operator, (left, Number(value, text))) if value < 0:
                return self._formula(Operation("-" if operator == "+" else "+", (left, Number(-value, text[1:]))))
            case Operation(operator, (left, right)):
                sign, binding = _ARITHMETIC[operator]
                return f"{self.formula(left, binding)} {sign} {self.formula(right, binding + 1)}", binding
            case Call(Name(function), operands):
                loosest = _SUM if operands[1:] else _PHRASE
                return _call(function, [self.formula(operand, loosest) for operand in operands])
        assert isinstance(expression, Name | Quoted)
        return expression.text, _ATOM

    def _clause(self, expression: Expression, word: str, is_later: bool) -> str:
        """One side of an `and` or an `or`, bracketed if it holds the other word."""
        match expression:
            case Name(name) if name in self.facts.declared:
                text = _in_sentence(self.facts.label(name)) if is_later else self.facts.label(name)
            case Operation("not", (Name(name),)) if name in self.facts.declared:
                label = _in_sentence(self.facts.label(name))
                return f"not ({label})" if re.search(" (and|or) ", label) else f"not {label}"
            case _:
                text = self.condition(expression)
        return f"({text})" if (" or " if word == "and" else " and ") in text else text

    def _bounded(self, subject: Expression, bounds: list[Bound]) -> str | None:
        name = subject.text if isinstance(subject, Name) and subject.text in self.facts.declared else ""
        if self._has_levels(subject):
            return None
        if name and self.facts.quantities[name].whole:
            bounds = [_on_whole_numbers(*bound) for bound in bounds]
            if [(sign, limit.value) for sign, limit in bounds] == [("<=", self.facts.quantities[name].low)]:
                bounds = [("==", bounds[0][1])]
        if name in self.facts.spec.inputs and not self.facts.compares_singles:
            bounds = [_shortened(*bound) for bound in bounds]
        if name and self.facts.is_flag(name) and len(bounds) == 1 and bounds[0][0] == "==":
            return self.condition(subject if bounds[0][1].value else Operation("not", (subject,)))
        span = _span([(sign, self._number(name, limit)) for sign, limit in sorted(bounds, key=_lower_first)])
        if span is None:
            return None
        if name and self.facts.styles[name].percent:
            span += "%"
        if name == self.subject:
            return span.removeprefix("= ")
        label = self.facts.label(name) if name else self.formula(subject)
        return with_unit(f"{label} {span}", self.facts.declared[name].unit if name else None)

    def _number(self, name: str, number: Number) -> str:
        is_percent = name in self.facts.styles and self.facts.styles[name].percent
        return plain(Decimal(number.text).scaleb(2)) if is_percent else signed(number.text)

    def _has_levels(self, subject: Expression) -> bool:
        quantity = self.facts.quantities.get(subject.text) if isinstance(subject, Name) else None
        return quantity is not None and quantity.type == "text"

    def _option(self, name: str, option: Expression) -> str:
        if name in self.facts.declared and isinstance(option, Name | Quoted | Number):
            if self.facts.quantities[name].type == "text":
                return self.facts.show(name, option.text)
            if isinstance(option, Number) and self.facts.styles[name].percent:
                return f"{self._number(name, option)}%"
        return self.formula(option)

    def _among(self, subject: Expression, options: Sequence[Expression], negated: bool) -> str:
        name = subject.text if isinstance(subject, Name) else ""
        texts = [self._option(name, option) for option in options]
        if negated:
            return self._is(subject, f"not {texts[0]}" if len(texts) == 1 else f"none of {', '.join(texts)}")
        return self._is(subject, listed(texts, "or"))

    def _is(self, subject: Expression, state: str) -> str:
        if isinstance(subject, Name) and subject.text in self.facts.declared:
            return state if subject.text == self.subject else f"{self.facts.label(subject.text)} is {state}"
        return f"{self.formula(subject)} is {state}"


def _call(function: str, operands: list[str]) -> tuple[str, int]:
    if function == "round":
        digits = int(operands[1]) if operands[1:] and operands[1].isdigit() else None
        to = counted(digits, "decimal") if digits else f"{operands[1]} decimals" if operands[1:] else "a whole number"
        return f"{operands[0]}, rounded to {to}", _PHRASE
    if function in _PHRASES:
        pattern, binding = _PHRASES[function]
        return pattern.format(*operands), binding
    return f"{function}({', '.join(operands)})", _ATOM


def _in_sentence(label: str) -> str:
    return label[0].lower() + label[1:] if label.split(" ")[0][1:].islower() else label


def _on_whole_numbers(sign: str, limit: Number) -> Bound:
    """A count above 1.5 is a count of 2 or more."""
    if limit.value.is_integer() or sign in ("==", "!="):
        return sign, limit
    whole = math.floor(limit.value) if sign[0] == "<" else math.ceil(limit.value)
    return f"{sign[0]}=", Number(whole, str(whole))


def _shortened(sign: str, limit: Number) -> Bound:
    """A cut found behind a scaler, such as 49.50000084169216, is 49.5 with the sign that sends 49.5 the same way."""
    short = float(f"{limit.value:.{_SINGLE_DIGITS}g}")
    is_long = len(Decimal(limit.text).normalize().as_tuple().digits) > 2 * _SINGLE_DIGITS
    if not is_long or sign in ("==", "!="):
        return sign, limit
    included = short < limit.value if sign[0] == "<" else short > limit.value
    return sign[0] + "=" * included, Number(short, number_text(short))


def _lower_first(bound: Bound) -> bool:
    return bound[0][0] != ">"


def _span(bounds: list[tuple[str, str]]) -> str | None:
    match bounds:
        case [(sign, limit)]:
            return f"{_SIGNS[sign]} {limit}"
        case [(">=", low), ("<=", high)]:
            return f"= {low}" if low == high else f"{low} to {high}" if "−" in low else f"{low}–{high}"
        case [(">" | ">=" as first, low), ("<" | "<=" as second, high)]:
            return f"{'> ' * (first == '>')}{low} to {'< ' * (second == '<')}{high}"
    return None
