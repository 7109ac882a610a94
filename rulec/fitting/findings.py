"""What a fit found, and the rule that carries it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rulec.evaluation.assessment import Evaluation
from rulec.evaluation.document import Caution, Findings, Grid, Section, decimal, span
from rulec.evaluation.summary import ROWS
from rulec.fitting.baseline import Baseline
from rulec.fitting.plan import Plan
from rulec.rule import Rule
from rulec.spec.model import Spec
from rulec.words import counted


@dataclass(frozen=True, repr=False)
class Fit(Findings):
    title: str
    rows: int
    """How many were fitted, and `events` how many of those had the outcome."""
    events: int
    notes: list[str]
    details: dict[str, Any]
    """What is particular to the method, such as `odds_ratios`."""
    baseline: Baseline | None
    training: Evaluation | None
    cross_validated: Evaluation | None
    held_out: Evaluation | None
    _plan: Plan | None
    _sections: Sequence[Section]

    @property
    def plan(self) -> Plan | None:
        return self._plan

    def evaluations(self) -> list[Evaluation]:
        """The most trustworthy comes last."""
        return [each for each in (self.training, self.cross_validated, self.held_out) if each]

    def sections(self) -> Iterator[Section]:
        fitted = [f"Fitted to {counted(self.rows, 'row')} with {counted(self.events, 'event')}."] if self.rows else []
        yield Section("", [*fitted, *self.notes])
        if self.baseline:
            yield self.baseline.section(in_summary="odds_ratios" in self.details)
        yield from self._sections
        if evaluations := self.evaluations():
            yield Section("Performance", list(_performance(evaluations)))
            opening, *rest = evaluations[-1].sections()
            for section in [Section(f"In detail ({ROWS[evaluations[-1].basis]})", opening.parts), *rest]:
                yield Section(section.title, section.parts, in_summary=False)


class FittedRule(Rule):
    """A rule like any other, with what was found in making it as `fit`."""

    def __init__(self, spec: Spec, fit: Fit) -> None:
        super().__init__(spec)
        self.fit = fit


def _performance(evaluations: Sequence[Evaluation]) -> Iterator[str | Grid]:
    rows = [
        (
            *(ROWS[each.basis], f"{each.scored:,}", f"{each.rows - each.scored:,}", f"{each.events:,}"),
            *(decimal(each.auroc.estimate), span(each.auroc)),
            *(decimal(fit.slope.estimate, 2), decimal(fit.brier, 4), decimal(fit.log_loss, 4)),
        )
        for each in evaluations
        if (fit := each.calibration)
    ]
    yield Grid(("Rows", "Scored", "No result", "Events", "AUROC", "95% CI", "Slope", "Brier", "Log loss"), rows)
    if evaluations[-1].basis == "training":
        yield Caution("Figures from training rows flatter the rule, and there are no others here.")


def performance_sentence(evaluations: Iterable[Evaluation], folds: int = 0) -> str:
    """For a spec's `about`. Training rows are quoted only if there is nothing better."""
    how = {
        "training": "on its training rows, which flatters it",
        "cross-validated": f"by {folds}-fold cross-validation",
        "held out": "on held-out rows",
    }
    first, *better = evaluations
    parts = [f"{decimal(x.auroc.estimate)} (95% CI {span(x.auroc)}) {how[x.basis]}" for x in better or [first]]
    return f"AUROC {'; '.join(parts)}."
