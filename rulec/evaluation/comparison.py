"""Compares two rules: as written, and by what they say of the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from rulec.evaluation.assessment import Evaluation, assess
from rulec.evaluation.changes import Change, changes
from rulec.evaluation.cohort import Event, read_cohort
from rulec.evaluation.document import Findings, Grid, Section, decimal, span
from rulec.evaluation.evaluating import as_list, basis_of
from rulec.evaluation.movement import Movement, movement, outputs_to_compare
from rulec.evaluation.predictions import predict
from rulec.evaluation.summary import ROWS
from rulec.library import load
from rulec.rule import Bind, Rule
from rulec.spec.binding import read_binding
from rulec.spec.faults import RulecError
from rulec.spec.names import Namer
from rulec.tables.reading import read_table
from rulec.tables.table import Table
from rulec.words import counted

_MOST_OF_A_TABLE = 6


@dataclass(frozen=True, repr=False)
class Difference(Findings):
    title: str
    changes: list[Change]
    movement: Movement | None = None
    old: Evaluation | None = None
    new: Evaluation | None = None
    _table: Table | None = None

    def moved(self) -> pd.DataFrame:
        """The rows that change band, with their own columns as text, then their old and new values and bands."""
        if self.movement is None or self._table is None:
            raise RulecError("Only a comparison that was given data can say which rows change band.")
        results, namer = self.movement._frame, Namer(self._table.names)
        rows = self._table.take(results.index.to_numpy())
        own = pd.DataFrame({name: rows.texts(name) for name in rows.names}, index=results.index)
        return own.join(results.rename(columns=namer.fresh))

    def sections(self) -> Iterator[Section]:
        scoring = [change for change in self.changes if not change.wording_only]
        wording = [change for change in self.changes if change.wording_only]
        verdict = (
            counted(len(scoring), "change") + " can affect results."
            if scoring
            else "Only wording differs, so the results are the same."
        )
        yield Section("", [verdict if self.changes else "The rules are the same."])
        for subject, group in groupby(scoring, lambda change: change.subject):
            yield Section(subject, list(_abridged(list(group))))
        if wording:
            yield Section("Wording", [f"{change.subject}, {change.text}" for change in wording])
        if self.movement:
            yield self.movement.section()
        if self.old and self.new:
            rows = [_performance("Old", self.old), _performance("New", self.new)]
            yield Section("Performance", [Grid(("Rule", "Rows", "Scored", "AUROC", "95% CI", "Brier"), rows, labels=2)])


def diff(
    old: str | Path | Rule,
    new: str | Path | Rule,
    data: Any = None,
    *,
    output: str | Sequence[str] | None = None,
    cuts: float | Sequence[float] = (),
    outcome: str | None = None,
    event: Event = None,
    bind: Bind = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Difference:
    """What changed. With `data`, also who changes band of an output, or of a pair of them if their names differ.

    `cuts` part a numeric output into bands. With `outcome`, both rules are also evaluated.
    """
    rules, cuts = (load(old), load(new)), as_list(cuts)
    title, found = f"From {_called(rules[0])} to {_called(rules[1])}", changes(*(x.spec for x in rules))
    if data is None:
        if output or cuts or outcome:
            raise RulecError("An output, cuts or an outcome can be compared only on data. Give --data.")
        return Difference(title, found)
    table = read_table(data, rules[0].spec.columns.values(), sheet=sheet, decimal=decimal)
    binding = read_binding(bind, *(x.spec for x in rules)) if isinstance(bind, str | Path) else bind
    outputs = outputs_to_compare(*rules, output, bool(cuts))
    said = [predict(rule, table, name, binding) for rule, name in zip(rules, outputs, strict=True)]
    cohort = read_cohort(table, outcome, event) if outcome else None
    before, after = (
        assess(rule.name, cohort, each.where(cohort.rows), basis_of(rule, cohort)) if cohort else None
        for rule, each in zip(rules, said, strict=True)
    )
    return Difference(title, found, movement(said[0], said[1], cuts, cohort), before, after, table)


def _called(rule: Rule) -> str:
    return rule.path.name if rule.path else rule.name


def _abridged(group: list[Change]) -> Iterator[str]:
    """A refit changes every row of a table of risks, which would bury the rest."""
    is_lookup = all(change.place[:1] == ("table",) and change.place[-1].isdigit() for change in group)
    shown = group[:_MOST_OF_A_TABLE] if is_lookup and len(group) > 2 * _MOST_OF_A_TABLE else group
    yield from (change.text for change in shown)
    if len(shown) < len(group):
        yield f"and {len(group) - len(shown):,} more rows, which the JSON lists"


def _performance(which: str, result: Evaluation) -> Sequence[str]:
    brier = decimal(result.calibration.brier if result.calibration else None, 4)
    area = decimal(result.auroc.estimate), span(result.auroc)
    return which, ROWS[result.basis] or "as given", f"{result.scored:,}", *area, brier
