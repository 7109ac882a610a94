"""Scoring a frame and one patient, beside scikit-learn."""

import numpy as np

import rulec
from benchmarks import models
from benchmarks.harness import compare, overall, seconds

ROWS = 2_000_000
PATIENTS = 200


def frame_ratio(name, model, rule, frame):
    ours = rule.score_table(frame)["probability"].to_numpy()
    np.testing.assert_allclose(ours, model.predict_proba(frame)[:, 1], rtol=0, atol=1e-12)
    theirs = seconds(lambda: model.predict_proba(frame))
    return compare(
        f"{name}: a frame of {len(frame):,} rows", seconds(lambda: rule.score_table(frame)), "scikit-learn", theirs, 1
    )


def one_patient(name, model, rule, frame, target=None):
    frames = [frame.iloc[[index]] for index in range(PATIENTS)]
    patients = frame[list(rule.spec.inputs)].head(PATIENTS).to_dict("records")
    ours = [rule.score(**patient)["probability"] for patient in patients]
    np.testing.assert_allclose(ours, model.predict_proba(frame.head(PATIENTS))[:, 1], rtol=0, atol=1e-12)
    theirs = seconds(lambda: [model.predict_proba(one) for one in frames]) / PATIENTS
    each = seconds(lambda: [rule.score(**patient) for patient in patients], repeats=20) / PATIENTS
    compare(f"{name}: one patient", each, "scikit-learn", theirs, target)


def run():
    ratios = []
    for name, (model, columns) in models.fitted().items():
        rule, frame = rulec.convert(model, data=models.cohort()[columns], name=name), models.rows(ROWS, columns)
        ratios.append(frame_ratio(name, model, rule, frame))
        one_patient(name, model, rule, frame, None if name == "boosted" else 200)
    overall("a frame, over the three models", ratios, 3)
