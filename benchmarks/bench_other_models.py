"""Other kinds of model on another cohort, SUPPORT2, which has blanks and categories: converting and scoring."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import rulec
from benchmarks.bench_scoring import frame_ratio, one_patient
from benchmarks.harness import DATA, duration, overall, report, seconds

ROWS = 500_000


def encoded(*numeric):
    return make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), *numeric), make_column_selector(dtype_include="number")),
        (OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number")),
    )


def unfitted():
    """For each name, a model and whether it takes the numbers alone. Forests predict on every core, as rulec does."""
    forest = {"n_jobs": -1, "random_state": 0}
    return {
        "logistic, imputed": (make_pipeline(encoded(StandardScaler()), LogisticRegression(max_iter=1000)), False),
        "logistic, splines": (make_pipeline(encoded(SplineTransformer()), LogisticRegression(max_iter=1000)), False),
        "tree of depth 12": (DecisionTreeClassifier(max_depth=12, random_state=0), True),
        "histogram boosting": (HistGradientBoostingClassifier(random_state=0), True),
        "50 trees of depth 8": (RandomForestClassifier(50, max_depth=8, **forest), True),
        "30 full trees": (make_pipeline(encoded(), RandomForestClassifier(30, **forest)), False),
        "100 extra trees": (ExtraTreesClassifier(min_samples_leaf=20, **forest), True),
    }


def run():
    cohort, ratios = pd.read_csv(DATA / "cohorts" / "support2.csv"), []
    outcome, chosen = cohort.pop("outcome"), np.random.default_rng(0).integers(len(cohort), size=ROWS)
    for name, (model, numbers_only) in unfitted().items():
        data, made = cohort.select_dtypes("number") if numbers_only else cohort, []
        model.fit(data, outcome)
        took = seconds(lambda model=model, data=data, made=made: made.append(rulec.convert(model, data)), 1)
        report(f"{name}: convert", duration(took))
        frame = data.iloc[chosen].reset_index(drop=True)
        ratios.append(frame_ratio(name, model, made[0], frame))
        one_patient(name, model, made[0], frame)
    overall("a frame, over these models", ratios, 3)
