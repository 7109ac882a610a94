"""Tuning beside GridSearchCV, and the adaptive-trees paper's study: its time, and its auROC beside a reference."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import DATA, ROOT, RULEC, compare, duration, process, report, seconds
from rulec.forecasting.panel import Panel
from rulec.forecasting.training import Trainer

# Mean weekly auROC from plain scikit-learn, retuned every 13 weeks.
REFERENCE = {
    "honest": {"naive": 0.748, "cdc_optimized": 0.828, "reduced": 0.828, "cdc_levels": 0.545},
    "paper": {"naive": 0.748, "cdc_optimized": 0.830, "reduced": 0.831, "cdc_levels": 0.545},
}
LONGEST_STUDY = 300


def study(folder, name, more=""):
    path = folder / f"{name}.yaml"
    path.write_text((ROOT / "benchmarks/studies" / path.name).read_text() + more)
    return path


def tuning(path, week):
    trainer = Trainer.of(Panel.read(path), "reduced", "honest")
    rows, tuning, trees = trainer.known(week), trainer.tuning, {}
    x, y, weights, folds = rows.features, rows.outcome, rows.weights, rows.folds(trainer.panel.study.tuning)
    grid = {"criterion": tuning.criteria, "max_depth": tuning.depths}
    tree = DecisionTreeClassifier(class_weight="balanced", random_state=0)

    def ours():
        trees["ours"] = tuning.fit(tuning.choose(x, y, folds, weights), x, y, weights)

    def theirs():
        with parallel_config("threading", n_jobs=-1):
            search = GridSearchCV(tree, grid, scoring="roc_auc", cv=folds).fit(x, y, sample_weight=weights)
        trees["theirs"] = search.best_estimator_

    times = seconds(ours), seconds(theirs)
    assert trees["ours"].get_params() == trees["theirs"].get_params()
    assert np.array_equal(trees["ours"].tree_.threshold, trees["theirs"].tree_.threshold)
    compare(f"one week's tuning, {len(y):,} rows, the same tree", times[0], "GridSearchCV", times[1], 3)


def timed(work, command, path, output, limit=None):
    elapsed, peak = process(*RULEC, command, path, "-o", output)
    target = (f"{limit} s", elapsed < limit) if limit else ()
    report(work, f"{duration(elapsed)}, {peak:.0f} MB", *target)


def accuracy(output, expected=None):
    for model, auroc in pd.read_csv(output / "weekly.csv").groupby("model", sort=False).auroc:
        figure = f"{auroc.mean():.3f}; above 0.8 in {(auroc > 0.8).sum()} of {auroc.count()} weeks"
        target = (f"{expected[model]:.3f} ± 0.01", abs(auroc.mean() - expected[model]) <= 0.01) if expected else ()
        report(f"  mean auROC, {model}", figure, *target)


def run():
    with TemporaryDirectory() as scratch:
        folder, example = Path(scratch), ROOT / "examples/surge/study.yaml"
        timed("backtest, the example", "backtest", example, folder / "example")
        timed("forecast, the example", "forecast", example, folder / "example_weeks")
        if not (DATA / "surveillance").exists():
            report("the paper's study", "skipped: no surveillance folder under RULEC_TEST_DATA")
            return
        for path in (DATA / "surveillance").iterdir():
            shutil.copyfile(path, folder / path.name)
        areas = study(folder, "areas")
        for week in (10, 25, 60, 117):
            tuning(areas, week)
        timed("backtest, 804 areas, retuned every week", "backtest", areas, folder / "honest", LONGEST_STUDY)
        accuracy(folder / "honest", REFERENCE["honest"])
        timed("backtest, the same again", "backtest", areas, folder / "honest")
        timed("forecast, 804 areas", "forecast", areas, folder / "weeks")
        paper = study(folder, "areas", "timing: paper\nretune_every: 13\n")
        timed("backtest, the paper's timing, retuned every 13 weeks", "backtest", paper, folder / "paper")
        accuracy(folder / "paper", REFERENCE["paper"])
        timed("backtest, 51 states, four feature sets", "backtest", study(folder, "states"), folder / "states")
        accuracy(folder / "states")
