"""A points score of a few conditions, found by search."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rulec.evaluation.cohort import Cohort
from rulec.fitting.candidates import FEWEST_ROWS, Candidates, candidates
from rulec.fitting.findings import FittedRule
from rulec.fitting.plan import PointsPlan, make_plan
from rulec.fitting.procedure import Model, fit
from rulec.fitting.scores import points_section, risk_line, risk_value, totals_of
from rulec.fitting.search import Search
from rulec.fitting.variables import Variable, cuts_for
from rulec.spec.faults import RulecError
from rulec.words import counted


def fit_points(data: Any, outcome: str | None = None, *, plan: str | Path | None = None, **choices: Any) -> FittedRule:
    """A points score from a file or frame. `choices` are the keys of a plan, and override its file."""
    chosen = make_plan(PointsPlan, plan, {"outcome": outcome, **choices})
    return fit(data, chosen, partial(_model, chosen), chosen.bands)


def candidate_groups(cohort: Cohort, variables: Sequence[Variable], plan: PointsPlan) -> list[Candidates]:
    weights = cohort.fitting_weights
    return [
        candidates(each.at(cohort.rows).with_seen_levels(), cohort.outcome, weights, cuts_for(each, cohort, plan.bands))
        for each in variables
    ]


def _model(plan: PointsPlan, cohort: Cohort, variables: Sequence[Variable], final: bool) -> Model:
    groups = [group for group in candidate_groups(cohort, variables, plan) if len(group.conditions)]
    forced, signs = _constraints(plan, cohort, variables, {group.variable.name for group in groups})
    weights = cohort.fitting_weights
    points = groups and Search(groups, cohort.outcome, weights, plan.ridge, forced, signs).run(
        plan.conditions, plan.max_points
    )
    if not points:
        allowed = " that the choices allow" if forced or signs else ""
        raise RulecError(f"No condition{allowed} tells the rows of {cohort.table.name} with the outcome from the rest.")
    scoring = [(group, points[group.variable.name]) for group in groups if group.variable.name in points]
    inputs = {group.variable.name: group.variable.declared for group, _ in scoring}
    terms = {group.variable.name: group.table(own) for group, own in scoring}
    totals = np.sum([group.by_cell(own)[group.cells] for group, own in scoring], axis=0)
    line = risk_line(totals, cohort.outcome, weights, plan.ridge * sum(int(own @ own) for _, own in scoring))
    score = {"score": {"label": "Score", "points": terms}}
    size = sum(int(np.count_nonzero(own)) for _, own in scoring)
    return Model(
        inputs=inputs,
        outputs=score | {"probability": risk_value(line, totals_of({"inputs": inputs, "outputs": score}))},
        method=f"Points score of {counted(size, 'condition')}",
        used=cohort,
        notes=[
            f"'{group.variable.column}' has under {FEWEST_ROWS} blanks, so a blank scores as its typical value does."
            for group, _ in scoring
            if 0 < weights @ group.variable.blank < FEWEST_ROWS
        ],
        details={"conditions": size, "points": terms, "intercept": line[0], "log_odds_per_point": line[1]},
        sections=[points_section({"inputs": inputs, "outputs": score})],
    )


def _constraints(
    plan: PointsPlan, cohort: Cohort, variables: Sequence[Variable], usable: set[str]
) -> tuple[list[str], dict[str, int]]:
    by_column = {each.column: each for each in variables}
    forced, rising, falling = (
        [by_column[column] for column in dict.fromkeys(map(cohort.table.find, columns))]
        for columns in (plan.force, plan.increasing, plan.decreasing)
    )
    if len(forced) > plan.conditions:
        raise RulecError(f"{len(forced)} forced variables do not fit in {counted(plan.conditions, 'condition')}.")
    for each in forced:
        if each.name not in usable:
            raise RulecError(f"'{each.column}' cannot be forced in: no condition on it has enough rows on both sides.")
    signs = {each.name: 1 for each in rising}
    for each in (*rising, *falling):
        if each.type == "category":
            raise RulecError(f"'{each.column}' is a category, which has no order for points to rise or fall along.")
    for each in falling:
        if signs.setdefault(each.name, -1) > 0:
            raise RulecError(f"'{each.column}' cannot be both increasing and decreasing.")
    return [each.name for each in forced], signs
