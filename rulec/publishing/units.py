"""Unit conversions for a page, as programs that the lowering makes."""

from rulec.program.lowering import lower
from rulec.program.program import Program
from rulec.publishing.facts import Facts
from rulec.spec.binding import Binding, Column
from rulec.spec.expression import Number, number_text, walk
from rulec.spec.model import About, Row, Value
from rulec.spec.structure import expressions


def converter(facts: Facts, name: str, unit: str) -> Program:
    """From an input in another unit to the value that a scorer bound to that unit would go on with.

    100.4 °F is 38.00000000000001 °C in binary, and a bound scorer counts that as 38. The page's scorer is not bound,
    so a value that counts as equal to one of the rule's thresholds is handed to it as that threshold.
    """
    declared = facts.spec.inputs[name].model_copy(update={"default": None})
    rows: list[Row] = [*facts.values.values(), facts.spec.eligible or ""]
    written = [each for row in rows for each in expressions(row, pencil_only=True)]
    thresholds = {
        part.value
        for each in written
        if name in facts.behind(facts.names_of(each))
        for part in walk(each)
        if isinstance(part, Number)
    }
    thresholds |= {end for end in declared.range or () if abs(end) < 1e50} | set(map(float, declared.levels))
    cases = [{f"{name} == {text}": text} for text in map(number_text, sorted(thresholds))]
    value = Value.model_validate({"cases": [*cases, {"else": name}]})
    part = {"inputs": {name: declared}, "derived": {}, "outputs": {f"{name}_converted": value}, "eligible": None}
    spec = facts.spec.model_copy(update={**part, "title": f"{name} from {unit}", "about": About(), "examples": []})
    return lower(spec, Binding(columns={name: Column(unit=unit)}))
