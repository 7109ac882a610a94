"""Every command as a process, and the function behind it, on a small input, a large one and ten times that."""

import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import rulec
from benchmarks.bench_check import spec, tree
from benchmarks.harness import RULEC, duration, process, report, seconds

LEAVES = (8, 100, 1000)
ROWS = (1000, 50_000, 500_000)
AREAS = (20, 200, 2000)
WEEKS = 30

STUDY = """
data: panel.csv
area: area
time: week
outcome: {when: beds > 15, ahead: 3}
changes: [cases]
models: {naive: {features: [beds]}, full: {features: [beds, cases, cases_change]}}
retune_every: 13
"""


def cohort(rows):
    """Simulated, and with text and gaps."""
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame({f"lab{n}": rng.normal(50, 10, rows).round(1) for n in range(6)})
    frame = frame.assign(age=rng.integers(18, 95, rows), ward=rng.choice(["icu", "medical", "surgical"], rows))
    risk = 0.04 * frame.age + 0.05 * (frame.lab0 - frame.lab1) + (frame.ward == "icu") - 4
    return frame.assign(died=(risk + rng.logistic(size=rows) > 0) * 1, lab5=frame.lab5.mask(rng.random(rows) < 0.1))


def panel(areas):
    """Simulated."""
    rng, (area, week) = np.random.default_rng(areas), np.divmod(np.arange(areas * WEEKS), WEEKS)
    cases, beds = (1.1 + np.sin(area + (week + lead) / 3) + rng.random(len(area)) for lead in (2, 0))
    return pd.DataFrame({"area": area, "week": week + 1, "cases": (120 * cases).round(), "beds": (9 * beds).round()})


def on_a_rule(folder, leaves):
    path, out = folder / "rule.yaml", folder / "out"
    rulec.Rule.from_dict(spec(tree(leaves))).save(path)
    yield "check", ["check", path], lambda: rulec.check(path)
    for target in ("python", "numpy", "javascript", "sql", "card", "calculator"):
        yield f"render {target}", ["render", path, target, "-o", out], lambda t=target: rulec.load(path).render(t)
    yield "build", ["build", path, "-o", out], lambda: rulec.build(path, out)
    yield "verify", ["verify", path], lambda: rulec.verify(path)


def on_a_cohort(folder, rows):
    data, out, frame = folder / "cohort.csv", folder / "out", cohort(rows)
    frame.to_csv(data, index=False)
    numbers = frame.drop(columns=["ward", "died"])
    model = DecisionTreeClassifier(max_depth=6, random_state=0).fit(numbers, frame.died)
    pickled, fitted, scored = folder / "model.pickle", folder / "model.yaml", folder / "points.yaml"
    pickled.write_bytes(pickle.dumps(model))
    rulec.fit_logistic(data, "died", folds=0).save(fitted)
    rulec.points(fitted, data=data, outcome="died").save(scored)
    outcome, spec_out = ["--outcome", "died"], ["-o", out / "rule.yaml"]
    yield "convert", ["convert", pickled, "--trust", "--data", data, *spec_out], lambda: rulec.convert(model, data)
    yield "score", ["score", fitted, data, "-o", out / "a.csv"], lambda: rulec.score_file(fitted, data, out / "a.csv")
    for kind in ("logistic", "tree", "points"):
        fit = getattr(rulec, f"fit_{kind}")
        yield f"fit {kind}", ["fit", kind, data, *outcome, *spec_out], lambda fit=fit: fit(data, "died")
    points = ["points", fitted, "--data", data, *outcome, *spec_out]
    yield "points", points, lambda: rulec.points(fitted, data=data, outcome="died")
    yield "evaluate", ["evaluate", fitted, data, *outcome], lambda: rulec.evaluate(fitted, data, "died")
    yield "diff", ["diff", fitted, scored, "--data", data], lambda: rulec.diff(fitted, scored, data)


def on_a_panel(folder, areas):
    study, out = folder / "study.yaml", folder / "out"
    study.write_text(STUDY)
    panel(areas).to_csv(folder / "panel.csv", index=False)
    yield "backtest", ["backtest", study, "-o", out], lambda: rulec.backtest(study, out)
    yield "forecast", ["forecast", study, "-o", out], lambda: rulec.forecast(study, out)


def clear(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def run():
    with tempfile.TemporaryDirectory() as name:
        for command in ("list", "schema", "new starter"):
            whole, peak = process(*RULEC, *command.split(), folder=name)
            report(command, f"{duration(whole)}; {peak:.0f} MB")
    for jobs, sizes, unit in [(on_a_rule, LEAVES, "leaves"), (on_a_cohort, ROWS, "rows"), (on_a_panel, AREAS, "areas")]:
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                for work, arguments, call in jobs(Path(name), size):
                    whole, peak = process(*RULEC, *arguments)
                    clear(Path(name, "out"))
                    called = seconds(call, repeats=1)
                    clear(Path(name, "out"))
                    report(
                        f"{work}, {size:,} {unit}", f"{duration(whole)}; {peak:.0f} MB; as a call {duration(called)}"
                    )
