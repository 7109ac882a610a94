"""Splits blocks of delimited text into rows and cells.

Polars parses a block whose rows are all whole and well quoted. Any other block goes to the standard library, which is
slower, but takes stray quotes as text and can say on which line a row goes wrong.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from rulec.spec.faults import RulecError
from rulec.tables.columns import Array
from rulec.words import counted

MAX_ROW_LENGTH = 2**24

Rows = tuple[pl.DataFrame, Array | range]
"""Cells, and the line of each row."""


@dataclass(frozen=True)
class Layout:
    separator: str
    spaced: bool
    """Whether a space follows each separator."""
    headers: list[str]
    lines_above: int
    """How many lines come before the data."""


def lines_of(text: str) -> io.StringIO:
    return io.StringIO(text, newline="")


class Parser:
    def __init__(self, layout: Layout, name: str) -> None:
        self._layout, self._name = layout, name
        self._width = len(layout.headers)
        self._schema = {str(at): pl.String for at in range(self._width)}
        self._line = layout.lines_above + 1
        self._unfinished = ""
        """The start of a row that has a quote open at the end of a block."""

    def parse(self, blocks: Iterator[str]) -> Iterator[Rows]:
        for block in blocks:
            text = self._unfinished + block
            yield _without_empty_rows(*(self._regular(text) or self._irregular(text)))
            if len(self._unfinished) > MAX_ROW_LENGTH:
                limit = f"{MAX_ROW_LENGTH:,} characters"
                raise self._error(self._line, f"a quote opens in this row and does not close within {limit}.")
        if self._unfinished:
            yield _without_empty_rows(*self._irregular(self._unfinished))
        if self._unfinished:
            raise self._error(self._line, "a quote opens in this row and never closes. Is the file cut short?")

    def _regular(self, block: str) -> Rows | None:
        separator, text = self._layout.separator, block[: _end_of_whole_rows(block)]
        if self._width == 1 or not text or not _is_well_formed(text, separator):
            return None
        # Under a header, the first cell cannot be mistaken for a byte-order mark or the start of a compressed file.
        content = f"{separator.join(self._schema)}\n{text}".encode()
        try:
            cells = pl.read_csv(content, separator=separator, schema=self._schema, truncate_ragged_lines=False)
        except pl.exceptions.PolarsError:
            return None
        lines = self._starts(cells, breaks := text.count("\n"))
        if lines is None or self._has_short_rows(cells, text):
            return None
        self._line, self._unfinished = self._line + breaks, block[len(text) :]
        return cells.select(pl.all().str.strip_chars_start(" ")) if self._layout.spaced else cells, lines

    def _starts(self, cells: pl.DataFrame, breaks: int) -> Array | range | None:
        """The line on which each row starts, or None unless every line break is accounted for."""
        if breaks == len(cells):
            return range(self._line, self._line + breaks)
        heights = _count_in_rows(cells, "\n") + 1
        return self._line + heights.cumsum() - heights if heights.sum() == breaks else None

    def _has_short_rows(self, cells: pl.DataFrame, text: str) -> bool:
        """Polars fills out a short row with blanks, which would hide a lost cell or the end of a cut file."""
        if not cells.to_series(-1).has_nulls():
            return False
        separator = self._layout.separator
        in_cells = int(_count_in_rows(cells, separator).sum()) if '"' in text else 0
        return text.count(separator) - in_cells != len(cells) * (self._width - 1)

    def _irregular(self, text: str) -> Rows:
        rows, numbers, self._unfinished = [], [], ""
        for line, row in self._records(list(lines_of(text))):
            if len(row) == self._width or self._fits_if_trimmed(row, line):
                rows.append(tuple(row[: self._width]))
                numbers.append(line)
        cells = pl.DataFrame(rows, self._schema, orient="row")
        return cells.select(pl.all().replace("", None)), np.array(numbers, int)

    def _records(self, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        layout, source, done = self._layout, iter(lines), 0
        reader = csv.reader(source, delimiter=layout.separator, skipinitialspace=layout.spaced, strict=True)
        while done < len(lines):
            try:
                row = next(reader)
            except csv.Error as error:
                if "end of data" in str(error):
                    self._unfinished = "".join(lines[done:])
                    break
                # A quote that starts a cell without enclosing it, as in "Big" John, is part of the text.
                row = lines[done].rstrip("\r\n").split(layout.separator)
                if reader.line_num > done + 1 or len(row) != self._width:
                    raise self._error(self._line + done, "a quote in this row is not closed, or not doubled.") from None
            yield self._line + done, row
            done = reader.line_num
        self._line += done

    def _fits_if_trimmed(self, row: list[str], line: int) -> bool:
        """Whether a row of the wrong length only has empty cells too many. An empty row is of no length."""
        if not "".join(row).strip():
            return False
        if len(row) > self._width and not "".join(row[self._width :]).strip():
            return True
        advice = "Complete it, or delete it if it is a note."
        if len(row) > self._width:
            advice = f"A cell with {self._layout.separator!r} in it needs quotes."
        raise self._error(line, f"this row has {counted(len(row), 'cell')}, but the header has {self._width}. {advice}")

    def _error(self, line: int, message: str) -> RulecError:
        return RulecError(f"{self._name}:{line}: {message}")


def _end_of_whole_rows(text: str) -> int:
    """The last line end that is outside quotes, if quotes come in pairs."""
    end, quotes = len(text), text.count('"') if '"' in text else 0
    while quotes % 2:
        start = text.rfind("\n", 0, text.rfind('"', 0, end)) + 1
        end, quotes = start, quotes - text.count('"', start, end)
    return end


def _is_well_formed(text: str, separator: str) -> bool:
    """Whether lines end as RFC 4180 says, or in a bare line feed, and quotes only ever enclose whole cells."""
    if '"' not in text:
        return "\r" not in text or text.count("\r") == text.count("\r\n")
    cell = rf'("([^"\r]|""|\r\n)*"|[^"\r\n{separator}]*)'
    return bool(pl.Series([text]).str.contains(rf"^({cell}([{separator}]|\r?\n))*$").item())


def _count_in_rows(cells: pl.DataFrame, character: str) -> Array:
    counts = pl.sum_horizontal(pl.all().str.count_matches(character, literal=True))
    return cells.select(counts.cast(pl.Int64)).to_series().to_numpy()


def _without_empty_rows(cells: pl.DataFrame, lines: Array | range) -> Rows:
    """In a file of one column, an empty line is already gone, and "" is a row with a blank."""
    filled = pl.all().str.strip_chars().str.len_bytes().fill_null(0) > 0
    first = cells.to_series(0)
    if cells.width == 1 or (not first.has_nulls() and (first >= "!").all()):
        return cells, lines
    kept = cells.select(pl.any_horizontal(filled)).to_series()
    return cells.filter(kept), np.asarray(lines)[kept.to_numpy()]
