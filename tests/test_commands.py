"""What all commands have in common."""

import click
import pandas as pd
import pytest

import rulec
from rulec.cli import main
from tests.cohorts import simulated
from tests.support import rule_of

RISK = rule_of("""
    inputs: {age: {type: number, range: [0, 120]}}
    outputs: {risk: {logistic: {intercept: -5, terms: {age: 0.05}}}}
""")
JOBS = {
    "evaluate": lambda data, **how: rulec.evaluate(RISK, data, "died", **how).auroc,
    "diff": lambda data, **how: rulec.diff(RISK, RISK, data, cuts=0.2, outcome="died", **how).movement.moved,
    "points": lambda data, **how: rulec.points(RISK, data=data, outcome="died", **how).spec.outputs,
    "fit logistic": lambda data, **how: rulec.fit_logistic(data, "died", folds=0, **how).spec.outputs,
    "fit tree": lambda data, **how: rulec.fit_tree(data, "died", folds=0, depths=[2], **how).spec.outputs,
    "fit points": lambda data, **how: rulec.fit_points(data, "died", folds=0, **how).spec.outputs,
}


def options(command=main):
    if not isinstance(command, click.Group):
        return [each for each in command.params if isinstance(each, click.Option)]
    return [each for name in command.list_commands(None) for each in options(command.get_command(None, name))]


def test_a_short_option_always_stands_for_the_same_long_one():
    pairs = {tuple(sorted(option.opts, key=len)) for option in options() if len(option.opts) > 1}
    assert ("-o", "--out") in pairs
    assert len(pairs) == len(dict(pairs))


def test_every_option_has_help():
    assert [option.name for option in options() if not option.help] == []


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_every_job_on_a_cohort_takes_a_sheet_and_a_decimal_mark(job, tmp_path):
    cohort = simulated(300)[["age", "died"]]
    cohort["age"] = cohort["age"].round() + 0.125
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        cohort.head(50).to_excel(book, sheet_name="pilot", index=False)
        cohort.to_excel(book, sheet_name="main", index=False)
    cohort.to_csv(tmp_path / "commas.csv", sep="\t", decimal=",", index=False)
    expected = job(cohort)
    assert job(tmp_path / "two.xlsx", sheet="main") == expected
    assert job(tmp_path / "commas.csv", decimal=",") == expected
    with pytest.raises(rulec.RulecError, match="--sheet"):
        job(tmp_path / "two.xlsx")
