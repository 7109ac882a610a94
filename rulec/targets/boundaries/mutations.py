"""Finds rows that notice a small change to a constant, where the rows so far would not.

Rounding, bands and branches can hide a wrong coefficient from rows that were chosen only to pass through it.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulec.program.nodes import Const, Op, Ref
from rulec.program.program import Program
from rulec.targets import python
from rulec.targets.boundaries.tracing import Row, Variant
from rulec.targets.boundaries.values import Domain
from rulec.targets.printer import Printed

_CHANGE = 1e-3
_NOTICED = 1e-9
_RANDOM_ROWS = 300
_ROWS_AT_A_THRESHOLD = 40
_MOST_CONSTANTS = 600
"""A larger rule is an ensemble, and the rows that reach its leaves show each leaf's value."""


class _Adjustable(python.PythonPrinter):
    """Prints each constant as an entry of a list."""

    def __init__(self) -> None:
        super().__init__()
        self.constants: list[float] = []
        self.limited: dict[int, str] = {}
        """For each threshold, the name that is compared with it."""

    def comparison(self, node: Op) -> Printed:
        match node.operands:
            case Ref(name), Const(float()):
                self.limited[len(self.constants)] = name
        return super().comparison(node)

    def number(self, value: float) -> str:
        self.constants.append(value)
        return f"_constants[{len(self.constants) - 1}]"


def revealing_rows(program: Program, rows: Sequence[Row], domains: Mapping[str, Domain]) -> Iterator[Row]:
    code = _Adjustable()
    variant, constants = Variant(program, code), code.constants
    if len(constants) > _MOST_CONSTANTS:
        return
    variant.names["_constants"] = constants
    rng = random.Random(0)
    mixed = [{name: rng.choice(each.valid) for name, each in domains.items()} for _ in range(_RANDOM_ROWS)]

    def scored(some: Sequence[Row]) -> list[tuple[Row, list[Any], Any]]:
        return [(row, arguments := variant.arguments(row), variant.run(*arguments)) for row in some]

    def first_to_notice(index: int, trials: Sequence[tuple[Row, list[Any], Any]]) -> tuple[Row, list[Any], Any] | None:
        value = constants[index]
        changes = (1, -1) if value.is_integer() and index in code.limited else (value * _CHANGE or _CHANGE,)
        try:
            for change in changes:
                constants[index] = value + change
                for trial in trials:
                    if _notices(variant, trial[1], trial[2]):
                        return trial
            return None
        finally:
            constants[index] = value

    known, spare = scored(rows), [trial for trial in scored(mixed) if trial[2]]
    for index, value in enumerate(constants):
        if first_to_notice(index, known):
            continue
        name = code.limited.get(index, "")
        trials = scored([{**row, name: value} for row in mixed[:_ROWS_AT_A_THRESHOLD]]) if name in domains else spare
        if found := first_to_notice(index, trials):
            known.insert(0, found)
            yield found[0]


def _notices(variant: Variant, arguments: list[Any], right: Any) -> bool:
    try:
        results = variant.run(*arguments)
    except (ArithmeticError, ValueError):
        return True
    if results == right or not (results and right):
        return bool(results != right)
    return any(
        (a == a or b == b) and not abs(a - b) <= _NOTICED * (1 + abs(b)) if type(a) is type(b) is not str else a != b
        for a, b in zip(results, right, strict=True)
    )
