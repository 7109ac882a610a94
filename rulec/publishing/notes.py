"""What a reader needs beside the arithmetic: who the rule is for, how to take its inputs, and a worked example."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rulec.checker.examples import example_inputs
from rulec.program.expressions import is_condition
from rulec.program.inputs import literal
from rulec.publishing.blocks import Block, Table
from rulec.publishing.facts import Facts
from rulec.publishing.numbers import constant, plain, with_unit
from rulec.publishing.wording import Wording
from rulec.spec.expression import Call, Expression, Name, Operation, number_text, parse, walk
from rulec.spec.model import Value
from rulec.spec.structure import expressions
from rulec.words import counted, listed

_ABOUT = ("population", "outcome", "performance", "limits", "variant", "checked_against", "source")
_MOST_SHOWN = 40


@dataclass
class Note:
    label: str
    text: str


def eligibility(facts: Facts) -> str:
    return Wording(facts).condition(parse(facts.spec.eligible)) if facts.spec.eligible else ""


def about(facts: Facts) -> list[Note]:
    written = facts.spec.about
    return [Note(key.replace("_", " ").capitalize(), text) for key in _ABOUT if (text := getattr(written, key))]


def usage(facts: Facts, blocks: list[Block]) -> list[Note]:
    """Help that a table already gives is not given again."""
    tables = [block for block in blocks if isinstance(block, Table)]
    explained = {(row[0].text, row[0].note) for table in tables for row in table.rows}
    texts = {
        "Inputs": _input_notes(facts, explained),
        "Other units": " ".join(_conversions(facts)),
        "If a value is blank": _blanks(facts),
    }
    return [Note(label, text) for label, text in texts.items() if text]


def key_to(facts: Facts, *values: Value) -> str:
    """What a reader needs in order to work these values' arithmetic. A condition states its own units."""
    found = [part for value in values for each in expressions(value) for part in _arithmetic(each)]
    operands = [operand for part in found for operand in part.operands]
    names = {operand.text for operand in operands if isinstance(operand, Name)}
    units = [
        f"{facts.label(name)} in {each.unit}" for name, each in facts.declared.items() if name in names and each.unit
    ]
    said = [f"{'; '.join(units)}."] * bool(units)
    if any(map(facts.is_flag, names)) or any(map(is_condition, operands)):
        said.append("What stands in [ ] counts as 1 if it holds, and 0 if not.")
    if any(isinstance(part, Call) and part.function.text.startswith("rcs") for part in found):
        said.append("rcs1, rcs2 and so on are the terms of a restricted cubic spline with these knots, as in R's rms.")
    return " ".join(said)


def has_arithmetic(value: Value) -> bool:
    return any(part for each in expressions(value) for part in _arithmetic(each))


def _arithmetic(expression: Expression) -> Iterator[Operation | Call]:
    return (part for part in walk(expression) if isinstance(part, Operation | Call) and not is_condition(part))


def number(value: float) -> str:
    return plain(Decimal(repr(value)))


def span(limits: tuple[float, float] | None, unit: str | None) -> str:
    match limits:
        case None:
            return ""
        case low, high if abs(high) == float("inf"):
            return "any number" if abs(low) == float("inf") else f"{with_unit(number(low), unit)} or more"
        case low, high:
            return with_unit(
                f"up to {number(high)}" if abs(low) == float("inf") else f"{number(low)} to {number(high)}", unit
            )


def given(facts: Facts, name: str, value: Any) -> str:
    """An input's value with every digit."""
    if isinstance(value, bool | str):
        return facts.show(name, value)
    declared = facts.spec.inputs[name]
    labels = {literal(declared, key): level.label for key, level in declared.levels.items()}
    return labels.get(value) or with_unit(number(value), declared.unit)


def default(facts: Facts, name: str) -> str:
    declared = facts.spec.inputs[name]
    value = None if declared.default is None else literal(declared, declared.default)
    if isinstance(value, float) and not declared.levels:
        return with_unit(constant(number_text(value)), declared.unit)
    return "" if value is None else given(facts, name, value)


def _input_notes(facts: Facts, explained: set[tuple[str, str]]) -> str:
    labels: dict[str, list[str]] = {}
    for name, declared in facts.spec.inputs.items():
        said = (
            [declared.help.strip().rstrip(".")]
            if declared.help and (facts.title(name), declared.help) not in explained
            else []
        )
        if declared.decimals is not None:
            places = counted(declared.decimals, "decimal place") if declared.decimals else "a whole number"
            said.append(f"Round to {places} first")
        if declared.other is not None:
            said.append(f"Anything unlisted counts as {facts.show(name, declared.other)}")
        labels.setdefault(". ".join(said), []).append(facts.label(name))
    return "\n".join(f"{'; '.join(named)}: {said}." for said, named in labels.items() if said)


def _conversions(facts: Facts) -> Iterator[str]:
    for name, declared in facts.spec.inputs.items():
        for unit, formula in declared.other_units.items():
            converted = Wording(facts, labels={name: f"value in {unit}"}).formula(parse(formula))
            yield f"{facts.label(name)}{f' in {declared.unit}' if declared.unit else ''} = {converted}."


def _blanks(facts: Facts) -> str:
    calls = (part for value in facts.values.values() for each in expressions(value) for part in walk(each))
    tested = {
        name
        for call in calls
        if isinstance(call, Call) and call.function.text == "missing" and isinstance(call.operands[0], Name)
        for name in facts.behind([call.operands[0].text])
    }
    by_default: dict[str, list[str]] = {}
    for name in facts.spec.inputs:
        by_default.setdefault(default(facts, name), []).append(facts.label(name))
    own = [facts.label(name) for name in facts.spec.inputs if name in tested]
    said = [f"Count {listed(labels)} as {value}." for value, labels in by_default.items() if value]
    said += [f"The rule itself says what a blank means for {listed(own)}."] * bool(own)
    if "" in by_default:
        said.append(
            f"A result that needs {'any other' if said else 'a'} blank value is not given. A blank is never zero."
        )
    return " ".join(said)


def _typical(facts: Facts, name: str) -> Any:
    declared = facts.spec.inputs[name]
    if declared.levels:
        return literal(declared, next(iter(declared.levels)))
    if declared.type == "boolean":
        return False
    low, high = declared.range or (-1e12, 1e12)
    tested = [cut for _, cut in facts.styles[name].cuts if low + 1e-3 < cut < high - 1e-3 and abs(cut) < 1e12]
    span = declared.usual or ((min(tested), max(tested)) if tested else declared.range) or (0, 2)
    low, high = (min(max(end, -1e12), 1e12) for end in span)
    middle = float(f"{(low + high) / 2:.2g}")
    middle = middle if low <= middle <= high else float(f"{(low + high) / 2:.6g}")
    return round(middle) if declared.type == "integer" else middle


def _interest(facts: Facts, inputs: dict[str, Any]) -> tuple[int, int, int]:
    """An example teaches most when it has no blanks, and some terms count while others do not."""
    result = facts.score(**inputs)
    terms = [result[each.name] for each in facts.program.results if each.role == "term"]
    terms = [term for term in terms if term is not None]
    counting = -abs(sum(map(bool, terms)) - (len(terms) // 2 + 1))
    return len(inputs), counting, min(1, sum(value is True for value in inputs.values()))


def worked_example(facts: Facts) -> list[Note]:
    """One of the spec's examples or, without one, a person with middling values."""
    spec = facts.spec
    candidates = [example_inputs(spec, example) for example in spec.examples]
    candidates = candidates or [{name: _typical(facts, name) for name in spec.inputs}]
    complete = [inputs for inputs in candidates if facts.score(**inputs)["status"] == "ok"]
    inputs = max(complete, key=lambda each: _interest(facts, each), default=None)
    if not inputs or len(inputs) > _MOST_SHOWN:
        return []
    result = facts.score(**inputs)
    named = [name for name in spec.inputs if name in inputs]
    absent = [name for name in named if inputs[name] is False]
    named = [name for name in named if name not in absent] if len(absent) > 2 else named
    said = [f"{facts.label(name)}: {given(facts, name, inputs[name])}" for name in named]
    said += [f"every {'other ' * bool(named)}answer: No"] * (len(absent) > 2)
    said += ["the rest: blank"] * (len(inputs) < len(spec.inputs))
    gives = "; ".join(f"{facts.label(name)}: {_sum(facts, name, result)}" for name in spec.outputs)
    return [Note("Worked example", f"{'; '.join(said)}."), Note("That gives", f"{gives}.")]


def _sum(facts: Facts, name: str, result: dict[str, Any]) -> str:
    place = (*facts.place(name), "points")
    points = [result[str(facts.result("term", (*place, key)))] for key in facts.values[name].points or ()]
    shown = facts.show(name, result[name])
    terms = [number(round(each, 6)) for each in points if each or len(points) <= 10]
    return f"{' + '.join(terms).replace('+ −', '− ')} = {shown}" if len(terms) > 1 else shown
