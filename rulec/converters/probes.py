"""The rows that a conversion is checked on: generated ones, and then the user's own."""

import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rulec.converters.columns import Column, as_level
from rulec.converters.draft import Draft
from rulec.spec.faults import RulecError

ORDINARY = 48
"""The first rows are ordinary ones, in round numbers and with no blanks."""

_BLANK_CODE = -1
_UNKNOWN_CODE = -2


class Rows(NamedTuple):
    """A category is held as the position of its level, and a blank as -1 or NaN."""

    values: dict[Column, Any]
    generated: int
    total: int

    def for_model(self) -> pd.DataFrame:
        columns = list(map(self._for_model, self.values))
        if all(each.dtype == float for each in columns):
            return pd.DataFrame(np.array(columns).T, copy=False)
        return pd.DataFrame(dict(enumerate(columns)), index=range(self.total), copy=False)

    def _for_model(self, column: Column) -> Any:
        values = self.values[column]
        if _is_text(column):
            values = pd.Series(_texts(column, values, column.blank), dtype=object)
        if isinstance(column.dtype, pd.CategoricalDtype):
            positions = pd.Index([as_level(level, "") for level in column.dtype.categories]).get_indexer(values)
            return pd.Categorical.from_codes(positions, dtype=column.dtype)
        return values if column.dtype is None else values.astype(column.dtype)

    def row(self, index: int, columns: Sequence[Column]) -> dict[str, Any]:
        (row,) = self.for_python(columns, slice(index, index + 1))
        return {name: None if value != value else value for name, value in row.items()}

    def for_python(self, columns: Sequence[Column], part: slice = slice(None)) -> list[dict[str, Any]]:
        # Python matches a keyword far sooner if it is interned.
        names, lists = [sys.intern(each.name) for each in columns], [self._listed(each, part) for each in columns]
        return [dict(zip(names, row, strict=False)) for row in zip(*lists, range(self.total)[part], strict=True)]

    def _listed(self, column: Column, part: slice) -> list[Any]:
        values = self.values[column][part]
        listed: list[Any] = (_texts(column, values, None) if _is_text(column) else values).tolist()
        return [x if x != x else bool(x) for x in listed] if column.type == "boolean" else listed

    def for_scorer(self, column: Column) -> Any:
        values = self.values[column]
        return pd.Categorical.from_codes(values, column.levels) if _is_text(column) else values


def _is_text(column: Column) -> bool:
    return column.type == "category"


def _texts(column: Column, codes: Any, blank: Any) -> Any:
    return np.array([*(column.levels or ()), blank], dtype=object)[codes]


def rows_to_check(draft: Draft, data: Mapping[Column, pd.Series]) -> Rows:
    random = np.random.default_rng(0)
    probes = [*[{}] * ORDINARY, *draft.probes, *_single_changes(draft)]
    own = {column: _held(column, values) for column, values in data.items() if column in draft.used}
    scored = np.all([_has_answer(column, values) for column, values in own.items()], axis=0)
    if own and not np.any(scored):
        raise RulecError(_why_no_rows(own))
    count = len(probes) + int(np.sum(scored) if own else 0)
    # Without data, each row has its own size, so that some rows keep a probability away from 0 and 1.
    sizes, repeated = 10 ** np.linspace(1.5, -2, ORDINARY), np.arange(count) % ORDINARY
    values = {column: _ordinary(column, random, sizes)[repeated] for column in draft.columns}
    codes = {column: _codes(column) for column in draft.columns if _is_text(column)}
    for index, probe in enumerate(probes):
        for column, value in probe.items():
            if column in values:
                values[column][index] = (
                    codes[column][value] if column in codes else math.nan if value is None else value
                )
    for column, held in own.items():
        values[column][len(probes) :] = held[scored]
    return Rows(values, len(probes), count)


def _why_no_rows(own: Mapping[Column, Any]) -> str:
    worst = min(own, key=lambda column: _has_answer(column, own[column]).sum())
    takes = f" It takes: {', '.join(map(str, worst.levels[:12]))}." if worst.levels else ""
    return f"The model can score no row of the data, mostly for blank or unknown values of '{worst.header}'.{takes}"


def _codes(column: Column) -> dict[Any, int]:
    return {level: code for code, level in enumerate(column.levels or ())} | {None: _BLANK_CODE}


def _single_changes(draft: Draft) -> list[dict[Column, Any]]:
    """Each level and each blank that the model takes, and values well outside the usual ones."""
    changes: list[dict[Column, Any]] = []
    for column in (column for column in draft.columns if column in draft.used):
        low, high = column.usual or column.typical or (0.0, 100.0)
        far = [max(math.floor(2 * low - high), column.low), min(math.ceil(2 * high - low), column.high)]
        far = [end for end in far if float(end).is_integer()]
        changes += [{column: value} for value in [*(column.levels or far), *[None] * 4 * column.takes_blanks]]
    return changes


def _ordinary(column: Column, random: np.random.Generator, sizes: Any) -> Any:
    if column.levels:
        chosen = random.integers(len(column.levels), size=ORDINARY)
        return chosen if _is_text(column) else np.array(column.levels)[chosen]
    if _is_text(column):
        return np.full(ORDINARY, _BLANK_CODE)
    low, high = column.usual or column.typical or (0.0, sizes)
    if math.isfinite(column.high) or np.any(low < column.low):
        low = max(column.low, low)
        high = min(column.high, np.max(high)) if math.isfinite(column.high) and low < column.high else high
        low, high = (column.low, column.high) if math.isfinite(column.high) else (low, np.maximum(high, low + sizes))
    values = low + (high - low) * random.beta(3, 3, ORDINARY)
    if column.type == "integer" or column.whole:
        return np.clip(values.round(), np.ceil(column.low), np.floor(column.high))
    scale = 10.0 ** np.maximum(1 - np.floor(np.log10(high - low)), 0)
    rounded = (values * scale).round() / scale
    return np.where((column.low <= rounded) & (rounded <= column.high), rounded, values)


def _held(column: Column, values: pd.Series) -> Any:
    if not _is_text(column):
        return values.to_numpy(float, na_value=np.nan)
    positions, found = pd.factorize(values)
    codes = _codes(column) | {"": _BLANK_CODE}
    unknown = codes[column.other] if column.other else _UNKNOWN_CODE
    return np.array([*(codes.get(text, unknown) for text in found), _BLANK_CODE])[positions]


def _has_answer(column: Column, values: Any) -> Any:
    """Which values the model can score."""
    if _is_text(column):
        return values >= (_BLANK_CODE if column.takes_blanks else 0)
    valid = np.isin(values, column.levels) if column.levels else (column.low <= values) & (values <= column.high)
    return (valid & np.isfinite(values)) | (np.isnan(values) & column.takes_blanks)
