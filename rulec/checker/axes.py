"""The values that an input or a computed value can take, laid along a line, and which of them a person would type."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cached_property
from typing import Literal

from rulec.program.quantity import LARGEST_INTEGER, Quantity
from rulec.spec.expression import as_number, number_text
from rulec.spec.model import Input

BLANK_POSITION = -math.inf
Typed = float | str | bool | None

_MOST_LISTED = 400
_EXACT_WHOLES = 2**52


@dataclass
class Axis:
    name: str
    kind: Literal["input", "value", "expression", "comparison"]
    low: float
    high: float
    decimals: int | None = None
    listed: Sequence[float] | None = None
    """Its only positions, in order."""
    words: Sequence[str | bool] = ()
    """What positions 0, 1, ... stand for, if not for numbers."""
    can_be_blank: bool = True

    @classmethod
    def of_values(cls, name: str, kind: Literal["input", "value"], values: Sequence[Typed]) -> "Axis":
        words = [value for value in values if isinstance(value, str | bool)]
        numbers = sorted({value for value in values if isinstance(value, float)})
        listed = [float(index) for index in range(len(words))] or numbers
        low, high = (listed[0], listed[-1]) if listed else (math.inf, -math.inf)
        return cls(name, kind, low, high, None, listed, words, None in values)

    @classmethod
    def of_input(cls, name: str, declared: Input, given: Quantity) -> "Axis":
        if declared.type == "boolean":
            return cls.of_values(name, "input", [False, True, None])
        if declared.type == "category":
            return cls.of_values(name, "input", [*declared.levels, None])
        decimals = 0 if declared.type == "integer" else declared.decimals
        if numbers := [number for number in map(as_number, declared.levels) if number is not None]:
            return cls.of_values(name, "input", [*(_rounded(number, decimals) for number in numbers), None])
        if declared.type == "integer" or decimals is None:
            return cls(name, "input", given.low, given.high, decimals)
        low, high = declared.range or (given.low, given.high)
        return cls(
            name, "input", _rounded(max(low, given.low), decimals), _rounded(min(high, given.high), decimals), decimals
        )

    @cached_property
    def word_positions(self) -> dict[str | bool, float]:
        return {word: float(index) for index, word in enumerate(self.words)}

    @cached_property
    def first(self) -> float:
        return self.first_from(self.low)

    def first_from(self, position: float) -> float:
        """The lowest position that it can take at or after this one, or infinity if there is none."""
        position = max(position, self.low)
        if self.listed is not None:
            index = bisect_left(self.listed, position)
            return self.listed[index] if index < len(self.listed) else math.inf
        if self.decimals is not None and abs(position) * (scale := 10**self.decimals) < _EXACT_WHOLES:
            near = math.ceil(position * scale)
            position = next(step / scale for step in (near - 1, near, near + 1) if step / scale >= position)
        return position if position <= self.high else math.inf

    def positions(self) -> Sequence[float] | None:
        """All that it can take but the blank, if they are few."""
        if self.listed is not None or self.decimals is None:
            return self.listed
        scale, first = 10**self.decimals, self.first
        if not 0 <= (self.high - first) * scale <= _MOST_LISTED or abs(first) * scale >= _EXACT_WHOLES:
            return None
        steps = range(round(first * scale), math.ceil(self.high * scale) + 1)
        return [step / scale for step in steps if step / scale <= self.high]

    def value_at(self, position: float) -> Typed:
        if position == BLANK_POSITION:
            return None
        return self.words[int(position)] if self.words else position

    def tidy(self, start: float, end: float) -> float:
        """A position in a stretch: a threshold that bounds it if possible, and otherwise a short number."""
        lowest = self.first_from(start)
        if lowest >= end:
            return BLANK_POSITION
        if self.listed is not None:
            return lowest
        return next(x + 0.0 for x in self._candidates(lowest, end) if lowest <= x < end and self.first_from(x) == x)

    def _candidates(self, start: float, end: float) -> Iterator[float]:
        has_start, has_end = start > self.first, end < math.inf
        if has_start:
            yield _short(start)
        if has_end:
            yield _short(end)
        end = min(end, self.high)
        if end - start >= LARGEST_INTEGER:
            near = start if has_start or abs(start) < abs(end) else end if has_end or abs(end) < abs(start) else 0.0
            start, end = max(start, near - 2 - abs(near) / 5), min(end, near + 2 + abs(near) / 5)
        yield from (float(f"{start / 2 + end / 2:.{digits}g}") for digits in range(1, 18))
        yield self.first_from(start)

    def spelled(self, position: float) -> str:
        value = self.value_at(position)
        name = "the expression" if self.kind == "expression" else self.name
        if value is None:
            return f"a blank {self.name}" if self.kind != "expression" else "a blank expression"
        return f"{name} = {spelled(value)}"

    def extent(self) -> str | None:
        """What it can be, in words, if that is any restriction."""
        if self.words or self.kind not in ("input", "value") or self.low > self.high:
            return None
        if self.listed is not None and len(self.listed) <= 30:
            return f"{self.name} can only be {', '.join(map(spelled, self.listed))}"
        grid = {None: "", 0: " in whole numbers"}.get(self.decimals, f" in steps of {10.0 ** -(self.decimals or 0):g}")
        if max(-self.low, self.high) >= LARGEST_INTEGER:
            return f"{self.name} goes{grid}" if grid else None
        return f"{self.name} runs from {spelled(_short(self.low))} to {spelled(_short(self.high))}{grid}"


def spelled(value: Typed) -> str:
    if isinstance(value, float):
        return number_text(short if abs((short := float(f"{value:.12g}")) - value) <= 2 * math.ulp(value) else value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _short(cut: float) -> float:
    """The threshold that a cut was made for, without its allowance for noise."""
    return float(f"{round(cut, 11):.6g}")


def _rounded(number: float, decimals: int | None) -> float:
    if decimals is None:
        return number
    return float(Decimal(repr(number)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(prec=400)))
