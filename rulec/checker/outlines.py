"""What is known of a computed value without working it out for each input."""

import sys
from functools import cached_property
from typing import Literal

from rulec.checker.axes import Axis
from rulec.program.lowering import Lowering
from rulec.program.nodes import Case, Const, Node, Op, Ref
from rulec.program.quantity import Quantity

_MOST_PAIRS = 200_000


class Outlines:
    def __init__(self, lowering: Lowering) -> None:
        self._ledger, self._spec = lowering.ledger, lowering.spec
        self._listed: dict[str, set[float] | None] = {}

    @cached_property
    def fitted(self) -> set[str]:
        """The values whose numbers come from fitting. A row that those happen not to reach is no mistake."""
        models = {str(place[1]) for place in self._ledger.terms if place[-1] == "terms"}
        for name, value in self._spec.values.items():
            if (quantity := self._ledger.quantities.get(name)) and quantity.type != "text":
                is_tree = value.tree is not None and (value.compare or not quantity.whole)
                if is_tree or isinstance(self._ledger.nodes[name], Const):
                    models.add(name)
        return models

    def quantity(self, name: str) -> Quantity:
        return self._ledger.quantities.get(name) or self._ledger.unnamed[name]

    def tight_axis(self, name: str, may_list: bool = True) -> Axis:
        if name in self._spec.inputs:
            return Axis.of_input(name, self._spec.inputs[name], self._ledger.given[name])
        known = self.quantity(name)
        kind: Literal["value", "expression"] = "value" if name in self._ledger.names else "expression"
        if known.type in ("text", "boolean"):
            axis = Axis.of_values(name, "value", known.levels or [False, True])
        elif may_list and (listed := self._listing(name)):
            axis = Axis.of_values(name, "value", list(listed))
        else:
            axis = Axis(name, kind, known.low, known.high, 0 if known.whole else known.decimals)
        axis.kind, axis.can_be_blank = kind, bool(known.gaps) or kind == "expression" or not axis.low <= axis.high
        return axis

    def loose_axis(self, name: str) -> Axis:
        """A fitted probability may be anything from 0 to 1, and any other fitted number anything at all."""
        is_fitted = name not in self._spec.inputs and not self.fitted.isdisjoint(self._ledger.sources(name))
        axis = self.tight_axis(name, may_list=not is_fitted)
        if axis.words or not is_fitted:
            return axis
        low, high = (0.0, 1.0) if axis.low >= 0 and axis.high <= 1 else (-sys.float_info.max, sys.float_info.max)
        return Axis(name, axis.kind, low, high, axis.decimals, can_be_blank=axis.can_be_blank)

    def _listing(self, name: str) -> set[float] | None:
        try:
            return self._possible(Ref(name))
        except RecursionError:
            return None

    def _possible(self, node: Node) -> set[float] | None:
        """Every value of a choice among numbers, or of a sum of such, as if its tests were unrelated."""
        match node:
            case Const(value):
                return {value} if isinstance(value, float) else set()
            case Ref(name) if name not in self._ledger.input_behind:
                if name not in self._listed:
                    self._listed[name] = self._possible(self._ledger.nodes[name])
                return self._listed[name]
            case Case(arms, default):
                choices = [self._possible(value) for value in (*(value for _, value in arms), default)]
                return None if None in choices else set().union(*filter(None, choices))
            case Op("+", terms):
                totals = {0.0}
                for values in map(self._possible, terms):
                    # Sums of fractions multiply at each term, and such a list would be of no use to a table.
                    if values is None or len(totals) * len(values) > _MOST_PAIRS or not all(map(_is_plain, values)):
                        return None
                    totals = {total + value for total in totals for value in values}
                return totals
        return None


def _is_plain(value: float) -> bool:
    return round(value, 2) == value
