"""From a linear predictor to a probability, and to its 95% interval."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rulec.program import expressions, logic
from rulec.program.arithmetic import (
    add,
    clamp,
    divide,
    logarithm,
    multiply,
    negate,
    saturating_exponential,
    square_root,
    subtract,
)
from rulec.program.decisions import row_condition
from rulec.program.program import Result
from rulec.program.quantity import Quantity, constant
from rulec.program.scope import Scope
from rulec.program.thresholds import Noise
from rulec.spec.expression import parse
from rulec.spec.faults import Place
from rulec.spec.model import Predictor

NORMAL_97_5 = 1.959963984540054


def logistic(scope: Scope, predictor: Quantity) -> Quantity:
    odds_against = saturating_exponential(scope, negate(predictor))
    return _probability(divide(scope, constant(1.0), add(scope, [constant(1.0), odds_against])))


def cox(scope: Scope, predictor: Quantity, baseline_survival: Quantity) -> Quantity:
    log_survival = multiply(scope, logarithm(scope, baseline_survival), saturating_exponential(scope, predictor))
    return _probability(subtract(scope, constant(1.0), saturating_exponential(scope, log_survival)))


def _probability(value: Quantity) -> Quantity:
    return replace(value, type="number", noise=Noise.ROUNDING)


def explain_interval(
    scope: Scope, model: Predictor, predictor: Quantity, link: Callable[[Quantity], Quantity], place: Place
) -> None:
    """The Wald interval of the predictor, passed through the link."""
    design = {"intercept": constant(1.0)}
    for name, term, row, _ in model.coefficients():
        if name in model.covariance and row is None:
            design[name] = scope.share(expressions.number(scope, parse(term)))
        elif name in model.covariance and row is not None:
            # While one row of a table is true the others may be unknown, as they are beside `missing(x)`.
            design[name] = scope.share(logic.indicator(row_condition(scope, parse(term), row).true))
    columns = [design[name] for name in model.covariance]
    parts = []
    for own, (*between, variance) in zip(columns, model.covariance.values(), strict=True):
        weights = [*(2 * covariance for covariance in between), variance]
        weighted = [multiply(scope, constant(weight), x) for weight, x in zip(weights, columns, strict=False)]
        parts.append(scope.share(multiply(scope, own, add(scope, weighted))))
    error = square_root(scope, clamp(scope, add(scope, parts), 0.0, float("inf")))
    margin = scope.step("margin", multiply(scope, constant(NORMAL_97_5), error))
    ends: dict[Literal["low", "high"], Quantity] = {"low": negate(margin), "high": margin}
    for role, shift in ends.items():
        name = scope.ledger.namer.fresh(f"{scope.owner}_{role}")
        end = scope.ledger.add(name, link(add(scope, [predictor, shift])))
        scope.explain(Result(name, end.node, "number", role, place))
