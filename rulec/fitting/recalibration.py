"""The data behind a points rule: which rows give each total its risk, and which test it."""

from typing import Any

import numpy as np

from rulec.evaluation import training
from rulec.evaluation.assessment import Basis, Evaluation, assess
from rulec.evaluation.calibration import overlap
from rulec.evaluation.cohort import Cohort
from rulec.evaluation.metrics import Tally, auroc
from rulec.evaluation.predictions import Predictions, predict
from rulec.fitting.banding import for_inputs
from rulec.fitting.departure import Differences
from rulec.fitting.plan import Scaling
from rulec.fitting.procedure import require_events
from rulec.fitting.scores import Line, risk_line
from rulec.rule import Rule
from rulec.spec.binding import Binding
from rulec.spec.faults import RulecError


class Recalibration:
    """If the model was fitted to the same data, the rows that it held out stay held out."""

    def __init__(self, model: Rule, output: str, data: Any, plan: Scaling, binding: Binding | None) -> None:
        self._model, self._output, self._binding = model, output, binding
        self._cohort = plan.cohort(data)
        entry, self._is_recorded = training.recognise(model.spec, self._cohort)
        self._split = plan.test_size, plan.seed
        if entry:
            self._split = (entry.test_size, entry.seed) if self._is_recorded else (0, 0)
            if plan.test_size not in (0, self._split[0]):
                raise RulecError(
                    f"{model.name} was fitted to {self._cohort.table.name}, so only rows that its own fit held out "
                    "can test the points. Leave out --test-size here, and give it to the fit."
                )
        self.train, self._test = self._cohort.hold_out(*self._split)

    def line(self, spec: dict[str, Any]) -> Line:
        totals = self._predict(Rule.from_dict({"name": "points", **spec}), self.train).values
        scored, totals = self.train.where(~np.isnan(totals)), totals[~np.isnan(totals)]
        require_events(scored, purpose="Recalibration, which can use only rows that have a score,")
        if not overlap(Tally.of(scored.outcome, totals)):
            raise RulecError(
                f"The score parts the outcomes in {scored.table.name} perfectly, so risks cannot be fitted."
            )
        line = risk_line(totals, scored.outcome, scored.fitting_weights)
        if line[1] <= 0:
            raise RulecError(
                f"In {scored.table.name}, more points go with fewer events. Is '{scored.event}' the outcome?"
            )
        return line

    def evaluations(self, rule: Rule) -> tuple[Evaluation, Evaluation | None]:
        def evaluated(rows: Cohort, basis: Basis) -> Evaluation:
            return assess(rule.name, rows, self._predict(rule, rows), basis)

        return evaluated(self.train, "training"), evaluated(self._test, "held out") if self._test.size else None

    def differences(self, rule: Rule) -> Differences:
        rows, basis = (self._test, "held out") if self._test.size else (self.train, "training")
        ours, theirs = (
            self._predict(rule, rows, "probability").values,
            self._predict(self._model, rows, self._output).values,
        )
        both = ~np.isnan(ours + theirs)
        if not both.any():
            raise RulecError(f"{self._model.name} gives no result for any of the {basis} rows of {rows.table.name}.")
        rows, gaps = rows.where(both), np.abs(ours - theirs)[both]
        return Differences(
            basis,
            float(np.average(gaps, weights=rows.weights)),
            float(np.quantile(gaps, 0.95, weights=rows.weights, method="inverted_cdf")),
            float(gaps.max()),
            *(auroc(rows.outcome, each[both], rows.weights) for each in (theirs, ours)),
        )

    def training(self, spec: dict[str, Any]) -> list[dict[str, Any]]:
        own = [] if self._is_recorded else [training.record(self._cohort, spec, *self._split)]
        return [*spec["training"], *own]

    def _predict(self, rule: Rule, rows: Cohort, output: str | None = None) -> Predictions:
        return predict(rule, rows.data(), output, for_inputs(self._binding, rule.spec.inputs))
