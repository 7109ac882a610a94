"""Comparisons and three-valued logic, spelled out as two-valued tests."""

import operator
from collections.abc import Callable, Sequence

from rulec.program import arithmetic
from rulec.program.nodes import (
    BLANK,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Const,
    Node,
    Op,
    all_of,
    any_of,
    case,
    negation,
    op,
)
from rulec.program.quantity import Cause, Condition, Gaps, Quantity, always_needed, constant, merge, one_of, only_when
from rulec.program.scope import Scope
from rulec.program.thresholds import Noise, equal_zone
from rulec.spec.expression import ExpressionError

# Listing the other levels for each row of a table would grow with the square of its length.
_MOST_OTHER_LEVELS = 50
_NOTHING: frozenset[Cause] = frozenset()
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
HOLDS: dict[str, Callable[[float, float], bool]]
HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


def compare(scope: Scope, sign: str, a: Quantity, b: Quantity) -> Condition:
    if a.constant is not None and b.constant is None:
        sign, a, b = MIRRORED[sign], b, a
    a, b = scope.share(a), scope.share(b)
    low, high = _equal_zone(scope, a, b)
    if sign in ("<", ">="):
        condition = _atom(_test("<", a.node, low), _test(">=", a.node, low), a, b)
    elif sign in ("<=", ">"):
        condition = _atom(_test("<=", a.node, high), _test(">", a.node, high), a, b)
    else:
        inside = [_test("==", a.node, low)] if low == high else [_test(">=", a.node, low), _test("<=", a.node, high)]
        condition = _atom(all_of(inside), any_of([_test("<", a.node, low), _test(">", a.node, high)]), a, b)
    return invert(condition) if sign in (">=", ">", "!=") else condition


def is_among(scope: Scope, text: Quantity, levels: Sequence[str]) -> Condition:
    text, chosen = scope.share(text), set(levels)
    true = text_in(text.node, levels)
    if len(text.levels) - len(chosen) > _MOST_OTHER_LEVELS:
        return _atom(true, all_of([negation(text.is_blank()), negation(true)]), text)
    return _atom(true, text_in(text.node, [level for level in text.levels if level not in chosen]), text)


def text_in(text: Node, levels: Sequence[str]) -> Node:
    if isinstance(text, Const):
        return TRUE if text.value in levels else FALSE
    return Op("in", (text, *map(Const, levels))) if levels else FALSE


def is_set(scope: Scope, flag: Quantity) -> Condition:
    flag = scope.share(flag)
    return _atom(_test("==", flag.node, ONE), _test("==", flag.node, ZERO), flag)


def is_missing(scope: Scope, x: Quantity) -> Condition:
    blank = scope.share(x).is_blank()
    return Condition(blank, negation(blank), FALSE, {}, frozenset(), always_needed(x.gaps))


def invert(c: Condition) -> Condition:
    return Condition(c.false, c.true, c.unknown, c.gaps, c.needed_for_false, c.needed_for_true)


def either(conditions: Sequence[Condition]) -> Condition:
    return invert(both([invert(condition) for condition in conditions]))


def both(conditions: Sequence[Condition]) -> Condition:
    if len(conditions) == 1:
        return conditions[0]
    true, false = all_of([c.true for c in conditions]), any_of([c.false for c in conditions])
    for_true = frozenset().union(*[c.needed_for_true for c in conditions])
    for_false = frozenset.intersection(*[c.needed_for_false for c in conditions])
    # `not missing(x) and x > 5` is false, not unknown, when x is blank.
    settled = frozenset().union(*[c.needed_for_true for c in conditions if not c.gaps])
    gaps = {cause: test for cause, test in merge(c.gaps for c in conditions).items() if cause not in settled}
    if all(c.unknown == conditions[0].unknown for c in conditions):
        return Condition(true, false, conditions[0].unknown, gaps, for_true, for_false)
    unknown = negation(any_of([true, false])) if gaps else FALSE
    certain = for_true & for_false
    gaps = {cause: TRUE if cause in certain else all_of([unknown, test]) for cause, test in gaps.items()}
    return Condition(true, false, unknown, gaps, for_true, for_false)


def as_flag(condition: Condition) -> Quantity:
    flag = choose([(condition, constant(1.0))], constant(0.0))
    flag.type = "boolean"
    return flag


def indicator(test: Node) -> Quantity:
    """1 if the test holds, and otherwise 0. It is never blank."""
    return Quantity(case([(test, ONE)], ZERO), "integer", 0.0, 1.0, 1.0)


def choose(arms: Sequence[tuple[Condition, Quantity]], otherwise: Quantity) -> Quantity:
    """The value of the first true condition. It is blank if a condition before that one is unknown."""
    tests: list[tuple[Node, Node]] = []
    for condition, value in arms:
        tests += [(condition.true, value.node), (condition.unknown, BLANK)]
    gaps = otherwise.gaps
    for condition, value in reversed(arms):
        gaps = _branch_gaps(condition, value.gaps, gaps)
    return one_of(case(tests, otherwise.node), [*[value for _, value in arms], otherwise], gaps)


def look_up(scope: Scope, rows: Sequence[tuple[Condition, Quantity]], provable: bool) -> Quantity:
    """The value of the one true row."""
    arms = [(condition.true, value.node) for condition, value in rows]
    unmatched = negation(any_of([test for test, _ in arms]))
    certain = frozenset.intersection(*[c.needed_for_true | always_needed(value.gaps) for c, value in rows])
    tested = merge(condition.gaps for condition, _ in rows)
    if len(tested.keys() - certain) > 1:
        unmatched = op("==", scope.share(indicator(unmatched)).node, ONE)
    gaps = [
        dict.fromkeys(certain, TRUE),
        only_when(unmatched, tested),
        *[only_when(condition.true, value.gaps) for condition, value in rows],
    ]
    if not provable:
        matches = [indicator(test) for test, _ in arms]
        clash = op(">", scope.share(arithmetic.add(scope, matches)).node, ONE)
        arms.insert(0, (clash, BLANK))
        gaps.append({("undefined", scope.owner): any_of([clash, all_of([c.false for c, _ in rows])])})
    return one_of(case(arms), [value for _, value in rows], merge(gaps))


def _branch_gaps(condition: Condition, then: Gaps, otherwise: Gaps) -> Gaps:
    if not then and not otherwise:
        return condition.gaps
    # An input that both ways need is needed even while the way is unknown.
    certain = (always_needed(then) | condition.needed_for_true) & (
        always_needed(otherwise) | condition.needed_for_false
    )
    gaps = dict.fromkeys(certain, TRUE)
    for way, further in ((TRUE, condition.gaps), (condition.true, then), (condition.false, otherwise)):
        for cause, test in further.items():
            if cause not in certain:
                here = way if test is TRUE else all_of([way, test])
                gaps[cause] = any_of([gaps[cause], here]) if cause in gaps else here
    return gaps


def _atom(true: Node, false: Node, *operands: Quantity) -> Condition:
    if not (gapped := [x for x in operands if x.gaps]):
        return Condition(true, false, FALSE, {}, _NOTHING, _NOTHING)
    gaps = merge([x.gaps for x in gapped])
    needed = always_needed(gaps)
    return Condition(true, false, any_of([x.is_blank() for x in gapped]), gaps, needed, needed)


def _test(sign: str, a: Node, b: Node) -> Node:
    if isinstance(a, Const) and isinstance(b, Const):
        holds = isinstance(a.value, float) and isinstance(b.value, float) and HOLDS[sign](a.value, b.value)
        return TRUE if holds else FALSE
    return op(sign, a, b)


def _equal_zone(scope: Scope, a: Quantity, b: Quantity) -> tuple[Node, Node]:
    """The lowest and highest values of `a` that count as equal to `b`."""
    noise = max(a.noise, b.noise)
    if (threshold := b.constant) is not None:
        if b.noise and scope.compare == "decimal":
            threshold = float(f"{threshold:.15g}")  # One that was computed, as 0.1 + 0.2, stands for its short form.
        low, high = equal_zone(threshold, scope.compare, noise, a.whole)
        return Const(low), Const(high)
    if scope.compare == "float32":
        raise ExpressionError("With 'compare: float32', one side of each comparison must be a number.")
    if scope.compare == "float64" or not noise or a.noise is b.noise is Noise.STORED:
        return b.node, b.node
    relative = arithmetic.multiply(scope, arithmetic.absolute(b), constant(noise.value))
    slack = scope.share(arithmetic.add(scope, [relative, constant(Noise.ROUNDING.value)]))
    return op("-", b.node, slack.node), op("+", b.node, slack.node)
