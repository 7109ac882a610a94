"""All targets share one lowering, so their agreement cannot show a fault in it. A separate reading can."""

from contextlib import suppress
from fractions import Fraction
from functools import cache

from rulec import Rule, RuleError
from rulec.checker.proofs import decision_faults
from rulec.program.lowering import Lowering
from rulec.spec.validation import validate_spec
from rulec.verification.runners import run_python
from tests.interpreter import Reading
from tests.random_rules import RandomRule
from tests.support import assert_results

OUT_OF_RANGE = [{"a": 7, "b": None, "c": 7}, {"a": None, "b": -3, "c": None}]


@cache
def programs():
    """Random rules without a gap or an overlap. A row that nothing reaches does no harm here."""
    found = []
    for rule in (RandomRule(seed, arithmetic=seed % 4 > 0) for seed in range(250)):
        lowering = Lowering(validate_spec({"rulec": 1, **rule.spec}))
        if not any(fault.message.startswith(("No row", "Two rows")) for fault in decision_faults(lowering)):
            found.append((rule, lowering.program()))
    return found


def test_values_and_status_are_those_of_a_plain_reading():
    assert len(programs()) > 80
    for rule, program in programs():
        rows = [*rule.rows(), *OUT_OF_RANGE]
        for row, result in zip(rows, run_python(program, rows), strict=True):
            outputs, word, names = Reading(rule.spec, row).result()
            context = rule.spec, row
            expected = {name: float(x) if isinstance(x, Fraction) else x for name, x in outputs.items()}
            assert_results(
                [{name: x and float(x) for name, x in result.items() if name != "status"}], [expected], [context]
            )
            actual, _, listed = result["status"].partition(": ")
            named = listed.split(", ") if listed else []
            # A status may also name a blank that is sure to be needed once the others are filled in.
            if actual == "missing":
                assert word != "ok" and named == [name for name in row if name in named and row[name] is None], context
                assert word != "missing" or set(names) <= set(named), context
            else:
                assert (actual, sorted(named)) == (word, sorted(names)), context


def test_a_trial_gives_what_scoring_does():
    sound = []
    for random, _ in programs():
        with suppress(RuleError):
            sound.append((Rule.from_dict(random.spec), [*random.rows(), *OUT_OF_RANGE]))
    assert len(sound) > 10
    for rule, rows in sound:
        assert [rule.trial(row) for row in rows] == [rule.score(**row) for row in rows]


def test_every_target_agrees_on_and_between_each_threshold(run):
    for rule, program in programs()[:20]:
        rows = rule.rows()
        assert_results(run(program, rows), run_python(program, rows), rows)
