"""What lowering has made so far, and where in the spec it stands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulec.program.nodes import ONE, ZERO, Case, Const, Node, Op, Ref, all_of, case, children, op, references
from rulec.program.program import Result, Step, needed
from rulec.program.quantity import Cause, Condition, Quantity
from rulec.spec.expression import Name
from rulec.spec.faults import Fault, Place
from rulec.spec.model import Compare
from rulec.spec.names import Namer


class Decision(NamedTuple):
    """A table, a list of cases, a split of a tree or a lone condition, for the checker to prove things about."""

    kind: Literal["table", "cases", "split", "term", "eligible"]
    place: Place
    rows: tuple[tuple[Place, Condition], ...]
    reached: tuple[Node, ...]
    """The tests that hold on the way here, within the same named value."""
    provable: bool = True
    """Lowering trusts a provable table to have no gap or overlap, and guards any other at run time."""


@dataclass
class Ledger:
    """All that lowering a spec yields, before the steps that nothing needs are dropped."""

    names: frozenset[str]
    """The spec's inputs and named values."""
    namer: Namer
    explain: bool = False
    steps: list[Step] = field(default_factory=list)
    quantities: dict[str, Quantity] = field(default_factory=dict)
    """Each input, once checked, and each named value."""
    given: dict[str, Quantity] = field(default_factory=dict)
    """Each input before its default is applied."""
    terms: dict[Place, list[Quantity]] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    explanations: list[Result] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    reported: int = 0
    """How many expressions have had a fault of their own."""
    shared: dict[Node, Ref] = field(default_factory=dict)
    unnamed: dict[str, Quantity] = field(default_factory=dict)
    """The steps that stand for a part of an expression."""
    nodes: dict[str, Node] = field(default_factory=dict)
    """What each step computes."""
    input_behind: dict[str, str] = field(default_factory=dict)
    """For each input, and each step that rounds it or fills it in, the input's name."""
    _sources: dict[str, set[str]] = field(default_factory=dict)

    def add(self, name: str, quantity: Quantity, comment: str = "") -> Quantity:
        """Makes a quantity the step of exactly this name."""
        self.steps.append(Step(name, quantity.node, quantity.type == "text", comment))
        self.nodes[name] = quantity.node
        return quantity.at(Ref(name))

    def sources(self, name: str) -> set[str]:
        """A step or input, and all those that it is computed from."""
        if name not in self._sources:
            found, pending = set(), {name}
            while pending:
                found |= pending
                pending = references(*[self.nodes[each] for each in pending if each in self.nodes]) - found
            self._sources[name] = found
        return self._sources[name]

    def unrelated(self, names: Iterable[str]) -> bool:
        """True if no two of these are computed from the same input."""
        distinct = {self.input_behind.get(name, name) for name in names}
        if len(distinct) < 2:
            return True
        inputs = [each for name in distinct for each in self.sources(name) if each in self.given]
        return len(inputs) == len(set(inputs))

    def name_gaps(self, name: str, quantity: Quantity) -> Quantity:
        """Makes steps of the tests of why a value is blank, so that each use of the value does not copy them."""
        gaps = {}
        for (word, culprit), test in quantity.gaps.items():
            if any(isinstance(part, Op | Case) for part in children(test)):
                step = self.namer.fresh(f"{name}_needs_{culprit}" if word == "missing" else f"{name}_{word}")
                self.steps.append(Step(step, case([(test, ONE)], ZERO)))
                test = op("==", Ref(step), ONE)
            gaps[word, culprit] = test
        return quantity.at(quantity.node, gaps)

    def take(self, roots: Iterable[Node], done: set[str]) -> tuple[Step, ...]:
        """The steps that the roots need, in order, but for those already done. It adds them to `done`."""
        taken = needed([step for step in self.steps if step.name not in done], *roots)
        done.update(step.name for step in taken)
        return taken


class Scope(NamedTuple):
    ledger: Ledger
    resolve: Callable[[Name], Quantity]
    owner: str
    """The named value being lowered."""
    compare: Compare = "decimal"
    levels: tuple[str, ...] = ()
    reached: tuple[Node, ...] = ()
    present: frozenset[Cause] = frozenset()
    """The inputs that the way here has shown not to be blank."""
    counts_as_use: bool = True

    def look_up(self, name: Name) -> Quantity:
        if self.counts_as_use:
            self.ledger.used.add(name.text)
        quantity = self.resolve(name)
        if self.present.isdisjoint(quantity.gaps):
            return quantity
        return quantity.at(quantity.node, {c: test for c, test in quantity.gaps.items() if c not in self.present})

    def given(self, test: Node, present: frozenset[Cause]) -> "Scope":
        reached = (*self.reached, test)
        return Scope(self.ledger, self.resolve, self.owner, self.compare, self.levels, reached, self.present | present)

    def step(self, suffix: str, quantity: Quantity, comment: str = "") -> Quantity:
        return self.ledger.add(self.ledger.namer.fresh(f"{self.owner}_{suffix}"), quantity, comment)

    def share(self, quantity: Quantity) -> Quantity:
        """The quantity as a constant or a reference, so that it can be used twice and computed once."""
        if isinstance(quantity.node, Const | Ref):
            return quantity
        if quantity.node not in self.ledger.shared:
            name = self.ledger.namer.fresh(f"{self.owner}_part")
            self.ledger.unnamed[name] = self.ledger.add(name, quantity)
            self.ledger.shared[quantity.node] = Ref(name)
        return quantity.at(self.ledger.shared[quantity.node])

    def explain(self, result: Result) -> None:
        """Offers a step as an explanation, blank on rows that do not come this way."""
        if self.ledger.explain:
            node = case([(all_of(self.reached), result.node)])
            self.ledger.explanations.append(Result(result.name, node, result.type, result.role, result.place))
