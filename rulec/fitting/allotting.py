"""Ben Shlomo and colleagues' way from coefficients to points: choose a unit, round, and shift."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rulec.evaluation.cuts import band_table
from rulec.fitting.factors import Factor
from rulec.program.links import NORMAL_97_5
from rulec.spec.expression import as_number
from rulec.spec.faults import RulecError, suggestion

Method = Literal["full", "simplified"]
DIVISORS = {"full": 1, "simplified": 3}
_NEGLIGIBLE = math.log(1.1)


@dataclass(frozen=True)
class Unit:
    log_odds: float
    reason: str


def allot(full_points: float, method: Method) -> int:
    """Halves go away from zero. Simplified points are a third of the unrounded ones, but never lose a factor."""
    size = round(abs(full_points), 9)
    rounded = max(math.floor(size / DIVISORS[method] + 0.5), size >= 0.5)
    return int(math.copysign(rounded, full_points))


def find_factor(factors: Sequence[Factor], name: str) -> Factor:
    subjects = {factor.subject: factor for factor in factors}
    if name not in subjects:
        hint = suggestion(name, subjects) or f" Its factors are: {', '.join(subjects)}."
        raise RulecError(f"'{name}' is not a factor of this model.{hint}")
    return subjects[name]


def choose_unit(factors: Sequence[Factor], named: str | float | None, ignored: Collection[str]) -> Unit:
    """The log odds of one full point."""
    if named is not None:
        return _named_unit(factors, str(named))
    skipped = [find_factor(factors, name) for name in ignored]
    allowed = [factor for factor in factors if factor not in skipped]
    # A band's effect depends on its width, which is arbitrary.
    for choices in ([each for each in allowed if not any(x.cuts for x in each.cells)], allowed):
        sizes = [(abs(effect), each, row) for each in choices for row, effect in each.effects.items() if effect]
        if any(each.errors for each in choices):
            why = "the smallest significant coefficient"
            sizes = [(size, x, row) for size, x, row in sizes if size > NORMAL_97_5 * x.errors.get(row, math.inf)]
        else:
            lack = (
                "a band has no standard error" if all(x.cells for x in choices) else "the model has no standard errors"
            )
            why = f"the smallest coefficient that changes the odds by 10% or more, since {lack}"
            sizes = [each for each in sizes if each[0] >= _NEGLIGIBLE]
        if sizes:
            size, factor, row = min(sizes, key=lambda each: each[0])
            return Unit(size, f"that of {factor.name(row)}: {why}")
    raise RulecError("No coefficient is significant, so none can be the unit. Name one, or a number, with --unit.")


def _named_unit(factors: Sequence[Factor], named: str) -> Unit:
    sizes = {factor.name(row): abs(x) for factor in factors for row, x in factor.effects.items() if x}
    size = sizes.get(named, as_number(named))
    if size is None or size <= 0:
        hint = suggestion(named, sizes) or f" For example: {', '.join(list(sizes)[:4])}."
        raise RulecError(
            f"The unit is a number above 0, or a coefficient that is not 0, and '{named}' is neither.{hint}"
        )
    return Unit(size, f"that of {named}" if named in sizes else "as given")


def written(factor: Factor, points: dict[str, int]) -> Any:
    """A factor's term. Neighbouring bands with the same points become one."""
    if factor.is_flag:
        return points if points["false"] else points["true"]
    if len(factor.cells) != 1 or not factor.cells[0].cuts:
        return points
    (axis,) = factor.cells
    return band_table(axis.name, axis.cuts, list(points.values()), axis.whole)
