"""Who changes band when one rule takes the place of another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rulec.evaluation.cohort import Cohort
from rulec.evaluation.cuts import near_quantiles
from rulec.evaluation.document import Grid, Section, percent, significant
from rulec.evaluation.metrics import Floats
from rulec.evaluation.predictions import Predictions, choose_output
from rulec.rule import Rule
from rulec.spec.faults import RulecError
from rulec.words import counted

NO_RESULT = "no result"
_SHARES_BELOW = (0.5, 0.8, 0.95)


@dataclass(frozen=True)
class Movement:
    outputs: list[str]
    bands: list[str]
    counts: list[list[int]]
    """Rows by old band and then by new band. The last band is for no result."""
    rows: int
    moved: dict[str, int]
    events: dict[str, int] | None
    mean_difference: float | None
    largest_difference: float | None
    _is_risk: bool
    _frame: pd.DataFrame

    def section(self) -> Section:
        shown = [
            at
            for at in range(len(self.bands))
            if self.bands[at] != NO_RESULT or np.add(self.counts, np.transpose(self.counts))[at].any()
        ]
        grid = Grid(
            ("Old \\ new", *(self.bands[at] for at in shown)),
            [(self.bands[old], *(f"{self.counts[old][new]:,}" for new in shown)) for old in shown],
        )
        return Section(f"Who changes band of {' and '.join(dict.fromkeys(self.outputs))}", [*self._sentences(), grid])

    def _sentences(self) -> Iterator[str]:
        total = sum(self.moved.values())
        ways = ", ".join(
            f"{rows:,} {way}" + (f" ({counted(self.events[way], 'event')})" if self.events else "")
            for way, rows in self.moved.items()
            if rows
        )
        share = f" ({percent(total / self.rows)}): {ways}" if total else ""
        yield f"Of {counted(self.rows, 'row')}, {total:,} change band{share}."
        if self.mean_difference is not None and self.largest_difference:
            scale, unit = (100, " percentage points") if self._is_risk else (1, "")
            mean, largest = (significant(scale * each, 3) for each in (self.mean_difference, self.largest_difference))
            yield f"The value differs by {mean}{unit} on average, and by {largest} at most."


def outputs_to_compare(old: Rule, new: Rule, output: str | Sequence[str] | None, has_cuts: bool) -> list[str]:
    """By default a band that both rules have, or else their risk, since two scores may have different scales."""
    if output:
        names = [output] if isinstance(output, str) else list(output)
        return [choose_output(old, names[0]), choose_output(new, names[-1])]
    shared = [name for name in old.spec.outputs if name in new.spec.outputs]
    banded = [name for name in shared if old.spec.outputs[name].levels and not has_cuts]
    for choices in (banded[:1], [name for name in shared if name == "probability"], shared):
        if len(choices) == 1:
            return choices * 2
    return ["probability" if "probability" in each.spec.outputs else choose_output(each, None) for each in (old, new)]


def movement(old: Predictions, new: Predictions, cuts: Sequence[float], cohort: Cohort | None) -> Movement:
    if bool(old.levels) != bool(new.levels) or (cuts and old.levels):
        banded = (old if old.levels else new).output
        raise RulecError(f"'{banded}' has levels, so it can neither be cut nor set against a number. See --output.")
    is_risk = old.is_risk and new.is_risk
    bands, before, after = _by_level(old, new) if old.levels else _by_cuts(old.values, new.values, cuts, is_risk)
    bands, none = [*bands, NO_RESULT], len(bands)
    both = (before != none) & (after != none)
    ways = {"move up": both & (after > before), "move down": both & (after < before)}
    if list(old.levels) != list(new.levels):
        ways = {"move to another": both & (after != before)}
    ways |= {
        "gain a result": (before == none) & (after != none),
        "lose their result": (before != none) & (after == none),
    }
    gaps = np.abs(old.values - new.values)[both] if not old.levels else np.array([])
    columns: dict[str, Any] = {} if old.levels else {"old_value": old.values, "new_value": new.values}
    columns |= {"old_band": np.take(bands, before), "new_band": np.take(bands, after)}
    return Movement(
        outputs=[old.output, new.output],
        bands=bands,
        counts=np.bincount(before * len(bands) + after, minlength=len(bands) ** 2).reshape(len(bands), -1).tolist(),
        rows=len(before),
        moved={way: int(rows.sum()) for way, rows in ways.items()},
        events={way: int(rows[cohort.rows] @ cohort.outcome) for way, rows in ways.items()} if cohort else None,
        mean_difference=float(gaps.mean()) if len(gaps) else None,
        largest_difference=float(gaps.max()) if len(gaps) else None,
        _is_risk=is_risk,
        _frame=pd.DataFrame(columns)[before != after],
    )


def _by_level(old: Predictions, new: Predictions) -> tuple[list[str], Any, Any]:
    bands = list(dict.fromkeys([*old.levels, *new.levels]))
    before, after = (
        np.array([*map(bands.index, each.levels), len(bands)])[np.nan_to_num(each.values, nan=-1).astype(int)]
        for each in (old, new)
    )
    return bands, before, after


def _by_cuts(old: Floats, new: Floats, given: Sequence[float], is_risk: bool) -> tuple[list[str], Any, Any]:
    """Without cuts, round ones near the median and the 80th and 95th centiles."""
    if is_risk and not all(0 < cut <= 1 for cut in given):
        raise RulecError("A cut in a risk is above 0 and at most 1, such as 0.1 for 10%.")
    known = np.concatenate([old, new])
    known = known[~np.isnan(known)]
    cuts = sorted(set(given)) or near_quantiles(known, np.ones(len(known)), _SHARES_BELOW)
    ends = [f"{100 * cut:.10g}%" if is_risk else f"{cut:.12g}" for cut in cuts]
    middle = [f"{low} to <{high}" for low, high in pairwise(ends)]
    bands = [f"<{ends[0]}", *middle, f"{ends[-1]} or more"] if cuts else ["any"]
    before, after = (np.where(np.isnan(each), len(bands), np.searchsorted(cuts, each, "right")) for each in (old, new))
    return bands, before, after
