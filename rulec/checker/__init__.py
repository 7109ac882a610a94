"""What can be proved about a spec before anything is generated from it."""

from collections.abc import Iterator
from itertools import chain

from rulec.checker.examples import Trial, example_faults
from rulec.checker.proofs import Prover, decision_faults
from rulec.program.lowering import Lowering
from rulec.spec.faults import KEY, MOST_FAULTS, Fault, RuleError
from rulec.spec.model import Spec


def find_faults(lowering: Lowering, score: Trial) -> list[Fault]:
    """Errors and warnings, all at once. `score` runs the generated scorer on an example."""
    # A faulty expression hides the names that it uses, and leaves nothing to run.
    rest = () if lowering.faults else chain(example_faults(lowering.spec, score), _unused(lowering))
    found: dict[str, list[Fault]] = {"error": [], "warning": []}
    for fault in chain(lowering.faults, decision_faults(lowering), rest):
        found[fault.severity].append(fault)
        if len(found["error"]) == MOST_FAULTS:
            break
    return found["error"] + found["warning"][:MOST_FAULTS]


def possible_values(spec: Spec, name: str) -> list[float] | None:
    """Every number that a value such as a total of points can take, in order, or None if they cannot be listed.

    These are the ones that a table on the value must cover.
    """
    lowering = Lowering(spec)
    if lowering.faults:
        raise RuleError(lowering.faults)
    return Prover(lowering, expand=True).possible_values(name)


def _unused(lowering: Lowering) -> Iterator[Fault]:
    for section, what in (("inputs", "input"), ("derived", "value")):
        for name in getattr(lowering.spec, section):
            if name not in lowering.ledger.used:
                message = f"Nothing uses the {what} '{name}'. Look for another name written in its place, or remove it."
                yield Fault(message, (section, name, KEY), severity="warning")
