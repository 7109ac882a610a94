"""The NumPy scorer follows a large tree through a table, and must end where the nested tests would."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

import rulec
from rulec.program import tabling
from rulec.program.lowering import Lowering
from rulec.spec.validation import validate_spec
from rulec.targets import numpy
from rulec.targets.running import load_module
from rulec.verification.runners import run_numpy, run_python
from tests.random_rules import RandomRule
from tests.support import assert_results


def test_any_tree_gives_the_same_from_a_table(monkeypatch):
    monkeypatch.setattr(tabling, "_SMALLEST", 0)
    monkeypatch.setattr(tabling, "_SPLITS_FOR_A_LEVEL", 0)
    forests = []
    for rule in map(RandomRule, range(150)):
        rule.spec["outputs"] |= {"deep": {"tree": rule.split(5)}}
        program = Lowering(validate_spec({"rulec": 1, **rule.spec})).program()
        rows = [*rule.rows(), {"a": 7, "b": None, "c": 7}]
        forests += [len(forest.trees) for forest in tabling.tabled(program)[1].forests]
        assert_results(run_numpy(program, rows), run_python(program, rows), rows)
    assert len(forests) > 170 and max(forests) > 1  # Some trees test an earlier one's value, and some go together.


@pytest.mark.parametrize(("block", "threads"), [(65536, 1), (300, 3)])
def test_a_forest_is_followed_on_its_thresholds_and_through_blanks(block, threads):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(2000, 4)), columns=list("abcd"))
    data["a"] = data["a"].mask(rng.random(len(data)) < 0.2)
    model = RandomForestClassifier(3, random_state=0).fit(data, rng.integers(3, size=len(data)))
    rule = rulec.convert(model, data)
    (forest,) = tabling.tabled(rule.program)[1].forests
    assert len(forest.trees) == 3  # The three classes share each tree's splits.

    tree = model.estimators_[0].tree_
    for at, name in enumerate(data):
        cuts = tree.threshold[(tree.feature == at) & np.isfinite(tree.threshold)]
        near = [cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf)]
        data[name] = rng.choice([*np.concatenate(near), *[np.nan] * 50], len(data))
    module = load_module(rule.name, numpy.render(rule.program))
    module._BLOCK, module.THREADS, module._Forest.TOGETHER = block, threads, 2
    many = module.score(pd.concat([data] * 12))
    results = {name: values[-len(data) :] for name, values in many.items()}

    assert results["status"].tolist() == [rule.score(**row)["status"] for row in data.to_dict("records")]
    scored = results["status"] == "ok"
    assert 0 < scored.sum() < len(data) and data["a"][scored].isna().any()
    ours = np.column_stack([values for name, values in results.items() if name.startswith("probability")])
    assert np.isnan(ours[~scored]).all()
    np.testing.assert_allclose(ours[scored], model.predict_proba(data[scored]), rtol=0, atol=1e-12)
