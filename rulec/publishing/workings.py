"""How a rule works out each of its values, as blocks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rulec.publishing import flowchart, lookups, models, notes, scorecard
from rulec.publishing.axes import NoNomogramError
from rulec.publishing.blocks import Block, Cell, Column, Heading, Paragraph, Room, Table, cells
from rulec.publishing.facts import Facts
from rulec.publishing.flowchart_layout import Node
from rulec.publishing.nomogram import nomogram
from rulec.publishing.wording import Wording
from rulec.spec.faults import Place
from rulec.spec.model import Form, Row, Split, Value
from rulec.spec.structure import branches, choices, forms, model_of, outcomes, terms_of
from rulec.words import listed

MOST_LEAVES = 512
"""A larger tree is summarised."""
_MOST_CASES = 12


class Workings:
    def __init__(self, facts: Facts, room: Room, templates: Path | None = None) -> None:
        self.facts, self.room, self.templates = facts, room, templates
        self.items: list[scorecard.Item] = []
        """The items of each sum of points that counts in full towards an output."""
        self.equations: list[Block] = []
        """The detail behind each nomogram, and the formulas of derived values. A card puts them last."""
        self._parts: list[tuple[str | None, Form, Place]] = []
        self._remarks: set[str] = set()
        self._spelled_out: set[str] = set()
        self._has_sums = any(terms_of(form) for value in facts.values.values() for form, _ in forms(value))
        sections = {name: list(self._value(name)) for name in self._order() if name not in self._spelled_out}
        self.blocks = [block for name in sections if name not in self._spelled_out for block in sections[name]]
        self.equations += self._definitions()

    def _order(self) -> Iterator[str]:
        """The outputs as written, each after what it needs."""
        facts, done = self.facts, set[str]()
        for output in [*facts.spec.outputs, *sorted(facts.named_in(facts.spec.eligible or "") & {*facts.values})]:
            behind = facts.behind([output]) - done
            done |= behind
            for name in filter(behind.__contains__, facts.uses):
                if name in facts.spec.outputs or facts.values[name].formula is None:
                    yield name

    def _value(self, name: str) -> Iterator[Block]:
        facts, value, first = self.facts, self.facts.values[name], len(self._parts)
        twins = self._twins(name)
        self._spelled_out.update(twins[1:])
        blocks = list(self._form(name, facts.label(name), value, facts.place(name)))
        is_the_score = value.points and sum(other.points is not None for other in facts.values.values()) == 1
        if not is_the_score or self._parts[first:] or facts.uses[name] & facts.values.keys() - self._spelled_out:
            yield Heading(listed([facts.label(twin) if value.unit == "%" else facts.title(twin) for twin in twins]))
        yield from blocks
        while first < len(self._parts):
            owner, form, place = self._parts[first]
            first += 1
            yield Heading(f"Part {first}", level=2)
            yield from self._form(owner, f"Part {first}", form, place)
        yield from self._once(notes.key_to(facts, value))
        if value.formula is not None and any(level.advice for level in value.levels.values()):
            rows = [cells(facts.show(name, key), level.advice or "") for key, level in value.levels.items()]
            yield Table([Column(), Column(grows=True)], cells(facts.label(name), "Advice"), rows)

    def _once(self, remark: str) -> Iterator[Paragraph]:
        if remark and remark not in self._remarks:
            self._remarks.add(remark)
            yield Paragraph(remark, "note")

    def _twins(self, name: str) -> list[str]:
        """The outputs whose trees ask the same questions as this one's, as for the classes of one fitted tree."""
        shape = _shape(self.facts.values[name])
        twins = [other for other, value in self.facts.spec.outputs.items() if shape and _shape(value) == shape]
        return twins if twins[:1] == [name] else [name]

    def _describe(self, owner: str | None, row: Row, place: Place) -> str:
        """A row in words or, if it is a form of its own, a pointer to where it will be spelled out."""
        if isinstance(row, Form) and row.formula is None:
            self._parts.append((owner, row, place))
            return f"See part {len(self._parts)}"
        return Wording(self.facts).value(row if isinstance(row, str) else str(row.formula), owner)

    def _form(self, owner: str | None, label: str, form: Form, place: Place) -> Iterator[Block]:
        facts, describe = self.facts, partial(self._describe, owner)
        if form.points:
            items = scorecard.items(facts, form, place, partial(self._describe, None))
            self._offer(items, str(place[1]), place)
            self._spelled_out.update(name for item in items for name in item.shows if not facts.values[name].levels)
            yield from scorecard.scorecard(facts, items, label, self.room)
        elif variants := self._variants(form, place):
            yield from self._models(label, variants, self._by_total(owner, place), str(place[1]))
        elif form.formula is not None:
            yield from self._by_total(owner, place)
            yield Paragraph(f"{label} = {describe(form.formula, place)}", "equation")
        elif form.tree is not None and len(asked := self._questions(form)) >= MOST_LEAVES:
            yield from models.tree_summary(facts, asked, "This is one decision tree")
        elif form.tree is not None or self._suits_flowchart(form):
            yield from flowchart.charts(self._flowchart(owner, form, place), label, self.room, self.templates)
        else:
            yield from lookups.lookup(facts, owner, form, place, describe, self.room)

    def _offer(self, items: list[scorecard.Item], name: str, place: Place) -> None:
        """Keeps the items of a value that is a sum, or is one of the sums that its table or cases choose among."""
        facts, value, top = self.facts, self.facts.values[name], self.facts.place(name)
        rows = {here: number for number, (_, _, here) in enumerate(choices(value, top), 1)}
        if facts.counts_in_full(name) and (place == top or place in rows):
            chosen = (facts.result("row", (*top, value.kind)), rows[place]) if place in rows else None
            self.items += [replace(item, total=facts.label(name), only_if=item.only_if or chosen) for item in items]

    def _suits_flowchart(self, form: Form) -> bool:
        """Cases that only band a result read better as a table."""
        asks_inputs = not self.facts.named_in(form).isdisjoint(self.facts.spec.inputs)
        return not self._has_sums and asks_inputs and 1 < len(form.cases or ()) <= _MOST_CASES

    def _flowchart(self, owner: str | None, form: Form, place: Place) -> Node:
        facts = self.facts
        twins = self._twins(owner) if owner and place == facts.place(owner) else []
        if not twins[1:]:
            return flowchart.nodes(facts, owner, form, place, partial(self._describe, owner))
        rows = {name: iter(outcomes(facts.values[name])) for name in twins}

        def describe(_row: Row, _place: Place) -> str:
            return "\n".join(f"{facts.label(name)}: {self._describe(name, *next(rows[name]))}" for name in twins)

        return flowchart.nodes(facts, None, form, place, describe)

    def _questions(self, form: Form) -> list[str]:
        return [branch.condition for branch, _ in branches(form.tree or "") if isinstance(branch, Split)]

    def _by_total(self, owner: str | None, place: Place) -> list[Block]:
        return lookups.by_total(self.facts, owner, self.room) if owner and place == self.facts.place(owner) else []

    def _variants(self, form: Form, place: Place) -> list[models.Variant]:
        if model_of(form):
            return [models.Variant("", form, place)]
        words = Wording(self.facts)
        rows = [(key, row, here) for key, row, here in choices(form, place) if isinstance(row, Form) and model_of(row)]
        if len(rows) != len(form.table or ()) or len({row.kind for _, row, _ in rows}) != 1:
            return []
        return [models.Variant(words.condition_of_row(key, form.by), row, here) for key, row, here in rows]

    def _models(self, label: str, variants: list[models.Variant], by_total: list[Block], name: str) -> Iterator[Block]:
        equation = list(models.equation(self.facts, variants, label, partial(self._describe, None), self.room))
        if by_total:
            yield from by_total
            self.equations += [Heading(f"Equation: {label}"), *equation]
            return
        if variants[0].form.linear or variants[0].model.trees:
            yield from equation
            return
        try:
            figures = [nomogram(self.facts, variant, label, self.room, self.templates) for variant in variants]
        except NoNomogramError as reason:
            yield from equation
            yield from self._once(f"There is no nomogram, because {reason}.")
            return
        yield Paragraph("Read each value's points off the top scale. Add them up, and read the risk below.", "note")
        for variant, figure in zip(variants, figures, strict=True):
            if variant.title:
                yield Heading(variant.title, level=2)
            yield figure
        if any(name in used for used in self.facts.uses.values()):
            self.equations += [Heading(f"Equation: {label}"), *equation]
        else:
            yield Heading("Equation", level=2)
            yield from equation

    def _definitions(self) -> list[Block]:
        facts = self.facts
        rows = [
            [Cell(facts.title(name), style="label"), Cell(Wording(facts).value(value.formula, name))]
            for name, value in facts.spec.derived.items()
            if value.formula is not None
        ]
        if not rows:
            return []
        formulas = [value for value in facts.spec.derived.values() if value.formula is not None]
        table = Table([Column(), Column(grows=True)], cells("Name", "Meaning"), rows)
        return [Heading("Definitions"), table, *self._once(notes.key_to(facts, *formulas))]


def _shape(value: Value) -> list[str | None]:
    """A tree's questions in order, if its leaves are all plain numbers."""
    if value.tree is None or value.levels or not all(isinstance(row, str) for row, _ in outcomes(value)):
        return []
    return [branch.condition if isinstance(branch, Split) else None for branch, _ in branches(value.tree)]
