"""Splits a model into effects that add up, and samples each with a generated scorer. These are a nomogram's axes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import groupby, pairwise, product

from rulec.program.inputs import literal
from rulec.publishing.facts import Evaluator, Facts
from rulec.publishing.numbers import plain
from rulec.publishing.wording import Wording
from rulec.spec.expression import as_number
from rulec.spec.model import Linear, Predictor, Term, Value

_SAMPLES = 200
_MOST_LINES = 4
_MOST_LEVELS = 12
_FLAT = 1e-9


class NoNomogramError(Exception):
    """Its message ends the sentence "There is no nomogram, because ..."."""


@dataclass
class Tick:
    effect: float
    text: str
    rank: int = 0
    """Rounder numbers have a lower rank, and are labelled first."""


@dataclass
class Axis:
    label: str
    ticks: list[Tick]
    note: str = ""
    is_scale: bool = False
    """Whether a reading may fall between its ticks."""
    group: str = ""
    """Of the axes of one group, only one applies to a person."""


def axes_of(facts: Facts, model: Predictor) -> list[Axis]:
    groups: dict[str, dict[str, Term]] = {}
    for key, term in model.terms.items():
        names = facts.inputs_behind(key, *([term] if isinstance(term, str) else [*term, *term.values()]))
        scales = [name for name in names if _choices(facts, name) is None]
        if _steps(facts, key, term):
            groups[f"term {key}"] = {key: term}
        elif len(scales) > 1:
            raise NoNomogramError("the effect of one measurement depends on another")
        else:
            groups.setdefault(" ".join(scales or names), {})[key] = term
    return [axis for group, terms in groups.items() for axis in _axes(facts, group, terms)]


def _steps(facts: Facts, key: str, term: Term) -> list[Tick] | None:
    """The ticks of a term that only ever takes the values written."""
    if isinstance(term, str):
        value = as_number(term)
        is_flag = facts.is_yes_or_no(key)
        return [Tick(0, "No"), Tick(value, "Yes")] if is_flag and value is not None else None
    values = {row: as_number(text) if isinstance(text, str) else None for row, text in term.items()}
    ticks = [Tick(value, Wording(facts, key).row(row, key)) for row, value in values.items() if value is not None]
    return ticks if len(ticks) == len(term) else None


def _choices(facts: Facts, name: str) -> dict[str, object] | None:
    declared = facts.spec.inputs[name]
    if declared.type == "boolean":
        return {"No": False, "Yes": True}
    return {facts.show(name, level): literal(declared, level) for level in declared.levels} or None


def _axes(facts: Facts, group: str, terms: dict[str, Term]) -> Iterator[Axis]:
    key, term = next(iter(terms.items()))
    if ticks := _steps(facts, key, term):
        yield Axis(Wording(facts).heading(key), ticks, group=group)
        return
    value = Value(linear=Linear(terms=terms))
    score, names = facts.evaluator(value), facts.inputs_behind(value)
    factors = {name: choices for name in names if (choices := _choices(facts, name))}
    scale = next((name for name in names if name not in factors), None)
    if not names or math.prod(map(len, factors.values())) > (_MOST_LINES if scale else _MOST_LEVELS):
        raise NoNomogramError("the effect of one input depends on too many others")
    ticks = []
    for chosen in product(*factors.values()):
        given = {name: factors[name][text] for name, text in zip(factors, chosen, strict=True)}
        if scale:
            when = [f"{facts.label(name)}: {text}" for name, text in zip(factors, chosen, strict=True)]
            lines = _curve(facts, scale, partial(score, **given))
            for line in lines:
                stretch = [_stretch(line)] * (len(lines) > 1)
                yield Axis(facts.title(scale), line, ", ".join(when + stretch), is_scale=True, group=group)
        elif (effect := score(**given)) is not None:
            ticks.append(Tick(effect, " / ".join(chosen)))
    if ticks:
        yield Axis(" / ".join(map(facts.label, factors)), ticks, group=group)


def _stretch(ticks: list[Tick]) -> str:
    first, last = ticks[0].text.split(" to ")[0], ticks[-1].text.split(" to ")[-1]
    return f"If {first.lower()}" if first == last else f"From {first} to {last}"


def _limits(facts: Facts, name: str) -> tuple[float, float]:
    declared, eligible = facts.spec.inputs[name], facts.spec.eligible
    span = declared.usual or declared.range
    if not span or not math.isfinite(span[1] - span[0]) or span[0] == span[1]:
        raise NoNomogramError(f"the rule gives no range for {facts.label(name)}")
    low, high = span
    if eligible and name in facts.inputs_behind(eligible):
        score = facts.evaluator(Value(formula=eligible))
        grid = [x for x, _ in _grid(low, high, declared.type == "integer")]
        kept = [index for index, x in enumerate(grid) if score(**{name: x}) is not False]
        if len(kept) > 1:
            return grid[kept[0]], grid[min(kept[-1] + 1, len(grid) - 1)]
    return low, high


def _grid(low: float, high: float, whole: bool) -> list[tuple[float, int]]:
    """Round numbers across a span, and its ends, each with its rank."""
    power = math.floor(math.log10((high - low) / _SAMPLES * 5))
    step = Decimal(10) ** (max(power, 0) if whole else power)
    ranks = {low: 9, high: 9}
    for count in range(math.ceil(Decimal(repr(low)) / step), math.floor(Decimal(repr(high)) / step) + 1):
        ranks[float(count * step)] = next(i for i, n in enumerate((1000, 500, 100, 50, 10, 5, 1)) if count % n == 0)
    return sorted(ranks.items())


def _curve(facts: Facts, name: str, effect: Evaluator) -> list[list[Tick]]:
    """A line for each stretch over which the effect runs one way, and one for a blank if the model scores that."""
    whole = facts.spec.inputs[name].type == "integer"
    samples = [(x, rank, effect(**{name: x})) for x, rank in _grid(*_limits(facts, name), whole)]
    ticks = [Tick(y, plain(Decimal(f"{x:.7g}")), rank) for x, rank, y in samples if y is not None]
    if len(ticks) < 2:
        raise NoNomogramError(f"the model has no value across the range of {facts.label(name)}")
    rises = [abs(after.effect - before.effect) for before, after in pairwise(ticks)]
    for before, rise, after in zip([0, *rises], rises, [*rises[1:], 0], strict=False):
        if not whole and rise > 3 * (before + after) + _FLAT and rise > sum(rises) / 100:
            raise NoNomogramError(f"the effect of {facts.label(name)} jumps")
    lines = _runs(_without_flats(ticks))
    if len(lines) > _MOST_LINES + 2:
        raise NoNomogramError(f"the effect of {facts.label(name)} turns too often")
    blank = effect()
    return lines if blank is None else [*lines, [Tick(blank, "Blank")]]


def _without_flats(ticks: list[Tick]) -> list[Tick]:
    """Values with one effect share a tick, as in "15 to 60"."""
    merged = []
    for _, group in groupby(ticks, lambda tick: round(tick.effect / _FLAT)):
        first, *rest = group
        merged.append(Tick(first.effect, f"{first.text} to {rest[-1].text}", -1) if rest else first)
    return merged


def _runs(ticks: list[Tick]) -> list[list[Tick]]:
    runs = []
    for _, group in groupby(pairwise(ticks), lambda pair: pair[1].effect > pair[0].effect):
        pairs = list(group)
        runs.append([pairs[0][0], *(after for _, after in pairs)])
    return runs or [ticks]
