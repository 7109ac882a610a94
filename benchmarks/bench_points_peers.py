"""`fit points` beside FasterRisk and imodels, on five real cohorts: test log loss, and time.

The peers need libraries older than ours, so each has its own Python, named by RULEC_FASTERRISK_PYTHON and
RULEC_IMODELS_PYTHON (which also needs numba and six).

FasterRisk takes only yes-or-no columns, so it gets rulec's candidate conditions. imodels is run both ways: making its
own conditions, as users call it, and on rulec's. Every method may give up to 5 points a condition.
"""

import json
import os
import subprocess
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import rulec
from benchmarks.harness import DATA, ROOT, RULEC, compare, overall, process, report
from rulec.evaluation.cohort import read_cohort
from rulec.fitting.plan import PointsPlan
from rulec.fitting.sparse import candidate_groups
from rulec.fitting.variables import read_variables
from rulec.tables.reading import read_table

COHORTS = ("breast", "mammo", "flchain", "support2", "gusto")
SIZES = (5, 10)
SEEDS = range(5)
PEER = ROOT / "benchmarks" / "points_peer.py"
PYTHONS = {
    "fasterrisk": os.environ.get("RULEC_FASTERRISK_PYTHON"),
    "imodels": os.environ.get("RULEC_IMODELS_PYTHON"),
    "imodels_shared": os.environ.get("RULEC_IMODELS_PYTHON"),
}


def run():
    if not all(PYTHONS.values()) or not (DATA / "cohorts").is_dir():
        report("fit points beside its peers", "not run: the peers or the cohorts are absent")
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        results = pd.DataFrame([row for name in COHORTS for seed in SEEDS for row in measure(name, seed, folder)])
        means = results.groupby(["size", "cohort"], sort=False).mean().sort_index(level="size", sort_remaining=False)
        report_losses(means)
        ratios = [
            compare(f"fit {name}, {size} conditions", row["rulec seconds"], "FasterRisk", row["fasterrisk seconds"])
            for (size, name), row in means.iterrows()
        ]
        overall("fit, beside FasterRisk", ratios, 50)
        for name in COHORTS:
            whole_process(folder / f"{name}-0", folder / "rule.yaml")


def measure(name, seed, scratch):
    folder = scratch / f"{name}-{seed}"
    train, test = split(name, seed, folder)
    for size in SIZES:

        def fit(size=size):
            return rulec.fit_points(train, outcome="outcome", conditions=size, folds=0)

        # A row that the rule gives no result for is not let off: it is scored at the training event rate.
        risks = fit().score_table(test)["probability"].fillna(train["outcome"].mean())
        row = {
            "cohort": name,
            "size": size,
            "rulec": log_loss(test["outcome"], risks),
            "rulec seconds": cpu_seconds(fit),
        }
        for peer in PYTHONS:
            result = peer_result(peer, folder, size)
            row |= {peer: log_loss(test["outcome"], result["risks"]), f"{peer} seconds": result["seconds"]}
        yield row


def cpu_seconds(work):
    """The clock that the peers are timed by. rulec's time includes making the conditions and checking the rule."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=3))


def split(name, seed, folder):
    """Writes an 80/20 split for the peers."""
    cohort = pd.read_csv(DATA / "cohorts" / f"{name}.csv")
    train, test = train_test_split(cohort, test_size=0.2, stratify=cohort["outcome"], random_state=seed)
    folder.mkdir(parents=True, exist_ok=True)
    train.to_csv(folder / "train.csv", index=False)
    test.to_csv(folder / "test.csv", index=False)
    matrix = candidate_matrix(pd.concat([train, test]), np.arange(len(train)))
    np.savez(folder / "candidates.npz", train=matrix[: len(train)], test=matrix[len(train) :], outcome=train["outcome"])
    return train, test


def candidate_matrix(frame, training):
    """A column for each condition that rulec would consider, given the training rows."""
    cohort, plan, columns = read_cohort(read_table(frame), "outcome"), PointsPlan(outcome="outcome"), []
    variables, _ = read_variables(cohort, plan)
    for variable, group in zip(variables, candidate_groups(cohort.where(training), variables, plan), strict=True):
        cells = np.searchsorted(group.cuts, variable.values, "right") if variable.is_numeric else variable.values
        columns.append(group.conditions.T[np.where(variable.blank, -1, cells).astype(int)])
    return np.hstack(columns)


def peer_result(peer, folder, size):
    """On one thread: a second one only spins, which would double FasterRisk's CPU time."""
    command = [PYTHONS[peer], "-W", "ignore", PEER, peer, folder, str(size)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}))


def report_losses(means):
    report("mean test log loss", "rulec; FasterRisk; imodels; imodels on ours")
    methods = ["rulec", *PYTHONS]
    for (size, name), row in means.iterrows():
        report(f"{name}, {size} conditions", "; ".join(f"{row[method]:.4f}" for method in methods))
    for size, row in means.groupby("size").mean().iterrows():
        figures = "; ".join(f"{row[method]:.4f}" for method in methods)
        report(f"all cohorts, {size} conditions", figures, "no worse", row["rulec"] <= row[list(PYTHONS)].min())


def whole_process(folder, output):
    """imodels has compiled itself by now. It does not cross-validate, so the like-for-like run is with --folds 0."""
    theirs, _ = process(PYTHONS["imodels"], PEER, "imodels", folder, 10, repeats=3)
    command = [*RULEC, "fit", "points", folder / "train.csv", "--outcome", "outcome", "--conditions", 10, "-o", output]
    name = folder.name.removesuffix("-0")
    compare(f"process: {name}, 10 conditions", process(*command, "--folds", 0, repeats=3)[0], "imodels", theirs, 2)
    compare(f"process: {name}, also cross-validated", process(*command, repeats=3)[0], "imodels", theirs)
