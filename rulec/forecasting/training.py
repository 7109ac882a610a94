"""What a tree may learn from in a given week, and the tree that it learns."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import distributions
from typing import NamedTuple

import numpy as np

from rulec.fitting.growing import Array
from rulec.fitting.tuning import Fold, Setting, Tuning
from rulec.folder import Folder
from rulec.forecasting.panel import Panel
from rulec.forecasting.study import Search


class History(NamedTuple):
    """Rows with every feature, an outcome and some weight, in order of time."""

    features: Array
    outcome: Array
    weights: Array
    weeks: Array
    areas: Array

    @classmethod
    def of(cls, panel: Panel, model: str) -> "History":
        study = panel.study
        features = panel.numbers(study.models[model].features)
        weights = panel.numbers([study.weight])[:, 0] if study.weight else np.ones(len(features))
        usable = ~np.isnan(features).any(axis=1) & ~np.isnan(panel.outcome) & (weights > 0)
        outcome = panel.outcome[usable].astype(int)
        return cls(features[usable], outcome, weights[usable], panel.weeks[usable], np.array(panel.areas.codes[usable]))

    def ending(self, last: int, window: int | None) -> "History":
        rows = slice(*self.weeks.searchsorted([last + 1 - window if window else 0, last + 1]))
        return History(*(column[rows] for column in self))

    def folds(self, search: Search) -> list[Fold]:
        """Areas are dealt out in turn. Weeks, which are all that one area has, are cut into blocks of neighbours."""
        by_area = search.by == "area" and (self.areas != self.areas[0]).any()
        groups, rank = np.unique(self.areas if by_area else self.weeks, return_inverse=True)
        count = min(search.folds, len(groups))
        fold = rank % count if by_area else rank * count // len(groups)
        return [(np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(count)]

    def digest(self, settings: object) -> str:
        digest = hashlib.sha256(repr(settings).encode())
        # An area's number moves when a later week brings a new area, but its rank among these rows does not.
        for column in self._replace(areas=np.unique(self.areas, return_inverse=True)[1]):
            digest.update(column.tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class Trainer:
    """One model's weekly fits. The backtest and the weekly job share it, so that what is tested is what ships."""

    panel: Panel
    model: str
    history: History
    lag: int
    """How many weeks old the newest training rows are."""
    versions: tuple[str, ...]

    @classmethod
    def of(cls, panel: Panel, model: str, timing: str) -> "Trainer":
        lag = 1 if timing == "paper" else panel.study.outcome.span[-1]
        versions = tuple(each.version for name in ("rulec", "scikit-learn") for each in distributions(name=name))
        return cls(panel, model, History.of(panel, model), lag, versions)

    @property
    def tuning(self) -> Tuning:
        study, search = self.panel.study, self.panel.study.tuning
        return Tuning(sorted(search.depths), search.criteria, study.class_weight == "balanced", search.min_leaf)

    def known(self, week: int) -> History:
        study = self.panel.study
        return self.history.ending(week - self.lag, study.models[self.model].window or study.window)

    def setting(self, week: int, folder: Folder) -> Setting:
        """Chosen in the latest week of retuning, from what was known then."""
        study = self.panel.study
        rows = self.known(week - (week - self.panel.first_forecast) % study.retune_every)
        if not len(rows.weeks):
            rows = self.known(week)
        key = rows.digest((self.versions, self.tuning, study.tuning))
        if folder.recall(key) is None:
            chosen = self.tuning.choose(rows.features, rows.outcome, rows.folds(study.tuning), rows.weights)
            folder.write({}, notes={key: f"{chosen.criterion} {chosen.depth}"})
        criterion, depth = str(folder.recall(key)).split()
        return Setting(criterion, int(depth))
