"""What each column that a model sees is, in terms of the user's own columns."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from rulec.converters.columns import Column, Level
from rulec.converters.cuts import Floats, above, below, raw_cuts

FUNCTIONS: dict[str, tuple[Callable[..., Floats], str]] = {
    "+": (np.add, "({} + {})"),
    "*": (np.multiply, "({} * {})"),
    "/": (np.divide, "({} / {})"),
    "clip": (np.clip, "clamp({}, {}, {})"),
    "log": (np.log, "ln({})"),
    "log1p": (np.log1p, "ln({} + 1)"),
    "log2": (np.log2, "(ln({}) / ln(2))"),
    "log10": (np.log10, "(ln({}) / ln(10))"),
    "sqrt": (np.sqrt, "sqrt({})"),
}
"""Functions that never fall: how the model computes each, and how a spec writes it."""
RISING = ("log", "log1p", "log2", "log10", "sqrt")
"""Those that a model can take only of some values."""


class Step(NamedTuple):
    function: str
    constants: tuple[float, ...] = ()

    def __call__(self, values: Any) -> Floats:
        return FUNCTIONS[self.function][0](values, *self.constants)


@dataclass(frozen=True)
class Curve:
    """A column or a computed value, put through functions that never fall."""

    source: "Column | Computed"
    steps: tuple[Step, ...] = ()
    fill: Level | None = None
    """What is put in for a blank, before the steps."""
    filled: tuple[int, float] | None = None
    """If the model imputes after some steps: after how many, and what. `fill` may then miss that by a rounding."""

    def at(self, values: Any) -> Floats:
        result = np.asarray(values, float)
        with np.errstate(all="ignore"):
            for step in self.steps:
                result = step(result)
        return result

    def cuts(self, bounds: Any) -> Floats:
        """The source's cuts for bounds on the result."""
        bounds = np.asarray(bounds, float)
        return raw_cuts(self.at, bounds) if self.steps else bounds

    @property
    def blank(self) -> float:
        done, value = self.filled or (0, self.fill)
        return math.nan if value is None else float(Curve(self.source, self.steps[done:]).at([value])[0])


@dataclass(eq=False)
class Lookup:
    """A number for each level of a column. A level that is not listed has `other`."""

    source: Column
    values: Mapping[Level, float]
    other: float
    blank: float
    fill: Level | None = None

    def at(self, values: Sequence[Level]) -> Floats:
        return np.array([self.values.get(value, self.other) for value in values], float)

    @property
    def edges(self) -> list[float]:
        return [edge for level in self.values if not isinstance(level, str) for edge in (below(level), level)]


@dataclass(frozen=True, eq=False)
class Stairs:
    """A number for each bin. There is one more value than there are edges, and each edge is a cut."""

    source: "Column | Computed"
    edges: Sequence[float]
    values: Sequence[float]
    blank: float
    fill: Level | None = None

    def at(self, values: Any) -> Floats:
        bins = np.searchsorted(self.edges, values) if self.edges else np.zeros(len(values), int)
        return np.take(np.array(self.values, float), bins)


@dataclass(frozen=True)
class Product:
    factors: tuple["Feature", ...]


@dataclass(frozen=True)
class Replaced:
    """A value that stands for "not measured", such as 0 or -999, swapped for another."""

    curve: Curve
    sentinel: Level
    fill: Level


@dataclass(frozen=True)
class Formula:
    text: str
    columns: tuple[Column, ...]
    compute: Callable[[Mapping[Column, Any]], Any] = field(compare=False)


class Piece(NamedTuple):
    """Between two knots: the coefficients of the first, second and later powers of the distance from `start`."""

    low: float
    high: float
    start: float
    coefficients: Sequence[float]


@dataclass(frozen=True, eq=False)
class Spline:
    """A continuous function: its value at the first knot, and what each piece adds to that."""

    curve: Curve
    base: float
    pieces: Sequence[Piece]
    period: tuple[float, float] | None = None


Computed = Product | Replaced | Formula | Spline
Feature = Curve | Lookup | Stairs


def mapped(feature: Lookup | Stairs, function: Callable[[Floats], Any] | Step) -> Lookup | Stairs:
    """The same levels or bins with other values."""
    with np.errstate(all="ignore"):
        if isinstance(feature, Stairs):
            *values, blank = map(float, function(np.array([*feature.values, feature.blank])))
            return replace(feature, values=values, blank=blank)
        *values, other, blank = map(float, function(np.array([*feature.values.values(), feature.other, feature.blank])))
    return replace(feature, values=dict(zip(feature.values, values, strict=True)), other=other, blank=blank)


F = TypeVar("F", bound=Feature)


def then(feature: F, *steps: Step) -> F:
    result: Any = feature
    for step in steps:
        result = replace(result, steps=(*result.steps, step)) if isinstance(result, Curve) else mapped(result, step)
    return cast(F, result)


def rising(feature: F, function: str) -> F:
    restrict(feature, low={"log1p": above(-1.0), "sqrt": 0.0}.get(function, above(0.0)))
    return then(feature, Step(function))


def restrict(feature: Feature, low: float, high: float = math.inf) -> None:
    """Notes that the model has an answer only while a feature is within these bounds."""
    if isinstance(feature, Curve) and isinstance(column := feature.source, Column):
        before, last = feature.cuts([below(low), high]).tolist()
        if feature.at([before])[0] < low:
            column.low = max(column.low, above(before))
        if feature.at([above(last)])[0] > high:
            column.high = min(column.high, last)


def is_indicator(feature: Feature) -> bool:
    """Whether it says only if its column is blank."""
    return isinstance(feature, Stairs) and not feature.edges and feature.fill is None


def fills_exactly(feature: Feature) -> bool:
    """Whether a blank gives just what the value that is filled in for it would."""
    return feature.fill is None or bool(feature.at([feature.fill])[0] == feature.blank)


def roots(feature: Feature) -> Iterator[tuple[Column, Feature]]:
    """Each column that a feature reads, with the feature that reads it directly."""
    match feature.source:
        case Column() as column:
            yield column, feature
        case Product(factors):
            for factor in factors:
                yield from roots(factor)
        case Replaced(curve) | Spline(curve):
            yield from roots(curve)
        case Formula(_, columns):
            yield from ((column, feature) for column in columns)


def still_blank(feature: Feature) -> list[Column]:
    """The columns whose blanks have come this far as NaN."""
    return [
        column
        for column, reader in roots(feature)
        if (reader.fill is None if isinstance(reader, Curve) else math.isnan(reader.blank))
    ]


def refuse_blanks(features: Sequence[Feature]) -> None:
    """Notes that the features go to something that has no answer for NaN."""
    for feature in features:
        for column in still_blank(feature):
            column.refuses_blanks = True
        if isinstance(feature, Lookup) and math.isnan(feature.other):
            known = list(feature.source.known)
            feature.source.encode(
                [x for x, y in zip(known, feature.at(known), strict=True) if not math.isnan(y)], closed=True
            )


def route_blanks(feature: Feature, learned: bool) -> None:
    """Notes that a tree splits on the feature, and whether its splits show that training had blanks there."""
    for column in still_blank(feature):
        column.routes_blanks = True
        column.saw_blanks |= learned
