"""A program as steps alone, for a language such as SQL that cannot return early.

A refused row is kept from arithmetic, which is safe only on valid values, by a guard: a first arm that makes a step
blank. Blanks spread, so few steps need one, and only a row without results pays for finding its reason.

The status uses two more operators. `list` takes a word, then pairs of a name and a test, and gives `word: a, b` from
the names whose tests hold, or a blank if none does. `first` gives the first of its texts that is not blank.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from rulec.program.blanks import Readings, is_blank_given, is_present_given, passing, reads_per_row
from rulec.program.nodes import (
    BLANK,
    ONE,
    ZERO,
    Case,
    Const,
    Node,
    Op,
    Ref,
    all_of,
    any_of,
    case,
    children,
    is_test,
    negation,
    op,
    references,
)
from rulec.program.program import Program, Result, Status, Step, needed
from rulec.spec.names import Namer

_FEW_READS = 2
"""If a row reads its numbers no more often than this, a layer that cleans them all first costs more than it saves."""


@dataclass(frozen=True)
class Dataflow:
    steps: tuple[Step, ...]
    results: tuple[Result, ...]
    """They end with `status`."""
    reads_clean: bool
    """Whether NaN must be made blank as each number is read. If not, the steps see to it."""


def dataflow(program: Program, has_nan: bool) -> Dataflow:
    return _Flow(program, has_nan).finished()


class _Flow:
    def __init__(self, program: Program, has_nan: bool) -> None:
        self._program, self._namer = program, Namer(program.names())
        kinds = {each.name: each.kind for each in program.parameters}
        numbers = frozenset(name for name, kind in kinds.items() if kind != "text")
        reads = reads_per_row(step.node for step in program.steps)
        self._reads_clean = not has_nan or sum(reads[name] for name in numbers) > _FEW_READS * len(numbers)
        self._readings = Readings(frozenset() if self._reads_clean else numbers, frozenset(kinds) - numbers)
        self._flags = {name for name, kind in kinds.items() if kind == "flag"}
        self._unchecked = set(numbers)
        self._steps: list[Step] = []
        self._refusals: list[tuple[str, Node]] = []
        self._passing: dict[str, Node] = {}

    def finished(self) -> Dataflow:
        program = self._program
        refusals = [self._gate(gate) for gate in program.gates]
        steps, results = self._with_named_outputs()
        outputs = references(*(result.node for result in results if result.role == "output"))
        explanations = [result for result in results if result.role != "output"]
        steps += [step for reason in program.reasons for step in reason.steps]
        blank = self._add(steps, outputs, shared=bool(explanations))
        results = [result if result.role == "output" else self._explanation(result, blank) for result in results]
        reasons = [
            _wording(each, [(name, self._readings.cleaned(test)) for name, test in each.causes])
            for each in program.reasons
        ]
        status = Case(((_complete(steps, outputs), Const("ok")),), _first([*refusals, *reasons]))
        causes = (test for reason in program.reasons for _, test in reason.causes)
        kept = needed(self._steps, *(result.node for result in results), *refusals, *causes)
        return Dataflow(kept, (*results, Result("status", status, "text")), self._reads_clean)

    def _gate(self, gate: Status) -> Node:
        """Adds a gate's steps and causes, and gives its part of the status."""
        self._add(gate.steps, shared=True)
        if gate.word == "invalid":
            self._unchecked.update(step.name for step in gate.steps)
        checks = [(name, self._check(name, test)) for name, test in gate.causes]
        self._passing |= {x: good for x, test in checks if references(test) == {x} and (good := passing(test))}
        causes = [(name, self._readings.invalid(name, test)) for name, test in checks]
        self._refusals += causes
        return _wording(gate, causes)

    def _check(self, name: str, test: Node) -> Node:
        return Op("not_in", (Ref(name), ZERO, ONE)) if name in self._flags else test

    def _with_named_outputs(self) -> tuple[list[Step], list[Result]]:
        """The main steps, with one more for each output that is not among them, so that it too can be guarded."""
        steps, results = list(self._program.steps), []
        names = {step.name for step in steps}
        for result in self._program.results:
            if result.role == "output" and not (isinstance(result.node, Ref) and result.node.name in names):
                steps.append(Step(self._namer.fresh(f"{result.name}_result"), result.node, result.type == "text"))
                result = replace(result, node=Ref(steps[-1].name))
            results.append(result)
        return steps, results

    def _add(self, steps: Iterable[Step], outputs: Container[str] = (), shared: bool = False) -> set[str]:
        """Adds steps, with the guards that they need. Gives those that are blank on a refused row."""
        steps, guarded, blank = list(steps), set[str](), set[str]()
        for step in steps if self._refusals else ():
            # A sum of trees is safe in any case, but a guard spares it most of its tests for blanks.
            is_sum = isinstance(step.node, Op) and not self._unchecked.isdisjoint(references(step.node))
            if is_sum or _computes_with(step.node, self._unchecked):
                guarded.add(step.name)
            elif not is_blank_given(step.node, blank):
                if step.name not in outputs:
                    continue
                guarded.add(step.name)
            blank.add(step.name)
        if len(guarded) > 1 or (guarded and shared):
            self._name_refusals()
        for step in steps:
            node = self._guarded(step.node) if step.name in guarded else self._readings.cleaned(step.node)
            self._steps.append(replace(step, node=node))
        return blank

    def _name_refusals(self) -> None:
        name = self._namer.fresh("refused")
        flag = case([(any_of(test for _, test in self._refusals), ONE)], ZERO)
        self._steps.append(Step(name, flag, comment="1 if the rule must not score this row"))
        self._refusals = [("", op("==", Ref(name), ONE))]

    def _guarded(self, node: Node) -> Node:
        """One test of each number that the node cannot do without serves for its check and for all its blanks."""
        readings, refusals = self._readings, self._refusals
        vital = {x: self._passing[x] for x, _ in refusals if x in self._passing and is_blank_given(node, [x])}
        # A look-up is blank for an unlisted level in any case.
        unseen = [
            test
            for name, test in refusals
            if name not in vital and not (name in readings.texts and is_blank_given(node, (), [name]))
        ]
        value = Readings(readings.numbers.difference(vital), readings.texts, vital).cleaned(node)
        return case([(any_of(unseen), BLANK), (all_of(vital.values()), value)])

    def _explanation(self, result: Result, blank: set[str]) -> Result:
        node = result.node
        return replace(
            result, node=self._readings.cleaned(node) if is_blank_given(node, blank) else self._guarded(node)
        )


def _complete(steps: list[Step], outputs: set[str]) -> Node:
    """The test that no output is blank. It leaves out those that are blank only when an earlier one is."""
    tested: dict[str, Node] = {}
    for step in steps:
        follows = references(step.node) if step.name in outputs else None
        if follows is not None and not (follows and follows <= tested.keys() and is_present_given(step.node, tested)):
            tested[step.name] = negation(op("blank_text" if step.is_text else "blank", Ref(step.name)))
    return all_of(tested.values())


def _computes_with(node: Node, names: set[str]) -> bool:
    """True if a node uses one of the names other than by testing it."""
    pending = [node]
    for each in pending:
        if type(each) is Ref and each.name in names:
            return True
        if is_test(each):
            pending += [operand for operand in children(each) if isinstance(operand, Op | Case)]
        elif type(each) is not Const:
            pending += children(each)
    return False


def _wording(status: Status, causes: list[tuple[str, Node]]) -> Node:
    if len(causes) == 1:
        name, test = causes[0]
        return case([(test, Const(f"{status.word}: {name}" if name else status.word))])
    return Op("list", (Const(status.word), *(part for name, test in causes for part in (Const(name), test))))


def _first(texts: list[Node]) -> Node:
    return Op("first", tuple(texts)) if len(texts) > 1 else texts[0] if texts else BLANK
