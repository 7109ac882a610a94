import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import linear_model, preprocessing
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector, make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import rulec
from rulec.converters import pipelines
from tests.converters.support import assert_same, awkward_rows, simulated, with_blanks

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::FutureWarning")

X, Y = simulated()
NUMBERS = ["age", "bili", "visits"]
FINALS = [LogisticRegression(max_iter=500), DecisionTreeClassifier(max_depth=6, random_state=0)]
both_finals = pytest.mark.parametrize("final", FINALS, ids=["logistic", "tree"])


def converted(model, x, y=Y, rows=None):
    """With data and without, a model's rule gives its answers."""
    model.fit(x, y)
    for data in (None, x):
        rule = rulec.convert(model, data=data)
        assert_same(rule, model, x[:120] if rows is None else rows, tolerance=1e-10)
    assert_same(rule, model, awkward_rows(rule, x, count=60), tolerance=1e-10)
    return rule


def test_the_spec_is_in_raw_units_and_levels():
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    bins = preprocessing.KBinsDiscretizer(3, strategy="uniform", encode="onehot-dense")
    encode = make_column_transformer((numbers, ["bili"]), (OneHotEncoder(drop="first"), ["sex"]), (bins, ["visits"]))
    model = make_pipeline(encode, LogisticRegression())
    x = with_blanks(X, ["bili"])
    spec = converted(model, x).spec
    terms, weights = spec.outputs["probability"].logistic.terms, model[-1].coef_[0]
    assert not spec.derived
    assert float(spec.inputs["bili"].default) == x.bili.median()
    assert float(terms["bili"]) == pytest.approx(weights[0] / x.bili.fillna(x.bili.median()).std(ddof=0))
    assert terms["sex"] == {"female": "0", "male": repr(float(weights[1]))}
    assert list(terms["visits"]) == ["visits <= 1", "2 <= visits <= 3", "visits >= 4"]


@both_finals
@pytest.mark.parametrize("drop", [None, "first", "if_binary", ["male", "medical"]])
@pytest.mark.parametrize("unknown", ["error", "ignore", "infrequent_if_exist", "warn"])
def test_one_hot_encoding_in_every_setting(final, drop, unknown):
    x = with_blanks(X[["sex", "ward"]], ["ward"])
    model = make_pipeline(OneHotEncoder(drop=drop, handle_unknown=unknown, min_frequency=70), final).fit(x, Y)
    rule = rulec.convert(model)
    assert_same(rule, model, x.drop_duplicates())
    strange = pd.DataFrame({"sex": ["male", "x"], "ward": ["moon", "icu"]})
    if unknown == "error":
        assert rule.score(sex="male", ward="moon")["status"] == "invalid: ward"
    else:
        assert_same(rule, model, strange)
    assert rule.score(ward="icu")["status"] == "missing: sex"


@both_finals
@pytest.mark.parametrize(
    "codes", [X.visits, X.visits / 10, X.visits.astype(float), X.smoker], ids=str.split("int tenths float flag")
)
@pytest.mark.parametrize("unknown", ["error", "ignore"])
def test_categories_that_are_numbers(final, codes, unknown):
    x = pd.DataFrame({"code": codes})
    both = make_column_transformer((OneHotEncoder(handle_unknown=unknown), ["code"]), ("passthrough", ["code"]))
    model = make_pipeline(both, final).fit(x, Y)
    for data in (None, x):
        rule = rulec.convert(model, data=data)
        assert_same(rule, model, x.drop_duplicates())
    if unknown == "error" or codes.dtype == bool:
        assert rule.score(code=99)["status"] == "invalid: code"
    else:
        assert_same(rule, model, pd.DataFrame({"code": [99, -1]}))


@both_finals
@pytest.mark.parametrize(
    "steps",
    [
        [SimpleImputer(strategy="constant", fill_value="not asked"), OneHotEncoder()],
        [make_union(make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), OneHotEncoder())],
        [SimpleImputer(strategy="most_frequent", add_indicator=True), OneHotEncoder()],
        [OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan), SimpleImputer(add_indicator=True)],
        [OrdinalEncoder(min_frequency=30), OneHotEncoder(drop="first")],
        [preprocessing.TargetEncoder()],
        [OneHotEncoder(drop="first", sparse_output=False), preprocessing.PolynomialFeatures(2)],
    ],
)
def test_text_with_blanks(final, steps):
    converted(make_pipeline(*steps, final), with_blanks(X[["sex", "ward"]], ["ward"]))


@pytest.mark.parametrize("blank", [None, "", "?"])
def test_other_spellings_of_a_blank_in_text(blank):
    x = pd.DataFrame({"ward": np.where(X.visits == 0, blank, X.ward.astype(object))}, dtype=object)
    imputer = SimpleImputer(missing_values=blank, strategy="most_frequent")
    for steps in ([imputer, OneHotEncoder()], [OneHotEncoder()]):
        model = make_pipeline(*steps, LogisticRegression()).fit(x, Y)
        assert_same(rulec.convert(model, data=x), model, x.drop_duplicates())


@both_finals
@pytest.mark.parametrize(
    "steps",
    [
        [SimpleImputer(add_indicator=True), StandardScaler()],
        [
            FeatureUnion(
                [("a", SimpleImputer()), ("b", SimpleImputer(strategy="constant"))], transformer_weights={"a": 2}
            )
        ],
        [SimpleImputer(), SimpleImputer(missing_values=0, add_indicator=True), preprocessing.MinMaxScaler()],
        [SimpleImputer(), preprocessing.KBinsDiscretizer(12, strategy="uniform")],
        [SimpleImputer(), StandardScaler(), preprocessing.PolynomialFeatures(3), preprocessing.Binarizer()],
        [SimpleImputer(), StandardScaler(), RFE(LogisticRegression(), n_features_to_select=2)],
        [SimpleImputer(), FunctionTransformer(np.sqrt), SelectFromModel(LogisticRegression())],
    ],
)
def test_numbers_with_blanks(final, steps):
    converted(
        make_pipeline(*steps, final), with_blanks(X[[*NUMBERS, "smoker"]], ["bili", "age"]).astype({"smoker": int})
    )


@pytest.mark.parametrize("extrapolation", ["constant", "linear", "continue", "periodic", "error"])
@pytest.mark.parametrize("degree", [1, 3])
def test_splines_inside_and_beyond_their_knots(extrapolation, degree):
    spline = preprocessing.SplineTransformer(
        5, degree, knots="quantile", extrapolation=extrapolation, include_bias=False
    )
    beyond = pd.DataFrame({"age": [1.0, 110.0, 50.0, 50.0], "bili": [1.0, 1.0, 0.01, 9.0]})
    model = make_pipeline(spline, LogisticRegression())
    rule = converted(model, X[["age", "bili"]], rows=None if extrapolation == "error" else beyond)
    assert rule.score(age=110, bili=1)["status"] == ("ineligible" if extrapolation == "error" else "ok")


def test_nested_transformers_with_selectors_passthrough_and_pandas_output():
    inner = ColumnTransformer(
        [("log", FunctionTransformer(np.log10), ["bili"]), ("none", "drop", ["visits"])], remainder="passthrough"
    )
    text = ("text", OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude=["number", "bool"]))
    outer = ColumnTransformer(
        [("inner", make_pipeline(inner, StandardScaler()), NUMBERS), text], remainder="passthrough"
    )
    rule = converted(
        make_pipeline(outer, LogisticRegression()).set_output(transform="pandas"), X.astype({"smoker": int})
    )
    assert list(rule.spec.inputs) == ["age", "bili", "smoker", "sex", "ward"]
    assert rule.spec.inputs["smoker"].type == "boolean"
    assert rule.score(**X.to_dict("records")[0])["status"] == "ok"


@pytest.mark.parametrize(
    "model",
    [
        linear_model.LinearRegression(fit_intercept=False),
        linear_model.LassoCV(),
        linear_model.HuberRegressor(),
        linear_model.PoissonRegressor(),
        linear_model.TweedieRegressor(power=0),
        linear_model.SGDRegressor(random_state=0),
        linear_model.SGDClassifier(loss="log_loss", random_state=0),
        linear_model.LogisticRegressionCV(Cs=2, cv=2),
        OneVsRestClassifier(LogisticRegression()),
        GridSearchCV(make_pipeline(StandardScaler(), LogisticRegression()), {"logisticregression__C": [0.1, 1]}, cv=2),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("outcome", [Y, Y + (X.bili > 1.5)], ids=["two", "three"])
def test_linear_models(model, outcome):
    converted(make_pipeline(StandardScaler(), model), X[NUMBERS], outcome)


@pytest.mark.parametrize(
    "model", [FixedThresholdClassifier(FINALS[0], threshold=0.2), TunedThresholdClassifierCV(FINALS[1], cv=2)]
)
def test_a_threshold_of_the_users_own(model):
    converted(model, X[NUMBERS])


def test_the_class_is_named_and_a_blank_row_has_none(run):
    model = LogisticRegression().fit(X[NUMBERS], np.where(Y, "died", "alive"))
    rule = rulec.convert(model)
    assert rule.spec.outputs["probability"].label == "Probability of died"
    assert_same(rule, model, X[:30][NUMBERS], run)
    blank = {"age": None, "bili": 1.0, "visits": 1.0}
    assert run(rule.program, [blank]) == [{"probability": None, "prediction": None, "status": "missing: age"}]


@pytest.mark.parametrize("outcome", [Y, Y + (X.bili > 1.5)], ids=["two", "three"])
def test_a_huge_linear_predictor_is_still_a_probability(run, outcome):
    model = LogisticRegression(max_iter=500).fit(X[["age"]], outcome)
    ages = [sign * size / model.coef_[-1, 0] for sign in (1, -1) for size in (720, 1e6)]
    assert_same(rulec.convert(model), model, pd.DataFrame({"age": ages}), run)


@both_finals
def test_awkward_column_names(run, final):
    headers = ["age", "age2", "order", "lambda", "bmi (kg/m2)", 'a"b', "status", "Age", "probability", "exp", "größe"]
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(len(Y), len(headers))).round(2), columns=headers)
    model = final.fit(x.drop(columns="Age"), Y)
    rule = rulec.convert(model, data=x)
    assert rule.spec.inputs["bmi_kg_m2"].column == "bmi (kg/m2)"
    assert_same(rule, model, x[:40].drop(columns="Age"), run)


def test_the_order_and_kind_of_the_data_do_not_matter():
    model = LogisticRegression().fit(X[NUMBERS], Y)
    rule, reversed_columns = rulec.convert(model, data=X), X[NUMBERS[::-1]]
    for data in (reversed_columns, pl.from_pandas(X)):
        assert rulec.convert(model, data=data).spec == rule.spec
    scored = rule.score_table(reversed_columns)
    np.testing.assert_allclose(scored["probability"], model.predict_proba(X[NUMBERS])[:, 1], rtol=1e-12)


def test_a_model_fitted_to_an_array_takes_its_names_from_the_data():
    model = LogisticRegression().fit(X[NUMBERS].to_numpy(), Y)
    assert list(rulec.convert(model, data=X[NUMBERS]).spec.inputs) == NUMBERS
    assert list(rulec.convert(model, data=X[NUMBERS].to_numpy()).spec.inputs) == ["x0", "x1", "x2"]
    with pytest.raises(rulec.RulecError, match="3 columns without names"):
        rulec.convert(model, data=X)


def test_a_measurement_in_whole_numbers_still_takes_fractions():
    x = X[["age"]].astype(int)
    model = DecisionTreeClassifier(max_depth=5).fit(x, Y)
    assert_same(rulec.convert(model, data=x), model, x + 0.5)


def test_counts_are_integers_unless_called_continuous():
    model = FINALS[1].fit(X[["visits"]], Y)
    assert rulec.convert(model, data=X).score(visits=1.5)["status"] == "invalid: visits"
    assert_same(rulec.convert(model, data=X, continuous=["visits"]), model, X[["visits"]][:20] + 0.5)


def test_a_model_that_works_in_single_precision_says_so():
    model = make_pipeline(OneHotEncoder(dtype=np.float32), LogisticRegression()).fit(X[["ward"]], Y)
    rule = rulec.convert(model)
    is_single = model.predict_proba(X[["ward"]]).dtype == np.float32  # From scikit-learn 1.9.
    assert ("to within 1e-05" in rule.spec.about.checked_against) == is_single
    assert_same(rule, model, X[["ward"]][:20], tolerance=1e-5)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_lasso_that_kept_nothing(intercept):
    model = linear_model.Lasso(alpha=1e9, fit_intercept=intercept).fit(X[NUMBERS], Y)
    assert_same(rulec.Rule.from_yaml(rulec.convert(model).to_yaml()), model, X[NUMBERS][:3])


def test_a_category_of_many_levels():
    x = pd.DataFrame({"area": [f"area {number}" for number in range(600)]})
    model = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(x, np.arange(600) % 3 == 0)
    assert_same(rulec.convert(model), model, x)


def test_no_patient_reaches_the_spec():
    x = pd.DataFrame(np.random.default_rng(0).normal(100, 10, (len(Y), 2)).round(4), columns=["a", "b"])
    rule = rulec.convert(LogisticRegression().fit(x, Y), data=x)
    low, high = rule.spec.inputs["a"].usual
    assert low < x.a.min() < x.a.max() < high
    assert rule.spec.inputs["a"].range is None
    assert rule.spec.examples
    assert not [value for value in x.to_numpy().ravel().tolist() if repr(value) in rule.to_yaml()]


class Doubler(TransformerMixin, BaseEstimator):
    def fit(self, x, y=None):
        self.n_features_in_ = x.shape[1]
        return self

    def transform(self, x):
        return 2 * x


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (SVC(), "SVC cannot be converted. Decision trees"),
        (linear_model.RidgeClassifier(), "RidgeClassifier, which gives no log odds"),
        (make_pipeline(PCA(), FINALS[0]), "PCA cannot be converted. Compute"),
        (make_pipeline(KNNImputer(), FINALS[0]), "KNNImputer"),
        (make_pipeline(Doubler(), FINALS[0]), "Doubler"),
        (make_pipeline(FunctionTransformer(np.sin), FINALS[0]), r"FunctionTransformer\(sin\)"),
        (make_pipeline(preprocessing.SplineTransformer(), FINALS[1]), "Remove the SplineTransformer"),
        (make_pipeline(FunctionTransformer(np.log1p), preprocessing.PolynomialFeatures(), FINALS[1]), "logarithm of"),
    ],
)
def test_what_cannot_be_converted_is_refused_by_name(model, named):
    with pytest.raises(rulec.RulecError, match=named):
        rulec.convert(model.fit(X[NUMBERS], Y))


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (LogisticRegression(), None, "has not been fitted"),
        (make_pipeline(StandardScaler(), LogisticRegression()), None, "has not been fitted"),
        ({"coef": 1}, None, "dict cannot be converted"),
        (LogisticRegression().fit(X[["age"]], Y), X[["bili"]], "has no column 'age'"),
        (LogisticRegression().fit(X[["age"]], Y), X.assign(age=X.sex), "reads 'age' as a number"),
        (LogisticRegression().fit(X[["age"]], Y), X.assign(age=np.nan), "can score no row"),
    ],
)
def test_mistakes_are_named(model, data, message):
    with pytest.raises(rulec.RulecError, match=message):
        rulec.convert(model, data=data)


@both_finals
def test_a_rule_that_differs_from_its_model_is_never_returned(final, monkeypatch):
    def a_hair_off(scaler, features):
        return pipelines._centred(features, scaler.mean_ * (1 + 1e-7), scaler.scale_)

    monkeypatch.setitem(pipelines._TRANSFORMERS, "StandardScaler", a_hair_off)
    with pytest.raises(rulec.RulecError, match="would not give the model's answers"):
        rulec.convert(make_pipeline(StandardScaler(), final).fit(X[NUMBERS], Y))
