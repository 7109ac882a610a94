"""A cohort's columns as the inputs of a rule to be fitted."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulec.converters.columns import inputs_of
from rulec.evaluation.cohort import Cohort, spelling
from rulec.evaluation.document import Caution
from rulec.evaluation.metrics import Floats
from rulec.fitting.plan import Description, Plan
from rulec.program.inputs import LARGEST_INPUT
from rulec.spec.expression import as_number, number_text
from rulec.spec.faults import RulecError, suggestion
from rulec.words import counted

MOST_LEVELS = 50
_IDENTIFIER = re.compile(r"(^|[^a-z])(?i:id|mrn|unnamed)([^a-z]|$)|[a-z](ID|Id)$")
_FEWEST_TO_TELL = 20


@dataclass(frozen=True)
class Variable:
    name: str
    column: str
    declared: dict[str, Any]
    """Its entry under a spec's `inputs`."""
    values: Floats
    """A number, or the position of a level. NaN is a blank."""

    @property
    def type(self) -> str:
        """How it is modelled: a number with levels is a category."""
        return "category" if "levels" in self.declared else str(self.declared["type"])

    @property
    def is_numeric(self) -> bool:
        return self.type in ("number", "integer")

    @property
    def levels(self) -> list[str]:
        return ["false", "true"] if self.type == "boolean" else list(self.declared.get("levels", ()))

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)

    @property
    def blank_condition(self) -> str:
        return f"missing({self.name})"

    def value_of(self, text: str) -> float:
        """What a number or level that the user typed is among `values`."""
        if self.is_numeric:
            number = as_number(text.strip())
            if number is None:
                raise RulecError(f"'{self.column}' is a number, so it cannot be '{text}'.")
            return number
        for spell in (str, spelling):
            if spell(text) in (spelled := list(map(spell, self.levels))):
                return spelled.index(spell(text))
        hint = suggestion(text, self.levels) or f" Its values are: {', '.join(self.levels)}."
        raise RulecError(f"'{self.column}' is never '{text}'.{hint}")

    def at(self, rows: NDArray[Any]) -> "Variable":
        return replace(self, values=self.values[rows])

    def with_seen_levels(self) -> "Variable":
        """Without the levels that no row has, of which a fit can say nothing. A default is always kept."""
        if self.type != "category":
            return self
        codes = np.where(self.blank, len(self.levels), self.values).astype(np.intp)
        seen = np.bincount(codes, minlength=len(self.levels) + 1)[:-1] > 0
        if "default" in self.declared:
            seen[self.levels.index(self.declared["default"])] = True
        if seen.all() or not seen.any():
            return self
        levels = [level for level, kept in zip(self.levels, seen, strict=True) if kept]
        positions = np.append(seen.cumsum() - 1.0, np.nan)
        return replace(self, declared=self.declared | {"levels": levels}, values=positions[codes])

    def as_column(self) -> Any:
        """The values as a table would hold them."""
        if self.type != "category":
            return self.values
        levels = self.levels if self.declared["type"] == "category" else list(map(float, self.levels))
        return pd.Categorical.from_codes(np.nan_to_num(self.values, nan=-1).astype(int), levels)


def read_variables(cohort: Cohort, plan: Plan) -> tuple[list[Variable], list[str]]:
    """The variables, with a value for every row of the table, and a note on each column that cannot be one."""
    table, columns, notes = cohort.table, {}, []
    named, categorical = ({table.find(name) for name in each} for each in (plan.named_columns(), plan.categorical))
    for column in _offered(cohort, plan):
        values = _typed(cohort, column)
        if not (reason := _unusable(values, column in categorical) or (column not in named and _label(column, values))):
            columns[column] = values
        elif column in named:
            raise RulecError(f"{table.name}: '{column}' cannot be a variable, because {reason}.")
        else:
            notes.append(f"'{column}' is left out, because {reason}.")
    if not columns:
        raise RulecError(
            " ".join([f"{table.name} has no column that could foretell '{cohort.outcome_column}'.", *notes])
        )
    inputs = inputs_of(pd.DataFrame(columns, copy=False), reserved=["score"])
    variables = [
        _variable(name, column, declared, columns[column], column in categorical)
        for (name, declared), column in zip(inputs.items(), columns, strict=True)
    ]
    planned = [_as_planned(variable, cohort, plan) for variable in variables]
    notes += [
        f"'{given.column}' is blank in {counted(given.blank.sum(), 'row')}, and counts as {each.declared['default']}."
        for given, each in zip(variables, planned, strict=True)
        if "default" in each.declared
    ]
    return planned, [*notes, *filter(None, map(_rare_levels, variables))]


def _rare_levels(variable: Variable) -> str | None:
    """A slip of the keyboard would otherwise pass for a level."""
    if variable.declared["type"] != "category" or len(variable.values) < 100:
        return None
    sizes = np.bincount(variable.values[~variable.blank].astype(np.intp))
    rare = [f"'{level}' ({counted(n, 'row')})" for level, n in zip(variable.levels, sizes, strict=True) if n < 3]
    return Caution(f"Check these rare values of '{variable.column}' for slips: {', '.join(rare)}.") if rare else None


def _offered(cohort: Cohort, plan: Plan) -> list[str]:
    table = cohort.table
    barred = {table.find(name): "excluded" for name in plan.exclude}
    barred |= {cohort.weight_column or "": "the weight", cohort.outcome_column: "the outcome"}
    wanted = list(dict.fromkeys(map(table.find, plan.use))) or table.names
    for column in map(table.find, plan.named_columns()):
        if column in barred or column not in wanted:
            role = barred.get(column, "not among those to use")
            raise RulecError(f"A choice names '{column}' as a variable, but that column is {role}.")
    return [column for column in wanted if column not in barred]


def _typed(cohort: Cohort, column: str) -> pd.Series:
    """A blank turns whole numbers and flags into floats or objects, and this turns them back."""
    try:
        values = cohort.column(column).reset_index(drop=True)
    except RulecError as error:
        raise RulecError(f"{error} Correct it, or leave the column out with --exclude.") from None
    if not pd.api.types.is_numeric_dtype(values):
        has_order = isinstance(values.dtype, pd.CategoricalDtype)
        codes, levels = pd.factorize(values, sort=has_order)
        if all(isinstance(level, str) for level in levels):
            named = [level for level in (levels if has_order else sorted(levels, key=_natural)) if level.strip()]
            positions = np.append(pd.Index(named).get_indexer(list(levels)), -1)
            return pd.Series(pd.Categorical.from_codes(positions[codes], named))
        values = values.astype(object).convert_dtypes()
    if not pd.api.types.is_float_dtype(values):
        return values
    numbers = _as_decimals(values) if values.dtype.itemsize < 8 else values.to_numpy(float, na_value=np.nan)
    blank, size = np.isnan(numbers), np.abs(numbers)
    cohort.table.refuse(column, size > LARGEST_INPUT, lambda _: "which is too large to be a measurement")
    if (blank | ((numbers == np.floor(numbers)) & (size < 2**53))).all():
        return pd.Series(pd.arrays.IntegerArray(np.where(blank, 0, numbers).astype(np.int64), blank))
    return pd.Series(numbers)


def _natural(text: str) -> list[tuple[int, str]]:
    """Puts 7-10 before 11+."""
    return [(len(part) * (at % 2), part.casefold()) for at, part in enumerate(re.split(r"(\d+)", text))]


def _as_decimals(values: pd.Series) -> Floats:
    """2.1 in single precision is 2.1 to a rule, so it must be to the fit."""
    distinct, position = np.unique(values.to_numpy(np.float32, na_value=np.nan), return_inverse=True)
    return distinct.astype(str).astype(float)[position]


def _unusable(values: pd.Series, categorical: bool) -> str | None:
    is_text, distinct = isinstance(values.dtype, pd.CategoricalDtype), values.nunique()
    if not is_text and not pd.api.types.is_numeric_dtype(values):
        return "it holds neither numbers, flags nor text"
    if distinct < 2:
        return "it has only one value" if distinct else "it is empty"
    if (is_text or categorical) and distinct > MOST_LEVELS:
        return f"it has {distinct:,} different values, and a category may have {MOST_LEVELS}"
    return "every row has a different text" if is_text and distinct == len(values) > _FEWEST_TO_TELL / 2 else None


def _label(column: str, values: pd.Series) -> str | None:
    """Files are often sorted by outcome, and then a row's number foretells it."""
    if not pd.api.types.is_integer_dtype(values) or values.nunique() <= _FEWEST_TO_TELL:
        return None
    is_sequence = values.is_unique and values.max() - values.min() == len(values) - 1 and values.min() in (0, 1)
    looks_so = _IDENTIFIER.search(column) or is_sequence
    return "it looks like an identifier (name it in --use to keep it)" if looks_so else None


def _variable(name: str, column: str, declared: dict[str, Any], values: pd.Series, categorical: bool) -> Variable:
    if declared["type"] == "category":
        codes, declared = values.array.codes, declared | {"levels": list(values.array.categories)}
    elif categorical and declared["type"] != "boolean":
        codes, levels = pd.factorize(values, sort=True)
        declared = {key: value for key, value in declared.items() if key != "usual"}
        declared["levels"] = [number_text(level) for level in levels]
    else:
        return Variable(name, column, declared, values.to_numpy(float, na_value=np.nan))
    return Variable(name, column, declared, np.where(codes < 0, np.nan, codes))


def _as_planned(variable: Variable, cohort: Cohort, plan: Plan) -> Variable:
    """With its description, and with its blanks filled if it has a stated default."""
    description = chosen_for(variable, cohort, plan.inputs) or Description()
    variable = _ordered(variable, description.levels) if description.levels else variable
    declared, values = (
        variable.declared | description.model_dump(exclude_none=True, exclude={"levels"}),
        variable.values,
    )
    if variable.name != variable.column:
        declared.setdefault("label", variable.column)
    if "range" in declared and variable.is_numeric:
        low, high = declared["range"]
        outside = (values < low) | (values > high)
        cohort.table.refuse(variable.column, outside, lambda _: f"which is outside its range, {low:g} to {high:g}")
        declared["usual"] = max(declared["usual"][0], low), min(declared["usual"][1], high)
    if (default := chosen_for(variable, cohort, plan.default)) is not None:
        value = variable.value_of(default)
        declared["default"] = number_text(value) if variable.is_numeric else variable.levels[int(value)]
        if variable.type == "integer" and value % 1:
            declared["type"] = "number"
        values = np.where(variable.blank, value, values)
    return replace(variable, declared=declared, values=values)


def _ordered(variable: Variable, levels: list[str]) -> Variable:
    """With these levels first."""
    if variable.type != "category":
        raise RulecError(f"'{variable.column}' is not a category, so it has no levels to put in order.")
    order = list(dict.fromkeys([*(int(variable.value_of(level)) for level in levels), *range(len(variable.levels))]))
    values = np.append(np.argsort(order), np.nan)[np.nan_to_num(variable.values, nan=-1).astype(np.intp)]
    return replace(
        variable, declared=variable.declared | {"levels": [variable.levels[at] for at in order]}, values=values
    )


def chosen_for(variable: Variable, cohort: Cohort, choices: dict[str, Any]) -> Any:
    """What was chosen for a variable's column, however the user spelled its name."""
    return next((choice for name, choice in choices.items() if cohort.table.find(name) == variable.column), None)


def cuts_for(variable: Variable, cohort: Cohort, bands: dict[str, list[float]]) -> list[float] | None:
    cuts: list[float] | None = chosen_for(variable, cohort, bands)
    if cuts is not None and not variable.is_numeric:
        raise RulecError(f"'{variable.column}' is not a measurement, so it cannot be cut into bands.")
    return sorted(set(np.ceil(cuts).tolist())) if cuts and variable.type == "integer" else cuts
