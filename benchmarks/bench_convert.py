"""How many rows each converter gets wrong, and how long it takes from a model to SQL."""

import warnings
from functools import partial
from importlib.util import find_spec
from statistics import mean, median

import duckdb
import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

import rulec
from benchmarks import models
from benchmarks.harness import compare, duration, report, seconds
from rulec.spec.expression import number_text, parse

# Simulated laboratory values: the mean, the spread and the decimals that a laboratory reports.
LABS = {
    "potassium": (4.3, 0.7, 1),
    "lactate": (2.4, 0.9, 1),
    "creatinine": (1.3, 0.4, 2),
    "temperature": (37.2, 0.8, 1),
}
FITS = {"logistic": 4, "tree": 12, "boosted": 2}
ROUNDS = 4
TARGET = 10


def simulated(count, seed, blanks=0.0):
    random = np.random.default_rng(seed)
    x = pd.DataFrame({name: random.normal(mean, sd, count).round(digits) for name, (mean, sd, digits) in LABS.items()})
    odds = ((x - x.mean()) / x.std()).sum(axis=1) / 2 - 1
    return x.mask(random.random(x.shape) < blanks), (random.logistic(size=count) < odds).astype(int)


def on_thresholds(tree, x):
    """For each split, a training row that reaches it, moved onto its threshold as a laboratory would write that."""
    paths, nodes, rows = tree.decision_path(x).tocsc(), tree.tree_, []
    for node in np.flatnonzero(nodes.children_left >= 0):
        row = x.iloc[paths[:, [node]].nonzero()[0][0]].to_dict()
        rows.append(row | {x.columns[nodes.feature[node]]: round(nodes.threshold[node], 3)})
    return pd.DataFrame(rows)


def by_rulec(tree, x, training):
    return in_duckdb(rulec.convert(tree, data=training).render("sql", dialect="duckdb", table="patients"), x)[
        "probability"
    ]


def by_m2cgen(tree, x):
    import m2cgen

    generated = {"inf": np.inf}
    exec(m2cgen.export_to_python(tree), generated)
    return [generated["score"](row)[1] for row in x.to_numpy().tolist()]


def by_orbital(tree, x):
    return in_duckdb(orbital_sql(Pipeline([("model", tree)]), x.columns, "duckdb"), x)["output_probability.1"]


def by_onnx(tree, x):
    import onnxruntime
    import skl2onnx

    onnxruntime.disable_telemetry_events()
    rows = x.to_numpy(np.float32)
    model = skl2onnx.to_onnx(tree, rows[:1], options={"zipmap": False}).SerializeToString()
    return onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"]).run(None, {"X": rows})[1][:, 1]


def in_duckdb(query, patients):
    with duckdb.connect() as connection:
        connection.register("patients", patients)
        return connection.execute(query).df()


def orbital_sql(model, columns, dialect):
    import orbital
    from orbital.types import DoubleColumnType, StringColumnType

    types = {name: StringColumnType() if name in models.CATEGORIES else DoubleColumnType() for name in columns}
    return orbital.export_sql("patients", orbital.parse_pipeline(model, features=types), dialect=dialect)


def wrong_rows():
    peers = {"m2cgen": ("m2cgen", by_m2cgen), "orbital": ("orbital", by_orbital), "ONNX": ("onnxruntime", by_onnx)}
    converters = {name: score for name, (module, score) in peers.items() if find_spec(module)}
    x, y = simulated(3_000, seed=0)
    tree = DecisionTreeClassifier(max_depth=8, random_state=0).fit(x, y)
    # skl2onnx, which orbital also uses, never finishes on the infinite threshold that a deeper tree would have.
    training = simulated(3_000, seed=0, blanks=0.2)
    trees = (DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*training) for depth in range(8, 0, -1))
    with_blanks = next(each for each in trees if np.isfinite(each.tree_.threshold).all())
    holed = simulated(5_000, seed=2, blanks=0.2)[0]
    for test, model, rows in [
        ("training rows", tree, x),
        ("ordinary rows", tree, simulated(20_000, seed=1)[0]),
        ("rows on a threshold", tree, on_thresholds(tree, x)),
        ("rows with a blank", with_blanks, holed[holed.isna().any(axis=1)][:2_000]),
    ]:
        right = model.predict_proba(rows)[:, 1]
        # The allowance is for the peers that keep their leaves in single precision.
        ours = {"rulec": partial(by_rulec, training=x if model is tree else training[0])}
        wrong = {
            name: np.sum(~(abs(np.asarray(score(model, rows)) - right) < 1e-6))
            for name, score in (ours | converters).items()
        }
        figure = "; ".join(f"{name} {count:,}" for name, count in wrong.items())
        report(f"wrong, of {len(rows):,} simulated {test}", figure, "0", wrong["rulec"] == 0)


def to_sql(model, data=None):
    # A new model would have new thresholds, so nothing that was read or printed before may help.
    parse.cache_clear()
    number_text.cache_clear()
    return rulec.convert(model, data).render("sql", dialect="postgres")


def model_to_sql():
    """The median over several fits. The two take turns of about one length, so that other load falls on both alike."""
    for name, (model, columns) in models.fitted().items():
        work, data = f"model to SQL, with its self-check: {name}", models.cohort()[columns]
        ours, theirs = [], []
        for fit in models.refitted(name, FITS[name]) * ROUNDS:
            ours.append(mean(seconds(partial(to_sql, fit), 1) for _ in range(TARGET)))
            if find_spec("orbital"):
                theirs.append(seconds(partial(orbital_sql, fit, columns, "postgres"), 1))
        if theirs:
            compare(work, median(ours), "orbital", median(theirs), TARGET)
        else:
            report(work, duration(median(ours)))
        report(f"  also checking {len(data):,} rows of data", duration(seconds(partial(to_sql, model, data))))


def run():
    with warnings.catch_warnings(action="ignore"):
        wrong_rows()
        model_to_sql()
