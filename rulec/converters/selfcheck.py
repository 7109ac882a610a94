"""Holds a converted rule against the model that it came from."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rulec.converters.columns import Column
from rulec.converters.fitted import SINGLE_TOLERANCE, Answers, Fitted, Reading
from rulec.converters.outputs import class_text
from rulec.converters.probes import ORDINARY, Rows
from rulec.rule import Rule
from rulec.spec.faults import RulecError, RuleError
from rulec.targets import numpy as numpy_target
from rulec.words import cause_of

_MANY_ROWS = 1000


class ConversionError(RulecError):
    """The rule does not give the model's answers."""

    def __init__(self, difference: str) -> None:
        super().__init__(
            f"The rule would not give the model's answers, so it was not made. {difference}\n"
            "Part of the model does something that rulec does not know of. Remove custom or unusual steps and refit, "
            "or report the model's settings as a bug."
        )


def ask(reading: Reading, rows: Rows) -> Answers:
    try:
        answers = reading.ask(rows.for_model())
    except Exception as error:  # Each library has errors of its own.
        raise RulecError(f"The model failed on the rows that the rule is checked on: {cause_of(error)}") from error
    if answers.numbers.dtype == np.float32:
        reading.fitted.tolerance = max(reading.fitted.tolerance, SINGLE_TOLERANCE)
    return answers._replace(numbers=answers.numbers.astype(float))


def checked_rule(spec: dict[str, Any]) -> Rule:
    try:
        return Rule.from_dict(spec)
    except RuleError as error:
        raise ConversionError(str(error.faults[0])) from error


def expected_numbers(model: Fitted, answers: Answers, outputs: Sequence[str]) -> dict[str, Any]:
    names = outputs[:-1] if model.classes else outputs
    return dict(zip(names, answers.numbers[:, -len(names) :].T, strict=True))


def _slack(model: Fitted, values: Any) -> Any:
    """How far each answer may be off. A prediction near 0 may be the difference of much larger numbers."""
    sizes = abs(values[:ORDINARY])
    typical = (
        1.0 if model.classes else float(np.mean(sizes, where=np.isfinite(sizes)) if np.isfinite(sizes).any() else 0)
    )
    return model.tolerance * np.maximum(abs(values), typical or 1.0)


def _near_ties(model: Fitted, answers: Answers, factor: float) -> Any:
    """The rows whose class rounding could decide."""
    ranked = np.sort(answers.numbers, axis=1)
    gap = ranked[:, -1] - ranked[:, -2] if model.threshold == 0.5 else abs(answers.numbers[:, 1] - model.threshold)
    return gap < factor * model.tolerance


def examples(
    model: Fitted, columns: Sequence[Column], outputs: Sequence[str], rows: Rows, answers: Answers
) -> list[dict[str, Any]]:
    """Generated rows with the model's own answers: a middling one, a low one and a high one."""
    numbers, first = expected_numbers(model, answers, outputs), answers.numbers[:ORDINARY]
    written = ("{:.4f}" if model.tolerance <= SINGLE_TOLERANCE else "{:.1f}") if model.classes else "{:.4g}"
    usable = np.isfinite(first).all(axis=1)
    if model.classes:
        usable &= ~_near_ties(model, Answers(first), 2)
    for values in numbers.values():
        # An answer whose last digit could go either way would make a brittle example.
        slack = _slack(model, values)[:ORDINARY]
        lows, highs = (map(written.format, (values[:ORDINARY] + side * slack).tolist()) for side in (-1, 1))
        usable &= np.array([*map(float, lows)]) == np.array([*map(float, highs)])
    ranked = sorted(np.flatnonzero(usable).tolist(), key=lambda index: first[index, -1])
    chosen = [ranked[len(ranked) // 2], ranked[0], ranked[-1]] if ranked else []
    found = []
    for index in chosen:
        expect = {name: written.format(values[index]) for name, values in numbers.items()}
        if model.classes:
            expect["prediction"] = class_text(model.classes[list(model.classes).index(answers.classes[index])])
        example = {"inputs": rows.row(index, columns), "expect": expect}
        found += [example] * (example not in found)
    return found


def compare(rule: Rule, model: Fitted, columns: Sequence[Column], rows: Rows, answers: Answers) -> None:
    results = _results(rule, columns, rows)
    answered = np.isfinite(answers.numbers).all(axis=1)
    expected = expected_numbers(model, answers, list(rule.spec.outputs))
    agrees = {
        name: abs(np.asarray(results[name], float) - values) <= _slack(model, values)
        for name, values in expected.items()
    }
    if model.classes:
        expected["prediction"] = answers.classes
        agrees["prediction"] = (results["prediction"] == answers.classes) | _near_ties(model, answers, model.tie_margin)
    if not answered.any():
        raise RulecError("The model has no answer for any generated row, so the rule cannot be checked. Give data.")
    for name, right in agrees.items():
        if len(wrong := np.flatnonzero(answered & ~right)):
            index = int(wrong[0])
            # A patient's values stay out of messages, which end up in logs.
            where = f"For {rows.row(index, columns)}" if index < rows.generated else "For a row of the data"
            raise ConversionError(
                f"They differ on {len(wrong):,} of {rows.total:,} rows. {where}, the model's {name} is "
                f"{expected[name][index]} and the rule's is {results[name][index]} ({results['status'][index]})."
            )


def _results(rule: Rule, columns: Sequence[Column], rows: Rows) -> dict[str, Any]:
    # The Python scorer has already been compiled for the examples. NumPy's is worth compiling only for much data.
    if rows.total - rows.generated > _MANY_ROWS:
        given = {column.header: rows.for_scorer(column) for column in columns}
        results: dict[str, Any] = numpy_target.scorer(rule.program).score(given)
        return results
    scored = list(map(rule.trial, rows.for_python(columns)))
    return {name: np.array([row[name] for row in scored], object) for name in scored[0]}
