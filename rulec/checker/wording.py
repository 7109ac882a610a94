"""The checker's findings, in a clinician's words: what is wrong, an input that shows it, the other side, the fix."""

from collections.abc import Sequence

from rulec.checker.axes import Axis, spelled
from rulec.checker.witnesses import Witness
from rulec.program.scope import Decision
from rulec.spec.faults import KEY, Fault, Place
from rulec.words import listed

_MOST_SHOWN = 10
_UNREACHABLE = {
    "table": "Nothing can reach this row.",
    "case": "Nothing can reach this case.",
    "term": "Nobody can score these points.",
    "eligible": "Nobody can be eligible.",
    "then": "This condition is never true here, so nothing can reach its 'then'.",
    "else": "This condition is never false here, so nothing can reach its 'else'.",
}


def gap(decision: Decision, witness: Witness, beside: Sequence[Place]) -> Fault:
    sentences = [f"No row covers {_example(witness)}"]
    if others := witness.others_like_it():
        more = [f"{len(others) - _MOST_SHOWN} more"] * (len(others) > _MOST_SHOWN)
        sentences.append(f"The gap also holds {listed([*map(spelled, others[:_MOST_SHOWN]), *more])}.")
    sentences.append("Widen a row beside it, or add one." if beside else "Add a row.")
    match witness.shown(witness.tested):
        case [(Axis(name, "input", decimals=None, listed=None), position)] if len(beside) > 1 and position % 1:
            sentences.append(f"If {name} is recorded only in steps, say so with 'decimals' or 'type: integer'.")
    notes = tuple(_note("The gap is beside this row.", place) for place in beside[:-1])
    return Fault(" ".join(sentences), beside[-1] if beside else decision.place, related=notes, witness=witness.inputs())


def overlap(first: Place, second: Place, witness: Witness) -> Fault:
    message = f"Two rows both cover {_example(witness)} Narrow one of them, or use 'cases', where the first match wins."
    return Fault(message, second, related=(_note("This is the other row.", first),), witness=witness.inputs())


def shadowed(place: Place, earlier: Place, witness: Witness, is_taken: bool) -> Fault:
    message = f"Nothing can reach this case, since earlier cases come first, as for {_example(witness)}"
    note = "This case takes it first." if is_taken else "This case is unknown for it, which leaves no result."
    return Fault(
        f"{message} Move it up, or remove it.", place, related=(_note(note, earlier),), witness=witness.inputs()
    )


def unreachable(part: str, place: Place, blocker: Place | None, tested: Sequence[Axis]) -> Fault:
    if blocker:
        notes = (_note("This condition has ruled it out already.", blocker),)
        return Fault(f"{_UNREACHABLE[part]} Correct one of the two conditions, or remove it.", place, related=notes)
    extents = "; ".join(filter(None, [axis.extent() for axis in tested]))
    because = f" Here {extents}." if extents else ""
    return Fault(f"{_UNREACHABLE[part]}{because} Correct the condition, or remove it.", place)


def unreachable_else(decision: Decision) -> Fault:
    message = "Nothing can reach this 'else', since the cases above cover everything. Make the last of them the 'else'."
    return Fault(message, (*decision.place, len(decision.rows), "else", KEY))


def beyond_proof(decision: Decision, matching: str) -> Fault:
    message = (
        "This table is beyond proof, since it compares values that vary together. An input that matches "
        f"{matching} gets no result, and the status 'undefined'. To have it proved, name the difference or ratio "
        "under 'derived' and compare that with numbers."
    )
    return Fault(message, decision.place, severity="warning")


def too_tangled(decision: Decision) -> Fault:
    message = "These conditions combine in too many ways to be checked"
    if decision.kind != "table":
        return Fault(
            f"{message}, so a part that nothing can reach would go unnoticed.", decision.place, severity="warning"
        )
    if decision.provable:
        return Fault(f"{message}. Split the table into smaller ones, or use 'cases'.", decision.place)
    return Fault(
        f"{message}. An input that matches no row, or two, gets no result.", decision.place, severity="warning"
    )


def _example(witness: Witness) -> str:
    tested, way = (
        listed([axis.spelled(position) for axis, position in witness.shown(axes)])
        for axes in (witness.tested, witness.on_the_way)
    )
    if tested and way:
        return f"{tested}. That is reached with {way}."
    return f"{tested or way or 'any input'}."


def _note(message: str, place: Place) -> Fault:
    return Fault(message, place, severity="note")
