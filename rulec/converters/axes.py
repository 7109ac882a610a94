"""Divides a column into cells, so that any test of it is a set of cells: the bits of an integer."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from rulec.converters.columns import Column, Level
from rulec.converters.cuts import above, shortest
from rulec.program.inputs import LARGEST_INPUT
from rulec.program.quantity import LARGEST_INTEGER
from rulec.program.thresholds import Noise, equal_zone, to_float32
from rulec.spec.expression import number_text

_SINGLE_WHOLE = 2**24
_SINGLE_LARGEST = 1e38


class Axis:
    """The cells are a column's levels, or else the ranges between cuts. A last cell holds blanks, if it takes them."""

    def __init__(self, column: Column, cuts: Iterable[float]) -> None:
        self.column = column
        self.listed = column.levels is not None
        self.single = False
        """Whether tests are written for `compare: float32`."""
        self.cuts: list[float] = []
        self.lows: list[Level] = column.levels or []
        if not self.listed:
            whole = column.type == "integer"
            limit = LARGEST_INTEGER if whole else LARGEST_INPUT
            low, high = max(column.low, -limit), min(column.high, limit)
            low = float(math.ceil(low)) if whole else low
            inside = {cut for cut in cuts if low <= cut < high}
            self.cuts = sorted({float(math.floor(cut)) for cut in inside} if whole else inside)
            self.lows = [low, *(cut + 1 if whole else above(cut) for cut in self.cuts)]
        self.present = (1 << len(self.lows)) - 1
        self.blank = 1 << len(self.lows) if column.takes_blanks else 0
        self.everything = self.present | self.blank

    def suits_single(self) -> bool:
        """Whether comparing in single precision would keep every cell as it is."""
        if self.listed:
            return all(isinstance(x, str) or (x.is_integer() and abs(x) < _SINGLE_WHOLE) for x in self.lows)
        if self.column.type == "integer":
            return all(abs(cut) < _SINGLE_WHOLE - 1 for cut in self.cuts)
        return all(abs(cut) < _SINGLE_LARGEST and to_float32(cut) < to_float32(above(cut)) for cut in self.cuts)

    def mask(self, holds: Iterable[bool]) -> int:
        return sum(1 << cell for cell, held in enumerate(holds) if held)

    def witness(self, cells: int, highest: bool) -> Level | None:
        """A value in the cells, at their top or bottom end where that is a cut. None stands for a blank."""
        cells &= self.present
        if not cells:
            return None
        cell = (cells if highest else cells & -cells).bit_length() - 1
        if self.listed:
            return self.lows[cell]
        if not self.cuts:
            return min(max(1.0, self.column.low), self.column.high)
        return self.cuts[cell] if cell == 0 or (highest and cell < len(self.cuts)) else self.lows[cell]

    def holds_default(self, cells: int) -> bool:
        default = self.column.default
        assert default is not None
        return bool(
            cells >> (self.lows.index(default) if self.listed else int(np.searchsorted(self.cuts, default))) & 1
        )

    def test(self, cells: int, within: int) -> str:
        """A condition that picks these cells from among those `within`."""
        missing, chosen, possible = f"missing({self.column.name})", cells & within & self.present, within & self.present
        if not chosen or chosen == possible:
            return f"not {missing}" if chosen else missing
        has_default = self.column.default is not None
        # A shorter list will do where some levels cannot occur, unless a blank may stand in for one of those.
        narrowed = self.listed and not (has_default and within & self.blank)
        text = self.row(chosen, possible) if narrowed else self.row(cells & self.present, self.present)
        wanted = bool(cells & self.blank)
        if not within & self.blank or (has_default and self.holds_default(cells) == wanted):
            return text
        if wanted:
            return f"{text} or {missing}"
        return f"not {missing} and ({text})" if " or " in text else f"not {missing} and {text}"

    def row(self, cells: int, possible: int) -> str:
        """A condition on values that are not blank."""
        name, rest = self.column.name, possible & ~cells
        if self.column.type == "boolean":
            return name if self.lows[cells.bit_length() - 1] else f"not {name}"
        if self.listed:
            negated = rest.bit_count() < cells.bit_count()
            return self._among(rest if negated else cells, negated)
        if cells & 1 and not cells & (cells + 1) and rest >> len(self.cuts):
            return self._between(0, cells.bit_length() - 1)  # The lower side of one cut, as in most splits.
        runs = list(_runs(cells))
        if all(map(self._is_point, runs)):
            return self._among(cells, negated=False)
        if all(map(self._is_point, _runs(rest))):
            return self._among(rest, negated=True)
        return " or ".join(self._between(first, last) for first, last in runs)

    def key(self, cells: int) -> str:
        """The same as a row of a table whose subject is the column."""
        cell = cells.bit_length() - 1
        if cells == self.blank:
            return f"missing({self.column.name})"
        if cells.bit_count() > 1 or not (self.listed or self._is_point((cell, cell))):
            return self.row(cells, self.present)
        level = self.lows[cell]
        if self.column.type == "boolean":
            return "true" if level else "false"
        return level if isinstance(level, str) else self._sliver(level) or number_text(level)

    def _is_point(self, run: tuple[int, int]) -> bool:
        first, last = run
        return 0 < first == last < len(self.cuts) and self.lows[first] == self.cuts[first]

    def _sliver(self, level: Level) -> str | None:
        """A listed number is also valid as a 4-byte column holds it, so its test must cover that too."""
        if isinstance(level, str) or not self.listed:
            return None
        low, high = equal_zone(level, "decimal", Noise.STORED)
        return f"{number_text(low)} <= {self.column.name} <= {number_text(high)}" if low < high else None

    def _among(self, cells: int, negated: bool) -> str:
        name, levels = self.column.name, [level for cell, level in enumerate(self.lows) if cells >> cell & 1]
        texts = [repr(level) if isinstance(level, str) else number_text(level) for level in levels]
        if any(map(self._sliver, levels)):
            tests = [self._sliver(level) or f"{name} == {text}" for level, text in zip(levels, texts, strict=True)]
            return f"not ({' or '.join(tests)})" if negated else " or ".join(tests)
        if len(texts) == 1:
            return f"{name} {'!=' if negated else '=='} {texts[0]}"
        return f"{name} {'not in' if negated else 'in'} [{', '.join(texts)}]"

    def _between(self, first: int, last: int) -> str:
        name = self.column.name
        upper = " {} {}".format(*shortest(self.cuts[last], self.single)) if last < len(self.cuts) else ""
        if self.column.type == "integer":
            upper = upper and f" <= {number_text(self.cuts[last])}"
        if first == 0:
            return f"{name}{upper}"
        sign, number = shortest(self.cuts[first - 1], self.single)
        if self.column.type == "integer":
            sign, number = "<", number_text(self.cuts[first - 1] + 1)
        if upper:
            return f"{number} {'<=' if sign == '<' else '<'} {name}{upper}"
        return f"{name} {'>=' if sign == '<' else '>'} {number}"


def _runs(cells: int) -> Iterator[tuple[int, int]]:
    """The first and last cell of each unbroken run."""
    while cells:
        lowest = cells & -cells
        carried = cells + lowest
        yield lowest.bit_length() - 1, (carried & -carried).bit_length() - 2
        cells &= carried
