"""Forecasts for rows of the panel, always by scoring a spec."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulec.forecasting.panel import Panel
from rulec.forecasting.specs import probability_names
from rulec.rule import Rule

NO_TREE = "no training rows"


def from_tree(panel: Panel, rule: Rule | None, week: int) -> pd.DataFrame:
    rows = panel.rows_of(week)
    count, classes = rows.stop - rows.start, len(panel.study.outcome.classes)
    if rule is None:
        return _table(panel, rows, np.full((count, classes), np.nan), NO_TREE)
    results = rule.score_table(panel.frame.iloc[rows].reset_index(drop=True)[columns_of(rule)])
    risks = results[probability_names(panel.study.outcome)].to_numpy(float, na_value=np.nan)
    risks = risks if classes > 2 else np.column_stack([1 - risks, risks])
    table = _table(panel, rows, risks, results["status"].to_numpy(object))
    return table.assign(prediction=results["prediction"].to_numpy(object))


def from_comparator(panel: Panel, model: str, weeks: list[int]) -> pd.DataFrame:
    rows = slice(panel.rows_of(weeks[0]).start, panel.rows_of(weeks[-1]).stop)
    return _table(panel, rows, *panel.comparators[model].forecast(panel.frame.iloc[rows]))


def columns_of(rule: Rule) -> list[str]:
    return list(rule.spec.columns.values())


def for_users(forecasts: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """With times for the numbers of weeks, and names for those of classes."""
    outcome = panel.study.outcome
    table = with_times(forecasts, panel)
    if len(outcome.classes) > 2:
        table = table.rename(columns=dict(enumerate(probability_names(outcome))))
    if outcome.levels:
        return table.drop(columns=[0, 1], errors="ignore").assign(
            outcome=table.outcome.map(dict(enumerate(outcome.classes)))
        )
    return table.drop(columns=[0, 1]).astype({"outcome": "Int64"})


def with_times(table: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    times = table.week.map({week: panel.calendar.time(week) for week in table.week.unique()})
    return table.assign(week=times).rename(columns={"week": "time"})


def _table(panel: Panel, rows: slice, risks: NDArray[Any], status: object) -> pd.DataFrame:
    """`probability` is that of the event, or of the highest level."""
    known = {"area": panel.areas[rows], "week": panel.weeks[rows], "probability": risks[:, -1]}
    return pd.DataFrame(known).assign(outcome=panel.outcome[rows]).join(pd.DataFrame(risks)).assign(status=status)
