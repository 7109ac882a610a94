"""Follows features through scikit-learn's transformers."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_array, get_tags

from rulec.converters import encoders
from rulec.converters.columns import Column
from rulec.converters.cuts import Floats, below
from rulec.converters.features import (
    FUNCTIONS,
    RISING,
    Curve,
    Feature,
    Product,
    Stairs,
    Step,
    mapped,
    refuse_blanks,
    restrict,
    rising,
    roots,
    then,
)
from rulec.converters.refusals import kind_of, unsupported
from rulec.converters.splines import splines

_RISING = {FUNCTIONS[name][0]: name for name in RISING}
_OUTER_DEGREES = {"constant": 0, "error": 0, "periodic": 0, "linear": 1}


def transform(step: Any, features: Sequence[Feature]) -> list[Feature]:
    if step is None or isinstance(step, str):
        return [] if step == "drop" else list(features)
    kind = kind_of(step, "sklearn")
    if kind and isinstance(step, SelectorMixin):
        if not get_tags(step).input_tags.allow_nan:
            refuse_blanks(features)
        return [features[index] for index in step.get_support(indices=True)]
    if kind not in _TRANSFORMERS:
        advice = "Compute what it gives as columns of your data, and refit on those. These transformers convert: "
        raise unsupported(type(step).__name__, f"{advice}{', '.join(_TRANSFORMERS)} and feature selectors.")
    if np.dtype(getattr(step, "dtype", None) or float) == np.float32 and kind == "KBinsDiscretizer":
        raise unsupported("KBinsDiscretizer(dtype=float32)", "Leave dtype out, and refit.")
    return list(_TRANSFORMERS[kind](step, features))


def makes_sparse(steps: Iterable[Any]) -> bool:
    return any(
        getattr(step, "sparse_output_", False)
        or getattr(step, "sparse_output", False)
        or getattr(step, "encode", None) == "onehot"
        or makes_sparse(part for _, part in getattr(step, "steps", None) or getattr(step, "transformer_list", ()))
        for step in steps
    )


def _pipeline(pipeline: Any, features: Sequence[Feature]) -> Sequence[Feature]:
    for _, step in pipeline.steps:
        features = transform(step, features)
    return features


def _weighted(owner: Any, name: str, features: Sequence[Feature]) -> Sequence[Feature]:
    weight = (owner.transformer_weights or {}).get(name)
    if weight is not None and weight <= 0:
        raise unsupported(f"The weight {weight} of '{name}'", "Give each transformer a positive weight.")
    return features if weight is None else [then(feature, Step("*", (float(weight),))) for feature in features]


def _column_transformer(owner: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    for name, step, _ in owner.transformers_:
        if chosen := [features[index] for index in owner._transformer_to_input_indices[name]]:
            yield from _weighted(owner, name, transform(step, chosen))


def _union(owner: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    for name, step in owner.transformer_list:
        yield from _weighted(owner, name, transform(step, features))


def _centred(features: Sequence[Feature], centres: Any, scales: Any) -> Iterator[Feature]:
    for index, feature in enumerate(features):
        centre, scale = (0.0 if centres is None else float(centres[index])), 1.0 if scales is None else scales[index]
        if isinstance(feature, Curve) and isinstance(feature.source, Column) and not feature.steps:
            feature.source.typical = (centre - scale, centre + scale) if centre else (0.0, scale)
        steps = [Step("+", (-centre,))] * bool(centre) + [Step("/", (float(scale),))] * bool(scale != 1)
        yield then(feature, *steps)


def _standard(scaler: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    return _centred(features, scaler.mean_ if scaler.with_mean else None, scaler.scale_)


def _min_max(scaler: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    clip = [Step("clip", tuple(map(float, scaler.feature_range)))] * bool(scaler.clip)
    for feature, scale, least in zip(features, scaler.scale_.tolist(), scaler.min_.tolist(), strict=True):
        yield then(feature, Step("*", (scale,)), Step("+", (least,)), *clip)


def _max_abs(scaler: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    clip = [Step("clip", (-1.0, 1.0))] * bool(getattr(scaler, "clip", False))
    return (then(feature, *clip) for feature in _centred(features, None, scaler.scale_))


def _function(transformer: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    function = transformer.func
    if transformer.validate:
        refuse_blanks(features)
    if function is None or (isinstance(function, partial) and function.func is check_array):
        yield from features
        return
    if not isinstance(function, np.ufunc) or function not in _RISING or transformer.kw_args:
        known = ", ".join(f"np.{name}" for name in _RISING.values())
        what = f"FunctionTransformer({getattr(function, '__name__', 'a function')})"
        raise unsupported(what, f"It takes {known}. Compute anything else as a column of your data, and refit.")
    yield from (rising(feature, _RISING[function]) for feature in features)


def _binned(feature: Feature, bounds: Sequence[float], rows: Any) -> Iterator[Feature]:
    """`rows` holds a row of values for each bin, and each bound is the last value of a bin."""
    refuse_blanks([feature])
    edges = feature.cuts(bounds).tolist() if isinstance(feature, Curve) else []
    for values in np.asarray(rows, float).T:

        def look_up(x: Floats, values: Floats = values) -> Any:
            return np.where(np.isnan(x), np.nan, values[np.searchsorted(bounds, x)])

        if isinstance(feature, Curve):
            yield Stairs(feature.source, edges, values.tolist(), float(look_up(np.array(feature.blank))), feature.fill)
        else:
            yield mapped(feature, look_up)


def _bins(binner: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    for feature, edges in zip(features, binner.bin_edges_, strict=True):
        count = len(edges) - 1
        rows = np.arange(count)[:, None] if binner.encode == "ordinal" else np.eye(count)
        yield from _binned(feature, [below(edge) for edge in edges[1:-1]], rows)


def _binarizer(binarizer: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    for feature in features:
        yield from _binned(feature, [float(binarizer.threshold)], [[0], [1]])


def _polynomial(expander: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    refuse_blanks(features)
    one = Stairs(next(roots(features[0]))[0], (), (1.0,), blank=1.0)
    for powers in expander.powers_.tolist():
        factors = tuple(feature for feature, power in zip(features, powers, strict=True) for _ in range(power))
        yield Curve(Product(factors)) if factors[1:] else factors[0] if factors else one


def _splines(expander: Any, features: Sequence[Feature]) -> Iterator[Feature]:
    degree, width = expander.degree, expander.n_features_out_ // len(features)
    if getattr(expander, "handle_missing", "error") != "error":
        raise unsupported("SplineTransformer(handle_missing='zeros')", "Put a SimpleImputer before it instead.")
    if degree == 0:
        raise unsupported("SplineTransformer(degree=0)", "Use KBinsDiscretizer for steps.")
    refuse_blanks(features)
    inside = np.array([spline.t[degree] for spline in expander.bsplines_])
    for index, (feature, spline) in enumerate(zip(features, expander.bsplines_, strict=True)):

        def basis(x: Floats, index: int = index) -> Any:
            rows = np.tile(inside, (len(x), 1))
            rows[:, index] = np.where(np.isnan(x), inside[index], x)
            with warnings.catch_warnings(action="ignore"):
                result = expander.transform(rows)
            dense = np.array(result.toarray() if hasattr(result, "toarray") else result)
            return np.where(np.isnan(x)[:, None], np.nan, dense[:, index * width : (index + 1) * width])

        knots = spline.t[degree:-degree].tolist()
        if expander.extrapolation == "error":
            restrict(feature, knots[0], knots[-1])
        if isinstance(feature, Curve):
            outer = _OUTER_DEGREES.get(expander.extrapolation, degree)
            yield from splines(feature, basis, knots, degree, outer, expander.extrapolation == "periodic")
        else:
            yield from (mapped(feature, lambda x, k=k: basis(x)[:, k]) for k in range(width))  # type: ignore[misc]


_TRANSFORMERS: dict[str, Callable[[Any, Sequence[Feature]], Iterable[Feature]]] = {
    "Pipeline": _pipeline,
    "ColumnTransformer": _column_transformer,
    "FeatureUnion": _union,
    "StandardScaler": _standard,
    "RobustScaler": lambda scaler, features: _centred(features, scaler.center_, scaler.scale_),
    "MinMaxScaler": _min_max,
    "MaxAbsScaler": _max_abs,
    "SimpleImputer": encoders.impute,
    "MissingIndicator": encoders.indicate,
    "OneHotEncoder": encoders.one_hot,
    "OrdinalEncoder": encoders.ordinal,
    "TargetEncoder": encoders.target,
    "KBinsDiscretizer": _bins,
    "Binarizer": _binarizer,
    "PolynomialFeatures": _polynomial,
    "SplineTransformer": _splines,
    "FunctionTransformer": _function,
}
