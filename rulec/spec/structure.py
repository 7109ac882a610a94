"""Walks the forms of a spec."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from rulec.spec.expression import Expression, ExpressionError, parse
from rulec.spec.faults import Place
from rulec.spec.model import Branch, Cox, Form, Leaf, Linear, Row, Split, Term


def model_of(row: Row) -> Linear | Cox | None:
    return None if isinstance(row, str) else row.linear or row.logistic or row.cox


def terms_of(form: Form) -> Mapping[str, Term]:
    model = model_of(form)
    return model.terms if model else form.points or {}


def choices(form: Form, place: Place) -> list[tuple[str, Row, Place]]:
    """The rows of a table or a list of cases, each with its condition and its place."""
    if form.table:
        return [(key, row, (*place, "table", key)) for key, row in form.table.items()]
    entries = enumerate(form.cases or ())
    return [(key, row, (*place, "cases", index, key)) for index, entry in entries for key, row in entry.items()]


def branches(branch: Branch, place: Place = ()) -> Iterator[tuple[Branch, Place]]:
    """Every split and leaf of a tree, in the order written."""
    pending = [(branch, place)]
    while pending:
        branch, place = pending.pop()
        yield branch, place
        if isinstance(branch, Split):
            pending += [(branch.otherwise, (*place, "else")), (branch.then, (*place, "then"))]


def leaves(tree: Branch, place: Place = ()) -> Iterator[tuple[Row, Place]]:
    for branch, here in branches(tree, place):
        if isinstance(branch, Leaf):
            yield branch.value, (*here, "value")
        elif not isinstance(branch, Split):
            yield branch, here


def outcomes(form: Form, place: Place = ()) -> list[tuple[Row, Place]]:
    """The rows or leaves that a form chooses among."""
    if form.tree is not None:
        return list(leaves(form.tree, (*place, "tree")))
    return [(row, here) for _, row, here in choices(form, place)]


def parts(form: Form, place: Place) -> Iterator[tuple[Row, Place]]:
    """The rows directly inside a form."""
    yield from outcomes(form, place)
    model, inside = model_of(form), (*place, form.kind)
    if form.formula is not None:
        yield form.formula, inside
    for key, term in terms_of(form).items():
        here = (*inside, "terms", key) if model else (*inside, key)
        yield from [(term, here)] if isinstance(term, str) else [(row, (*here, k)) for k, row in term.items()]
    if model:
        for key in ("baseline_survival", "mean") if form.cox else ("intercept",):
            yield getattr(model, key), (*inside, key)
        for index, tree in enumerate(model.trees):
            yield from leaves(tree, (*inside, "trees", index))


def forms(form: Form, place: Place = ()) -> Iterator[tuple[Form, Place]]:
    """A form, and every form nested in it."""
    yield form, place
    for row, here in parts(form, place):
        if isinstance(row, Form):
            yield from forms(row, here)


def expressions(row: Row, pencil_only: bool = False) -> Iterator[Expression]:
    """Each condition and formula in a row. `pencil_only` leaves out forms that compare in binary."""
    if isinstance(row, str):
        # What does not parse is a level, such as "no surge".
        with suppress(ExpressionError):
            yield parse(row)
    elif not pencil_only or row.compare in (None, "decimal"):
        for part in (*_conditions(row), *(part for part, _ in parts(row, ()))):
            yield from expressions(part, pencil_only)


def _conditions(form: Form) -> Iterator[str]:
    yield from [form.by] if form.by else []
    yield from (key for key, _, _ in choices(form, ()))
    for key, term in terms_of(form).items():
        yield from [key] if isinstance(term, str) else [key, *term]
    model = model_of(form)
    for tree in model.trees if model else [] if form.tree is None else [form.tree]:
        yield from (branch.condition for branch, _ in branches(tree) if isinstance(branch, Split))
