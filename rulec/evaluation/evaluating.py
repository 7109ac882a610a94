"""Evaluates any rule on a cohort."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from rulec.evaluation.assessment import SENSITIVITIES, Basis, Evaluation, assess
from rulec.evaluation.cohort import Cohort, Event, read_cohort
from rulec.evaluation.predictions import predict
from rulec.evaluation.training import recognise
from rulec.library import load
from rulec.progress import working
from rulec.rule import Bind, Rule
from rulec.spec.faults import RulecError
from rulec.tables.reading import read_table

T = TypeVar("T", str, float)


def evaluate(
    rule: str | Path | Rule,
    data: Any,
    outcome: str,
    *,
    output: str | None = None,
    event: Event = None,
    weights: str | None = None,
    counts: str | None = None,
    bind: Bind = None,
    by: str | Sequence[str] = (),
    sensitivity: float | Sequence[float] = SENSITIVITIES,
    supply: float | Sequence[float] = (),
    held_out: bool = False,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Evaluation:
    """Scores a file or frame, and measures one output against the outcome column.

    `by` names columns for subgroups. `sensitivity` and `supply` are targets to find thresholds for. With `held_out`,
    the data is what the rule was fitted to, and only the rows that its fit held out are used.
    """
    rule, sensitivity, supply = load(rule), as_list(sensitivity), as_list(supply)
    if not all(0 < target <= 1 for target in sensitivity):
        raise RulecError("A target sensitivity is above 0 and at most 1, such as 0.9.")
    if not all(target > 0 for target in supply):
        raise RulecError("A supply is a number of treatments above 0.")
    cohort = read_cohort(read_table(data, [outcome], sheet=sheet, decimal=decimal), outcome, event, weights, counts)
    cohort, basis = _held_out(rule, cohort) if held_out else (cohort, basis_of(rule, cohort))
    title = f"Evaluation of {rule.spec.title or rule.name}"
    with working("Evaluating"):
        predictions = predict(rule, cohort.data(), output, bind)
        return assess(title, cohort, predictions, basis, sensitivity=sensitivity, supply=supply, by=as_list(by))


def as_list(given: T | Sequence[T]) -> list[T]:
    items: list[T] = np.atleast_1d(given).tolist()
    return items


def basis_of(rule: Rule, cohort: Cohort) -> Basis:
    entry, _ = recognise(rule.spec, cohort)
    return "given" if entry is None else "partly training" if entry.test_size else "training"


def _held_out(rule: Rule, cohort: Cohort) -> tuple[Cohort, Basis]:
    entry, same_order = recognise(rule.spec, cohort)
    if entry is None or not same_order:
        cause = "has been put in another order since" if entry else "is not the data that"
        raise RulecError(f"The held-out rows cannot be found: {cohort.table.name} {cause} {rule.name} was fitted to.")
    if not entry.test_size:
        raise RulecError(f"No rows were held out when {rule.name} was fitted. Fit it with --test-size.")
    return cohort.hold_out(entry.test_size, entry.seed)[1], "held out"
