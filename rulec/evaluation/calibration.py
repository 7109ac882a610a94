"""How closely predicted risks match observed rates."""

import math
from dataclasses import dataclass

import numpy as np

from rulec.evaluation.metrics import Floats, Interval, Tally, ratio
from rulec.evaluation.newton import expit, logit, solve, sums_over_events
from rulec.program.links import NORMAL_97_5

_GROUPS = 10
_RARE = 0.02
_UNDEFINED = Interval(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class RiskGroup:
    share: float
    predicted: float
    observed: Interval


@dataclass(frozen=True)
class Calibration:
    slope: Interval
    """Of the outcome on the logit of the risk. It is 1 for a perfect rule, and less when risks are too extreme."""
    intercept: Interval
    """With the slope held at 1. It is 0 for a perfect rule, and more when risks are too low."""
    brier: float
    log_loss: float
    predicted: float
    observed: float
    certain: float
    """The share given a risk of exactly 0 or 1, which has no logit, and so no part in the slope or intercept."""
    groups: list[RiskGroup]


def calibrate(tally: Tally, squares: Tally, robust: bool) -> Calibration:
    """The tallies' scores are risks. `robust` asks for the sandwich intervals that sampling weights need."""
    people = tally.people
    open_risks = (tally.scores > 0) & (tally.scores < 1)
    usable, usable_squares = (Tally(*(column[open_risks] for column in each)) for each in (tally, squares))
    logits, spread = logit(usable.scores), usable_squares if robust else None
    constant = np.ones((len(logits), 1))
    intercept = _last_coefficient(constant, usable, spread, logits) if 0 < usable.event_rate < 1 else _UNDEFINED
    slope = _last_coefficient(np.c_[constant, logits], usable, spread) if overlap(usable) else _UNDEFINED
    predicted, certain = (float(ratio(people @ each, people.sum())) for each in (tally.scores, ~open_risks))
    return Calibration(
        slope, intercept, tally.brier(), tally.log_loss(), predicted, tally.event_rate, certain, _groups(tally, squares)
    )


def overlap(tally: Tally) -> bool:
    """Whether neither outcome lies wholly at or above the other, without which a slope is infinite."""
    events, others = tally.scores[tally.events > 0], tally.scores[tally.others > 0]
    return bool(len(events) and len(others) and events.min() < others.max() and others.min() < events.max())


def _last_coefficient(design: Floats, tally: Tally, squares: Tally | None, offset: Floats | float = 0.0) -> Interval:
    sums, start = sums_over_events(design, tally.events), np.zeros(design.shape[1])
    fitted = solve(design, tally.people, sums, start, offset=offset, tolerance=1e-18 * tally.people.sum())
    covariance = np.linalg.inv(fitted.information)
    if squares:
        risk = expit(design @ fitted.coefficients + offset)
        residuals = squares.events * (1 - risk) ** 2 + squares.others * risk**2
        covariance = covariance @ (design.T * residuals) @ design @ covariance
    return Interval.around(fitted.coefficients[-1], math.sqrt(abs(covariance[-1, -1])))


def _groups(tally: Tally, squares: Tally) -> list[RiskGroup]:
    """Tenths by risk, lowest first, with a finer top if the outcome is rare. Equal risks stay together."""
    people = tally.people
    edges = [*([0.01, 0.05] if tally.event_rate < _RARE else []), *np.arange(1, _GROUPS) / _GROUPS]
    tenth = np.searchsorted(edges, (people.cumsum() - people / 2) / people.sum())
    group = np.arange(len(people)) if len(people) <= _GROUPS else np.unique(tenth, return_inverse=True)[1]
    totals = (np.bincount(group, each)[::-1] for each in (people, people * tally.scores, tally.events, squares.people))
    return [
        RiskGroup(weight / people.sum(), risk / weight, _wilson(events / weight, weight**2 / squared))
        for weight, risk, events, squared in zip(*totals, strict=True)
    ]


def _wilson(rate: float, size: float) -> Interval:
    pull = NORMAL_97_5**2 / size
    centre, margin = rate + pull / 2, math.sqrt(pull * max(rate * (1 - rate), 0) + pull**2 / 4)
    return Interval(rate, min(max((centre - margin) / (1 + pull), 0), rate), max((centre + margin) / (1 + pull), rate))
