"""The weekly job: refit on all that is known, publish this week's rule, and say what changed."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import pandas as pd

from rulec.evaluation.comparison import diff
from rulec.folder import Folder
from rulec.forecasting import forecasts
from rulec.forecasting.changes import Issue, describe_changes
from rulec.forecasting.panel import Panel
from rulec.forecasting.specs import weekly_rule
from rulec.forecasting.study import threshold
from rulec.forecasting.training import Trainer
from rulec.library import load
from rulec.rule import Rule
from rulec.spec.faults import RulecError, suggestion
from rulec.tables.reading import read_table
from rulec.tables.writing import as_csv

FILES = ("rule.yaml", "card.pdf", "index.html", "forecast.csv", "changes.txt")
NO_ROW = "no row this week"


@dataclass(frozen=True)
class Forecast:
    rule: Rule
    areas: pd.DataFrame = field(repr=False)
    """Each area's forecast, highest risk first, beside its last one."""
    threshold: float
    changes: str = field(repr=False)
    folder: Path
    notes: list[str]

    def __str__(self) -> str:
        return self.changes


def forecast(
    study: str | Path,
    out: str | Path,
    *,
    model: str | None = None,
    week: object = None,
    exchange_rate: float | None = None,
) -> Forecast:
    """Writes the spec, card, calculator, forecasts and changes of the data's last week in `out`/TIME."""
    panel = Panel.read(study)
    rate = panel.study.exchange_rate if exchange_rate is None else exchange_rate
    if not 0 <= rate < math.inf:
        raise RulecError(f"The exchange rate is {rate}. It is the cost of a false alert in true ones, so 0 or more.")
    # The paper's timing is for comparing with the paper. A forecast that is issued never uses it.
    job = _Job(Trainer.of(panel, _tree_model(panel, model), "honest"), Folder(out, panel.inputs), rate)
    now = _week(panel, week)
    time = panel.calendar.time(now)
    job.folder.claim(f"{time}/{name}" for name in FILES)
    current = job.refitted(now) or _refuse_untrained(job.trainer, now)
    previous = job.issued_before(now) or job.refitted(now - 1)
    areas = _beside(current, previous)
    changes = describe_changes(panel, current, previous, areas, threshold(rate))
    rule = current.rule
    in_full = f"{changes}\n{diff(previous.rule, rule)}\n" if previous else changes
    contents: list[str | bytes] = [
        rule.to_yaml(),
        rule.render("card"),
        rule.render("calculator"),
        as_csv(areas),
        in_full,
    ]
    job.folder.write({f"{time}/{name}": content for name, content in zip(FILES, contents, strict=True)})
    return Forecast(rule, areas, threshold(rate), changes, job.folder.path / str(time), panel.notes + job.notes(now))


@dataclass(frozen=True)
class _Job:
    trainer: Trainer
    folder: Folder
    exchange_rate: float

    def refitted(self, week: int) -> Issue | None:
        panel = self.trainer.panel
        if not len(self.trainer.known(week).weeks) or week not in panel.weeks:
            return None
        rule = weekly_rule(self.trainer, week, self.trainer.setting(week, self.folder), self.exchange_rate)
        made = forecasts.for_users(forecasts.from_tree(panel, rule, week), panel).drop(columns="outcome")
        seen = pd.Index(panel.areas[: panel.rows_of(week).stop].unique().sort_values().astype(str), name="area")
        table = made.astype({"area": str}).set_index("area").reindex(seen)
        table = table.assign(time=panel.calendar.time(week), status=table.pop("status").fillna(NO_ROW))
        return Issue(week, rule, table, was_issued=False)

    def issued_before(self, week: int) -> Issue | None:
        """The latest earlier forecast in the folder, as it was written, whatever has been revised since."""
        for earlier in range(week - 1, -1, -1):
            path = self.folder.path / str(self.trainer.panel.calendar.time(earlier))
            if (path / "rule.yaml").is_file() and (path / "forecast.csv").is_file():
                table = read_table(path / "forecast.csv")
                columns = {"probability": table.numbers("probability"), "prediction": table.texts("prediction")}
                frame = pd.DataFrame(columns, table.texts("area"))
                return Issue(earlier, load(path / "rule.yaml"), frame[~frame.index.duplicated()], was_issued=True)
        return None

    def notes(self, week: int) -> list[str]:
        newest, time = self.trainer.known(week).weeks[-1], self.trainer.panel.calendar.time
        stale = (
            f"The newest row with every feature and an outcome is of week {time(newest)}. The tree knows no later one."
        )
        return [stale] if newest < week - self.trainer.lag else []


def _beside(current: Issue, previous: Issue | None) -> pd.DataFrame:
    before = (previous.areas if previous else current.areas[:0]).reindex(current.areas.index)
    table = current.areas.assign(previous_probability=before.probability, previous_prediction=before.prediction)
    return table.sort_values("probability", ascending=False, kind="stable").reset_index()


def _tree_model(panel: Panel, asked: str | None) -> str:
    study = panel.study
    if (model := asked or study.main) not in study.trees:
        trees = f"Its trees are: {', '.join(study.trees)}." if study.trees else "Add a model with 'features'."
        raise RulecError(
            f"{panel.file.source.name} has no tree named '{model}'.{suggestion(model, study.trees)} {trees}"
        )
    return model


def _week(panel: Panel, asked: object) -> int:
    week = int(panel.weeks[-1]) if asked is None else panel.calendar.week(str(asked))
    if week not in panel.weeks:
        first, last = map(panel.calendar.time, panel.weeks[[0, -1]])
        raise RulecError(f"The data has no rows for week {asked}. It runs from {first} to {last}.")
    return week


def _refuse_untrained(trainer: Trainer, week: int) -> NoReturn:
    panel = trainer.panel
    panel.file.refuse(
        f"In week {panel.calendar.time(week)} this model has nothing to learn from: no row in its window has every "
        f"feature and a known outcome {panel.study.outcome.horizon}.",
        ("models", trainer.model),
    )
