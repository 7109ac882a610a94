"""The three models that most suites time, fitted to the GUSTO-I cohort."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import DATA

NUMBERS = ["age", "sysbp", "pulse", "ste", "height", "weight", "pmi", "dia"]
CATEGORIES = ["sex", "killip", "miloc", "smk"]


@cache
def cohort():
    return pd.read_csv(DATA / "cohorts" / "gusto.csv").astype(dict.fromkeys(NUMBERS, float))


def rows(count, columns):
    """Rows drawn from the cohort at random, with replacement."""
    chosen = np.random.default_rng(0).integers(len(cohort()), size=count)
    return cohort()[list(columns)].iloc[chosen].reset_index(drop=True)


@cache
def fitted():
    """For each name, a fitted pipeline and its columns."""
    encode = ColumnTransformer([
        ("numbers", StandardScaler(), NUMBERS),
        ("categories", OneHotEncoder(sparse_output=False), CATEGORIES),
    ])  # fmt: skip
    pipelines = {
        "logistic": (
            Pipeline([("encode", encode), ("model", LogisticRegression(max_iter=1000))]),
            NUMBERS + CATEGORIES,
        ),
        "tree": (Pipeline([("model", DecisionTreeClassifier(max_depth=6, random_state=0))]), NUMBERS),
        "boosted": (Pipeline([("model", GradientBoostingClassifier(max_depth=3, random_state=0))]), NUMBERS),
    }
    return {name: (model.fit(cohort()[x], cohort()["outcome"]), x) for name, (model, x) in pipelines.items()}


def refitted(name, count):
    """One of the models, fitted to each of some random nine tenths of the cohort."""
    model, columns = fitted()[name]
    samples = (cohort().sample(frac=0.9, random_state=seed) for seed in range(count))
    return [clone(model).fit(sample[columns], sample["outcome"]) for sample in samples]
