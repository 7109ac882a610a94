"""Reads the numbers of a table of coefficients or odds ratios, as software writes it or as a paper prints it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rulec.converters.fitted import Link
from rulec.program.links import NORMAL_97_5
from rulec.spec.faults import RulecError
from rulec.tables import cells
from rulec.tables.table import Table

_HEADERS = {
    "term": r"(term|variable|predictor|parameter|parm|covariate|characteristic|(risk)?factor|feature|name)s?",
    "level": r"levels?|category|classval0|level1",
    "coefficient": r"(regression)?coef(f|ficient)?s?|(beta|β)(coefficient)?|b|log(or|odds|oddsratio)|ln(or)",
    "estimate": r"estimates?",
    "ratio": r"(adjusted|adj|a|multivariable)?(or|oddsratios?)|exp(b|coef|beta|est)",
    "hazard": r"(adjusted|adj|a)?(hr|haz(ard)?ratios?)",
    "error": r"se|(robust)?(std|standard)err(or)?",
    "statistic": r"statistic|[zt](value)?",
    "p": r"p(value)?",
    "low": r"conflow|(ci)?lower(ci)?|lowercl|min95|0025|25",
    "high": r"confhigh|(ci)?upper(ci)?|uppercl|max95|0975|975",
    "interval": r"(95)?(ci|confidenceinterval)",
}
HEADER_HINTS = ("term", "variable", "predictor", "parameter", "estimate", "coefficient", "beta", "OR", "odds ratio")
# A dash after a digit joins the ends of an interval, and any other is a minus sign.
_NUMBER = re.compile(r"(?:(?<!\d)(?<!\d )-)?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?")
_REFERENCE = re.compile(
    r"(1([.,]0*)?|0([.,]0*)?)?\W*\b(ref(erence|erent)?|base(line)?|omitted)\b\W*(group|category)?\W*"
)


class Estimate(NamedTuple):
    where: str
    term: str
    level: str | None
    value: float
    """On the scale of the linear predictor. NaN where the row has no number."""
    error: float
    is_na: bool = False


class Estimates(NamedTuple):
    name: str
    rows: Sequence[Estimate]
    link: Link
    lists_references: bool
    """Whether a category must list its reference level, because the table could be in effect coding."""


def read_estimates(table: Table, link: Link | None, kind: str | None) -> Estimates:
    at = _find_columns(table)
    main = next((role for role in ("coefficient", "estimate", "ratio") if role in at), None)
    if "hazard" in at:
        raise RulecError(f"{table.name} has hazard ratios, which give no risk without a baseline. Write a 'cox' value.")
    if main is None or "term" not in at:
        raise RulecError(
            f"{table.name} is not a table of coefficients. It needs a column named term, and one named estimate, "
            f"coefficient or odds ratio. Its columns are {', '.join(map(cells.quoted, table.names[:12])) or 'none'}."
        )
    reader = _Reader(table, at, main)
    ratios = kind == "ratios" if kind else main == "ratio" or (main == "estimate" and reader.shows_ratios())
    if link is None and not ratios and reader.shows_t_tests():
        raise RulecError(
            f"{table.name} has t tests, as a linear model does. Say which with --link identity, logit or log."
        )
    rows = [reader.estimate(row, ratios) for row in range(len(table))]
    return Estimates(
        table.name, rows, link or "logit", "level" in at and "classval" in table.headers[at["level"]].lower()
    )


def _find_columns(table: Table) -> dict[str, int]:
    found: dict[str, int] = {}
    for position, header in enumerate(table.headers):
        plain = cells.fold(header)
        without_interval = re.sub(r"[(\[,]\s*(95\s*%|se\b|s\.e).*", "", plain) or plain
        keys = {re.sub(r"[\W_]", "", text) for text in (plain, without_interval)}
        role = next((role for role, names in _HEADERS.items() if any(re.fullmatch(names, k) for k in keys)), None)
        if role in found and role in ("term", "coefficient", "estimate", "ratio"):
            both = " and ".join(cells.quoted(table.headers[at]) for at in (found[role], position))
            raise RulecError(f"{table.name}: the columns {both} could each be the {role}. Delete or rename one.")
        if role:
            found.setdefault(role, position)
    # R and pandas write the terms as row names, under no header.
    return found if "term" in found or not table.headers or table.headers[0].strip() else found | {"term": 0}


class _Reader:
    def __init__(self, table: Table, at: dict[str, int], main: str) -> None:
        self._table, self._at, self._main = table, at, main
        self._texts = {role: _texts(table, position) for role, position in at.items()}

    def _numbers(self, role: str, row: int) -> list[float]:
        """The numbers in a cell, such as the three of "1.52 (1.10–2.10)"."""
        written = self._texts[role][row] if role in self._texts else ""
        text = re.sub("[−–—‐]", "-", cells.fold(written)).replace("·", ".")
        if math.isnan(whole := cells.number(text, self._table.marks)) or math.isfinite(whole):
            return [whole] if math.isfinite(whole) else []
        numbers = [cells.number(part, self._table.marks) for part in _NUMBER.findall(text)]
        readable = re.fullmatch(r"[\s*†‡]*([(\[±]([\s,;:-]|to)*[)\]]?)?[\s*†‡]*", _NUMBER.sub("", text))
        # A number alone in brackets could be a negative, as accountants write one, or a standard error.
        readable = readable if _NUMBER.match(text) else None
        if role == self._main and not (readable and numbers and all(map(math.isfinite, numbers))):
            raise RulecError(
                f"{self._table.where(row)}: the estimate is {cells.quoted(written)}, {cells.why_not_a_number(written)}."
            )
        return numbers if all(map(math.isfinite, numbers)) else []

    def _first(self, role: str, row: int) -> float:
        return next(iter(self._numbers(role, row)), math.nan)

    def _is_reference(self, row: int) -> bool:
        return _REFERENCE.fullmatch(cells.fold(self._texts[self._main][row])) is not None

    def _interval(self, row: int) -> list[float]:
        ends = [*self._numbers("low", row), *self._numbers("high", row)]
        candidates = [self._numbers(self._main, row)[1:], self._numbers("interval", row), ends]
        return next((pair for pair in candidates if len(pair) == 2), [])

    def estimate(self, row: int, ratios: bool) -> Estimate:
        where, term = self._table.where(row), self._texts["term"][row]
        level = self._texts["level"][row] or None if "level" in self._texts else None
        if self._is_reference(row):
            return Estimate(where, term, level, 0.0, math.nan)
        value, error, ends = self._first(self._main, row), self._first("error", row), self._interval(row)
        if ratios:
            if value <= 0:
                raise RulecError(f"{where}: a ratio is above 0, and this one is {value:g}.")
            # Stata's is the error of the ratio, and R's that of its logarithm. Only broom's layout says which.
            value, error = math.log(value), error if self._main == "estimate" else math.nan
            ends = [math.log(end) for end in ends if end > 0]
        elif len(own := self._numbers(self._main, row)) == 2:
            error = own[1]
        if math.isnan(error) and len(ends) == 2:
            error = abs(ends[1] - ends[0]) / (2 * NORMAL_97_5)
        return Estimate(where, term, level, value, error, self._texts[self._main][row] == "NA")

    def _rows(self) -> list[int]:
        rows = (row for row in range(len(self._table)) if not self._is_reference(row))
        return [row for row in rows if not math.isnan(self._first(self._main, row))]

    def shows_ratios(self) -> bool:
        """broom calls the column "estimate" whether or not it was asked to exponentiate it."""
        values = {row: self._first(self._main, row) for row in self._rows()}
        if not values or min(values.values()) <= 0:
            return False
        votes = set()
        for row, value in values.items():
            logged = self._first("statistic", row) * self._first("error", row)
            if not math.isnan(logged):
                votes.add(abs(logged - math.log(value)) < abs(logged - value))
        if len(votes) != 1:
            raise RulecError(
                f"{self._table.name}: every estimate is above 0, so they could be coefficients or odds ratios. "
                "Say which with --estimates coefficients or --estimates ratios."
            )
        return votes.pop()

    def shows_t_tests(self) -> bool:
        if "statistic" in self._at and cells.fold(self._table.headers[self._at["statistic"]]).startswith("t"):
            return True
        tests = [(self._first("statistic", row), self._first("p", row)) for row in self._rows()]
        # Only numbers that were not rounded can tell the t distribution from the normal.
        exact = [(z, p) for z, p in tests if z != float(f"{z:.8g}") and p != float(f"{p:.8g}")]
        return any(abs(p - (normal := math.erfc(abs(z) / math.sqrt(2)))) > 1e-6 * normal > 0 for z, p in exact)


def _texts(table: Table, position: int) -> list[str]:
    """By position, since a header may be empty."""
    alone = replace(table, headers=["cell"], columns=[table.columns[position]])
    return [cells.tidy(text or "") for text in alone.texts("cell")]
