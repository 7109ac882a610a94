"""Runs a spec's examples through its generated scorer."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rulec.checker.axes import spelled
from rulec.program.inputs import literal
from rulec.spec.expression import as_number
from rulec.spec.faults import KEY, Fault, suggestion
from rulec.spec.model import TRUTH_WORDS, Example, Spec

Trial = Callable[[Mapping[str, Any]], dict[str, Any]]


_NOISE = 1e-12


def example_inputs(spec: Spec, example: Example) -> dict[str, Any]:
    """An example's inputs as a scorer takes them. Text that is not of its input's type stays text."""
    written = {name: text for name, text in example.inputs.items() if text is not None}
    values = {name: literal(spec.inputs[name], text) for name, text in written.items()}
    return {name: written[name] if value is None else value for name, value in values.items()}


def example_faults(spec: Spec, score: Trial) -> Iterator[Fault]:
    for index, example in enumerate(spec.examples):
        if unknown := list(_unknown_names(spec, example, index)):
            yield from unknown
            continue
        result = score(example_inputs(spec, example))
        for name, expected in example.expect.items():
            if not _matches(result[name], expected):
                given = f"no value ({result['status']})" if result[name] is None else spelled(result[name])
                message = f"This example expects {name} to be {expected or 'empty'}, but the rule gives {given}."
                yield Fault(message, ("examples", index, "expect", name))


def _unknown_names(spec: Spec, example: Example, index: int) -> Iterator[Fault]:
    for section, role, known in (("inputs", "input", [*spec.inputs]), ("expect", "output", [*spec.outputs, "status"])):
        for name in getattr(example, section):
            if name not in known:
                message = f"'{name}' is not an {role} of this rule.{suggestion(name, known)}"
                yield Fault(message, ("examples", index, section, name, KEY))


def _matches(actual: float | bool | str | None, expected: str | None) -> bool:
    """A number must match to the digits written."""
    if actual is None or expected is None or isinstance(actual, str):
        return actual == expected
    if (number := as_number(expected)) is None:
        return isinstance(actual, bool) and TRUTH_WORDS.get(expected.lower()) == actual
    digits, _, power = expected.lower().partition("e")
    last_digit = float(f"1e{power or 0}") * float(f"1e-{len(digits.partition('.')[2])}")
    # Half a point is a real difference in a score, so 3.5 is neither 3 nor 4.
    if last_digit >= 1:
        return abs(actual - number) < last_digit / 2
    return abs(actual - number) <= last_digit / 2 + _NOISE * abs(number)
