"""A fixed rule as a forecast: which of its outputs counts, and how that becomes a probability."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rulec.forecasting.study import Model, StudyFile
from rulec.library import list_rules, load
from rulec.rule import Rule
from rulec.spec.expression import as_number
from rulec.spec.faults import KEY, suggestion


@dataclass(frozen=True)
class Comparator:
    name: str
    file: StudyFile
    rule: Rule

    @classmethod
    def load(cls, name: str, file: StudyFile) -> "Comparator":
        given = str(file.study.models[name].rule)
        if given not in list_rules() and not file.beside(given).is_file():
            message = f"There is no file or library rule named {given}.{suggestion(given, list_rules())}"
            file.refuse(message, ("models", name, "rule"))
        comparator = cls(name, file, load(given if given in list_rules() else file.beside(given)))
        comparator._check()
        return comparator

    @property
    def columns(self) -> dict[str, str]:
        """For each column that the rule reads, the panel's."""
        return {column: self._model.columns.get(name, column) for name, column in self.rule.spec.columns.items()}

    @property
    def output(self) -> str:
        outputs = self.rule.spec.outputs
        return self._model.output or ("probability" if "probability" in outputs else next(iter(outputs)))

    def forecast(self, frame: pd.DataFrame) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each row's probability of each class, and its status."""
        inputs = pd.DataFrame({own: frame[column].array for own, column in self.columns.items()}, range(len(frame)))
        results = self.rule.score_table(inputs)
        values, outcome = results[self.output], self.file.study.outcome
        if len(outcome.classes) > 2:
            classes = np.column_stack([values == level for level in outcome.classes])
        else:
            event = self._event(values)
            classes = np.column_stack([1 - event, event])
        blank = values.isna().to_numpy()
        return np.where(blank[:, None], np.nan, classes), np.where(blank, results["status"], "ok")

    @property
    def _model(self) -> Model:
        return self.file.study.models[self.name]

    @property
    def _levels(self) -> list[str]:
        return list(self.rule.spec.outputs[self.output].levels)

    def _event(self, values: pd.Series) -> Any:
        least = self._model.at_least
        if levels := self._levels:
            return values.isin(levels[levels.index(least or levels[-1]) :]).to_numpy(float)
        numbers = values.to_numpy(float, na_value=np.nan)
        if least is not None:
            return (numbers >= float(least)).astype(float)
        if ((numbers < 0) | (numbers > 1)).any():
            self._refuse(f"'{self.output}' is no probability. Give 'at_least', the value that counts as an alert.")
        return numbers

    def _check(self) -> None:
        spec, least, classes = self.rule.spec, self._model.at_least, self.file.study.outcome.classes
        if self.output not in spec.outputs:
            self._refuse(f"The outputs of {spec.name} are: {', '.join(spec.outputs)}.", "output")
        for name in self._model.columns:
            if name not in spec.inputs:
                self._refuse(f"{spec.name} has no input '{name}'.{suggestion(name, spec.inputs)}", "columns", name, KEY)
        if len(classes) > 2 and (set(self._levels) != set(classes) or least is not None):
            self._refuse(f"'{self.output}' must have the outcome's levels, and no 'at_least': {', '.join(classes)}.")
        if least is not None and self._levels and least not in self._levels:
            self._refuse(f"The levels of '{self.output}' are: {', '.join(self._levels)}.", "at_least")
        if least is not None and not self._levels and as_number(least) is None:
            self._refuse(f"'{self.output}' is a number, so this must be one.", "at_least")

    def _refuse(self, message: str, *keys: str) -> NoReturn:
        self.file.refuse(message, ("models", self.name, *keys))
