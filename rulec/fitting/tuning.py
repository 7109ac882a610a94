"""Chooses a tree's criterion and depth by cross-validated auROC, as `GridSearchCV` would, but sooner."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier

from rulec.evaluation.metrics import Tally
from rulec.fitting.growing import COSTS, TIE, Array, Grower

Fold = tuple[Array, Array]
"""The positions of the rows to fit, and of those to score."""
_ROWS_FOR_THREADS = 12_000
"""On fewer, each NumPy call is so short that threads spend longer on handing over the interpreter than they save."""


class Setting(NamedTuple):
    criterion: str
    depth: int


class _Rows(NamedTuple):
    columns: Array
    order: Array
    classes: Array
    weights: Array

    def class_weights(self, rows: Array) -> Array:
        return np.bincount(self.classes.take(rows), self.weights.take(rows), self.classes.max() + 1)


class _Leaves(NamedTuple):
    """For each class and leaf, the class's share of the training weight there, and its weight of test rows."""

    shares: Array
    tested: Array

    def nearly_tie(self) -> bool:
        ranked = np.sort(self.shares)
        return bool(((np.diff(ranked) < TIE) & (ranked[:, 1:] > 0) & (ranked[:, :-1] < 1)).any())

    def auroc(self) -> float:
        """That of the second of two classes, or the mean of each of several against the rest."""
        classes = range(len(self.shares)) if len(self.shares) > 2 else [1]
        tallies = (_tally(self.shares[c], self.tested[c], self.tested.sum(axis=0) - self.tested[c]) for c in classes)
        areas = [area for area in map(Tally.auroc, tallies) if not np.isnan(area)]
        return float(np.mean(areas)) if areas else 0.5


@dataclass(frozen=True)
class Tuning:
    """The settings to try, and what every tree that is tried has in common."""

    depths: Sequence[int] = (2, 3, 4)
    criteria: Sequence[str] = ("gini", "entropy")
    balanced: bool = False
    min_samples_leaf: int = 1

    def fit(self, setting: Setting, features: Any, outcome: ArrayLike, weights: ArrayLike | None = None) -> Any:
        return DecisionTreeClassifier(
            criterion=setting.criterion,
            max_depth=setting.depth,
            class_weight="balanced" if self.balanced else None,
            min_samples_leaf=self.min_samples_leaf,
            random_state=0,
        ).fit(features, outcome, sample_weight=weights)

    def scores(
        self, features: Any, outcome: ArrayLike, folds: Iterable[Fold], weights: ArrayLike | None = None
    ) -> dict[Setting, float]:
        """Each setting's mean auROC over the folds. A fold with one class on either side is left out."""
        x, y = np.asarray(features, dtype=np.float32), np.unique(outcome, return_inverse=True)[1]
        w = np.ones(len(y)) if weights is None else np.asarray(weights, dtype=float)
        usable = [fold for fold in folds if all(len(rows) and np.ptp(y[rows]) for rows in fold)]
        if not usable:
            return {Setting(criterion, depth): np.nan for criterion in self.criteria for depth in self.depths}
        rows = _Rows(np.ascontiguousarray(x.T), np.argsort(x.T), y, w)
        with ThreadPoolExecutor(cpu_count() if len(y) >= _ROWS_FOR_THREADS else 1) as pool:
            by_fold = list(pool.map(lambda fold: self._score_fold(rows, fold), usable))
        return {setting: float(np.mean([fold[setting] for fold in by_fold])) for setting in by_fold[0]}

    def choose(
        self, features: Any, outcome: ArrayLike, folds: Iterable[Fold], weights: ArrayLike | None = None
    ) -> Setting:
        """The best setting, or the first of those that tie."""
        scores = self.scores(features, outcome, folds, weights)
        return max(scores, key=lambda setting: round(scores[setting], 13))

    def _score_fold(self, rows: _Rows, fold: Fold) -> dict[Setting, float]:
        grown = dict(self._grow(rows, fold))
        settings = (Setting(criterion, depth) for criterion in self.criteria for depth in self.depths)
        return {setting: (grown.get(setting) or self._fit_fold(setting, rows, fold)).auroc() for setting in settings}

    def _grow(self, rows: _Rows, fold: Fold) -> Iterator[tuple[Setting, _Leaves]]:
        """The leaves of those trees that are certain without asking scikit-learn."""
        train, test = fold
        weights = np.equal.outer(np.arange(rows.classes.max() + 1), rows.classes) * rows.weights
        weights *= np.bincount(train, minlength=len(rows.classes))
        if self.balanced:
            weights /= np.bincount(rows.classes[train], minlength=len(weights)).clip(1)[:, None]
        order = rows.order[weights.sum(axis=0)[rows.order] > 0].reshape(len(rows.order), -1)
        for criterion in COSTS.keys() & self.criteria:
            grower = Grower(rows.columns, weights, criterion, self.min_samples_leaf)
            for depth, nodes in enumerate(grower.levels(order, test, max(self.depths)), 1):
                totals = np.transpose([node.totals for node in nodes])
                tested = np.transpose([rows.class_weights(node.test) for node in nodes])
                if not (leaves := _Leaves(totals / totals.sum(axis=0), tested)).nearly_tie():
                    yield Setting(criterion, depth), leaves

    def _fit_fold(self, setting: Setting, rows: _Rows, fold: Fold) -> _Leaves:
        train, test = fold
        model = self.fit(setting, rows.columns.T[train], rows.classes[train], rows.weights[train])
        reached = model.apply(rows.columns.T[test])
        leaves = np.unique(reached)
        tested = np.transpose([rows.class_weights(test[reached == leaf]) for leaf in leaves])
        shares = np.zeros_like(tested)
        shares[model.classes_] = model.tree_.value[leaves, 0].T
        return _Leaves(shares, tested)


def _tally(scores: Array, events: Array, others: Array) -> Tally:
    return Tally.of(np.repeat([1, 0], len(scores)), np.tile(scores, 2), np.concatenate([events, others]))
