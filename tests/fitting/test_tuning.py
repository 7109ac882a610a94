import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from rulec.fitting.tuning import Setting, Tuning


def sample(seed, rows=900, classes=2):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3)).round(2)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=rows)
    return x, np.digitize(signal, [0.8, -0.5][: classes - 1]), random.uniform(1, 50, rows)


def assert_same_as_grid_search(tuning, x, y, weights):
    folds = list(StratifiedKFold(3).split(x, y))
    search = GridSearchCV(
        DecisionTreeClassifier(
            class_weight="balanced" if tuning.balanced else None,
            min_samples_leaf=tuning.min_samples_leaf,
            random_state=0,
        ),
        {"criterion": tuning.criteria, "max_depth": tuning.depths},
        scoring="roc_auc_ovr",
        cv=folds,
    ).fit(x, y, sample_weight=weights)
    scores = tuning.scores(x, y, folds, weights)
    assert list(scores.values()) == pytest.approx(search.cv_results_["mean_test_score"], abs=1e-12)
    chosen = tuning.fit(tuning.choose(x, y, folds, weights), x, y, weights)
    assert chosen.get_params() == search.best_estimator_.get_params()
    assert np.array_equal(chosen.tree_.threshold, search.best_estimator_.tree_.threshold)


@pytest.mark.parametrize(("seed", "classes", "balanced"), [(0, 2, True), (1, 2, False), (2, 3, True)])
def test_scores_and_choice_are_those_of_grid_search(seed, classes, balanced):
    assert_same_as_grid_search(Tuning(balanced=balanced), *sample(seed, classes=classes))


def test_a_fold_with_one_class_is_left_out():
    x, y, _ = sample(0)
    good, bad = (np.arange(600), np.arange(600, 900)), (np.arange(600), np.flatnonzero(y))
    assert Tuning().scores(x, y, [good, bad]) == Tuning().scores(x, y, [good])
    assert Tuning().choose(x, y, [bad]) == Setting("gini", 2)


@pytest.mark.parametrize("seed", range(10))
def test_ties_blanks_and_small_leaves_change_nothing(seed):
    random = np.random.default_rng(seed)
    x, y, weights = sample(seed, rows=random.choice([45, 120, 400]), classes=random.choice([2, 3]))
    x = np.column_stack([x.round(random.integers(3)), x[:, 0] > 0, np.ones(len(x))])
    if seed % 5 == 0:
        x[random.random(x.shape) < 0.1] = np.nan
    weights = [None, weights, weights.round(-1)][seed % 3]
    tuning = Tuning(depths=(1, 3, 5), balanced=seed % 2 == 0, min_samples_leaf=int(random.choice([1, 1, 7])))
    assert_same_as_grid_search(tuning, x, y, weights)


@pytest.mark.parametrize("seed", range(12))
def test_blanks_go_where_scikit_learn_sends_them(seed):
    random = np.random.default_rng(seed)
    x, y, weights = sample(seed, rows=random.choice([150, 900]))
    x = np.column_stack([x, x[:, 0] > 0, np.ones(len(x))])
    # Some blanks foretell the outcome, and some are so rare that a fold first meets them when it is scored.
    shares = random.choice([0, 0.003, 0.05, 0.4], (2, x.shape[1]))
    x[random.random(x.shape) < shares[y]] = np.nan
    tuning = Tuning(depths=(1, 2, 4), min_samples_leaf=int(random.choice([1, 20])))
    assert_same_as_grid_search(tuning, x, y, [None, weights][seed % 2])


@pytest.mark.parametrize("seed", range(6))
def test_columns_that_agree_on_most_rows_change_nothing(seed):
    random = np.random.default_rng(seed)
    x, y, weights = sample(seed, rows=300)
    twins = x * [1, -1, 2]
    twins[random.random(x.shape) < 0.02] = [0, np.nan][seed % 2]
    assert_same_as_grid_search(Tuning(depths=(1, 2, 4)), np.column_stack([x, twins]), y, weights)


def test_a_tie_that_parts_the_rows_alike_needs_no_fit(monkeypatch):
    x, y, weights = sample(0)
    x, folds = x.round(), list(StratifiedKFold(3).split(x, y))
    alone = Tuning(depths=(1, 2)).scores(x, y, folds, weights)
    monkeypatch.delattr(Tuning, "fit")
    assert Tuning(depths=(1, 2)).scores(np.column_stack([x, 2 * x]), y, folds, weights) == alone
