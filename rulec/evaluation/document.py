"""Findings as sections of text, tables and plots, which become a terminal summary or a page."""

import json
import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

from rulec import files
from rulec.evaluation.metrics import Interval
from rulec.templating import environment
from rulec.words import printable

NONE = "–"
_WIDTH = 100


class Caution(str):
    """A paragraph that the reader must not miss."""


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns are set left."""
    in_summary: bool = True

    def lines(self) -> Iterator[str]:
        rows = [[printable(cell) for cell in row] for row in (self.columns, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (
                cell.ljust(width) if index < self.labels else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            yield f"  {'  '.join(cells)}".rstrip()


@dataclass(frozen=True)
class Headline:
    items: Sequence[tuple[str, str, str]]
    """A label, a figure and a note."""

    def lines(self) -> Iterable[str]:
        return list(Grid(("", "", ""), self.items, labels=3).lines())[1:]


@dataclass(frozen=True)
class Plot:
    caption: str
    draw: Callable[[Any], object]
    size: tuple[float, float] = (4.8, 3.8)

    def svg(self) -> str:
        from rulec.evaluation.figures import svg

        return svg(self.draw, self.caption, self.size)


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Grid | Headline | list[Plot]]
    in_summary: bool = True

    def lines(self) -> Iterator[str]:
        yield from ("", printable(self.title)) if self.title else ()
        for part in self.parts:
            if isinstance(part, str):
                text = printable(f"Caution: {part}" if isinstance(part, Caution) else part)
                yield from textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
            elif isinstance(part, Headline) or (isinstance(part, Grid) and part.in_summary):
                yield from part.lines()


class Findings:
    """Printing one gives a summary. Its fields are what `to_dict` and `to_json` give."""

    title: str

    def sections(self) -> Iterable[Section]:
        raise NotImplementedError

    def __str__(self) -> str:
        lines = (line for section in self.sections() if section.in_summary for line in section.lines())
        return "\n".join([printable(self.title), *lines])

    def __repr__(self) -> str:
        return str(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, with None for what is undefined."""
        plain: dict[str, Any] = _plain(self)
        return plain

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_html(self) -> str:
        page = environment().get_template("reports/findings.html.j2")
        return page.render(title=self.title, sections=self.sections(), kind=lambda part: type(part).__name__)

    def save(self, path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
        """Writes JSON to a path that ends in .json, and otherwise the one-file HTML report."""
        files.write(path, self.to_json() + "\n" if Path(path).suffix.lower() == ".json" else self.to_html(), inputs)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value) if each.name[0] != "_"}
    if isinstance(value, Interval):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


def decimal(value: float | None, places: int = 3) -> str:
    return NONE if value is None or not math.isfinite(value) else f"{value:z,.{places}f}"


def significant(value: float, digits: int = 4) -> str:
    return f"{value:z#.{digits}g}".removesuffix(".") if math.isfinite(value) else NONE


def percent(share: float | None) -> str:
    """With enough digits that a small share is not shown as none, nor a large one as all."""
    if share is None or not math.isfinite(share):
        return NONE
    telling = abs(share) if share < 0.5 else 20 * abs(1 - share)
    places = 1 if telling < 1e-12 else min(max(1, -1 - math.floor(math.log10(telling))), 4)
    return f"{share:z.{places}%}"


def span(interval: Interval, show: Callable[[float], str] = decimal) -> str:
    return f"{show(interval.low)} to {show(interval.high)}" if math.isfinite(interval.low) else NONE
