"""The one way in for data: a file, standard input or a frame."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from rulec.spec.faults import RulecError
from rulec.tables import delimited
from rulec.tables.cells import Marks, fold, quoted
from rulec.tables.columns import as_polars, library_of
from rulec.tables.table import Table

Progress = Callable[[float | None], None]
"""Is told what share of a file has been read, or None if its size is unknown."""

_STANDARD_INPUT = Path("/dev/stdin")
_PARQUET_BATCH_CELLS = 2**21
_TOTALS = ("total", "totals", "grand total", "sum")


def read_table(data: Any, wanted: Iterable[str] = (), *, sheet: str | None = None, decimal: str | None = None) -> Table:
    """All of a file or frame. "-" is standard input. `wanted` names columns, to help find the header and the sheet."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, str | os.PathLike):
        return replace(_from_frame(data), marks=Marks.stated(decimal)) if decimal else _from_frame(data)
    batches = list(read_batches(data, wanted, sheet=sheet, decimal=decimal))
    parts = zip(*(batch.columns for batch in batches), strict=True)
    columns = [pl.concat(map(as_polars, column), rechunk=True) for column in parts]
    lines = np.concatenate([np.asarray(batch.lines, int) for batch in batches])
    table = replace(batches[0], columns=columns, lines=lines)
    if table.untyped and len(table) > 1:
        _refuse_units(table)
        _refuse_totals(table)
    return table


def read_batches(
    path: str | os.PathLike[str],
    wanted: Iterable[str] = (),
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    progress: Progress = lambda _: None,
) -> Iterator[Table]:
    """A file's rows in order, in at least one batch, and in memory that does not depend on its size."""
    piped = str(path) == "-"
    name, place = ("standard input", _STANDARD_INPUT) if piped else (str(path), Path(path).expanduser())
    marks = Marks.stated(decimal) if decimal else None
    try:
        with nullcontext(sys.stdin.buffer) if piped else place.open("rb") as file:
            size = _size(file)
            for batch in _parse(file, name, list(wanted), sheet, decimal or "."):
                yield replace(batch, path=place, marks=marks or batch.marks)
                progress(file.tell() / size if size else None)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise RulecError(f"{name} is damaged or cut short: {error}.") from None
    except OSError as error:
        raise RulecError(f"Cannot read {name}: {error.strerror or error}.") from None


def _size(file: IO[bytes]) -> int:
    try:
        return os.fstat(file.fileno()).st_size if file.seekable() else 0
    except io.UnsupportedOperation:
        return 0


def _parse(file: Any, name: str, wanted: Sequence[str], sheet: str | None, decimal: str) -> Iterator[Table]:
    """A file's first bytes say what it is, since its name may not."""
    file = file if hasattr(file, "peek") else io.BufferedReader(file)
    start = file.peek(8)
    if start.startswith(b"\x1f\x8b"):
        return _parse(gzip.GzipFile(fileobj=file), name, wanted, sheet, decimal)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise RulecError(f"{name} is an old .xls workbook, or has a password. Save it as .xlsx, without one.")
    if start.startswith(b"PK\x03\x04"):
        from rulec.tables import workbooks

        return workbooks.read(_seekable(file), name, wanted, sheet, decimal)
    if sheet is not None:
        raise RulecError(f"{name} is not a workbook, so it has no sheet {quoted(sheet)}.")
    if start.startswith(b"PAR1\x15"):
        return _parquet(_seekable(file), name)
    return delimited.read(file, name, wanted)


def _seekable(file: IO[bytes]) -> IO[bytes]:
    return file if file.seekable() and not isinstance(file, gzip.GzipFile) else io.BytesIO(file.read())


def _parquet(file: IO[bytes], name: str) -> Iterator[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        source = pq.ParquetFile(file, pre_buffer=False, buffer_size=2**16)
        schema, line = source.schema_arrow, 1
        batches = source.iter_batches(_PARQUET_BATCH_CELLS // max(len(schema), 16) + 1, use_threads=False)
        for batch in batches if source.metadata.num_rows else [schema.empty_table()]:
            yield Table(name, schema.names, batch.columns, range(line, line := line + len(batch)))
    except pa.ArrowException as error:
        raise RulecError(f"{name} is damaged or cut short: {error}") from None


def _from_frame(frame: Any) -> Table:
    library, name = library_of(frame), "the table"
    if isinstance(frame, Mapping | list):
        import pandas as pd

        try:
            return _from_frame(pd.DataFrame(frame))
        except ValueError as error:
            raise RulecError(f"These columns do not make a table: {error}.") from None
    if isinstance(frame, pl.LazyFrame | pl.DataFrame):
        whole = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
        return Table(name, whole.columns, whole.get_columns(), range(1, len(whole) + 1))
    if library == "pyarrow" and hasattr(frame, "column_names"):
        return Table(name, frame.column_names, frame.columns, range(1, len(frame) + 1))
    if library == "pandas" and frame.ndim == 2:
        columns = [column for _, column in frame.items()]
        return Table(name, list(map(str, frame.columns)), columns, range(1, len(frame) + 1), index=frame.index)
    raise RulecError(f"Data is a file's path, or a pandas, Polars or Arrow table, not {type(frame).__name__}.")


def _refuse_units(table: Table) -> None:
    """A unit such as mg is refused as a number, but a row of dashes for no unit would pass for a row of blanks."""
    first = [(column[0] or "").strip() for column in table.columns]
    if not "".join(first).strip("-–—") and any(first) and set(first) != {"-"}:
        raise RulecError(f"{table.where(0)}: this row under the header holds only dashes. Delete it.")


def _refuse_totals(table: Table) -> None:
    """A row of totals under a spreadsheet's data would pass for one more patient."""
    column = next((each for each in table.columns if each[-1]), None)
    if column is not None and fold(column[-1]).rstrip(":") in _TOTALS and (column == column[-1]).sum() == 1:
        raise RulecError(f"{table.where(len(table) - 1)}: this row holds totals ({quoted(column[-1])}). Delete it.")
