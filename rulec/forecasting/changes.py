"""This week's forecast in words, and what changed since the last one."""

from collections.abc import Iterator
from textwrap import fill
from typing import NamedTuple

import pandas as pd

from rulec.forecasting.forecasts import columns_of
from rulec.forecasting.panel import Panel
from rulec.rule import Rule
from rulec.words import counted

NAMED_AREAS = 30


class Issue(NamedTuple):
    """One week's rule, and its forecasts by area."""

    week: int
    rule: Rule
    areas: pd.DataFrame
    was_issued: bool
    """Whether it was read from the folder, instead of being fitted just now."""


def describe_changes(panel: Panel, current: Issue, previous: Issue | None, areas: pd.DataFrame, cut: float) -> str:
    """A few lines to read each week."""
    parts = ["\n".join(_this_week(panel, current, areas, cut))]
    if previous is None:
        parts.append("There is no earlier forecast to compare with.")
    else:
        refitted = "" if previous.was_issued else " (refitted, as the folder has no earlier forecast)"
        parts.append("\n".join([f"Since week {panel.calendar.time(previous.week)}{refitted}:", *_moves(areas)]))
        parts.append("\n".join(["The tree:", *_refit(panel, current, previous)]))
    return "\n\n".join(parts) + "\n"


def _this_week(panel: Panel, current: Issue, areas: pd.DataFrame, cut: float) -> Iterator[str]:
    outcome = panel.study.outcome
    highest = outcome.classes[-1]
    yield f"{current.rule.spec.title}, by the model {current.rule.name}"
    yield f"{outcome.describe(highest)}: the forecast is '{highest}' when the risk is above {100 * cut:g}%."
    for level in reversed(outcome.classes):
        yield f"  {level}: {(areas.prediction == level).sum():,} of {len(areas):,} areas"
    for status, rows in areas[areas.prediction.isna()].groupby("status"):
        yield _listed(f"no forecast, {status}", rows.area)


def _moves(areas: pd.DataFrame) -> list[str]:
    pairs = areas[["previous_prediction", "prediction"]].astype(object).fillna("no forecast")
    moved = areas[pairs.previous_prediction != pairs.prediction]
    groups = moved.groupby([pairs.previous_prediction, pairs.prediction], sort=False)
    return [_listed(f"from {old} to {new}", rows.area) for (old, new), rows in groups] or [
        "  No area's forecast changed."
    ]


def _refit(panel: Panel, current: Issue, previous: Issue) -> Iterator[str]:
    """Tells a change in the tree from a change in the epidemic, by giving both trees this week's data."""
    before, now = columns_of(previous.rule), columns_of(current.rule)
    if previous.rule.name != current.rule.name:
        yield f"  The last forecast was by the model {previous.rule.name}."
    for words, these, those in (("now asks", now, before), ("no longer asks", before, now)):
        if only := [panel.study.label(column) for column in these if column not in those]:
            yield f"  It {words} about: {'; '.join(only)}."
    if set(before) <= set(panel.frame) and "prediction" in previous.rule.spec.outputs:
        rows = panel.frame.iloc[panel.rows_of(current.week)]
        old, new = (
            rule.score_table(rows[columns_of(rule)]).prediction.astype(object).fillna("")
            for rule in (previous.rule, current.rule)
        )
        yield f"  On this week's data, the last tree's forecast would differ in {counted((old != new).sum(), 'area')}."


def _listed(what: str, areas: pd.Series) -> str:
    more = f", and {len(areas) - NAMED_AREAS:,} more in forecast.csv" if len(areas) > NAMED_AREAS else ""
    text = f"{what} ({len(areas):,}): {', '.join(areas[:NAMED_AREAS])}{more}"
    return fill(text, 100, initial_indent="  ", subsequent_indent="    ")
