"""Exact arithmetic on thresholds. A cut is the last double on the lower side of one."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulec.program.inputs import LARGEST_INPUT
from rulec.spec.expression import number_text

Floats = NDArray[np.float64]

_MAGNITUDE = np.int64(2**63 - 1)


def single_cuts(thresholds: Any) -> Floats:
    """For each threshold, the last double that is at most it once rounded to single precision."""
    with np.errstate(all="ignore"):
        low = np.asarray(thresholds).astype(np.float32)
        low = np.where(low > thresholds, np.nextafter(low, np.float32(-np.inf)), low)
        middle = (low.astype(float) + np.nextafter(low, np.float32(np.inf))) / 2
        cuts: Floats = np.where(middle.astype(np.float32) > low, np.nextafter(middle, -np.inf), middle)
    return cuts


def below(value: float) -> float:
    return math.nextafter(value, -math.inf)


def above(value: float) -> float:
    return math.nextafter(value, math.inf)


def raw_cuts(rising: Callable[[Floats], Floats], bounds: Floats) -> Floats:
    """For each bound, the last double that the function does not take above it, found by bisection."""
    ends = _ranks(np.array([-LARGEST_INPUT, LARGEST_INPUT]).view(np.int64))
    low, high = np.full(len(bounds), ends[0]), np.full(len(bounds), ends[1] + 1)
    for _ in range(64):
        middle = (low & high) + ((low ^ high) >> 1)
        over = rising(_ranks(middle).view(float)) > bounds
        low, high = np.where(over, low, middle), np.where(over, middle, high)
    return _ranks(low).view(np.float64) + 0.0


def _ranks(bits: NDArray[np.int64]) -> NDArray[np.int64]:
    """Turns the bits of doubles into integers in the same order, and back."""
    return bits ^ ((bits >> 63) & _MAGNITUDE)


def shortest(cut: float, single: bool) -> tuple[str, str]:
    """The sign and the number of the shortest comparison that holds up to a cut and no further."""
    if single:
        last, first = number_text(float(str(np.float32(cut)))), number_text(float(str(np.float32(above(cut)))))
    else:
        last, first = number_text(cut), number_text(above(cut))
    return ("<", first) if len(first) < len(last) else ("<=", last)
