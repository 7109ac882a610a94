"""What every points rule has: a total, a risk for each total, and a table of its points to show."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rulec.checker import possible_values
from rulec.evaluation.document import Grid, Section
from rulec.evaluation.metrics import Floats, sum_by
from rulec.evaluation.newton import expit, logit, solve, sums_over_events
from rulec.fitting.baseline import without_repeats
from rulec.spec.model import FORMAT_VERSION
from rulec.spec.validation import validate_spec

Line = tuple[float, float]
"""The log odds at a total of 0, and what each point adds."""

NAMED_TABLE = "Points for "
_MOST_TOTALS = 250


def totals_of(spec: Mapping[str, Any]) -> list[int] | None:
    """Every total that a spec's `score` can take, if the checker can list them."""
    totals = possible_values(validate_spec({"rulec": FORMAT_VERSION, "name": "points", **spec}), "score")
    return None if totals is None else sorted(map(int, totals))


def risk_line(totals: Floats, outcome: Floats, weights: Floats, ridge: float = 0.0) -> Line:
    distinct, position = np.unique(totals, return_inverse=True)
    people, events = sum_by(position, weights), sum_by(position, weights * outcome)
    design, start = np.c_[np.ones(len(distinct)), distinct], np.array([logit(events.sum() / people.sum()), 0])
    fitted = solve(design, people, sums_over_events(design, events), start, ridge=np.array([0, ridge]))
    return float(fitted.coefficients[0]), float(fitted.coefficients[1])


def risk_value(line: Line, totals: list[int] | None) -> dict[str, Any]:
    """The risk as a function of the total alone: a table to read it from, unless there are too many totals."""
    intercept, slope = line
    if totals is None or len(totals) > _MOST_TOTALS:
        return {"logistic": {"intercept": float(f"{intercept:.8g}"), "terms": {"score": float(f"{slope:.8g}")}}}
    risks = expit(intercept + slope * np.array(totals)).tolist()
    return {
        "by": "score",
        "table": {total: short_risk(max(risk, 1e-12)) for total, risk in zip(totals, risks, strict=True)},
    }


def short_risk(risk: float) -> float:
    """To 3 digits of the risk or of its complement, so that none becomes a certainty."""
    return round(risk, 2 - math.floor(math.log10(max(min(risk, 1 - risk), 1e-12))))


def points_section(spec: Mapping[str, Any]) -> Section:
    named = spec["inputs"] | spec.get("derived", {})

    def rows() -> Iterator[tuple[str, str, str]]:
        for key, term in spec["outputs"]["score"]["points"].items():
            declared = named.get(key, {})
            label = declared.get("label", declared.get("column", key))
            if label.startswith(NAMED_TABLE):
                label, term = label.removeprefix(NAMED_TABLE), named[key]["table"]
            for row, points in term.items() if isinstance(term, dict) else [("yes", term)]:
                yield label, "(blank)" if row == f"missing({key})" else row, str(points)

    return Section("Points", [Grid(("Variable", "", "Points"), without_repeats(list(rows())), labels=2)])
