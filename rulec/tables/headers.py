"""Finds the header among a file's first rows, and a column by a name that someone typed."""

import re
from collections.abc import Collection, Iterable, Sequence
from statistics import median_low
from typing import NamedTuple

from rulec.spec.faults import RulecError, suggestion
from rulec.tables.cells import fold, quoted
from rulec.words import first_few

HEADER_WITHIN = 100
"""How many rows are searched for the header."""

_LISTED = 12


def name_key(name: str) -> str:
    return fold(name).replace(" ", "_")


class HeaderRow(NamedTuple):
    matches: int
    """How many of the wanted names it holds."""
    position: int


def find_header(rows: Sequence[Sequence[str]], wanted: Iterable[str]) -> HeaderRow | None:
    """The row with most of the wanted names. Among equals, the first of words that is as full as those below it."""
    keys = set(map(name_key, wanted))
    filled = {at: cells for at, row in enumerate(rows) if (cells := [cell for cell in row if cell.strip()])}
    if not filled:
        return None
    usual = median_low(map(len, filled.values()))

    def merit(at: int) -> tuple[int, bool]:
        cells = filled[at]
        numbers = sum(re.fullmatch(r"[-+\d.,\s]+", cell) is not None for cell in cells)
        # R and pandas leave the first column, of row names, without a header.
        full = len(cells) + (not rows[at][0].strip()) >= usual
        return len(keys.intersection(map(name_key, cells))), full and 2 * numbers <= len(cells)

    best = max(filled, key=merit)
    return HeaderRow(merit(best)[0], best)


class Headers:
    def __init__(self, headers: Sequence[str], source: str) -> None:
        self._headers, self._source = headers, source
        self._exact: dict[str, list[int]] = {}
        for at, header in enumerate(headers):
            self._exact.setdefault(header, []).append(at)
        self._loose: dict[str, list[int]] = {}

    def matching(self, name: str) -> list[int]:
        if name in self._exact:
            return self._exact[name]
        if not self._loose:
            for at, header in enumerate(self._headers):
                self._loose.setdefault(name_key(header), []).append(at)
        return self._loose.get(name_key(name), [])

    def position(self, name: str) -> int:
        return self.positions([[name]])[0]

    def positions(self, wanted: Sequence[Sequence[str]]) -> list[int]:
        """Where each column is, given the names that it may have. All that are absent make one error."""
        taken = {at for names in wanted for at in self._exact.get(names[0], [])}
        found = [self._first_of(names, taken) for names in wanted]
        if absent := [names[0] for names, places in zip(wanted, found, strict=True) if not places]:
            raise self._absent(absent, {at for places in found for at in places})
        for names, places in zip(wanted, found, strict=True):
            if len(places) > 1:
                which = " and ".join(str(at + 1) for at in places)
                raise RulecError(f"{self._source}: columns {which} could each be {quoted(names[0])}. Rename one.")
        return [places[0] for places in found]

    def _first_of(self, names: Sequence[str], taken: Collection[int]) -> list[int]:
        if names[0] in self._exact:
            return self._exact[names[0]]
        free = ([at for at in self.matching(name) if at not in taken] for name in names)
        return next(filter(None, free), [])

    def _absent(self, names: Sequence[str], used: Collection[int]) -> RulecError:
        spare = [header.strip() for at, header in enumerate(self._headers) if at not in used and header.isprintable()]
        lines = [f"{self._source} has no column {quoted(name)}.{suggestion(name, spare)}" for name in names[:_LISTED]]
        if len(names) > _LISTED:
            lines.append(f"It lacks {len(names) - _LISTED} more.")
        lines.append(f"Its columns are {first_few([*map(quoted, self._headers)], _LISTED) or 'none'}.")
        return RulecError("\n".join(lines))
