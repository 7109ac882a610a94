"""What every fit does around its own method: read, hold out, cross-validate, evaluate, and describe the rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rulec.evaluation import training
from rulec.evaluation.assessment import Basis, Evaluation, assess
from rulec.evaluation.cohort import Cohort
from rulec.evaluation.document import Section
from rulec.evaluation.predictions import Predictions, predict
from rulec.evaluation.summary import left_out_notes
from rulec.fitting.baseline import baseline
from rulec.fitting.findings import Fit, FittedRule, performance_sentence
from rulec.fitting.plan import Plan
from rulec.fitting.variables import Variable, read_variables
from rulec.progress import track, working
from rulec.rule import Rule
from rulec.spec.faults import RulecError
from rulec.spec.names import Namer
from rulec.spec.validation import validate_spec
from rulec.words import counted

FEWEST_EVENTS = 5


@dataclass(frozen=True)
class Model:
    """What a method makes of some training rows."""

    inputs: dict[str, dict[str, Any]]
    outputs: dict[str, Any]
    method: str
    """In words, as in "Logistic regression"."""
    used: Cohort
    notes: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    fill: Callable[[Cohort], Any] | None = None
    """Gives other rows with their blanks imputed from the training rows."""

    def predict(self, rule: Rule, cohort: Cohort, output: str | None = None) -> Predictions:
        return predict(rule, self.fill(cohort) if self.fill else cohort.data(), output)


Method = Callable[[Cohort, Sequence[Variable], bool], Model]
"""Takes the training rows, variables for the whole table, and whether this is the fit to keep or only a fold's."""


def fit(data: Any, plan: Plan, method: Method, bands: dict[str, list[float]] | None = None) -> FittedRule:
    cohort = plan.cohort(data, plan.named_columns())
    train, test = cohort.hold_out(plan.test_size, plan.seed)
    require_events(train)
    if plan.test_size and not test.size:
        raise RulecError(f"A test size of {plan.test_size:g} holds out none of {counted(cohort.size, 'row')}.")
    with working("Fitting"):
        variables, notes = read_variables(cohort, plan)
        model = method(train, variables, True)
    name = plan.name or Namer().fresh(f"{cohort.outcome_column}_risk")
    rule = _rule(name, model)

    def evaluated(rows: Cohort, basis: Basis) -> Evaluation:
        return assess(name, rows, model.predict(rule, rows), basis)

    findings = Fit(
        title=f"{plan.title or name}: {model.method}",
        rows=model.used.size,
        events=model.used.events,
        notes=[*left_out_notes(cohort.left_out), *notes, *model.notes],
        details=model.details,
        baseline=baseline(cohort, variables, bands or {}),
        training=evaluated(model.used, "training"),
        cross_validated=_cross_validated(name, train, variables, plan, method) if plan.folds else None,
        held_out=evaluated(test, "held out") if test.size else None,
        _plan=plan,
        _sections=model.sections,
    )
    spec = rule.spec.plain() | {"title": plan.title, "about": _about(findings, model, plan)}
    spec["training"] = [training.record(cohort, spec, plan.test_size, plan.seed)]
    return FittedRule(validate_spec(spec), findings)


def require_events(cohort: Cohort, fewest: int = FEWEST_EVENTS, purpose: str = "A fit") -> None:
    if min(cohort.events, cohort.size - cohort.events) < fewest:
        raise RulecError(
            f"Too few events: '{cohort.event}' occurs in {cohort.events:,} of the {counted(cohort.size, 'row')} to be "
            f"fitted from {cohort.table.name}. {purpose} needs at least {fewest} rows with it and {fewest} without."
        )


def _rule(name: str, model: Model) -> Rule:
    event = model.used.event
    label = f"Risk {'of' if event == model.used.outcome_column else 'that'} {event.replace('_', ' ')}"
    probability = {"label": label, **model.outputs["probability"]}
    return Rule.from_dict(
        {"name": name, "inputs": model.inputs, "outputs": model.outputs | {"probability": probability}}
    )


def _cross_validated(name: str, cohort: Cohort, variables: list[Variable], plan: Plan, method: Method) -> Evaluation:
    """Each fold's rule is made from the start, and the risks that they give their held-out rows are pooled."""
    tests, said = [], []
    for train, test in track(cohort.folds(plan.folds, plan.seed), "Cross-validating", plan.folds):
        if test.size:
            try:
                model = method(train, variables, False)
            except RulecError as error:
                raise RulecError(f"A fold cannot be fitted; --folds 0 skips cross-validation. {error}") from None
            tests.append(test)
            said.append(model.predict(_rule(name, model), test, "probability"))
    pooled = replace(cohort, **{key: _joined(tests, key) for key in ("rows", "outcome", "weights")})
    risks = _joined(said, "risks")
    return assess(
        name, pooled, Predictions("probability", risks, (), risks, _joined(said, "status")), "cross-validated"
    )


def _joined(parts: Sequence[object], attribute: str) -> Any:
    return np.concatenate([getattr(part, attribute) for part in parts])


def _about(findings: Fit, model: Model, plan: Plan) -> dict[str, str]:
    used = model.used
    weighted = f", weighted by {used.weight_column}" if used.weighting == "sampling" else ""
    source = f" of {used.name}" if used.table.path else ""
    return {
        "population": f"{counted(used.size, 'row')}{source}, with {counted(used.events, 'event')}{weighted}.",
        "outcome": used.event,
        "performance": performance_sentence(findings.evaluations(), plan.folds),
        "limits": "Not validated outside the data that it was fitted to.",
        "source": f"{model.method}, fitted by rulec with seed {plan.seed}.",
    }
