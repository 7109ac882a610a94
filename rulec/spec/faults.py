"""What is wrong with a user's file, and where."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from typing import Literal

from rulec.words import printable

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a part of a YAML file."""

KEY = "[key]"
"""Ends a place that means a mapping's key, not its value."""

MOST_FAULTS = 100
"""A search for faults stops here, so that a file of nonsense is refused quickly."""

_EXCERPT_WIDTH = 120
_MOST_TO_COMPARE = 500


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    column: int
    text: str

    def excerpt(self) -> str:
        start = max(0, self.column - _EXCERPT_WIDTH)
        shown = printable(self.text[start : self.column + _EXCERPT_WIDTH])
        return f"{self.line:>5} | {shown}\n      | {' ' * (self.column - 1 - start)}^"


@dataclass(frozen=True)
class Fault:
    message: str
    place: Place = ()
    offset: int = 0
    """Characters into the text at `place`."""
    severity: Literal["error", "warning", "note"] = "error"
    related: tuple["Fault", ...] = ()
    """Notes that show the other side of a conflict."""
    location: Location | None = None
    witness: Mapping[str, float | str | bool | None] | None = field(default=None, compare=False)
    """Values that show a gap, an overlap or a hidden case: inputs, and any computed value that the rows test."""

    def __str__(self) -> str:
        if at := self.location:
            text = f"{at.file}:{at.line}:{at.column}: {self.severity}: {self.message}\n{at.excerpt()}"
        else:
            where = " > ".join(str(part) for part in self.place if part != KEY) or "rule"
            text = f"{where}: {self.severity}: {self.message}"
        return "\n".join([text, *map(str, self.related)])


class RulecError(Exception):
    """A mistake in what the user gave. Its message is complete without a traceback."""


class RuleError(RulecError):
    """Every fault found in a spec or another YAML file."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        # The columns of a model share their lines, so one slip there is found once for each.
        distinct = {(fault.location or fault.place, fault.message): fault for fault in faults}
        self.faults = tuple(sorted(distinct.values(), key=lambda fault: fault.location.line if fault.location else 0))
        super().__init__(self.faults)

    def __str__(self) -> str:
        more = ["The search stopped here. There may be more faults."] * (len(self.faults) >= MOST_FAULTS)
        return "\n\n".join([*map(str, self.faults), *more])


def shortened(text: str) -> str:
    return text if len(text) <= _EXCERPT_WIDTH else f"{text[:_EXCERPT_WIDTH]}..."


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append that names the nearest choice, or nothing if none is near."""
    by_folded = {choice.casefold(): choice for choice in choices}
    word = shortened(word.casefold())
    alike = by_folded if len(by_folded) <= _MOST_TO_COMPARE else [each for each in by_folded if each[:2] == word[:2]]
    nearest = get_close_matches(word, map(shortened, islice(alike, _MOST_TO_COMPARE)), n=1)
    return f" Did you mean '{by_folded.get(nearest[0], nearest[0])}'?" if nearest else ""
