"""A decision tree whose depth is chosen by cross-validation, and whose leaves hold real event rates."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rulec.evaluation.cohort import Cohort
from rulec.evaluation.document import Grid, Section, decimal, percent
from rulec.evaluation.metrics import Floats
from rulec.fitting.findings import FittedRule
from rulec.fitting.plan import TreePlan, make_plan
from rulec.fitting.procedure import Model, fit
from rulec.fitting.scores import short_risk
from rulec.fitting.variables import Variable
from rulec.spec.faults import RulecError
from rulec.words import counted

_TUNING_FOLDS = 5
_MOST_PEOPLE = 20_000_000
_LARGEST_SINGLE = float(np.finfo(np.float32).max)


def fit_tree(data: Any, outcome: str | None = None, *, plan: str | Path | None = None, **choices: Any) -> FittedRule:
    """A tree from a file or frame. `choices` are the keys of a plan, and override its file."""
    chosen = make_plan(TreePlan, plan, {"outcome": outcome, **choices})
    return fit(data, chosen, partial(_model, chosen))


def _model(plan: TreePlan, cohort: Cohort, variables: Sequence[Variable], final: bool) -> Model:
    from rulec.converters.grown import tree_value
    from rulec.fitting.tuning import Tuning

    if cohort.size > _MOST_PEOPLE:
        raise RulecError(f"A tree can be fitted to {_MOST_PEOPLE:,} people at most, and there are {cohort.size:,}.")
    people = cohort.row_for_each()
    variables = [each.at(people.rows).with_seen_levels() for each in variables]
    features = {source: column for each in variables for source, column in _features(each)}
    matrix = np.array(list(features.values()), dtype=np.float32).T
    tuning = Tuning(sorted(set(plan.depths)), min_samples_leaf=plan.min_leaf)
    scores = tuning.scores(matrix, people.outcome, people.fold_positions(_TUNING_FOLDS, plan.seed), people.weights)
    setting = max(scores, key=lambda each: (round(np.nan_to_num(scores[each]), 12), -each.depth))
    estimator = tuning.fit(setting, matrix, people.outcome, people.weights)
    inputs = {each.name: each.declared for each in variables}
    rates = [short_risk(rate) for rate in estimator.tree_.value[:, 0, -1].tolist()]
    sizes, blanks = estimator.tree_.n_node_samples.tolist(), [each.name for each in variables if each.blank.any()]
    value, used = tree_value(estimator, inputs, rates, sizes, features=list(features), blanks=blanks)
    if final and not used:
        raise RulecError(f"No split leaves {counted(plan.min_leaf, 'row')} on each side. Try a smaller --min-leaf.")
    tried = [{"criterion": each.criterion, "depth": each.depth, "auroc": area} for each, area in scores.items()]
    return Model(
        inputs={name: declared for name, declared in inputs.items() if name in used},
        outputs={"probability": value},
        method=f"Decision tree of depth {estimator.get_depth()}",
        used=cohort,
        details={"criterion": setting.criterion, "depth": setting.depth, "tuning": tried},
        sections=[_leaves_section(value["tree"]), _tuning_section(scores, setting)],
    )


def _features(variable: Variable) -> Iterator[tuple[Any, Floats]]:
    if variable.type != "category":
        if (np.abs(variable.values) > _LARGEST_SINGLE).any():
            raise RulecError(f"'{variable.column}' has values above {_LARGEST_SINGLE:.1e}, which a tree cannot split.")
        yield variable.name, variable.values
        return
    for code, level in enumerate(variable.levels):
        source = variable.name, level if variable.declared["type"] == "category" else float(level)
        yield source, np.where(variable.blank, np.nan, variable.values == code)


def _leaves_section(tree: Any) -> Section:
    def rows(branch: Any, depth: int) -> Iterator[tuple[str, str, str]]:
        for text, child in ((f"if {branch['if']}", branch["then"]), ("otherwise", branch["else"])):
            if "if" in child:
                yield "·  " * depth + text, "", ""
                yield from rows(child, depth + 1)
            else:
                yield "·  " * depth + text, percent(float(child["value"])), f"{child['n']:,}"

    return Section("The tree", [Grid(("Path", "Risk", "Training rows"), list(rows(tree, 0)) if "if" in tree else [])])


def _tuning_section(scores: dict[Any, float], chosen: Any) -> Section:
    rows = [
        (each.criterion, str(each.depth), decimal(area), "chosen" if each == chosen else "")
        for each, area in scores.items()
    ]
    text = f"Mean AUROC over {_TUNING_FOLDS} folds of the training rows. The best of these flatters the rule."
    return Section("Choice of depth", [text, Grid(("Criterion", "Depth", "AUROC", ""), rows)])
