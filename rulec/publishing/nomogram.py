"""Draws a nomogram: read each input's points off the top scale, add them up, and read the risk under the total."""

import math
from pathlib import Path

from rulec.publishing.axes import Axis, NoNomogramError, Tick, axes_of
from rulec.publishing.blocks import Figure, Room
from rulec.publishing.facts import Facts
from rulec.publishing.models import Variant
from rulec.publishing.nomogram_layout import Sheet
from rulec.spec.expression import as_number
from rulec.spec.model import Value
from rulec.words import listed

# Percentages, in the order in which they are given room.
_RISKS = (50, 10, 1, 99, 0.1, 90, 5, 20, 30, 70, 2, 95, 0.5, 40, 60, 80, 0.01, 0.2, 15, 3, 0.02, 0.05, 4, 7, 25, 98)


def nomogram(facts: Facts, variant: Variant, label: str, room: Room, templates: Path | None) -> Figure:
    """Raises `NoNomogramError` where the model does not allow one."""
    model = variant.model
    constants = [getattr(model, key, "0") for key in ("intercept", "baseline_survival", "mean")]
    if model.trees or not all(isinstance(text, str) and as_number(text) is not None for text in constants):
        raise NoNomogramError("the model is more than a sum of separate effects")
    axes = axes_of(facts, model)
    effects: dict[str, list[float]] = {}
    for axis in axes:
        effects.setdefault(axis.group, []).extend(tick.effect for tick in axis.ticks)
    spans = [max(values) - min(values) for values in effects.values()]
    if not any(spans):
        raise NoNomogramError("no input changes the result")
    per_point, base = max(spans) / 100, sum(map(min, effects.values()))
    risks = _risks(facts, variant, base, base + sum(spans))
    # Totals far past the highest risk would only squeeze the part that is read.
    reach = (risks.ticks[-1].effect - base if risks.ticks[-1].text == "99%" else sum(spans)) / per_point
    step = next(step for step in (10, 20, 50, 100, 200, 500, 1000, 10000) if reach <= room.width / 36 * step)
    most = max(1, math.ceil(reach / step - 1e-9)) * step

    sheet = Sheet(room.width, [text for axis in axes for text in (axis.label, axis.note)])
    sheet.add(_ruler("Points", 100, 10), sheet.position(0, 100), above=True)
    top = sheet.drawing.height - 6
    for axis in axes:
        sheet.add(axis, sheet.position(min(effects[axis.group]), max(spans)))
    sheet.guides(top, 10)
    sheet.drawing.height += 10
    sheet.add(_ruler("Total points", most, step), sheet.position(0, most), above=True)
    sheet.drawing.height -= 4
    sheet.add(risks, sheet.position(base, most * per_point), is_even=False)
    if sheet.drawing.height > room.height:
        raise NoNomogramError("it would not fit on one page")
    inputs = listed(list(dict.fromkeys(axis.label for axis in axes)))
    return sheet.drawing.figure(f"Nomogram of {label}, with scales for {inputs}. The equation follows.", templates)


def _ruler(label: str, most: int, step: int) -> Axis:
    ticks = [Tick(n, str(n), 0) if n % step == 0 else Tick(n, "", 1) for n in range(0, most + 1, step // 10)]
    return Axis(label, ticks, is_scale=True)


def _risks(facts: Facts, variant: Variant, low: float, high: float) -> Axis:
    """Finds where each round risk lies, by bisection on the model's own link."""
    alone = variant.model.model_copy(update={"terms": {"predictor": "1"}, "covariance": {}, "standard_errors": {}})
    link = Value.model_validate({variant.form.kind: alone})
    score = facts.evaluator(link, given="predictor")
    ticks = []
    for rank, percent in enumerate(_RISKS):
        risk, below, above = percent / 100, low, high
        if score(predictor=low) <= risk <= score(predictor=high):
            for _ in range(40):
                middle = (below + above) / 2
                below, above = (middle, above) if score(predictor=middle) < risk else (below, middle)
            ticks.append(Tick(below, f"{percent}%", rank))
    if len(ticks) < 2:
        raise NoNomogramError("the risk hardly changes across the inputs' ranges")
    return Axis("Risk", sorted(ticks, key=lambda tick: tick.effect), is_scale=True)
