"""From a model that has been read to a checked rule."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rulec.converters import limits, selfcheck, wording
from rulec.converters.columns import Column
from rulec.converters.draft import Draft
from rulec.converters.fitted import TOLERANCE, Reading
from rulec.converters.outputs import write_outputs
from rulec.converters.probes import Rows, rows_to_check
from rulec.rule import Rule
from rulec.spec.bulk import in_bulk
from rulec.spec.faults import RulecError
from rulec.spec.model import Spec, is_name


@in_bulk()
def to_rule(reading: Reading, data: Mapping[Column, pd.Series], name: str, previous: Spec | None) -> Rule:
    if not is_name(name):
        raise RulecError(f"'{name}' cannot be a rule's name. Use letters, digits and _, starting with a letter.")
    model = reading.fitted
    limits.check_trees(model)
    if previous:
        wording.keep_names_and_ranges(previous, reading.columns, model.features())
    draft = Draft(reading.columns, model.features())
    outputs = write_outputs(draft, model)
    used = [column for column in reading.columns if column in draft.used]
    rows = rows_to_check(draft, data)
    with np.errstate(all="ignore"):
        answers = selfcheck.ask(reading, rows)
        spec: dict[str, Any] = {
            "name": name,
            "about": {"checked_against": _summary(reading, rows)},
            "inputs": draft.inputs(),
            "ignores": [column.name for column in reading.columns if column not in draft.used],
            "eligible": draft.eligible(),
            "derived": draft.derived,
            "outputs": outputs,
            "examples": selfcheck.examples(model, used, list(outputs), rows, answers),
        }
        rule = selfcheck.checked_rule(wording.with_wording(spec, previous) if previous else spec)
        selfcheck.compare(rule, model, used, rows, answers)
    return rule


def _summary(reading: Reading, rows: Rows) -> str:
    own = f" and {rows.total - rows.generated:,} rows of data" if rows.total > rows.generated else ""
    within = f", to within {reading.fitted.tolerance:.2g}" if reading.fitted.tolerance > TOLERANCE else ""
    return f"{reading.description}{within}, on {rows.generated:,} generated rows{own}"
