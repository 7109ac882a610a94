"""What the views need to know about a rule. Every number here comes from a generated scorer."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from rulec.program.expressions import is_condition
from rulec.program.lowering import Lowering, lower
from rulec.program.nodes import Ref
from rulec.publishing.numbers import Style, cuts_of
from rulec.spec.expression import Expression, Name, parse, walk
from rulec.spec.faults import Place
from rulec.spec.model import Input, Level, Row, Spec, Value
from rulec.spec.names import Namer
from rulec.spec.structure import expressions, forms
from rulec.targets import python

Evaluator = Callable[..., Any]

_PROBABILITY = re.compile(r"(?<![a-z])(probability|risk|chance|mortality|survival|deaths?)(?![a-z])", re.IGNORECASE)


class Facts:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.values = spec.values
        self.declared: dict[str, Input | Value] = {**spec.inputs, **self.values}
        lowering = Lowering(spec, explain=True)
        self.program = lowering.program()
        self.quantities = lowering.ledger.quantities
        self._results: dict[tuple[str, Place], str] = {
            (result.role, result.place): result.name for result in self.program.results
        }
        # Lowering meets each name after those that it needs, so a later one can only be a level spelled the same.
        order = {name: index for index, name in enumerate(self.quantities)}
        self.uses = {
            name: {used for used in self.named_in(self.values[name]) if order[used] < order[name]}
            for name in order
            if name in self.values
        }
        """For each value, the inputs and values that it names. Each value comes after those."""
        cuts = cuts_of(self.program)
        self.styles = {}
        for name, quantity in self.quantities.items():
            # An input that is rounded, or has a default, is tested under the name of that step.
            step = quantity.node.name if isinstance(quantity.node, Ref) else name
            self.styles[name] = self._style(name, sorted(cuts[name] | cuts[step]))

    @cached_property
    def score(self) -> python.Score:
        return python.scorer(self.program)

    def result(self, role: str, place: Place) -> str | None:
        """The name under which `score` explains a part of the spec."""
        return self._results.get((role, place))

    def place(self, name: str) -> Place:
        return "outputs" if name in self.spec.outputs else "derived", name

    def label(self, name: str) -> str:
        spaced = name.replace("_", " ").strip()
        return (self.declared[name].label or "").strip() or spaced[0].upper() + spaced[1:]

    def title(self, name: str) -> str:
        unit = self.declared[name].unit
        return f"{self.label(name)} ({unit})" if unit else self.label(name)

    def level(self, name: str, level: str) -> Level:
        """A level with a label, whether or not the spec gives it one."""
        declared = self.declared[name].levels.get(level) or Level()
        spaced = level.replace("_", " ")
        label = spaced.capitalize() if spaced.islower() else spaced
        return Level(label=declared.label or label, advice=declared.advice)

    def show(self, name: str, value: float | str | None) -> str:
        if value is None:
            return "No result"
        if isinstance(value, bool):
            return "Yes" if value else "No"
        return str(self.level(name, value).label) if isinstance(value, str) else self.styles[name].show(value)

    @cached_property
    def compares_singles(self) -> bool:
        return any(form.compare == "float32" for value in self.values.values() for form, _ in forms(value))

    def is_flag(self, name: str) -> bool:
        return name in self.declared and self.quantities[name].type == "boolean"

    def is_yes_or_no(self, term: str) -> bool:
        return self.is_flag(term) or is_condition(parse(term))

    def named_in(self, *rows: Row) -> set[str]:
        return {name for row in rows for expression in expressions(row) for name in self.names_of(expression)}

    def names_of(self, expression: Expression) -> set[str]:
        return {part.text for part in walk(expression) if isinstance(part, Name)} & self.declared.keys()

    def behind(self, names: Iterable[str], stop: str | None = None) -> set[str]:
        """These names and all that they depend on, except through `stop`."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.uses.get(name, ()) if name != stop else ()
        return found

    def inputs_behind(self, *rows: Row) -> list[str]:
        found = self.behind(self.named_in(*rows))
        return [name for name in self.spec.inputs if name in found]

    def evaluator(self, value: Value, given: str | None = None) -> Evaluator:
        """A function from the inputs that a value needs to that value, for everyone. `given` becomes an input."""
        needed = self.behind(self.named_in(value), given) - {given}
        inputs = {name: declared for name, declared in self.spec.inputs.items() if name in needed}
        inputs |= {given: Input(type="number")} if given else {}
        derived = {name: each for name, each in self.values.items() if name in needed}
        output = Namer([*inputs, *derived]).fresh("value")
        part = {"inputs": inputs, "derived": derived, "outputs": {output: value}, "eligible": None}
        score = python.scorer(lower(self.spec.model_copy(update=part)))
        return lambda **values: score(**values)[output]

    def counts_in_full(self, name: str) -> bool:
        """Whether a value is an output, or is added unchanged into one."""
        users = [user for user, value in self.values.items() if (value.points or {}).get(name) == "1"]
        return name in self.spec.outputs or any(map(self.counts_in_full, users))

    def _style(self, name: str, cuts: list[tuple[str, float]]) -> Style:
        declared, quantity = self.declared[name], self.quantities[name]
        if isinstance(declared, Input) or declared.unit or quantity.type != "number":
            return Style(declared.unit or "", cuts=tuple(cuts))
        linked = any(form.logistic or form.cox for form, _ in forms(declared))
        in_range = quantity.low >= 0 and quantity.high <= 1 + 1e-9
        percent = name.split("_")[0] == "probability" or (in_range and (linked or self.is_named_risk(name)))
        return Style("", percent, percent and (linked or declared.formula is not None), tuple(cuts))

    def is_named_risk(self, name: str) -> bool:
        return _PROBABILITY.search(f"{name} {self.label(name)}") is not None
