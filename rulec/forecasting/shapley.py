"""SHAP values of the saved trees, by the `shap` package."""

import warnings
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from rulec.forecasting.panel import Panel
from rulec.forecasting.specs import probability_names
from rulec.rule import Rule
from rulec.spec.expression import Comparison, Name, Number, parse, walk
from rulec.spec.model import Leaf, Split

POINTS = 4000
"""More dots than this hide each other."""


def is_installed() -> bool:
    return find_spec("shap") is not None


def explain(panel: Panel, features: list[str], rules: Mapping[int, Rule]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A sample of each week's rows, and their SHAP values under that week's tree."""
    random, values, output = np.random.default_rng(0), panel.numbers(features), probability_names(panel.study.outcome)
    samples, effects = [], []
    for week, rule in rules.items():
        rows = values[panel.rows_of(week)]
        samples.append(random.permutation(rows[~np.isnan(rows).any(axis=1)])[: POINTS // len(rules) + 1])
        effects.append(shap_values(rule, output[-1], features, samples[-1]))
    return np.concatenate(samples), np.concatenate(effects)


def shap_values(rule: Rule, output: str, features: list[str], rows: NDArray[Any]) -> NDArray[Any]:
    """For each row, they add up to its probability less the event rate of the training rows."""
    with warnings.catch_warnings(action="ignore"):  # Its plots, which are not used, set off matplotlib's warnings.
        import shap

    tree = rule.spec.outputs[output].tree
    if not isinstance(tree, Split) or not len(rows):
        return np.zeros_like(rows)
    positions = {name: features.index(column) for name, column in rule.spec.columns.items()}
    nodes: list[list[float]] = []
    _flatten(tree, positions, nodes)
    left, right, feature, threshold, value, count = np.transpose(nodes)
    arrays = {
        "children_left": left, "children_right": right, "children_default": left, "features": feature,
        "thresholds": threshold, "values": value[:, None], "node_sample_weight": count,
    }  # fmt: skip
    explainer = shap.TreeExplainer({"trees": [arrays], "input_dtype": np.float32})
    return np.asarray(explainer.shap_values(rows, check_additivity=False))


def _flatten(branch: object, positions: dict[str, int], nodes: list[list[float]]) -> int:
    """Appends the branch as shap's rows: children, feature, threshold, value and count. Returns its own position."""
    position = len(nodes)
    if isinstance(branch, Leaf):
        nodes.append([-1, -1, -1, 0, float(str(branch.value)), branch.n or 0])
        return position
    split = cast(Split, branch)
    nodes.append([])
    name, highest, then_is_low = _cut(split.condition)
    sides = (split.then, split.otherwise) if then_is_low else (split.otherwise, split.then)
    children = [_flatten(side, positions, nodes) for side in sides]
    values, counts = np.transpose([nodes[child][-2:] for child in children])
    nodes[position] = [*children, positions[name], highest, values @ counts / counts.sum(), counts.sum()]
    return position


def _cut(condition: str) -> tuple[str, float, bool]:
    """The input, its highest value on the low side, and whether the condition holds on that side."""
    expression = parse(condition)
    match expression:
        case Comparison(("<=" | "<" as operator,), (Name(name), Number(value))):
            limit = np.float32(value)
            return name, float(limit if operator == "<=" else np.nextafter(limit, np.float32(-np.inf))), True
    flag = next(part for part in walk(expression) if isinstance(part, Name))
    return flag.text, 0.5, flag is not expression
