"""What a backtest found, before it is laid out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rulec.evaluation.document import Grid, decimal
from rulec.forecasting import measures
from rulec.forecasting.forecasts import columns_of
from rulec.forecasting.panel import Panel
from rulec.rule import Rule
from rulec.words import counted


@dataclass(frozen=True)
class Replayed:
    panel: Panel
    forecasts: pd.DataFrame
    rules: Mapping[str, Mapping[int, Rule]]
    """By model and week."""

    @property
    def classes(self) -> int:
        return len(self.panel.study.outcome.classes)

    @cached_property
    def weekly(self) -> pd.DataFrame:
        return measures.by_week(self.forecasts, self.classes)

    @cached_property
    def areas(self) -> pd.DataFrame:
        return measures.by_area(self.forecasts, self.classes)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return measures.summary(self.weekly)

    @cached_property
    def net_benefit(self) -> pd.DataFrame:
        study = self.panel.study
        return measures.net_benefits(self.forecasts, self.classes, study.baseline, study.exchange_rate)

    def feature_use(self) -> pd.DataFrame:
        """The share of each model's trees that ask about each of its features."""
        shares = {}
        for model, rules in self.rules.items():
            uses = Counter(column for rule in rules.values() for column in columns_of(rule))
            if rules:
                shares[model] = {name: uses[name] / len(rules) for name in self.panel.study.models[model].features}
        return pd.DataFrame(shares)

    def warnings(self) -> list[str]:
        study, ahead = self.panel.study, self.panel.study.outcome.span[-1]
        leak = (
            f"The paper's timing leaks: each tree learned from outcomes up to {counted(ahead - 1, 'week')} after its "
            "own, so no forecaster could have made these forecasts."
        )
        return [leak] if study.timing == "paper" and ahead > 1 else []

    def notes(self) -> list[str]:
        notes = list(self.panel.notes)
        for model, rows in self.forecasts.groupby("model", sort=False):
            if len(reasons := rows.status[rows.probability.isna()]):
                commonest = reasons.value_counts().index[0]
                notes.append(
                    f"{model} has no forecast for {len(reasons):,} of {len(rows):,} area-weeks. "
                    f"The commonest reason is '{commonest}'."
                )
        if self.summary.weeks.nunique() > 1:
            notes.append("The models have an auROC in different weeks, so compare them week by week.")
        return notes


def summary_table(summary: pd.DataFrame) -> Grid:
    columns = ["Model", "Weeks", "Mean auROC", "Lowest auROC", "Weeks above 0.8", "Mean regret", "Maximum regret"]
    return Grid(columns, [[str(model), *map(shown, row)] for model, *row in summary.itertuples()])


def shown(value: float, digits: int = 3) -> str:
    return decimal(value, 0 if isinstance(value, int) else digits)
