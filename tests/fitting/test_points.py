import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import rulec
from rulec import RulecError
from rulec.fitting.allotting import allot
from tests.cohorts import simulated
from tests.support import rule_of

COHORT = simulated(3000, gaps=True)
MODEL = rule_of("""
    inputs:
      age: {type: number, range: [18, 100]}
      obese: {type: boolean}
      asthma: {type: boolean}
      cancer: {type: boolean}
      dose: {type: category, levels: [none, recent, old]}
    outputs:
      risk:
        logistic:
          intercept: -7
          terms:
            age: {age < 40: 0, 40 <= age < 70: 0.15, age >= 70: 3.1}
            obese: 0.2
            asthma: 0.09
            cancer: 0.9
            dose: {none: 0, recent: -1.5, old: -0.1}
          standard_errors:
            {"age[40 <= age < 70]": 0.05, "age[age >= 70]": 0.1, obese: 0.05, asthma: 0.08, cancer: 0.1,
             "dose[recent]": 0.1, "dose[old]": 0.3}
""")


def terms(rule):
    return rule.fit.details["points"]


@pytest.mark.parametrize(
    ("unrounded", "full", "simplified"),
    [
        (0.49, 0, 0),
        (0.5, 1, 1),
        (1, 1, 1),
        (2.5, 3, 1),
        (4.49, 4, 1),
        (4.5, 5, 2),
        (7.49, 7, 2),
        (7.5, 8, 3),
        (0.15 / 0.1, 2, 1),
    ],
)
def test_the_papers_rounding(unrounded, full, simplified):
    for sign in (1, -1):
        assert (allot(sign * unrounded, "full"), allot(sign * unrounded, "simplified")) == (
            sign * full,
            sign * simplified,
        )


def test_full_and_simplified_points_with_the_shift_on_age():
    full, simplified = (rulec.points(MODEL, method, unit_ignores="age") for method in ("full", "simplified"))
    assert terms(full) == {
        "age": {"age < 40": 8, "40 <= age < 70": 9, "age >= 70": 24},
        "obese": 1,
        "cancer": 5,
        "dose": {"none": 0, "recent": -8, "old": -1},
    }
    assert terms(simplified) == {
        "age": {"age < 40": 3, "40 <= age < 70": 4, "age >= 70": 8},
        "obese": 1,
        "cancer": 2,
        "dose": {"none": 0, "recent": -3, "old": -1},
    }
    for rule in (full, simplified):
        assert rule.score(age=20, obese=False, cancer=False, dose="recent")["score"] == 0
        baseline = rule.score(age=20, obese=False, cancer=False, dose="none")["probability"]
        assert baseline == pytest.approx(1 / (1 + math.exp(7)), rel=5e-3)


@pytest.mark.parametrize(("choices", "unit"), [({}, 0.15), ({"unit": "dose[recent]"}, 1.5), ({"unit": 0.25}, 0.25)])
def test_the_unit_is_the_smallest_significant_coefficient_unless_named(choices, unit):
    assert rulec.points(MODEL, **choices).fit.details["unit"].log_odds == unit


@pytest.mark.parametrize(
    ("kind", "errors", "reason"),
    [
        ("boolean", "", "the model has no standard errors"),
        ("number, range: [0, 4]", ", standard_errors: {x: 0.1}", "a band has no standard error"),
    ],
)
def test_a_unit_chosen_by_size_says_why(kind, errors, reason):
    model = rule_of(f"""
        inputs: {{x: {{type: {kind}}}}}
        outputs: {{risk: {{logistic: {{intercept: -2, terms: {{x: 0.5}}{errors}}}}}}}
    """)
    assert reason in " ".join(str(rulec.points(model).fit).split())


def test_the_shift_may_go_on_a_flag():
    assert terms(rulec.points(MODEL, unit="obese", shift="cancer"))["cancer"] == {"false": 8, "true": 13}


def test_the_lowest_total_is_0_when_conditions_exclude_each_other():
    model = rule_of("""
        inputs: {x: {type: number}, y: {type: boolean}}
        outputs: {p: {logistic: {terms: {x < 2: -1, x > 5: -2, y: 3}}}}
    """)
    assert rulec.points(model).score(x=6, y=False)["score"] == 0


def test_a_level_spelled_like_an_input_does_not_keep_that_input():
    model = rule_of("""
        inputs: {smoker: {type: boolean}, home: {type: category, levels: [clear, smoker]}}
        outputs: {p: {logistic: {terms: {smoker: 0.01, home: {clear: 0, smoker: 1}}}}}
    """)
    assert list(rulec.points(model).spec.inputs) == ["home"]


def people(rule, rows=2000):
    random, columns = np.random.default_rng(0), {}
    for name, declared in rule.spec.inputs.items():
        if declared.type in ("category", "boolean"):
            columns[name] = random.choice(list(declared.levels) or [False, True], rows)
        else:
            columns[name] = random.uniform(*(declared.usual or declared.range), rows).round(declared.type == "number")
    return pd.DataFrame(columns)


@pytest.mark.parametrize("method", ["full", "simplified"])
@pytest.mark.parametrize(("name", "output"), [("leumit_covid", "mortality"), ("prevent", "stroke")])
def test_a_published_rule_is_banded_and_stays_within_its_stated_departure(name, output, method):
    model, rule = rulec.load(name), rulec.points(name, method, output=output)
    data, details = people(model), rule.fit.details
    ours, theirs = rule.score_table(data), model.score_table(data)[output]
    assert ours["score"].isna().equals(theirs.isna())
    assert ours.groupby("score")["probability"].nunique().max() == 1
    odds = (ours["probability"] / (1 - ours["probability"]) / theirs * (1 - theirs)).dropna()
    assert details["departure"].lowest_odds_ratio < odds.min() < odds.max() < details["departure"].highest_odds_ratio
    assert ours["score"].astype(float).corr(theirs, method="spearman") > 0.9
    assert not rule.warnings


def test_terms_in_one_input_are_banded_together_at_each_bands_middle():
    model = rule_of("""
        inputs: {x: {type: number, range: [0, 30]}}
        derived: {centred: {formula: x - 15}}
        outputs: {p: {logistic: {intercept: -2, terms: {x: 0.1, centred ** 2: 0.02}}}}
    """)
    rule = rulec.points(model, bands={"x": [10, 20]}, unit=1)
    assert terms(rule) == {"x": {"x < 10": 1, "10 <= x < 20": 0, "x >= 20": 3}}
    assert rule.score(x=15)["probability"] == pytest.approx(model.score(x=15)["p"], abs=1e-3)


def test_risks_are_recalibrated_on_the_rows_that_the_model_was_fitted_to():
    model = rulec.fit_logistic(COHORT, "died", test_size=0.3, seed=5, folds=0)
    rule = rulec.points(model, "simplified", data=COHORT, outcome="died")
    assert rule.fit.held_out.rows == model.fit.held_out.rows == 900
    assert rule.fit.training.calibration.slope.estimate == pytest.approx(1, abs=0.005)
    assert rulec.evaluate(rule, COHORT, "died", held_out=True).auroc == rule.fit.held_out.auroc
    assert rule.fit.details["departure"].in_data.model_auroc == model.fit.held_out.auroc.estimate
    with pytest.raises(RulecError, match="only rows that its own fit held out"):
        rulec.points(model, data=COHORT, outcome="died", test_size=0.5)


def test_recalibration_to_another_cohort_equals_statsmodels():
    model, other = rulec.fit_logistic(COHORT, "died", folds=0), simulated(2000, seed=1)
    rule = rulec.points(model, data=other, outcome="died")
    ours = rule.score_table(other)
    expected = sm.Logit(other["died"], sm.add_constant(ours["score"].astype(float))).fit(disp=0).params
    assert [rule.fit.details["intercept"], rule.fit.details["log_odds_per_point"]] == pytest.approx(expected.tolist())
    gaps = (ours["probability"] - model.score_table(other)["probability"]).abs()
    assert rule.fit.details["departure"].in_data.mean == pytest.approx(gaps.mean())
    assert [rulec.evaluate(rule, each, "died").basis for each in (COHORT, other)] == ["training", "training"]


def test_a_converted_pipeline_becomes_points():
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    data = simulated()
    columns = make_column_transformer((StandardScaler(), ["age", "smoker"]), (OneHotEncoder(), ["sex", "stage"]))
    model = rulec.convert(make_pipeline(columns, LogisticRegression()).fit(data, data["died"]), data=data)
    found = rulec.points(model, data=data, outcome="died").fit.details["departure"].in_data
    assert found.mean < 0.03


@pytest.mark.parametrize(
    ("rule", "choices", "message"),
    [
        ("news2", {}, "No output of news2 is a logistic model"),
        ("leumit_covid", {}, "--output: hospitalization, mortality"),
        (MODEL, {"method": "short"}, "'full' or 'simplified'"),
        (MODEL, {"unit": "obes"}, "Did you mean 'obese'"),
        (MODEL, {"unit": 100}, "largest factor has 0 points"),
        (MODEL, {"shift": "sex"}, "not a factor"),
        (MODEL, {"bands": {"age": [50]}}, "not a continuous variable"),
        (MODEL, {"data": COHORT}, "both the data and its outcome"),
        (
            rule_of("inputs: {x: {type: number}}\noutputs: {p: {logistic: {terms: {x: 1}}}}"),
            {},
            "must be cut into bands",
        ),
    ],
)
def test_mistakes_are_named(rule, choices, message):
    with pytest.raises(RulecError, match=message):
        rulec.points(rule, **choices)
