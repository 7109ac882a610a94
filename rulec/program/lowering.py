"""From a spec to a program: resolves names, and settles each result and the status."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from rulec.program import expressions
from rulec.program.forms import TooManyFaults, lower_condition, lower_row
from rulec.program.inputs import LoweredInput, lower_input
from rulec.program.nodes import FALSE, Const, Node, all_of, any_of, case
from rulec.program.program import Program, Result, Status
from rulec.program.quantity import Condition, Quantity, always_needed, merge
from rulec.program.scope import Decision, Ledger, Scope
from rulec.spec.binding import Binding, Column
from rulec.spec.bulk import in_bulk
from rulec.spec.expression import ExpressionError, Name
from rulec.spec.faults import KEY, Fault, RuleError, suggestion
from rulec.spec.model import TRUTH_WORDS, Spec
from rulec.spec.names import Namer


class Lowering:
    """Lowers a whole spec on being made. `faults` must be empty before `program` is called."""

    def __init__(self, spec: Spec, binding: Binding | None = None, explain: bool = False) -> None:
        self.spec = spec
        self._values = spec.values
        names = frozenset([*spec.inputs, *self._values])
        self.ledger = Ledger(names, Namer([*names, "status"]), explain, faults=list(_name_clashes(spec)))
        self._waiting: list[str] = []
        self._faulty: set[str] = set()
        self.inputs: dict[str, LoweredInput] = {}
        self.eligible: Condition | None = None
        try:
            self._lower(binding.columns if binding else {})
        except RecursionError:
            self._give_up(Fault("This rule nests too deeply. List each value before those that use it."))
        except TooManyFaults:
            self._give_up()

    @in_bulk()
    def _lower(self, columns: dict[str, Column]) -> None:
        unbound = Column()
        for name, declared in self.spec.inputs.items():
            self.inputs[name] = lower_input(self._scope(name), declared, columns.get(name, unbound))
        for name in self._values:
            self._value(name)
        if self.spec.eligible is not None:
            place = ("eligible",)
            self.eligible = lower_condition(self._scope("eligible"), self.spec.eligible, place)
            self.ledger.decisions.append(Decision("eligible", place, ((place, self.eligible),), ()))

    def _give_up(self, *faults: Fault) -> None:
        self.ledger.faults += faults
        self.ledger.decisions.clear()

    @property
    def faults(self) -> list[Fault]:
        # A fault without a message marks the use of a value whose own fault is already reported.
        return [fault for fault in self.ledger.faults if fault.message]

    def program(self) -> Program:
        return self._program

    @cached_property
    def _program(self) -> Program:
        if self.faults:
            raise RuleError(self.faults)
        spec, ledger, done = self.spec, self.ledger, set[str]()

        def statuses(*candidates: tuple[str, dict[str, Node]]) -> Iterator[Status]:
            for word, tests in candidates:
                if causes := tuple((name, test) for name, test in tests.items() if test is not FALSE):
                    yield Status(word, ledger.take([test for _, test in causes], done), causes)

        invalid = {name: each.invalid for name, each in self.inputs.items()}
        gates = tuple(
            statuses(("invalid", invalid), ("ineligible", {"": self.eligible.false if self.eligible else FALSE}))
        )
        outputs = {name: self._if_eligible(name) for name in spec.outputs}
        results = (
            *(Result(name, value.node, value.type, "output", ("outputs", name)) for name, value in outputs.items()),
            *self._explanations(),
        )
        steps = ledger.take([result.node for result in results], done)
        gaps = merge(value.gaps for value in outputs.values())
        missing = {name: all_of([x.blank, gaps.get(("missing", name), FALSE)]) for name, x in self.inputs.items()}
        undefined = {name: gaps.get(("undefined", name), FALSE) for name in [*spec.inputs, "eligible", *self._values]}
        # The last reason always holds, so that no empty output can ever be called ok.
        empty = {name: value.is_blank() for name, value in outputs.items()}
        reasons = tuple(statuses(("missing", missing), ("undefined", undefined), ("undefined", empty)))
        parameters = tuple(each.parameter for each in self.inputs.values())
        identity = spec.name, spec.title or spec.name, spec.version or "", spec.digest()
        ignored = tuple(dict.fromkeys(spec.ignores))
        return Program(*identity, parameters, gates, steps, results, any_of(empty.values()), reasons, ignored)

    def _if_eligible(self, name: str) -> Quantity:
        """An output, made blank where it is not known whether the rule applies."""
        value, eligible = self.ledger.quantities[name], self.eligible
        if eligible is None or eligible.gaps.keys() <= always_needed(value.gaps):
            return value
        guarded = value.at(case([(eligible.true, value.node)]), merge([eligible.gaps, value.gaps]))
        return self._scope(name).step("if_eligible", guarded)

    def _explanations(self) -> Iterator[Result]:
        if not self.ledger.explain:
            return
        known = self.ledger.quantities
        derived = [
            Result(name, known[name].node, known[name].type, "derived", ("derived", name)) for name in self.spec.derived
        ]
        for result in (*derived, *self.ledger.explanations):
            yield replace(result, node=case([(self.eligible.true, result.node)])) if self.eligible else result

    def _scope(self, owner: str) -> Scope:
        return Scope(self.ledger, self._resolve, owner)

    def _resolve(self, name: Name) -> Quantity:
        text = name.text
        if text not in self.ledger.names:
            if text.lower() in TRUTH_WORDS:
                return expressions.truth(TRUTH_WORDS[text.lower()])
            hint = suggestion(text, self.ledger.names) or " If it is meant as a level, list it under 'levels'."
            raise ExpressionError(f"'{text}' is not an input or a named value.{hint}", name.offset)
        if text in self._waiting:
            cycle = " needs ".join([*self._waiting[self._waiting.index(text) :], text])
            raise ExpressionError(f"'{text}' is defined in terms of itself: {cycle}.", name.offset)
        value = self._value(text)
        if text in self._faulty:
            raise ExpressionError("")
        # A named threshold is compared, and proved, as the number that it is.
        if (
            text in self.spec.derived
            and self.spec.derived[text].formula
            and isinstance(node := self.ledger.nodes[text], Const)
        ):
            return value.at(node)
        return value

    def _value(self, name: str) -> Quantity:
        ledger = self.ledger
        if name in ledger.quantities:
            return ledger.quantities[name]
        value, faults_before = self._values[name], len(ledger.faults)
        self._waiting.append(name)
        place = ("outputs" if name in self.spec.outputs else "derived", name)
        lowered = lower_row(self._scope(name)._replace(levels=tuple(value.levels)), value, place)
        self._waiting.pop()
        if len(ledger.faults) > faults_before:
            self._faulty.add(name)
        if value.levels:
            lowered = replace(lowered, levels=tuple(value.levels))
        ledger.quantities[name] = ledger.name_gaps(name, ledger.add(name, lowered, value.label or ""))
        return ledger.quantities[name]


def lower(spec: Spec, binding: Binding | None = None, explain: bool = False) -> Program:
    return Lowering(spec, binding, explain).program()


def _name_clashes(spec: Spec) -> Iterator[Fault]:
    for index, name in enumerate(spec.ignores):
        if name in spec.inputs:
            yield Fault(f"'{name}' is an input, so it cannot also be ignored.", ("ignores", index))
    seen: dict[str, Fault] = {}
    for section in ("inputs", "derived", "outputs"):
        for name in getattr(spec, section):
            place = (section, name, KEY)
            if first := seen.get(name.lower()):
                yield Fault(
                    f"The name '{name}' is taken. Names must differ by more than case.", place, related=(first,)
                )
            if section != "inputs" and name.lower() == "status":
                yield Fault("'status' is the name of the result that says why an output is empty.", place)
            seen.setdefault(name.lower(), Fault("It is first used here.", place, severity="note"))
