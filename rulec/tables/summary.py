"""Counts a file's rows by status and by cause."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from rulec.tables.columns import Array, value_at
from rulec.tables.inputs import causes
from rulec.tables.scorer import Scorer
from rulec.tables.table import Table
from rulec.words import counted

_WORDS = ("ok", "invalid", "ineligible", "missing", "undefined")
_COMMONEST = 5


@dataclass
class Summary:
    statuses: Counter[str] = field(default_factory=Counter)
    """Rows by the first word of their status."""
    causes: Counter[str] = field(default_factory=Counter)
    """Rows by single causes, such as `missing: bmi`. A row can have several."""
    examples: dict[str, str] = field(default_factory=dict)
    """Where each cause is first met and, for an invalid value, what is wrong with it."""
    prefix: str = ""
    """What was put before the name of each result."""

    @property
    def rows(self) -> int:
        return self.statuses.total()

    @property
    def without_result(self) -> int:
        return self.rows - self.statuses["ok"]

    def add(self, scorer: Scorer, table: Table, codes: Array, statuses: list[str]) -> None:
        for code, count in enumerate(np.bincount(codes).tolist()):
            word, names = causes(statuses[code])
            self.statuses += {word: count}
            for name in names if count else ():
                cause = f"{word}: {name}"
                self.causes[cause] += count
                if cause not in self.examples:
                    having = [word == other and name in listed for other, listed in map(causes, statuses)]
                    self.examples[cause] = _example(scorer, table, int(np.array(having)[codes].argmax()), word, name)

    def __str__(self) -> str:
        counts = ", ".join(f"{self.statuses[word]:,} {word}" for word in _WORDS if self.statuses[word])
        lines = [f"{counted(self.rows, 'row')}: {counts}." if counts else "No rows."]
        ranked = sorted(self.causes, key=lambda cause: (-self.causes[cause], cause))
        for word in _WORDS:
            common = [cause for cause in ranked if cause.startswith(word)]
            for cause in common[:_COMMONEST]:
                lines.append(f"  {cause} ({counted(self.causes[cause], 'row')}), first at {self.examples[cause]}")
            if common[_COMMONEST:]:
                lines.append(f"  {word}: {len(common) - _COMMONEST} more causes")
        return "\n".join(lines)


def _example(scorer: Scorer, table: Table, row: int, word: str, name: str) -> str:
    if word != "invalid":
        return table.where(row)
    value = value_at(scorer.find_columns(table)[name], row)
    return f"{table.where(row)}: {scorer.inputs[name].why_invalid(value, table.marks)}"
