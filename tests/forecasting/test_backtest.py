import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.tree import DecisionTreeClassifier

import rulec
from rulec import RulecError
from rulec.evaluation.metrics import Tally
from rulec.forecasting import backtesting, measures
from rulec.forecasting.panel import Panel
from rulec.forecasting.training import Trainer
from tests.forecasting.studies import STUDY, simulated, write_study

pytestmark = pytest.mark.usefixtures("no_figures")

LEVELS = {"low": "beds < 10", "medium": "10 <= beds < 18", "high": "beds >= 18"}
FULL = {"full": STUDY["models"]["full"]}
FIXED = """
rulec: 1
name: fixed
inputs: {load: {type: number}}
outputs:
  level: {levels: [low, medium, high], table: {load < 10: low, 10 <= load < 18: medium, load >= 18: high}}
  double: {formula: 2 * load}
"""


def run(folder, panel=None, **changes):
    return rulec.backtest(write_study(folder, panel, **changes), folder / "out")


def saved(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.glob("rules/*/*")}


def changed_after(panel, week):
    """Every later value is different, some rows are gone, and there is a new area."""
    later = simulated(seed=99, areas=30, weeks=11).sample(frac=0.9, random_state=0)
    later["area"] = later.area.replace("029", "-first")
    return pd.concat([later[later.week > week], panel[panel.week <= week]])


def issued(folder, panel, week, **changes):
    predictions = run(folder, panel, **changes).predictions
    specs = {name: text for name, text in saved(folder / "out").items() if int(name.split("/")[-1][:-5]) <= week}
    return predictions[predictions.time <= week].drop(columns="outcome").to_csv(index=False), specs


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"outcome": {"when": "beds > 15", "ahead": [1, 3]}, "window": 2, "models": FULL},
        {"outcome": {"levels": LEVELS, "ahead": 2}, "tuning": {"by": "time"}, "retune_every": 2, "models": FULL},
    ],
)
def test_no_value_after_a_week_changes_a_forecast_made_by_then(tmp_path, changes):
    panel = simulated()
    forecasts, specs = issued(tmp_path / "a", panel, 6, **changes)
    assert "rules/full/6.yaml" in specs
    assert issued(tmp_path / "b", changed_after(panel, 6), 6, **changes) == (forecasts, specs)


def test_the_papers_timing_leaks_and_says_so(tmp_path):
    panel, paper = simulated(), {"timing": "paper", "models": FULL}
    assert issued(tmp_path / "a", panel, 6, **paper) != issued(tmp_path / "b", changed_after(panel, 6), 6, **paper)
    assert "timing leaks" in (tmp_path / "a/out/report.html").read_text()


@pytest.mark.parametrize(
    ("timing", "window", "weeks"),
    [("honest", None, [2, 3, 4, 5]), ("paper", None, [2, 3, 4, 5, 6]), ("honest", 2, [4, 5])],
)
def test_the_weeks_that_train_the_tree_of_week_7(tmp_path, timing, window, weeks):
    rows = Trainer.of(Panel.read(write_study(tmp_path, window=window)), "full", timing).known(6)
    assert list(np.unique(rows.weeks) + 1) == weeks
    for by, groups in {"area": rows.areas, "time": rows.weeks}.items():
        folds = rows.folds(Panel.read(write_study(tmp_path, tuning={"by": by, "folds": 3})).study.tuning)
        assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(groups)))
        assert not any(set(groups[train]) & set(groups[test]) for train, test in folds)


def test_a_forecast_is_the_event_rate_in_the_leaf_of_grid_searchs_tree(tmp_path):
    panel, features = simulated(), FULL["full"]["features"]
    result = run(tmp_path, panel, start=7, tuning={"folds": 3})
    panel["cases_change"] = panel.groupby("area").cases.diff()
    panel["event"] = panel.groupby("area").beds.shift(-2) > 15
    train, test = panel[panel.week.between(2, 5)], panel[panel.week == 7]
    search = GridSearchCV(
        DecisionTreeClassifier(class_weight="balanced", random_state=0),
        {"criterion": ["gini", "entropy"], "max_depth": [2, 3, 4]},
        scoring="roc_auc",
        cv=PredefinedSplit(train.area.astype(int) % 3),
    ).fit(train[features], train.event, sample_weight=train.people)
    leaf = search.best_estimator_.apply
    risks = train.event.groupby(leaf(train[features])).mean()[leaf(test[features])].tolist()

    written = pd.read_csv(tmp_path / "out/predictions.csv", dtype={"area": str}).query("model == 'full'")
    assert list(written.columns[:5]) == ["model", "area", "time", "probability", "outcome"]
    assert written.area.tolist() == test.area.tolist()
    assert written.probability.tolist() == pytest.approx(risks)
    assert written.outcome.tolist() == test.event.tolist()
    assert rulec.load(tmp_path / "out/rules/full/7.yaml").score_table(test).probability.tolist() == risks
    weekly = result.weekly.set_index("model")
    assert weekly.auroc["full"] == pytest.approx(roc_auc_score(test.event, risks))
    assert weekly.regret.tolist() == (weekly.auroc.max() - weekly.auroc).tolist()


def test_several_levels_beside_a_fixed_rule(tmp_path):
    (tmp_path / "fixed.yaml").write_text(FIXED)
    models = FULL | {"fixed": {"rule": "fixed.yaml", "columns": {"load": "beds"}}}
    result = run(tmp_path, outcome={"levels": LEVELS, "ahead": 2}, models=models, start=7)
    for model, rows in result.predictions.groupby("model"):
        risks = rows[[f"probability_{level}" for level in sorted(LEVELS)]]
        assert rows.probability.equals(rows.probability_high)
        expected = roc_auc_score(rows.outcome, risks, multi_class="ovr")
        assert result.summary.mean_auroc[model] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("keys", "least"), [({}, 18), ({"at_least": "medium"}, 10), ({"output": "double", "at_least": 30}, 15)]
)
def test_what_counts_as_a_fixed_rules_alert(tmp_path, keys, least):
    (tmp_path / "fixed.yaml").write_text(FIXED)
    result = run(tmp_path, models={"fixed": {"rule": "fixed.yaml", "columns": {"load": "beds"}, "start": 7, **keys}})
    assert result.predictions.probability.tolist() == (simulated().query("week == 7").beds >= least).tolist()


def test_a_blank_gives_no_forecast_and_the_reason(tmp_path):
    panel = simulated()
    panel.loc[(panel.week == 7) & (panel.area == "003"), "beds"] = np.nan
    result = run(tmp_path, panel, models={"naive": {"features": ["beds"]}}, start=2)
    blank = result.predictions[result.predictions.probability.isna()]
    assert blank.groupby(["time", "status"]).size().to_dict() == {(2, "no training rows"): 24, (7, "missing: beds"): 1}
    assert "no forecast for 25 of 144" in result.notes[0]


@pytest.mark.parametrize("seed", range(3))
def test_net_benefits_by_their_definitions(seed):
    random = np.random.default_rng(seed)
    risk, rates = random.random(60).round(1), np.array([0, 0.25, 1, 4])
    event = random.random(60) < risk
    found = measures.benefits(Tally.of(event, risk), rates)

    def positives(p, w):
        return (np.sum(event & (risk > p)) - w * np.sum(~event & (risk > p))) / 60

    assert found["nb_p"] == pytest.approx([positives(w / (1 + w), w) for w in rates])
    assert found["hindsight_nb_p"] == pytest.approx([max(positives(p / 100, w) for p in range(101)) for w in rates])
    assert found["hindsight_nb_p"] == pytest.approx(list(map(positives, found["hindsight_threshold"], rates)))
    for when in ("", "hindsight_"):
        expected = 2 * found[f"{when}nb_p"] - event.mean() + rates * (1 - event.mean())
        assert found[f"{when}nb_pn"] == pytest.approx(expected)


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    whole, fit = run(tmp_path / "whole", models=FULL), backtesting.weekly_rule

    def interrupted(trainer, week, *rest):
        if week == 5:
            raise KeyboardInterrupt
        return fit(trainer, week, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(backtesting, "weekly_rule", interrupted)
        run(tmp_path, models=FULL)
    with (tmp_path / "out/.rulec-journal").open("a") as journal:
        journal.write('\n{"half a li')
    resumed = run(tmp_path, models=FULL)
    assert (resumed.reused, resumed.fitted) == (2, 2)
    pd.testing.assert_frame_equal(resumed.predictions, whole.predictions)


@pytest.mark.parametrize(
    ("panel", "changes", "reused"),
    [
        (changed_after(simulated(), 5), {}, 2),
        (None, {"report": {"shap": False, "weeks": [5]}}, 4),
        (None, {"outcome": {"when": "beds > 12", "ahead": 2}}, 0),
        (None, {"class_weight": "none"}, 0),
        (None, {"exchange_rate": 3}, 0),
    ],
)
def test_a_second_run_notices_what_changed(tmp_path, panel, changes, reused):
    run(tmp_path / "again", models=FULL)
    assert run(tmp_path / "again", panel, models=FULL, **changes).reused == reused
    run(tmp_path / "fresh", panel, models=FULL, **changes)
    assert saved(tmp_path / "again/out") == saved(tmp_path / "fresh/out")


def test_a_run_removes_and_replaces_only_its_own_files(tmp_path):
    run(tmp_path, start=6)
    out = tmp_path / "out"
    for name in ("rules/naive/mine.yaml", "rules/naive/6.yaml"):
        (out / name).write_text("mine")
    run(tmp_path, start=7, models=FULL)
    assert sorted(saved(out)) == ["rules/full/7.yaml", "rules/naive/6.yaml", "rules/naive/mine.yaml"]
    with pytest.raises(RulecError, match=r"did not write(.|\n)*6\.yaml"):
        run(tmp_path, start=6)
    assert (out / "rules/naive/6.yaml").read_text() == "mine"


def test_a_run_never_replaces_its_data(tmp_path):
    simulated().to_csv(tmp_path / "weekly.csv", index=False)
    with pytest.raises(RulecError, match="is an input"):
        rulec.backtest(write_study(tmp_path, data="weekly.csv"), tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": 8}, "There is no week to test"),
        ({"start": "2021-01-01"}, "Write it like 1"),
        ({"outcome": {"when": "beds > 1", "ahead": 20}}, "No row has an outcome in 20 weeks"),
        ({"report": {"weeks": [2]}}, "not one of those tested, from 4 to 7"),
        ({"map": "panel.csv"}, "is not a GeoJSON"),
    ],
)
def test_a_study_that_cannot_run_writes_nothing(tmp_path, changes, message):
    with pytest.raises(RulecError, match=message):
        run(tmp_path, **changes)
    assert not (tmp_path / "out").exists()
