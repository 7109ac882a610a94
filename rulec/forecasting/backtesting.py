"""Replays the past: refits each model every week, and compares its forecasts with what happened."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from textwrap import dedent

import numpy as np
import pandas as pd

from rulec.folder import Folder
from rulec.forecasting import forecasts, report
from rulec.forecasting.findings import Replayed, summary_table
from rulec.forecasting.maps import read_outlines
from rulec.forecasting.panel import Panel
from rulec.forecasting.specs import weekly_rule
from rulec.forecasting.training import Trainer
from rulec.progress import track
from rulec.rule import Rule
from rulec.tables.writing import as_csv
from rulec.words import counted

TABLES = ("predictions", "weekly", "areas", "net_benefit")


@dataclass(frozen=True)
class Backtest:
    """The tables that were written, a summary by model, and what the reader should know about them."""

    summary: pd.DataFrame
    predictions: pd.DataFrame = field(repr=False)
    weekly: pd.DataFrame = field(repr=False)
    areas: pd.DataFrame = field(repr=False)
    net_benefit: pd.DataFrame = field(repr=False)
    notes: list[str]
    fitted: int
    reused: int
    """How many trees an earlier run had saved."""

    def __str__(self) -> str:
        return dedent("\n".join(summary_table(self.summary).lines()))


def backtest(study: str | Path, out: str | Path, *, progress: Callable[[str], object] = lambda _: None) -> Backtest:
    """Runs a study file. Writes the report, the tables and each week's spec in the folder `out`.

    `progress` gets a line as each stage starts. A terminal also shows a bar.
    """
    panel = Panel.read(study)
    weeks = {model: _test_weeks(panel, model) for model in panel.study.models}
    outlines, shown = read_outlines(panel), _weeks_to_show(panel, weeks[panel.study.main])
    replay = _Replay(panel, Folder(out, panel.inputs))
    specs = [replay.path(model, week) for model in panel.study.trees for week in weeks[model]]
    replay.folder.claim([*specs, *(f"{name}.csv" for name in TABLES), "report.html"])

    made: list[pd.DataFrame] = []
    for number, model in enumerate(weeks, 1):
        progress(f"Model {number} of {len(weeks)}: {model}, {counted(len(weeks[model]), 'week')}")
        made += replay.run(model, weeks[model])
    findings = Replayed(panel, pd.concat(made, ignore_index=True), replay.rules)
    return _publish(findings, replay, report.render(findings, outlines, shown))


def _publish(findings: Replayed, replay: "_Replay", page: str) -> Backtest:
    panel = findings.panel
    tables = {
        "predictions": forecasts.for_users(findings.forecasts, panel),
        "weekly": forecasts.with_times(findings.weekly, panel),
        "areas": findings.areas,
        "net_benefit": forecasts.with_times(findings.net_benefit, panel),
    }
    contents: dict[str, str | bytes] = {f"{name}.csv": as_csv(table) for name, table in tables.items()}
    replay.folder.write(contents | {"report.html": page})
    replay.folder.tidy(lambda path: fnmatch(path, "rules/*/*.yaml"))
    notes = findings.warnings() + findings.notes()
    return Backtest(findings.summary, **tables, notes=notes, fitted=replay.fitted, reused=replay.reused)


@dataclass
class _Replay:
    panel: Panel
    folder: Folder
    rules: dict[str, dict[int, Rule]] = field(default_factory=dict)
    fitted: int = 0
    reused: int = 0

    def path(self, model: str, week: int) -> str:
        return f"rules/{model}/{self.panel.calendar.time(week)}.yaml"

    def run(self, model: str, weeks: list[int]) -> Iterator[pd.DataFrame]:
        fixed = model in self.panel.comparators
        for part in [forecasts.from_comparator(self.panel, model, weeks)] if fixed else self._refitted(model, weeks):
            part.insert(0, "model", model)
            yield part.drop(columns="prediction", errors="ignore")

    def _refitted(self, model: str, weeks: list[int]) -> Iterator[pd.DataFrame]:
        trainer, rules = Trainer.of(self.panel, model, self.panel.study.timing), self.rules.setdefault(model, {})
        for week in track(weeks, model):
            if len(trainer.known(week).weeks):
                rules[week] = self._saved_rule(trainer, week)
            yield forecasts.from_tree(self.panel, rules.get(week), week)

    def _saved_rule(self, trainer: Trainer, week: int) -> Rule:
        """A saved tree serves again only if its training rows and all that shapes its spec are the same."""
        study, name, setting = self.panel.study, self.path(trainer.model, week), trainer.setting(week, self.folder)
        wording = (study.title, study.derived, study.outcome, study.labels, study.changes, study.exchange_rate)
        shape = (trainer.versions, trainer.tuning, trainer.lag, setting, study.models[trainer.model].features)
        origin = trainer.known(week).digest((wording, shape, self.panel.calendar, self.panel.frame.dtypes.to_dict()))
        if self.folder.holds(name, origin):
            self.reused += 1
            return Rule.from_yaml((self.folder.path / name).read_text(encoding="utf-8"), name)
        rule = weekly_rule(trainer, week, setting, study.exchange_rate)
        self.folder.write({name: rule.to_yaml()}, origin)
        self.fitted += 1
        return rule


def _test_weeks(panel: Panel, model: str) -> list[int]:
    study, known = panel.study, panel.weeks[~np.isnan(panel.outcome)]
    if not len(known):
        panel.file.refuse(
            f"No row has an outcome {study.outcome.horizon}: those weeks are absent or blank.", ("outcome",)
        )
    first, last = panel.first_forecast, panel.week(study.end, ("end",)) if study.end else known[-1]
    if start := study.models[model].start:
        first = max(first, panel.week(start, ("models", model, "start")))
    weeks: list[int] = np.unique(panel.weeks[(panel.weeks >= first) & (panel.weeks <= last)]).tolist()
    if not np.isin(weeks, known).any():
        time = panel.calendar.time
        panel.file.refuse(
            f"There is no week to test. Forecasts would run from {time(first)} to {time(last)}, "
            f"and outcomes are known for the weeks from {time(known[0])} to {time(known[-1])}.",
            ("models", model, "start") if start else ("start" if study.start else "end" if study.end else "data",),
        )
    return weeks


def _weeks_to_show(panel: Panel, tested: list[int]) -> list[int]:
    """The weeks whose trees the report draws: those asked for, or the first, the middle and the last."""
    shown = []
    for position, text in enumerate(panel.study.report.weeks):
        shown.append(panel.week(text, ("report", "weeks", position)))
        if shown[-1] not in tested:
            span = f"{panel.calendar.time(tested[0])} to {panel.calendar.time(tested[-1])}"
            panel.file.refuse(f"This week is not one of those tested, from {span}.", ("report", "weeks", position))
    return shown or sorted({tested[0], tested[len(tested) // 2], tested[-1]})
