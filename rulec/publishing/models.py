"""A linear, logistic or Cox model: its equation, its coefficients and their ratios, and a summary of its trees."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from rulec.program.links import NORMAL_97_5
from rulec.publishing.blocks import POWER, Block, Cell, Column, Paragraph, Room, Table, cells
from rulec.publishing.facts import Facts
from rulec.publishing.numbers import plain
from rulec.publishing.wording import Describe, Wording
from rulec.spec.expression import as_number
from rulec.spec.faults import Place
from rulec.spec.model import Coefficient, Cox, Form, Linear, Split
from rulec.spec.structure import branches, model_of
from rulec.words import counted

_MOST_LISTED = 15


@dataclass
class Variant:
    """A model, or one of several that a table chooses among."""

    title: str
    form: Form
    place: Place

    @property
    def model(self) -> Linear | Cox:
        model = model_of(self.form)
        assert model is not None
        return model


def equation(facts: Facts, variants: list[Variant], label: str, describe: Describe, room: Room) -> Iterator[Block]:
    """Models of one kind, with a column for each."""
    has_terms, has_trees = (any(getattr(variant.model, part) for variant in variants) for part in ("terms", "trees"))
    form = variants[0].form
    parts = {"intercept": not form.cox, "the sum of each coefficient × its term": has_terms, "the trees": has_trees}
    total = " + ".join(part for part, present in parts.items() if present) or "0"
    link = f"1 − S₀{POWER}(exp(L − mean))" if form.cox else "1 / (1 + exp(−L))"
    yield Paragraph(f"{label} = {total}" if form.linear else f"Risk = {link}, where L = {total}", "equation")
    each = 2 if room.narrow else 4
    for start in range(0, len(variants), each):
        yield _coefficients(facts, variants[start : start + each], describe, room)
    for variant in variants:
        if variant.model.trees:
            yield from _ensemble(facts, variant)


def _coefficients(facts: Facts, variants: list[Variant], describe: Describe, room: Room) -> Table:
    ratios = [_ratios(facts, variant) for variant in variants]
    ratios = ratios if len(variants) <= (1 if room.narrow else 2) and any(ratios) else []
    word = "Hazard ratio" if variants[0].form.cox else "Odds ratio"
    word += " (95% CI)" * any("(" in text for each in ratios for text in each.values())
    header = [Cell("Term", columns=2), *(_titled(variant, "Coefficient") for variant in variants)]
    header += [_titled(variant, word) for variant in variants[: len(ratios)]]
    constants = {"baseline_survival": "Baseline survival, S₀", "mean": "Mean"}
    rows = []
    for key, label in constants.items() if variants[0].form.cox else [("intercept", "Intercept")]:
        texts = [describe(getattr(each.model, key), (*each.place, each.form.kind, key)) for each in variants]
        rows.append([Cell(label, columns=2, style="label"), *_numbers(*texts, *[""] * len(ratios))])
    written = [_written(variant, describe) for variant in variants]
    lines = {each.name: each for variant in variants for each in variant.model.coefficients()}
    by_term: dict[str, list[Coefficient]] = {}
    for each in lines.values():
        by_term.setdefault(each.term, []).append(each)
    for term, own in by_term.items():
        for each in own:
            head = Cell(Wording(facts).heading(term), style="label", columns=1 if each.row else 2, rows=len(own))
            row = [head] * (each is own[0]) + ([Cell(Wording(facts, term).row(each.row, term))] if each.row else [])
            texts = [*(has.get(each.name, "–") for has in written), *(has.get(each.name, "") for has in ratios)]
            rows.append(row + _numbers(*texts))
    return Table([Column(), Column(grows=True), *[Column("right")] * (len(header) - 1)], header, rows)


def _titled(variant: Variant, word: str) -> Cell:
    return Cell(variant.title, word) if variant.title else Cell(word)


def _numbers(*texts: str) -> list[Cell]:
    return [Cell(text, style="number" if len(text) <= 24 else "plain") for text in texts]


def _written(variant: Variant, describe: Describe) -> dict[str, str]:
    place = (*variant.place, variant.form.kind, "terms")
    return {
        each.name: describe(each.value, (*place, each.term, *filter(None, [each.row])))
        for each in variant.model.coefficients()
    }


def _ratios(facts: Facts, variant: Variant) -> dict[str, str]:
    model = variant.model
    if variant.form.linear or model.trees:
        return {}
    ratios = {}
    for key in _free_terms(facts, model):
        term = model.terms[key]
        rows = {key: term} if isinstance(term, str) else {f"{key}[{row}]": value for row, value in term.items()}
        values = {
            name: n for name, text in rows.items() if isinstance(text, str) and (n := as_number(text)) is not None
        }
        if len(values) < len(rows):
            continue
        # Where every level has a coefficient, as in a penalised model, a ratio is against the first.
        reference = None if isinstance(term, str) else min(values, key=lambda name: values[name] != 0)
        base = values[reference] if reference else 0
        for name, value in values.items():
            error = model.standard_error(name) if base == 0 else None
            ratios[name] = "Reference" if name == reference else _ratio(value - base, error)
    return ratios


def _free_terms(facts: Facts, model: Linear | Cox) -> list[str]:
    """A ratio means something only for a term that can change while the others stay as they are."""
    behind = {key: facts.inputs_behind(Form(points={key: term})) for key, term in model.terms.items()}
    curves = [key for key, term in model.terms.items() if isinstance(term, str) and not facts.is_yes_or_no(key)]
    uses = Counter(name for names in behind.values() for name in names)
    tangled = {name for names in behind.values() if names[1:] for name in names if uses[name] > 1}
    tangled |= {name for key in curves for name in behind[key] if uses[name] > 1}
    return [key for key, names in behind.items() if tangled.isdisjoint(names)]


def _ratio(logarithm: float, error: float | None) -> str:
    logarithms = [logarithm, *([logarithm - NORMAL_97_5 * error, logarithm + NORMAL_97_5 * error] if error else [])]
    decimals = min(8, max(2, 1 - math.floor(math.log10(max(map(abs, logarithms)) or 1))))

    def show(each: float) -> str:
        if abs(each) > math.log(1e6):
            return "> 10⁶" if each > 0 else "< 10⁻⁶"
        return f"{math.exp(each):.{decimals}f}" if each > -3 else plain(Decimal(f"{math.exp(each):.2g}"))

    return ("{} ({} to {})" if error else "{}").format(*map(show, logarithms))


def _ensemble(facts: Facts, variant: Variant) -> Iterator[Block]:
    trees = variant.model.trees
    yield from tree_summary(
        facts,
        [branch.condition for tree in trees for branch, _ in branches(tree) if isinstance(branch, Split)],
        f"{variant.title}{': ' * bool(variant.title)}“The trees” is the {'mean' if variant.model.average else 'sum'} "
        f"of {counted(len(trees), 'decision tree')}",
    )


def tree_summary(facts: Facts, conditions: list[str], what: str) -> Iterator[Block]:
    uses: Counter[str] = Counter()
    for condition, count in Counter(conditions).items():
        uses.update(dict.fromkeys(facts.inputs_behind(condition), count))
    yield Paragraph(
        f"{what}, with {counted(len(conditions), 'question')} in all. That is too much to print or to work by hand: "
        "use the calculator or a generated scorer. How often an input is asked about does not say how much it matters, "
        "or in which direction."
    )
    rows = [[Cell(facts.title(name), style="label"), Cell(f"{count:,}")] for name, count in uses.most_common()]
    if len(rows) > _MOST_LISTED + 1:
        others = sum(count for _, count in uses.most_common()[_MOST_LISTED:])
        rows[_MOST_LISTED:] = [cells(counted(len(rows) - _MOST_LISTED, "other input"), f"{others:,}")]
    if rows:
        yield Table([Column(grows=True), Column("right")], cells("Input", "Questions about it"), rows)
