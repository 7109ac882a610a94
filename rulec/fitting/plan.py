"""The choices of a fit. They have the same names in a file, on the command line and in Python."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import AfterValidator, BeforeValidator, Field

from rulec import files
from rulec.evaluation.cohort import Cohort, read_cohort
from rulec.spec.model import Finite, Identifier, Part, Span, Text
from rulec.spec.source import Source
from rulec.spec.validation import validate
from rulec.tables.reading import read_table

MOST_CONDITIONS = 30


def _rising(cuts: list[float]) -> list[float]:
    if any(low >= high for low, high in pairwise(cuts)):
        raise ValueError("List the cuts from lowest to highest, each once.")
    return cuts


def _not_one(folds: int) -> int:
    if folds == 1:
        raise ValueError("Give at least 2 folds, or 0 for no cross-validation.")
    return folds


Columns = Annotated[list[Text], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Cuts = Annotated[
    list[Finite],
    Field(max_length=100),
    BeforeValidator(lambda given: [] if isinstance(given, str) and given == "auto" else given),
    AfterValidator(_rising),
]
"""No cuts leaves them to be chosen."""
Folds = Annotated[int, Field(ge=0, le=100), AfterValidator(_not_one)]
Share = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0)]
Blanks = Literal["auto", "level", "impute", "drop"]


class Description(Part):
    """What a card should say of an input, and the data cannot."""

    label: Text | None = None
    help: Text | None = None
    unit: Text | None = None
    range: Span | None = None
    levels: list[Text] | None = None
    """The order in which to show a category's levels."""


class Choices(Part):
    """What every way of making a rule from a cohort takes."""

    outcome: Text | None = None
    event: Text | None = None
    name: Identifier | None = None
    title: Text | None = None
    weights: Text | None = None
    counts: Text | None = None
    sheet: Text | None = None
    decimal: Literal[".", ","] | None = None
    test_size: Share = 0
    seed: Seed = 0

    def cohort(self, data: Any, wanted: Iterable[str] = ()) -> Cohort:
        assert self.outcome is not None
        table = read_table(data, [self.outcome, *wanted], sheet=self.sheet, decimal=self.decimal)
        return read_cohort(table, self.outcome, self.event, self.weights, self.counts)


class Plan(Choices):
    outcome: Text
    use: Columns = []
    exclude: Columns = []
    categorical: Columns = []
    default: dict[Text, Text] = {}
    inputs: dict[Text, Description] = {}
    folds: Folds = 5

    def named_columns(self) -> Iterator[str]:
        """Every column that some choice treats as a variable."""
        yield from (*self.use, *self.categorical, *self.default, *self.inputs)

    def save(self, path: str | Path) -> None:
        chosen = {key: value for key, value in self.model_dump(exclude_none=True).items() if value not in ([], {})}
        files.write(path, yaml.safe_dump(chosen, allow_unicode=True, sort_keys=False, default_flow_style=None))


class LogisticPlan(Plan):
    folds: Folds = 10
    bands: dict[Text, Cuts] = {}
    reference: dict[Text, Text] = {}
    merge: dict[Text, list[list[Text]]] = {}
    blanks: Blanks = "auto"
    blanks_in: dict[Text, Blanks] = {}
    neighbours: Annotated[int, Field(ge=1, le=100)] = 5

    def named_columns(self) -> Iterator[str]:
        yield from (*super().named_columns(), *self.bands, *self.reference, *self.merge, *self.blanks_in)


class TreePlan(Plan):
    depths: Annotated[list[Annotated[int, Field(ge=1, le=12)]], Field(min_length=1)] = [1, 2, 3, 4, 5]
    min_leaf: Annotated[int, Field(ge=1)] = 20


class PointsPlan(Plan):
    conditions: Annotated[int, Field(ge=1, le=MOST_CONDITIONS)] = 5
    max_points: Annotated[int, Field(ge=1, le=100)] = 5
    ridge: Annotated[Finite, Field(gt=0, le=1e6)] = 1
    bands: dict[Text, Cuts] = {}
    force: Columns = []
    increasing: Columns = []
    decreasing: Columns = []

    def named_columns(self) -> Iterator[str]:
        yield from (*super().named_columns(), *self.bands, *self.force, *self.increasing, *self.decreasing)


class Scaling(Choices):
    """The choices in turning a logistic rule into points."""

    method: Literal["full", "simplified"]
    output: Text | None = None
    unit: Text | None = None
    unit_ignores: Columns = []
    shift: Text | None = None
    bands: dict[Text, Cuts] = {}


PLANS: dict[str, type[Plan]] = {"logistic": LogisticPlan, "tree": TreePlan, "points": PointsPlan}
Chosen = TypeVar("Chosen", bound=Plan)


def make_plan(kind: type[Chosen], path: str | Path | None, choices: Mapping[str, Any]) -> Chosen:
    """A file's choices, overridden by those given. Choices for single columns are added to the file's."""
    source = Source.read(path) if path else None
    merged = dict(source.data()) if source else {}
    for key, value in choices.items():
        if isinstance(value, Mapping) and isinstance(merged.get(key), dict):
            merged[key] = {**merged[key], **value}
        elif value is not None:
            merged[key] = value
    return validate(kind, merged, source)
