"""The backtest as one page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup
from matplotlib.path import Path as Outline

from rulec.evaluation.figures import svg
from rulec.forecasting import plots, shapley
from rulec.forecasting.findings import Replayed, shown, summary_table
from rulec.forecasting.panel import Panel
from rulec.forecasting.specs import probability_names
from rulec.forecasting.study import threshold
from rulec.publishing import flowchart
from rulec.templating import environment

WIDTH = 9.6
TABLED_RATES = (0.25, 0.5, 1, 2, 4, 10)
WORST_AREAS = 10

View = dict[str, Any] | None
"""What one section shows, or None if there is nothing to show."""


def render(findings: Replayed, outlines: Mapping[str, Outline], weeks: list[int]) -> str:
    page, panel, study = _Page(findings), findings.panel, findings.panel.study
    return (
        environment()
        .get_template("reports/backtest.html.j2")
        .render(
            title=f"Backtest: {study.title or study.outcome.describe()}",
            study=study,
            study_text=panel.file.source.text,
            area_count=shown(len(set(panel.areas))),
            span=[panel.calendar.time(week) for week in findings.weekly.week.agg(["min", "max"])],
            warnings=findings.warnings(),
            notes=findings.notes(),
            summary=summary_table(findings.summary),
            indicators=page.indicators(),
            by_week=page.by_week(),
            by_area=page.by_area(outlines),
            net_benefit=page.net_benefit(),
            feature_use=page.feature_use(),
            shap=page.shap(),
            shap_installed=shapley.is_installed(),
            trees=page.trees(weeks),
        )
    )


def _figure(draw: Callable[..., None], *data: Any, height: float, says: str, width: float = WIDTH) -> Markup:
    return svg(lambda figure: draw(figure, *data), says, (width, height))


@dataclass(frozen=True)
class _Page:
    findings: Replayed

    @property
    def panel(self) -> Panel:
        return self.findings.panel

    @property
    def main(self) -> str:
        return self.panel.study.main

    def indicators(self) -> View:
        panel, study = self.panel, self.panel.study
        used = [name for model in study.models.values() for name in model.features]
        used += [name for comparator in panel.comparators.values() for name in comparator.columns.values()]
        values = panel.frame[list(dict.fromkeys(used))].select_dtypes(["number", "bool", "boolean"]).astype(float)
        values = values.dropna(axis=1, how="all").rename(columns=study.label)
        if values.empty:
            return None
        by_week, by_class = values.set_axis(panel.weeks), values.set_axis(panel.outcome)
        classes, rows = study.outcome.classes, -(-values.shape[1] // plots.PER_ROW)
        groups = [by_class[by_class.index == code] for code in range(len(classes))]
        cells = [[f"{shown(c.mean(), 2)} ({shown(c.std(), 2)})" for _, c in group.items()] for group in groups]
        return {
            "over_time": _figure(
                plots.indicators_over_time, by_week, panel.calendar, height=2.3 * rows, says="Indicators by week"
            ),
            "by_outcome": _figure(
                plots.indicators_by_outcome, by_class, classes, height=1.6 * rows, says="Indicators by outcome"
            ),
            "columns": ["Indicator", *(f"{name} (n = {len(g):,})" for name, g in zip(classes, groups, strict=True))],
            "rows": list(zip(values.columns, *cells, strict=True)),
        }

    def by_week(self) -> Markup:
        known = self.findings.forecasts.dropna(subset="outcome").drop_duplicates(["week", "area"])
        rate = (known.outcome == self.findings.classes - 1).groupby(known.week).mean()
        says = "Each model's auROC and regret by week, above the event rate"
        return _figure(plots.auroc_and_regret, self.findings.weekly, rate, self.panel.calendar, height=6, says=says)

    def by_area(self, outlines: Mapping[str, Outline]) -> View:
        areas = self.findings.areas[self.findings.areas.model == self.main].set_index("area")
        auroc, says = areas.auroc, f"auROC of {self.main} by area"
        worst = areas.dropna(subset="auroc").nsmallest(WORST_AREAS, "auroc")[["auroc", "forecasts", "events"]]
        return {
            "defined": auroc.count(),
            "high": (auroc > 0.8).sum(),
            "undefined": auroc.isna().sum(),
            "unmapped": len(set(auroc.index) - set(outlines)),
            "map": outlines and _figure(plots.area_map, auroc, outlines, height=6.4, says=f"A map of the {says}"),
            "histogram": _figure(plots.area_histogram, auroc, height=3.6, width=4.8, says=says),
            "worst": [[area, *map(shown, row)] for area, *row in worst.itertuples()],
        }

    def net_benefit(self) -> View:
        study, table = self.panel.study, self.findings.net_benefit
        table = table[table.model == self.main]
        if table.empty or self.main == study.baseline:
            return None
        rates = table[table.exchange_rate.isin([*TABLED_RATES, study.exchange_rate])].groupby("exchange_rate")
        gains = ["gain_p", "hindsight_gain_p", "gain_pn", "hindsight_gain_pn"]
        quartiles = rates.hindsight_threshold.agg(lambda p: f"{p.quantile(0.25):.2f} to {p.quantile(0.75):.2f}")
        says = f"Gain in net benefit of {self.main} over {study.baseline}, by week and exchange rate"
        return {
            "figure": _figure(plots.net_benefit_gains, table, self.panel.calendar, height=6.6, says=says),
            "rows": [
                [f"{rate:g}", shown(threshold(rate), 2), quartiles[rate], *map(shown, row)]
                for rate, *row in rates[gains].mean().itertuples()
            ],
        }

    def feature_use(self) -> Markup | None:
        shares = self.findings.feature_use().rename(index=self.panel.study.label)
        if shares.empty:
            return None
        says = "The share of each model's trees that use each feature"
        return _figure(plots.feature_use, shares, height=0.5 + 0.33 * len(shares), says=says)

    def shap(self) -> Markup | None:
        study, rules = self.panel.study, self.findings.rules.get(self.main)
        if not (rules and study.report.shap and shapley.is_installed()):
            return None
        features = study.models[self.main].features
        values, effects = shapley.explain(self.panel, features, rules)
        if not len(values):
            return None
        labels, height = list(map(study.label, features)), 1.2 + 0.5 * len(features)
        return _figure(plots.shap_summary, values, effects, labels, height=height, says=f"SHAP values of {self.main}")

    def trees(self, weeks: list[int]) -> list[tuple[object, Markup]]:
        rules, output = self.findings.rules.get(self.main, {}), probability_names(self.panel.study.outcome)[-1]
        drawn = [week for week in weeks if week in rules]
        return [(self.panel.calendar.time(week), Markup(flowchart.svg(rules[week].spec, output))) for week in drawn]
