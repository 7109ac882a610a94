"""Lowers the forms of a value: formulas, tables, cases, trees and sums."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, TypeVar

from rulec.program import arithmetic, expressions, links, logic
from rulec.program.decisions import is_provable, row_condition, subject_value
from rulec.program.nodes import BLANK, FALSE, TRUE, Ref
from rulec.program.program import Result
from rulec.program.quantity import Condition, Quantity, always_needed, constant, level
from rulec.program.scope import Decision, Scope
from rulec.spec.expression import Expression, ExpressionError, as_number, parse
from rulec.spec.faults import KEY, MOST_FAULTS, Fault, Place, suggestion
from rulec.spec.model import Branch, Cox, Form, Leaf, Linear, Predictor, Row, Split, Term
from rulec.spec.source import MAX_NESTING, TOO_DEEP

T = TypeVar("T")

_FAULTY_VALUE = Quantity(BLANK, "integer", 0.0, 0.0, 1.0)
FAULTY_CONDITION = Condition(FALSE, FALSE, FALSE, {}, frozenset(), frozenset())


class TooManyFaults(Exception):
    """Lowering stops, with the faults found so far in the ledger."""


def attempt(scope: Scope, place: Place, lower: Callable[[], T], stand_in: T) -> T:
    """Records a fault and goes on with a stand-in, so that all faults come at once."""
    try:
        return lower()
    except ExpressionError as error:
        scope.ledger.faults.append(Fault(error.message, place, error.offset))
        scope.ledger.reported += bool(error.message)
        if scope.ledger.reported >= MOST_FAULTS:
            raise TooManyFaults from None
        return stand_in


def lower_condition(scope: Scope, text: str, place: Place) -> Condition:
    return attempt(scope, place, lambda: expressions.condition(scope, parse(text)), FAULTY_CONDITION)


def lower_row(scope: Scope, row: Row, place: Place) -> Quantity:
    if isinstance(row, str):
        if not scope.levels and (number := as_number(row)) is not None:
            return constant(number)
        return attempt(scope, place, lambda: _written_value(scope, row), _FAULTY_VALUE)
    if row.compare:
        scope = scope._replace(compare=row.compare)
    kind = row.kind
    body, inside = getattr(row, kind), (*place, kind)
    if kind == "formula":
        return lower_row(scope, body, inside)
    if kind == "table":
        return _table(scope, body, inside, row.by, (*place, "by"))
    if kind == "cases":
        return _cases(scope, body, inside)
    if kind == "tree":
        return _tree(scope, body, inside)
    if scope.levels:
        scope.ledger.faults.append(Fault(f"'{kind}' gives a number, so this value cannot have levels.", inside))
        scope = scope._replace(levels=())
    if kind == "points":
        return arithmetic.add(scope, _terms(scope, body, inside))
    return _model(scope, row, body, inside)


def _written_value(scope: Scope, text: str) -> Quantity:
    if text in scope.levels:
        return level(text)
    if not scope.levels:
        return expressions.number(scope, parse(text))
    if text in scope.ledger.names or text[:1] in "'\"":
        value = expressions.quantity(scope, parse(text))
        if value.type == "text" and set(value.levels) <= set(scope.levels):
            return value
    hint = suggestion(text, scope.levels) or f" The levels are: {', '.join(scope.levels)}."
    raise ExpressionError(f"'{text}' is not a level of '{scope.owner}'.{hint}")


def _subject(scope: Scope, text: str) -> Expression:
    subject = parse(text)
    subject_value(scope, subject)
    return subject


def _table(scope: Scope, table: Mapping[str, Row], place: Place, by: str | None, by_place: Place) -> Quantity:
    subject = None if by is None else attempt(scope, by_place, lambda: _subject(scope, by), None)
    if by is not None and subject is None:
        return _FAULTY_VALUE

    def lower(key: str) -> tuple[Condition, Quantity]:
        test = attempt(scope, (*place, key, KEY), lambda: row_condition(scope, subject, key), FAULTY_CONDITION)
        return test, lower_row(scope.given(test.true, test.needed_for_true), table[key], (*place, key))

    rows = [lower(key) for key in table]
    conditions = [condition for condition, _ in rows]
    provable = is_provable(scope, conditions)
    placed = tuple(zip([(*place, key, KEY) for key in table], conditions, strict=True))
    scope.ledger.decisions.append(Decision("table", place, placed, scope.reached, provable))
    if scope.ledger.explain:
        numbered = [(condition, constant(float(number))) for number, condition in enumerate(conditions, 1)]
        _explain(scope, "row", logic.look_up(scope, numbered, provable), place, by)
    return logic.look_up(scope, rows, provable)


def _cases(scope: Scope, cases: Sequence[Mapping[str, Row]], place: Place) -> Quantity:
    for index, entry in enumerate(cases):
        if len(entry) > 1:
            problem = "Each case is one 'condition: value' and starts with its own '- '."
        elif ("else" in entry) != (index == len(cases) - 1):
            problem = "The last case, and only the last, must be '- else: value'."
        else:
            continue
        scope.ledger.faults.append(Fault(problem, (*place, index, next(reversed(list(entry))), KEY)))
        return _FAULTY_VALUE
    arms, placed, rest = [], [], scope
    for index, ((key, row),) in enumerate(entry.items() for entry in cases[:-1]):
        test = lower_condition(rest, key, (*place, index, key, KEY))
        arms.append((test, lower_row(rest.given(test.true, test.needed_for_true), row, (*place, index, key))))
        placed.append(((*place, index, key, KEY), test))
        rest = rest.given(test.false, test.needed_for_false)
    scope.ledger.decisions.append(Decision("cases", place, tuple(placed), scope.reached))
    if scope.ledger.explain:
        numbered = [(test, constant(float(number))) for number, (test, _) in enumerate(arms, 1)]
        _explain(scope, "row", logic.choose(numbered, constant(float(len(cases)))), place)
    return logic.choose(arms, lower_row(rest, cases[-1]["else"], (*place, len(arms), "else")))


def _tree(scope: Scope, tree: Branch, place: Place) -> Quantity:
    value, leaf = _branch(scope, tree, place, count(1) if scope.ledger.explain else None)
    if leaf:
        _explain(scope, "leaf", leaf, place)
    return value


def _branch(
    scope: Scope, branch: Branch, place: Place, leaves: Iterator[int] | None
) -> tuple[Quantity, Quantity | None]:
    """A branch's value and, if leaves are being numbered, the number of the leaf reached."""
    if not isinstance(branch, Split):
        row, place = (branch.value, (*place, "value")) if isinstance(branch, Leaf) else (branch, place)
        return lower_row(scope, row, place), constant(float(next(leaves))) if leaves else None
    if len(place) >= MAX_NESTING - 2:
        scope.ledger.faults.append(Fault(TOO_DEEP, place))
        return _FAULTY_VALUE, None
    test = lower_condition(scope, branch.condition, (*place, "if"))
    scope.ledger.decisions.append(Decision("split", place, (((*place, "if"), test),), scope.reached))
    then, then_leaf = _branch(scope.given(test.true, test.needed_for_true), branch.then, (*place, "then"), leaves)
    rest, rest_leaf = _branch(
        scope.given(test.false, test.needed_for_false), branch.otherwise, (*place, "else"), leaves
    )
    leaf = logic.choose([(test, then_leaf)], rest_leaf) if then_leaf and rest_leaf else None
    return logic.choose([(test, then)], rest), leaf


def _explain(scope: Scope, role: Literal["row", "leaf"], number: Quantity, place: Place, by: str | None = None) -> None:
    step = scope.step(f"{by}_{role}" if by else role, number)
    assert isinstance(step.node, Ref)
    scope.explain(Result(step.node.name, step.node, "integer", role, place))


def _terms(scope: Scope, terms: Mapping[str, Term], place: Place) -> list[Quantity]:
    steps = []
    for key, term in terms.items():
        here = (*place, key)
        if isinstance(term, str):
            value = _product(scope, key, lower_row(scope, term, here), here)
        else:
            value = _table(scope, term, here, key, (*here, KEY))
        step = scope.step(key, value, key)
        assert isinstance(step.node, Ref)
        scope.explain(Result(step.node.name, step.node, "integer" if step.whole else "number", "term", here))
        steps.append(step)
    scope.ledger.terms[place] = steps
    return steps


def _product(scope: Scope, key: str, coefficient: Quantity, place: Place) -> Quantity:
    def lower() -> Quantity:
        written = parse(key)
        if coefficient.constant is not None and expressions.is_condition(written):
            test = expressions.condition(scope, written)
            if place[-2] == "points":
                scope.ledger.decisions.append(Decision("term", place, (((*place, KEY), test),), scope.reached))
            return logic.choose([(test, coefficient)], constant(0.0))
        return arithmetic.multiply(scope, coefficient, expressions.number(scope, written))

    return attempt(scope, (*place, KEY), lower, _FAULTY_VALUE)


def _ensemble(scope: Scope, model: Predictor, place: Place) -> Quantity:
    decisions, before = scope.ledger.decisions, len(scope.ledger.decisions)
    trees = [
        scope.step(f"tree_{index + 1}", _branch(scope, tree, (*place, index), None)[0])
        for index, tree in enumerate(model.trees)
    ]
    # Boosters do emit branches that nothing reaches. They change no result, and nobody wrote them by mistake.
    decisions[before:] = [decision for decision in decisions[before:] if decision.kind != "split"]
    # Tracing each blank through each tree would multiply the size of the code, so an ensemble without a value names
    # every blank input that one of its trees cannot do without.
    causes = dict.fromkeys(cause for tree in trees for cause in tree.gaps)
    certain = frozenset().union(*[always_needed(tree.gaps) for tree in trees])
    add = arithmetic.add_in_order if model.average else arithmetic.add
    total = add(scope, [tree.at(tree.node, {}) for tree in trees])
    if model.average:
        total = arithmetic.divide(scope, total, constant(float(len(trees))))
    total = scope.step("trees", total)
    gaps = {cause: TRUE if cause in certain else total.is_blank() for cause in [*causes, *total.gaps]}
    return total.at(total.node, gaps)


def _model(scope: Scope, form: Form, model: Linear | Cox, place: Place) -> Quantity:
    parts = list(_terms(scope, model.terms, (*place, "terms")))
    if model.trees:
        parts.append(_ensemble(scope, model, (*place, "trees")))
    link: Callable[[Quantity], Quantity]
    if isinstance(model, Cox):
        parts.append(arithmetic.negate(lower_row(scope, model.mean, (*place, "mean"))))
        survival = lower_row(scope, model.baseline_survival, (*place, "baseline_survival"))
        if survival.constant is not None and not 0 < survival.constant < 1:
            scope.ledger.faults.append(Fault("A survival lies between 0 and 1.", (*place, "baseline_survival")))
        link = lambda predictor: links.cox(scope, predictor, survival)  # noqa: E731
    else:
        parts.insert(0, lower_row(scope, model.intercept, (*place, "intercept")))
        link = (lambda predictor: links.logistic(scope, predictor)) if form.logistic else (lambda predictor: predictor)
    predictor = arithmetic.add(scope, parts)
    if not form.linear:
        predictor = scope.step("predictor", predictor, "The linear predictor")
    if scope.ledger.explain and model.covariance and not scope.ledger.faults:
        links.explain_interval(scope, model, predictor, link, place)
    return link(predictor)
