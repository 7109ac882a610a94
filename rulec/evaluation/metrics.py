"""How well scores foretell a yes-or-no outcome. A row is positive when its score is at least a threshold."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulec.program.links import NORMAL_97_5

Floats = NDArray[np.float64]

_NEAREST_TO_CERTAIN = float(np.finfo(float).eps)


class Interval(NamedTuple):
    """An estimate and its 95% interval. What is undefined is NaN."""

    estimate: float
    low: float
    high: float

    @classmethod
    def around(cls, estimate: float, standard_error: float) -> "Interval":
        margin = NORMAL_97_5 * standard_error
        return cls(float(estimate), float(estimate - margin), float(estimate + margin))


class Tally(NamedTuple):
    """The weight of events and of other rows at each distinct score, highest first. One sort serves every measure."""

    scores: Floats
    events: Floats
    others: Floats

    @classmethod
    def of(cls, outcome: ArrayLike, score: ArrayLike, weights: ArrayLike | None = None) -> "Tally":
        happened = np.asarray(outcome, dtype=float)
        weight = np.ones(len(happened)) if weights is None else np.asarray(weights, dtype=float)
        distinct, position = np.unique(np.asarray(score, dtype=float), return_inverse=True)
        events, others = (sum_by(position, weight * each, len(distinct)) for each in (happened, 1 - happened))
        return cls(distinct[::-1], events[::-1], others[::-1])

    @property
    def people(self) -> Floats:
        return self.events + self.others

    @property
    def event_rate(self) -> float:
        return float(ratio(self.events.sum(), self.people.sum()))

    def positives(self, thresholds: ArrayLike, *, strict: bool = False) -> tuple[Floats, Floats]:
        """The weight of true and of false positives at each threshold. `strict` asks for score > threshold."""
        reached = np.searchsorted(-self.scores, -np.asarray(thresholds, dtype=float), "left" if strict else "right")
        return _from_zero(self.events)[reached], _from_zero(self.others)[reached]

    def auroc(self) -> float:
        """NaN unless both outcomes occur."""
        return float(ratio(self.others @ _ahead(self.events), self.events.sum() * self.others.sum()))

    def auroc_interval(self, squares: "Tally | None" = None) -> Interval:
        """DeLong's. Sampling weights need `squares`, the tally of the same rows with their weights squared."""
        area, squares, events, others = self.auroc(), squares or self, self.events.sum(), self.others.sum()
        among_events = squares.events @ (1 - ratio(_ahead(self.others), others) - area) ** 2
        among_others = squares.others @ (ratio(_ahead(self.events), events) - area) ** 2
        variance = ratio(among_events, max(events**2 - squares.events.sum(), 0))
        variance += ratio(among_others, max(others**2 - squares.others.sum(), 0))
        return Interval(*np.clip(Interval.around(area, math.sqrt(variance)), 0, 1).tolist())

    def average_precision(self) -> float:
        precision = np.nan_to_num(ratio(self.events.cumsum(), self.people.cumsum()))
        return float(ratio(self.events @ precision, self.events.sum()))

    def caught_in_top(self, share: float) -> float:
        """The share of events among that share of people with the highest scores, with ties drawn by lot."""
        people, events = _from_zero(self.people), _from_zero(self.events)
        return float(ratio(np.interp(share * people[-1], people, events), events[-1]))

    def net_benefit(self, thresholds: ArrayLike) -> Floats:
        """True positives less false ones weighted by the threshold's odds, for each person. Scores are risks."""
        risks = np.asarray(thresholds, dtype=float)
        true, false = self.positives(risks)
        return ratio(true - false * ratio(risks, 1 - risks), self.people.sum())

    def brier(self) -> float:
        return float(ratio(self.events @ (1 - self.scores) ** 2 + self.others @ self.scores**2, self.people.sum()))

    def log_loss(self) -> float:
        risk = np.clip(self.scores, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
        return float(ratio(-self.events @ np.log(risk) - self.others @ np.log1p(-risk), self.people.sum()))


def auroc(outcome: ArrayLike, score: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The area under the ROC curve, or NaN unless both outcomes occur."""
    return Tally.of(outcome, score, weights).auroc()


def sum_by(groups: ArrayLike, weights: ArrayLike, size: int = 0) -> Floats:
    """The weight in each of the groups numbered from 0."""
    return np.bincount(np.asarray(groups), np.asarray(weights), size).astype(float, copy=False)


def ratio(top: Any, bottom: Any) -> Floats:
    """NaN where the bottom is zero."""
    quotient: Floats = np.divide(top, np.where(np.equal(bottom, 0), np.nan, bottom))
    return quotient


def _from_zero(weights: Floats) -> Floats:
    return np.concatenate([[0.0], weights.cumsum()])


def _ahead(weights: Floats) -> Floats:
    """The weight at higher scores, and half of that at the same score."""
    return np.cumsum(weights) - 0.5 * weights
