"""Hands a table's columns to a rule's generated NumPy code, and gives its results their types."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from rulec.rule import Rule
from rulec.spec.binding import Binding
from rulec.tables import columns
from rulec.tables.cells import spelled
from rulec.tables.columns import Array, Coded, Column
from rulec.tables.inputs import DataInput, data_inputs
from rulec.tables.table import Table
from rulec.targets import numpy as numpy_target

if TYPE_CHECKING:
    import pandas as pd

Results = dict[str, Any]
"""For each result, an array of floats, or a pair of codes and the texts that they index."""

_compiled: WeakKeyDictionary[Rule, dict[tuple[str, bool], "Scorer"]] = WeakKeyDictionary()


def scorer_for(rule: Rule, binding: Binding | None, explain: bool) -> "Scorer":
    scorers, key = _compiled.setdefault(rule, {}), (binding.model_dump_json() if binding else "", explain)
    if key not in scorers:
        scorers[key] = Scorer(rule, binding, explain)
    return scorers[key]


class Scorer:
    def __init__(self, rule: Rule, binding: Binding | None, explain: bool) -> None:
        program = rule.lowered(binding, explain)
        self.inputs = data_inputs(rule.spec, program, binding)
        self.types = {**{result.name: result.type for result in program.results}, "status": "text"}
        self._levels = {name: list(value.levels) for name, value in rule.spec.values.items()}
        # Columns are found here, so the generated code is given each under its input's name.
        by_name = tuple(replace(parameter, column=parameter.name) for parameter in program.parameters)
        self._score = numpy_target.scorer(replace(program, parameters=by_name)).score_coded

    def find_columns(self, table: Table) -> dict[str, Column]:
        positions = table.lookup.positions([each.names for each in self.inputs.values()])
        return {name: table.columns[at] for name, at in zip(self.inputs, positions, strict=True)}

    def score(self, table: Table) -> Results:
        given = {name: _read(self.inputs[name], column, table) for name, column in self.find_columns(table).items()}
        results: Results = self._score(given or {"": np.empty(len(table))})
        return results

    def to_polars(self, results: Results) -> pl.DataFrame:
        return pl.DataFrame({name: _polars_column(results[name], kind) for name, kind in self.types.items()})

    def to_pandas(self, results: Results, index: Any) -> "pd.DataFrame":
        import pandas as pd

        def column(name: str, kind: str) -> Any:
            values = results[name]
            if kind == "text":
                codes, levels = _as_levels(values[0], values[1], self._levels.get(name))
                return pd.Categorical.from_codes(codes, levels, validate=False)
            if kind == "boolean":
                return pd.arrays.BooleanArray(values == 1, np.isnan(values))
            with np.errstate(invalid="ignore"):
                return (
                    pd.arrays.IntegerArray(values.astype(np.int64), np.isnan(values)) if kind == "integer" else values
                )

        return pd.DataFrame({name: column(name, kind) for name, kind in self.types.items()}, index, copy=False)


def _read(wanted: DataInput, column: Column, table: Table) -> Array | Coded:
    if wanted.parameter.kind == "number":
        return columns.numbers(column, table.marks, wanted.percent)
    if wanted.parameter.kind == "flag":
        return columns.flags(column)
    codes, values = columns.coded(column)
    if wanted.declared.other is None or table.untyped:
        return Coded(codes, [wanted.levels.match(each) for each in values])
    # A model that takes unknown levels counts "Male" as one of them, so a frame's values reach the rule as they are.
    return Coded(codes, [wanted.levels.match(each) if isinstance(each, bool) else spelled(each) for each in values])


def _as_levels(codes: Array, texts: list[Any], declared: list[str] | None) -> tuple[Array, list[str]]:
    """Codes among a result's own levels, with -1 for a blank."""
    levels = declared or [text for text in texts if isinstance(text, str)]
    code_type = np.min_scalar_type(-len(levels) - 1)
    if levels == texts:
        return codes.astype(code_type), levels
    position = {level: at for at, level in enumerate(levels)}
    return np.array([position.get(text, -1) for text in texts], code_type).take(codes, mode="wrap"), levels


def _polars_column(values: Any, kind: str) -> pl.Series:
    if kind == "text":
        codes, texts = values
        return pl.Series([text if isinstance(text, str) else None for text in texts], dtype=pl.String).gather(codes)
    numbers = pl.Series(values, nan_to_null=True)
    return numbers if kind == "number" else numbers.cast(pl.Int64 if kind == "integer" else pl.Boolean)
