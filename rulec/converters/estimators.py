"""Reads a scikit-learn estimator, with the pipeline, search or calibration around it."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from rulec.converters import boosters, forests, lightgbm_trees
from rulec.converters.columns import new_columns
from rulec.converters.features import Curve, Feature, refuse_blanks
from rulec.converters.fitted import (
    TOLERANCE,
    Answers,
    Class,
    Fitted,
    Isotonic,
    Link,
    Member,
    Naming,
    Reading,
    Score,
    Sigmoid,
)
from rulec.converters.pipelines import makes_sparse, transform
from rulec.converters.refusals import kind_of, unsupported
from rulec.spec.faults import RulecError

Reader = Callable[[Any, Sequence[Feature], Sequence[Class] | None], Fitted]

_SINGLE_ROUNDING, _DOUBLE_ROUNDING = 5e-7, 1e-15
_LOOSEST = 0.01
_ADVICE = (
    "Decision trees, linear and logistic models, forests and gradient boosting convert, alone or in a pipeline. "
    "Refit with one of those."
)


def unwrapped(model: Any) -> Any:
    """The estimator that a search chose, or that was frozen."""
    kind = kind_of(model, "sklearn") or ""
    if kind.endswith("SearchCV"):
        if not hasattr(model, "best_estimator_"):
            raise RulecError(f"This {kind} has no best estimator. Fit it, with refit=True.")
        return unwrapped(model.best_estimator_)
    return unwrapped(model.estimator) if kind == "FrozenEstimator" else model


def _shape_of(model: Any) -> tuple[list[str] | None, int]:
    """The names of the columns that it was fitted to, if it knows them, and their number."""
    if not hasattr(model, "fit"):
        raise unsupported(type(model).__name__, _ADVICE)
    steps = [step for _, step in getattr(model, "steps", [("", model)]) if hasattr(step, "fit")]
    try:
        check_is_fitted(steps[-1])
    except NotFittedError:
        raise RulecError(f"This {type(model).__name__} has not been fitted. Call its fit() first.") from None
    first = next((step for step in steps if hasattr(step, "n_features_in_")), None)
    if first is None:
        raise unsupported(type(steps[0]).__name__, _ADVICE)
    if kind_of(first, "lightgbm"):
        return lightgbm_trees.shape_of(first.booster_)
    names = getattr(first, "feature_names_in_", None)
    return None if names is None else [str(name) for name in names], int(first.n_features_in_)


def read(model: Any, naming: Naming) -> Reading:
    model = unwrapped(model)
    names, count = _shape_of(model)
    columns = new_columns(naming(names, count))
    fitted = _fitted(model, [Curve(column) for column in columns])
    return Reading(fitted, columns, partial(_ask, model, names), type(_last(model)).__name__)


def _last(model: Any) -> Any:
    return _last(unwrapped(model.steps[-1][1])) if hasattr(model, "steps") else model


def _ask(model: Any, names: list[str] | None, rows: Any) -> Answers:
    with warnings.catch_warnings(action="ignore"):
        # The transformers run once, for both the probabilities and the classes.
        *steps, model = [step for _, step in getattr(model, "steps", [("", model)])]
        # Checking a frame takes these far longer than scoring it.
        prefers_array = kind_of(model, "sklearn") and {"tree_", "coef_"} & vars(model).keys()
        if names and (steps or not prefers_array):
            rows.columns = names
        for step in steps:
            rows = step.transform(rows) if hasattr(step, "transform") else rows
        if prefers_array and isinstance(rows, pd.DataFrame):
            rows = rows.to_numpy(float)
        if not is_classifier(model):
            return Answers(np.asarray(model.predict(rows)).reshape(-1, 1))
        return Answers(np.asarray(model.predict_proba(rows)), np.asarray(model.predict(rows)))


def _fitted(model: Any, features: Sequence[Feature], sparse: bool = False) -> Fitted:
    model = unwrapped(model)
    kind = kind_of(model, "sklearn")
    if kind == "Pipeline":
        steps = [step for _, step in model.steps[:-1]]
        for step in steps:
            features = transform(step, features)
        return _fitted(model.steps[-1][1], features, sparse or makes_sparse(steps))
    if getattr(model, "n_outputs_", 1) > 1:
        raise unsupported(f"{type(model).__name__} with several outcomes", "Fit one model for each outcome.")
    if kind in ("FixedThresholdClassifier", "TunedThresholdClassifierCV"):
        return _thresholded(model, _fitted(getattr(model, "estimator_", model.estimator), features, sparse))
    if kind == "CalibratedClassifierCV":
        members = [_member(fold, _fitted(fold.estimator, features, sparse)) for fold in model.calibrated_classifiers_]
        return Fitted([], "shares", _classes(model), members, tolerance=_calibrated_tolerance(members))
    if kind_of(model, "xgboost", "lightgbm"):
        return boosters.from_estimator(model, features, _classes(model), sparse)
    if kind in _READERS:
        return _READERS[kind](model, features, _classes(model))
    if kind and hasattr(model, "coef_") and type(model).__module__.startswith("sklearn.linear_model"):
        return _linear(model, features, _classes(model))
    raise unsupported(type(model).__name__, _ADVICE)


def _classes(model: Any) -> list[Class] | None:
    if not is_classifier(model):
        return None
    classes = [label.item() if isinstance(label, np.generic) else label for label in model.classes_]
    if len(classes) < 2:
        raise RulecError(f"This {type(model).__name__} was fitted to a single class, so it has nothing to predict.")
    if not all(isinstance(label, str | int | float) and label != "" for label in classes):
        raise unsupported(f"A class such as {classes[0]!r}", "Name the classes with words or numbers, and refit.")
    return classes


def _linear(model: Any, features: Sequence[Feature], classes: Sequence[Class] | None) -> Fitted:
    name, weights = type(model).__name__, np.atleast_2d(_dense(model.coef_))
    if classes and not name.startswith("Logistic") and getattr(model, "loss", None) != "log_loss":
        raise unsupported(f"{name}, which gives no log odds,", "Use LogisticRegression.")
    if not classes and len(weights) > 1:
        raise unsupported(f"{name} with several outcomes", "Fit one model for each outcome.")
    refuse_blanks(features)
    intercepts = np.broadcast_to(model.intercept_, len(weights)).tolist()
    scores = [Score(features, start, row) for start, row in zip(intercepts, weights.tolist(), strict=True)]
    return Fitted(scores, _linear_link(model, classes), classes)


def _dense(weights: Any) -> Any:
    return weights.toarray() if hasattr(weights, "toarray") else weights


def _linear_link(model: Any, classes: Sequence[Class] | None) -> Link:
    if not classes:
        return (
            "log"
            if type(getattr(getattr(model, "_base_loss", None), "link", None)).__name__ == "LogLink"
            else "identity"
        )
    if len(classes) == 2:
        return "logit"
    # Versions differ on when several classes are fitted one against the rest, so the model is asked.
    with warnings.catch_warnings(action="ignore"):
        row = np.linalg.pinv(_dense(model.coef_))[:, :1].T
        scores, given = model.decision_function(row)[0], model.predict_proba(row)[0]
    weights = np.exp(scores - scores.max())
    return "softmax" if np.allclose(given, weights / weights.sum(), rtol=1e-9, atol=0) else "one_vs_rest"


def _one_vs_rest(model: Any, features: Sequence[Feature], classes: Sequence[Class] | None) -> Fitted:
    parts = [_fitted(estimator, features) for estimator in model.estimators_]
    if model.multilabel_ or any(part.link != "logit" for part in parts):
        raise unsupported("This OneVsRestClassifier", "It converts around a logistic model with one label a row.")
    scores = [part.scores[0] for part in parts]
    return replace(parts[0], scores=scores, classes=classes, link="logit" if len(parts) == 1 else "one_vs_rest")


def _thresholded(model: Any, inner: Fitted) -> Fitted:
    threshold = getattr(model, "best_threshold_", None) if hasattr(model, "scoring") else model.threshold
    positive = getattr(model, "pos_label", None)
    if model.response_method == "decision_function" or positive not in (None, model.classes_[-1]):
        what = f"{type(model).__name__} on a decision function, or with the first class as pos_label,"
        raise unsupported(what, "Set its threshold on the probability of the second class.")
    scores = inner.scores[-1:]
    cut = 0.5 if threshold == "auto" else float(threshold or 0)
    return replace(inner, scores=scores, threshold=cut, second_wins_ties=True)


def _member(fold: Any, inner: Fitted) -> Member:
    if fold.method not in ("sigmoid", "isotonic"):
        raise unsupported(f"Calibration with method='{fold.method}'", "Use 'sigmoid' or 'isotonic'.")
    if len(inner.classes or ()) != len(fold.classes):
        raise unsupported("A calibration fold that lacks one of the classes", "Use stratified folds.")
    # From 1.10, scikit-learn calibrates probabilities where it had taken scores, and a sigmoid takes their log odds.
    is_recent = tuple(map(int, re.findall(r"\d+", sklearn.__version__)[:2])) >= (1, 10)
    reads_scores = not is_recent and hasattr(fold.estimator, "decision_function") and not inner.members
    scale = inner.decision_scale if reads_scores else 1
    margin = float(np.finfo(np.float32 if inner.tolerance > TOLERANCE else float).eps) if is_recent else None
    calibrators = [
        Sigmoid(-float(each.b_), -float(each.a_) * scale, margin)
        if fold.method == "sigmoid"
        else Isotonic((each.X_thresholds_.astype(float) / scale).tolist(), each.y_thresholds_.tolist())
        for each in fold.calibrators
    ]
    return Member(replace(inner, scores=inner.scores[-len(calibrators) :]), reads_scores, calibrators)


def _calibrated_tolerance(members: Sequence[Member]) -> float:
    """A steep step of an isotonic curve magnifies the rounding in the score that goes into it."""
    model, errors = members[0].model, []
    rounding = _SINGLE_ROUNDING if model.tolerance > TOLERANCE else _DOUBLE_ROUNDING * model.tie_margin
    for curve in (each for member in members for each in member.calibrators if isinstance(each, Isotonic)):
        errors.append(np.max(np.diff(curve.probabilities) * np.minimum(rounding / np.diff(curve.scores), 1), initial=0))
    tolerance = max(model.tolerance, float(sum(errors)) / len(members))
    if tolerance > _LOOSEST:
        what = (
            f"This isotonic calibration, in which the model's own rounding can move a probability by {tolerance:.2g},"
        )
        raise unsupported(what, "Calibrate with method='sigmoid'.")
    return tolerance


_READERS: dict[str | None, Reader] = {
    "OneVsRestClassifier": _one_vs_rest,
    **{
        f"{family}{task}": reader
        for family, reader in {
            "DecisionTree": forests.decision_tree,
            "ExtraTree": forests.decision_tree,
            "RandomForest": forests.forest,
            "ExtraTrees": forests.forest,
            "GradientBoosting": forests.gradient_boosting,
            "HistGradientBoosting": forests.histogram_boosting,
        }.items()
        for task in ("Classifier", "Regressor")
    },
}
