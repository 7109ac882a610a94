"""Writes tables as CSV, TSV, Parquet or Excel, a batch at a time, and whole or not at all."""

import codecs
import gzip
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

import polars as pl

from rulec import files
from rulec.spec.faults import RulecError
from rulec.tables.columns import Column, as_polars, flattened, library_of
from rulec.tables.reading import read_table
from rulec.tables.table import Table

Writer = Callable[[IO[bytes], Table, Iterator[Table]], None]
"""Is given a file, the first batch, and every batch."""


def write_table(data: Any, path: str | Path, inputs: files.Inputs = ()) -> None:
    """Writes a frame, without its index, in the format that the path's suffix names."""
    write_batches([_as_table(data)], path, inputs)


def as_csv(data: Any) -> bytes:
    table, file = _as_table(data), io.BytesIO()
    _delimited(",", file, table, iter([table]))
    return file.getvalue()


def _as_table(data: Any) -> Table:
    table = read_table(data)
    return replace(table, columns=[_days_as_dates(column) for column in table.columns])


def _days_as_dates(column: Column) -> Column:
    """pandas has no type for a day, and holds it as midnight."""
    if library_of(column) == "pandas" and column.dtype.kind == "M" and column.dt.tz is None:
        moments = as_polars(column)
        return moments.cast(pl.Date) if (moments == moments.cast(pl.Date)).all() else moments
    return column


def write_batches(batches: Iterable[Table], path: str | Path | None, inputs: files.Inputs = ()) -> None:
    """With no path, or "-", writes CSV to standard output."""
    piped = path is None or str(path) == "-"
    write = partial(_delimited, ",", marked=False) if piped else _writer(Path(str(path)))
    rest = iter(batches)
    first = next(rest)
    inputs = [*inputs, first.path]
    with files.standard_output(inputs) if piped else files.writing(str(path), inputs) as file:
        write(file, first, chain([first], rest))


def _writer(path: Path) -> Writer:
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in ("", ".csv", ".txt", ".tsv", ".tab"):
        write = partial(_delimited, "\t" if suffix in (".tsv", ".tab") else ",")
        return partial(_gzipped, write) if name.endswith(".gz") else write
    if name.endswith((".parquet", ".pq")):
        return _parquet
    if name.endswith(".xlsx"):
        from rulec.tables.sheet_writing import write_sheet

        return write_sheet
    raise RulecError(f"Cannot write {path}: a table's name ends in .csv, .tsv, .csv.gz, .tsv.gz, .parquet or .xlsx.")


def _delimited(separator: str, file: IO[bytes], first: Table, batches: Iterator[Table], marked: bool = True) -> None:
    def write(columns: Sequence[pl.Series]) -> None:
        # By way of memory, so that a full disk or a closed pipe raises Python's own error.
        text = io.BytesIO()
        frame = pl.DataFrame({str(at): column for at, column in enumerate(columns)})
        frame.write_csv(text, include_header=False, separator=separator)
        file.write(text.getbuffer())

    if marked and first.needs_bom:
        file.write(codecs.BOM_UTF8)
    write([pl.Series([header or None], dtype=pl.String) for header in first.headers])
    _alongside(lambda batch: write([flattened(column) for column in batch.columns]), batches)


def _alongside(write: Callable[[Table], None], batches: Iterator[Table]) -> None:
    """Writes each batch on another thread while the next is read and scored."""
    with ThreadPoolExecutor(1) as thread:
        written = thread.submit(write, next(batches))
        for batch in batches:
            written.result()
            written = thread.submit(write, batch)
        written.result()


def _gzipped(write: Writer, file: IO[bytes], first: Table, batches: Iterator[Table]) -> None:
    packed: Any = gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)
    with packed:
        write(packed, first, batches)


def _parquet(file: IO[bytes], first: Table, batches: Iterator[Table]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    names = _distinct(first.headers)

    def arrow(batch: Table) -> Any:
        return pa.table([c if library_of(c) == "pyarrow" else as_polars(c).to_arrow() for c in batch.columns], names)

    with pq.ParquetWriter(file, arrow(first).schema) as writer:
        _alongside(lambda batch: writer.write_table(arrow(batch)), batches)


def _distinct(headers: Sequence[str]) -> list[str]:
    """Parquet's readers need each column to have a name of its own."""
    names: dict[str, None] = {}
    for at, header in enumerate(headers, 1):
        name = header
        while not name or name in names or (name != header and name in headers):
            name = f"{name or 'column'}_{at}"
        names[name] = None
    return list(names)
