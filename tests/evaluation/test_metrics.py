import math

import numpy as np
import pytest
from sklearn import metrics as sk

from rulec.evaluation.metrics import Tally, auroc


def sample(seed, rows=300):
    random = np.random.default_rng(seed)
    risk = random.beta(1, 3, rows).round(1 + seed % 3)
    return random.random(rows) < risk, risk, random.gamma(2, size=rows) if seed % 2 else None


@pytest.mark.parametrize("seed", range(6))
def test_measures_equal_scikit_learns(seed):
    outcome, risk, weights = sample(seed)
    tally = Tally.of(outcome, risk, weights)
    for ours, theirs in [
        (tally.auroc, sk.roc_auc_score),
        (tally.brier, sk.brier_score_loss),
        (tally.log_loss, sk.log_loss),
        (tally.average_precision, sk.average_precision_score),
    ]:
        assert ours() == pytest.approx(theirs(outcome, risk, sample_weight=weights), rel=1e-12)


def test_auroc_is_undefined_with_one_outcome_or_no_rows():
    assert math.isnan(auroc([1, 1], [0.2, 0.3]))
    assert math.isnan(auroc([], []))


def test_variance_is_delongs_from_every_pair():
    outcome, risk, _ = sample(0)
    wins = (np.sign(risk[outcome, None] - risk[~outcome]) + 1) / 2
    expected = wins.mean(1).var(ddof=1) / wins.shape[0] + wins.mean(0).var(ddof=1) / wins.shape[1]
    area, low, high = Tally.of(outcome, risk).auroc_interval()
    assert [area - low, high - area] == pytest.approx([1.959964 * expected**0.5] * 2)


def test_a_score_on_the_threshold_is_positive_unless_strict():
    tally = Tally.of([1, 0, 1, 0], [0.5, 0.5, 0.9, 0.1])
    assert np.array_equal(tally.positives([0.5, 0.95]), [[2, 0], [1, 0]])
    assert np.array_equal(tally.positives([0.5], strict=True), [[1], [0]])
    assert Tally.of([1, 0, 1, 0], [0.5, 0.5, 0.9, 0.1]).net_benefit([0.2]) == pytest.approx([(2 - 0.25) / 4])


def test_ties_at_the_edge_of_the_top_share_are_drawn_by_lot():
    tally = Tally.of([1, 1, 0, 0, 0, 0, 0, 0, 0, 0], [9, 5, 5, 5, 5, 1, 1, 1, 1, 1])
    assert tally.caught_in_top(0.1) == 0.5
    assert tally.caught_in_top(0.3) == pytest.approx(0.75)
