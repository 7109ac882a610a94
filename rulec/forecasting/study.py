"""The study file: a panel, an outcome, the models to compare, and how they are fitted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NoReturn, Self

from pydantic import BeforeValidator, Field, model_validator

from rulec.spec.faults import Fault, Place, RuleError, suggestion
from rulec.spec.model import Finite, Identifier, Part, Text
from rulec.spec.source import Source
from rulec.spec.validation import validate
from rulec.words import counted

MAX_AHEAD = 104
MAX_DEPTH = 8


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _check_distinct(given: object) -> object:
    items = given if isinstance(given, list) else []
    if repeated := [item for item in items if items.count(item) > 1]:
        raise ValueError(f"'{repeated[0]}' is listed twice.")
    return given


Names = Annotated[list[Text], BeforeValidator(_check_distinct), BeforeValidator(_as_list)]
Count = Annotated[int, Field(ge=1, le=10_000)]


class Outcome(Part):
    when: Text | None = None
    levels: dict[Annotated[Text, Field(min_length=1)], Text] = {}
    """A condition for each level, from the lowest level to the highest."""
    ahead: Annotated[list[Annotated[int, Field(ge=1, le=MAX_AHEAD)]], BeforeValidator(_as_list)]
    label: Text | None = None

    @model_validator(mode="after")
    def _is_one_outcome(self) -> Self:
        if (self.when is None) == (not self.levels) or len(self.levels) == 1:
            raise ValueError("Give either 'when', a condition, or 'levels', with a condition for each of two or more.")
        if len(set(self.levels.values())) < len(self.levels):
            raise ValueError("Two levels have the same condition.")
        if len(self.ahead) not in (1, 2) or self.ahead != sorted(self.ahead):
            raise ValueError("'ahead' is a number of weeks, such as 3, or the first and last of a span, as in [1, 3].")
        return self

    @property
    def span(self) -> range:
        return range(self.ahead[0], self.ahead[-1] + 1)

    @property
    def classes(self) -> list[str]:
        return list(self.levels) or ["no", "yes"]

    @property
    def horizon(self) -> str:
        first, last = self.span[0], self.span[-1]
        return f"in {counted(last, 'week')}" if first == last else f"in any week from {first} to {last} ahead"

    def describe(self, level: str | None = None) -> str:
        subject = self.label or self.when or "Level"
        return f"{subject} is {level} {self.horizon}" if level and self.levels else f"{subject} {self.horizon}"


class Crosswalk(Part):
    file: Text
    county: Text
    """The column of the smaller units, in the data and in the crosswalk. `area` is the crosswalk's other column."""
    sum: Annotated[Names, Field(min_length=1)]


class Rates(Part):
    of: Annotated[Names, Field(min_length=1)]
    per: Text


class Model(Part):
    """A tree on `features`, or a fixed `rule`."""

    features: Names = []
    window: Count | None = None
    rule: Text | None = None
    output: Text | None = None
    at_least: Text | None = None
    columns: dict[Text, Text] = {}
    start: Text | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.features) == bool(self.rule):
            raise ValueError("Give either 'features', for a tree that is refitted each week, or a fixed 'rule'.")
        for key in ("window",) if self.rule else ("output", "at_least", "columns"):
            if getattr(self, key):
                raise ValueError(f"'{key}' does not apply to {'a fixed rule' if self.rule else 'a tree'}.")
        return self


class Search(Part):
    by: Literal["area", "time"] = "area"
    folds: Annotated[int, Field(ge=2, le=100)] = 10
    depths: Annotated[list[Annotated[int, Field(ge=1, le=MAX_DEPTH)]], BeforeValidator(_as_list)] = Field(
        default=[2, 3, 4], min_length=1
    )
    criteria: Annotated[list[Literal["gini", "entropy"]], BeforeValidator(_as_list)] = Field(
        default=["gini", "entropy"], min_length=1
    )
    min_leaf: Count = 1


class Report(Part):
    baseline: Text | None = None
    weeks: Names = []
    shap: bool = True


class Study(Part):
    title: Text | None = None
    data: Text
    sheet: Text | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    area: Text
    time: Text
    weight: Text | None = None
    crosswalk: Crosswalk | None = None
    rates: Rates | None = None
    derived: dict[Identifier, Text] = {}
    changes: Names = []
    labels: dict[Text, Text] = {}
    outcome: Outcome
    models: Annotated[dict[Identifier, Model], Field(min_length=1)]
    model: Text | None = None
    timing: Literal["honest", "paper"] = "honest"
    window: Count | None = None
    class_weight: Literal["balanced", "none"] = "balanced"
    tuning: Search = Field(default_factory=Search)
    retune_every: Count = 1
    start: Text | None = None
    end: Text | None = None
    exchange_rate: Annotated[Finite, Field(ge=0)] = 1.0
    map: Text | None = None
    report: Report = Field(default_factory=Report)

    @property
    def trees(self) -> list[str]:
        return [name for name, model in self.models.items() if model.features]

    @property
    def main(self) -> str:
        """The model that the weekly job uses and the report looks into: by default the tree with most features."""
        return self.model or max(reversed(self.models), key=lambda name: len(self.models[name].features))

    @property
    def baseline(self) -> str:
        return self.report.baseline or ("naive" if "naive" in self.models else next(iter(self.models)))

    def label(self, column: str) -> str:
        changed = column.removesuffix("_change")
        if column not in self.labels and changed in self.labels and changed in self.changes:
            return f"{self.labels[changed]}, weekly change"
        return self.labels.get(column, column)


def threshold(exchange_rate: float) -> float:
    """The risk above which an alert adds to both net benefits, when a false alert costs this many true ones."""
    return round(float(exchange_rate / (1 + exchange_rate)), 4)


@dataclass(frozen=True)
class StudyFile:
    study: Study
    source: Source

    @classmethod
    def read(cls, path: str | Path) -> "StudyFile":
        source = Source.read(path)
        study = validate(Study, source.data(), source)
        source.refuse(_faults(study))
        return cls(study, source)

    def beside(self, name: str) -> Path:
        return Path(self.source.name).parent / name

    def existing(self, name: str, place: Place) -> Path:
        if not self.beside(name).is_file():
            self.refuse(f"There is no file {self.beside(name)}. A path here starts from the study's folder.", place)
        return self.beside(name)

    def refuse(self, message: str, place: Place) -> NoReturn:
        raise RuleError([self.source.locate(Fault(message, place))])


def _faults(study: Study) -> list[Fault]:
    faults = [
        Fault(f"There is no model named '{name}'.{suggestion(name, study.models)}", place)
        for name, place in ((study.model, ("model",)), (study.report.baseline, ("report", "baseline")))
        if name and name not in study.models
    ]
    first = {name.lower(): name for name in reversed(study.models)}
    return faults + [
        Fault(f"'{name}' and '{first[name.lower()]}' would share a folder. Rename one.", ("models", name))
        for name in study.models
        if first[name.lower()] != name
    ]
