"""Finds the gaps, overlaps and unreachable rows of every decision in a rule."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from rulec.checker import wording
from rulec.checker.axes import Axis
from rulec.checker.diagrams import NO, YES, Diagram, TooTangled
from rulec.checker.space import Space, StandIns
from rulec.checker.witnesses import Context, Witness, Witnesses
from rulec.program.forms import FAULTY_CONDITION
from rulec.program.lowering import Lowering
from rulec.program.nodes import Node, references
from rulec.program.scope import Decision
from rulec.spec.faults import Fault, Place

STEPS_FOR_A_DECISION = 500_000
STEPS_FOR_A_ROW = 200
_MOST_OF_A_KIND = 20
_MOST_UNDECIDED = 3


def decision_faults(lowering: Lowering) -> Iterator[Fault]:
    provers, undecided = (Prover(lowering, expand=True), Prover(lowering, expand=False)), 0
    is_faulty = bool(lowering.ledger.faults)
    for decision in lowering.ledger.decisions:
        if is_faulty and any(condition is FAULTY_CONDITION for _, condition in decision.rows):
            continue
        # Where working values out from the inputs is too much, they are left free.
        for prover in provers[undecided >= _MOST_UNDECIDED :]:
            try:
                yield from prover.faults(decision)
                break
            except TooTangled:
                undecided += 1
        else:
            yield (fault := wording.too_tangled(decision))
            if fault.severity == "error":
                return


class Prover:
    def __init__(self, lowering: Lowering, expand: bool) -> None:
        self.space = Space(lowering, expand)
        self._lowering = lowering
        self._way: list[tuple[Node, Context]] = []
        """The tests on the way to the last decision, each with all that holds after it. The next one shares most."""

    def faults(self, decision: Decision) -> list[Fault]:
        allowance = STEPS_FOR_A_DECISION + STEPS_FOR_A_ROW * len(decision.rows)
        return self.space.within(allowance, lambda: self._faults(decision))

    def _faults(self, decision: Decision) -> list[Fault]:
        context = self.context(decision.place, decision.reached)
        if not context.possible or (decision.kind == "split" and self._goes_both_ways(decision, context)):
            return []
        return list(_Proof(self, decision, context).faults())

    def _goes_both_ways(self, split: Decision, context: Context) -> bool:
        space, ((_, test),) = self.space, split.rows
        return context.admits(space, space.holds(test.true, {})) and context.admits(space, space.holds(test.false, {}))

    def context(self, place: Place, reached: Sequence[Node] = ()) -> Context:
        """All that is known to hold at a place."""
        eligible, way = self._lowering.eligible, self._way
        assumed = eligible and place != ("eligible",) and place[1] not in self._behind_eligibility
        tests = (eligible.true, *reached) if eligible and assumed else reached
        shared = 0
        while shared < len(way) and shared < len(tests) and way[shared][0] is tests[shared]:
            shared += 1
        del way[shared:]
        for test in tests[shared:]:
            way.append((test, (way[-1][1] if way else Context()).narrowed(self.space, self.space.holds(test, {}))))
        return way[-1][1] if way else Context()

    def possible_values(self, name: str) -> list[float] | None:
        if definition := self.space.definition(name):
            values = self.context(("outputs", name)).values(self.space, definition)
            return sorted(value for value in values if isinstance(value, float))
        listed = self.space.outlines.tight_axis(name).listed
        return None if listed is None else list(listed)

    def blocker(self, test: Diagram) -> Place | None:
        """The condition on the way to the last decision after which a test can no longer hold."""
        if test is not NO:
            blocking = next(node for node, context in self._way if not context.admits(self.space, test))
            return self._places.get(id(blocking), ("eligible",))
        return None

    @cached_property
    def _places(self) -> dict[int, Place]:
        rows = (row for decision in self._lowering.ledger.decisions for row in decision.rows)
        return {id(test): place for place, condition in rows for test in (condition.true, condition.false)}

    @cached_property
    def _behind_eligibility(self) -> set[str | int]:
        """The values that say who is eligible, which must be sound for everybody."""
        ledger, eligible = self._lowering.ledger, self._lowering.eligible
        return {name for used in references(eligible.true) for name in ledger.sources(used)} if eligible else set()


class _Proof:
    def __init__(self, prover: Prover, decision: Decision, context: Context) -> None:
        self._prover, self._space, self._decision = prover, prover.space, decision
        self._context, self._witnesses = context, Witnesses(prover.space, context)
        self._places = [place for place, _ in decision.rows]
        stand_ins = self._summary() if decision.kind == "table" else {}
        self._true = [self._space.holds(condition.true, stand_ins) for _, condition in decision.rows]
        self._false = [self._space.holds(condition.false, stand_ins) for _, condition in decision.rows]

    def faults(self) -> Iterator[Fault]:
        kind = self._decision.kind
        if kind == "table":
            yield from self._gaps()
            yield from islice(self._overlaps(), _MOST_OF_A_KIND)
        if kind == "cases":
            yield from self._dead_cases()
        elif kind == "split":
            yield from self._dead(self._true[0], "then", self._places[0])
            yield from self._dead(self._false[0], "else", self._places[0])
        else:
            for test, place in zip(self._true, self._places, strict=True):
                yield from self._dead(test, kind, place)

    def _summary(self) -> StandIns:
        """A table on one total needs only the list of totals, which spares each row a pass over all the inputs."""
        names, space = references(*[condition.true for _, condition in self._decision.rows]), self._space
        if len(names) != 1 or not (definition := space.definition(name := names.pop())):
            return {}
        axis = Axis.of_values(name, "value", self._context.values(space, definition))
        axis.kind = "value" if name in space.ledger.names else "expression"
        self._witnesses = Witnesses(space, self._context, (number := space.add_axis(axis), definition))
        return {name: number}

    def _dead(self, test: Diagram, part: str, place: Place) -> Iterator[Fault]:
        if not self._context.admits(self._space, test):
            blocker = self._prover.blocker(test)
            tested = references(*[condition.true for where, condition in self._decision.rows if where == place])
            yield wording.unreachable(part, place, blocker, [] if blocker else self._witnesses.axes_of(tested))

    def _dead_cases(self) -> Iterator[Fault]:
        rest = self._context
        for index, (test, place) in enumerate(zip(self._true, self._places, strict=True)):
            if not rest.admits(self._space, test):
                yield from list(self._dead(test, "case", place)) or [self._shadowed(index)]
            rest = rest.narrowed(self._space, self._false[index])
        if not rest.possible:
            yield wording.unreachable_else(self._decision)

    def _shadowed(self, index: int) -> Fault:
        witness = next(self._witnesses.of(self._true[index], loosely=True))
        earlier = next(each for each in range(index) if not witness.satisfies(self._false[each]))
        return wording.shadowed(
            self._places[index], self._places[earlier], witness, witness.satisfies(self._true[earlier])
        )

    def _gaps(self) -> Iterator[Fault]:
        uncovered, seen = self._space.all_of(self._false), set()
        for witness in islice(self._witnesses.of(uncovered), _MOST_OF_A_KIND):
            if not self._is_certain(uncovered):
                yield wording.beyond_proof(self._decision, "no row")
                return
            beside = tuple(dict.fromkeys(self._row_at(near, 0, len(self._true)) for near in witness.neighbours()))
            # Across several inputs, one gap is often many paths.
            if uncovered.axes.bit_count() == 1 or beside not in seen:
                yield wording.gap(self._decision, witness, [self._places[row] for row in beside if row is not None])
            seen.add(beside)

    def _overlaps(self) -> Iterator[Fault]:
        space, warned = self._space, False
        clashes: list[tuple[Diagram, int, int, int]] = []
        self._union(0, len(self._true), clashes)
        for clash, start, middle, end in clashes:
            while witness := next(self._witnesses.of(clash), None):
                first, second = self._row_at(witness, start, middle), self._row_at(witness, middle, end)
                assert first is not None and second is not None
                common = space.both(self._true[first], self._true[second])
                if self._is_certain(common):
                    yield wording.overlap(self._places[first], self._places[second], next(self._witnesses.of(common)))
                elif not warned:
                    yield wording.beyond_proof(self._decision, "two rows")
                    warned = True
                clash = space.both(clash, space.negation(common))

    def _union(self, start: int, end: int, clashes: list[tuple[Diagram, int, int, int]]) -> Diagram:
        """What some rows cover between them. On the way, it notes what the two halves have in common."""
        if end - start == 1:
            return self._true[start]
        middle = (start + end) // 2
        halves = self._union(start, middle, clashes), self._union(middle, end, clashes)
        if (clash := self._space.both(*halves)) is not NO:
            clashes.append((clash, start, middle, end))
        return self._space.either(*halves)

    def _row_at(self, witness: Witness, start: int, end: int) -> int | None:
        return next((row for row in range(start, end) if witness.satisfies(self._true[row])), None)

    def _is_certain(self, fault: Diagram) -> bool:
        """Lowering trusts a provable table, so any doubt about one must refuse it."""
        axes = [self._space.axes[number] for number in self._space.numbers_of(fault.axes)]
        if self._decision.provable or fault is YES:
            return True
        return all(axis.kind != "comparison" for axis in axes) and self._space.ledger.unrelated(a.name for a in axes)
