"""Scores a frame, or a file of any size."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from rulec.library import load
from rulec.rule import Bind, Rule
from rulec.spec.faults import RulecError
from rulec.tables.columns import library_of
from rulec.tables.headers import name_key
from rulec.tables.reading import Progress, read_batches, read_table
from rulec.tables.scorer import Scorer, scorer_for
from rulec.tables.summary import Summary
from rulec.tables.table import Table
from rulec.tables.writing import write_batches


def score_table(rule: Rule, frame: Any, *, bind: Bind = None, explain: bool = False, prefix: str = "") -> Any:
    """The outputs and `status`, as the kind of frame given. Anything else that holds a table gives pandas."""
    scorer = scorer_for(rule, rule.binding(bind), explain)
    table = read_table(frame, _headers(scorer))
    results, names = scorer.score(table), [prefix + name for name in scorer.types]
    if library_of(frame) not in ("polars", "pyarrow"):
        scored = scorer.to_pandas(results, table.index)
        scored.columns = names
        return scored
    typed = scorer.to_polars(results)
    typed.columns = names
    if library_of(frame) == "polars":
        return typed.lazy() if isinstance(frame, pl.LazyFrame) else typed
    return type(frame).from_arrays([column.rechunk().to_arrow() for column in typed], names)


def score_file(
    rule: str | Path | Rule,
    path: str | os.PathLike[str],
    out: str | Path | None = None,
    *,
    bind: Bind = None,
    explain: bool = False,
    prefix: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = lambda _: None,
) -> Summary:
    """Writes the file's own columns, then the outputs and `status`, to `out` or else to standard output."""
    rule = load(rule)
    binding, summary = rule.binding(bind), Summary()
    scorer, keep = scorer_for(rule, binding, explain), binding.keep if binding else None

    def batches(progress: Progress = lambda _: None) -> Iterator[Table]:
        return read_batches(path, _headers(scorer), sheet=sheet, decimal=decimal, progress=progress)

    def scored(batch: Table) -> Table:
        results = scorer.score(batch)
        summary.add(scorer, batch, *results["status"])
        kept = range(len(batch.headers)) if keep is None else batch.lookup.positions([[name] for name in keep])
        headers = [batch.headers[at] for at in kept]
        summary.prefix = _free_prefix(headers, scorer.types, ["", f"{rule.name}_"] if prefix is None else [prefix])
        return replace(
            batch,
            headers=[*headers, *(summary.prefix + name for name in scorer.types)],
            columns=[*(batch.columns[at] for at in kept), *scorer.to_polars(results)],
        )

    if _is_workbook(out) and Path(path).is_file() and not _is_workbook(path):
        _refuse_more_than_a_sheet(batches())
    write_batches(map(scored, batches(progress)), out, [rule.path, bind if isinstance(bind, str | Path) else None])
    return summary


def _headers(scorer: Scorer) -> list[str]:
    return [name for each in scorer.inputs.values() for name in each.names]


def _free_prefix(headers: Sequence[str], results: Iterable[str], prefixes: Sequence[str]) -> str:
    """The first prefix with which no result has the name of one of the user's columns."""
    taken = set(map(name_key, headers))
    for prefix in prefixes:
        if not (clashes := [prefix + name for name in results if name_key(prefix + name) in taken]):
            return prefix
    raise RulecError(f"The data already has a column '{clashes[0]}'. Give the results another --prefix.")


def _is_workbook(path: object) -> bool:
    return str(path).lower().endswith(".xlsx")


def _refuse_more_than_a_sheet(batches: Iterable[Table]) -> None:
    """Counting takes a moment, where writing a full sheet takes minutes."""
    from rulec.tables.sheet_writing import refuse_too_large

    rows = 0
    for batch in batches:
        refuse_too_large(rows := rows + len(batch))
