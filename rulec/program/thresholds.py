"""Chooses each comparison's constant, so that binary floats put nobody in the wrong band."""

import math
import struct
from enum import Enum

from rulec.spec.model import Compare

_FLOAT32_MAX = 3.4028234663852886e38
_FLOAT32_WHOLE = 2**24
_SINGLE, _BITS = struct.Struct("f"), struct.Struct("I")


class Noise(float, Enum):
    """How far, as a share of its size, a value may be from what a person with a pencil would have."""

    NONE = 0.0
    ROUNDING = 1e-12
    """Arithmetic in doubles."""
    STORED = 2.0**-24
    """An input as given, which may come from a 4-byte column."""
    COMPUTED = 2.0**-22
    """Arithmetic on such inputs."""
    CANCELLED = 2.0**-18
    """The difference of such inputs, which is smaller than they are but keeps their error."""


def equal_zone(threshold: float, compare: Compare, noise: Noise, whole: bool = False) -> tuple[float, float]:
    """The lowest and highest doubles that count as equal to a threshold."""
    if compare == "float64" or abs(threshold) >= _FLOAT32_MAX:
        return threshold, threshold
    single = to_float32(threshold)
    if compare == "float32":
        if whole and abs(single) < _FLOAT32_WHOLE:
            return single, single
        return _last_rounding_to(single, -1), _last_rounding_to(single, 1)
    if noise is Noise.STORED:
        # A 4-byte column cannot hold a longer number than this, so nothing in one stands for it.
        survives = float(f"{single:.7g}") == threshold
        return (min(threshold, single), max(threshold, single)) if survives else (threshold, threshold)
    if noise is Noise.NONE:
        return threshold, threshold
    slack = noise * abs(threshold) or Noise.ROUNDING.value
    digits = 1 - math.floor(math.log10(slack))
    return round(threshold - slack, digits), round(threshold + slack, digits)


def to_float32(value: float) -> float:
    single: float = _SINGLE.unpack(_SINGLE.pack(value))[0]
    return single


def next_float32(single: float, direction: int) -> float:
    if single == 0:
        return direction * 2.0**-149
    bits = _BITS.unpack(_SINGLE.pack(single))[0] + (direction if single > 0 else -direction)
    neighbour: float = _SINGLE.unpack(_BITS.pack(bits))[0]
    return neighbour


def _last_rounding_to(single: float, direction: int) -> float:
    neighbour = next_float32(single, direction)
    if math.isinf(neighbour):
        return single
    midpoint = (single + neighbour) / 2
    return midpoint if to_float32(midpoint) == single else math.nextafter(midpoint, single)
