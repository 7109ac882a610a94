"""Tables to look a value up in: bands with their advice, risk by total, and decision grids."""

import math
from collections.abc import Iterator
from itertools import product

from rulec.publishing.blocks import Block, Cell, Column, Paragraph, Room, Table, cells
from rulec.publishing.facts import Facts
from rulec.publishing.lettering import width_of
from rulec.publishing.numbers import signed
from rulec.publishing.wording import Describe, Wording
from rulec.spec.expression import Expression, ExpressionError, Operation, parse
from rulec.spec.faults import Place, RuleError
from rulec.spec.model import Form, Row
from rulec.spec.structure import choices

_MOST_TOTALS = 54
_SHORT = 8
_EVEN = Column("center", grows=True)


def lookup(facts: Facts, owner: str | None, form: Form, place: Place, describe: Describe, room: Room) -> list[Table]:
    rows = choices(form, place)
    label = facts.label(owner) if owner else "Value"
    results = [_result(facts, owner, row, describe(row, here)) for _, row, here in rows]
    keys = [key for key, _, _ in rows]
    if form.table and not form.by and (grid := _grid(facts, keys, results, label)):
        return [grid]
    named = facts.named_in(*(key for key in keys if key != "else"))
    is_plain = len(named) == 1 and not any("(" in key for key in keys)
    subject = form.by or (named.pop() if is_plain else None)
    heading = Wording(facts).heading(subject) if subject else "If"
    conditions = [Wording(facts, subject).row(key, form.by) for key in keys]
    if form.table and len(rows) > 5 and not any(result.note for result in results):
        pairs = [(condition, result.text) for condition, result in zip(conditions, results, strict=True)]
        if all(len(text) <= _SHORT for pair in pairs for text in pair):
            return list(strips(heading, label, pairs, room))
    header = [Cell(heading, "The first row that applies" * bool(form.cases)), Cell(label)]
    body = [[Cell(text), Cell(r.text, style=r.style)] for text, r in zip(conditions, results, strict=True)]
    if any(result.note for result in results):
        header.append(Cell("Advice"))
        body = [[*row, Cell(result.note)] for row, result in zip(body, results, strict=True)]
    return [Table([*[Column()] * (len(header) - 1), Column(grows=True)], header, body)]


def _result(facts: Facts, owner: str | None, row: Row, text: str) -> Cell:
    advice = facts.level(owner, row).advice if owner and isinstance(row, str) else None
    is_formula = len(text) > 24 and not (owner and facts.values[owner].levels)
    return Cell(text, advice or "", "plain" if is_formula else "strong")


def strips(heading: str, label: str, pairs: list[tuple[str, str]], room: Room) -> Iterator[Table]:
    """Many short pairs, side by side in as few bands of even length as will fit."""
    widest = max(width_of(text, 1) for pair in pairs for text in pair)
    most = max(1, min(12, int(room.width * 0.085 / (widest + 0.7))))
    each = math.ceil(len(pairs) / math.ceil(len(pairs) / most))
    columns = [Column(), *[Column("center", True, widest, widest)] * each]
    for start in range(0, len(pairs), each):
        keys, values = zip(*(pairs[start : start + each] + [("", "")] * each)[:each], strict=True)
        yield Table(columns, cells(heading, *keys), [[Cell(label, style="label"), *cells(*values)]], "grid")


def by_total(facts: Facts, name: str, room: Room) -> list[Block]:
    """A value at each total of points, if it depends on nothing else."""
    needed = facts.behind(facts.uses[name])
    for total in (each for each in facts.values if each in needed):
        span = facts.quantities[total]
        if span.type != "integer" or span.high - span.low > 1000 or facts.behind([name], total) & {*facts.spec.inputs}:
            continue
        try:
            score = facts.evaluator(facts.values[name], given=total)
        except RuleError:  # It looks inside the total, as highest() does.
            continue
        step = next(step for step in (1, 2, 5, 10, 25) if span.high - span.low <= step * _MOST_TOTALS)
        numbers = [n for n in range(round(span.low), round(span.high) + 1) if n % step == 0]
        pairs = [(signed(str(n)), facts.show(name, score(**{total: n}))) for n in numbers]
        between = [Paragraph("For a total between these, use the equation.", "note")] * (step > 1)
        return [*strips(facts.label(total), facts.label(name), pairs, room), *between]
    return []


def _clauses(facts: Facts, key: str) -> dict[str, str] | None:
    """What a row asks of each name, if it asks about each apart from the others."""
    try:
        condition = parse(key)
    except ExpressionError:
        return None
    is_joint = isinstance(condition, Operation) and condition.operator == "and"
    about: dict[str, list[Expression]] = {}
    for clause in condition.operands if isinstance(condition, Operation) and is_joint else [condition]:
        if len(names := facts.names_of(clause)) != 1:
            return None
        about.setdefault(names.pop(), []).append(clause)
    return {
        name: Wording(facts, name).condition(Operation("and", tuple(asked)) if asked[1:] else asked[0])
        for name, asked in about.items()
    }


def _grid(facts: Facts, keys: list[str], results: list[Cell], label: str) -> Table | None:
    rows = [clauses for key in keys if (clauses := _clauses(facts, key))]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(rows) < len(keys) or not 2 <= len(names) <= 6:
        return None
    found = {tuple(row.get(name, "Any") for name in names): result for row, result in zip(rows, results, strict=True)}
    headings = [list(dict.fromkeys(texts)) for texts in zip(*found, strict=True)]
    if len(names) == 2 and len(headings[1]) <= 6 and found.keys() == set(product(*headings)):
        header = [Cell(facts.title(names[0])), *(Cell(f"{facts.title(names[1])}: {text}") for text in headings[1])]
        body = [[Cell(one, style="label"), *(found[one, other] for other in headings[1])] for one in headings[0]]
        return Table([Column(), *[_EVEN] * len(headings[1])], header, body, "grid")
    body = [[*cells(*texts), result] for texts, result in found.items()]
    return Table([_EVEN] * (len(names) + 1), cells(*map(facts.title, names), label), body, "grid")
