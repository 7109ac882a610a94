"""What a page needs to explain a result: which of the scorer's extra results says what."""

from collections.abc import Iterator
from typing import Any

from rulec.publishing.facts import Facts
from rulec.publishing.wording import Wording
from rulec.spec.faults import Place
from rulec.spec.model import Branch, Form, Leaf, Split
from rulec.spec.structure import choices, forms, model_of, terms_of
from rulec.words import listed

_SCALES = {"points": "Points", "linear": "Adds", "logistic": "Log odds", "cox": "Log hazard"}


def value_view(facts: Facts, name: str) -> dict[str, Any]:
    value = facts.values[name]
    inside = list(forms(value, facts.place(name)))
    ends = [[facts.result(role, (*place, form.kind)) for role in ("low", "high")] for form, place in inside]
    return {
        "name": name,
        "label": facts.label(name),
        "style": facts.styles[name],
        "whole": _whole(facts, name),
        "levels": [[key, facts.level(name, key).model_dump()] for key in facts.quantities[name].levels],
        "intervals": [pair for pair, (_, place) in zip(ends, inside, strict=True) if all(pair) and _is_result(place)],
        "sums": [_sum(facts, form, place) for form, place in inside if terms_of(form)],
        "paths": [path for form, place in inside for path in _path(facts, form, place)],
    }


def _is_result(place: Place) -> bool:
    """Whether the form here gives the value itself, and not a coefficient or a term of it."""
    return not _SCALES.keys() & set(place[2:])


def _whole(facts: Facts, name: str) -> int | None:
    """What stands for everyone, if this value is a share of people."""
    quantity, value = facts.quantities[name], facts.values[name]
    if facts.styles[name].percent:
        return 1
    is_by_total = any(facts.values[used].points for used in facts.uses[name] if used in facts.values)
    in_range = quantity.low >= 0 and quantity.high <= 100 + 1e-9
    return 100 if value.unit == "%" and in_range and (is_by_total or facts.is_named_risk(name)) else None


def _sum(facts: Facts, form: Form, place: Place) -> dict[str, Any]:
    model = model_of(form)
    inside = (*place, form.kind, "terms") if model else (*place, form.kind)
    # The pieces of a spline mean nothing apart, so a model's terms on the same inputs are shown together.
    groups: dict[tuple[str, ...], list[str]] = {}
    for key, term in terms_of(form).items():
        groups.setdefault(tuple(facts.inputs_behind(Form(points={key: term}))) if model else (key,), []).append(key)
    terms = []
    for inputs, keys in groups.items():
        label = listed(list(map(facts.label, inputs))) if inputs and keys[1:] else _label(facts, keys[0])
        terms.append([label, [facts.result("term", (*inside, key)) for key in keys]])
    return {"scale": _SCALES[form.kind], "terms": terms, "partial": bool(model and model.trees)}


def _label(facts: Facts, key: str) -> str:
    return facts.label(key) if key in facts.declared else Wording(facts).heading(key)


def _path(facts: Facts, form: Form, place: Place) -> Iterator[dict[str, Any]]:
    """A tree as [question, then, else, whether Yes means then], with each leaf's size. Or the questions of cases."""
    words = Wording(facts)

    def convert(branch: Branch) -> Any:
        if not isinstance(branch, Split):
            return branch.n if isinstance(branch, Leaf) else None
        question, is_direct = words.question(branch.condition)
        return [question, convert(branch.then), convert(branch.otherwise), int(is_direct)]

    if isinstance(form.tree, Split):
        yield {"result": facts.result("leaf", (*place, "tree")), "tree": convert(form.tree)}
    elif form.cases and form.cases[1:]:
        questions = [words.row(key) for key, _, _ in choices(form, place)[:-1]]
        yield {"result": facts.result("row", (*place, "cases")), "cases": questions}
