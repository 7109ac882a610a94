"""The parts of a spec.

Conditions, formulas, coefficients and levels all stay as the text that was written. Only their context says whether
`no` or `1` is a level, a flag or a number, and a card prints the digits that the author gave.
"""

import hashlib
import keyword
import re
from collections.abc import Iterator, Sized
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from rulec.spec.columns import as_table
from rulec.spec.expression import number_text

FORMAT_VERSION = 1
MAX_NAME_LENGTH = 60
MAX_LEVELS = 10_000
FORMS = ("formula", "table", "cases", "tree", "points", "linear", "logistic", "cox")
TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False}

InputType = Literal["number", "integer", "boolean", "category"]
Compare = Literal["decimal", "float32", "float64"]


def _as_text(value: object) -> object:
    """Lets code that builds a spec pass numbers and flags where a file would hold their text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return number_text(value)
    return str(value) if isinstance(value, int) else value


def is_name(text: str) -> bool:
    shaped = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", text) is not None
    return shaped and len(text) <= MAX_NAME_LENGTH and not keyword.iskeyword(text)


def _check_name(text: str) -> str:
    if not is_name(text):
        raise ValueError(
            f"'{text}' cannot be a name. A name starts with a letter, has at most {MAX_NAME_LENGTH} of A-Z, a-z, 0-9 "
            "and _, and is not a keyword such as 'in' or 'lambda'. Other wording belongs in 'label' or 'column'."
        )
    return text


def _check_span(span: tuple[float, float]) -> tuple[float, float]:
    if not span[0] <= span[1]:
        raise ValueError("Give the lowest value first, then the highest.")
    return span


def _expand_levels(levels: object) -> object:
    if isinstance(levels, Sized) and len(levels) > MAX_LEVELS:
        raise ValueError(f"This passes the limit of {MAX_LEVELS:,} levels.")
    if isinstance(levels, dict):
        if (bare := [name for name, how in levels.items() if how is None]) and len(bare) < len(levels):
            raise ValueError(f"'{bare[0]}' has no label. If it is the end of the label before it, put that in quotes.")
        return {name: {"label": how} if isinstance(how, str) else how or {} for name, how in levels.items()}
    if not isinstance(levels, list | tuple):
        raise ValueError("List the levels, as in [low, high].")
    expanded: dict[str, object] = {}
    for level in map(_as_text, levels):
        if not isinstance(level, str):
            raise ValueError("Each level in a list is a word or a number. Put quotes around a level named null.")
        if level in expanded:
            raise ValueError(f"The level '{level}' is listed twice.")
        expanded[level] = {}
    return expanded


Text = Annotated[str, BeforeValidator(_as_text)]
Identifier = Annotated[str, AfterValidator(_check_name)]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Span = Annotated[tuple[float, float], AfterValidator(_check_span)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, serialize_by_alias=True)


class Level(Part):
    label: Text | None = None
    advice: Text | None = None


Levels = Annotated[dict[Annotated[Text, Field(min_length=1)], Level], BeforeValidator(_expand_levels)]


class Input(Part):
    type: InputType
    label: Text | None = None
    help: Text | None = None
    unit: Text | None = None
    levels: Levels = {}
    """A category's levels, or the only values that a number may take."""
    other: Text | None = None
    """The level that any unlisted text counts as. Without it, such text is invalid."""
    decimals: Annotated[int, Field(ge=0, le=12)] | None = None
    range: Span | None = None
    usual: Span | None = None
    default: Text | None = None
    other_units: dict[Text, Text] = {}
    """For each unit, the formula that turns a value in it into one in `unit`."""
    column: Text | None = None

    @model_validator(mode="after")
    def _keys_suit_type(self) -> Self:
        if self.type == "category" and not self.levels:
            raise ValueError("A category needs 'levels', as in levels: [female, male].")
        numeric = ("decimals", "range", "usual", "other_units")
        unsuited = {"category": numeric, "boolean": (*numeric, "levels", "other")}.get(self.type, ("other",))
        for key in unsuited:
            if getattr(self, key) not in (None, {}):
                raise ValueError(f"'{key}' does not apply to an input of type {self.type}.")
        if self.type == "integer" and self.range and self.range[0] + -self.range[0] % 1 > self.range[1]:
            raise ValueError("This range holds no whole number.")
        return self


# Tags start with "<" so that they can be told from keys in the place of a validation error.
def _row_shape(row: object) -> str:
    return "<text>" if isinstance(row, str) or not isinstance(row, dict | Part) else "<mapping>"


def _branch_shape(branch: object) -> str:
    keys = branch if isinstance(branch, dict) else ()
    if type(branch) is Split or "if" in keys or "then" in keys:
        return "<split>"
    if type(branch) is Leaf or "value" in keys or "n" in keys:
        return "<leaf>"
    return _row_shape(branch)


_Text = Annotated[Text, Tag("<text>")]
Row = Annotated[_Text | Annotated["Form", Tag("<mapping>")], Discriminator(_row_shape)]
Table = Annotated[dict[Text, Row], Field(min_length=1)]
Term = Annotated[_Text | Annotated[Table, Tag("<mapping>")], Discriminator(_row_shape)]
Branch = Annotated[
    _Text | Annotated["Split", Tag("<split>")] | Annotated["Leaf", Tag("<leaf>")] | Annotated["Form", Tag("<mapping>")],
    Discriminator(_branch_shape),
]


class Leaf(Part):
    value: Row
    n: Annotated[int, Field(ge=0)] | None = None
    """How many training rows ended here."""


class Split(Part):
    condition: Text = Field(alias="if")
    then: Branch
    otherwise: Branch = Field(alias="else")


class Coefficient(NamedTuple):
    name: str
    """How `covariance` and `standard_errors` refer to it: `age`, or `sex[male]` for a row of a term's table."""
    term: str
    row: str | None
    value: Row


class Predictor(Part):
    """A sum of terms and trees."""

    terms: dict[Text, Term] = {}
    trees: list[Branch] = []
    average: bool = False
    """Whether the trees count by their mean, as in a forest, instead of their sum."""
    standard_errors: dict[Text, Finite] = {}
    covariance: dict[Text, list[Finite]] = {}
    """The lower triangle: for each coefficient, its covariance with each one before it, then its variance."""

    def coefficients(self) -> Iterator[Coefficient]:
        for key, term in self.terms.items():
            if isinstance(term, str):
                yield Coefficient(key, key, None, term)
            else:
                yield from (Coefficient(f"{key}[{row}]", key, row, value) for row, value in term.items())

    def standard_error(self, name: str) -> float | None:
        row = self.covariance.get(name)
        return float(row[-1] ** 0.5) if row else self.standard_errors.get(name)

    @model_validator(mode="after")
    def _uncertainty_fits_terms(self) -> Self:
        known = {"intercept", *(coefficient.name for coefficient in self.coefficients())}
        for name in (*self.standard_errors, *self.covariance):
            if name not in known:
                raise ValueError(f"An uncertainty is given for '{name}', which is not a coefficient of this model.")
        for count, (name, row) in enumerate(self.covariance.items(), 1):
            if len(row) != count or row[-1] < 0:
                raise ValueError(f"The covariance row '{name}' needs {count} numbers, ending with its variance.")
        return self


class Linear(Predictor):
    intercept: Row = "0"


class Cox(Predictor):
    baseline_survival: Row
    mean: Row = "0"


class Form(Part):
    """One way of giving a value."""

    compare: Compare | None = None
    by: Text | None = None
    formula: Text | None = None
    table: Table | None = None
    cases: Annotated[list[Table], Field(min_length=1)] | None = None
    tree: Branch | None = None
    points: Annotated[dict[Text, Term], Field(min_length=1)] | None = None
    linear: Linear | None = None
    logistic: Linear | None = None
    cox: Cox | None = None

    @property
    def kind(self) -> str:
        return next(form for form in FORMS if getattr(self, form) is not None)

    @model_validator(mode="before")
    @classmethod
    def _columns_as_table(cls, form: Any) -> Any:
        return as_table(form)

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1:
            found = f"has both '{given[0]}' and '{given[1]}'" if given else "does not say how it is computed"
            raise ValueError(f"This value {found}. Give exactly one of: {', '.join(FORMS)}.")
        if self.by is not None and self.table is None:
            raise ValueError("'by' names the subject of a 'table', and this value has no table.")
        return self


class Value(Form):
    """A named value: an entry of `derived` or `outputs`."""

    label: Text | None = None
    unit: Text | None = None
    levels: Levels = {}


class About(Part):
    purpose: Text | None = None
    population: Text | None = None
    outcome: Text | None = None
    performance: Text | None = None
    limits: Text | None = None
    source: Text | None = None
    variant: Text | None = None
    checked_against: Text | None = None


class Example(Part):
    inputs: dict[str, Text | None]
    expect: Annotated[dict[str, Text | None], Field(min_length=1)]


class Training(Part):
    """Data that a rule was fitted to, so that figures from the same rows can be labelled so."""

    columns: list[Text]
    fingerprint: Text
    test_size: Annotated[float, Field(ge=0, lt=1)] = 0
    seed: Annotated[int, Field(ge=0)] = 0


class Spec(Part):
    rulec: int
    name: Identifier
    title: Text | None = None
    version: Text | None = None
    about: About = Field(default_factory=About)
    inputs: dict[Identifier, Input]
    ignores: list[Identifier] = []
    """Names that a scorer accepts and disregards, such as the columns that a fitted model made no use of."""
    eligible: Text | None = None
    derived: dict[Identifier, Value] = {}
    outputs: Annotated[dict[Identifier, Value], Field(min_length=1)]
    examples: list[Example] = []
    training: list[Training] = []

    @property
    def values(self) -> dict[str, Value]:
        return self.derived | self.outputs

    @property
    def columns(self) -> dict[str, str]:
        """Each input's name in data."""
        return {name: declared.column or name for name, declared in self.inputs.items()}

    def plain(self) -> dict[str, Any]:
        """The spec as dicts, lists and scalars, without what is left at its default."""
        return self.model_dump(exclude_defaults=True)

    def digest(self) -> str:
        """A short hash of the content, which comments and layout do not change."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]
