"""A sum of points, as a list to tick or as a chart with a column for each number of points."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulec.publishing.blocks import Block, Cell, Column, Paragraph, Room, Table, cells
from rulec.publishing.facts import Facts
from rulec.publishing.wording import Describe, Wording
from rulec.spec.expression import as_number
from rulec.spec.faults import Place
from rulec.spec.model import Form, Row, Term, Value
from rulec.spec.structure import choices

_MOST_COLUMNS = 4
_SMALLEST_TYPE = 6


@dataclass
class Option:
    key: str
    text: str
    points: str
    number: float | None


@dataclass
class Item:
    label: str
    options: list[Option]
    subject: str
    """The term's key, or the one name that its rows are about."""
    alone: Value
    """Its points, as a value of their own."""
    inputs: list[str]
    result: str | None
    """The scorer's result that gives the number of the row taken or, for a lone option, its points."""
    kind: str = "table"
    """table, cases, tick (a condition) or amount (so many points for each unit)."""
    note: str = ""
    shows: list[str] = field(default_factory=list)
    """The named values that it spells out in full."""
    total: str = ""
    """The label of the sum that it belongs to."""
    only_if: tuple[str | None, int] | None = None
    """The result and row that choose this item, if it is one of several alternatives."""


def items(facts: Facts, form: Form, place: Place, describe: Describe) -> list[Item]:
    terms = (form.points or {}).items()
    return [item for key, term in terms for item in _items(facts, key, term, (*place, "points", key), describe)]


def _items(facts: Facts, key: str, term: Term, place: Place, describe: Describe) -> Iterator[Item]:
    words, alone = Wording(facts), Value(points={key: term})
    if term == "1" and _is_lookup(facts, key):
        yield _spelled_out(facts, key, describe)
    elif isinstance(term, str):
        is_tick = facts.is_yes_or_no(key)
        points = describe(term, place)
        each = "Its value" if term == "1" else f"{points} × its value"
        option = Option("true", "Yes", points, as_number(term)) if is_tick else Option("", "", each, None)
        inputs, result = facts.inputs_behind(alone), facts.result("term", place)
        yield Item(words.heading(key), [option], key, alone, inputs, result, "tick" if is_tick else "amount")
    elif all(_is_lookup(facts, row) for row in term.values()):
        for row, (condition, name) in enumerate(term.items(), 1):
            item = _spelled_out(facts, str(name), describe)
            item.note = f"Only if: {words.condition_of_row(condition, key)}"
            if facts.is_flag(flag := condition.removeprefix("not ")) and flag != condition:
                item.note = f"Unless: {facts.label(flag)}"
            item.only_if = facts.result("row", place), row
            yield item
    else:
        own = Wording(facts, key, stacked=True)
        options = [_option(own, text, key, row, (*place, text), describe) for text, row in term.items()]
        yield Item(words.heading(key), options, key, alone, facts.inputs_behind(alone), facts.result("row", place))


def _is_lookup(facts: Facts, name: Row) -> bool:
    value = facts.values.get(name) if isinstance(name, str) else None
    rows = [row for _, row, _ in choices(value, ())] if value else []
    return bool(rows) and all(isinstance(row, str) and as_number(row) is not None for row in rows)


def _spelled_out(facts: Facts, name: str, describe: Describe) -> Item:
    value, place = facts.values[name], facts.place(name)
    rows = choices(value, place)
    in_every_row = set.intersection(*[facts.named_in(key) for key, _, _ in rows if key != "else"] or [set()])
    subject = value.by or (in_every_row.pop() if len(in_every_row) == 1 else "")
    options = [
        _option(Wording(facts, subject, stacked=True), key, value.by, row, here, describe) for key, row, here in rows
    ]
    label = facts.label(name)
    if subject in facts.declared and facts.label(subject) in label:
        unit = facts.declared[subject].unit
        label = f"{label} ({unit})" if unit else label
    elif subject:
        label = f"{label}: {Wording(facts).heading(subject)}"
    result = facts.result("row", (*place, value.kind))
    return Item(label, options, subject, value, facts.inputs_behind(value), result, value.kind, shows=[name])


def _option(words: Wording, key: str, by: str | None, row: Row, place: Place, describe: Describe) -> Option:
    return Option(key, words.row(key, by), describe(row, place), as_number(row) if isinstance(row, str) else None)


def scorecard(facts: Facts, listed: list[Item], total: str, room: Room) -> list[Block]:
    if _suits_chart(listed):
        chart = _chart(listed, None if room.narrow else total)
        if sum(column.least + 1 for column in chart.columns) * _SMALLEST_TYPE <= room.width * room.scale:
            has_cases = any(item.kind == "cases" for item in listed)
            how = "In each row, take the highest column that applies. " * has_cases + "Add up the points." * room.narrow
            return [chart, Paragraph(how.strip(), "note")] if how else [chart]
    return [_tick_list(facts, listed, total)]


def _tick_list(facts: Facts, listed: list[Item], total: str) -> Table:
    rows = []
    for item in listed:
        first, tick = item.options[0], Cell(style="box" if item.kind == "amount" else "tick")
        if item.kind in ("tick", "amount"):
            help_text = facts.spec.inputs[item.subject].help if item.subject in facts.spec.inputs else None
            rows.append(
                [Cell(item.label, help_text or "", "label", columns=2), Cell(first.points, style="strong"), tick]
            )
            continue
        note = " ".join(filter(None, [item.note, "The first row that applies" * (item.kind == "cases")]))
        for option in item.options:
            label = [Cell(item.label, note, "label", rows=len(item.options))] if option is first else []
            rows.append([*label, Cell(option.text), Cell(option.points, style="strong"), tick])
    columns = [Column(), Column(grows=True), Column("right"), Column("center")]
    return Table(columns, [Cell("Item", columns=2), *cells("Points", "Tick")], [*rows, _total(total, 3)])


def _total(label: str, columns: int) -> list[Cell]:
    text = "Total" if label.lower() in ("score", "total", "points") else f"Total: {label}"
    return [Cell(text, style="total", columns=columns), Cell(style="box")]


def _suits_chart(listed: list[Item]) -> bool:
    points = [[option.number for option in item.options] for item in listed]
    if not all(number in range(_MOST_COLUMNS + 1) for numbers in points for number in numbers):
        return False
    falling = all(_falls(item) for item in listed if item.kind == "cases")
    return falling and sum(len(numbers) >= 4 for numbers in points) >= max(3, len(listed) / 2)


def _falls(item: Item) -> bool:
    """Whether the first case that applies is also the highest."""
    points = [option.number or 0 for option in item.options]
    return points == sorted(points, reverse=True)


def _sides(item: Item) -> list[tuple[int, str]]:
    """Each option's column. Those listed before the lowest stand to the left, at negative columns."""
    if item.kind == "tick":
        return [(0, "No"), (int(item.options[0].number or 0), "Yes")]
    points = [int(option.number or 0) for option in item.options]
    lowest = points.index(min(points))
    return [(-points[i] if i < lowest else points[i], option.text) for i, option in enumerate(item.options)]


def _chart(listed: list[Item], total: str | None) -> Table:
    placed = [_sides(item) for item in listed]
    if not any(min(sides)[0] < 0 < max(sides)[0] for sides in placed):
        placed = [[(abs(column), text) for column, text in sides] for sides in placed]
    scale = sorted({column for sides in placed for column, _ in sides})

    def cell(column: int, texts: list[str]) -> Cell:
        return Cell("\nor ".join(texts), shade=abs(column) if texts else 0)

    rows = [
        [
            Cell(item.label, item.note, "label"),
            *(cell(column, [text for at, text in sides if at == column]) for column in scale),
        ]
        for item, sides in zip(listed, placed, strict=True)
    ]
    header = [Cell("Points"), *(cell(column, [str(abs(column))]) for column in scale)]
    columns = [Column(), *[Column("center", grows=True)] * len(scale)]
    if total is None:
        return Table(columns, header, rows, "grid")
    rows = [*([*row, Cell(style="box")] for row in rows), _total(total, len(columns))]
    return Table([*columns, Column("center")], [*header, Cell("Score")], rows, "grid")
