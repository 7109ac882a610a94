"""Scores values typed on the command line, as they would be read from a file, without loading a table library."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulec.rule import Bind, Rule
from rulec.spec.faults import RulecError, suggestion
from rulec.tables.cells import Marks, quoted
from rulec.tables.headers import name_key
from rulec.tables.inputs import DataInput, causes, data_inputs
from rulec.targets import python


class ScoredRow(NamedTuple):
    results: dict[str, Any]
    reasons: list[str]
    """A sentence for each invalid value."""


def score_typed(
    rule: Rule, values: Sequence[tuple[str, str]], bind: Bind = None, explain: bool = False, decimal: str | None = None
) -> ScoredRow:
    """Each value goes with the name of an input or of its column. An input without one is blank."""
    binding, marks = rule.binding(bind), Marks.stated(decimal) if decimal else Marks()
    program = rule.lowered(binding, explain)
    inputs, given = data_inputs(rule.spec, program, binding), {}
    for typed, value in values:
        if (name := _input_named(typed, inputs)) in given:
            raise RulecError(f"'{name}' is set twice.")
        given[name] = value
    results = python.scorer(program)(**{name: inputs[name].read(value, marks) for name, value in given.items()})
    word, names = causes(results["status"])
    return ScoredRow(results, [inputs[name].why_invalid(given[name], marks) for name in names if word == "invalid"])


def _input_named(typed: str, inputs: dict[str, DataInput]) -> str:
    by_key = {name_key(each.parameter.column): name for name, each in inputs.items()}
    by_key |= {name_key(name): name for name in inputs}
    if name_key(typed) not in by_key:
        hint = suggestion(typed, inputs) or f" Its inputs are: {', '.join(inputs)}."
        raise RulecError(f"The rule has no input {quoted(typed)}.{hint}")
    return by_key[name_key(typed)]
