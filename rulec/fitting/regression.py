"""Estimates a logistic model's coefficients, and says plainly when the data cannot give them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rulec.evaluation.cohort import Cohort
from rulec.evaluation.metrics import Floats, sum_by
from rulec.evaluation.newton import logit, solve, sums_over_events
from rulec.fitting.terms import Column, Term
from rulec.spec.faults import RulecError
from rulec.words import counted, first_few

MOST_COEFFICIENTS = 500
_MOST_NAMED = 8
_ALIASED = 1e-9
_RUNAWAY_ERROR = 100
"""In standard deviations of a column. Only a coefficient on its way to infinity has so large a standard error."""
_RIDGE_IF_SEPARATED = 0.05


@dataclass(frozen=True)
class Estimates:
    columns: list[Column]
    coefficients: Floats
    """The intercept comes first, here and in the covariance."""
    inflation: Floats
    redundant: list[Column]
    covariance: Floats | None


class Regression:
    """Works on standardised columns, and on one row for all those that are alike."""

    def __init__(self, terms: Sequence[Term], cohort: Cohort) -> None:
        # Blanks come last, so that they are the ones found redundant.
        self._columns = sorted((column for term in terms for column in term.columns()), key=lambda x: x.is_blank)
        if len(self._columns) > MOST_COEFFICIENTS:
            raise RulecError(f"This model has {len(self._columns):,} coefficients. The limit is {MOST_COEFFICIENTS}.")
        self._cohort, self._robust = cohort, cohort.weighting == "sampling"
        pattern, rows = _alike(terms, cohort)
        self._outcome, self._weights = cohort.outcome[rows], sum_by(pattern, cohort.fitting_weights)
        raw = np.array([column.at(rows) for column in self._columns], dtype=float).T
        self._means = self._weights @ raw / self._weights.sum()
        centred = np.where(np.ptp(raw, axis=0) > 0, raw - self._means, 0)
        self._scales = np.sqrt(self._weights @ centred**2 / self._weights.sum())
        self._standard = centred / np.where(self._scales > 0, self._scales, 1)
        self._correlation = (self._standard.T * self._weights) @ self._standard / self._weights.sum()

    def estimate(self, final: bool) -> Estimates:
        """A fold must give some rule, so there a redundant column is dropped, and a runaway one held back."""
        kept = self._independent(final)
        coefficients, separates = self._solve(kept)
        if separates and final:
            raise RulecError(_separation(self._culprits(kept, coefficients)))
        if separates:
            scales = np.array([1 if self._columns[at].code is None else self._scales[at] for at in kept])
            coefficients, _ = self._solve(kept, _RIDGE_IF_SEPARATED / scales**2)
        unscale = np.diag([1, *1 / self._scales[kept]])
        unscale[0, 1:] = -self._means[kept] / self._scales[kept]
        result = self._statsmodels(self._design(kept), coefficients) if final else None
        return Estimates(
            columns=[self._columns[at] for at in kept],
            coefficients=unscale @ (result.params if result else coefficients),
            inflation=self._inflation(kept),
            redundant=[column for at, column in enumerate(self._columns) if at not in kept],
            covariance=result.cov_params(unscale) if result else None,
        )

    def _design(self, kept: list[int]) -> Floats:
        return np.column_stack([np.ones(len(self._weights)), self._standard[:, kept]])

    def _inflation(self, kept: list[int]) -> Floats:
        return np.diag(np.linalg.inv(self._correlation[np.ix_(kept, kept)]))

    def _solve(self, kept: list[int], ridge: Floats | float = 0.0) -> tuple[Floats, bool]:
        """The coefficients of these columns, and whether any is on its way to infinity."""
        design, events = self._design(kept), self._weights * self._outcome
        start, penalty = np.zeros((2, design.shape[1]))
        start[0], penalty[1:] = logit(events.sum() / self._weights.sum()), ridge
        solution = solve(design, self._weights, sums_over_events(design, events), start, ridge=penalty)
        variances = np.abs(np.diag(np.linalg.inv(solution.information))[1:] / self._inflation(kept))
        return solution.coefficients, bool((variances > _RUNAWAY_ERROR**2).any())

    def _culprits(self, kept: list[int], coefficients: Floats) -> list[Column]:
        """The fewest of the strongest columns that separate the outcomes, since all coefficients run away together."""
        strongest = [kept[at] for at in np.argsort(-np.abs(coefficients[1:]))]
        size = next((size for size in range(1, _MOST_NAMED) if self._solve(strongest[:size])[1]), len(kept))
        return [self._columns[at] for at in strongest[:size]]

    def _statsmodels(self, design: Floats, start: Floats) -> Any:
        from statsmodels.genmod.families import Binomial
        from statsmodels.genmod.generalized_linear_model import GLM

        weights = {"var_weights" if self._robust else "freq_weights": self._weights}
        with warnings.catch_warnings(action="ignore"):
            model = GLM(self._outcome, design, Binomial(), hasconst=True, **weights)
            return model.fit(start_params=start, cov_type="HC0" if self._robust else "nonrobust")

    def _independent(self, final: bool) -> list[int]:
        """The columns that do not follow from those before them."""
        kept: list[int] = []
        remaining = self._correlation.copy()
        for at, column in enumerate(self._columns):
            if remaining[at, at] > _ALIASED:
                kept.append(at)
                remaining -= np.outer(remaining[at], remaining[at]) / remaining[at, at]
            elif final and not column.is_blank:
                shares = np.linalg.solve(self._correlation[np.ix_(kept, kept)], self._correlation[kept, at])
                others = [self._columns[each] for each, share in zip(kept, shares, strict=True) if abs(share) > 1e-4]
                raise RulecError(_collinearity(column, others))
        return kept


def _alike(terms: Sequence[Term], cohort: Cohort) -> tuple[Any, Any]:
    """Each row's pattern of values and outcome, and a row that has each pattern."""
    every = np.arange(len(cohort.rows))
    # Robust intervals need each row's own weight.
    if cohort.weighting == "sampling":
        return every, every
    key, size = cohort.outcome.astype(np.int64), 2
    for term in terms:
        codes = term.codes if term.rows else pd.factorize(term.variable.values)[0] + 1
        width = int(codes.max()) + 1
        if size * width >= 2**62:
            key, size = pd.factorize(key)[0], len(key)
        key, size = key * width + codes, size * width
    pattern, distinct = pd.factorize(key)
    rows = np.empty(len(distinct), dtype=np.intp)
    rows[pattern] = every
    return pattern, rows


def refuse_empty_cells(terms: Sequence[Term], cohort: Cohort) -> None:
    """The commonest kind of separation, which can be named exactly."""
    faults = []
    for term in terms:
        rows = term.rows or ["", term.variable.blank_condition][: 1 + int(term.codes.any())]
        people, events = (sum_by(term.codes, cohort.counts * each, len(rows)) for each in (1, cohort.outcome))
        for row, size, had in zip(rows, people, events, strict=True):
            subject = Column("", term, row, 0)
            if not size:
                faults.append(f"No row has {subject}.")
            elif had in (0, size):
                share = "all" if had else "none"
                faults.append(f"Separation: {share} of the {counted(size, 'row')} with {subject} had the outcome.")
    if faults:
        advice = (
            "So an odds ratio has no finite estimate. Merge levels (--merge), widen bands (--bands), treat the blanks "
            "otherwise (--blanks), or leave the variable out (--exclude)."
        )
        raise RulecError("\n".join([*faults[:10], advice]))


def _named(columns: Sequence[Column]) -> str:
    return first_few([*map(str, columns)], _MOST_NAMED)


def _separation(columns: Sequence[Column]) -> str:
    return (
        f"Separation: some rows' outcomes can be told for certain from {_named(columns)}, so the odds ratios have no "
        "finite estimate. If a variable was recorded after the outcome, leave it out with --exclude. Otherwise use "
        "fewer variables, or `rulec fit points`, which has a penalty."
    )


def _collinearity(column: Column, others: Sequence[Column]) -> str:
    if not others:
        return f"{column} is the same in every row to be fitted. Leave it out with --exclude."
    return (
        f"Collinearity: {column} follows exactly from {_named(others)}, so their effects cannot be told apart. "
        "Leave one out with --exclude."
    )
