"""Logistic regression on a cohort with categories and gaps."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rulec.evaluation import plots
from rulec.evaluation.cohort import Cohort
from rulec.evaluation.document import Caution, Grid, Section, decimal, significant, span
from rulec.evaluation.metrics import Interval
from rulec.fitting.baseline import without_repeats
from rulec.fitting.findings import FittedRule
from rulec.fitting.neighbours import Imputer
from rulec.fitting.plan import LogisticPlan, make_plan
from rulec.fitting.procedure import FEWEST_EVENTS, Model, fit, require_events
from rulec.fitting.regression import Estimates, Regression, refuse_empty_cells
from rulec.fitting.terms import Term, make_term
from rulec.fitting.variables import Variable, chosen_for
from rulec.words import counted

_EVENTS_PER_COEFFICIENT = 10
_STRAY_ROWS, _STRAY_SHARE = 20, 0.02


@dataclass(frozen=True)
class OddsRatio:
    name: str
    """What the spec calls the coefficient."""
    coefficient: float
    standard_error: float
    odds_ratio: Interval
    p: float
    vif: float | None


def fit_logistic(
    data: Any, outcome: str | None = None, *, plan: str | Path | None = None, **choices: Any
) -> FittedRule:
    """A logistic rule from a file or frame. `choices` are the keys of a plan, and override its file."""
    chosen = make_plan(LogisticPlan, plan, {"outcome": outcome, **choices})
    return fit(data, chosen, partial(_model, chosen), chosen.bands)


def _model(plan: LogisticPlan, cohort: Cohort, variables: Sequence[Variable], final: bool) -> Model:
    policies = {each.name: chosen_for(each, cohort, plan.blanks_in) or plan.blanks for each in variables}
    cohort, notes = _without_stray_blanks(cohort, variables, policies)
    require_events(cohort, FEWEST_EVENTS if final else 1, " ".join([*notes, "A fit"]))
    imputed = [each for each in variables if policies[each.name] == "impute" and each.blank.any()]
    names = [each.name for each in imputed]
    imputer = Imputer(variables, cohort.rows, names, plan.neighbours, plan.seed) if imputed else None
    values = imputer.filled(cohort.rows) if imputer else [each.at(cohort.rows) for each in variables]
    terms = [make_term(each.with_seen_levels(), cohort, plan) for each in values]
    if final:
        size = sum(len(list(term.columns())) for term in terms)
        require_events(cohort, size + 1, f"A model with {counted(size, 'coefficient')}")
        refuse_empty_cells(terms, cohort)
    estimates = Regression(terms, cohort).estimate(final)
    ratios = _odds_ratios(estimates)

    def fill(rows: Cohort) -> dict[str, Any]:
        assert imputer
        filled = values if rows is cohort else imputer.filled(rows.rows)
        return {each.column: each.as_column() for each in filled}

    return Model(
        inputs={term.variable.name: term.declaration() for term in terms},
        outputs={"probability": {"logistic": _written(terms, estimates)}},
        method="Logistic regression",
        used=cohort,
        notes=[*notes, *_notes(terms, estimates, cohort, imputed, plan)],
        details={"odds_ratios": list(ratios.values())},
        sections=[_section(terms, ratios)] if final else [],
        fill=fill if imputer else None,
    )


def _without_stray_blanks(
    cohort: Cohort, variables: Sequence[Variable], policies: dict[str, str]
) -> tuple[Cohort, list[str]]:
    """Leaves out rows whose blanks are to be dropped, or are too few to have a coefficient of their own."""
    for variable in variables:
        policy = policies[variable.name]
        if policy in ("auto", "drop") and variable.blank.any() and (blank := variable.blank[cohort.rows]).any():
            rows = cohort.where(blank)
            is_stray = rows.size <= max(_STRAY_ROWS, _STRAY_SHARE * cohort.size)
            if policy == "drop" or (is_stray and min(rows.events, rows.size - rows.events) < FEWEST_EVENTS):
                why = (
                    "" if policy == "drop" else f" ({counted(rows.events, 'event')}), too few for a level of their own"
                )
                note = f"Left out: {counted(rows.size, 'row')} with a blank '{variable.column}'{why}."
                cohort, notes = _without_stray_blanks(cohort.where(~blank), variables, policies)
                return cohort, [f"{note} The rule gives no result for such a row.", *notes]
    return cohort, []


def _written(terms: Sequence[Term], estimates: Estimates) -> dict[str, Any]:
    names = ["intercept", *(column.name for column in estimates.columns)]
    coefficients = dict(zip(names, map(_short, estimates.coefficients), strict=True))
    written = {key: entry for term in terms for key, entry in term.written(coefficients).items()}
    rows = [] if estimates.covariance is None else zip(names, estimates.covariance, strict=True)
    covariance = {name: [_short(each) for each in row[: at + 1]] for at, (name, row) in enumerate(rows)}
    return {"intercept": coefficients["intercept"], "terms": written, "covariance": covariance}


def _short(number: float) -> float:
    """Further digits differ from one machine to another."""
    return float(f"{number:.12g}")


def _odds_ratios(estimates: Estimates) -> dict[str, OddsRatio]:
    if estimates.covariance is None:
        return {}
    names, ratios = ["intercept", *(column.name for column in estimates.columns)], {}
    errors, inflation = np.diag(estimates.covariance) ** 0.5, [None, *estimates.inflation.tolist()]
    for name, value, error, vif in zip(names, estimates.coefficients.tolist(), errors.tolist(), inflation, strict=True):
        odds = Interval(*(math.exp(end) if end < 700 else math.inf for end in Interval.around(value, error)))
        ratios[name] = OddsRatio(name, value, error, odds, math.erfc(abs(value) / error / math.sqrt(2)), vif)
    return ratios


def _notes(
    terms: Sequence[Term], estimates: Estimates, cohort: Cohort, imputed: Sequence[Variable], plan: LogisticPlan
) -> Iterator[str]:
    if centred := [term.variable.column for term in terms if not term.rows and term.variable.blank.any()]:
        yield f"In {_quoted(centred)}, a blank counts as the median, and has an odds ratio of its own against that."
    for column in estimates.redundant:
        yield f"There is no odds ratio for {column}, because other variables already tell which rows those are."
    if imputed:
        yield (
            f"Blanks in {_quoted([each.column for each in imputed])} were filled from the {plan.neighbours} nearest "
            "training rows, for the fit and for every figure here. The rule itself gives no result for such a blank."
        )
    if cohort.weighting == "sampling":
        yield "The weights are taken as sampling weights, so the intervals are robust (HC0)."
    per_coefficient = min(cohort.events, cohort.size - cohort.events) / max(len(estimates.columns), 1)
    if per_coefficient < _EVENTS_PER_COEFFICIENT:
        yield Caution(
            f"Few events: {per_coefficient:.1f} for each coefficient. With under 10, a model tends to overfit."
        )
    if inflated := [str(x) for x, vif in zip(estimates.columns, estimates.inflation, strict=True) if vif > 10]:
        yield Caution(f"Near collinearity makes these odds ratios unstable (VIF above 10): {', '.join(inflated)}.")


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f"'{column}'" for column in columns)


def _section(terms: Sequence[Term], ratios: dict[str, OddsRatio]) -> Section:
    rows: list[Sequence[str]] = []
    drawn = []
    for term in terms:
        name = term.variable.declared.get("label", term.variable.column)
        if term.rows and not term.is_plain_flag:
            listed = [(row, ratios.get(f"{term.variable.name}[{row}]")) for row in term.rows]
        else:
            unit = "yes" if term.rows else f"per {term.variable.declared.get('unit', 'unit')}"
            listed = [(column.level or unit, ratios.get(column.name)) for column in term.columns()]
        for level, ratio in listed:
            level = "(blank)" if level == term.variable.blank_condition else level
            rows.append((name, level, *(_cells(ratio) if ratio else ("1", "reference", "", "", ""))))
            if ratio and 1e-9 < ratio.odds_ratio.low <= ratio.odds_ratio.high < 1e9:
                drawn.append((plots.row_label(name, level), ratio.odds_ratio))
    header = ("Variable", "", "Odds ratio", "95% CI", "p", "Coefficient", "VIF")
    plot = plots.forest(
        "Odds ratios with 95% intervals, each adjusted for the others.", drawn, "Odds ratio", 1, log=True
    )
    return Section("Odds ratios", [Grid(header, without_repeats(rows), labels=2), [plot] if drawn else []])


def _cells(ratio: OddsRatio) -> Sequence[str]:
    p = "<0.001" if ratio.p < 0.001 else decimal(ratio.p)
    show = partial(significant, digits=4 if ratio.standard_error > 5e-4 else 6)
    return (
        show(ratio.odds_ratio.estimate),
        span(ratio.odds_ratio, show),
        p,
        significant(ratio.coefficient),
        decimal(ratio.vif, 1),
    )
