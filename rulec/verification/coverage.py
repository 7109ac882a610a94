"""Which rows of tables and lists, and which leaves of trees, some case reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulec.program.lowering import lower
from rulec.rule import Rule
from rulec.spec.binding import Binding
from rulec.spec.faults import Place
from rulec.spec.model import Branch, Form, Spec, Split, Value
from rulec.spec.names import Namer
from rulec.spec.structure import branches, choices, forms, model_of, terms_of
from rulec.verification.runners import Row, run_python


@dataclass(frozen=True)
class Coverage:
    total: int
    missed: tuple[Place, ...]
    """Where each row or leaf that no case reaches stands in the spec."""

    @property
    def reached(self) -> int:
        return self.total - len(self.missed)


def coverage(rule: Rule, binding: Binding | None, rows: Sequence[Row]) -> Coverage:
    spec, ensemble = _with_trees_named(rule.spec)
    program = lower(spec, binding, explain=True)
    program = replace(program, results=tuple(x for x in program.results if x.role in ("output", "row", "leaf")))
    choosing, results, total, missed = dict(_choices(spec)), run_python(program, rows), 0, list[Place]()
    for result in program.results:
        if result.role != "output":
            parts, seen = choosing[result.place], {each[result.name] for each in results}
            start = ensemble.get(result.place, result.place)
            total += len(parts)
            missed += [(*start, *part) for number, part in enumerate(parts, 1) if number not in seen]
    return Coverage(total, tuple(missed))


def _forms(spec: Spec) -> Iterator[tuple[Form, Place]]:
    for section in ("derived", "outputs"):
        for name, value in getattr(spec, section).items():
            yield from forms(value, (section, name))


def _with_trees_named(spec: Spec) -> tuple[Spec, dict[Place, Place]]:
    """An ensemble does not explain its trees, so each becomes a value too. Also gives where each came from."""
    namer, values, origins = Namer([*spec.inputs, *spec.values]), {}, dict[Place, Place]()
    for form, place in _forms(spec):
        for index, tree in enumerate(model.trees if (model := model_of(form)) and len(place) == 2 else ()):
            name = namer.fresh(f"{place[1]}_{index}")
            values[name] = Value(tree=_numbers_only(tree), compare=form.compare)
            origins["derived", name, "tree"] = (*place, form.kind, "trees", index)
    return spec.model_copy(update={"derived": spec.derived | values}), origins


def _numbers_only(branch: Branch) -> Branch:
    if not isinstance(branch, Split):
        return "0"
    return branch.model_copy(update={"then": _numbers_only(branch.then), "otherwise": _numbers_only(branch.otherwise)})


def _choices(spec: Spec) -> Iterator[tuple[Place, list[Place]]]:
    """Each tree, table and list of cases, with the way from there to each of its leaves or rows."""
    for form, place in _forms(spec):
        inside = (*place, form.kind)
        if form.tree is not None:
            yield inside, [way for branch, way in branches(form.tree) if not isinstance(branch, Split)]
        else:
            yield inside, [(key,) for key, _, _ in choices(form, place)]
        for key, term in terms_of(form).items():
            if not isinstance(term, str):
                yield (*inside, "terms", key) if model_of(form) else (*inside, key), [(row,) for row in term]
