"""An evaluation in words, tables and plots."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial

from rulec.evaluation import plots
from rulec.evaluation.assessment import Evaluation
from rulec.evaluation.calibration import Calibration
from rulec.evaluation.document import NONE, Caution, Grid, Headline, Plot, Section, decimal, percent, span
from rulec.evaluation.metrics import Interval, Tally
from rulec.evaluation.thresholds import Threshold
from rulec.spec.expression import number_text
from rulec.words import counted

ROWS = {
    "training": "training rows",
    "partly training": "training and held-out rows",
    "held out": "held-out rows",
    "cross-validated": "cross-validated",
    "given": "",
}
_ABOUT_ROWS = {
    "training": Caution("These are training rows. The rule was fitted to them, so the figures flatter it."),
    "partly training": Caution("These include training rows, so the figures flatter the rule. See --held-out."),
    "held out": "These rows were held out: the rule was not fitted to them.",
    "cross-validated": "Each row was scored by a rule that was fitted, from the start, without it.",
    "given": "If the rule was made from any of these rows, the figures flatter it.",
}
_FEW_EVENTS = 100
_MOST_REASONS = 12
_MEASURES = ("People", "Share", "Sensitivity", "Specificity", "PPV", "NPV", "Lift")

two_places = partial(decimal, places=2)


def sections(result: Evaluation, tally: Tally) -> Iterator[Section]:
    def titled(title: str) -> str:
        return f"{title} ({ROWS[result.basis]})" if ROWS[result.basis] else title

    yield Section("", [*_introduction(result), _headline(result)])
    if result.no_result:
        yield Section(titled("Rows with no result"), list(_no_result(result)))
    yield Section(titled("Discrimination"), _discrimination(result, tally))
    if result.calibration:
        yield Section(titled("Calibration and net benefit"), _calibration(result, result.calibration), False)
    yield Section(titled("Thresholds for a goal"), list(_goals(result)))
    yield Section(titled("Every threshold" if _lists_all(result) else "Thresholds"), _thresholds(result))
    if result.subgroups:
        yield Section(titled("Subgroups"), _subgroups(result))


def _introduction(result: Evaluation) -> Iterator[str]:
    weighted = ", with sampling weights" if result.weighting == "sampling" else ""
    yield (
        f"'{result.output}' against '{result.outcome}' in {result.data}{weighted}. Of {counted(result.rows, 'row')}, "
        f"{result.scored:,} had a result, with {counted(result.events, 'event')} ({percent(result.event_rate)})."
    )
    yield from left_out_notes(result.left_out)
    yield _ABOUT_ROWS[result.basis]
    if result.events in (0, result.scored):
        yield Caution("Every row has the same outcome, so most measures are undefined.")
    elif (rarer := min(result.events, result.scored - result.events)) < _FEW_EVENTS:
        yield f"The rarer outcome occurs in only {counted(rarer, 'row')}, so the figures are imprecise."
    if result.auroc.high < 0.5:
        yield Caution(f"A higher '{result.output}' goes with fewer events. Is the outcome coded the other way round?")


def left_out_notes(left_out: dict[str, int]) -> list[str]:
    return [f"Left out: {counted(rows, 'row')} with {why}." for why, rows in left_out.items()]


def _headline(result: Evaluation) -> Headline:
    def interval(of: Interval, places: int) -> tuple[str, str]:
        show = partial(decimal, places=places)
        return show(of.estimate), f"95% CI {span(of, show)}"

    items = [("AUROC", *interval(result.auroc, 3))]
    if fit := result.calibration:
        guess = result.event_rate * (1 - result.event_rate)
        items += [
            ("Calibration slope", *interval(fit.slope, 2)),
            ("Calibration intercept", *interval(fit.intercept, 2)),
            ("Brier score", decimal(fit.brier, 4), f"{decimal(guess, 4)} with no rule"),
            ("Mean risk", percent(fit.predicted), f"{percent(fit.observed)} observed"),
        ]
    return Headline(items)


def _no_result(result: Evaluation) -> Iterator[str | Grid]:
    missed, events = result.rows - result.scored, sum(each.events for each in result.no_result)
    yield (
        f"No other figure includes these: {counted(missed, 'row')} ({percent(missed / result.rows)}), "
        f"with {counted(events, 'event')}."
    )
    shown, rest = result.no_result[:_MOST_REASONS], result.no_result[_MOST_REASONS:]
    rows = [(each.status, each.rows, each.events) for each in shown]
    if rest:
        rows.append((counted(len(rest), "other reason"), sum(x.rows for x in rest), sum(x.events for x in rest)))
    yield Grid(("Why", "Rows", "Events"), [(why, f"{size:,}", f"{had:,}") for why, size, had in rows])


def _discrimination(result: Evaluation, tally: Tally) -> list[str | list[Plot]]:
    caught = ", ".join(f"{percent(share)} in the top {top}" for top, share in result.caught_in_top.items())
    text = f"Events caught: {caught}. '{result.output}' took {counted(result.distinct_values, 'distinct value')}."
    figures = [
        Plot("ROC curve. The dashed line is chance.", partial(plots.roc, tally, result.auroc.estimate)),
        Plot("Events caught when people are taken from the highest value down.", partial(plots.gains, tally)),
    ]
    return [text, figures] if 0 < result.event_rate < 1 else [text]


def _calibration(result: Evaluation, fit: Calibration) -> list[str | Grid | list[Plot]]:
    text = "A perfect rule has a slope of 1 and an intercept of 0. A slope below 1 means risks that are too extreme."
    if fit.certain:
        text += f" Both leave out the {percent(fit.certain)} of people whose risk is exactly 0 or 1."
    figures = [
        Plot("Observed against predicted risk, with 95% intervals.", partial(plots.calibration, fit)),
        Plot(
            "Decision curve. The rule is worth using at the thresholds where it is above both other lines.",
            partial(plots.decision_curve, result.decision_curve),
        ),
    ]
    rows = [
        (percent(each.predicted), percent(each.observed.estimate), span(each.observed, percent), percent(each.share))
        for each in fit.groups
    ]
    return [text, figures, Grid(("Predicted", "Observed", "95% CI", "Share of people"), rows, labels=0)]


def _goals(result: Evaluation) -> Iterator[str | Grid]:
    goals = [(f"{100 * each.target:g}% sensitivity", each.reached) for each in result.for_sensitivity]
    goals += [(counted(each.target, "treatment"), each.reached) for each in result.for_supply]
    rows = [(goal, *(_cells(result, at) if at else ["none", *[NONE] * len(_MEASURES)])) for goal, at in goals]
    yield Grid(("Goal", "At or above", *_MEASURES), rows)
    if any(each.reached is None for each in result.for_supply):
        yield "Where there is none, more people share the highest value than the supply would treat."


def _lists_all(result: Evaluation) -> bool:
    return len(result.thresholds) == result.distinct_values


def _thresholds(result: Evaluation) -> list[str | Grid]:
    extra = {"Risk": "risk"} if result.calibration and not result.is_risk else {}
    extra |= {"Observed": "observed"} if _lists_all(result) else {}
    rows = [
        (first, *(percent(getattr(each, field)) for field in extra.values()), *rest)
        for each in result.thresholds
        for first, *rest in [_cells(result, each)]
    ]
    text = "Each row is for acting on everyone at or above its threshold."
    if extra:
        text += f" {' and '.join(extra)} {'are' if len(extra) > 1 else 'is'} for those exactly at it."
    return [text, Grid(("Threshold", *extra, *_MEASURES), rows)]


def _cells(result: Evaluation, row: Threshold) -> Sequence[str]:
    value = row.threshold
    if not isinstance(value, str):
        value = f"{Decimal(repr(value)).scaleb(2).normalize():f}%" if result.is_risk else number_text(value)
    shares = (row.share, row.sensitivity, row.specificity, row.ppv, row.npv)
    return value, f"{row.people:,.0f}", *map(percent, shares), decimal(row.lift, 1)


def _subgroups(result: Evaluation) -> list[Grid | list[Plot]]:
    columns = ("Column", "Group", "Rows", "Scored", "Events", "AUROC", "95% CI", "Observed", "Predicted", "Slope")
    width = len(columns) - (0 if result.calibration else 2)
    rows = [
        (
            *(each.column, each.group, f"{each.rows:,}", f"{each.scored:,}", f"{each.events:,}"),
            *(decimal(each.auroc.estimate), span(each.auroc), percent(each.observed), percent(each.predicted)),
            two_places(each.slope),
        )[:width]
        for each in result.subgroups
    ]
    areas = [(plots.row_label(each.column, each.group), each.auroc) for each in result.subgroups]
    caption = "AUROC in each subgroup, with 95% intervals. The dashed line is everyone's."
    return [Grid(columns[:width], rows, labels=2), [plots.forest(caption, areas, "AUROC", result.auroc.estimate)]]
