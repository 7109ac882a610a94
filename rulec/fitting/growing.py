"""Finds the leaves that scikit-learn's trees of every depth would have, in one pass over rows sorted once.

scikit-learn sorts each feature again at each node, which is most of its time. It also settles ties by its random
state and by rounding, so the growing stops at any tie that matters, and leaves the deeper trees to it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TIE = 1e-9
"""Costs or shares closer than this could change places by rounding."""
_NEAREST_VALUES = 3e-7
"""scikit-learn does not split between values that are within about 1e-7 of each other."""


class Node(NamedTuple):
    order: Array
    """For each feature, the node's training rows from its lowest value to its highest."""
    test: Array
    totals: Array
    """Each class's training weight."""


class _Cut(NamedTuple):
    cost: float
    feature: int
    low: float
    high: float
    """The values on either side. Infinity stands for the blanks."""
    blanks_left: bool

    def sends_left(self, values: Array) -> Array:
        threshold = np.float64(self.low / 2 + self.high / 2)
        return ~(values > threshold) if self.blanks_left else values <= threshold


class _Tie(Exception):
    pass


def _gini(weights: Array) -> Any:
    total = weights.sum(axis=0)
    return total - np.einsum("ij,ij->j", weights, weights) / total


def _entropy(weights: Array) -> Any:
    total = weights.sum(axis=0)
    return total * np.log(total) - np.einsum("ij,ij->j", weights, np.log(weights))


COSTS: dict[str, Callable[[Array], Any]] = {"gini": _gini, "entropy": _entropy}
"""A node's impurity times its weight, for each column of class weights."""


@dataclass(frozen=True)
class Grower:
    columns: Array
    """One row of float32 for each feature, with NaN for a blank."""
    weights: Array
    """One row for each class: the weight of each of its rows, and 0 for the others."""
    criterion: str
    min_samples_leaf: int

    def levels(self, order: Array, test: Array, deepest: int) -> Iterator[list[Node]]:
        """The leaves of the tree of depth 1, then 2, and so on, until a tie."""
        leaves = [self._node(order, test)]
        for depth in range(1, deepest + 1):
            try:
                leaves = [child for leaf in leaves for child in self._children(leaf, last=depth == deepest)]
            except _Tie:
                return
            yield leaves

    def _node(self, order: Array, test: Array) -> Node:
        return Node(order, test, self.weights.take(order[0], axis=1).sum(axis=1))

    def _children(self, node: Node, last: bool) -> list[Node]:
        split = self._best_split(node) if np.count_nonzero(node.totals) > 1 else None
        if split is None:
            return [node]
        goes_left = split.sends_left(self.columns[split.feature])
        order = node.order[:1] if last else node.order
        left, test_left = goes_left.take(order).ravel(), goes_left.take(node.test)
        return [
            self._node(order.compress(side).reshape(len(order), -1), node.test.compress(test_side))
            for side, test_side in ((left, test_left), (~left, ~test_left))
        ]

    def _best_split(self, node: Node) -> _Cut | None:
        cost = COSTS[self.criterion]
        found = [cut for feature in range(len(node.order)) for cut in self._best_cuts(node, feature)]
        if not found:
            return None
        best, *others = sorted(found)
        tied = best.cost + TIE * node.totals.sum()
        if cost(_positive(node.totals[:, None]))[0] < tied or best.high - best.low < _NEAREST_VALUES:
            raise _Tie
        if not all(self._part_alike(node, best, cut) for cut in others if cut.cost < tied):
            raise _Tie
        lowest = self.columns[best.feature, node.order[best.feature, 0]]
        if best.high == np.inf and best.low - lowest < _NEAREST_VALUES:
            raise _Tie  # Versions of scikit-learn differ on parting the blanks from a constant.
        return best

    def _part_alike(self, node: Node, *cuts: _Cut) -> bool:
        """Whether two cuts make the same two groups of the node's rows, so that either would do."""
        rows = np.concatenate([node.order[0], node.test])
        agree = np.equal(*(cut.sends_left(self.columns[cut.feature].take(rows)) for cut in cuts))
        return bool(agree.all() or not agree.any())

    def _best_cuts(self, node: Node, feature: int) -> Iterator[_Cut]:
        """The two best with the blanks on each side. Blanks sort last, and may also be parted from all the rest."""
        rows, least, cost = node.order[feature], self.min_samples_leaf, COSTS[self.criterion]
        values = self.columns[feature].take(rows)
        known = int(values.searchsorted(np.float32("nan")))
        blanks, values[known:] = len(rows) - known, np.inf
        every_end = np.flatnonzero(values[1:] > values[:-1])
        running = self.weights.take(rows, axis=1).cumsum(axis=1)
        for moved in (0, blanks) if blanks and known else (0,):
            ends = every_end[
                every_end.searchsorted(least - 1 - moved) : every_end.searchsorted(len(rows) - least - moved)
            ]
            left = running.take(ends, axis=1)
            if moved:
                left += running[:, -1:] - running[:, known - 1 : known]
            costs = cost(_positive(node.totals[:, None] - left)) + cost(_positive(left))
            for _ in range(min(2, len(ends))):
                end = ends[at := costs.argmin()]
                # Where training had no blank, one goes to the larger side.
                blanks_left = bool(moved) if blanks else bool(2 * (end + 1) > len(rows))
                yield _Cut(costs[at], feature, float(values[end]), float(values[end + 1]), blanks_left)
                costs[at] = np.inf


def _positive(weights: Array) -> Array:
    """Keeps logarithms and shares defined where a class is absent."""
    floored: Array = np.maximum(weights, 1e-100)
    return floored
